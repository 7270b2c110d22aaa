"""Learns a run's secret as the one that best explains its replies to the probes.

A faulty program prints wrong clues, but as a rule in some columns only: one count may be wrong
and another right. So a few sample runs first show which columns to trust.

- If the program shows its secret, those are the columns that agree with what it shows.
- Otherwise they are the best set of columns that some one secret fits, in most runs.

After that, any run is probed until the trusted columns leave one secret. `probes.py` explains
clues, columns and masks.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.checks.model.candidates import Candidates, mask_of_first
from grader.checks.model.message import squeezed
from grader.checks.model.message_matcher import MessageMatcher
from grader.checks.model.probes import ENDS, Clue, Column, Probes
from grader.randomness.kinds import MAX_VALUES
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Transcript

_FEW_SECRETS = 256
_ENOUGH_CLUES = 8
_MAX_STOPPED_KEPT = 8
_FIRST_SAMPLES = 2
# A program that hangs in so many probes gets no more, and its other secrets stay unknown.
_MAX_RUNAWAYS = 400
_MAX_RUNS_KEPT = 20_000


class _ProbedRun:
    """The clues of a run so far. Runs with equal replies share one, as most with one secret do."""

    def __init__(self, clues: Sequence[Clue]) -> None:
        self.clues = clues
        self.after: dict[object, _ProbedRun] = {}
        """What it becomes with each reply to a further probe."""
        self.secrets: dict[tuple[Column, ...], str | None] = {}
        """The secret that it leaves, if any, for each set of columns that has been trusted."""


class _KnownRuns:
    """What has been worked out from replies to the probes. It holds for any program."""

    def __init__(self) -> None:
        self.unprobed = _ProbedRun(())
        self.count = 0
        """How many runs have grown from `unprobed`."""
        self.clues: dict[object, list[Clue]] = {}
        """The clues of each reply, since many runs share one."""
        self.agreeing: dict[tuple[_ProbedRun, ...], list[Column]] = {}
        self.consistent: dict[tuple[_ProbedRun, ...], tuple[list[Column], bool]] = {}
        """The columns that were found in each set of sample runs, in the two ways."""


class _Merit(NamedTuple):
    """How good a set of columns is to trust. Each field counts for more than those after it."""

    settles_most_runs: bool
    is_credible: bool
    gives_legal_secret: bool
    right_blanks: int
    """Minus the number of blanks that it takes to be wrong."""
    clues: int


@functools.lru_cache(maxsize=8)
def _known_runs(probes: Probes, matcher: MessageMatcher) -> _KnownRuns:
    """Returns the cache that is shared by all programs whose replies this matcher reads."""
    return _KnownRuns()


class SecretInference:
    def __init__(
        self,
        program: Program,
        probes: Probes,
        matcher: MessageMatcher,
        sample_runs: Sequence[Chance],
    ) -> None:
        """Plays the sample runs, and chooses the columns to trust."""
        self._program, self._probes, self._matcher = program, probes, matcher
        self._candidates = Candidates(probes)
        if _known_runs(probes, matcher).count > _MAX_RUNS_KEPT:
            _known_runs.cache_clear()
        self._known = _known_runs(probes, matcher)
        self._samples = dict.fromkeys(sample_runs, self._known.unprobed)
        self._runaways, self._hanging_probes = 0, set[int]()
        self._all_have_stopped = False
        self._needs_made_probes = False
        """Whether the fixed probes leave most secrets open."""
        self.games: list[Transcript] = []
        """The games of the sample runs."""
        self.stopped: list[Transcript] = []
        """Some unsteered games that crashed or ran into a limit, whatever their secret."""
        self._trusted = tuple(self._choose_columns())
        clues = (clue for run in self._sample_clues for clue in run)
        telling = {clue.probe for clue in clues if clue.column in self._trusted and clue.value}
        self._useful_probes = sorted(probe for probe in telling if probe < probes.fixed)

    def learn(self, chances: Sequence[Chance]) -> list[str | None]:
        """Returns the secret of each run, or None. A run is probed only until that is certain."""
        runs = dict.fromkeys(chances, self._known.unprobed)

        @functools.cache
        def secret_of(run: _ProbedRun) -> str | None:
            if self._trusted not in run.secrets:
                run.secrets[self._trusted] = self._candidates.only_one(run.clues, self._trusted)
            return run.secrets[self._trusted]

        for probe in sorted(self._useful_probes, key=lambda one: one in self._hanging_probes):
            if probe >= self._probes.main and self._needs_made_probes:
                continue
            wanted = [(chance, probe) for chance, run in runs.items() if secret_of(run) is None]
            for game in self._play(wanted, runs):
                is_stopped = game.ending.is_abnormal and not game.game.chance.draws
                if is_stopped and len(self.stopped) < _MAX_STOPPED_KEPT:
                    self.stopped.append(game)
        self._play_made_probes(runs, self._trusted)
        return [secret_of(runs[chance]) for chance in chances]

    def likeliest(self, chance: Chance) -> str:
        """Returns a secret for a sample run whose clues fit no one, going by the earliest clues."""
        return self._candidates.likeliest(self._samples[chance].clues)

    def later_secret(self, chance: Chance) -> tuple[str, str] | None:
        """Returns a first move, and the secret that the next replies fit whatever that move was."""
        if any(column.blank and not column.is_early for column in self._trusted):
            return None  # Later replies fit the first secret.
        probes = self._probes
        singles = [at for at, moves in enumerate(probes.moves[: probes.fixed]) if len(moves) == 1]
        firsts = [probes.moves[at] for at in singles if at >= probes.main][:2]
        secrets = set[str]()
        for first in firsts:
            planned = [probes.game(probe, chance, first) for probe in singles]
            clues: list[Clue] = []
            for probe, game in zip(singles, self._program.play_all(planned, False), strict=True):
                clues += self._read_clues(probe, game, skipped=1)
            found = self._candidates.only_one(clues, self._trusted, strictly=True)
            is_sure = _count_clues(clues, self._trusted) >= _ENOUGH_CLUES
            secrets.add(found if found and is_sure else "")
        secret = secrets.pop() if len(secrets) == 1 else ""
        return (firsts[0][0], secret) if probes.deal.domain.allows(secret) else None

    # Choosing the columns to trust

    @property
    def _sample_clues(self) -> list[Sequence[Clue]]:
        return [run.clues for run in self._samples.values()]

    def _choose_columns(self) -> list[Column]:
        """Probes the sample runs until some columns settle most of them. Returns those, if any."""
        probes = self._probes
        self._play_samples(range(probes.main))
        columns = self._agreeing_with_shown()
        if columns and len(probes.secrets) > _FEW_SECRETS:
            return columns
        columns, settles = self._best_consistent_columns()
        if not (settles and self._has_enough_clues(columns)):
            self._play_samples(range(probes.main, probes.fixed))
            columns, settles = self._best_consistent_columns()
        if not settles:
            self._needs_made_probes = True
            self.games += self._play_made_probes(self._samples, columns)
            columns, settles = self._best_consistent_columns()
        return columns if settles else []

    def _agreeing_with_shown(self) -> list[Column]:
        """Returns the columns that fit the secrets shown, if they are enough to bear those out."""
        if (runs := tuple(self._samples.values())) not in self._known.agreeing:
            self._known.agreeing[runs] = self._find_agreeing()
        return self._known.agreeing[runs]

    def _find_agreeing(self) -> list[Column]:
        shown = [
            (secret, run) for run in self._sample_clues if (secret := self._candidates.shown(run))
        ]
        if not _is_most(len(shown), len(self._samples)):
            return []
        tables = [self._candidates.masks_by_column(secret, run) for secret, run in shown]
        columns = [one for one in self._columns() if all(_fits(masks, one) for masks in tables)]
        others = [one for one in columns if not self._probes.is_revealing(one)]
        support = sum(_count_clues(run, others) for run in dict(shown).values())
        return columns if support >= _ENOUGH_CLUES * 2 else []

    def _best_consistent_columns(self) -> tuple[list[Column], bool]:
        """Returns the best columns that can all be true at once, and whether they settle most runs."""
        if (runs := tuple(self._samples.values())) not in self._known.consistent:
            self._known.consistent[runs] = self._find_consistent()
        return self._known.consistent[runs]

    def _find_consistent(self) -> tuple[list[Column], bool]:
        runs = [run for run in self._sample_clues if run]
        if not any(clue.value for run in runs for clue in run):
            return [], False
        tables = [self._tables_of(run) for run in runs]
        everything = mask_of_first(len(self._probes.everything))

        def runs_that_fit(columns: Sequence[Column]) -> int:
            count = 0
            for masks, of_shown in tables:
                left = everything
                for column in columns:
                    left &= masks[column]
                if left or (of_shown and all(_fits(of_shown, one) for one in columns)):
                    count += 1
            return count

        every = self._columns()
        sound = [one for one in every if _is_most(runs_that_fit([one]), len(runs))]
        sound.sort(key=lambda one: -runs_that_fit([one]))
        # From each sound column, a set is grown by every other that it can bear.
        consistent: list[list[Column]] = []
        for first in sound:
            columns = [first]
            for other in sound:
                if other != first and _is_most(runs_that_fit([*columns, other]), len(runs)):
                    columns.append(other)
            columns.sort(key=sound.index)
            if columns not in consistent:
                consistent.append(columns)
        best = max(consistent, key=lambda one: self._merit(one, every, runs), default=[])
        return best, self._merit(best, every, runs).settles_most_runs

    def _tables_of(
        self, clues: Sequence[Clue]
    ) -> tuple[Mapping[Column, int], Mapping[Column, int] | None]:
        """Returns a run's masks for all secrets, and those for the secret that it shows, if any."""
        shown = self._candidates.shown(clues)
        masks = self._candidates.masks_by_column(None, clues)
        return masks, self._candidates.masks_by_column(shown, clues) if shown else None

    def _merit(
        self, columns: Sequence[Column], every: Sequence[Column], runs: Sequence[Sequence[Clue]]
    ) -> _Merit:
        """Returns the merit of trusting `columns`, out of `every` column that the runs have."""
        secrets = (self._candidates.only_one(run, columns) for run in runs)
        settled = [secret for secret in secrets if secret is not None]
        is_shown = any(map(self._probes.is_revealing, columns))
        is_credible = is_shown or self._has_enough_clues(columns)
        # A place that is never compared looks like a stray symbol, but in every run.
        is_legal = any(map(self._probes.deal.domain.allows, settled))
        # Few wrong messages are likelier than many, however often those few are printed.
        wrong = {(one.name, one.blank) for one in every if one not in columns}
        clues = sum(_count_clues(run, columns) for run in runs)
        return _Merit(len(settled) * 2 > len(runs), is_credible, is_legal, -len(wrong), clues)

    def _has_enough_clues(self, columns: Sequence[Column]) -> bool:
        """Says whether the columns hold too many clues to fit some secret by chance."""
        runs = [run for run in self._sample_clues if run]
        return sum(_count_clues(run, columns) for run in runs) >= _ENOUGH_CLUES * max(len(runs), 1)

    def _columns(self) -> list[Column]:
        """Returns the columns of the sample runs, those with the most clues first."""
        runs = self._sample_clues
        every = dict.fromkeys(clue.column for run in runs for clue in run)
        return sorted(every, key=lambda one: -sum(_count_clues(run, [one]) for run in runs[:3]))

    # Playing probes

    def _play_samples(self, probes: Iterable[int]) -> None:
        for probe in probes:
            wanted = [(chance, probe) for chance in self._samples]
            games = self._play(wanted[:_FIRST_SAMPLES], self._samples)
            # Once a probe has stopped every run, two show well enough whether the next does.
            if not (self._all_have_stopped and self._stop_with_no_clue(probe, games)):
                games += self._play(wanted[_FIRST_SAMPLES:], self._samples)
                self._all_have_stopped = self._stop_with_no_clue(probe, games)
            if any(game.ending.is_runaway for game in games):
                self._hanging_probes.add(probe)
            self.games += games

    def _stop_with_no_clue(self, probe: int, games: Sequence[Transcript]) -> bool:
        """Says whether each game crashed or ran away before a reply to a move said anything."""
        if not all(game.ending.is_abnormal for game in games):
            return False
        clues = (clue for game in games for clue in self._read_clues(probe, game))
        return not any(clue.turn and clue.value for clue in clues)

    def _play(
        self, wanted: Sequence[tuple[Chance, int]], runs: dict[Chance, _ProbedRun]
    ) -> list[Transcript]:
        """Plays a probe in each of some runs, and adds its clues to them."""
        if self._runaways >= _MAX_RUNAWAYS:
            return []
        planned = [self._probes.game(probe, chance) for chance, probe in wanted]
        games = self._program.play_all(planned, False)
        self._runaways += sum(game.ending.is_runaway for game in games)
        for (chance, probe), game in zip(wanted, games, strict=True):
            run, key = runs[chance], (probe, game.outputs, game.ending)
            if key not in run.after:
                run.after[key] = _ProbedRun((*run.clues, *self._read_clues(probe, game)))
                self._known.count += 1
            runs[chance] = run.after[key]
        return games

    def _play_made_probes(
        self, runs: dict[Chance, _ProbedRun], columns: Sequence[Column]
    ) -> list[Transcript]:
        """Has probes made for each run, and plays them for as long as that leaves fewer secrets."""
        if len(self._probes.secrets) > MAX_VALUES:
            return []
        names = frozenset(column.name for column in columns)

        @functools.cache
        def probe_for(run: _ProbedRun) -> int | None:
            if self._candidates.shown(run.clues, columns):
                return None
            mask = self._candidates.mask(run.clues, columns)
            return self._probes.telling_apart(mask, names) if mask.bit_count() > 1 else None

        games, tried = list[Transcript](), set[tuple[Chance, int]]()
        while True:
            wanted = []
            for chance, run in runs.items():
                if (probe := probe_for(run)) and (chance, probe) not in tried:
                    wanted.append((chance, probe))
            if not wanted:
                return games
            tried.update(wanted)
            games += self._play(wanted, runs)

    def _read_clues(self, probe: int, game: Transcript, skipped: int = 0) -> Iterator[Clue]:
        """Yields the clues of a probe's game, in which `skipped` other moves came first."""
        has_exited = game.ending is Ending.EXITED
        is_unfinished = game.ending.is_abnormal or game.ending is Ending.CUT_SHORT
        outputs = game.outputs[len(self._probes.deal.opening) + skipped :]
        while len(outputs) > 1 and has_exited and not outputs[-1].strip():
            outputs = outputs[:-1]  # A closing pause swallowed a move.
        for turn, output in enumerate(outputs):
            if skipped and turn == 0:
                continue
            is_last = turn == len(outputs) - 1
            key = probe, turn, output, is_last and is_unfinished, is_last and has_exited
            if key not in self._known.clues:
                self._known.clues[key] = [*self._clues_in_reply(*key)]
            yield from self._known.clues[key]

    def _clues_in_reply(
        self, probe: int, turn: int, output: bytes, is_unfinished: bool, has_exited: bool
    ) -> Iterator[Clue]:
        # Of a message's matches, the last that is alone on its line counts.
        matches = sorted(self._matcher.read(output).matches, key=lambda one: one.is_alone)
        by_name = {one.name: one for one in matches}
        for name, match in by_name.items():
            for blank, value in match.values.items():
                yield Clue(probe, turn, Column.at(turn, name, blank), squeezed(value))
        if is_unfinished:
            return  # What is absent may have been about to come.
        names = {*by_name, ENDS} if has_exited else set(by_name)
        for name in self._probes.bare_messages:
            yield Clue(probe, turn, Column.at(turn, name, ""), name in names)


def _count_clues(clues: Iterable[Clue], columns: Sequence[Column]) -> int:
    """Counts the clues in these columns that say something."""
    return sum(
        bool(clue.value) and clue.column.name != ENDS and clue.column in columns for clue in clues
    )


def _fits(masks_of_one_secret: Mapping[Column, int], column: Column) -> bool:
    """Says whether a column's clues fit the one secret that these masks were made for."""
    return bool(masks_of_one_secret[column] & 1)


def _is_most(part: int, whole: int) -> bool:
    """Says whether it is three quarters or more."""
    return part * 4 >= whole * 3
