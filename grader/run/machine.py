"""This machine, made ready for one assignment: its launcher and its sandbox."""

import os
import re
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.errors import GraderError, InputError
from grader.files import check_room
from grader.run import procfs
from grader.run.prebuilt import build_trusted, cache_folder, find_tool, prebuilt
from grader.run.process import PLAIN_LAUNCHER, Launch
from grader.run.sandbox import readable_paths, workspace_paths
from grader.run.tools import ToolRun
from grader.run.watchdog import TurnLimits
from grader.spec.assignment import BUNDLED, PACKAGE
from grader.spec.model import Spec

LAUNCHER_SOURCES = Path(__file__).resolve().parent / "launcher"
LAUNCHER_FILES = (
    "launcher.c",
    "confine.c",
    "requests.c",
    "file_calls.c",
    "channels.c",
    "family.c",
    "own_tmp.c",
)
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_PATH_FLAG = re.compile(r"(?:-[IL]|-i[a-z]+)?(/.+)")
_TOOL_PROCESSES = 64
_TOOL_MEMORY_BYTES = 1 << 30
_TOOL_FILE_BYTES = 128 << 20
_TOOL_LOG_BYTES = 1 << 15
_TOOL_WALL_SECONDS = 2


@dataclass(frozen=True)
class Access:
    """What the commands of one language may read, and the environment that they get."""

    readable: tuple[str, ...]
    environment: Mapping[str, str]


@dataclass(frozen=True)
class Machine:
    """The launcher, and what it can do here."""

    launcher: Path
    exact_waiting: bool
    sandbox_problem: str = ""
    """Why there is no sandbox, if there is none."""
    user: int = 0
    outside: tuple[str, ...] = ()
    hidden: tuple[Path, ...] = ()
    found: dict[str, object] = field(default_factory=dict)
    """The languages' tools, by name. Each is looked for when it is first needed."""

    @property
    def has_sandbox(self) -> bool:
        return not self.sandbox_problem

    @property
    def has_c_compiler(self) -> bool:
        return self.launcher != PLAIN_LAUNCHER

    def access(self, tools: Sequence[str] = (), folders: Iterable[Path] = ()) -> Access:
        """Returns access to the system, the spec's paths, these tools and these folders, and no more."""
        readable = readable_paths(map(Path, (*tools, *self.outside)), self.hidden)
        path = ":".join([*(str(Path(tool).parent) for tool in tools[:1]), "/usr/bin", "/bin"])
        environment = {"PATH": path, "TERM": "xterm", "HOME": ".", "TMPDIR": ".", "LANG": LOCALE}
        environment["TZ"] = "UTC0"  # Or the local time would be that of this machine.
        return Access((*readable, *map(str, folders)), environment)

    def workspace_paths(self) -> tuple[str, ...]:
        """Returns what a command in a workspace may read, besides what its `Access` names."""
        return workspace_paths(self.hidden)

    def start_tool(
        self,
        arguments: Sequence[str],
        folder: Path,
        access: Access,
        cpu_seconds: float,
        caps_memory: bool = True,
    ) -> ToolRun:
        """Starts a compiler or the like. One that reserves far more than it uses takes no cap."""
        command = Launch(
            launcher=self.launcher,
            arguments=arguments,
            folder=folder,
            environment=access.environment,
            readable=access.readable if self.has_sandbox else None,
            user=self.user,
            processes=_TOOL_PROCESSES,
            file_bytes=_TOOL_FILE_BYTES,
            data_bytes=2 * _TOOL_MEMORY_BYTES if caps_memory else 0,
            cpu_seconds=int(cpu_seconds) + 2,
        )
        turn_limits = TurnLimits(
            cpu_seconds, _TOOL_WALL_SECONDS, _TOOL_MEMORY_BYTES, _TOOL_FILE_BYTES, _TOOL_LOG_BYTES
        )
        return ToolRun(command, turn_limits)

    def can_run(self, arguments: Sequence[str], access: Access) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            return (
                self.start_tool(arguments, Path(folder), access, 5, caps_memory=False)
                .result()
                .succeeded
            )


