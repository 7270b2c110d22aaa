"""Decides which outcomes a right program is sure to show, if enough seeds are tried.

An outcome is *required* if some route is known to give it often enough. That is known in two ways:
by adding up the probabilities of the different games that showed it, and by counting it in games
with true odds. Once a secret is drawn, it is only counted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.outcomes.aspects import Aspect, Outcome
from grader.checks.model.outcomes.routes import Route
from grader.checks.model.outcomes.simulation import Simulation
from grader.checks.model.outcomes.survey import SHORT_GAME, Survey

_RAREST_MESSAGES, _RAREST_VALUE = 2000, 250
"""An outcome is required if it is known to come once in this many games."""

_ROUTES = 4
_GAMES_ON_A_ROUTE = 1500
_TURNS_ON_A_ROUTE = 12_000
_RUNS_ON_A_ROUTE = 1000
_LEAST_SIGHTINGS = 6
# A count can flatter an outcome, and a search must not give up on it too soon.
_MARGIN_OF_A_COUNT = 3
_LARGEST_TABLE_OF_PRIZES = 8
_LARGEST_TABLE_SOUGHT = 16


class Odds(NamedTuple):
    """At least this share of the games on a route show an outcome."""

    probability: float = 0
    route: Route = ()


class RequiredOutcomes:
    def __init__(self, survey: Survey, simulation: Simulation, outcomes: Sequence[Outcome]) -> None:
        self._survey, self._simulation = survey, simulation
        # A program may sort its dice, so no order of them is required.
        self._outcomes = [one for one in outcomes if one.aspect is not Aspect.ORDER]
        self.odds: dict[Outcome, Odds] = {}
        """The best that are known, for each required outcome."""
        self._add_up()
        for route in self._best_routes([one for one in self._outcomes if one not in self.odds]):
            self._count_on(route)

    def rare_prizes(self) -> set[Outcome]:
        """Returns those that a short route can give, and that show what no required outcome does."""
        results = [one for one in self._outcomes if one.aspect in (Aspect.MESSAGES, Aspect.RESULT)]
        required = {text for one in results if one in self.odds for text in self._shown(one)}
        examples = self._survey.examples
        values = {(one.blank, one.value) for one in examples if one.aspect is Aspect.RESULT}
        table_sizes = Counter(blank for blank, _ in values)
        prizes = set()
        for one in results:
            if one.aspect is Aspect.RESULT and table_sizes[one.blank] > _LARGEST_TABLE_SOUGHT:
                continue
            if self._has_short_route(one) and self._shown(one) - required:
                prizes.add(one)
        return prizes

    def _shown(self, outcome: Outcome) -> set[str]:
        """Returns the value of a result, or else the names of an outcome's messages."""
        if outcome.aspect is Aspect.RESULT:
            return {f"{outcome.blank} {outcome.value}"}
        return set(self._survey.examples[outcome].turn.step.kind)

    def _has_short_route(self, outcome: Outcome) -> bool:
        example = self._survey.examples[outcome]
        if not example.probability or len(example.moves) > SHORT_GAME:
            return False
        return len(self._survey.route_to(outcome)) == len(example.moves)

    def _add_up(self) -> None:
        """Requires the outcomes that the survey's own games with some fixed moves make likely."""
        survey = self._survey
        for outcome in self._outcomes:
            for moves, probability in survey.probabilities[outcome].items():
                is_fixed = survey.safe_part(moves) == moves and not survey.routes.deal_on(moves)
                if is_fixed and self._is_likely_enough(outcome, probability):
                    self._require(outcome, Odds(probability, moves))

    def _best_routes(self, outcomes: Sequence[Outcome]) -> Iterator[Route]:
        """Yields the few routes that pass the examples of most of these outcomes."""
        left = Counter(map(self._survey.route_to, outcomes))
        for _ in range(_ROUTES * (1 + len(self._survey.routes.deals))):
            if not left:
                return
            best = max(left, key=lambda route: sum(left[one] for one in _beginnings(route)))
            yield best
            for beginning in _beginnings(best):
                del left[beginning]

    def _count_on(self, route: Route) -> None:
        """Requires the outcomes that come often enough when a route meets true odds."""
        deal = self._survey.routes.deal_on(route)
        if deal and not deal.draw.item:  # A right program need not draw each secret.
            return
        simulation, games, turns = self._simulation, 0, 0
        first_turns: dict[Outcome, list[int]] = defaultdict(list)
        last_run = simulation.runs + _RUNS_ON_A_ROUTE
        while (
            games < _GAMES_ON_A_ROUTE and turns < _TURNS_ON_A_ROUTE and simulation.runs < last_run
        ):
            games += 1
            secret = simulation.secret(deal.draw) if deal else None
            moves = self._survey.routes.moves(route, secret)
            met: dict[Outcome, int] = {}
            for at, turn in enumerate(simulation.game(secret, moves)):
                turns += 1
                for outcome in turn.outcomes:
                    met.setdefault(outcome, at)
            for outcome, at in met.items():
                first_turns[outcome].append(at)
        for outcome in self._outcomes:
            sightings = first_turns[outcome]
            share = len(sightings) / games
            if len(sightings) >= _LEAST_SIGHTINGS and self._is_likely_enough(outcome, share):
                self._require(outcome, Odds(share / _MARGIN_OF_A_COUNT, route[: max(sightings)]))

    def _is_likely_enough(self, outcome: Outcome, probability: float) -> bool:
        size = self._survey.group_sizes[outcome.aspect, outcome.group]
        is_prize = outcome.aspect is Aspect.RESULT and size <= _LARGEST_TABLE_OF_PRIZES
        if is_prize or outcome.aspect is Aspect.MESSAGES:
            return probability * _RAREST_MESSAGES >= 1
        return probability * _RAREST_VALUE >= 1

    def _require(self, outcome: Outcome, odds: Odds) -> None:
        if odds.probability > self.odds.get(outcome, Odds()).probability:
            self.odds[outcome] = odds


def _beginnings(route: Route) -> list[Route]:
    return [route[:length] for length in range(len(route) + 1)]
