"""The engine's `Program`: chooses between bulk play and the terminal, and rations their time."""

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.run.build import Build
from grader.run.bulk import BulkPlayer
from grader.run.executable import Executable
from grader.run.harness import Signature
from grader.run.transcript import Ending, Game, Transcript
from grader.run.watchdog import Allowance, Budget
from grader.run.wire import Layout, Unsuited

_BATCH_CPU_SECONDS = 3.0
# After this much in all, batches get little time, however many a referee asks for.
_TOTAL_CPU_SECONDS = 8.0
_LAST_BATCH_SECONDS = 0.25
_MAX_RUNAWAYS_IN_A_BATCH = 6
_LEAST_SECONDS = 0.04
_SECONDS_FOR_MORE_RUNAWAYS = 1.4
_AMPLE_SECONDS = 3600.0
_TIME_LIMITS = (Ending.CPU_LIMIT, Ending.WALL_LIMIT)
_CALIBRATION_MOVES = 10
_MAX_BULK_SURPRISES = 3
_SANITIZER_ERROR = re.compile(rb"ERROR: \w+Sanitizer|runtime error: ")


@dataclasses.dataclass
class Patience:
    """Shared by a submission's builds. After a runaway, games get less than the time limit.

    That only saves time: a game that costs a mark has always had the whole limit.
    """

    runaways: int = 0
    is_rationed: bool = True

    def share(self, seconds: float, least: float) -> float:
        """What is left of a limit. The shares after the first add up to less than the limit."""
        if not (self.runaways and self.is_rationed):
            return seconds
        return min(seconds, max(seconds * 0.25 * 0.6 ** (self.runaways - 1), least))


