"""Reaches the planned outcomes in one program: by steering, and then by a search of seeds."""

import itertools
from collections import Counter
from collections.abc import Sequence

from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.outcomes.games import BATCH, OutcomeGames
from grader.checks.model.outcomes.plan import Target
from grader.checks.model.outcomes.routes import Route
from grader.checks.model.outcomes.steering import SteeredSearch
from grader.checks.model.review import Review
from grader.judge.verdict import Verdict
from grader.text import count

# A right program misses an outcome in 24 times its mean wait once in 26 thousand million.
_PATIENCE = 24
_RUNS_AFTER_A_MISTAKE = 2000
_RUNS_FOR_PRIZES = 4000


class OutcomeSearch:
    def __init__(self, games: OutcomeGames, loaded: LoadedModel, seed: int) -> None:
        self._games, self._loaded, self._seed = games, loaded, seed
        self.targets = games.targets

    def search(self, played: Sequence[Review]) -> list[Review]:
        """Plays for the outcomes that these games lack. Returns the games that show something new."""
        for review in played:
            self._games.take_in(review)
        SteeredSearch(self._games, self._loaded.rules, self._seed).search()
        self._try_seeds()
        self._try_seeds_for_prizes()
        return self._games.reviews

    def describe(self) -> str:
        """Returns how many outcomes were played, with one that was not."""
        outcomes = f"{count(len(self.targets), 'outcome')} of the draws"
        if not self._games.missing:
            return f"all {outcomes}"
        example = min(self._missing, key=lambda one: (one.outcome.aspect, -one.probability)).example
        played = len(self.targets) - len(self._games.missing)
        return f"{played:,} of {outcomes}; one that never came is {example}"

    def record_unreached(self, verdict: Verdict) -> None:
        """Leaves to the instructor what a required outcome would decide, if it never came.

        The failures must be recorded first, since any of them may explain its absence.
        """
        items = self._loaded.analysis.items.keys() - {self._loaded.wording_item}
        if self._games.hides_draws or any(map(verdict.has_failed, items)):
            return
        for target in sorted(self._missing, key=lambda one: -one.probability):
            if target.probability:
                why = f"No game came to a turn such as {target.example}, which the rules allow."
                for item in target.items:
                    verdict.cannot_tell(item, why)

    @property
    def _missing(self) -> list[Target]:
        return list(self._games.missing.values())

    def _try_seeds(self) -> None:
        """Plays unsteered games until each required outcome has come, or one is overdue.

        The likeliest are sought first, so that a draw which cannot give them is soon given up on.
        """
        games, runs = self._games, Counter[Route]()

        def is_overdue(target: Target) -> bool:
            return runs[target.route] * target.probability > _PATIENCE

        while required := [one for one in self._missing if one.probability and not is_overdue(one)]:
            if games.has_erred and runs[()] >= _RUNS_AFTER_A_MISTAKE:
                return
            if any(one.items and is_overdue(one) for one in self._missing):
                return
            route = _route_for_the_likeliest(required)
            if not games.play(games.on_routes([route] * BATCH)):
                return
            for length in range(len(route) + 1):
                runs[route[:length]] += BATCH

    def _try_seeds_for_prizes(self) -> None:
        """Plays some games for prizes whose odds are not known, so that their absence proves nothing."""
        games = self._games
        for runs in range(0, _RUNS_FOR_PRIZES, BATCH):
            if games.hides_draws or (games.has_erred and runs >= _RUNS_AFTER_A_MISTAKE):
                return
            routes = itertools.cycle(one.route for one in self._missing if one.is_prize)
            if not games.play(games.on_routes([*itertools.islice(routes, BATCH)])):
                return


def _route_for_the_likeliest(targets: Sequence[Target]) -> Route:
    """Returns the longest of their routes that begins with that of the likeliest."""
    start = max(targets, key=lambda one: one.probability).route
    return max((one.route for one in targets if one.route[: len(start)] == start), key=len)
