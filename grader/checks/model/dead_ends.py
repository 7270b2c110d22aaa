"""Learns the turns that a program never gets through, so that games do not keep stopping there.

A hang or a crash in such a turn has cost its item already. Games stop short of it, and
the cases that lay behind it are planned again.
"""

from collections import Counter
from collections.abc import Hashable, Iterable

from grader.checks.model.records import Position
from grader.checks.model.review import Review
from grader.checks.model.rules import ModelRules
from grader.run.transcript import Ending

_TIMES_STUCK = 8
# A turn that gives its values before it stops is still evidence, so it is played far more often.
_TIMES_STUCK_AFTER_VALUES = 200


class DeadEnds:
    """Knows turns by three traits: their number, their move, and the messages that are due.

    A trait is a dead end if the program is often stuck in turns that have it, and gets through none.
    """

    def __init__(self, rules: ModelRules) -> None:
        self._rules = rules
        self._unread: list[Review] = []
        self._stuck, self._got_through = Counter[Hashable](), set[Hashable]()
        self._gives_values, self._dead = set[Hashable](), set[Hashable]()

    def note(self, reviews: Iterable[Review]) -> None:
        for review in reviews:
            self._unread.append(review)
            for trait in self._traits_where_stuck(review):
                self._stuck[trait] += 1
                if _gives_values_and_stops(review):
                    self._gives_values.add(trait)
        # Reading every turn is costly, and most programs are never stuck.
        if suspects := set(filter(self._is_often_stuck, self._stuck)):
            while self._unread:
                self._note_turns_got_through(self._unread.pop())
            self._dead = suspects - self._got_through

    def has(self, number: int, position: Position | None, move: str) -> bool:
        """Says whether a turn is a dead end. Its position is None if that cannot be foreseen."""
        return bool(self._dead) and not self._dead.isdisjoint(self._traits(number, position, move))

    def open_part(self, moves: tuple[str, ...], secret: str | None) -> tuple[str, ...]:
        """Returns the moves before the first dead end."""
        if not self._dead:
            return moves
        position = self._after(Position(secret), None)
        for at, move in enumerate(moves):
            if position and not self._rules.allows(position, move):
                position = None
            if self.has(at + 1, position, move):
                return moves[:at]
            position = position and self._after(position, move)
        return moves

    def _is_often_stuck(self, trait: Hashable) -> bool:
        enough = _TIMES_STUCK_AFTER_VALUES if trait in self._gives_values else _TIMES_STUCK
        return self._stuck[trait] >= enough

    def _after(self, position: Position, move: str | None) -> Position | None:
        step = self._rules.write(position, move)
        return None if step.output is None else step.next

    def _traits(self, number: int, position: Position | None, move: str) -> list[Hashable]:
        traits: list[Hashable] = [("number", number), ("move", move)]
        if position:
            traits.append(("messages", self._rules.write(position, move).kind))
        return traits

    def _traits_where_stuck(self, review: Review) -> list[Hashable]:
        game = review.game
        number = len(game.moves)
        if not (game.ending.is_abnormal or game.ending is Ending.CUT_SHORT):
            return []
        if not 0 < number <= len(review.turns):
            return []
        position, move = review.turns[number - 1].step.next, game.moves[-1]
        if position is None or not self._rules.allows(position, move):
            return []
        return self._traits(number, position, move)

    def _note_turns_got_through(self, review: Review) -> None:
        for number, (position, move, step) in enumerate(review.turns):
            if move is not None and all(mismatch.kind != "stops" for mismatch in step.mismatches):
                self._got_through.update(self._traits(number, position, move))


def _gives_values_and_stops(review: Review) -> bool:
    lines = [line for line in review.turns[-1].step.lines if not line.is_prompt]
    is_whole = review.game.ending.is_abnormal and all(line.match for line in lines)
    return is_whole and any(line.due for line in lines)
