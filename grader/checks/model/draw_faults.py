"""Charges to a draw what its fault brings about: all that follows a stray, and a deck's early end."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from grader.checks.model.records import WORDING, Choice, Mismatch, Step
from grader.checks.model.review import Review, ReviewedTurn


class DrawFaults:
    def __init__(self, reviews: Sequence[Review], unfair: Collection[str]) -> None:
        """`unfair` are the items whose draws have failed."""
        self._reviews, self._unfair = reviews, unfair

    def recharged(self, review: Review) -> Review:
        """Returns the review with only what each other item answers for by itself."""
        strays = [(at, one) for at, turn in enumerate(review.turns) for one in _strays(turn.step)]
        mismatches = []
        for at, mismatch in review.mismatches:
            astray = {item for turn, item in strays if turn <= at}
            if astray and self._may_follow_from(astray, mismatch):
                continue
            if item := self._draw_that_stopped(review, at, mismatch):
                mismatch = mismatch._replace(suspects=(item,))
            mismatches.append((at, mismatch))
        return review._replace(mismatches=mismatches)

    def _may_follow_from(self, astray: set[str], mismatch: Mismatch) -> bool:
        """Says whether values that these items do not allow can be why it is there."""
        if mismatch.kind == WORDING:
            return False
        if mismatch.kind in ("stops", "goes on", "ends early"):
            return self._has_game_without_strays
        item = mismatch.suspects[-1 if mismatch.kind == "value" else 0]
        # Nothing else shows an item to be right that is tested only after a stray.
        return item not in astray and item in self._tested_before_strays

    @functools.cached_property
    def _has_game_without_strays(self) -> bool:
        ended = (one.turns for one in self._reviews if one.turns and not one.turns[-1].step.next)
        return any(not any(_strays(turn.step) for turn in turns) for turns in ended)

    @functools.cached_property
    def _tested_before_strays(self) -> set[str]:
        items = set[str]()
        for review in self._reviews:
            for turn in review.turns:
                if _strays(turn.step):
                    break
                items.update(item for _, item in turn.step.seen)
        return items

    def _draw_that_stopped(self, review: Review, at: int, mismatch: Mismatch) -> str | None:
        """Returns the unfair draw that a crash, a hang or a reply cut short comes from, if any."""
        if mismatch.kind not in ("stops", "ends early", "missing", "out of turn"):
            return None
        if at == len(review.turns) - 1:
            for item, dealt in _by_item(review.turns).items():
                if item in self._unfair and self._is_whole_deck(item, dealt):
                    return item
        due = _unprinted_draw(review.turns[at].step)
        if mismatch.kind != "stops" or due is None or due.message not in self._stopped_by_luck:
            return None
        # An index that is one too high runs off a list's end, and never draws its first value.
        item = due.odds.item
        lacks_a_value = any(value not in self._own_decks[item] for value in due.odds.values)
        return item if lacks_a_value or item in self._unfair else None

    def _is_whole_deck(self, item: str, dealt: Sequence[Choice]) -> bool:
        """Says whether a game has dealt most of a deck, and every card that any game deals."""
        size, left = sum(dealt[0].odds.weights), sum(dealt[-1].odds.weights)
        is_short = 1 < left < size / 2
        return is_short and Counter(one.value for one in dealt) >= self._own_decks[item]

    @functools.cached_property
    def _own_decks(self) -> dict[str, Counter[Hashable]]:
        """For each item, the most times that one game draws each value."""
        decks = defaultdict[str, Counter[Hashable]](Counter)
        for review in self._reviews:
            for item, dealt in _by_item(review.turns).items():
                decks[item] |= Counter(one.value for one in dealt)
        return decks

    @functools.cached_property
    def _stopped_by_luck(self) -> set[str]:
        """The messages before whose draw the program stops, in a turn that it can also play."""
        stopped, played = dict[object, str](), set[object]()
        for review in self._reviews:
            for position, move, step in review.turns:
                if all(one.kind != "stops" for one in step.mismatches):
                    played.add((position, move))
                elif due := _unprinted_draw(step):
                    stopped[position, move] = due.message
        return {name for turn, name in stopped.items() if turn in played}


def _printed_draws(step: Step) -> list[Choice]:
    return [one for one in step.choices if one.odds.item and one.is_printed]


def _strays(step: Step) -> list[str]:
    """Returns the items of the values in a turn that were the program's to choose, and are not allowed."""
    if not step.mismatches:
        return []
    items = [one.odds.item for one in _printed_draws(step) if one.value not in one.odds.values]
    # A model may allow any value at first, and then `require` more of it.
    if any(one.is_printed and not one.odds.item for one in step.choices):
        items += [one.suspects[0] for one in step.mismatches if one.kind == "rule"]
    return items


def _unprinted_draw(step: Step) -> Choice | None:
    """Returns the draw of a turn's first missing message, if it has one."""
    missing = next((line.choices for line in step.lines if not line.match), ())
    return next((one for one in missing if one.odds.item), None)


def _by_item(turns: Iterable[ReviewedTurn]) -> dict[str, list[Choice]]:
    draws = defaultdict[str, list[Choice]](list)
    for turn in turns:
        for one in _printed_draws(turn.step):
            draws[one.odds.item].append(one)
    return draws
