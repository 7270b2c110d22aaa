"""Learns, from games that the model plays alone, where a right program never gets to.

There are too many states to list, so a turn is known by its *traits*: its case, each part of its
state, and each value that it prints. A number is out of reach if it lies beyond a bound that many
games touch and none passes, as 22 does in blackjack. Any other value is out of reach if the trait
has few values, each of which many games show. Of a score or a hand, nothing is concluded.
"""

import dataclasses
import functools
import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from grader.checks.model.records import DueMessage, Moves, Position
from grader.checks.model.rules import ModelRules
from grader.checks.model.turn_recorder import UnknownSecret
from grader.randomness.kinds import OneOf

_TURNS = 2500
_LONGEST_GAME = 200
_CHANCE_TO_STOP = 0.02
"""Games are of all lengths, so that no count of turns seems to have a bound."""
_MANY_GAMES = 5

Trait = tuple[Hashable, Hashable]
"""A name, and a value."""


class RightPlay:
    def __init__(self, rules: ModelRules, secret: str | None, opening: Moves) -> None:
        """Plays games with this secret, which is drawn after the moves `opening`."""
        self._rules, self._random, self._turns = rules, random.Random(0), 0
        self._games: dict[Hashable, Counter[Any]] = defaultdict(Counter)
        """For each trait's name, how many games show each value."""
        while self._turns < _TURNS:
            for name, value in set(self._play(secret, opening)):
                self._games[name][value] += 1

    def never_reaches(self, position: Position, move: str) -> bool:
        """Says whether no right game has a turn like this one."""
        return any(self._is_out_of_reach(*one) for one in self._traits_of_turn(position, move))

    def never_prints(self, move: str | None, line: DueMessage, blank: str) -> bool:
        """Says whether no right game has what was printed in this blank."""
        return any(self._is_out_of_reach(*one) for one in _traits_of_blank(move, line, blank))

    def _is_out_of_reach(self, name: Hashable, value: Any) -> bool:
        games = self._games.get(name)
        if not games or value in games:
            return False
        if min(games.values()) >= _MANY_GAMES:
            return True
        if not all(type(one) in (int, float) for one in (value, *games)):
            return False
        least, most = min(games), max(games)
        if least < value < most:
            return False
        return games[least if value < least else most] >= _MANY_GAMES

    def _play(self, secret: str | None, opening: Moves) -> Iterator[Trait]:
        """Yields the traits of one game at random."""
        position, move = Position(secret), None
        for made in range(_LONGEST_GAME):
            self._turns += 1
            try:
                turn = self._rules.run(position, move, pick=self._pick)
            except UnknownSecret:
                return
            if turn.breaks_a_rule:
                return
            for line in turn.lines:
                for blank in line.shown:
                    yield from _traits_of_blank(move, line, blank)
            if turn.next is None or self._random.random() < _CHANCE_TO_STOP:
                return
            position, options = turn.next, list(self._rules.moves(turn.next))
            move = opening[made] if made < len(opening) else self._random.choice(options)
            yield from self._traits_of_turn(position, move)

    def _pick(self, odds: OneOf) -> Any:
        """Picks a rare value as often as any other, in half of all draws."""
        if self._random.random() < 0.5:
            return self._random.choice(odds.values)
        return odds.pick(self._random)

    def _traits_of_turn(self, position: Position, move: str) -> Iterator[Trait]:
        state: Any = position.state
        yield (
            "case",
            self._rules.call_model(lambda _: self._rules.model.case(state, move), position),
        )
        parts = state if isinstance(state, tuple) else (state,)
        if dataclasses.is_dataclass(state):
            parts = tuple(getattr(state, field.name) for field in dataclasses.fields(state))
        for index, part in enumerate(parts):
            yield from _traits_of_value((type(state).__name__, len(parts), index), part)


@functools.lru_cache(maxsize=256)
def right_play(rules: ModelRules, secret: str | None, opening: Moves) -> RightPlay:
    """Returns the `RightPlay`, which a whole class shares."""
    return RightPlay(rules, secret, opening)


def _traits_of_blank(move: str | None, line: DueMessage, blank: str) -> Iterator[Trait]:
    return _traits_of_value((line.name, blank, move is None), line.shown[blank])


def _traits_of_value(name: Hashable, value: Hashable) -> Iterator[Trait]:
    yield name, value
    if isinstance(value, tuple | frozenset):
        yield (name, "length"), len(value)
