"""Reads one reply against the rules, and says which items may be to blame for what is wrong.

The model is first run on the reply as it stands. If only values are wrong, that is the reading.
If the turn has the wrong shape (a message is missing or undue, or the program ends or goes on
wrongly), other interpretations are tried: each value for a choice that was not printed, and then
each `says` going the other way, and each loop that draws going round as often as the program's
did. The one with the fewest mismatches is taken.
"""

import contextlib
import functools
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from grader.checks.model.analysis import ModelAnalysis
from grader.checks.model.message_matcher import EXACT, LEARNT, MessageMatch, MessageMatcher
from grader.checks.model.readings import (
    ENDING_KINDS,
    VALUE_KINDS,
    Reading,
    as_one_mistake,
    last_reliable_mismatch,
    rank,
    with_branch_left_out,
    with_missed_ending,
    with_suspects_of,
)
from grader.checks.model.records import SKIPPED, DueMessage, Mismatch, Outcome, Position, Step
from grader.checks.model.reply_checker import Interpretation
from grader.checks.model.rivals import find_rivals
from grader.checks.model.rules import MAX_REPLIES_KEPT, ModelRules, keep
from grader.checks.model.turn_recorder import TurnRecorder, UnknownSecret
from grader.checks.model.wording import WordingChecker
from grader.errors import SpecError
from grader.spec.tests import Compare
from grader.text import decode

if TYPE_CHECKING:
    from grader.checks.model.draw_counts import Miscount
    from grader.checks.model.loops import SteerableRules

_MAX_CHOICES_TRIED = 12


