"""Plays every case of the rules, some games at random, and one very long one.

Play goes in rounds, so that it can be done in bulk. If nothing is the program's to choose, the
first round is the same for a whole class, and a right program needs no other.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.checks.model.dead_ends import DeadEnds
from grader.checks.model.first_round import first_round
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.planner import LONGEST_WALK, Moves, Node, Planned, Planner, Walker
from grader.checks.model.review import Review
from grader.run.program import Program
from grader.run.transcript import Chance, Game, Transcript

_MAX_ROUNDS = 80
_GAMES_UNDER_THE_SANITIZERS = 300
# Few enough that a dead end is learnt before many games have hung in it.
_GAMES_AT_ONCE = 16


class Start(NamedTuple):
    chance: Chance
    secret: str | None = None
    opening: Moves = ()


class Explorer:
    def __init__(
        self,
        program: Program,
        loaded: LoadedModel,
        review: Callable[[Transcript, str | None], Review],
        starts: Sequence[Start],
        seed: int,
        longest: int | None,
    ) -> None:
        self._program, self._loaded, self._review = program, loaded, review
        self._starts, self._seed, self._longest = starts, seed, longest
        self._dead_ends = DeadEnds(loaded.rules)
        self._planner = Planner(loaded.rules, loaded.analysis, seed, longest, self._dead_ends)
        self._tried = set[tuple[int, Moves]]()
        self.reviews: list[Review] = []
        self.walks: dict[int, Review] = {}
        """For each start, the game that was played at random, if the program has choices."""
        self.cases, self.is_complete = 0, False

    def explore(self) -> None:
        if not self._starts:
            return
        if self._loaded.analysis.free:
            openings = [(at, start.opening) for at, start in enumerate(self._starts)]
            firsts = [*filter(None, self._note(openings, self._play(openings)))]
            self._rounds(firsts)
            long_game = [(node.start, self._planner.long_game(node)) for node in firsts[-1:]]
        else:
            plan = first_round(
                self._loaded, tuple(one[1:] for one in self._starts), self._seed, self._longest
            )
            *games, last = ((one.start, one.moves) for one in plan.games)
            reviews, long_game = self._play(games), [last]
            self.cases, self.is_complete = plan.cases, plan.is_complete
            if any(len(one.turns) <= len(one.game.game.moves) for one in reviews):
                self._note(games, reviews)
                self.is_complete = False
                if self._can_go_on(reviews):
                    self._rounds([])
        if self._longest is None:
            self._play(long_game, _GAMES_UNDER_THE_SANITIZERS)

    def _rounds(self, walking: Sequence[Node]) -> None:
        planner = self._planner
        walkers = {node.start: Walker(f"{self._seed} {node.start}") for node in walking}
        for _ in range(_MAX_ROUNDS):
            further = (
                (one, planner.wander(one, walkers[one.start], LONGEST_WALK)) for one in walking
            )
            walks = [(node.start, moves) for node, moves in further if moves != node.moves]
            planned = [*walks, *(one for one in planner.cover() if one not in self._tried)]
            self.cases, self.is_complete = planner.cases, not (planned or planner.is_full)
            reviews = self._play(planned)
            self.walks |= {at: review for (at, _), review in zip(walks, reviews, strict=False)}
            walking = [*filter(None, self._note(planned, reviews)[: len(walks)])]
            if not (planned and self._can_go_on(reviews)):
                return

    def _play(self, planned: Planned, checked: int = 0) -> list[Review]:
        """Plays and reviews the games, of which the first `checked` also go under the sanitizers."""
        checked = checked or max(_GAMES_UNDER_THE_SANITIZERS - len(self.reviews), 0)
        reviews = []
        for games, check_memory in (planned[:checked], True), (planned[checked:], False):
            for first in range(0, len(games), _GAMES_AT_ONCE):
                reviews += self._play_batch(games[first : first + _GAMES_AT_ONCE], check_memory)
        self._tried.update(planned)
        self.reviews += reviews
        return reviews

    def _play_batch(self, planned: Planned, check_memory: bool) -> list[Review]:
        starts = [self._starts[at] for at, _ in planned]
        games = [
            Game(self._dead_ends.open_part(moves, start.secret), start.chance)
            for (_, moves), start in zip(planned, starts, strict=True)
        ]
        played = zip(self._program.play_all(games, check_memory), starts, strict=True)
        reviews = [self._review(game, start.secret) for game, start in played]
        self._dead_ends.note(reviews)
        return reviews

    def _note(self, planned: Planned, reviews: Sequence[Review]) -> list[Node | None]:
        return [
            self._planner.note(at, len(self._starts[at].opening), moves, review.turns)
            for (at, moves), review in zip(planned, reviews, strict=True)
        ]

    def _can_go_on(self, reviews: Sequence[Review]) -> bool:
        """Whether there is time. A program that never lasts beyond some turn gets shorter games."""
        cut = [
            len(one.turns) - 1 - one.game.ending.is_abnormal
            for one in reviews
            if any(mismatch.kind in ("ends early", "stops") for _, mismatch in one.mismatches)
        ]
        if len(cut) >= 3 and max(len(one.turns) - 1 for one in self.reviews) <= min(cut) + 1:
            self._planner.longest = self._longest = max(*cut, 1)
        return all(one.game.outputs for one in reviews)
