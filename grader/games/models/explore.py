"""Chooses the games: every case of the rules, some games at random, and one very long one.

Play goes in rounds, so that it can be done in bulk. A round plans from the positions that the
program has been seen to reach. Past a value that is the program's to choose, a game goes on only
with moves that are always allowed; the next round starts from what really came of them.
"""

import itertools
import random
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from grader.games.models.review import Review
from grader.games.models.rules import Rules, Step
from grader.games.models.screen import Position
from grader.games.models.survey import Survey
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript

_MAX_ROUNDS = 80
MAX_GAMES = 5000
MAX_TURNS = 60_000
_GAMES_UNDER_THE_SANITIZERS = 300
_LONGEST_WALK = 80
_WALKED_TURNS = 5000
_TAIL = 6
_FINISHING_MOVES = 16
_LONG_GAME_MOVES = 17


class Start(NamedTuple):
    chance: Chance
    secret: str | None = None
    opening: tuple[str, ...] = ()


class _Node(NamedTuple):
    start: int
    moves: tuple[str, ...]
    position: Position


class _Walker:
    """A player with a taste of its own, so that some games have long runs of one kind of turn."""

    def __init__(self, seed: str) -> None:
        self.random, self._tastes = random.Random(seed), dict[Hashable, float]()

    def choose(self, steps: dict[str, Step]) -> str:
        kinds = {step.kind: (move, step) for move, step in steps.items()}
        for kind, (_, step) in kinds.items():
            if kind not in self._tastes:
                self._tastes[kind] = (self.random.random() ** 2 + 0.02) * (1 if step.next else 0.3)
        return kinds[self.random.choices([*kinds], [self._tastes[kind] for kind in kinds])[0]][0]