class TurnReader:
    def __init__(
        self, rules: ModelRules, analysis: ModelAnalysis, matcher: MessageMatcher, how: Compare
    ) -> None:
        self.rules, self.analysis, self.matcher, self.how = rules, analysis, matcher, how
        self.rivals = find_rivals(rules.messages, analysis)
        self.wording = WordingChecker(rules, how, self.rivals)
        self._drawing = analysis.with_choices - analysis.prompts if analysis.streams else set()
        """The messages that may show a draw."""
        self._steps: dict[object, Step] = {}
        """The steps of the right shape so far. One serves all turns that differ only in their states."""

    def read(
        self,
        position: Position,
        move: str | None,
        output: bytes,
        outcome: Outcome,
        follows_printed: bool,
        extra: Collection[int] = (),
    ) -> Step:
        """Returns the turn as the program played it, with its mismatches.

        The messages that start at the places in `extra` are taken as extra text.
        """
        plain = self._interpret(output, follows_printed, extra)
        try:
            turn = self.rules.run(position, move, plain)
        except UnknownSecret as unknown:
            return Step(draw=unknown.draw)
        except SpecError:
            if not follows_printed:
                raise
            # The model cannot go on from a value that the program printed.
            return self.read(position, move, output, outcome, False, extra)
        if outcome == "stops":
            return _stopped_step(turn)
        if turn.is_cut_short:
            return Step(turn.lines, None, frozenset(turn.seen), turn.mismatches)
        key = turn.without_states(), outcome
        if step := self._steps.get(key):
            return Step(step.lines, turn.next, step.seen, step.mismatches)
        reading = self._reading(plain, turn, outcome)
        miscount = self._miscount(reading)
        if not miscount and all(one.kind in VALUE_KINDS for one in reading.mismatches):
            return keep(self._steps, key, self._step(reading, output), MAX_REPLIES_KEPT)
        if not miscount:
            best = self._best_reading(position, move, outcome, reading)
        elif shown := self._with_draw_shown_elsewhere(position, move, outcome, reading):
            return self._step(shown, output)
        else:
            best = self._best_reading_of_miscount(position, move, outcome, reading, miscount)
        return self._step(with_missed_ending(with_branch_left_out(best)), output)

    def items_in(self, position: Position, move: str | None, output: bytes) -> set[str]:
        """Returns every item that a reply could have cost."""
        return set(self.rules.run(position, move, self._interpret(output, True)).named_items())

    def as_due(
        self, position: Position, move: str | None, output: bytes, extra: Collection[int] = ()
    ) -> Step:
        """Returns the right turn, with the program's own choices where they are allowed."""
        corrected = self._interpret(output, False, extra)._replace(corrects_choice=True)
        choices = list(range(_MAX_CHOICES_TRIED))
        if self._drawing:
            from grader.checks.model.draw_counts import choice_shown_elsewhere

            shown = choice_shown_elsewhere(self.rules.run(position, move, corrected), self._drawing)
            if shown is not None:
                choices.insert(0, shown)
        turns = (
            self.rules.run(position, move, corrected._replace(assumed_choice=choice))
            for choice in choices
        )
        best = min(turns, key=lambda turn: sum(one.kind == "rule" for one in turn.mismatches))
        return Step([_with_right_values(line) for line in best.lines])

    def _interpret(
        self, output: bytes, follows_printed: bool, extra: Collection[int] = ()
    ) -> Interpretation:
        reply, optional = self.matcher.read(output), self.rules.model.optional_blanks
        if extra:
            kept = (one for one in reply.matches if one.start not in extra)
            reply = reply._replace(matches=tuple(kept))
        return Interpretation(reply, self.matcher.blanks, optional, follows_printed)

    def _best_reading(
        self, position: Position, move: str | None, outcome: Outcome, plain: Reading
    ) -> Reading:
        """Returns the reading that finds least wrong with a turn of the wrong shape."""

        def readings(interpretations: Iterable[Interpretation]) -> Iterator[Reading]:
            for one in interpretations:
                # The rules need not make sense of a branch that they never take.
                with contextlib.suppress(SpecError, UnknownSecret):
                    if not (turn := self.rules.run(position, move, one)).is_cut_short:
                        yield self._reading(one, turn, outcome)

        choices = range(1, _count_unprinted_choices(plain.turn))
        others = (plain.interpretation._replace(assumed_choice=choice) for choice in choices)
        by_choice = [plain, *readings(others)]
        best = min(by_choice, key=rank)
        ties = sum(rank(one) == rank(best) for one in by_choice)
        best = best._replace(is_certain=ties == 1)

        branches = range(len(best.turn.branches))
        flipped = [best.interpretation._replace(wrong_branch=branch) for branch in branches]
        by_branch = [best, *readings(flipped)]
        chosen = min(by_branch, key=rank)
        always_goes_on = len(by_branch) > len(branches) and all(map(_goes_on, by_branch))
        if not always_goes_on:
            return chosen
        missed = as_one_mistake(one for one in best.mismatches if one.kind not in VALUE_KINDS)
        return chosen._replace(missed_ending=missed.suspects)

    def _best_reading_of_miscount(
        self,
        position: Position,
        move: str | None,
        outcome: Outcome,
        plain: Reading,
        miscount: "Miscount",
    ) -> Reading:
        """Does what `_best_reading` does, for a turn with too many draws or too few."""
        best = self._best_reading(position, move, outcome, plain)
        followed = list(
            self._following_draws(position, move, outcome, plain.interpretation, miscount)
        )
        best = min([best, *followed], key=rank)
        if self._miscount(best) != miscount:
            return best
        best = self._up_to_miscount(plain, miscount) or best
        return with_suspects_of(best, min(followed, key=rank)) if followed else best

    def _miscount(self, reading: Reading) -> "Miscount | None":
        """Returns where the program shows more draws or fewer than are due, if it does."""
        if not (self._drawing and reading.mismatches):
            return None
        from grader.checks.model.draw_counts import find_miscount

        return find_miscount(reading.turn, self._drawing)

    @functools.cached_property
    def _steerable_rules(self) -> "SteerableRules":
        from grader.checks.model.loops import SteerableRules

        return SteerableRules(self.rules)

    def _with_draw_shown_elsewhere(
        self, position: Position, move: str | None, outcome: Outcome, plain: Reading
    ) -> Reading | None:
        """Returns the reading in which a draw is only printed in the wrong message, if that fits."""
        from grader.checks.model.draw_counts import choice_shown_elsewhere

        if (choice := choice_shown_elsewhere(plain.turn, self._drawing)) is None:
            return None
        assuming = plain.interpretation._replace(assumed_choice=choice)
        with contextlib.suppress(SpecError, UnknownSecret):
            reading = self._reading(assuming, self.rules.run(position, move, assuming), outcome)
            turn, kinds = reading.turn, sorted(one.kind for one in reading.mismatches)
            if kinds == ["missing", "undue"] and not turn.is_cut_short:
                turn.lines = [line if line.match else _as_printed(line) for line in turn.lines]
                return reading
        return None

    def _following_draws(
        self,
        position: Position,
        move: str | None,
        outcome: Outcome,
        plain: Interpretation,
        miscount: "Miscount",
    ) -> Iterator[Reading]:
        """Yields the readings in which the rules draw as often as the program did."""
        from grader.checks.model.draw_counts import turns_that_follow

        for turn in turns_that_follow(self._steerable_rules, position, move, plain, miscount):
            reading = self._reading(plain, turn, outcome)
            if not self._miscount(reading):
                yield reading

    def _up_to_miscount(self, plain: Reading, miscount: "Miscount") -> Reading | None:
        """Returns the reading without what follows a draw too many or too few, if anything does."""
        turn, name = plain.turn, miscount.name
        # A game that is too long or too short has other draws too, and that is the ending's fault.
        if any(one.kind in ENDING_KINDS for one in plain.mismatches):
            return None
        count, _ = turn.counts_after[miscount.right_lines]
        later = plain.mismatches[count:]
        if all(one.message == name for one in later):
            return None
        own = [one for one in later if one.message == name and one.kind == miscount.kind]
        first = own[0].suspects if own else (self.analysis.owners[name],)
        others = [item for one in later for item in one.suspects]
        mismatch = Mismatch(tuple(dict.fromkeys([*first, *others])), miscount.kind, name)
        mismatches = [*plain.mismatches[:count], mismatch]
        return plain._replace(mismatches=mismatches, right_lines=miscount.right_lines)

    def _reading(
        self, interpretation: Interpretation, turn: TurnRecorder, outcome: Outcome
    ) -> Reading:
        """Adds what shows only once the turn is over: undue messages, and a wrong ending."""
        mismatches = [*turn.mismatches, *self._undue_messages(turn)]
        goes_on = outcome == "prompts" or (
            outcome == "asks" and not self.rules.model.allows_extra_text
        )
        if turn.next is None and goes_on:
            mismatches.append(Mismatch((str(turn.ending_item),), "goes on"))
        elif turn.next is not None and outcome == "ends":
            # It may have taken a branch that ends the game, in words that are not known.
            untaken = [branch.item for branch in turn.branches if not branch.is_due]
            mismatches.append(Mismatch((str(turn.ending_item), *untaken), "ends early"))
        return Reading(interpretation, turn, mismatches)

    def _undue_messages(self, turn: TurnRecorder) -> Iterator[Mismatch]:
        """Yields a mismatch for each undue message that changes the meaning. Others are extra text."""
        analysis = self.analysis
        owners = analysis.owners | {branch.name: branch.item for branch in turn.branches}
        for match in turn.unread:
            name, owner = match.name, owners.get(match.name, "")
            if not owner or name in analysis.prompts or match.how == LEARNT or not match.is_alone:
                continue
            if _repeats_a_line(match, turn.lines):
                continue
            contradicts = not match.values and any(
                owner in line.items and not (line.is_prompt or line.due) for line in turn.lines
            )
            # Playing on after a refusal or an ending is that branch's mistake.
            taken = [branch.item for branch in turn.branches if branch.is_due]
            if name in analysis.with_choices:
                yield Mismatch((*taken, *self._items_of_undue(name, owner, turn)), "undue", name)
            elif contradicts or name in analysis.conditional:
                yield Mismatch((owner, *taken), "undue", name)

    def _items_of_undue(self, name: str, owner: str, turn: TurnRecorder) -> list[str]:
        """Returns the items that answer for a message with a choice, where it is not due.

        Beside a due message with the same words, it is a second answer to that one: a whole hand
        after a line that shows only its first card.
        """
        messages, owners = self.rules.messages, self.analysis.owners
        words = messages[name].words
        if not words or any(line.name == name for line in turn.lines):
            return [owner]
        beside = [one for one in turn.lines if one.match and messages[one.name].words == words]
        if beside:
            return [beside[0].items[0]]
        namesakes = (one for one in owners if one != name and messages[one].words == words)
        return [owner, *(owners[one] for one in namesakes)]

    def _step(self, reading: Reading, output: bytes) -> Step:
        """Returns the step for a reading: its wrong values, its wrong shape, and its wording."""
        turn = reading.turn
        cut = last_reliable_mismatch(reading)
        reliable = reading.mismatches if cut is None else reading.mismatches[: cut + 1]
        mismatches = [one for one in reliable if one.kind in VALUE_KINDS]
        of_shape = [one for one in reliable if one.kind not in VALUE_KINDS]
        mismatches += [one for one in of_shape if one.summary == SKIPPED]
        if related := [one for one in of_shape if one.summary != SKIPPED]:
            mismatches.append(as_one_mistake(related))

        # It cannot be told where a wrong word or code ends, and what follows it begins.
        garbled = {
            one.message
            for one in mismatches
            if one.blank and not self.matcher.blanks[one.message, one.blank].is_number
        }
        legible = [
            line
            for line in turn.lines
            if not (line.name in garbled and line.match and line.match.how == EXACT)
        ]
        reply, is_whole = self.matcher.read(output), not (of_shape or garbled)
        if of_wording := self.wording.find(legible, reply, decode(output), is_whole):
            mismatches.append(of_wording)

        is_lost = cut is not None or any(one.kind in ENDING_KINDS for one in of_shape)
        seen = frozenset(turn.seen if cut is None else turn.seen_before_wrong_branch)
        if reading.right_lines is not None:
            _, count = turn.counts_after[reading.right_lines]
            is_lost, seen = True, frozenset(turn.seen[:count])
        return Step(turn.lines, None if is_lost else turn.next, seen, mismatches)


