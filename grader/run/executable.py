"""One of a build's executables, and the folder, environment and limits that it is started with."""

import contextlib
import dataclasses
import functools
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.run.build import Build
from grader.run.bulk import BulkPlayer
from grader.run.process import Command
from grader.run.terminal import play_at_terminal
from grader.run.transcript import Chance, Game, Transcript
from grader.run.watchdog import BLOCK_BYTES, Allowance, Budget

_SANITIZER_OPTIONS = (
    "symbolize=0:detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=16:"
    "malloc_context_size=0:detect_odr_violation=0:"
    "detect_stack_use_after_return=1:max_uar_stack_size_log=16"
)


@dataclasses.dataclass(frozen=True)
class Executable:
    build: Build
    path: Path
    is_sanitized: bool

    @functools.cached_property
    def _given_bytes(self) -> int:
        sizes = ((self.build.folder / name).stat().st_size for name in self.build.beside)
        return sum(size + 2 * BLOCK_BYTES for size in sizes)

    def allowance(self, cpu_seconds: float, wall_seconds: float) -> Allowance:
        limits = self.build.spec.limits
        # The sanitizers' own bookkeeping is not the student's doing.
        memory_mb = limits.memory_mb * 5 // 4 + 64 if self.is_sanitized else limits.memory_mb
        sizes = memory_mb << 20, (limits.file_kb << 10) + self._given_bytes, limits.output_kb << 10
        return Allowance(cpu_seconds, wall_seconds, *sizes)

    def play(self, game: Game, allowance: Allowance, budget: Budget) -> Transcript:
        """At a terminal, in a folder of its own."""
        room = allowance.output_bytes + game.output_room
        given = sum(len(data) + BLOCK_BYTES for _, data in game.files)
        with self.folder_for(game) as scratch:
            transcript = play_at_terminal(
                self._command(scratch, game.chance, game.arguments),
                game,
                dataclasses.replace(
                    allowance, output_bytes=room, file_bytes=allowance.file_bytes + given
                ),
                budget,
                exact=self.build.workshop.exact_waiting,
                asides=self.build.reading.asides,
                capture_errors=self.is_sanitized,
            )
            written = tuple(_read_written(scratch / name) for name in game.wanted_files)
        return replace(transcript, files=written)

    @contextlib.contextmanager
    def serve(self, allowance: Allowance) -> Iterator[BulkPlayer]:
        with self.folder_for(Game()) as scratch:
            command = self._command(scratch, Chance(), (), in_bulk=True)
            with BulkPlayer(command, self.build.exposed, allowance, self.is_sanitized) as player:
                yield player

    @contextlib.contextmanager
    def folder_for(self, game: Game) -> Iterator[Path]:
        """A new one, laid out as the student's own is, with the game's files beside the program."""
        folder, user = (
            Path(tempfile.mkdtemp(dir=self.build.folder.parent)),
            self.build.workshop.user,
        )
        try:
            for name in self.build.beside:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.build.folder / name, folder / name)
            for name, data in game.files:
                (folder / name).write_bytes(data)
            for path in folder.rglob("*") if user else ():
                os.chown(path, user, user)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _command(
        self, scratch: Path, chance: Chance, arguments: Sequence[str], in_bulk: bool = False
    ) -> Command:
        build, workshop, limits = self.build, self.build.workshop, self.build.spec.limits
        # The watchdog holds the limit itself; this is for when it cannot run in time.
        backstop = 8 * limits.memory_mb << 20
        environment = workshop.environment | chance_environment(chance)
        environment |= {
            "GRADER_BULK" if in_bulk else "GRADER_MOVES": "1"
        } | build.reading.environment
        if self.is_sanitized:
            environment |= dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), _SANITIZER_OPTIONS)
            environment["GRADER_MEMORY"] = str(backstop)
        return Command(
            launcher=workshop.toolchain.launcher,
            arguments=[*build.command(Path(os.path.relpath(self.path, scratch))), *arguments],
            folder=scratch,
            environment=environment,
            user=workshop.user,
            readable=workshop.also_reading(self.path, *build.reads),
            processes=limits.processes + in_bulk,
            name=build.name,
            file_bytes=(limits.file_kb << 10) + self._given_bytes,
            # Sanitizers and other languages' runtimes reserve far more than they use.
            data_bytes=backstop if build.language.plays_in_bulk and not self.is_sanitized else 0,
        )


def chance_environment(chance: Chance) -> dict[str, str]:
    return {
        "GRADER_SEED": str(chance.seed % 2**64),
        "GRADER_DRAWS": " ".join(map(str, chance.draws)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


def _read_written(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and not path.is_symlink() else None
    except OSError:
        return None
