"""Learns a run's secret as the one that best explains its replies to the probes.

A faulty program has wrong columns of clues, so trial runs first show which columns tell one story.
Only those count.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader.checks.model.message import squeezed
from grader.checks.model.message_matcher import MessageMatcher
from grader.checks.model.probes import ENDS, Clue, Column, Probes
from grader.randomness.kinds import MAX_VALUES
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Transcript

_SMALL_TABLE = 256
_ENOUGH_CLUES = 8
_FIRST_TRIALS = 2
# A program that hangs in so many probes gets no more, and its other secrets stay unknown.
_MAX_RUNAWAYS = 400


class _Run:
    """The clues so far. Runs with equal replies share one, as most with one secret do."""

    def __init__(self, clues: Sequence[Clue]) -> None:
        self.clues, self.after = clues, dict[object, _Run]()


class Inference:
    """On creation it plays the trial runs."""

    def __init__(
        self, program: Program, probes: Probes, matcher: MessageMatcher, trials: Sequence[Chance]
    ) -> None:
        self._program, self._probes, self._matcher = program, probes, matcher
        self._nothing = _Run(())
        self._runaways, self._hanging = 0, set[int]()
        self._all_have_stopped = False
        self._trials = dict.fromkeys(trials, self._nothing)
        self._needs_orders = False
        """Whether the fixed probes leave most secrets open."""
        self.games: list[Transcript] = []
        self.stopped: list[Transcript] = []
        """Some unsteered games that crashed or ran into a limit, whatever their secret."""
        self._play_trials(range(probes.main))
        self._trusted = self._agreeing_with_shown()
        if not self._trusted or len(probes.secrets) <= _SMALL_TABLE:
            story, settles = self._best_story()
            if not (settles and self._is_borne_out(story)):
                self._play_trials(range(probes.main, probes.fixed))
                story, settles = self._best_story()
            if not settles:
                self._needs_orders = True
                self.games += self._probe_to_order(self._trials, story)
                story, settles = self._best_story()
            self._trusted = story if settles else []
        told = {c.probe for run in self._runs for c in run if c.column in self._trusted and c.value}
        self._useful = sorted(probe for probe in told if probe < probes.fixed)

    def learn(self, chances: Sequence[Chance]) -> list[str | None]:
        """Each run is probed only until its secret is certain."""
        runs = dict.fromkeys(chances, self._nothing)
        found = functools.cache(lambda run: self._candidates(run.clues, self._trusted))
        for probe in sorted(self._useful, key=self._hanging.__contains__):
            if probe >= self._probes.main and self._needs_orders:
                continue
            orders = [(chance, probe) for chance, run in runs.items() if len(found(run)) != 1]
            for game in self._play(orders, runs):
                is_stopped = game.ending.is_abnormal and not game.game.chance.draws
                self.stopped += [game] if is_stopped and len(self.stopped) < _ENOUGH_CLUES else []
        self._probe_to_order(runs, self._trusted)
        return [one[0] if len(one := found(runs[c])) == 1 else None for c in chances]

    def likeliest(self, chance: Chance) -> str:
        """For a trial run whose clues fit no one secret."""
        mask = (1 << len(self._probes.secrets)) - 1
        for clue in self._trials[chance].clues:
            mask = mask & self._probes.fitting(None, clue) or mask
        return self._probes.secrets[(mask & -mask).bit_length() - 1]

    def later_secret(self, chance: Chance) -> tuple[str, str] | None:
        """A first move, and the secret that the next replies fit whatever that move was."""
        probes, later = self._probes, set[str]()
        if any(column.blank and not column.is_early for column in self._trusted):
            return None
        singles = [at for at, moves in enumerate(probes.moves[: probes.fixed]) if len(moves) == 1]
        firsts = [probes.moves[at] for at in singles if at >= probes.main][:2]
        for first in firsts:
            games = self._program.play_all(
                [probes.game(at, chance, first) for at in singles], False
            )
            clues = [
                c for at, game in zip(singles, games, strict=True) for c in self._read(at, game, 1)
            ]
            found = self._candidates(clues, self._trusted, strictly=True)
            later.add(
                found[0]
                if len(found) == 1 and _weight(clues, self._trusted) >= _ENOUGH_CLUES
                else ""
            )
        secret = later.pop() if len(later) == 1 else ""
        return (firsts[0][0], secret) if probes.deal.domain.allows(secret) else None

    @property
    def _runs(self) -> list[Sequence[Clue]]:
        return [run.clues for run in self._trials.values()]

    def _play_trials(self, probes: Iterable[int]) -> None:
        for probe in probes:
            orders = [(chance, probe) for chance in self._trials]
            games = self._play(orders[:_FIRST_TRIALS], self._trials)
            # Once a probe has stopped every trial, two show well enough whether the next does.
            if not (self._all_have_stopped and self._stop_with_no_clue(probe, games)):
                games += self._play(orders[_FIRST_TRIALS:], self._trials)
                self._all_have_stopped = self._stop_with_no_clue(probe, games)
            if any(game.ending.is_runaway for game in games):
                self._hanging.add(probe)
            self.games += games

    def _stop_with_no_clue(self, probe: int, games: Sequence[Transcript]) -> bool:
        """Whether each game crashed or ran away before a reply to a move said anything."""
        clues = (clue for game in games for clue in self._read(probe, game) if clue.turn)
        return all(game.ending.is_abnormal for game in games) and not any(c.value for c in clues)

    def _play(
        self, orders: Sequence[tuple[Chance, int]], runs: dict[Chance, _Run]
    ) -> list[Transcript]:
        """Plays a probe in each of some runs, and adds its clues to them."""
        if self._runaways >= _MAX_RUNAWAYS:
            return []
        games = self._program.play_all([self._probes.game(p, c) for c, p in orders], False)
        self._runaways += sum(game.ending.is_runaway for game in games)
        for (chance, probe), game in zip(orders, games, strict=True):
            run, key = runs[chance], (probe, game.outputs, game.ending)
            if key not in run.after:
                run.after[key] = _Run((*run.clues, *self._read(probe, game)))
            runs[chance] = run.after[key]
        return games

    def _probe_to_order(
        self, runs: dict[Chance, _Run], columns: Sequence[Column]
    ) -> list[Transcript]:
        """Probes each run for as long as that leaves fewer secrets."""
        probes, names = self._probes, frozenset(column.name for column in columns)

        @functools.cache
        def probe_for(run: _Run) -> int | None:
            mask = 0 if self._shown(run.clues, columns) else self._fitting(run.clues, columns)
            return probes.telling_apart(mask, names) if mask & (mask - 1) else None

        games, tried = list[Transcript](), set[tuple[Chance, int]]()
        while len(probes.secrets) <= MAX_VALUES:
            wanted = ((chance, probe_for(run)) for chance, run in runs.items())
            if not (orders := [(c, p) for c, p in wanted if p and (c, p) not in tried]):
                break
            tried.update(orders)
            games += self._play(orders, runs)
        return games

    def _read(self, probe: int, game: Transcript, skipped: int = 0) -> Iterator[Clue]:
        is_unfinished = game.ending.is_abnormal or game.ending is Ending.CUT_SHORT
        outputs = game.outputs[len(self._probes.deal.opening) + skipped :]
        while len(outputs) > 1 and game.ending is Ending.EXITED and not outputs[-1].strip():
            outputs = outputs[:-1]  # A closing pause swallowed a move.
        for turn, output in enumerate(outputs):
            if skipped and not turn:
                continue
            said, is_last = self._matcher.read(output).matches, turn == len(outputs) - 1
            for one in {
                one.name: one for one in sorted(said, key=lambda one: one.is_alone)
            }.values():
                for blank, value in one.values.items():
                    yield Clue(probe, turn, Column(one.name, blank, turn < 2), squeezed(value))
            names = {one.name for one in said} | (
                {ENDS} if is_last and game.ending is Ending.EXITED else set()
            )
            for name in self._probes.bare if not (is_last and is_unfinished) else ():
                yield Clue(probe, turn, Column(name, "", turn < 2), name in names)

    def _shown(self, clues: Iterable[Clue], columns: Sequence[Column] | None = None) -> str | None:
        for _, _, column, value in clues:
            if column[:2] in self._probes.revealing and (columns is None or column in columns):
                return self._probes.deal.domain.read(value)
        return None

    def _by_column(self, secret: str | None, clues: Iterable[Clue]) -> Mapping[Column, int]:
        masks = defaultdict[Column, int](lambda: -1)
        for clue in clues:
            masks[clue.column] &= self._probes.fitting(secret, clue)
        return masks

    def _agreeing_with_shown(self) -> list[Column]:
        """The columns that fit the secrets that were shown, if they are enough to bear those out."""
        runs = [(secret, run) for run in self._runs if (secret := self._shown(run))]
        if len(runs) * 4 < len(self._runs) * 3:
            return []
        masks = [self._by_column(secret, run) for secret, run in runs]
        columns = [c for c in self._columns() if all(mask[c] & 1 for mask in masks)]
        others = [column for column in columns if column[:2] not in self._probes.revealing]
        distinct = dict(runs).values()
        return columns if sum(_weight(run, others) for run in distinct) >= _ENOUGH_CLUES * 2 else []

    def _best_story(self) -> tuple[list[Column], bool]:
        """The columns that can all be true at once and hold most clues; and if they settle most runs."""
        runs, columns = [run for run in self._runs if run], self._columns()
        if not any(clue.value for run in runs for clue in run):
            return [], False
        masks = [
            (self._by_column(None, run), (s := self._shown(run)) and self._by_column(s, run))
            for run in runs
        ]
        every = (1 << len(self._probes.everything)) - 1

        def fits(story: Sequence[Column]) -> int:
            return sum(
                bool(functools.reduce(int.__and__, (table[c] for c in story), every))
                or bool(own and all(own[c] & 1 for c in story))
                for table, own in masks
            )

        def merit(story: Sequence[Column]) -> tuple[bool, bool, bool, int]:
            settled = [one[0] for run in runs if len(one := self._candidates(run, story)) == 1]
            # A place that is never compared looks like a stray symbol, but in every run.
            is_legal = any(map(self._probes.deal.domain.allows, settled))
            is_shown = any(column[:2] in self._probes.revealing for column in story)
            is_credible = is_shown or self._is_borne_out(story)
            weight = sum(_weight(run, story) for run in runs)
            return len(settled) * 2 > len(runs), is_credible, is_legal, weight

        sound = sorted(
            (c for c in columns if fits([c]) * 4 >= len(runs) * 3), key=lambda c: -fits([c])
        )
        stories = []
        for first in sound:
            story = [first]
            for column in sound:
                story += (
                    [column]
                    if column != first and fits([*story, column]) * 4 >= len(runs) * 3
                    else []
                )
            stories.append(sorted(story, key=sound.index))
        best = max(map(list, dict.fromkeys(map(tuple, stories))), key=merit, default=[])
        return best, merit(best)[0]

    def _is_borne_out(self, columns: Sequence[Column]) -> bool:
        """Whether they hold too many clues to fit some secret by chance."""
        runs = [run for run in self._runs if run]
        return sum(_weight(run, columns) for run in runs) >= _ENOUGH_CLUES * max(len(runs), 1)

    def _columns(self) -> list[Column]:
        """Those with the most clues first."""
        every = {clue.column: None for run in self._runs for clue in run}
        return sorted(
            every, key=lambda column: -sum(_weight(run, [column]) for run in self._runs[:3])
        )

    def _candidates(
        self, clues: Sequence[Clue], columns: Sequence[Column], strictly: bool = False
    ) -> list[str]:
        """Two at most."""
        if (shown := self._shown(clues, columns)) and not strictly:
            return [shown]
        mask = self._fitting(clues, columns, strictly)
        mask = mask & ((1 << len(self._probes.secrets)) - 1) or mask
        lowest = (mask & -mask, (rest := mask & (mask - 1)) & -rest)
        return [self._probes.everything[bit.bit_length() - 1] for bit in lowest if bit]

    def _fitting(
        self, clues: Sequence[Clue], columns: Sequence[Column], strictly: bool = False
    ) -> int:
        """The secrets, as bits. A column that fits none of those that are left is passed over."""
        clues = [clue for clue in clues if clue.column in columns]
        if not any(clue.value for clue in clues):
            return 0
        mask, masks = (1 << len(self._probes.everything)) - 1, self._by_column(None, clues)
        for number, column in enumerate(columns):
            mask = mask & masks[column] or (0 if strictly or not number else mask)
        return mask


def _weight(clues: Iterable[Clue], columns: Sequence[Column]) -> int:
    """How many of the clues in these columns say something."""
    return sum(bool(c.value) and c.column.name != ENDS and c.column in columns for c in clues)
