"""Lists the outcomes of a model's draws, each with a game that shows it, once for a class.

The model plays alone, with rare values and repeats made common. An outcome is *required* if fixed
moves give it often enough for a search of seeds. How often is known in two ways: by adding up the
probabilities of the different games that showed it, and by counting it in games with true odds.
Once a secret is drawn, it is only counted.
"""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.outcomes.aspects import Aspect, Outcome
from grader.checks.model.outcomes.routes import Route, Routes
from grader.checks.model.outcomes.simulation import Drawn, SimulatedTurn, Simulation, probability_of
from grader.checks.model.records import Moves, Position
from grader.checks.model.stored import load_or_make
from grader.text import listing, shorten

_RAREST_MESSAGES, _RAREST_VALUE = 2000, 250
"""An outcome is required if it is known to come once in this many games."""

_MAX_GAMES, _MAX_RUNS, _LEAST_IDLE_GAMES = 3000, 4000, 250
_SHORT_GAME, _LONG_GAME, _GAMES_FOR_A_LONG_ONE = 4, 60, 16
_ROUTES, _GAMES_ON_A_ROUTE, _TURNS_ON_A_ROUTE, _RUNS_ON_A_ROUTE = 4, 1500, 12_000, 1000
_LEAST_SIGHTINGS = 6
# A count can flatter an outcome, and a search must not give up on it too soon.
_MARGIN_OF_A_COUNT = 3
_VISITS_TO_TRUST_A_MOVE = 30
_MOVES_COMPARED = 6
_SHARE_WITHOUT_A_SECRET = 0.3
_RAREST_TURN = 1e-6
# Each hand of five cards is rarer than that, so a line counts as no rarer than this.
_RAREST_LINE = 0.02
# A group with more values than this is a quantity, such as a score, and not a list of cases.
_LARGEST_GROUP = {
    Aspect.RESULT: 30,
    Aspect.VALUE: 30,
    Aspect.ORDER: 600,
    Aspect.CASE: 200,
    Aspect.NEXT_CASES: 60,
}
_LARGEST_TABLE_OF_PRIZES, _LARGEST_TABLE_SOUGHT = 8, 16
# An aspect's outcomes are all played, or else the likeliest few.
_LARGEST_ASPECT, _LIKELIEST_OF_AN_ASPECT = 1600, 400
_EXAMPLES_FOR_AN_AUTHOR, _LONGEST_EXAMPLE = 3, 160


class Target(Struct, frozen=True):
    """An outcome, and how to reach it."""

    outcome: Outcome
    moves: Moves
    drawn: tuple[Drawn, ...]
    """The draws that give it with those moves. Empty if it needs a secret, and so is not steered to."""
    safe_moves: int
    """How many of the moves are allowed whatever is drawn."""
    example: str
    """What a right program then prints, in quotes."""
    items: tuple[str, ...]
    """Those that wait for the instructor if it is required and never comes."""
    route: Route = ()
    probability: float = 0
    """At least this share of the games on `route` show it. 0 if it is not required."""
    is_prize: bool = False
    """It shows a message or a prize that no required outcome does, so seeds are tried for a while."""


class _Example(NamedTuple):
    probability: float
    moves: Moves
    drawn: tuple[Drawn, ...]
    turn: SimulatedTurn
    secret: str | None


@functools.lru_cache(maxsize=16)
def planned_outcomes(loaded: LoadedModel) -> tuple[Target, ...]:
    """Returns the targets, from the disk if they are there."""

    def make() -> tuple[Target, ...]:
        return _Planner(loaded).targets()

    return load_or_make("outcomes", loaded.model, loaded.identity, make, tuple[Target, ...])


def remarks_on_rarity(loaded: LoadedModel) -> Iterator[str]:
    """Yields what the spec's author should know of the outcomes that a program may never show."""
    targets = sorted(planned_outcomes(loaded), key=lambda one: one.outcome.aspect)
    if rare := [one.example for one in targets if not one.probability]:
        examples = listing([*dict.fromkeys(rare)][:_EXAMPLES_FOR_AN_AUTHOR])
        yield (
            f"{len(rare):,} of {len(targets):,} outcomes of the draws are played only by steering or "
            f"by luck, such as {examples}. For a rare message or prize, a few thousand seeds are "
            "tried too. No item waits if one of these never comes."
        )


