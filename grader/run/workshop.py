"""This machine, made ready for one assignment: its toolchain and its sandbox."""

import os
import re
import resource
import shutil
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.errors import GraderError, InputError
from grader.files import check_room
from grader.run import procfs
from grader.run.process import Command, Process
from grader.run.sandbox import readable_paths
from grader.run.toolchain import Toolchain, cache_folder, find_toolchain
from grader.run.transcript import Ending
from grader.run.watchdog import Allowance, Watchdog
from grader.spec.languages import LANGUAGES, Language, languages_of
from grader.spec.load import BUNDLED, PACKAGE
from grader.spec.model import Spec

LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_PATH_FLAG = re.compile(r"(?:-[IL]|-i[a-z]+)?(/.+)")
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
    others: tuple[tuple[str, Toolchain], ...] = ()
    """By title, the toolchains of compiled languages other than C."""

    @property
    def environment(self) -> dict[str, str]:
        """Nothing of the instructor's environment is passed on."""
        tools = str(Path(self.toolchain.compiler).parent)
        return {
            "PATH": f"{tools}:/usr/bin:/bin",
            "TERM": "xterm",
            "HOME": ".",
            "TMPDIR": ".",
            "LANG": LOCALE,
        }

    def toolchain_for(self, language: Language) -> Toolchain:
        if language == LANGUAGES["c"]:
            return self.toolchain
        if language.title not in dict(self.others):
            raise GraderError(f"no {language.title} compiler is installed")
        return dict(self.others)[language.title]

    def also_reading(self, *paths: Path) -> tuple[str, ...] | None:
        return None if self.readable is None else (*self.readable, *map(str, paths))

    def start_tool(
        self,
        arguments: Sequence[str],
        folder: Path,
        cpu_seconds: float,
        in_ascii: bool = True,
        limit_data: bool = True,
    ) -> "ToolRun":
        """Starts a compiler or the like, confined. `in_ascii` is for messages that are parsed."""
        command = Command(
            launcher=self.toolchain.launcher,
            arguments=arguments,
            folder=folder,
            environment=self.environment | ({"LC_ALL": "C"} if in_ascii else {}),
            readable=self.also_reading(
                *(Path(one.folder) for one in (self.toolchain, *dict(self.others).values()))
            ),
            user=self.user,
            processes=_TOOL_PROCESSES,
            file_bytes=_TOOL_FILE_BYTES,
            data_bytes=2 * _TOOL_MEMORY_BYTES * limit_data,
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


def find_command(name: str) -> str:
    """`{python}` is the interpreter that runs the grader, outside any virtual environment."""
    path = os.path.realpath(sys.executable) if name == "{python}" else shutil.which(name)
    if path is None:
        raise InputError(f'The spec needs the command "{name}", which is not installed.')
    return path


def open_workshop(spec: Spec, sandbox: bool = True, private: Iterable[Path] = ()) -> Workshop:
    """`private` names files that stay unreadable even if they lie among the system's libraries."""
    check_room(Path(tempfile.gettempdir()))
    toolchain, others, tools = find_toolchain(LANGUAGES["c"]), {}, []
    for language in languages_of(spec):
        programs = (command[0] for command in (language.build, language.run) if command)
        tools += [find_command(name) for name in programs if "{build}" not in name]
        if language.compilers and language != LANGUAGES["c"]:
            try:
                others[language.title] = find_toolchain(language)
            except InputError:
                # With a choice of languages, one that is missing fails only those who chose it.
                if spec.language != "any":
                    raise
    tools += [one.compiler for one in (toolchain, *others.values())] + outside_paths(spec)
    exact = procfs.shows_waiting() and os.environ.get("GRADER_WAITING") != "quiet"
    hidden = (PACKAGE, BUNDLED, cache_folder(), Path(tempfile.gettempdir()), *private)
    readable = readable_paths(map(Path, tools), hidden)
    workshop = Workshop(toolchain, readable, "", exact, others=tuple(others.items()))
    problem = _try_sandbox(workshop) if sandbox else "it was turned off"
    workshop = _unconfined(workshop, problem) if problem else workshop
    return _with_working_sanitizers(workshop) if spec.item_checking("memory") else workshop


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


def _with_working_sanitizers(workshop: Workshop) -> Workshop:
    """Being installed is not enough: they cannot start under `ulimit -v`, nor on some kernels."""

    def tried(toolchain: Toolchain) -> Toolchain:
        if not toolchain.has_sanitizers:
            return toolchain
        with tempfile.TemporaryDirectory() as folder:
            probe = ["/usr/bin/env", "ASAN_OPTIONS=detect_leaks=0", str(toolchain.sanitizer_probe)]
            starts = (
                workshop.start_tool(probe, Path(folder), 5, limit_data=False).result().succeeded
            )
        return msgspec.structs.replace(toolchain, has_sanitizers=starts)

    others = tuple((title, tried(toolchain)) for title, toolchain in workshop.others)
    return replace(workshop, toolchain=tried(workshop.toolchain), others=others)


def _unconfined(workshop: Workshop, problem: str) -> Workshop:
    """Root can still keep its files from programs by running them as the user GRADER_RUN_AS."""
    workshop = replace(workshop, readable=None, sandbox_problem=problem)
    user = os.environ.get("GRADER_RUN_AS", "")
    if os.geteuid() != 0 or not user.isdecimal():
        return workshop
    # In a container, root may not look into another user's processes.
    exact = workshop.exact_waiting and procfs.can_trace_others()
    return replace(workshop, exact_waiting=exact, user=int(user))


def _try_sandbox(workshop: Workshop) -> str:
    with tempfile.TemporaryDirectory() as folder:
        true = shutil.which("true", path="/usr/bin:/bin") or "/bin/true"
        try:
            result = workshop.start_tool([true], Path(folder), 5).result()
        except GraderError as error:
            return str(error).partition(": ")[2]
    return "" if result.succeeded else "a confined program cannot start"
