"""Steers a program to outcomes, by learning which value of its generator gives which of a draw.

No formula is assumed. The generator is given values at random, and each is noted with the draw that
showed in its place. A script is only a try: the game that comes of it is reviewed like any other,
and since a real generator could have given the same values, a right program plays it rightly.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.outcomes.games import BATCH, OutcomeGames
from grader.checks.model.outcomes.plan import Target
from grader.checks.model.outcomes.simulation import Drawn
from grader.checks.model.records import WORDING, Moves
from grader.checks.model.review import Review
from grader.checks.model.rules import ModelRules
from grader.run.transcript import Game

_TRIAL_GAMES = 8
_MAX_LEARNING_BATCHES = 8
_MAX_STEERED_GAMES = 2000
_MAX_STAGES = 6
_GAMES_UNDER_THE_SANITIZERS = 96
_SCRIPT_LENGTH = 64
# Scaling by RAND_MAX goes wrong for the very last values, which no real run is likely to meet.
_RANGE = 2**31 - 2**18


class Spacing(NamedTuple):
    """Where the shown draws lie among the values that a program takes from its generator."""

    skipped: int
    for_each_draw: int


_SPACINGS = Spacing(0, 1), Spacing(1, 1), Spacing(0, 2)


def _random_script(source: random.Random) -> tuple[int, ...]:
    return tuple(source.randrange(_RANGE) for _ in range(_SCRIPT_LENGTH))


class Steering:
    def __init__(self, spacing: Spacing) -> None:
        self._spacing = spacing
        self._values: dict[Drawn, int] = {}

    def learn(self, script: Sequence[int], drawn: Sequence[Drawn]) -> None:
        skipped, step = self._spacing
        for value, one in zip(script[skipped::step], drawn, strict=False):
            self._values.setdefault(one, value)
            self._values.setdefault(_from_any_source(one), value)

    def script(self, drawn: Sequence[Drawn]) -> tuple[int, ...] | None:
        """Returns the values that should give these draws, or None if one has never been seen."""
        script = [0] * self._spacing.skipped
        for one in drawn:
            value = self._values.get(one, self._values.get(_from_any_source(one)))
            if value is None:
                return None
            script += [value] * self._spacing.for_each_draw
        return tuple(script)


class SteeredSearch:
    """Reaches outcomes by giving a program's generator the values that lead to them."""

    def __init__(self, games: OutcomeGames, rules: ModelRules, seed: int) -> None:
        self._games, self._rules, self._seed = games, rules, seed

    def search(self) -> None:
        if self._missing and (steering := self._learn_to_steer()):
            self._steer(steering)

    @property
    def _missing(self) -> list[Target]:
        return [one for one in self._games.missing.values() if one.drawn]

    def _learn_to_steer(self) -> Steering | None:
        """Returns a way to steer that gives most of the draws asked for, if there is one."""
        source, steerings = random.Random(self._seed), [Steering(one) for one in _SPACINGS]
        # Between them, these games make every kind of draw.
        by_item = {one.item: target for target in self._missing for one in target.drawn}
        routes = itertools.cycle(one.moves[: one.safe_moves] for one in by_item.values())

        def learn(number: int) -> None:
            games = [
                self._games.scripted(next(routes), _random_script(source)) for _ in range(number)
            ]
            for review in self._games.play(games):
                for steering in steerings:
                    steering.learn(review.game.game.chance.draws, _drawn(review))

        learn(BATCH)
        if (steering := next(filter(self._works, steerings), None)) is None:
            return None
        for _ in range(_MAX_LEARNING_BATCHES):
            if all(steering.script(target.drawn) for target in self._missing):
                break
            learn(BATCH)
        return steering

    def _works(self, steering: Steering) -> bool:
        """Says whether scripts give their draws, in any order, since a program may sort them."""
        known = {
            one.drawn: one.moves
            for one in self._games.targets
            if one.drawn and one.safe_moves == len(one.moves) and steering.script(one.drawn)
        }
        trials = list(known.items())[:: len(known) // _TRIAL_GAMES + 1]
        games = [
            self._games.scripted(moves, steering.script(drawn) or ()) for drawn, moves in trials
        ]
        hits = sum(
            _values(_drawn(review)) == _values(drawn)
            for review, (drawn, _) in zip(self._games.play(games), trials, strict=False)
        )
        return 2 * hits > len(trials)

    def _steer(self, steering: Steering) -> None:
        """Plays a script for each outcome that is still missing when its turn comes."""
        scripts, played = self._scripts(steering), 0
        while played < _MAX_STEERED_GAMES:
            batch = {
                self._games.scripted(target.moves[: target.safe_moves], script): target.moves
                for target, script in itertools.islice(scripts, BATCH)
            }
            if not batch:
                return
            played += len(batch)
            self._play_in_stages(batch, check_memory=played <= _GAMES_UNDER_THE_SANITIZERS)

    def _scripts(self, steering: Steering) -> Iterator[tuple[Target, tuple[int, ...]]]:
        """Yields the targets that need a game of their own, the plainest first, with their scripts."""
        tried = set[tuple[Moves, tuple[int, ...]]]()
        for target in sorted(self._missing, key=lambda one: (one.outcome.aspect, len(one.moves))):
            script = steering.script(target.drawn)
            is_new = target.outcome in self._games.missing and (target.moves, script) not in tried
            if script and is_new:
                tried.add((target.moves, script))
                yield target, script

    def _play_in_stages(self, games: dict[Game, Moves], check_memory: bool) -> None:
        """Takes each game on towards its moves, typing none before it is known to be allowed."""
        for _ in range(_MAX_STAGES):
            longer = {}
            for review in self._games.play(list(games), check_memory):
                game = review.game.game
                made, moves = len(game.moves), games[game]
                position = review.turns[-1].step.next if len(review.turns) > made else None
                if position is None or made == len(moves) or _has_mistake(review):
                    continue
                if self._rules.allows(position, moves[made]):
                    longer[Game(moves[: made + 1], game.chance)] = moves
            games = longer


def _drawn(review: Review) -> list[Drawn]:
    """Returns a game's draws, as far as they were printed."""
    draws = (one for turn in review.turns for one in turn.step.choices if one.odds.item)
    printed = itertools.takewhile(lambda one: one.is_printed, draws)
    return [Drawn.of(one.odds, one.value) for one in printed]


def _values(drawn: Sequence[Drawn]) -> list[str]:
    return sorted(one.value for one in drawn)


def _has_mistake(review: Review) -> bool:
    return any(one.kind != WORDING for _, one in review.mismatches)


def _from_any_source(drawn: Drawn) -> Drawn:
    """Returns a key for a deck's card, whose source changes with every card that is dealt."""
    return drawn._replace(source="")
