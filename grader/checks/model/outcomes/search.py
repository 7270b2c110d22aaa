"""Reaches the planned outcomes in one program: by steering, and then by a search of seeds."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Sequence

from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.outcomes.aspects import Aspect, Outcome, case_outcomes, shown_outcomes
from grader.checks.model.outcomes.plan import Target, planned_outcomes
from grader.checks.model.outcomes.routes import Route, Routes
from grader.checks.model.outcomes.simulation import Drawn
from grader.checks.model.outcomes.steering import SPACINGS, Steering, random_script
from grader.checks.model.records import WORDING, Mismatch, Moves, Position
from grader.checks.model.review import Review, Reviewer
from grader.judge.verdict import Verdict
from grader.randomness.dealer import ordinary
from grader.run.program import Program
from grader.run.transcript import Chance, Game
from grader.text import count

_BATCH = 32
_TRIAL_GAMES = 8
_MAX_LEARNING_BATCHES = 8
_MAX_STEERED_GAMES = 2000
_MAX_STAGES = 6
_GAMES_UNDER_THE_SANITIZERS = 96
_GAMES_FOR_A_MISMATCH = 8
_FIRST_RUN = 1 << 20
# A right program misses an outcome in 24 times its mean wait once in 26 thousand million.
_PATIENCE = 24
_RUNS_AFTER_A_MISTAKE = 2000
_RUNS_FOR_PRIZES = 4000

SecretsOf = Callable[[Moves, Sequence[Chance]], Sequence[str | None]]
"""Learns the secret that each chance draws after some opening moves."""


class OutcomeSearch:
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
        self._missing = {target.outcome: target for target in self.targets}
        self._has_cases = any(one.aspect >= Aspect.CASE for one in self._missing)
        self._turns_seen: dict[tuple[Position, str | None, int], object] = {}
        self._mismatches = Counter[Mismatch]()
        self._runs = itertools.count(_FIRST_RUN)
        self._has_run_away = False
        self.reviews: list[Review] = []
        """The games that showed a new outcome, or a mistake."""
        self._hides_draws = False
        """Whether some draw was not printed, so that its outcome could not be told."""

    @property
    def missing(self) -> list[Target]:
        return list(self._missing.values())

    @property
    def _to_steer_to(self) -> list[Target]:
        return [one for one in self._missing.values() if one.drawn]

    def search(self, played: Sequence[Review]) -> None:
        """Plays for the outcomes that these games lack."""
        for review in played:
            self._take_in(review)
        if self._to_steer_to and (steering := self._learn_to_steer()):
            self._steer(steering)
        self._try_seeds()
        self._try_seeds_for_prizes()

    def describe(self) -> str:
        """Returns how many outcomes were played, with one that was not."""
        outcomes = f"{count(len(self.targets), 'outcome')} of the draws"
        if not self._missing:
            return f"all {outcomes}"
        example = min(self.missing, key=lambda one: (one.outcome.aspect, -one.probability)).example
        played = len(self.targets) - len(self._missing)
        return f"{played:,} of {outcomes}; one that never came is {example}"

    def record_unreached(self, verdict: Verdict) -> None:
        """Leaves to the instructor what a required outcome would decide, if it never came.

        The failures must be recorded first, since any of them may explain its absence.
        """
        items = self._loaded.analysis.items.keys() - {self._loaded.wording_item}
        if self._hides_draws or any(map(verdict.has_failed, items)):
            return
        for target in sorted(self.missing, key=lambda one: -one.probability):
            if target.probability:
                why = f"No game came to a turn such as {target.example}, which the rules allow."
                for item in target.items:
                    verdict.cannot_tell(item, why)

    def _learn_to_steer(self) -> Steering | None:
        """Returns a way to steer that gives most of the draws asked for, if there is one."""
        source, steerings = random.Random(self._seed), [Steering(one) for one in SPACINGS]
        # Between them, these games make every kind of draw.
        by_item = {one.item: target for target in self._to_steer_to for one in target.drawn}
        routes = itertools.cycle(one.moves[: one.safe_moves] for one in by_item.values())

        def learn(number: int) -> None:
            games = [self._game(next(routes), random_script(source)) for _ in range(number)]
            for review in self._play(games):
                for steering in steerings:
                    steering.learn(review.game.game.chance.draws, _drawn(review))

        learn(_BATCH)
        if (steering := next(filter(self._works, steerings), None)) is None:
            return None
        for _ in range(_MAX_LEARNING_BATCHES):
            if all(steering.script(target.drawn) for target in self._to_steer_to):
                break
            learn(_BATCH)
        return steering

    def _works(self, steering: Steering) -> bool:
        """Says whether scripts give their draws, in any order, since a program may sort them."""
        known = {
            one.drawn: one.moves
            for one in self.targets
            if one.drawn and one.safe_moves == len(one.moves) and steering.script(one.drawn)
        }
        trials = list(known.items())[:: len(known) // _TRIAL_GAMES + 1]
        games = [self._game(moves, steering.script(drawn) or ()) for drawn, moves in trials]
        hits = sum(
            _values(_drawn(review)) == _values(drawn)
            for review, (drawn, _) in zip(self._play(games), trials, strict=False)
        )
        return 2 * hits > len(trials)

    def _steer(self, steering: Steering) -> None:
        waiting = iter(
            sorted(self._to_steer_to, key=lambda one: (one.outcome.aspect, len(one.moves)))
        )
        tried = set[tuple[Moves, tuple[int, ...]]]()
        while len(tried) < _MAX_STEERED_GAMES:
            batch: dict[Game, Moves] = {}
            for target in waiting:
                script = steering.script(target.drawn)
                if (
                    script
                    and target.outcome in self._missing
                    and (target.moves, script) not in tried
                ):
                    tried.add((target.moves, script))
                    batch[self._game(target.moves[: target.safe_moves], script)] = target.moves
                    if len(batch) == _BATCH:
                        break
            if not batch:
                return
            self._play_in_stages(batch, check_memory=len(tried) <= _GAMES_UNDER_THE_SANITIZERS)

    def _play_in_stages(self, games: dict[Game, Moves], check_memory: bool) -> None:
        """Takes each game on towards its moves, typing none before it is known to be allowed."""
        for _ in range(_MAX_STAGES):
            longer = {}
            for review in self._play(list(games), check_memory):
                game = review.game.game
                made, moves = len(game.moves), games[game]
                position = review.turns[-1].step.next if len(review.turns) > made else None
                if position is None or made == len(moves) or _has_mistake(review):
                    continue
                if self._loaded.rules.allows(position, moves[made]):
                    longer[Game(moves[: made + 1], game.chance)] = moves
            games = longer

    def _try_seeds(self) -> None:
        """Plays unsteered games until each required outcome has come, or one is overdue.

        The likeliest are sought first, so that a draw which cannot give them is soon given up on.
        """
        runs = Counter[Route]()

        def is_overdue(target: Target) -> bool:
            return runs[target.route] * target.probability > _PATIENCE

        while required := [one for one in self.missing if one.probability and not is_overdue(one)]:
            target = max(required, key=lambda one: one.probability)
            if self._has_erred and runs[()] >= _RUNS_AFTER_A_MISTAKE:
                return
            if any(one.items and is_overdue(one) for one in self.missing):
                return
            length = len(target.route)
            route = max(
                (one.route for one in required if one.route[:length] == target.route), key=len
            )
            if not self._play(self._games_on([route] * _BATCH)):
                return
            for length in range(len(route) + 1):
                runs[route[:length]] += _BATCH

    def _try_seeds_for_prizes(self) -> None:
        """Plays some games for prizes whose odds are not known, so that their absence proves nothing."""
        for runs in range(0, _RUNS_FOR_PRIZES, _BATCH):
            routes = itertools.cycle(one.route for one in self.missing if one.is_prize)
            if self._hides_draws or (self._has_erred and runs >= _RUNS_AFTER_A_MISTAKE):
                return
            if not self._play(self._games_on([*itertools.islice(routes, _BATCH)])):
                return

    @property
    def _has_erred(self) -> bool:
        return self._hides_draws or any(one.kind != WORDING for one in self._mismatches)

    def _game(self, moves: Moves, script: tuple[int, ...] = ()) -> Game:
        return Game(moves, Chance(ordinary(self._seed, next(self._runs)).seed, script))

    def _games_on(self, routes: Sequence[Route]) -> list[Game]:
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

    def _play(self, games: Sequence[Game], check_memory: bool = False) -> list[Review]:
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
        self.reviews += filter(self._take_in, reviews)
        return reviews

    def _take_in(self, review: Review) -> bool:
        """Ticks off a game's outcomes. Returns whether it shows anything new."""
        before, is_right = len(self._missing), True
        for position, move, step in review.turns:
            is_right = is_right and all(one.kind == WORDING for one in step.mismatches)
            if (position, move, id(step)) in self._turns_seen:
                continue
            self._turns_seen[position, move, id(step)] = step  # Kept, so that its id is not reused.
            if any(one.odds.item and not one.is_printed for one in step.choices):
                self._hides_draws = True
                continue
            outcomes: list[Outcome] = [*shown_outcomes(move, step)]
            # After a mistake, the state may be one that the model's cases were not written for.
            if is_right and self._has_cases:
                outcomes += case_outcomes(self._loaded.rules, position, move, step)
            for outcome in outcomes:
                self._missing.pop(outcome, None)
        mismatches = {one for _, one in review.mismatches}
        self._mismatches.update(mismatches)
        is_rare = any(self._mismatches[one] <= _GAMES_FOR_A_MISMATCH for one in mismatches)
        return is_rare or len(self._missing) < before


def _drawn(review: Review) -> list[Drawn]:
    """Returns a game's draws, as far as they were printed."""
    draws = (one for turn in review.turns for one in turn.step.choices if one.odds.item)
    printed = itertools.takewhile(lambda one: one.is_printed, draws)
    return [Drawn.of(one.odds, one.value) for one in printed]


def _values(drawn: Sequence[Drawn]) -> list[str]:
    return sorted(one.value for one in drawn)


def _has_mistake(review: Review) -> bool:
    return any(one.kind != WORDING for _, one in review.mismatches)
