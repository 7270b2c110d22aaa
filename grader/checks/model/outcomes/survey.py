"""Has a model play alone, to find the outcomes of its draws and a short game that shows each.

Rare values and repeats are made common, since rare rules tend to be about those. The games also
show which moves are allowed whatever is drawn, and so which can be typed without looking.
"""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.outcomes.aspects import Aspect, Outcome
from grader.checks.model.outcomes.routes import Route, Routes
from grader.checks.model.outcomes.simulation import Drawn, SimulatedTurn, Simulation, probability_of
from grader.checks.model.records import Moves, Position

SHORT_GAME = 4
_LONG_GAME = 60
_GAMES_FOR_A_LONG_ONE = 16
_MAX_GAMES = 3000
_MAX_RUNS = 4000
_LEAST_IDLE_GAMES = 250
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
# An aspect's outcomes are all played, or else the likeliest few.
_LARGEST_ASPECT, _LIKELIEST_OF_AN_ASPECT = 1600, 400


class Example(NamedTuple):
    """A game of the model's, up to the turn that shows an outcome."""

    probability: float
    """That of its draws. 0 if a right program is free to do otherwise."""
    moves: Moves
    drawn: tuple[Drawn, ...]
    turn: SimulatedTurn
    secret: str | None


class Survey:
    def __init__(self, loaded: LoadedModel, simulation: Simulation) -> None:
        """Plays the games."""
        self._rules, self._simulation = loaded.rules, simulation
        self._always_allowed = loaded.analysis.always_allowed or set()
        self.routes = Routes(loaded.rules, loaded.analysis.deals)
        self.examples: dict[Outcome, Example] = {}
        """For each outcome, the shortest game that shows it; and of those, the likeliest."""
        self.group_sizes = Counter[tuple[Aspect, str]]()
        self.probabilities: dict[Outcome, dict[Moves, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        """For each outcome and short list of moves, the sum over the different games that show it."""
        self.draws_lists = False
        self.route_to = functools.cache(self._find_route)
        self._swept = set[str | None]()
        self._is_finished = False
        """Whether the model had runs enough to show all that it would."""
        self._games = set[tuple[str | None, Moves, tuple[Drawn, ...]]]()
        self._visits = Counter[Moves]()
        self._allowed_after: dict[Moves, set[str]] = {}
        self._allowed_with_a_secret: set[str] | None = None
        """The moves that every position allows once a secret is drawn."""
        self._explore()

    def worth_playing(self) -> list[Outcome]:
        """Returns the outcomes that are cases; of each aspect, no more than the likeliest."""
        by_aspect: dict[Aspect, list[Outcome]] = defaultdict(list)
        for one in sorted(self.examples, key=lambda one: -sum(self.probabilities[one].values())):
            if self._holds_cases(one.aspect, one.group):
                by_aspect[one.aspect].append(one)
        kept = []
        for outcomes in by_aspect.values():
            is_whole = self._is_finished and len(outcomes) <= _LARGEST_ASPECT
            kept += outcomes if is_whole else outcomes[:_LIKELIEST_OF_AN_ASPECT]
        return kept

    def safe_part(self, moves: Moves) -> Moves:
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
        example = self.examples[outcome]
        if example.secret is None:
            return self.safe_part(example.moves)
        return self.routes.like(example.moves, example.secret, self._allowed_with_a_secret or ())

    def _explore(self) -> None:
        """Plays until as many games have shown no new case as it took to find the last one."""
        last_finds: dict[tuple[Aspect, str], int] = {}
        for number in range(_MAX_GAMES):
            sizes_before = self.group_sizes.copy()
            self._play_at_random(number)
            for grown in self.group_sizes - sizes_before:
                last_finds[grown] = number
            last = max((at for one, at in last_finds.items() if self._holds_cases(*one)), default=0)
            self._is_finished = self._simulation.runs <= _MAX_RUNS
            if number > last + max(last, _LEAST_IDLE_GAMES) or not self._is_finished:
                return

    def _holds_cases(self, aspect: Aspect, group: str) -> bool:
        """Says whether a group's values are few enough to be cases."""
        return self.group_sizes[aspect, group] <= _LARGEST_GROUP.get(aspect, math.inf)

    def _play_at_random(self, number: int) -> None:
        """Plays a game in which one turn at most has its odds changed, so that it stays plausible."""
        simulation, source = self._simulation, self._simulation.random
        is_long = number % _GAMES_FOR_A_LONG_ONE == 0
        length = _LONG_GAME if is_long else source.randint(1, SHORT_GAME)
        lucky_turn = source.randint(0, min(length, 2))
        chance_to_repeat = source.random()
        lucky = source.choice([simulation.evenly, simulation.alike])
        start, moves = self._start()
        if start is None:
            return
        position, secret, drawn, probability = start, start.secret, tuple[Drawn, ...](), 1.0
        for at in range(length + 1):
            move = moves[-1] if moves else None
            turn = simulation.turn(
                position, move, lucky if at == lucky_turn else simulation.by_odds
            )
            if turn is None or _is_implausible(turn):
                return
            for other in self._sweep(position, move, turn):
                self._note(_after(probability, moves, drawn, other, secret))
            example = _after(probability, moves, drawn, turn, secret)
            self._note(example)
            probability, drawn = example.probability, example.drawn
            if turn.step.next is None or at == length:
                return
            position = turn.step.next
            options = self._options(moves, position)
            if secret is not None:
                options = self._one_of_each_kind(position, options, moves)
            repeats = move in options and source.random() < chance_to_repeat
            moves = (*moves, moves[-1] if repeats else source.choice(options))

    def _start(self) -> tuple[Position | None, Moves]:
        """Returns the position before a game's first turn, and the moves up to that turn.

        A game with a secret starts with the turn that draws it.
        """
        deals, source = self.routes.deals, self._simulation.random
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
        if len(moves) < SHORT_GAME:
            self._visits[moves] += 1
            self._allowed_after.setdefault(moves, set(options)).intersection_update(options)
        return options

    def _note(self, example: Example) -> None:
        """Counts a game towards each outcome of its last turn, unless it has been counted."""
        probability, moves, drawn, turn, secret = example
        if (secret, moves, drawn) in self._games:
            return
        self._games.add((secret, moves, drawn))
        self.draws_lists |= any(one.place for one in turn.step.choices)
        for outcome in turn.outcomes:
            if not self._holds_cases(outcome.aspect, outcome.group):
                continue
            if len(moves) <= SHORT_GAME:
                self.probabilities[outcome][moves] += probability
            known = self.examples.get(outcome)
            if not known:
                self.group_sizes[outcome.aspect, outcome.group] += 1
            if not known or (len(moves), -probability) < (len(known.moves), -known.probability):
                self.examples[outcome] = example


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
) -> Example:
    """Returns a game with one more turn."""
    probability *= turn.probability if turn.is_forced else 0
    return Example(probability, moves, drawn + turn.drawn, turn, secret)
