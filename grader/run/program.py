"""A built program, as a referee sees it: something that plays games."""

import contextlib
import dataclasses
import itertools
import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.run.build import Build
from grader.run.bulk import BulkPlayer
from grader.run.harness import Signature
from grader.run.process import Command
from grader.run.terminal import play_at_terminal
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.run.watchdog import Allowance, Budget
from grader.run.wire import Layout, Unsuited

BATCH_CPU_SECONDS = 3.0
# After this much in all, batches get little time, however many a referee asks for.
TOTAL_CPU_SECONDS = 8.0
_LAST_BATCH_SECONDS = 0.25
MAX_RUNAWAYS_IN_A_BATCH = 6
_LEAST_SECONDS = 0.04
_SECONDS_FOR_MORE_RUNAWAYS = 1.4
_CALIBRATION_MOVES = 10
_MAX_BULK_SURPRISES = 3
_SANITIZER_ERROR = re.compile(rb"ERROR: \w+Sanitizer|runtime error: ")
_SANITIZER_OPTIONS = "symbolize=0:detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=16:malloc_context_size=0:detect_odr_violation=0"


@dataclasses.dataclass
class Patience:
    """Shared by a submission's builds. Only its first runaway is given the whole time limit."""

    runaways: int = 0

    def share(self, seconds: float, least: float) -> float:
        """What is left of a limit. The shares after the first add up to less than the limit."""
        return (
            min(seconds, max(seconds * 0.25 * 0.6 ** (self.runaways - 1), least))
            if self.runaways
            else seconds
        )