class _Planner:
    def __init__(self, loaded: LoadedModel) -> None:
        self._rules, self._always_allowed = loaded.rules, loaded.analysis.always_allowed or set()
        self._simulation = Simulation(loaded.rules)
        self._routes = Routes(loaded.rules, loaded.analysis.deals)
        self._examples: dict[Outcome, _Example] = {}
        self._sizes = Counter[tuple[Aspect, str]]()
        self._swept = set[str | None]()
        self._draws_lists = False
        self._is_finished = False
        """Whether the model had runs enough to show all that it would."""
        self._games = set[tuple[str | None, Moves, tuple[Drawn, ...]]]()
        self._sums: dict[Outcome, dict[Moves, float]] = defaultdict(lambda: defaultdict(float))
        self._visits = Counter[Moves]()
        self._allowed_after: dict[Moves, set[str]] = {}
        self._allowed_with_a_secret: set[str] | None = None
        """The moves that every position allows once a secret is drawn."""
        self._required: dict[Outcome, tuple[float, Route]] = {}
        self._route_to = functools.cache(self._find_route)

    def targets(self) -> tuple[Target, ...]:
        self._explore()
        outcomes = self._worth_playing()
        # A program may sort its dice, so no order of them is required.
        wanted = [one for one in outcomes if one.aspect is not Aspect.ORDER]
        for outcome in wanted:
            for moves, probability in self._sums[outcome].items():
                is_fixed = self._safe_part(moves) == moves and not self._routes.deal_on(moves)
                if is_fixed and probability * self._rarest(outcome) >= 1:
                    self._require(outcome, probability, moves)
        for route in self._best_routes([one for one in wanted if one not in self._required]):
            self._count_on(route, set(wanted))
        prizes = self._rare_prizes(wanted)
        return tuple(self._target(one, one in prizes) for one in outcomes)

    def _explore(self) -> None:
        """Plays until as many games have shown no new case as it took to find the last one."""
        last_finds: dict[tuple[Aspect, str], int] = {}
        for number in range(_MAX_GAMES):
            sizes = dict(self._sizes)
            self._play_at_random(number)
            last_finds |= {one: number for one, _ in self._sizes.items() - sizes.items()}
            last = max((at for one, at in last_finds.items() if self._holds_cases(*one)), default=0)
            self._is_finished = self._simulation.runs <= _MAX_RUNS
            if number > last + max(last, _LEAST_IDLE_GAMES) or not self._is_finished:
                return

    def _holds_cases(self, aspect: Aspect, group: str) -> bool:
        return self._sizes[aspect, group] <= _LARGEST_GROUP.get(aspect, math.inf)

    def _play_at_random(self, number: int) -> None:
        """Plays a game in which one turn at most has its odds changed, so that it stays plausible."""
        simulation, source = self._simulation, self._simulation.random
        is_long = number % _GAMES_FOR_A_LONG_ONE == 0
        length = _LONG_GAME if is_long else source.randint(1, _SHORT_GAME)
        lucky_turn, stubbornness = source.randint(0, min(length, 2)), source.random()
        lucky = source.choice([simulation.evenly, simulation.alike])
        start, moves = self._start()
        if start is None:
            return
        position, secret, drawn, probability = start, start.secret, tuple[Drawn, ...](), 1.0
        for at in range(length + 1):
            pick = lucky if at == lucky_turn else simulation.by_odds
            turn = simulation.turn(position, moves[-1] if moves else None, pick)
            if turn is None or _is_implausible(turn):
                return
            for other in self._sweep(position, moves[-1] if moves else None, turn):
                self._note(_after(probability, moves, drawn, other, secret))
            self._note(example := _after(probability, moves, drawn, turn, secret))
            probability, drawn = example.probability, example.drawn
            if turn.step.next is None or at == length:
                return
            position = turn.step.next
            options = self._options(moves, position)
            if secret is not None:
                options = self._one_of_each_kind(position, options, moves)
            repeats = moves and moves[-1] in options and source.random() < stubbornness
            moves = (*moves, moves[-1] if repeats else source.choice(options))

    def _start(self) -> tuple[Position | None, Moves]:
        """Returns the position before a game's first turn, and the moves up to that turn.

        A game with a secret starts with the turn that draws it.
        """
        deals, source = self._routes.deals, self._simulation.random
        has_play_before = all(deal.opening for deal in deals)
        if not deals or (has_play_before and source.random() < _SHARE_WITHOUT_A_SECRET):
            return Position(), ()
        deal = source.choice(deals)
        position: Position | None = Position(self._simulation.secret(deal.draw))
        for move in (None, *deal.opening)[:-1]:
            position = position and self._rules.write(position, move).next
        return position, deal.opening

    def _one_of_each_kind(self, position: Position, options: list[str], made: Moves) -> list[str]:
        """Returns a few moves that bring different messages, so that a right guess is not rare."""
        tried = self._simulation.random.sample(options, min(len(options), _MOVES_COMPARED))
        tried += [move for move in (position.secret, *made[-1:]) if move and move in options]
        return list({self._rules.write(position, move).kind: move for move in tried}.values())

    def _sweep(
        self, position: Position, move: str | None, turn: SimulatedTurn
    ) -> Iterator[SimulatedTurn]:
        """Yields a turn for each value of a move's only draw, the first time that it is made.

        Luck would take long to put each number of a wheel with each bet.
        """
        draws = [one.odds for one in turn.step.choices if one.odds.item]
        if len(draws) != 1 or move in self._swept:
            return
        self._swept.add(move)
        for value in draws[0].values:
            if other := self._simulation.turn(position, move, self._simulation.first(value)):
                yield other

    def _options(self, moves: Moves, position: Position) -> list[str]:
        """Returns the moves to go on with, and notes which of them these moves always allow."""
        options = list(self._rules.moves(position))
        if position.secret is not None:
            if self._allowed_with_a_secret is None:
                self._allowed_with_a_secret = set(options)
            self._allowed_with_a_secret.intersection_update(options)
        if len(moves) < _SHORT_GAME:
            self._visits[moves] += 1
            self._allowed_after.setdefault(moves, set(options)).intersection_update(options)
        return options

    def _note(self, example: _Example) -> None:
        probability, moves, drawn, turn, secret = example
        if (secret, moves, drawn) in self._games:
            return
        self._games.add((secret, moves, drawn))
        self._draws_lists |= any(one.place for one in turn.step.choices)
        for outcome in turn.outcomes:
            if not self._holds_cases(outcome.aspect, outcome.group):
                continue
            if len(moves) <= _SHORT_GAME:
                self._sums[outcome][moves] += probability
            known = self._examples.get(outcome)
            if not known:
                self._sizes[outcome.aspect, outcome.group] += 1
            if not known or (len(moves), -probability) < (len(known.moves), -known.probability):
                self._examples[outcome] = example

    def _worth_playing(self) -> list[Outcome]:
        """Returns the outcomes that are cases; of each aspect, no more than the likeliest."""
        by_aspect: dict[Aspect, list[Outcome]] = defaultdict(list)
        for one in sorted(self._examples, key=lambda one: -sum(self._sums[one].values())):
            if self._holds_cases(one.aspect, one.group):
                by_aspect[one.aspect].append(one)
        kept = []
        for outcomes in by_aspect.values():
            is_whole = self._is_finished and len(outcomes) <= _LARGEST_ASPECT
            kept += outcomes if is_whole else outcomes[:_LIKELIEST_OF_AN_ASPECT]
        return kept

    def _rarest(self, outcome: Outcome) -> int:
        """Returns in how many games an outcome must come once, to be required."""
        is_few = self._sizes[outcome.aspect, outcome.group] <= _LARGEST_TABLE_OF_PRIZES
        if outcome.aspect is Aspect.MESSAGES or (outcome.aspect is Aspect.RESULT and is_few):
            return _RAREST_MESSAGES
        return _RAREST_VALUE

    def _safe_part(self, moves: Moves) -> Moves:
        """Returns the first moves, as far as they are allowed whatever is drawn."""
        for at, move in enumerate(moves):
            if move in self._always_allowed:
                continue
            is_known = self._visits[moves[:at]] >= _VISITS_TO_TRUST_A_MOVE
            if not (is_known and move in self._allowed_after[moves[:at]]):
                return moves[:at]
        return moves

    def _find_route(self, outcome: Outcome) -> Route:
        """Returns the route of an outcome's example, as far as it is allowed whatever is drawn."""
        example = self._examples[outcome]
        if example.secret is None:
            return self._safe_part(example.moves)
        return self._routes.like(example.moves, example.secret, self._allowed_with_a_secret or ())

    def _best_routes(self, outcomes: Sequence[Outcome]) -> Iterator[Route]:
        """Yields the few routes that pass the examples of most of these outcomes."""
        left = Counter(map(self._route_to, outcomes))

        def starts_of(route: Route) -> list[Route]:
            return [route[:length] for length in range(len(route) + 1)]

        for _ in range(_ROUTES * (1 + len(self._routes.deals))):
            if not left:
                return
            yield (best := max(left, key=lambda route: sum(left[one] for one in starts_of(route))))
            for start in starts_of(best):
                del left[start]

    def _count_on(self, route: Route, wanted: set[Outcome]) -> None:
        """Requires the outcomes that come often enough when a route meets true odds."""
        deal = self._routes.deal_on(route)
        if deal and not deal.draw.item:  # A right program need not draw each secret.
            return
        simulation, games, turns = self._simulation, 0, 0
        first_turns: dict[Outcome, list[int]] = defaultdict(list)
        last_run = simulation.runs + _RUNS_ON_A_ROUTE
        while (
            games < _GAMES_ON_A_ROUTE and turns < _TURNS_ON_A_ROUTE and simulation.runs < last_run
        ):
            games += 1
            met: dict[Outcome, int] = {}
            secret = simulation.secret(deal.draw) if deal else None
            for at, turn in enumerate(self._play_by_odds(route, secret)):
                turns += 1
                for outcome in turn.outcomes:
                    met.setdefault(outcome, at)
            for outcome, at in met.items():
                first_turns[outcome].append(at)
        for outcome, ats in first_turns.items():
            share = len(ats) / games
            if (
                outcome in wanted
                and len(ats) >= _LEAST_SIGHTINGS
                and share * self._rarest(outcome) >= 1
            ):
                self._require(outcome, share / _MARGIN_OF_A_COUNT, route[: max(ats)])

    def _play_by_odds(self, route: Route, secret: str | None) -> Iterator[SimulatedTurn]:
        """Yields the turns of one game, for as long as a right program has no choice."""
        position: Position | None = Position(secret)
        for move in (None, *self._routes.moves(route, secret)):
            if position is None or not (move is None or self._rules.allows(position, move)):
                return
            turn = self._simulation.turn(position, move, self._simulation.by_odds)
            if turn is None or not turn.is_forced:
                return
            yield turn
            position = turn.step.next

    def _require(self, outcome: Outcome, probability: float, route: Route) -> None:
        if probability > self._required.get(outcome, (0, ()))[0]:
            self._required[outcome] = probability, route

    def _rare_prizes(self, outcomes: Sequence[Outcome]) -> set[Outcome]:
        """Returns those that fixed moves can give, and that show what no required outcome does."""

        def shown(outcome: Outcome) -> set[str]:
            if outcome.aspect is Aspect.RESULT:
                return {f"{outcome.blank} {outcome.value}"}
            return set(self._examples[outcome].turn.step.kind)

        results = [one for one in outcomes if one.aspect in (Aspect.MESSAGES, Aspect.RESULT)]
        required = {text for one in results if one in self._required for text in shown(one)}
        values = {(one.blank, one.value) for one in self._examples if one.aspect is Aspect.RESULT}
        prizes, sizes = set(), Counter(blank for blank, _ in values)
        for outcome in results:
            example = self._examples[outcome]
            is_whole = len(self._route_to(outcome)) == len(example.moves)
            is_fixed = example.probability and is_whole and len(example.moves) <= _SHORT_GAME
            is_few = (
                outcome.aspect is Aspect.MESSAGES or sizes[outcome.blank] <= _LARGEST_TABLE_SOUGHT
            )
            if is_fixed and is_few and shown(outcome) - required:
                prizes.add(outcome)
        return prizes

    def _target(self, outcome: Outcome, is_prize: bool) -> Target:
        _, moves, drawn, turn, secret = self._examples[outcome]
        if secret is not None:
            drawn = ()
        probability, route = self._required.get(outcome, (0, ()))
        if is_prize and not probability:
            route = self._route_to(outcome)
        lines = self._rules.text([line for line in turn.step.lines if line.choices or line.seen])
        example = shorten(" / ".join(lines.strip().splitlines()), _LONGEST_EXAMPLE)
        safe = len(self._safe_part(moves))
        # A program may sort a list, and so never reach the cases of the other orders.
        items = () if self._draws_lists and outcome.aspect >= Aspect.CASE else turn.items
        return Target(
            outcome, moves, drawn, safe, f'"{example}"', items, route, probability, is_prize
        )


def _is_implausible(turn: SimulatedTurn) -> bool:
    """Says whether a turn goes on drawing for longer than real ones do."""
    if turn.probability >= _RAREST_TURN:
        return False
    lines = (max(probability_of(line.choices), _RAREST_LINE) for line in turn.step.lines)
    return math.prod(lines) < _RAREST_TURN


def _after(
    probability: float,
    moves: Moves,
    drawn: tuple[Drawn, ...],
    turn: SimulatedTurn,
    secret: str | None,
) -> _Example:
    """Returns a game with one more turn. What a program is free not to do has no probability."""
    probability *= turn.probability if turn.is_forced else 0
    return _Example(probability, moves, drawn + turn.drawn, turn, secret)
