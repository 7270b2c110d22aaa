"""Names the cause of a failure by trying the model's `mistakes`.

Each is a wrong variant of one of its methods. All of the program's games are reviewed again under
the variant, and its cause is named only if it predicts every reply that cost the item.
"""

import copy
import functools
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from grader.checks.model.model import Mistake
from grader.checks.model.records import Mismatch
from grader.checks.model.review import Review, Reviewer
from grader.checks.model.turns import TurnReader
from grader.results.findings import Cause


class PrintedValues:
    """Implements `Printed`."""

    def __init__(self) -> None:
        self.now: dict[str, Any] = {}
        self._before: dict[str, Any] = {}
        self._looks_back = False

    @property
    def before(self) -> Mapping[str, Any]:
        self._looks_back = True
        return self._before

    def start_game(self) -> None:
        self.now, self._before = {}, {}

    def start_turn(self, values: Mapping[str, Any]) -> Hashable:
        """Takes in a reply's values. Returns what else the variant's turn may depend on."""
        self._before, self.now = self._before | self.now, dict(values)
        return tuple(self._before.items()) if self._looks_back else None


class Variants:
    def __init__(self, reviewer: Reviewer, reviews: Sequence[Review]) -> None:
        self._reviewer, self._reviews = reviewer, reviews
        self._predicts = functools.cache(self._try_variant)
        self._earliest_first = functools.cache(self._sort_reviews)

    def cause_of(self, check: str) -> Cause | None:
        """Returns the cause of the first mistake that explains the failure of a check's item."""
        for mistake in self._reviewer.reader.rules.model.mistakes:
            if self._predicts(mistake, _item_of(check)):
                return mistake.cause
        return None

    def _sort_reviews(self, item: str) -> list[Review]:
        """Puts the games with the fault first, since those most quickly refute a variant."""
        return sorted(self._reviews, key=functools.partial(_first_wrong_turn, item))

    def _try_variant(self, mistake: Mistake, item: str) -> bool:
        """Says whether the variant leaves nothing to charge to the item, and adds nothing."""
        reader = self._reviewer.reader
        model, printed = copy.copy(reader.rules.model), PrintedValues()
        setattr(model, mistake.method, functools.partial(mistake.variant, printed))
        variant = self._reviewer.with_reader(
            TurnReader(reader.rules.with_model(model), reader.analysis, reader.matcher, reader.how)
        )

        def before_turn(output: bytes) -> Hashable:
            values: dict[str, Any] = {}
            for match in reader.matcher.read(output).matches:
                values |= match.values
            return printed.start_turn(values)

        for review in self._earliest_first(item):
            if (mistake, item) not in review.variants:
                printed.start_game()
                turns = variant.follow(
                    review.game, review.secret, review.follows_printed, before_turn
                )
                review.variants[mistake, item] = all(
                    _explains(turn.step.mismatches, original.step.mismatches, item)
                    for turn, original in zip(turns, review.turns, strict=False)
                    if turn.step.mismatches
                )
            if not review.variants[mistake, item]:
                return False
        return True


def _item_of(check: str) -> str:
    return check.partition("/")[0]


def _first_wrong_turn(item: str, review: Review) -> float:
    for at, mismatch in review.mismatches:
        if mismatch.suspects and mismatch.suspects[0].startswith(item):
            return at
    return math.inf


def _explains(left: Sequence[Mismatch], original: Sequence[Mismatch], item: str) -> bool:
    """Says whether a variant accounts for a turn, given the mismatches that it leaves there."""
    if any(_item_of(check) == item for one in left for check in one.suspects):
        return False
    blamed = _blamed_items(original)
    if item in blamed:
        # A variant may misjudge what follows from the mistake, but only in a turn that has it.
        left = [one for one in left if one.kind == "value"]
    return _blamed_items(left) <= blamed


def _blamed_items(mismatches: Iterable[Mismatch]) -> set[str]:
    items = set[str]()
    for one in mismatches:
        suspects = one.suspects if one.kind == "value" else one.suspects[:1]
        items.update(map(_item_of, suspects))
    return items
