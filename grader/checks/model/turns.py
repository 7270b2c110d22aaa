"""Holds one reply against the rules, and says which items may be to blame for what is wrong."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.analysis import ModelAnalysis
from grader.checks.model.message_matcher import EXACT, LEARNT, MessageMatcher
from grader.checks.model.rivals import find_rivals
from grader.checks.model.rules import ModelRules, Step
from grader.checks.model.screen import (
    Interpretation,
    Mismatch,
    Outcome,
    Position,
    Screen,
    UnknownSecret,
)
from grader.checks.model.wording import WordingChecker
from grader.errors import SpecError
from grader.randomness.kinds import OneOf
from grader.spec.tests import Compare
from grader.text import decode

_MAX_GUESSES = 12
_BRANCHES = ("left out", "out of turn")


class _Heard(NamedTuple):
    screen: Screen
    mismatches: Sequence[Mismatch]
    is_certain: bool = True
    """False if the program chose a value that it did not print, and that the rest does not show."""

    @property
    def cost(self) -> tuple[int, int]:
        return sum(mismatch.kind != "rule" for mismatch in self.mismatches), len(
            self.screen._unread
        )


class TurnReader:
    def __init__(
        self, rules: ModelRules, analysis: ModelAnalysis, matcher: MessageMatcher, how: Compare
    ) -> None:
        self.rules, self.analysis, self.matcher, self.how = rules, analysis, matcher, how
        self.rivals = find_rivals(rules.messages, analysis)
        self.wording = WordingChecker(rules, how, self.rivals)

    def read(
        self, position: Position, move: str | None, output: bytes, outcome: Outcome, follows: bool
    ) -> Step:
        interpretation = self._interpretation(output, follows)
        try:
            screen = self.rules.run(position, move, interpretation)
        except UnknownSecret as unknown:
            return Step(draw=unknown.draw)
        except SpecError:
            if not follows:
                raise
            return self.read(position, move, output, outcome, False)
        if outcome == "stops":
            return self._stopped(screen)
        best = self._hear(screen, outcome)
        if any(mismatch.kind not in ("value", "rule") for mismatch in best.mismatches):
            others = [interpretation._replace(guess=at) for at in range(1, _choices(screen))]
            guessed = [best, *self._heard_in(position, move, outcome, others)]
            best = min(guessed, key=lambda one: one.cost)
            best = best._replace(is_certain=[one.cost for one in guessed].count(best.cost) == 1)
            flips = [interpretation._replace(flip=at) for at in range(len(best.screen._conditions))]
            flips = [
                one._replace(guess=best.screen._interpretation.guess)
                for one in flips
                if best.screen._interpretation
            ]
            best = min(
                [best, *self._heard_in(position, move, outcome, flips)], key=lambda one: one.cost
            )
        return self._step(_with_its_branch_lost(best), output)

    def items_in(self, position: Position, move: str | None, output: bytes) -> set[str]:
        """Every item that a reply could have cost."""
        return set(self.rules.run(position, move, self._interpretation(output, True))._items())

    def _interpretation(self, output: bytes, follows: bool) -> Interpretation:
        loaded = self.matcher
        return Interpretation(
            loaded.read(output), loaded.blanks, self.rules.model.optional_blanks, follows
        )

    def _heard_in(
        self, position: Position, move: str | None, outcome: Outcome, ways: Sequence[Interpretation]
    ) -> Iterator[_Heard]:
        for way in ways:
            # The rules need not make sense of a branch that they never take.
            with contextlib.suppress(SpecError, UnknownSecret):
                yield self._hear(self.rules.run(position, move, way), outcome)

    def as_due(self, position: Position, move: str | None, output: bytes) -> Step:
        """The right turn, with the program's own choices where they are allowed."""
        interpretation = self._interpretation(output, False)._replace(corrects=True)
        screens = (
            self.rules.run(position, move, interpretation._replace(guess=at))
            for at in range(_MAX_GUESSES)
        )
        best = min(
            screens, key=lambda one: sum(mismatch.kind == "rule" for mismatch in one._mismatches)
        )
        return Step(
            [
                one._replace(
                    shown={k: one.shown[k] if type(v) is OneOf else v for k, v in one.due.items()}
                )
                for one in best._lines
            ]
        )

    def _hear(self, screen: Screen, outcome: Outcome) -> _Heard:
        mismatches = [*screen._mismatches, *self._undue(screen)]
        goes_on = outcome == "prompts" or (
            outcome == "asks" and not self.rules.model.allows_extra_text
        )
        if goes_on if screen._next is None else outcome == "ends":
            # It may have taken a branch that ends the game, in words that are not known.
            untaken = (item for _, item, when in screen._conditions if not when and screen._next)
            suspects = (str(screen._ending_item), *untaken)
            mismatches.append(Mismatch(suspects, "ends early" if screen._next else "goes on"))
        return _Heard(screen, mismatches)

    def _undue(self, screen: Screen) -> Iterator[Mismatch]:
        """Messages that change a reply's meaning. Any other that is not due is only extra text."""
        analysis, lines = self.analysis, screen._lines
        owners = analysis.owners | {name: item for name, item, _ in screen._conditions}
        for said in screen._unread:
            is_repeat = any(one.match and one.match[2:4] == said[2:4] for one in lines)
            if (
                said.name in analysis.prompts
                or said.how == LEARNT
                or is_repeat
                or not said.is_alone
            ):
                continue
            owner = owners.get(said.name, "")
            contradicts = not said.values and any(
                owner in one.items and not (one.is_prompt or one.due) for one in lines
            )
            if owner and (contradicts or said.name in analysis.conditional | analysis.free):
                # Playing on after a refusal or an ending is that branch's mistake.
                taken = [item for _, item, when in screen._conditions if when]
                suspects = (*taken, owner) if said.name in analysis.free else (owner, *taken)
                yield Mismatch(suspects, "undue", said.name)

    def _stopped(self, screen: Screen) -> Step:
        """A crash or a limit costs the item whose output was due."""
        missing = (
            mismatch.suspects for mismatch in screen._mismatches if mismatch.kind == "missing"
        )
        mismatch = Mismatch(next(missing, (str(screen._ending_item),))[:1], "stops")
        is_sound = all(one.kind == "missing" for one in screen._mismatches)
        said = {line.name for line in screen._lines if line.match and is_sound}
        return Step(
            screen._lines, None, frozenset(s for s in screen._seen if s[0] in said), [mismatch]
        )

    def _step(self, heard: _Heard, output: bytes) -> Step:
        screen, mismatches, is_certain = heard
        unknown = {
            line.name
            for line in screen._lines
            if not (is_certain or line.match) and line.text is None
        }
        # Once a branch is wrong or a choice is unknown, the rest of the turn shows nothing more.
        cut = next(
            (
                at
                for at, one in enumerate(mismatches)
                if one.kind in _BRANCHES or one.message in unknown
            ),
            None,
        )
        kept = list(mismatches if cut is None else mismatches[: cut + 1])
        own = [mismatch for mismatch in kept if mismatch.kind in ("value", "rule")]
        # Whatever is wrong with a turn's shape is taken to be one mistake.
        shape = sorted((mismatch for mismatch in kept if mismatch not in own), key=_precedence)
        if shape:
            suspects = dict.fromkeys(item for mismatch in shape for item in mismatch.suspects)
            own.append(shape[0]._replace(suspects=tuple(suspects)))
        reply = self.matcher.read(output)
        # It cannot be told where a wrong word or code ends, and what follows it begins.
        garbled = {
            one.message
            for one in own
            if one.blank and not self.matcher.blanks[one.message, one.blank].is_number
        }
        lines = [
            one
            for one in screen._lines
            if not (one.name in garbled and one.match and one.match.how == EXACT)
        ]
        if slip := self.wording.find(lines, reply, decode(output), is_whole=not (shape or garbled)):
            own.append(slip)
        is_lost = cut is not None or any(
            mismatch.kind in ("ends early", "goes on") for mismatch in shape
        )
        seen = frozenset(screen._seen if cut is None else screen._seen_before_flip)
        return Step(screen._lines, None if is_lost else screen._next, seen, own)


def _with_its_branch_lost(heard: _Heard) -> _Heard:
    """A program that says other things in place of a `says` has gone where no rule may follow."""
    screen = heard.screen
    is_flipped = screen._interpretation is not None and screen._interpretation.flip is not None
    due = {name for name, _, when in screen._conditions if when}
    for at, mismatch in enumerate(heard.mismatches) if screen._unread and not is_flipped else ():
        if mismatch.kind == "missing" and mismatch.message in due:
            left_out = Mismatch(mismatch.suspects[:1], "left out", mismatch.message)
            return heard._replace(mismatches=[*heard.mismatches[:at], left_out])
    return heard


def _choices(screen: Screen) -> int:
    """How many values a choice that was not printed could have."""
    unsaid = (value for line in screen._lines if not line.match for value in line.due.values())
    return min(
        max((len(one.values) for one in unsaid if type(one) is OneOf), default=1), _MAX_GUESSES
    )


def _precedence(mismatch: Mismatch) -> int:
    return (*_BRANCHES, "goes on", "ends early", "missing", "undue").index(mismatch.kind)
