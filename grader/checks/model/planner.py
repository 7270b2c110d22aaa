"""Chooses the moves of games, by asking the model where each would lead.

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
from grader.checks.model.review import ReviewedTurn
from grader.checks.model.rules import ModelRules, Step
from grader.checks.model.screen import Position

MAX_GAMES = 5000
MAX_TURNS = 60_000
LONGEST_WALK = 80
_TAIL = 6
_FINISHING_MOVES = 16
_LONG_GAME_MOVES = 17
_LONG_GAMES_END = 40

Moves = tuple[str, ...]
Planned = list[tuple[int, Moves]]
"""Games: each the number of a start, and moves."""


class Node(NamedTuple):
    """A position, and how to reach it: the number of a start, and moves."""

    start: int
    moves: Moves
    position: Position


class Walker:
    """A player with a taste of its own, so that some games have long runs of one kind of turn."""

    def __init__(self, seed: str) -> None:
        self.random, self._tastes = random.Random(seed), dict[Hashable, float]()

    def choose(self, steps: dict[str, Step]) -> str:
        kinds = {step.kind: (move, step) for move, step in steps.items()}
        for kind, (_, step) in kinds.items():
            if kind not in self._tastes:
                self._tastes[kind] = (self.random.random() ** 2 + 0.02) * (1 if step.next else 0.3)
        return kinds[self.random.choices([*kinds], [self._tastes[kind] for kind in kinds])[0]][0]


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
        self._rules, self._seed, self._safe = rules, seed, analysis.always_allowed or set()
        self.longest = longest or MAX_TURNS
        self.nodes: dict[tuple[Position, int], Node] = {}
        self._covered = set[tuple[Hashable, int]]()
        # Where the program chooses, one try of a case says little, so each gets two kinds of luck.
        self._lanes = 2 if analysis.free else 1
        self._games = self._turns = 0
        self.cases = 0
        """How many have been played or planned."""

    @property
    def is_full(self) -> bool:
        return self._games >= MAX_GAMES or self._turns >= MAX_TURNS

    def note(
        self, start: int, opening: int, moves: Moves, turns: Sequence[ReviewedTurn]
    ) -> Node | None:
        """Takes in a game, of which `opening` moves are fixed. Gives where it stands, if it goes on."""
        lane = start % self._lanes
        for at, (position, move, step) in enumerate(turns):
            if case := move is not None and self._rules.options(position).get(move):
                self._covered.add((case, lane))
            if step.next and at >= opening:
                known = self.nodes.get((step.next, lane))
                if known is None or at < len(known.moves):
                    self.nodes[step.next, lane] = Node(start, moves[:at], step.next)
        last = turns[-1].step.next if turns else None
        return Node(start, moves[: len(turns) - 1], last) if last else None

    def cover(self) -> Planned:
        """Games for the cases that are left: breadth first, until no move gives a new one."""
        self._claimed, self._known = set(self._covered), set(self.nodes)
        self._queue = deque(sorted(self.nodes.values(), key=lambda node: len(node.moves)))
        self._untried: dict[tuple[Position, int], Iterator[tuple[str, Hashable]]] = {}
        games = []
        while self._queue and not self.is_full:
            node = self._queue.popleft()
            for move, case in self._rules.options(node.position).items():
                claim = case, node.start % self._lanes
                if claim in self._claimed or len(node.moves) >= self.longest or self.is_full:
                    continue
                if self._dead_ends.has(len(node.moves) + 1, node.position, move):
                    continue
                self._claimed.add(claim)
                if moves := self._game_from(node, move):
                    games.append((node.start, moves))
                    self._games, self._turns = self._games + 1, self._turns + len(moves)
        self.cases = len(self.claimed)
        return games

    @property
    def claimed(self) -> set[Hashable]:
        """The cases that have been played, or are in the last plan."""
        return {case for case, _ in self._claimed}

    def wander(self, node: Node, walker: Walker, length: int, is_certain: bool = True) -> Moves:
        """A game at random, of this length at most."""
        moves, position = list(node.moves), node.position
        while len(moves) < min(length, self.longest):
            listed = self._rules.moves(position)
            options = [*listed] if is_certain else [move for move in listed if move in self._safe]
            if not options:
                break
            tried = walker.random.sample(options, min(len(options), 1 if len(options) > 50 else 4))
            if moves and walker.random.random() < 0.1 and moves[-1] in options:
                tried = moves[-1:]
            steps = {move: self._rules.write(position, move) for move in tried}
            step = steps[move := walker.choose(steps)]
            moves += [] if step.draw else [move]
            # Once a choice is unknown, so is the position, and this one will do as well as any.
            if is_certain := is_certain and (step.output is not None or bool(step.draw)):
                if step.next is None:
                    break
                position = step.next
        return tuple(moves)

    def long_game(self, node: Node) -> Moves:
        """As long as the rules let a game last, so that no limit passes as generous enough."""
        moves, position, rules = list(node.moves), node.position, self._rules
        lasting: dict[Position, list[tuple[str, Position]]] = {}
        while len(moves) < rules.model.long_game:
            if position not in lasting:
                steps = ((move, rules.write(position, move)) for move in rules.moves(position))
                found = (
                    (m, step.next) for m, step in steps if step.next and step.output is not None
                )
                lasting[position] = [*itertools.islice(found, _LONG_GAME_MOVES)]
            if not (choices := lasting[position]):
                break
            move, position = choices[len(moves) % len(choices)]
            moves.append(move)
        return self.wander(
            Node(0, tuple(moves), position), Walker(""), len(moves) + _LONG_GAMES_END
        )

    def _game_from(self, node: Node, move: str) -> Moves:
        """It takes in as many new cases as it can. One that ends it is left for a short game."""
        moves, step = [*node.moves, move], self._rules.write(node.position, move)
        lane, write = node.start % self._lanes, self._rules.write
        while (position := step.next) and step.output is not None:
            if (position, lane) not in self._untried:
                self._untried[position, lane] = iter(self._rules.options(position).items())
                if (position, lane) not in self._known:
                    self._queue.append(Node(node.start, tuple(moves), position))
            for move, case in self._untried[position, lane] if len(moves) < self.longest else ():
                if self._dead_ends.has(len(moves) + 1, position, move):
                    continue
                if (case, lane) not in self._claimed and (step := write(position, move)).next:
                    self._claimed.add((case, lane))
                    moves.append(move)
                    break
            else:
                return (*moves, *self._finish(position, self.longest - len(moves)))
        if step.next:
            walker = Walker(f"{self._seed} {self._games}")
            return self.wander(Node(0, tuple(moves), step.next), walker, len(moves) + _TAIL, False)
        return () if step.draw else tuple(moves)

    def _finish(self, position: Position, room: int) -> Iterator[str]:
        """Moves that get on with the game. One left unfinished gets keys that the rules do not have."""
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
