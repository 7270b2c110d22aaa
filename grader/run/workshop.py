"""This machine, made ready for one assignment: its toolchain and its sandbox."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.run import procfs
from grader.run.process import Command, Process
from grader.run.sandbox import readable_paths
from grader.run.toolchain import Toolchain, cache_folder, find_toolchain
from grader.run.transcript import Ending
from grader.run.watchdog import Allowance, Watchdog
from grader.spec.languages import LANGUAGES
from grader.spec.load import BUNDLED, PACKAGE

_TOOL_PROCESSES = 32
_TOOL_MEMORY_BYTES = 1 << 30
_TOOL_FILE_BYTES = 128 << 20
_TOOL_LOG_BYTES = 1 << 15
_TOOL_WALL_SECONDS = 2


@dataclass(frozen=True)
class Workshop:
    toolchain: Toolchain
    readable: tuple[str, ...] | None
    """What confined commands may read; None if there is no sandbox."""
    sandbox_problem: str
    exact_waiting: bool
    user: int = 0

    @property
    def environment(self) -> dict[str, str]:
        """Nothing of the instructor's environment is passed on."""
        tools = str(Path(self.toolchain.compiler).parent)
        return {"PATH": f"{tools}:/usr/bin:/bin", "TERM": "xterm", "HOME": ".", "TMPDIR": "."}

    def also_reading(self, *paths: Path) -> tuple[str, ...] | None:
        return None if self.readable is None else (*self.readable, *map(str, paths))

    def start_tool(
        self, arguments: Sequence[str], folder: Path, cpu_seconds: float, reads: Sequence[Path] = ()
    ) -> "ToolRun":
        """Starts a compiler or the like, confined as a student's program is."""
        command = Command(
            launcher=self.toolchain.launcher,
            arguments=arguments,
            folder=folder,
            environment={**self.environment, "LC_ALL": "C"},
            readable=self.also_reading(Path(self.toolchain.folder), *reads),
            user=self.user,
            processes=_TOOL_PROCESSES,
            file_bytes=_TOOL_FILE_BYTES,
            data_bytes=2 * _TOOL_MEMORY_BYTES,
            cpu_seconds=int(cpu_seconds) + 2,
        )
        allowance = Allowance(
            cpu_seconds, _TOOL_WALL_SECONDS, _TOOL_MEMORY_BYTES, _TOOL_FILE_BYTES, _TOOL_LOG_BYTES
        )
        return ToolRun(command, allowance)


@dataclass(frozen=True)
class ToolResult:
    ending: Ending
    code: int
    log: bytes

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.code == 0


class ToolRun:
    """A tool that works in the background until its result is asked for."""

    def __init__(self, command: Command, allowance: Allowance) -> None:
        self._allowance = allowance
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            with Path(os.devnull).open() as nothing:
                log = self._log.fileno()
                self._process = Process(command, (nothing.fileno(), log, log))
        except BaseException:
            self._log.close()
            raise

    def result(self) -> ToolResult:
        try:
            ending, code = Watchdog(self._process, self._allowance).wait()
            log = os.pread(self._log.fileno(), self._allowance.output_bytes, 0)
        finally:
            self.close()
        return ToolResult(ending, code, log)

    def close(self) -> None:
        self._process.close()
        self._log.close()


def open_workshop(language: str, sandbox: bool = True, private: Iterable[Path] = ()) -> Workshop:
    """`private` names files that stay unreadable even if they lie among the system's libraries."""
    toolchain = find_toolchain(LANGUAGES[language])
    exact = procfs.shows_waiting() and os.environ.get("GRADER_WAITING") != "quiet"
    if not sandbox:
        return _unconfined(toolchain, "it was turned off", exact)
    hidden = (PACKAGE, BUNDLED, cache_folder(), Path(tempfile.gettempdir()), *private)
    workshop = Workshop(toolchain, readable_paths([Path(toolchain.compiler)], hidden), "", exact)
    if problem := _try_sandbox(workshop):
        return _unconfined(toolchain, problem, exact)
    return workshop


def _unconfined(toolchain: Toolchain, problem: str, exact: bool) -> Workshop:
    """Root can still keep its files from programs by running them as the user GRADER_RUN_AS."""
    user = os.environ.get("GRADER_RUN_AS", "")
    if os.geteuid() != 0 or not user.isdecimal():
        return Workshop(toolchain, None, problem, exact)
    # In a container, root may not look into another user's processes.
    return Workshop(toolchain, None, problem, exact and procfs.can_trace_others(), int(user))


def _try_sandbox(workshop: Workshop) -> str:
    with tempfile.TemporaryDirectory() as folder:
        true = shutil.which("true", path="/usr/bin:/bin") or "/bin/true"
        try:
            result = workshop.start_tool([true], Path(folder), 5).result()
        except GraderError as error:
            return str(error).partition(": ")[2]
    return "" if result.succeeded else "a confined program cannot start"
