"""The workspace in which check50 runs, and what it shows this machine to lack."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path, PurePosixPath

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.junit_xml import without_colour
from grader.checks.suites.commands.messages import closed_path_problem
from grader.checks.suites.commands.python_wrapper import python_scripts
from grader.checks.suites.commands.steps import Step
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runners.check50.report import (
    CheckResult,
    Report,
    read_report,
)
from grader.errors import GraderError
from grader.judge.check import ClassContext
from grader.languages import LANGUAGES
from grader.run.machine import Access, find_command
from grader.run.workspace import Workspace, names_tmp
from grader.text import decode, to_utf8

CONFIGS = (".cs50.yml", ".cs50.yaml")
_TOOLS = {
    "clang": r"\bclang\b|\bc\.compile\((?![^)]*\bcc\s*=)",
    **{name: rf"""["'\s.]{re.escape(name)}["' (]""" for name in ("gcc", "g++", "valgrind")},
    "make": r"""run\(f?["']make\b""",
}
"""Debian's packages, each with what shows that checks use the command of that name."""
_NOTE_MISSING_COMMANDS = (
    b'command_not_found_handle() { echo "$1" >> "${BASH_ENV%/*}/not-found"; return 127; }\n'
)
_LIBCS50_PROBE = "echo '#include <cs50.h>\nint main(void) {}' | {cc} -x c - -lcs50 && ./a.out"
_NO_LIBRARY = re.compile(r"(?:cannot find|library not found for) -l([\w+]+)")


def tools_of(files: Mapping[str, bytes]) -> list[str]:
    """Returns the compilers and the like that these checks use."""
    text = text_of_checks(files)
    return [name for name, pattern in _TOOLS.items() if re.search(pattern, text)]


def text_of_checks(files: Mapping[str, bytes]) -> str:
    texts = (data for name, data in files.items() if name.endswith((".py", *CONFIGS)))
    return "\n".join(decode(to_utf8(data)) for data in texts)


def configs_among(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if PurePosixPath(path).name in CONFIGS]


class Session:
    """A workspace with the student's files in its project, and the course's in its home."""

    def __init__(self, workspace: Workspace, course: CourseFiles, shared: ClassContext) -> None:
        self._workspace, self._course, home = workspace, course, workspace.home
        self._top = home / "course"
        clean = LANGUAGES["python"].clean
        for name, data in course.files.items():
            is_config = name.endswith(CONFIGS)
            workspace.write(
                self._top / name, clean(data) if is_config or name.endswith(".py") else data
            )
        config = (configs_among(course.listed) or configs_among([*course.files]))[0]
        self._checks = (self._top / config).parent
        driver = resources.files(__package__).joinpath("driver.py").read_bytes()
        own = {"driver.py": driver, "bashrc": _NOTE_MISSING_COMMANDS, **python_scripts("bin")}
        self._own = home / "grader"
        for name, data in own.items():
            workspace.write(self._own / name, data)
        self._access = self._open_access(shared)

    def start(self, mode: str, names: Sequence[str], seconds: float) -> tuple[Step, Report]:
        """Runs the driver, and returns how that ended and what it reported."""
        report = self._own / "report.json"
        command = [os.path.realpath(sys.executable), "-s", "-B", str(self._own / "driver.py")]
        command += [mode, str(self._checks), str(report), *names]
        # It asks before it turns checks in YAML into Python a second time.
        result = self._workspace.run(command, self._access, seconds, stdin=b"y\n")
        text = decode(self._workspace.read(report) or b"")
        step = Step(["check50"], result, without_colour(result.text))
        return step, read_report(self._without_paths(text).encode(errors="replace"))

    def check_for_libcs50(self) -> None:
        """Raises `GraderError` if the checks link with CS50's library, and that cannot be done."""
        if "lcs50" not in text_of_checks(self._course.files):
            return
        compiler = "clang" if "clang" in tools_of(self._course.files) else "cc"
        probe = ["/bin/sh", "-c", _LIBCS50_PROBE.replace("{cc}", compiler)]
        if find_command(compiler) and not self._workspace.run(probe, self._access, 20).succeeded:
            raise GraderError(
                "the checks need libcs50, which is not installed; CS50's manual says how to get it"
            )

    def check_the_machine(self, checks: Sequence[CheckResult]) -> None:
        """Raises `GraderError` if a command or a library that the checks name was not there."""
        named = lines.words_in([text_of_checks(self._course.files)])
        named |= {*tools_of(self._course.files)}
        for name in self._noted("not-found"):
            if name in named:
                raise GraderError(f'the checks need the command "{name}", which is not installed')
        for name in _NO_LIBRARY.findall("\n".join(line for one in checks for line in one.log)):
            if {f"l{name}", f"-l{name}"} & named:
                raise GraderError(f"the checks need the library {name}, which is not installed")

    def doubt(self, step: Step) -> str:
        """Returns why a failed check may not be the student's doing; empty if nothing shows that."""
        given = {
            part.removesuffix(".py") for name in self._course.files for part in name.split("/")
        }
        if absent := [name for name in self._noted("report.json.absent") if name not in given]:
            return (
                f"The program imports {absent[0]}, which the spec does not list. "
                'If it may, install that and add it to "build.packages".'
            )
        if path := step.result.closed_path:
            return closed_path_problem(path)
        return ""

    def _noted(self, name: str) -> list[str]:
        return decode(self._workspace.read(self._own / name, 1 << 16) or b"").split()

    def _without_paths(self, text: str) -> str:
        text = re.sub(rf"{re.escape(str(self._workspace.temporary))}/tmp\w+/[\w-]+/", "", text)
        text = re.sub(rf"{re.escape(str(self._workspace.temporary))}/[\w.-]+", "TEMP", text)
        return self._workspace.without_paths(text.replace(f"{self._top}/", ""))

    def _open_access(self, shared: ClassContext) -> Access:
        spec, machine = shared.assignment.spec, shared.machine
        python = LANGUAGES["python"].tools(machine, spec).access
        tools = [*filter(None, map(find_command, tools_of(self._course.files)))]
        folders = [self._own / "bin", *(Path(one).parent for one in tools), "/usr/bin", "/bin"]
        environment = {
            **python.environment,
            "PATH": ":".join(dict.fromkeys(map(str, folders))),
            "BASH_ENV": str(self._own / "bashrc"),
            "CHECK50_WORKERS": "1",  # Or its checks would use up one another's time.
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
        }
        for flag, name in (("-I", "CPATH"), ("-L", "LIBRARY_PATH"), ("-L", "LD_LIBRARY_PATH")):
            if paths := [one[2:] for one in spec.build.flags if one.startswith(f"{flag}/")]:
                environment[name] = ":".join(paths)
        return Access((*python.readable, *machine.access(tools).readable), environment)


@contextlib.contextmanager
def open_session(
    course: CourseFiles, files: Mapping[str, bytes], shared: ClassContext
) -> Iterator[Session]:
    limits = shared.assignment.spec.limits
    with Workspace(shared.machine, limits, shared.scratch, files) as workspace:
        if names_tmp([*course.files.values(), *files.values()]):
            workspace.try_own_tmp()
        yield Session(workspace, course, shared)