def _goes_on(reading: Reading) -> bool:
    """Says whether the program plays on, though by this reading the game is over."""
    return any(one.kind == "goes on" for one in reading.mismatches)


def _stopped_step(turn: TurnRecorder) -> Step:
    """Returns the step for a crash or a limit, which costs the item whose output was due."""
    missing = [one for one in turn.mismatches if one.kind == "missing"]
    suspect = missing[0].suspects[0] if missing else str(turn.ending_item)
    printed_rightly = set[str]()
    if len(missing) == len(turn.mismatches):
        printed_rightly = {line.name for line in turn.lines if line.match}
    seen = frozenset((name, item) for name, item in turn.seen if name in printed_rightly)
    return Step(turn.lines, None, seen, [Mismatch((suspect,), "stops")])


def _repeats_a_line(match: MessageMatch, lines: Iterable[DueMessage]) -> bool:
    return any(
        line.match and line.match.name == match.name and line.match.values == match.values
        for line in lines
    )


def _as_printed(line: DueMessage) -> DueMessage:
    return line._replace(choices=tuple(one._replace(is_printed=True) for one in line.choices))


def _with_right_values(line: DueMessage) -> DueMessage:
    choices = {one.blank: line.shown[one.blank] for one in line.choices}
    return line._replace(shown=line.due | choices)


def _count_unprinted_choices(turn: TurnRecorder) -> int:
    """Returns how many values to try for a choice that was not printed."""
    unprinted = (choice for line in turn.lines if not line.match for choice in line.choices)
    most = max((len(one.odds.values) for one in unprinted), default=1)
    return min(most, _MAX_CHOICES_TRIED)
