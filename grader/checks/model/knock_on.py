"""Finds the mismatches that only follow from a wrong value, which is charged already.

The rules go on from what a program printed. That may lead where no right program gets to, as to
standing on 22 in blackjack, and the handout says nothing of what is due there. A mismatch is a
*knock-on* if it comes only in such turns, and often in those, and the program gets the same thing
right in some other.
"""

import functools
from collections import defaultdict

from grader.checks.model.model_run import ModelRun
from grader.checks.model.records import WORDING, Mismatch
from grader.checks.model.review import Review
from grader.checks.model.right_play import right_play
from grader.errors import SpecError

_TURNS_FOR_A_SIGHTING = 4


class KnockOns:
    def __init__(self, run: ModelRun) -> None:
        self._loaded, self._reviewer, self._reviews = run.loaded, run.reviewer, run.all_reviews
        self._sightings = defaultdict[Mismatch, list[tuple[Review, int]]](list)
        for review in self._reviews:
            for at, mismatch in review.mismatches:
                self._sightings[mismatch].append((review, at))
        self._is_knock_on = functools.cache(self._find_if_knock_on)

    def removed_from(self, review: Review) -> Review:
        """Returns the review without its knock-ons."""
        kept = [(at, one) for at, one in review.mismatches if not self._is_knock_on(one)]
        return review._replace(mismatches=kept)

    def _find_if_knock_on(self, mismatch: Mismatch) -> bool:
        sightings = self._sightings.get(mismatch)
        if mismatch.kind == WORDING or not sightings:
            return False
        # This is quick to see, and settles most.
        if not all(_wrong_values_before(review, at, mismatch) for review, at in sightings):
            return False
        if not all(self._is_out_of_reach(review, at, mismatch) for review, at in sightings):
            return False
        return self._comes_often(mismatch) and self._is_tested_elsewhere(mismatch)

    def _comes_often(self, mismatch: Mismatch) -> bool:
        """Says whether it shows in a fair share of the turns out of reach that have its messages.

        A second mistake that shows once or twice may fall on such turns by chance.
        """
        sightings = self._sightings[mismatch]
        kinds = {review.turns[at].step.kind for review, at in sightings}
        turns = 0
        for review in self._reviews:
            for at, turn in enumerate(review.turns):
                if turn.step.kind in kinds:
                    turns += self._is_out_of_reach(review, at, mismatch)
                if turns > _TURNS_FOR_A_SIGHTING * len(sightings):
                    return False
        return True

    def _is_out_of_reach(self, review: Review, at: int, mismatch: Mismatch) -> bool:
        """Says whether a wrong value has led this turn to where no right program gets."""
        if not (wrong_values := _wrong_values_before(review, at, mismatch)):
            return False
        if not review.follows_printed:  # It may have been preferred for lacking the knock-ons.
            review = self._reviewer.review(review.game, review.secret, True)
            at = min(at, len(review.turns) - 1)
        deals, moves = self._loaded.analysis.deals, review.game.game.moves
        opening = next((one.opening for one in deals if one.is_opening_of(moves)), ())
        position, move, step = review.turns[at]
        try:
            right = right_play(self._loaded.rules, review.secret, opening)
            if move is not None and wrong_values[0][0] < at and right.never_reaches(position, move):
                return True
        except SpecError:
            # The model cannot play with a stray secret, or has no case for the state.
            return False
        return any(
            right.never_prints(move, line, wrong.blank)
            for turn, wrong in wrong_values
            for line in step.lines
            if turn == at and line.name == wrong.message
        )

    def _is_tested_elsewhere(self, mismatch: Mismatch) -> bool:
        """Says whether its message, or else its item, is seen in a turn that is within reach."""
        item = mismatch.suspects[-1 if mismatch.kind == "value" else 0]
        if item not in self._loaded.analysis.observable_items:
            return True  # It passes only by a turn that goes rightly.
        needs_message = mismatch.kind in ("value", "missing", "left out")
        for review in self._reviews:
            for at, turn in enumerate(review.turns):
                names = [name for name, tested in turn.step.seen if tested == item]
                is_seen = mismatch.message in names if needs_message else bool(names)
                if is_seen and not self._is_out_of_reach(review, at, mismatch):
                    return True
        return False


def _wrong_values_before(review: Review, at: int, mismatch: Mismatch) -> list[tuple[int, Mismatch]]:
    """Returns those of other items that came before a mismatch, each with its turn."""
    found = []
    for turn, other in review.mismatches:
        if turn > at or (turn, other) == (at, mismatch):
            break
        if other.kind == "value" and other.suspects[-1] not in mismatch.suspects:
            found.append((turn, other))
    return found
