"""Plays one program's games in search of outcomes, and ticks off those that they show."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence

from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.outcomes.aspects import Aspect, Outcome, case_outcomes, shown_outcomes
from grader.checks.model.outcomes.plan import planned_outcomes
from grader.checks.model.outcomes.routes import Route, Routes
from grader.checks.model.records import WORDING, Mismatch, Moves, Position
from grader.checks.model.review import Review, Reviewer
from grader.randomness.dealer import ordinary
from grader.run.program import Program
from grader.run.transcript import Chance, Game

BATCH = 32
_GAMES_FOR_A_MISMATCH = 8
_FIRST_RUN = 1 << 20

SecretsOf = Callable[[Moves, Sequence[Chance]], Sequence[str | None]]
"""Learns the secret that each chance draws after some opening moves."""


class OutcomeGames:
    def __init__(
        self,
        program: Program,
        loaded: LoadedModel,
        reviewer: Reviewer,
        secrets_of: SecretsOf,
        seed: int,
    ) -> None:
        self._program, self._loaded, self._reviewer, self._seed = program, loaded, reviewer, seed
        self._routes = Routes(loaded.rules, loaded.analysis.deals)
        self._secrets_of = secrets_of
        self._secrets: dict[Chance, str] = {}
        self.targets = planned_outcomes(loaded)
        self.missing = {target.outcome: target for target in self.targets}
        """The targets that no game has shown yet."""
        self._has_cases = any(one.aspect >= Aspect.CASE for one in self.missing)
        self._turns_seen: dict[tuple[Position, str | None, int], object] = {}
        self._mismatches = Counter[Mismatch]()
        self._runs = itertools.count(_FIRST_RUN)
        self._has_run_away = False
        self.reviews: list[Review] = []
        """The games that showed a new outcome, or a mistake."""
        self.hides_draws = False
        """Whether some draw was not printed, so that its outcome could not be told."""

    @property
    def has_erred(self) -> bool:
        """Whether some game has shown a mistake, in more than its wording."""
        return self.hides_draws or any(one.kind != WORDING for one in self._mismatches)

    def scripted(self, moves: Moves, script: tuple[int, ...]) -> Game:
        """Returns a game with a new seed, whose generator first gives the values of `script`."""
        return Game(moves, Chance(ordinary(self._seed, next(self._runs)).seed, script))

    def on_routes(self, routes: Sequence[Route]) -> list[Game]:
        """Returns a game with a new seed for each route. If it has a secret, that is learnt first."""
        chances = [ordinary(self._seed, next(self._runs)) for _ in routes]
        planned = list(zip(routes, chances, strict=True))
        for deal in self._routes.deals:
            own = [chance for route, chance in planned if self._routes.deal_on(route) is deal]
            for chance, secret in zip(own, self._secrets_of(deal.opening, own), strict=True):
                if secret is not None and deal.domain.allows(secret):
                    self._secrets[chance] = secret
        return [
            Game(self._routes.moves(route, self._secrets.get(chance)), chance)
            for route, chance in planned
        ]

    def play(self, games: Sequence[Game], check_memory: bool = False) -> list[Review]:
        """Returns the games' reviews; or none, once the program has hung or has had all its time."""
        if self._has_run_away or not games:
            return []
        played = self._program.play_all(games, check_memory)
        self._has_run_away = any(one.ending.is_runaway or not one.outputs for one in played)
        reviews = [
            self._reviewer.review(one, self._secrets.get(one.game.chance))
            for one in played
            if one.outputs
        ]
        self.reviews += filter(self.take_in, reviews)
        return reviews

    def take_in(self, review: Review) -> bool:
        """Ticks off a game's outcomes. Returns whether it shows anything new."""
        before, is_right = len(self.missing), True
        for position, move, step in review.turns:
            is_right = is_right and all(one.kind == WORDING for one in step.mismatches)
            if (position, move, id(step)) in self._turns_seen:
                continue
            self._turns_seen[position, move, id(step)] = step  # Kept, so that its id is not reused.
            if any(one.odds.item and not one.is_printed for one in step.choices):
                self.hides_draws = True
                continue
            outcomes: list[Outcome] = [*shown_outcomes(move, step)]
            # After a mistake, the state may be one that the model's cases were not written for.
            if is_right and self._has_cases:
                outcomes += case_outcomes(self._loaded.rules, position, move, step)
            for outcome in outcomes:
                self.missing.pop(outcome, None)
        mismatches = {one for _, one in review.mismatches}
        self._mismatches.update(mismatches)
        is_rare = any(self._mismatches[one] <= _GAMES_FOR_A_MISMATCH for one in mismatches)
        return is_rare or len(self.missing) < before