def open_machine(spec: Spec, sandbox: bool = True, private: Iterable[Path] = ()) -> Machine:
    """Builds the launcher and tries the sandbox. With no C compiler there is no sandbox.

    `private` names files that stay unreadable even if they lie among the system's libraries.
    """
    check_room(Path(tempfile.gettempdir()))
    exact = procfs.shows_waiting() and os.environ.get("GRADER_WAITING") != "quiet"
    hidden = (PACKAGE, BUNDLED, cache_folder(), Path(tempfile.gettempdir()), *private)
    launcher, problem = _launcher()
    machine = Machine(launcher, exact, outside=tuple(outside_paths(spec)), hidden=hidden)
    problem = (problem or _try_sandbox(machine)) if sandbox else "it was turned off"
    return _unconfined(machine, problem) if problem else machine


def system_compiler() -> str:
    """The path of the compiler that builds the launcher. Raises `InputError`."""
    return find_tool("C compiler", "CC", ("gcc", "clang", "cc"))


def outside_paths(spec: Spec) -> list[str]:
    """The files and folders of this machine that a spec's build names."""
    words = (*spec.build.flags, *spec.build.command, *spec.build.run)
    return [
        *spec.build.readable,
        *(found[1] for found in map(_PATH_FLAG.fullmatch, words) if found),
    ]


def user_limits() -> dict[str, int]:
    """The limits that the shell has set, by their `ulimit` flag, which programs inherit."""
    kinds = {
        "-v": resource.RLIMIT_AS,
        "-d": resource.RLIMIT_DATA,
        "-f": resource.RLIMIT_FSIZE,
        "-t": resource.RLIMIT_CPU,
    }
    limits = {flag: resource.getrlimit(kind)[0] for flag, kind in kinds.items()}
    return {flag: value for flag, value in limits.items() if value != resource.RLIM_INFINITY}


def _launcher() -> tuple[Path, str]:
    """Returns the launcher, and why it is the plain one, if it is."""
    try:
        return _compiled_launcher(), ""
    except (InputError, GraderError) as error:
        if os.environ.get("CC"):  # Whoever names a compiler wants to know that it does not work.
            raise
        if isinstance(error, GraderError):
            return PLAIN_LAUNCHER, str(error)
        return PLAIN_LAUNCHER, "it needs a C compiler, such as gcc, and there is none"


def _compiled_launcher() -> Path:
    compiler = system_compiler()
    sources = [str(LAUNCHER_SOURCES / name) for name in LAUNCHER_FILES]

    def make(folder: Path) -> None:
        build_trusted([compiler, "-std=gnu11", "-O1", "-w", *sources, "-o", "launcher"], folder)

    return prebuilt("launcher", [compiler], LAUNCHER_SOURCES.iterdir(), make) / "launcher"


def _unconfined(machine: Machine, problem: str) -> Machine:
    """Returns the machine without a sandbox. Root then runs programs as the user GRADER_RUN_AS."""
    machine = replace(machine, sandbox_problem=problem)
    user = os.environ.get("GRADER_RUN_AS", "")
    if os.geteuid() != 0 or not user.isdecimal():
        return machine
    # In a container, root may not look into another user's processes.
    exact = machine.exact_waiting and procfs.can_trace_others()
    return replace(machine, exact_waiting=exact, user=int(user))


def _try_sandbox(machine: Machine) -> str:
    """Returns why the sandbox does not work; empty if it does."""
    true = shutil.which("true", path="/usr/bin:/bin") or "/bin/true"
    try:
        return (
            "" if machine.can_run([true], machine.access()) else "a confined program cannot start"
        )
    except GraderError as error:
        return str(error).partition(": ")[2]


def find_command(name: str) -> str | None:
    """Returns a command's path: on the PATH, or installed beside the grader."""
    found = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    return str(Path(found).absolute()) if found else None
