"""Chooses the moves of games, by asking the model where each would lead.

`cover` searches breadth first for cases that have not been played, and makes each game take in as
many as it can. `wander` makes a game at random, and `long_game` one that lasts.

Past a value that is the program's to choose, a game goes on only with moves that are always
allowed. What really came of them is told to `note`, and the next plan starts from there.
"""

import itertools
import random
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.analysis import ModelAnalysis
from grader.checks.model.dead_ends import DeadEnds
from grader.checks.model.records import Moves, Position, Step
from grader.checks.model.review import ReviewedTurn
from grader.checks.model.rules import ModelRules

MAX_GAMES = 5000
MAX_TURNS = 60_000
LONGEST_WALK = 80
_TAIL = 6
_SHARE_OF_REPEATS = 0.1
_FINISHING_MOVES = 16
_LONG_GAME_MOVES = 17
_LONG_GAMES_END = 40

Planned = list[tuple[int, Moves]]
"""Games: each the number of a start, and moves."""


class Waypoint(NamedTuple):
    """A position, and how to reach it: the number of a start, and moves."""

    start: int
    moves: Moves
    position: Position


class Walker:
    """A player with a taste of its own, so that some games have long runs of one kind of turn."""

    def __init__(self, seed: str) -> None:
        self.random, self._tastes = random.Random(seed), dict[Hashable, float]()

    def choose(self, steps: dict[str, Step]) -> str:
        """Returns one of the moves, given the turn that each would make."""
        by_kind = {step.kind: move for move, step in steps.items()}
        for kind, move in by_kind.items():
            if kind not in self._tastes:
                taste = self.random.random() ** 2 + 0.02
                self._tastes[kind] = taste if steps[move].next else taste * 0.3
        weights = [self._tastes[kind] for kind in by_kind]
        return self.random.choices(list(by_kind.values()), weights)[0]