class Runner(contextlib.AbstractContextManager["Runner"]):
    """Runs the plain build, unless given another `path`."""

    def __init__(
        self,
        build: Build,
        path: Path | None = None,
        patience: Patience | None = None,
        *,
        sanitized: bool = False,
        use_bulk: bool = True,
    ) -> None:
        self.patience = patience or Patience()
        self.played: list[Transcript] = []
        """The games to play again under the sanitizers."""
        self.has_disagreed = False
        """Some game went otherwise at the terminal than in bulk."""
        self.was_hurried = False
        """Some game ran out of its share of the time limit, but ends within the whole."""
        self._timed_out: dict[Game, Transcript] = {}
        """Games, up to their last move made, that ran out of the whole limit."""
        self._executable = Executable(build, path or build.executable, sanitized)
        self._build = build
        self._least_seconds = _LEAST_SECONDS + build.language.start_seconds
        self._most_runaways = max(int(_SECONDS_FOR_MORE_RUNAWAYS / self._least_seconds), 4)
        self._surprises = 0 if use_bulk and build.language.plays_in_bulk else _MAX_BULK_SURPRISES
        self._bulk: BulkPlayer | None = None
        self._serving = contextlib.ExitStack()
        self._calibrated = sanitized
        self.at_terminal: dict[Game, Transcript] = {}
        self._cpu_seconds = 0.0

    def __exit__(self, *_: object) -> None:
        self._close_bulk()

    @property
    def functions(self) -> Mapping[str, Signature]:
        return self._build.exposed.functions if self._player() else {}

    @property
    def variables(self) -> Mapping[str, Layout]:
        player = self._player()
        return player.names.layouts if player else {}

    @property
    def plays_in_bulk(self) -> bool:
        return self._surprises < _MAX_BULK_SURPRISES

    def play(self, game: Game) -> Transcript:
        if game not in self.at_terminal:
            self.at_terminal[game] = self._play_at_terminal(game, Budget(float("inf")))
            self.played.append(self.at_terminal[game])
        return self.at_terminal[game]

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        self._calibrate(games)
        is_spent = self._cpu_seconds >= _TOTAL_CPU_SECONDS
        usual = _LAST_BATCH_SECONDS if is_spent else _BATCH_CPU_SECONDS
        # Starting a process for each game is our cost, not the program's slowness.
        budget = Budget(usual + self._build.language.start_seconds * len(games))
        done: list[Transcript] = []
        enough = min(self.patience.runaways + _MAX_RUNAWAYS_IN_A_BATCH, self._most_runaways)
        while len(done) < len(games) and budget.seconds > 0 and self.patience.runaways < enough:
            self._play_some(games[len(done) :], budget, done)
            if done and _SANITIZER_ERROR.search(done[-1].sanitizer_report):
                break
        self._cpu_seconds += max(usual - budget.seconds, 0)
        self.played += [t for t in done if check_memory or t.ending is Ending.CRASHED]
        return done + [Transcript(game, (), Ending.CUT_SHORT) for game in games[len(done) :]]

    def play_in_full(self, game: Game, in_bulk: bool = False) -> Transcript:
        """With the whole time limit, whatever earlier games took."""
        if in_bulk:
            self._calibrate([game])
        for length in range(len(game.moves) + 1) if self._timed_out else ():
            if known := self._timed_out.get(replace(game, moves=game.moves[:length])):
                return replace(known, game=game)
        if game in self.at_terminal and self.at_terminal[game].ending not in _TIME_LIMITS:
            return self.at_terminal[game]
        done: list[Transcript] = []
        was_rationed, self.patience.is_rationed = self.patience.is_rationed, False
        if in_bulk or game.needs_harness:
            self._play_some([game], Budget(_AMPLE_SECONDS), done)
        if not (done and (game.needs_harness or done[0].ending is not Ending.CUT_SHORT)):
            done = [self._play_at_terminal(game, Budget(float("inf")))]
            self.at_terminal[game] = done[0]
        self.patience.is_rationed = was_rationed
        self.played += done
        return done[0]

    def confirm(self, transcript: Transcript) -> None:
        if transcript.ending in _TIME_LIMITS:
            made = replace(transcript.game, moves=transcript.moves)
            in_full = self.play_in_full(transcript.game if made.steps else made)
            self.was_hurried |= not (
                in_full.ending.is_runaway or in_full.ending is Ending.CUT_SHORT
            )
        if not transcript.game.needs_harness and transcript.ending is not Ending.CUT_SHORT:
            self.has_disagreed |= not _alike(self.play(transcript.game), transcript)

    def _play_some(self, games: Sequence[Game], budget: Budget, done: list[Transcript]) -> None:
        quick = list(itertools.takewhile(lambda game: not game.needs_terminal, games))
        if quick and (player := self._player()):
            before = len(done)
            try:
                player.play(quick, self._allowance(), budget, done)
                self._count_runaways(done[before:])
                return
            except Unsuited:
                self._surprises += 1
                self._close_bulk()
                games = games[len(done) - before :]
        if games and games[0].needs_harness:
            done.append(Transcript(games[0], (), Ending.CUT_SHORT))
        elif games:
            done.append(self._play_at_terminal(games[0], budget))

    def _calibrate(self, games: Sequence[Game]) -> None:
        """Bulk play is trusted only once it has given the terminal's transcript."""
        plain = (game for game in games if not (game.needs_harness or game.needs_terminal))
        if self._calibrated or (whole := next(plain, None)) is None:
            return
        self._calibrated = True
        real = self.play(replace(whole, moves=whole.moves[:_CALIBRATION_MOVES]))
        quick = self.play_all([real.game], check_memory=False)[0]
        if self._surprises or not _alike(real, quick):
            self._surprises = _MAX_BULK_SURPRISES
            self._close_bulk()
            self.played = list(self.at_terminal.values())

    def _player(self) -> BulkPlayer | None:
        if self._bulk is None and self.plays_in_bulk:
            try:
                self._bulk = self._serving.enter_context(self._executable.serve(self._allowance()))
            except Unsuited:
                self._surprises = _MAX_BULK_SURPRISES
        return self._bulk

    def _close_bulk(self) -> None:
        self._serving.close()
        self._bulk = None

    def _play_at_terminal(self, game: Game, budget: Budget) -> Transcript:
        transcript = self._executable.play(game, self._allowance(), budget)
        self._count_runaways([transcript])
        return transcript

    def _count_runaways(self, played: Sequence[Transcript]) -> None:
        for one in (one for one in played if one.ending.is_runaway):
            if one.ending in _TIME_LIMITS and self.patience.share(1, 0) == 1:
                self._timed_out[replace(one.game, moves=one.moves)] = one
            self.patience.runaways += 1

    def _allowance(self) -> Allowance:
        limits, share = self._build.spec.limits, self.patience.share
        return self._executable.allowance(
            share(limits.cpu_seconds, self._least_seconds),
            share(limits.wall_seconds, self._least_seconds),
        )


def _alike(one: Transcript, other: Transcript) -> bool:
    if Ending.CUT_SHORT in (one.ending, other.ending) or one.ending.is_runaway:
        shared = max(min(len(one.outputs), len(other.outputs)) - 1, 0)
        return one.outputs[:shared] == other.outputs[:shared]
    return (one.outputs, one.ending) == (other.outputs, other.ending)
