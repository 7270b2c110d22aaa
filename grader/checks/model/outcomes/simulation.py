"""Runs a model's turns with draws at random, and keeps the probability of what came.

Running the model is what takes time. So the picks of each turn are kept as a tree, in which a node
is the next draw or choice, and a leaf is the whole turn. The model is run only to add a branch.
"""

import contextlib
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from grader.checks.model.outcomes.aspects import Outcome, case_outcomes, shown_outcomes, text_of
from grader.checks.model.records import Choice, Moves, Position, Step
from grader.checks.model.rules import ModelRules
from grader.checks.model.turn_recorder import TurnRecorder, UnknownSecret
from grader.randomness.domains import LayoutDomain
from grader.randomness.kinds import Code, Draw, OneOf, SomeOf

_MAX_STEERED_IN_A_TURN = 8
_MAX_RUNS_FOR_A_TURN = 300
_SHARE_OF_REPEATS = 0.7
_NEW = OneOf(["not yet run"])

Picker = Callable[[OneOf, Sequence[Any]], Any]
"""Makes a draw, given those that the turn has made."""


class Drawn(NamedTuple):
    """One value of one draw."""

    item: str
    source: str
    """The same for all draws with these values."""
    value: str

    @classmethod
    def of(cls, odds: OneOf, value: Any) -> "Drawn":
        values = odds.values
        return cls(odds.item, f"{len(values)} {values[0]} {values[-1]}", text_of(value))


class SimulatedTurn(NamedTuple):
    step: Step
    drawn: tuple[Drawn, ...]
    probability: float
    outcomes: tuple[Outcome, ...]
    items: tuple[str, ...]
    is_forced: bool = True
    """False if the rules left the program a choice, so that a right one may never do this."""


