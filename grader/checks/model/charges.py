"""Turns the mismatches of a game into faults, each charged to one item.

That depends on all of a program's games: `Blame` says which suspect answers for a wrong answer, and
`OwnMessages` says what a message in the program's own words amounts to.
"""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.blame import Blame
from grader.checks.model.draw_faults import DrawFaults
from grader.checks.model.knock_on import KnockOns
from grader.checks.model.model_run import ModelRun
from grader.checks.model.own_words import OwnMessages, Reworded
from grader.checks.model.records import SHOWN_AGAIN, WORDING, Mismatch, Step
from grader.checks.model.review import Review
from grader.checks.model.stops import SharedStops
from grader.judge.faults import Fault, kind_of
from grader.run.transcript import Ending, Transcript


class Charge(NamedTuple):
    """A fault that has no words yet, and the mismatch behind it."""

    fault: Fault
    mismatch: Mismatch


class Charges:
    def __init__(self, run: ModelRun, unfair: Collection[str]) -> None:
        """`unfair` are the items whose draws have failed."""
        self._run, self._reviews, self._unfair = run, run.all_reviews, unfair
        self._draw_faults = DrawFaults(self._reviews, unfair)
        self._knock_ons = KnockOns(run)
        spec, model = run.loaded.spec, run.loaded.rules.model
        self._spec, self._hang_item = spec, model.hang_item
        self._wording_item = run.loaded.wording_item
        self._is_strict = spec.compare.strict_wording or self._wording_item is None
        excused = {(name, item) for name in spec.wording for item in model.excused}
        reviews = [self._recharged(review) for review in self._reviews]
        self._stops = SharedStops(reviews)
        self._blame = Blame(reviews, run.seen() | excused, self._suspects_of_stop)
        self._own_messages = OwnMessages(run.reviewer.reader, self._reviews)
        self._is_ever_printed = functools.cache(self._find_printed)

    def in_game(self, review: Review) -> Iterator[Charge]:
        """Yields the charges for each mismatch, at the first turn that has it."""
        reworded = list(self._own_messages.in_game(review))
        yield from self._for_own_words(reworded)
        mismatches = list(self._recharged(review).mismatches)
        if not self._is_strict:
            covered = _wording_covered_by(reworded)
            mismatches = [one for one in mismatches if one not in covered]
        mismatches += self._prompts_never_printed(review)
        for mismatch, turn in _first_turns(mismatches).items():
            step = review.turns[turn].step
            if self._shows_a_stray_secret(review.secret, mismatch):
                continue
            if any(one.excuses(review.secret, mismatch) for one in self._run.layouts):
                continue
            if mismatch.summary == SHOWN_AGAIN and mismatch.message in self._drawn_unduly:
                continue  # A draw too many comes out the same now and then.
            if mismatch.kind == WORDING:
                charged = [(item, mismatch) for item in self._items_for_wording(step)]
            else:
                charged = list(self._blame.charges(review.game, step, mismatch))
            for item, one in charged:
                kind = f"{one.kind} {one.message} {one.blank} {one.summary}"
                yield Charge(Fault(item, kind, turn), one)

    def _recharged(self, review: Review) -> Review:
        """Returns the review without what only follows from a wrong draw or a wrong value."""
        if not review.mismatches:
            return review
        if self._run.loaded.analysis.streams:
            review = self._draw_faults.recharged(review)
        return self._knock_ons.removed_from(review)

    @functools.cached_property
    def _drawn_unduly(self) -> set[str]:
        """The messages that some game prints with new values where they are not due."""
        mismatches = (one for review in self._reviews for _, one in review.mismatches)
        return {one.message for one in mismatches if one.kind == "undue"}

    def _items_for_wording(self, step: Step) -> list[str]:
        if self._spec.free_wording:
            return []
        items = [self._wording_item] if self._wording_item else []
        if self._is_strict:
            items += sorted(item for _, item in step.seen if item)
        return items

    def _for_own_words(self, reworded: Sequence[Reworded]) -> Iterable[Charge]:
        """Returns a charge for the first time that each text is wrong, or raises a question."""
        charges: dict[tuple[str, str], Charge] = {}
        for turn, line, question in reworded:
            items = [line.items[0]] if line.items[0] else []
            if question is None:
                kind = f"one text {line.name}"
                mismatch = Mismatch(tuple(items), "missing", line.name)
            else:
                kind = kind_of(question)
                mismatch = Mismatch((), WORDING, line.name)
                if self._wording_item and not question.is_eliminated:
                    items.append(self._wording_item)
            for item in items:
                fault = Fault(item, kind, turn, question=question)
                charges.setdefault((item, kind), Charge(fault, mismatch))
        return charges.values()

    def _suspects_of_stop(self, game: Transcript, mismatch: Mismatch) -> tuple[str, ...]:
        has_crashed, due = game.ending is Ending.CRASHED, mismatch.suspects[0]
        if has_crashed and self._run.loaded.crash_item:
            return ()
        if due in self._unfair:
            return (due,)
        if self._hang_item and not has_crashed:
            return (self._hang_item,)
        return (self._stops.item_for(game, due),)

    def _shows_a_stray_secret(self, secret: str | None, mismatch: Mismatch) -> bool:
        """Says whether the wrong value is a code that the rules do not allow.

        Such a secret has no right spelling.
        """
        if secret is None or self._run.loaded.analysis.allows_secret(secret):
            return False
        blank = mismatch.message, mismatch.blank
        return any(
            one.deal.draw.length > 1 and blank in one.probes.revealing for one in self._run.secrets
        )

    def _prompts_never_printed(self, review: Review) -> Iterator[tuple[int, Mismatch]]:
        """Yields a mismatch in wording for each, in turns that are wrong in another way.

        Such a turn's own mistake might explain a prompt's absence, but not if no turn has it.
        """
        for at, mismatch in review.mismatches:
            step = review.turns[at].step
            if mismatch.kind == WORDING or step.next is None:
                continue
            for line in step.lines:
                if line.is_prompt and not line.match and not self._is_ever_printed(line.name):
                    yield at, Mismatch((), WORDING, line.name)

    def _find_printed(self, name: str) -> bool:
        read = self._run.reviewer.reader.matcher.read
        outputs = (output for review in self._reviews for output in review.game.outputs)
        return any(match.name == name for output in outputs for match in read(output).matches)


def _wording_covered_by(reworded: Iterable[Reworded]) -> set[tuple[int, Mismatch]]:
    """Returns the mismatches in wording whose cost depends on what a line turns out to mean."""
    covered = set()
    for turn, line, question in reworded:
        if not (question and question.is_eliminated):
            covered.add((turn, Mismatch((), WORDING, line.name)))
            covered.add((turn, Mismatch((), WORDING)))
    return covered


def _first_turns(mismatches: Iterable[tuple[int, Mismatch]]) -> dict[Mismatch, int]:
    """Returns the first turn of each mismatch, in the order of their last sightings."""
    turns: dict[Mismatch, int] = {}
    for turn, mismatch in mismatches:
        turns[mismatch] = turns.pop(mismatch, turn)
    return turns
