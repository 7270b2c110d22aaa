"""Finds the cases that lie beyond turns with nothing new, such as a win on a board's top row.

Breadth-first play never gets there. So the model plays alone, at random and without ending its
games, and each move that it could make on the way is looked at.
"""

import itertools
import random
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from grader.checks.model.planner import LONGEST_WALK, Planned, Waypoint
from grader.checks.model.records import Position
from grader.checks.model.rules import ModelRules

_MOST_LOOKS = 100_000
_LEAST_IDLE_WALKS = 60
# A wrong program may leave one game before it gets to a rare ending.
_GAMES_FOR_AN_ENDING = 16
# One game may end for two reasons at once, and so hide a mistake in either.
_GAMES_FOR_AN_ENDING_CASE = 3


class DeepSearch:
    def __init__(self, rules: ModelRules, known: Iterable[Hashable], seed: int) -> None:
        self._rules, self._random = rules, random.Random(seed)
        self._known, self._looked_at, self._looks = frozenset(known), set[Position](), 0
        self._endings = Counter[tuple[str, ...]]()
        self._times, self._done = Counter[Hashable](), set[Hashable]()
        self.found = set[Hashable]()
        self.is_complete = False

    def games(self, starts: Sequence[Waypoint], longest: int) -> Planned:
        """Returns games for the new cases.

        It stops once as many walks have found nothing as it took to find the last new case.
        """
        games, last_find = Planned(), 0
        for number, waypoint in enumerate(itertools.cycle(starts)):
            self.is_complete = number > last_find + max(last_find, _LEAST_IDLE_WALKS)
            if self.is_complete or self._looks > _MOST_LOOKS:
                break
            before = len(self.found)
            games += self._walk(waypoint, min(longest, LONGEST_WALK))
            if len(self.found) > before:
                last_find = number
        return games if self.found else []

    def _walk(self, waypoint: Waypoint, longest: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        (start, moves, position), taken = waypoint, set[Hashable]()
        while len(moves) < longest:
            yield from ((start, (*moves, move)) for move in self._worth_playing(position, taken))
            if (onward := self._onward(position)) is None:
                return
            move, position = onward
            moves = (*moves, move)

    def _worth_playing(self, position: Position, taken: set[Hashable]) -> Iterator[str]:
        """Yields the moves with a new case, or with an ending that needs more games.

        `taken` are the cases that this walk has given already.
        """
        if position in self._looked_at:
            return
        self._looked_at.add(position)
        cases = self._rules.cases(position)
        self._looks += len(cases)
        for move, case in cases.items():
            if case in taken or case in self._done:
                continue
            step = self._rules.write(position, move)
            self._times[case] += 1
            taken.add(case)
            if step.next or step.draw or self._has_enough(case, step.kind):
                self._done.add(case)
            if not (step.draw or (step.next and case in self._known)):
                self._endings[step.kind] += 1
                if case not in self._known:
                    self.found.add(case)
                yield move

    def _has_enough(self, case: Hashable, ending: tuple[str, ...]) -> bool:
        return (
            self._times[case] >= _GAMES_FOR_AN_ENDING_CASE
            and self._endings[ending] >= _GAMES_FOR_AN_ENDING
        )

    def _onward(self, position: Position) -> tuple[str, Position] | None:
        """Returns a move that changes the state without ending the game, and where it leads."""
        moves = list(self._rules.moves(position))
        for move in self._random.sample(moves, min(len(moves), 12)):
            step = self._rules.write(position, move)
            if step.next and step.next.state != position.state:
                return move, step.next
        return None
