"""Plays every case of the rules, some games at random, and one very long one.

Play goes in rounds, so that it can be done in bulk. If nothing is the program's to choose, the
first round is the same for a whole class, and a right program needs no other.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from grader.checks.model.dead_ends import DeadEnds
from grader.checks.model.first_round import first_round
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.planner import LONGEST_WALK, Planned, Planner, Walker, Waypoint
from grader.checks.model.records import Moves
from grader.checks.model.review import Review, Reviewer
from grader.run.program import Program
from grader.run.transcript import Chance, Game

if TYPE_CHECKING:
    from grader.checks.model.outcomes.games import SecretsOf
    from grader.checks.model.outcomes.search import OutcomeSearch

_MAX_ROUNDS = 80
_GAMES_UNDER_THE_SANITIZERS = 300
# Few enough that a dead end is learnt before many games have hung in it.
_GAMES_AT_ONCE = 16


class GameStart(NamedTuple):
    """A way to begin games: a chance, the secret that it draws, and the moves up to the draw."""

    chance: Chance
    secret: str | None = None
    opening: Moves = ()


class Explorer:
    def __init__(
        self,
        program: Program,
        loaded: LoadedModel,
        reviewer: Reviewer,
        starts: Sequence[GameStart],
        secrets_of: "SecretsOf",
        seed: int,
    ) -> None:
        self._program, self._loaded, self._reviewer = program, loaded, reviewer
        self._starts, self._seed, self._longest = list(starts), seed, reviewer.most_moves
        self._secrets_of = secrets_of
        self._dead_ends = DeadEnds(loaded.rules)
        self._planner = Planner(loaded.rules, loaded.analysis, seed, self._longest, self._dead_ends)
        self._tried = set[tuple[int, Moves]]()
        self.reviews: list[Review] = []
        self.walks: dict[int, Review] = {}
        """For each start, the game that was played at random, if the program has choices."""
        self.cases, self.is_complete = 0, False
        self.outcomes: OutcomeSearch | None = None
        """The search for the outcomes of draws, if the game has any."""

    def explore(self) -> None:
        if not self._starts:
            return
        if self._loaded.analysis.with_choices:
            long_game = self._explore_with_choices()
        else:
            long_game = self._explore_by_plan()
        if self._longest is None:
            self._play(long_game, _GAMES_UNDER_THE_SANITIZERS)

    def _explore_with_choices(self) -> Planned:
        """Plays in rounds from the start. Returns the long game, if there is one."""
        openings = [(at, start.opening) for at, start in enumerate(self._starts)]
        firsts = [*filter(None, self._tell_planner(openings, self._play(openings)))]
        self._play_rounds(firsts)
        if self._loaded.analysis.streams and _were_all_played(self.reviews):
            self._play_outcomes()
        return [(waypoint.start, self._planner.long_game(waypoint)) for waypoint in firsts[-1:]]

    def _play_outcomes(self) -> None:
        """Plays the outcomes that luck has not brought, and then the cases that they lead to."""
        # Imported here, so that a game with no stream does not wait for it.
        from grader.checks.model.outcomes.games import OutcomeGames
        from grader.checks.model.outcomes.search import OutcomeSearch

        loaded, seed = self._loaded, self._seed
        games = OutcomeGames(self._program, loaded, self._reviewer, self._secrets_of, seed)
        self.outcomes = OutcomeSearch(games, loaded, seed)
        found = self.outcomes.search(self.reviews)
        planned = [(at, one.game.game.moves) for at, one in enumerate(found, len(self._starts))]
        self._starts += map(self._start_of, found)
        self.reviews += found
        self._dead_ends.note(found)
        self._tell_planner(planned, found)
        self._play_rounds([])

    def _start_of(self, review: Review) -> GameStart:
        game = review.game.game
        for deal in self._loaded.analysis.deals:
            if review.secret is not None and deal.is_opening_of(game.moves):
                return GameStart(game.chance, review.secret, deal.opening)
        return GameStart(game.chance)

    def _explore_by_plan(self) -> Planned:
        """Plays the first round, and more if some game went astray. Returns the long game."""
        starts = tuple((one.secret, one.opening) for one in self._starts)
        plan = first_round(self._loaded, starts, self._seed, self._longest)
        *games, long_game = ((one.start, one.moves) for one in plan.games)
        reviews = self._play(games)
        self.cases, self.is_complete = plan.cases, plan.is_complete
        if any(len(one.turns) <= len(one.game.game.moves) for one in reviews):
            self._tell_planner(games, reviews)
            self.is_complete = False
            self._shorten_games_if_needed(reviews)
            if _were_all_played(reviews):
                self._play_rounds([])
        return [long_game]

    def _play_rounds(self, walking: Sequence[Waypoint]) -> None:
        """Plays until no case is left. Each round also takes the random games a little further."""
        planner = self._planner
        walkers = {waypoint.start: Walker(f"{self._seed} {waypoint.start}") for waypoint in walking}
        for _ in range(_MAX_ROUNDS):
            walks = []
            for waypoint in walking:
                moves = planner.wander(waypoint, walkers[waypoint.start], LONGEST_WALK)
                if moves != waypoint.moves:
                    walks.append((waypoint.start, moves))
            planned = [*walks, *(one for one in planner.cover() if one not in self._tried)]
            self.cases, self.is_complete = planner.cases, not (planned or planner.is_full)
            if not planned:
                return
            reviews = self._play(planned)
            self.walks |= {at: review for (at, _), review in zip(walks, reviews, strict=False)}
            walking = [*filter(None, self._tell_planner(planned, reviews)[: len(walks)])]
            self._shorten_games_if_needed(reviews)
            if not _were_all_played(reviews):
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
        reviews = [self._reviewer.review(game, start.secret) for game, start in played]
        self._dead_ends.note(reviews)
        return reviews

    def _tell_planner(self, planned: Planned, reviews: Sequence[Review]) -> list[Waypoint | None]:
        """Tells the planner how games went. Returns where each stands, if it goes on."""
        return [
            self._planner.note(at, len(self._starts[at].opening), moves, review.turns)
            for (at, moves), review in zip(planned, reviews, strict=True)
        ]

    def _shorten_games_if_needed(self, reviews: Sequence[Review]) -> None:
        """Plans shorter games from now on, if the program never lasts beyond some turn."""
        lasted = []
        for review in reviews:
            if any(one.kind in ("ends early", "stops") for _, one in review.mismatches):
                moves = len(review.turns) - 1
                lasted.append(moves - 1 if review.game.ending.is_abnormal else moves)
        if len(lasted) >= 3 and max(len(one.turns) - 1 for one in self.reviews) <= min(lasted) + 1:
            self._planner.longest = self._longest = max(*lasted, 1)


def _were_all_played(reviews: Sequence[Review]) -> bool:
    """Says whether there was time for every game."""
    return all(one.game.outputs for one in reviews)
