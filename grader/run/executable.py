"""A program that is ready to run, and the folder, environment and limits that it is started with."""

import contextlib
import dataclasses
import functools
import math
import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from grader.run.bulk import BulkServer
from grader.run.machine import Access, Machine
from grader.run.options import PlayOptions
from grader.run.process import Launch
from grader.run.terminal import Terminal, WaitDetection
from grader.run.transcript import CLOSING_PRESSES, Chance, Ending, Game, Transcript
from grader.run.watchdog import BLOCK_BYTES, Budget, TurnLimits
from grader.run.watched import Exposed
from grader.spec.model import Limits
from grader.spec.project_paths import EMPTY_FOLDER


@dataclasses.dataclass(frozen=True)
class Executable:
    """A built program, and what its language's runtime can do."""

    machine: Machine
    limits: Limits
    access: Access
    command: Sequence[str]
    folder: Path
    """The build's. Each game's own is made beside it."""
    files: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """What each game gets a copy of: by its name there, its name in `folder`."""
    homes: Sequence[str] = (".",)
    """The folders in which the program may look for a game's files."""
    name: str = ""
    """Its `argv[0]`, if that is not the command's first word."""
    environment: Mapping[str, str] = dataclasses.field(default_factory=dict)
    server: Literal["none", "checked", "trusted"] = "none"
    """Whether it can play in bulk, and whether a terminal must confirm what it says there."""
    notices: Literal["", "start", "all"] = ""
    """Which its runtime sends at a terminal. With "start", it leaves the input's stream alone."""
    tells_every_wait: bool = False
    """Only its notices say that it waits, so the kernel need not be asked. Any other read is a hang."""
    writes_files: bool = False
    """A trusted server's folder must then be laid out afresh for each game."""
    start_seconds: float = 0
    """CPU time that it needs before it has done anything."""
    load_seconds: float = 0
    """Time that its runtime may take to load libraries. A turn's time starts after that."""
    runtime_memory_mb: int = 0
    runtime_threads: int = 0
    """What its runtime takes, which is not the student's doing."""
    caps_memory: bool = True
    """False where the runtime reserves far more than it uses."""
    is_sanitized: bool = False
    crash_status: int | None = None
    """The exit status by which its runtime reports an uncaught error."""
    describe_crash: Callable[[Transcript], str] = lambda transcript: ""
    exposed: Exposed = dataclasses.field(default_factory=Exposed)
    workspace_temporary: str = ""
    """If its folder is a workspace, the folder in that, among `files`, for temporary files."""
    has_own_tmp: bool = False
    """That folder is its /tmp too."""

    def turn_limits(self, cpu_seconds: float, wall_seconds: float) -> TurnLimits:
        limits = self.limits
        memory_bytes = (limits.memory_mb + self.runtime_memory_mb) << 20
        return TurnLimits(
            cpu_seconds, wall_seconds, memory_bytes, self._file_bytes, limits.output_kb << 10
        )

    def play(
        self, game: Game, options: PlayOptions, turn_limits: TurnLimits, budget: Budget
    ) -> Transcript:
        """Plays one game at a terminal."""
        with self.open(game, options, turn_limits, budget) as (_, finish):
            return finish()

    @contextlib.contextmanager
    def open(
        self,
        game: Game,
        options: PlayOptions,
        turn_limits: TurnLimits,
        budget: Budget | None = None,
    ) -> Iterator[tuple[Terminal, Callable[[], Transcript]]]:
        """Starts the program in a folder of its own. Gives its terminal, and the way to finish."""
        detection = WaitDetection(bool(self.notices), self.machine.exact_waiting)
        if self.tells_every_wait:
            detection = WaitDetection(has_notices=True, asks_kernel=False, can_wait=False)
        with (
            self.folder_for(game) as scratch,
            Terminal(
                self._command(scratch, game, options),
                game,
                self.turn_limits_for(game, turn_limits),
                detection=detection,
                extra_prompts=options.extra_prompts,
                capture_errors=self.is_sanitized,
                load_seconds=self.load_seconds,
            ) as terminal,
        ):
            yield (
                terminal,
                lambda: self.completed(terminal.play(budget or Budget(math.inf)), scratch),
            )

    def turn_limits_for(self, game: Game, usual: TurnLimits) -> TurnLimits:
        """Returns the usual limits, with room for what the game gives and expects."""
        given = sum(len(data) + BLOCK_BYTES for _, data in game.files) * len(self.homes)
        return dataclasses.replace(
            usual,
            output_bytes=usual.output_bytes + game.output_room,
            file_bytes=usual.file_bytes + given + game.file_room,
        )

    def completed(self, transcript: Transcript, scratch: Path) -> Transcript:
        """Returns the transcript with the files that the game wrote, and the error that it died of."""
        if (transcript.ending, transcript.code) == (Ending.EXITED, self.crash_status):
            transcript = replace(transcript, ending=Ending.CRASHED, code=signal.SIGUSR1)
        if transcript.ending is Ending.CRASHED and transcript.outputs:
            transcript = replace(transcript, error=self.describe_crash(transcript))
        if names := transcript.game.wanted_files:
            transcript = replace(
                transcript, files=tuple(self._written(transcript.game, scratch, n) for n in names)
            )
        return transcript

    @contextlib.contextmanager
    def serve(self, options: PlayOptions, turn_limits: TurnLimits) -> Iterator[BulkServer]:
        """Starts the program as a server of bulk play, in a folder of its own."""
        with self.folder_for(Game()) as scratch:
            command = self._command(scratch, Game(), options, in_bulk=True)
            takes_reports = self.is_sanitized or self.server == "trusted"
            starting = dataclasses.replace(
                turn_limits, cpu_seconds=turn_limits.cpu_seconds + self.load_seconds
            )
            with BulkServer(command, self.exposed, starting, takes_reports) as server:
                yield server

    @contextlib.contextmanager
    def folder_for(self, game: Game) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.folder.parent))
        try:
            self.lay_out(folder, game)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def lay_out(self, folder: Path, game: Game) -> None:
        """Makes a folder like the student's own, with the game's files beside the program."""
        for old in folder.iterdir():
            if old.is_dir() and not old.is_symlink():
                shutil.rmtree(old)
            else:
                old.unlink()
        for name, source in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if not name.endswith(f"/{EMPTY_FOLDER}"):
                shutil.copy(self.folder / source, folder / name)
        for name, data in game.files:
            for home in self.homes:
                (folder / home / name).write_bytes(data)
        if self.machine.user:
            for path in folder.rglob("*"):
                os.chown(path, self.machine.user, self.machine.user)

    def settings(self, chance: Chance, options: PlayOptions) -> dict[str, str]:
        """Returns the variables that tell a program's runtime its randomness, and how it is played."""
        extra_prompts = "".join(
            f"{ending}\x1f{answer}\n\x1e" for ending, answer in options.extra_prompts
        )
        return {
            "GRADER_SEED": str(chance.seed % 2**64),
            "GRADER_DRAWS": " ".join(map(str, chance.draws)),
            "GRADER_CLOSING": "".join(f"{line}\n" for line in CLOSING_PRESSES),
            **({"GRADER_EXTRA_PROMPTS": extra_prompts} if extra_prompts else {}),
            **dict(options.settings),
            **self.environment,
        }

    @functools.cached_property
    def _file_bytes(self) -> int:
        sizes = ((self.folder / name).stat().st_size for name in self.files.values())
        return (self.limits.file_kb << 10) + sum(size + 2 * BLOCK_BYTES for size in sizes)

    def _command(
        self, scratch: Path, game: Game, options: PlayOptions, in_bulk: bool = False
    ) -> Launch:
        mode = {"GRADER_BULK": "1"} if in_bulk else {"GRADER_MOVES": "1"}
        if self.notices and not in_bulk:
            mode["GRADER_NOTICES"] = self.notices
        readable, workspace = self.access.readable, list[Path]()
        if self.workspace_temporary:
            readable += self.machine.workspace_paths()
            workspace = [scratch / self.workspace_temporary, scratch]
            mode["TMPDIR"] = str(workspace[0])
        return Launch(
            launcher=self.machine.launcher,
            arguments=[*self.command, *game.arguments],
            folder=scratch,
            environment={**self.access.environment, **mode, **self.settings(game.chance, options)},
            user=self.machine.user,
            readable=readable if self.machine.has_sandbox else None,
            workspace=workspace,
            has_own_tmp=self.has_own_tmp,
            processes=self.limits.processes + self.runtime_threads + (1 if in_bulk else 0),
            name=self.name,
            file_bytes=self._file_bytes + game.file_room + sum(len(data) for _, data in game.files),
            data_bytes=memory_cap(self.limits, self.runtime_memory_mb) if self.caps_memory else 0,
        )

    def _written(self, game: Game, scratch: Path, name: str) -> bytes | None:
        """Returns what a file holds, in whichever of its places the program changed it."""
        versions = [_read(scratch / home / name) for home in self.homes]
        return next((one for one in versions if one != dict(game.files).get(name)), versions[0])


def memory_cap(limits: Limits, runtime_mb: int = 0) -> int:
    """Returns the kernel's cap in bytes, for when the watchdog cannot hold the limit in time."""
    return 8 * (limits.memory_mb + runtime_mb) << 20


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and not path.is_symlink() else None
    except OSError:
        return None