class Planner:
    def __init__(
        self,
        rules: ModelRules,
        analysis: ModelAnalysis,
        seed: int,
        longest: int | None,
        dead_ends: DeadEnds | None = None,
    ) -> None:
        self._dead_ends = dead_ends or DeadEnds(rules)
        self._rules, self._seed, self._always_allowed = (
            rules,
            seed,
            analysis.always_allowed or set(),
        )
        self.longest = longest or MAX_TURNS
        self.waypoints: dict[tuple[Position, int], Waypoint] = {}
        self._covered = set[tuple[Hashable, int]]()
        # Where the program chooses, one try of a case says little. So the starts are dealt into two
        # lanes, which draw differently, and each case is played once in each lane.
        self._lanes = 2 if analysis.with_choices else 1
        self._games = self._turns = 0
        self.cases = 0
        """How many have been played or planned."""

    @property
    def is_full(self) -> bool:
        return self._games >= MAX_GAMES or self._turns >= MAX_TURNS

    def note(
        self, start: int, opening: int, moves: Moves, turns: Sequence[ReviewedTurn]
    ) -> Waypoint | None:
        """Takes in a game, whose `opening` moves are fixed. Returns where it stands, if it goes on."""
        lane = start % self._lanes
        for at, (position, move, step) in enumerate(turns):
            if move is not None and (case := self._rules.cases(position).get(move)):
                self._covered.add((case, lane))
            if step.next and at >= opening:
                known = self.waypoints.get((step.next, lane))
                if known is None or at < len(known.moves):
                    self.waypoints[step.next, lane] = Waypoint(start, moves[:at], step.next)
        last = turns[-1].step.next if turns else None
        return Waypoint(start, moves[: len(turns) - 1], last) if last else None

    def cover(self) -> Planned:
        """Returns games for the cases that are left: breadth first, until no move gives a new one."""
        self._claimed, self._known = set(self._covered), set(self.waypoints)
        self._queue = deque(
            sorted(self.waypoints.values(), key=lambda waypoint: len(waypoint.moves))
        )
        self._untried: dict[tuple[Position, int], Iterator[tuple[str, Hashable]]] = {}
        games = []
        while self._queue and not self.is_full:
            waypoint = self._queue.popleft()
            for move, case in self._rules.cases(waypoint.position).items():
                claim = case, waypoint.start % self._lanes
                if claim in self._claimed or len(waypoint.moves) >= self.longest or self.is_full:
                    continue
                if self._dead_ends.has(len(waypoint.moves) + 1, waypoint.position, move):
                    continue
                self._claimed.add(claim)
                if moves := self._game_from(waypoint, move):
                    games.append((waypoint.start, moves))
                    self._games, self._turns = self._games + 1, self._turns + len(moves)
        self.cases = len(self.claimed)
        return games

    @property
    def claimed(self) -> set[Hashable]:
        """The cases that have been played, or are in the last plan."""
        return {case for case, _ in self._claimed}

    def wander(
        self, waypoint: Waypoint, walker: Walker, length: int, is_certain: bool = True
    ) -> Moves:
        """Returns a game at random, of this length at most.

        `is_certain` says that the waypoint's position owes nothing to a choice that is not known.
        """
        moves, position = list(waypoint.moves), waypoint.position
        while len(moves) < min(length, self.longest):
            options = list(self._rules.moves(position))
            if not is_certain:
                options = [move for move in options if move in self._always_allowed]
            if not options:
                break
            tried = walker.random.sample(options, min(len(options), 1 if len(options) > 50 else 4))
            if moves and walker.random.random() < _SHARE_OF_REPEATS and moves[-1] in options:
                tried = moves[-1:]
            steps = {move: self._rules.write(position, move) for move in tried}
            move = walker.choose(steps)
            step = steps[move]
            if not step.draw:
                moves.append(move)
                if step.output is None:
                    is_certain = False
            # Once a choice is unknown, so is the position, and this one will do as well as any.
            if is_certain:
                if step.next is None:
                    break
                position = step.next
        return tuple(moves)

    def long_game(self, waypoint: Waypoint) -> Moves:
        """Returns as long a game as the rules allow, so that no limit passes as generous enough."""
        moves, position = list(waypoint.moves), waypoint.position
        lasting: dict[Position, list[tuple[str, Position]]] = {}
        while len(moves) < self._rules.model.long_game:
            if position not in lasting:
                found = self._lasting_moves(position)
                lasting[position] = list(itertools.islice(found, _LONG_GAME_MOVES))
            if not (choices := lasting[position]):
                break
            move, position = choices[len(moves) % len(choices)]
            moves.append(move)
        end = Waypoint(0, tuple(moves), position)
        return self.wander(end, Walker(""), len(moves) + _LONG_GAMES_END)

    def _lasting_moves(self, position: Position) -> Iterator[tuple[str, Position]]:
        """Yields the moves after which the game goes on, each with where it is sure to lead."""
        for move in self._rules.moves(position):
            step = self._rules.write(position, move)
            if step.next and step.output is not None:
                yield move, step.next

    def _game_from(self, waypoint: Waypoint, first: str) -> Moves:
        """Returns a game that makes this move, and then takes in as many new cases as it can."""
        moves, step = [*waypoint.moves, first], self._rules.write(waypoint.position, first)
        lane = waypoint.start % self._lanes
        while (position := step.next) and step.output is not None:
            if (position, lane) not in self._untried:
                self._untried[position, lane] = iter(self._rules.cases(position).items())
                if (position, lane) not in self._known:
                    self._queue.append(Waypoint(waypoint.start, tuple(moves), position))
            if (claimed := self._claim_case(position, lane, len(moves) + 1)) is None:
                return (*moves, *self._finish(position, self.longest - len(moves)))
            move, step = claimed
            moves.append(move)
        if step.next:
            walker = Walker(f"{self._seed} {self._games}")
            return self.wander(
                Waypoint(0, tuple(moves), step.next), walker, len(moves) + _TAIL, False
            )
        return () if step.draw else tuple(moves)

    def _claim_case(self, position: Position, lane: int, number: int) -> tuple[str, Step] | None:
        """Returns a move with a new case, for turn `number`, and the turn that it makes.

        One that ends the game is left for a short game of its own.
        """
        if number > self.longest:
            return None
        for move, case in self._untried[position, lane]:
            if self._dead_ends.has(number, position, move) or (case, lane) in self._claimed:
                continue
            step = self._rules.write(position, move)
            if step.next:
                self._claimed.add((case, lane))
                return move, step
        return None

    def _finish(self, position: Position, room: int) -> Iterator[str]:
        """Yields moves that get on with the game.

        A game that is left unfinished is sent keys that the rules do not have.
        """
        for _ in range(min(room, _FINISHING_MOVES)):
            for move in itertools.islice(self._rules.moves(position), _FINISHING_MOVES * 2):
                step = self._rules.write(position, move)
                if step.output is not None and (not step.next or step.next.state != position.state):
                    break
            else:
                return
            yield move
            if step.next is None:
                return
            position = step.next
