"""Settles which items a program's mismatches cost, so that one mistake costs one item.

Each mismatch has a list of suspects. The lists are taken shortest first, and one that has no
guilty item yet makes its first suspect guilty. An item also fails if its message was due and never
came in any game, since nothing then shows it to be right.
"""

from collections.abc import Callable, Iterable, Iterator

from grader.checks.model.records import Mismatch, Observation, Step
from grader.checks.model.review import Review
from grader.run.transcript import Transcript


class Blame:
    def __init__(
        self,
        reviews: Iterable[Review],
        seen: set[Observation],
        suspects_of_stop: Callable[[Transcript, Mismatch], tuple[str, ...]],
    ) -> None:
        """`suspects_of_stop` gives the suspects of a crash or a limit."""
        self._suspects_of_stop = suspects_of_stop
        self._guilty, self._never_seen = set[str](), set[Observation]()
        suspect_lists = dict[tuple[str, ...], None]()
        for review in reviews:
            for at, mismatch in review.mismatches:
                suspect_lists[self._suspects(review.game, mismatch)] = None
                if mismatch.kind == "missing":
                    self._never_seen.update(_missing(review.turns[at].step, mismatch))
        self._never_seen -= seen
        for suspects in sorted(suspect_lists, key=len):
            if suspects and self._guilty.isdisjoint(suspects):
                self._guilty.add(suspects[0])

    def charges(
        self, game: Transcript, step: Step, mismatch: Mismatch
    ) -> Iterator[tuple[str, Mismatch]]:
        """Yields the items that a mismatch costs. One that follows from another's has none."""
        suspects = self._suspects(game, mismatch)
        if suspects and suspects[0] and suspects[0] in self._guilty:
            yield suspects[0], mismatch
        if mismatch.kind != "missing":
            return
        for name, item in _missing(step, mismatch):
            if item and (name, item) in self._never_seen and item not in self._guilty:
                yield item, mismatch._replace(message=name)

    def _suspects(self, game: Transcript, mismatch: Mismatch) -> tuple[str, ...]:
        if mismatch.kind == "stops":
            return self._suspects_of_stop(game, mismatch)
        return mismatch.suspects


def _missing(step: Step, mismatch: Mismatch) -> Iterator[Observation]:
    """Yields each message that a turn lacks, with each of its items that is a suspect."""
    for line in step.lines:
        if line.match is None and not line.is_prompt:
            yield from ((line.name, item) for item in line.items if item in mismatch.suspects)