class Explorer:
    def __init__(
        self,
        program: Program,
        rules: Rules,
        survey: Survey,
        review: Callable[[Transcript, str | None], Review],
        seed: int,
        longest: int | None = None,
    ) -> None:
        self._program, self._rules, self._survey, self._review = program, rules, survey, review
        self._seed, self._longest = seed, longest
        self._starts: Sequence[Start] = ()
        self._nodes: dict[tuple[Position, int], _Node] = {}
        self._covered, self._tried = set[tuple[Hashable, int]](), set[Game]()
        # Where the program chooses, one try of a case says little, so each gets two kinds of luck.
        self._lanes = 2 if survey.free else 1
        self._turns = 0
        self.reviews: list[Review] = []
        self.walks: dict[int, Review] = {}
        """For each start, the game that was played at random."""
        self.is_complete = False

    @property
    def cases(self) -> int:
        return len({case for case, _ in self._covered})

    def explore(self, starts: Sequence[Start]) -> None:
        if not starts:
            return
        self._starts = starts
        walking = {at: _Walker(f"{self._seed} {at}") for at in range(len(starts))}
        ends = {
            node.start: node
            for node in self._play([(at, s.opening) for at, s in enumerate(starts)])
            if node
        }
        length = self._longest or _LONGEST_WALK
        for number in range(_MAX_ROUNDS):
            planned = list(self._plan())
            if number == 0 and not self._survey.free:
                spare = _WALKED_TURNS - sum(len(moves) for _, moves in planned)
                length = min(length, max(spare // len(starts), 16))
            walks = [(at, self._wander(node, walking[at], length)) for at, node in ends.items()]
            walks = [(at, moves) for at, moves in walks if len(moves) > len(ends[at].moves)]
            if not (planned or walks):
                self.is_complete = self._turns < MAX_TURNS and len(self.reviews) < MAX_GAMES
                break
            before = len(self.reviews)
            reached = self._play([*walks, *planned], len(walks))
            ends = {node.start: node for node in reached[: len(walks)] if node}
            if self._is_out_of_time(self.reviews[before:]):
                break
            self._notice_limit(self.reviews[before:])
        if self._nodes and self._longest is None:
            node = max(
                self._nodes.values(),
                key=lambda one: (-len(one.moves) + len(starts[one.start].opening), one.start),
            )
            self._play([(node.start, self._long_game(node))], expand=False)

    def _play(
        self, planned: Sequence[tuple[int, tuple[str, ...]]], walks: int = 0, expand: bool = True
    ) -> list[_Node | None]:
        """Where each game stands, if it could go on."""
        games = [Game(moves, self._starts[at].chance) for at, moves in planned]
        checked = max(_GAMES_UNDER_THE_SANITIZERS - len(self.reviews), 0) if expand else len(games)
        played = self._program.play_all(games[:checked]) + self._program.play_all(
            games[checked:], False
        )
        self._tried.update(games)
        ends: list[_Node | None] = []
        for number, ((at, _), game) in enumerate(zip(planned, played, strict=True)):
            review = self._review(game, self._starts[at].secret)
            self.reviews.append(review)
            self.walks |= {at: review} if number < walks else {}
            self._turns += len(review.turns)
            ends.append(self._note(at, review) if expand else None)
        return ends

    def _note(self, start: int, review: Review) -> _Node | None:
        lane, moves, opening = (
            start % self._lanes,
            review.game.game.moves,
            self._starts[start].opening,
        )
        for at, (position, move, step) in enumerate(review.turns):
            if case := move is not None and self._rules.options(position).get(move):
                self._covered.add((case, lane))
            if step.next and at >= len(opening):
                known = self._nodes.get((step.next, lane))
                if known is None or at < len(known.moves):
                    self._nodes[step.next, lane] = _Node(start, moves[:at], step.next)
        last = review.turns[-1].step.next if review.turns else None
        return _Node(start, moves[: len(review.turns) - 1], last) if last else None

    def _plan(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Breadth first, until no move gives a new case."""
        claimed, known = set(self._covered), set(self._nodes)
        queue = deque(sorted(self._nodes.values(), key=lambda node: len(node.moves)))
        untried: dict[tuple[Position, int], Iterator[tuple[str, Hashable]]] = {}
        games, turns = len(self.reviews), self._turns
        while queue:
            node = queue.popleft()
            lane = node.start % self._lanes
            for move, case in self._rules.options(node.position).items():
                if (case, lane) in claimed or len(node.moves) >= (self._longest or MAX_TURNS):
                    continue
                if games >= MAX_GAMES or turns >= MAX_TURNS:
                    return
                moves, step = [*node.moves, move], self._rules.write(node.position, move)
                claimed.add((case, lane))
                while step.next and step.output is not None:
                    if (step.next, lane) not in known:
                        known.add((step.next, lane))
                        queue.append(_Node(node.start, tuple(moves), step.next))
                    left = untried.setdefault(
                        (step.next, lane), iter(self._rules.options(step.next).items())
                    )
                    if len(moves) == self._longest or not (
                        more := self._new_move(step.next, left, claimed, lane)
                    ):
                        break
                    moves.append(more[0])
                    step = more[1]
                if step.next and step.output is not None:
                    moves += self._finish(step.next, (self._longest or MAX_TURNS) - len(moves))
                elif step.next:
                    walker = _Walker(f"{self._seed} {games}")
                    moves[:] = self._wander(
                        _Node(0, tuple(moves), step.next), walker, len(moves) + _TAIL, False
                    )
                if (
                    not step.draw
                    and Game(tuple(moves), self._starts[node.start].chance) not in self._tried
                ):
                    games, turns = games + 1, turns + len(moves)
                    yield node.start, tuple(moves)

    def _new_move(
        self,
        position: Position,
        left: Iterator[tuple[str, Hashable]],
        claimed: set[tuple[Hashable, int]],
        lane: int,
    ) -> tuple[str, Step] | None:
        """A move with a new case, after which the game goes on. Those that end it get short games."""
        for move, case in left:
            if (case, lane) not in claimed and (step := self._rules.write(position, move)).next:
                claimed.add((case, lane))
                return move, step
        return None

    def _finish(self, position: Position, room: int) -> Iterator[str]:
        """Moves that get on with the game. One left unfinished gets keys that the rules do not have."""
        for _ in range(min(room, _FINISHING_MOVES)):
            listed = itertools.islice(self._rules.moves(position), _FINISHING_MOVES * 2)
            steps = ((move, self._rules.write(position, move)) for move in listed)
            onward = (
                one for one in steps if one[1].output is not None and _is_onward(one[1], position)
            )
            if (found := next(onward, None)) is None:
                return
            yield found[0]
            if found[1].next is None:
                return
            position = found[1].next

    def _wander(
        self, node: _Node, walker: _Walker, length: int, is_certain: bool = True
    ) -> tuple[str, ...]:
        moves, position, safe = list(node.moves), node.position, self._survey.always_allowed or ()
        while len(moves) < min(length, self._longest or length):
            listed = self._rules.moves(position)
            options = [*listed] if is_certain else [move for move in listed if move in safe]
            if not options:
                break
            tried = walker.random.sample(options, min(len(options), 2 if len(options) > 50 else 4))
            if moves and walker.random.random() < 0.1 and moves[-1] in options:
                tried = moves[-1:]
            steps = {move: self._rules.write(position, move) for move in tried}
            step = steps[move := walker.choose(steps)]
            moves += [] if step.draw else [move]
            if step.next is None:
                break
            position, is_certain = step.next, is_certain and step.output is not None
        return tuple(moves)

    def _long_game(self, node: _Node) -> tuple[str, ...]:
        """As long as the rules let a game last, so that no limit passes as generous enough."""
        moves, position, rules = list(node.moves), node.position, self._rules
        lasting: dict[Position, list[tuple[str, Position]]] = {}
        while len(moves) < rules.model.long_game:
            if position not in lasting:
                steps = ((move, rules.write(position, move)) for move in rules.moves(position))
                found = (
                    (m, step.next) for m, step in steps if step.next and step.output is not None
                )
                lasting[position] = [
                    one for one, _ in zip(found, range(_LONG_GAME_MOVES), strict=False)
                ]
            if not (choices := lasting[position]):
                break
            move, position = choices[len(moves) % len(choices)]
            moves.append(move)
        return self._wander(
            _Node(0, tuple(moves), position), _Walker(""), len(moves) + _LONGEST_WALK // 2
        )

    def _notice_limit(self, reviews: Sequence[Review]) -> None:
        """A program that never lasts beyond some turn gets games that are no longer."""
        cut = [
            len(one.turns) - 1 - one.game.ending.is_abnormal
            for one in reviews
            if any(flaw.kind in ("ends early", "stops") for _, flaw in one.flaws)
        ]
        if len(cut) >= 3 and max(len(one.turns) - 1 for one in self.reviews) <= min(cut) + 1:
            self._longest = max(*cut, 1)

    def _is_out_of_time(self, reviews: Sequence[Review]) -> bool:
        """Games are also cut short after a few runaways, and then the next round may do better."""
        endings = {one.game.ending for one in reviews}
        self._tried -= {one.game.game for one in reviews if one.game.ending is Ending.CUT_SHORT}
        return Ending.CUT_SHORT in endings and not any(one.is_runaway for one in endings)


def _is_onward(step: Step, position: Position) -> bool:
    return step.next is None or step.next.state != position.state
