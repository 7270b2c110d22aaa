"""Plays unsteered games, and reads from them what a program draws."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from grader.checks.model.model_run import ModelRun
from grader.checks.model.planner import Planner, Walker, Waypoint
from grader.checks.model.records import Choice, DueMessage, Moves
from grader.checks.model.review import Review
from grader.errors import SpecError
from grader.randomness.dealer import ordinary
from grader.randomness.kinds import OneOf
from grader.randomness.streams import Drawn, Slot
from grader.run.transcript import Chance, Game

_FIRST_RUN = 1 << 16
_MAX_ROUNDS = 8
_TURNS_FOR_A_RUNAWAY = 300
_TURNS_FOR_A_MISSING_DRAW = 40
"""Such a turn is read again for each value that the draw may have had."""


class DrawSample:
    """Gives games that are evidence of fairness: each has a seed that nothing was known of."""

    def __init__(self, run: ModelRun, seed: int) -> None:
        self._run, self._seed = run, seed
        self._planner = Planner(
            run.loaded.rules, run.loaded.analysis, seed, run.reviewer.most_moves
        )
        self._runs = 0
        self.turns = 0
        """A measure of the play so far."""
        self.was_hindered = False
        """Whether some game ran into a limit."""

    def walks(self) -> list[Review]:
        """Returns the games at random that the explorer has played already.

        With a secret there are none, since their seeds were picked for what they draw.
        """
        run = self._run
        walks = run.explorer.walks if run.explorer else {}
        fresh = [
            one for at, one in walks.items() if one.game.game.chance == ordinary(self._seed, at)
        ]
        return self._counted([] if run.loaded.analysis.deals else fresh)

    def more(self, scripts: Sequence[Moves], number: int) -> list[Review]:
        """Plays so many new games, with the moves of each script in turn."""
        runs = range(self._runs, self._runs + number)
        self._runs += number
        chances = [ordinary(self._seed, _FIRST_RUN + run) for run in runs]
        scripts = [scripts[run % len(scripts)] for run in runs]
        reviews = self.play(scripts, chances)
        self._play_on(reviews, scripts)
        return self._counted(reviews)

    def play(self, scripts: Sequence[Moves], chances: Sequence[Chance]) -> list[Review]:
        """Plays each script with its chance, for as long as its moves are sure to be allowed."""
        run = self._run
        secrets: dict[int, str | None] = {}
        for deal in run.loaded.analysis.deals:
            dealt = [at for at, moves in enumerate(scripts) if deal.is_opening_of(moves)]
            learnt = run.secrets_of(deal.opening, [chances[at] for at in dealt])
            secrets.update(zip(dealt, learnt, strict=True))
        plans = [(moves, secrets.get(at)) for at, moves in enumerate(scripts)]
        allowed = {plan: run.allowed_part(*plan) for plan in set(plans)}
        games = [Game(allowed[plan], chance) for plan, chance in zip(plans, chances, strict=True)]
        played = run.program.play_all(games, False)
        return [run.reviewer.review(game, secrets.get(at)) for at, game in enumerate(played)]

    def _play_on(self, reviews: list[Review], scripts: Sequence[Moves]) -> None:
        """Takes further, in place, the games whose next moves depend on what was drawn."""
        for _ in range(_MAX_ROUNDS):
            games = {at: self._longer(one, len(scripts[at])) for at, one in enumerate(reviews)}
            longer = {at: game for at, game in games.items() if game}
            if not longer:
                return
            played = self._run.program.play_all(list(longer.values()), False)
            self._counted([reviews[at] for at in longer])
            for at, game in zip(longer, played, strict=True):
                reviews[at] = self._run.reviewer.review(game, reviews[at].secret)

    def _longer(self, review: Review, length: int) -> Game | None:
        moves, chance = review.game.game.moves, review.game.game.chance
        if not len(review.turns) - 1 == len(moves) < length:
            return None
        if (position := review.turns[-1].step.next) is None:
            return None
        walker = Walker(f"{chance.seed} {len(moves)}")
        try:
            longer = self._planner.wander(Waypoint(0, moves, position), walker, length)
        except SpecError:
            # A wrong value may lead where the rules were never meant to go.
            if review.mismatches:
                return None
            raise
        return Game(longer, chance) if longer != moves else None

    def _counted(self, reviews: list[Review]) -> list[Review]:
        for game in (review.game for review in reviews):
            is_slow = game.ending.is_runaway or not game.outputs
            self.was_hindered |= is_slow
            self.turns += _TURNS_FOR_A_RUNAWAY if is_slow else max(len(game.outputs), 2)
        lines = (line for one in reviews for turn in one.turns for line in turn.step.lines)
        missing = sum(1 for line in lines if _lacks_its_draws(line))
        self.turns += missing * _TURNS_FOR_A_MISSING_DRAW
        return reviews


def _lacks_its_draws(line: DueMessage) -> bool:
    return not line.match and any(not one.is_printed for one in line.choices)


class DrawReader:
    """Lists the draws of games.

    A program may sort a list before it shows it. So for as long as a blank's lists have all been
    in some one order, each is shuffled, which gives a fair list its stated odds again.
    """

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._pairs: dict[tuple[str, str], set[tuple[Any, Any]]] = {}
        """For each blank, the values that have stood before others."""
        self._unsorted = set[tuple[str, str]]()

    def draws(self, review: Review) -> list[Drawn]:
        draws: list[Drawn] = []
        earlier_move = None
        for _, move, step in review.turns:
            slots: list[tuple[str, str, int | None]] = []
            for line in step.lines:
                for choice in self._mixed(line.choices) if line.choices else ():
                    if choice.odds.item:
                        slot = choice.message, choice.blank, choice.place
                        value = choice.value if choice.is_printed else None
                        where = Slot(*slot, slots.count(slot))
                        draws.append(Drawn(where, choice.odds, value, move, earlier_move))
                        slots.append(slot)
            earlier_move = move
        return draws

    def _mixed(self, choices: Sequence[Choice]) -> Sequence[Choice]:
        if len(choices) == 1:
            return choices
        mixed = []
        for blank, group in itertools.groupby(choices, lambda one: (one.message, one.blank)):
            members = list(group)
            is_read = all(one.is_printed and one.value in one.odds.values for one in members)
            if len(members) > 1 and is_read and blank not in self._unsorted:
                self._note_order(blank, [one.value for one in members])
                members = self._shuffled(members)
            mixed += members
        return mixed

    def _note_order(self, blank: tuple[str, str], values: Sequence[Any]) -> None:
        pairs = self._pairs.setdefault(blank, set())
        new = [(a, b) for a, b in itertools.combinations(values, 2) if a != b]
        pairs.update(new)
        if any((b, a) in pairs for a, b in new):
            self._unsorted.add(blank)

    def _shuffled(self, members: list[Choice]) -> list[Choice]:
        """Returns the members in a random order, if they are alike or dealt from one deck."""
        values = [one.value for one in members]
        mixed, odds = self._random.sample(values, len(values)), members[0].odds
        stated = [one.odds for one in members]
        if len(set(stated)) > 1:
            if stated != _dealing(odds, values):
                return members
            stated = _dealing(odds, mixed)
        return [
            one._replace(odds=left, value=value)
            for one, left, value in zip(members, stated, mixed, strict=True)
        ]


def _dealing(deck: OneOf, values: Sequence[Any]) -> list[OneOf]:
    """Returns the odds of each of these values, when they are dealt from the deck in turn."""
    full = Counter(dict(zip(deck.values, deck.weights, strict=True)))
    lefts = (full - Counter(values[:dealt]) for dealt in range(len(values)))
    return [OneOf(left, deck.item) for left in lefts if left]