class Simulation:
    def __init__(self, rules: ModelRules) -> None:
        self._rules, self.random = rules, random.Random(0)
        self._tree: dict[object, OneOf | SimulatedTurn | None] = {}
        """What follows some picks: another choice, or the whole turn. None if it breaks a rule."""
        self.runs = 0
        """How often the model's code has been run."""
        self._last_run = 0

    def by_odds(self, odds: OneOf, earlier: Sequence[Any]) -> Any:
        return odds.pick(self.random)

    def evenly(self, odds: OneOf, earlier: Sequence[Any]) -> Any:
        """Picks a rare value as often as any other."""
        return self.random.choice(odds.values)

    def alike(self, odds: OneOf, earlier: Sequence[Any]) -> Any:
        """Mostly picks a value again, since that is what rare rules tend to be about.

        If it cannot come twice, one that begins or ends like the earlier ones takes its place.
        """
        if earlier and earlier[-1] in odds.values and self.random.random() < _SHARE_OF_REPEATS:
            return earlier[-1]
        if earlier and earlier[-1] not in odds.values and self.random.random() < _SHARE_OF_REPEATS:
            shared = _ends_of(earlier[0]) & _ends_of(earlier[-1])
            kinds = [[one for one in odds.values if end in _ends_of(one)] for end in sorted(shared)]
            if kinds := [kind for kind in kinds if kind]:
                return self.random.choice(self.random.choice(kinds))
        return self.evenly(odds, earlier)

    def first(self, value: Any) -> Picker:
        """Returns a picker that takes this value for a turn's first draw."""
        return lambda odds, earlier: (
            value if value in odds.values and not earlier else self.by_odds(odds, earlier)
        )

    def secret(self, draw: Draw) -> str:
        """Draws a secret by its odds."""
        if isinstance(draw, Code):
            return "".join(self.random.choices(draw.alphabet, k=draw.length))
        if isinstance(draw, SomeOf):
            cells = self.random.sample(range(len(draw.values)), draw.count)
            return LayoutDomain(draw).secret_of(sum(1 << cell for cell in cells))
        return str(draw.pick(self.random))

    def game(self, secret: str | None, moves: Moves) -> Iterator[SimulatedTurn]:
        """Yields the turns of a game with true odds, for as long as a right program has no choice."""
        position: Position | None = Position(secret)
        for move in (None, *moves):
            if position is None or not (move is None or self._rules.allows(position, move)):
                return
            turn = self.turn(position, move, self.by_odds)
            if turn is None or not turn.is_forced:
                return
            yield turn
            position = turn.step.next

    def turn(self, position: Position, move: str | None, pick: Picker) -> SimulatedTurn | None:
        """Returns one way for a turn to go. None if it needs a secret, or no legal way was found."""
        self._last_run = self.runs + _MAX_RUNS_FOR_A_TURN
        return self._finish(position, move, (), pick, True)

    def _finish(
        self,
        position: Position,
        move: str | None,
        picks: tuple[Any, ...],
        pick: Picker,
        may_be_forced: bool,
    ) -> SimulatedTurn | None:
        """Returns a turn that begins with these picks."""
        while isinstance(node := self._tree.get((position, move, picks), _NEW), OneOf):
            if node is _NEW:
                picks = self._run(position, move, picks, pick)
            elif node.item:
                picks = (*picks, pick(node, picks))
            else:
                return self._choose(position, move, picks, pick, may_be_forced, node)
        return node

    def _choose(
        self,
        position: Position,
        move: str | None,
        picks: tuple[Any, ...],
        pick: Picker,
        may_be_forced: bool,
        node: OneOf,
    ) -> SimulatedTurn | None:
        """Makes a choice that is no draw. The model's `require` may leave it only one value."""
        legal: list[SimulatedTurn] = []
        for value in self.random.sample(node.values, len(node.values)):
            if self.runs > self._last_run:
                return legal[0]._replace(is_forced=False) if legal else None
            is_first = may_be_forced and not legal
            if turn := self._finish(position, move, (*picks, value), pick, is_first):
                legal.append(turn)
                if not is_first:
                    return legal[0]._replace(is_forced=False)
        return legal[0] if legal else None

    def _run(
        self, position: Position, move: str | None, given: tuple[Any, ...], pick: Picker
    ) -> tuple[Any, ...]:
        """Runs the model from these picks on, and adds all that it does to the tree.

        Returns the picks up to the next choice that is no draw, or else up to the turn's end.
        """
        picks: list[Any] = []
        stops: list[int] = []

        def next_pick(odds: OneOf) -> Any:
            if len(picks) < len(given):
                picks.append(given[len(picks)])
                return picks[-1]
            self._tree[position, move, tuple(picks)] = odds
            if not odds.item:
                stops.append(len(picks))
            # A turn that draws until some value comes must get that value in the end.
            picker = pick if len(picks) < _MAX_STEERED_IN_A_TURN else self.by_odds
            picks.append(picker(odds, picks))
            return picks[-1]

        self.runs += 1
        simulated = None
        with contextlib.suppress(UnknownSecret):
            turn = self._rules.run(position, move, pick=next_pick)
            if not turn.breaks_a_rule:
                simulated = self._describe(position, move, turn)
        self._tree[position, move, tuple(picks)] = simulated
        return tuple(picks[: stops[0]] if stops else picks)

    def _describe(self, position: Position, move: str | None, turn: TurnRecorder) -> SimulatedTurn:
        step = Step(turn.lines, turn.next)
        draws = [one for one in step.choices if one.odds.item]
        outcomes = *shown_outcomes(move, step), *case_outcomes(self._rules, position, move, step)
        return SimulatedTurn(
            step,
            tuple(Drawn.of(one.odds, one.value) for one in draws),
            probability_of(draws),
            tuple(dict.fromkeys(outcomes)),
            tuple(dict.fromkeys(filter(None, turn.named_items()))),
        )


def _ends_of(value: Any) -> set[tuple[int, str]]:
    """Returns a value's first and last word, or character, each with its index."""
    text = text_of(value)
    parts = text.split() if " " in text.strip() else text
    return {(end, parts[end]) for end in (0, -1) if parts}


def probability_of(choices: Iterable[Choice]) -> float:
    """Returns the probability that the draws among these choices come as they did."""
    return math.prod(_probability(one.odds, one.value) for one in choices if one.odds.item)


def _probability(odds: OneOf, value: Any) -> float:
    return odds.weights[odds.values.index(value)] / sum(odds.weights)
