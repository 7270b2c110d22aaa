"""Tells when crashes or hangs that would cost several items are one mistake.

A stop costs the item whose output was due. But a program that stops on some move, or in its tenth
turn, whatever is due there, has one mistake. That costs the item that is due most often.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from grader.checks.model.review import Review
from grader.run.transcript import Transcript


class SharedStops:
    def __init__(self, reviews: Sequence[Review]) -> None:
        self._due = defaultdict[Hashable, set[str]](set)
        """The items that were due, for each trait of a turn that the program never gets through."""
        self._times = Counter[str]()
        for review in reviews:
            for at, mismatch in review.mismatches:
                if mismatch.kind == "stops":
                    self._times[mismatch.suspects[0]] += 1
                    for trait in _traits(at, review.turns[at].move):
                        self._due[trait].add(mismatch.suspects[0])
        if len(self._times) > 1:
            for review in reviews:
                self._forget_turns_got_through(review)

    def item_for(self, game: Transcript, due: str) -> str:
        """Returns the item that a game's stop costs, given the one whose output was due."""
        last_move = game.moves[-1] if game.moves else None
        if not any(trait in self._due for trait in _traits(len(game.moves), last_move)):
            return due
        alike = {due}.union(*(items for items in self._due.values() if due in items))
        return max(sorted(alike), key=self._times.__getitem__)

    def _forget_turns_got_through(self, review: Review) -> None:
        for at, (_, move, step) in enumerate(review.turns):
            if all(one.kind != "stops" for one in step.mismatches):
                for trait in _traits(at, move):
                    self._due.pop(trait, None)


def _traits(number: int, move: str | None) -> list[Hashable]:
    return [("number", number), ("move", move)]
