"""Plays every case of the rules, some games at random, and one very long one.

Play goes in rounds, so that it can be done in bulk. If nothing is the program's to choose, the
first round is the same for a whole class, and a right program needs no other.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.games.models.first_round import first_round
from grader.games.models.planner import LONGEST_WALK, Moves, Node, Planned, Planner, Walker
from grader.games.models.review import Review
from grader.games.models.rulebook import Rulebook
from grader.run.program import Program
from grader.run.transcript import Chance, Game, Transcript

_MAX_ROUNDS = 80
_GAMES_UNDER_THE_SANITIZERS = 300


class Start(NamedTuple):
    chance: Chance
    secret: str | None = None
    opening: Moves = ()


class Explorer:
    def __init__(
        self,
        program: Program,
        book: Rulebook,
        review: Callable[[Transcript, str | None], Review],
        starts: Sequence[Start],
        seed: int,
        longest: int | None,
    ) -> None:
        self._program, self._book, self._review = program, book, review
        self._starts, self._seed, self._longest = starts, seed, longest
        self._planner = Planner(book.rules, book.survey, seed, longest)
        self._tried = set[tuple[int, Moves]]()
        self.reviews: list[Review] = []
        self.walks: dict[int, Review] = {}
        """For each start, the game that was played at random, if the program has choices."""
        self.cases, self.is_complete = 0, False

    def explore(self) -> None:
        if not self._starts:
            return
        if self._book.survey.free:
            openings = [(at, start.opening) for at, start in enumerate(self._starts)]
            firsts = [*filter(None, self._note(openings, self._play(openings)))]
            self._rounds(firsts)
            long_game = [(node.start, self._planner.long_game(node)) for node in firsts[-1:]]
        else:
            plan = first_round(
                self._book, tuple(one[1:] for one in self._starts), self._seed, self._longest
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
        games = [Game(moves, self._starts[at].chance) for at, moves in planned]
        checked = checked or max(_GAMES_UNDER_THE_SANITIZERS - len(self.reviews), 0)
        played = self._program.play_all(games[:checked])
        played += self._program.play_all(games[checked:], False)
        pairs = list(zip(planned, played, strict=True))
        self._tried.update(one for one, game in pairs if game.outputs)
        reviews = [self._review(game, self._starts[at].secret) for (at, _), game in pairs]
        self.reviews += reviews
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
            if any(flaw.kind in ("ends early", "stops") for _, flaw in one.flaws)
        ]
        if len(cut) >= 3 and max(len(one.turns) - 1 for one in self.reviews) <= min(cut) + 1:
            self._planner.longest = self._longest = max(*cut, 1)
        # Games also go unplayed after a few runaways, and then the next round may do better.
        games = [one.game for one in reviews]
        return all(one.outputs for one in games) or any(one.ending.is_runaway for one in games)