class Program(contextlib.ExitStack):
    def __init__(
        self,
        build: Build,
        executable: Path,
        patience: Patience | None = None,
        sanitized: bool = False,
        use_bulk: bool = True,
    ) -> None:
        super().__init__()
        self._build, self._executable, self._sanitized = build, executable, sanitized
        self._patience = patience or Patience()
        self._least_seconds = _LEAST_SECONDS + build.language.start_seconds
        self._most_runaways = max(int(_SECONDS_FOR_MORE_RUNAWAYS / self._least_seconds), 4)
        self._surprises = 0 if use_bulk and build.language.plays_in_bulk else _MAX_BULK_SURPRISES
        self._bulk: BulkPlayer | None = None
        self._calibrated = sanitized
        self._at_terminal: dict[Game, Transcript] = {}
        self._played: list[Transcript] = []
        self._disagreed = False
        self._cpu_seconds = 0.0
        self.callback(self._close_bulk)

    @property
    def functions(self) -> Mapping[str, Signature]:
        """The spec's harness functions that can be watched in this program."""
        return self._build.exposed.functions if self._player() else {}

    @property
    def variables(self) -> Mapping[str, Layout]:
        """The spec's harness variables that can be read and set in this program."""
        player = self._player()
        return player.names.layouts if player else {}

    @property
    def _has_run_away_too_often(self) -> bool:
        return self._patience.runaways >= self._most_runaways

    def play(self, game: Game) -> Transcript:
        """Plays one game at a real terminal."""
        if game not in self._at_terminal:
            self._at_terminal[game] = self._play_at_terminal(game, Budget(float("inf")))
            self._played.append(self._at_terminal[game])
        return self._at_terminal[game]

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        """Plays many games quickly, and records calls of watched functions where it can.

        Games that a slow or runaway program leaves no time for end as `CUT_SHORT`. With
        `check_memory`, the games are played again later under the sanitizers.
        """
        self._calibrate(games)
        # Starting a process for each game is our cost, not the program's slowness.
        usual = BATCH_CPU_SECONDS if self._cpu_seconds < TOTAL_CPU_SECONDS else _LAST_BATCH_SECONDS
        budget = Budget(usual + self._build.language.start_seconds * len(games))
        done: list[Transcript] = []
        enough = min(self._patience.runaways + MAX_RUNAWAYS_IN_A_BATCH, self._most_runaways)
        while len(done) < len(games) and budget.seconds > 0 and self._patience.runaways < enough:
            self._play_some(games[len(done) :], budget, done)
            if done and _SANITIZER_ERROR.search(done[-1].sanitizer_report):
                break
        self._cpu_seconds += max(usual - budget.seconds, 0)
        self._played += [t for t in done if check_memory or t.ending is Ending.CRASHED]
        return done + [Transcript(game, (), Ending.CUT_SHORT) for game in games[len(done) :]]

    def _play_some(self, games: Sequence[Game], budget: Budget, done: list[Transcript]) -> None:
        quick = list(itertools.takewhile(lambda game: not game.needs_terminal, games))
        if quick and (player := self._player()):
            before = len(done)
            try:
                player.play(quick, self._allowance(), budget, done)
                self._patience.runaways += sum(t.ending.is_runaway for t in done[before:])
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
        whole = next(
            (game for game in games if not (game.needs_harness or game.needs_terminal)), None
        )
        if self._calibrated or whole is None:
            return
        self._calibrated = True
        real = self.play(replace(whole, moves=whole.moves[:_CALIBRATION_MOVES]))
        quick = self.play_all([real.game], check_memory=False)[0]
        if self._surprises or not _alike(real, quick):
            self._surprises = _MAX_BULK_SURPRISES
            self._close_bulk()

    def confirm(self, transcript: Transcript) -> None:
        """Replays a game at a terminal. If it goes otherwise there, all play is redone there."""
        if not transcript.game.needs_harness and transcript.ending is not Ending.CUT_SHORT:
            self._disagreed |= not _alike(self.play(transcript.game), transcript)

    def _player(self) -> BulkPlayer | None:
        if self._bulk is None and self._surprises < _MAX_BULK_SURPRISES:
            command = self._command(Chance(), self._scratch(self), GRADER_BULK="1")
            try:
                exposed = self._build.exposed
                self._bulk = BulkPlayer(command, exposed, self._allowance(), self._sanitized)
            except Unsuited:
                self._surprises = _MAX_BULK_SURPRISES
        return self._bulk

    def _close_bulk(self) -> None:
        if self._bulk is not None:
            self._bulk.close()
            self._bulk = None

    def _play_at_terminal(self, game: Game, budget: Budget) -> Transcript:
        with contextlib.ExitStack() as stack:
            scratch, allowance = self._scratch(stack), self._allowance()
            for name, data in game.files:
                (scratch / name).write_bytes(data)
            command = self._command(game.chance, scratch, GRADER_MOVES="1")
            transcript = play_at_terminal(
                dataclasses.replace(command, arguments=[*command.arguments, *game.arguments]),
                game,
                dataclasses.replace(
                    allowance, output_bytes=allowance.output_bytes + game.output_room
                ),
                budget,
                exact=self._build.workshop.exact_waiting,
                capture_errors=self._sanitized,
            )
            written = tuple(_read_written(scratch / name) for name in game.wanted_files)
            transcript = replace(transcript, files=written)
        self._patience.runaways += transcript.ending.is_runaway
        return transcript

    def _scratch(self, owner: contextlib.ExitStack) -> Path:
        folder = tempfile.mkdtemp(dir=self._build.folder.parent)
        owner.callback(shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    def _allowance(self) -> Allowance:
        limits = self._build.spec.limits
        cpu, wall = (
            self._patience.share(s, self._least_seconds)
            for s in (limits.cpu_seconds, limits.wall_seconds)
        )
        # The sanitizers' own bookkeeping is not the student's doing.
        memory_mb = limits.memory_mb * 5 // 4 + 64 if self._sanitized else limits.memory_mb
        return Allowance(cpu, wall, memory_mb << 20, limits.file_kb << 10, limits.output_kb << 10)

    def _command(self, chance: Chance, scratch: Path, **mode: str) -> Command:
        workshop, limits = self._build.workshop, self._build.spec.limits
        # The watchdog holds the limit itself; this is for when it cannot run in time.
        backstop = 8 * limits.memory_mb << 20
        environment = {**workshop.environment, **chance_environment(chance), **mode}
        environment |= self._build.settings
        if self._sanitized:
            environment |= dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), _SANITIZER_OPTIONS)
            environment["GRADER_MEMORY"] = str(backstop)
        return Command(
            launcher=workshop.toolchain.launcher,
            arguments=self._build.command(Path(os.path.relpath(self._executable, scratch))),
            folder=scratch,
            environment=environment,
            user=workshop.user,
            readable=workshop.also_reading(self._executable, *self._build.reads),
            processes=limits.processes + ("GRADER_BULK" in mode),
            file_bytes=limits.file_kb << 10,
            # Sanitizers and other languages' runtimes reserve far more than they use.
            data_bytes=backstop * (self._build.language.plays_in_bulk and not self._sanitized),
        )


def _read_written(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and not path.is_symlink() else None
    except OSError:
        return None


def chance_environment(chance: Chance) -> dict[str, str]:
    return {
        "GRADER_SEED": str(chance.seed % 2**64),
        "GRADER_DRAWS": " ".join(map(str, chance.draws)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


def _alike(one: Transcript, other: Transcript) -> bool:
    if Ending.CUT_SHORT in (one.ending, other.ending) or one.ending.is_runaway:
        shared = max(min(len(one.outputs), len(other.outputs)) - 1, 0)
        return one.outputs[:shared] == other.outputs[:shared]
    return (one.outputs, one.ending) == (other.outputs, other.ending)
