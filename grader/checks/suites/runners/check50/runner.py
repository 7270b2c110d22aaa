"""`runner: check50`: CS50's check50 runs its checks, offline, on the student's files alone.

The course's files lie apart from the project, as a check takes what it needs with `check50.include`.
"""

import contextlib
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.junit_xml import without_colour
from grader.checks.suites.commands.messages import abnormal_end, closed_path_problem
from grader.checks.suites.commands.python_wrapper import python_scripts
from grader.checks.suites.commands.steps import Step
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import (
    CutTests,
    ListedTest,
    SuiteRun,
    SuiteRunner,
    TestResult,
    selected_by,
)
from grader.checks.suites.runners.check50.hiding import PublicChecks, WrittenCheck, public_checks
from grader.checks.suites.runners.check50.report import (
    CheckResult,
    Report,
    needs_first,
    read_report,
    result_of,
)
from grader.errors import GraderError, SpecError
from grader.judge.check import ClassContext, Needs
from grader.languages import LANGUAGES
from grader.run.machine import Access, find_command
from grader.run.workspace import Workspace, names_tmp
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite
from grader.text import decode, listing, to_utf8

CONFIGS = (".cs50.yml", ".cs50.yaml")
_SECONDS = 60
"""What check50 gives a check by default."""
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


class Check50(SuiteRunner):
    runs_setup = False

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        spec = assignment.spec
        for key in ("command", "report", "setup", "own_tests"):
            if getattr(suite, key):
                yield (
                    (*place, key),
                    f'"runner: check50" leaves all to its checks, and has no "{key}"',
                )
        if not any(re.match(r"(?i)check50(?![\w-])", one) for one in spec.build.packages):
            yield place, 'add "check50" to "build.packages"'
        if len(_configs(suite.files) or _configs(assignment.workspace_files)) != 1:
            yield place, 'list the one ".cs50.yml" of these checks under "files"'

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        names = (
            one for one in (*assignment.workspace_files, *suite.files) if one in assignment.files
        )
        tools = tools_of({name: assignment.files[name] for name in names})
        return Needs(commands=tools, system_packages=tools)

    def public_files(self, suite: Suite, assignment: Assignment) -> Mapping[str, bytes]:
        return _public_checks(suite, assignment).changed

    def public_suite(self, suite: Suite, assignment: Assignment) -> Suite:
        checks = _public_checks(suite, assignment)
        if not _selected(checks.gone, suite):
            return suite
        if not (shown := _selected(checks.kept, suite)):
            return replace(suite, hidden=True)
        return replace(suite, select=shown if suite.select else (), has_hidden_parts=True)

    def cut_tests(self, suite: Suite, assignment: Assignment) -> CutTests:
        changed, kept, gone = _public_checks(suite, assignment)
        messages = [needs_first(one.description) for one in (*kept, *gone)]
        messages += [one.message for one in gone]
        return CutTests(changed, [one.name for one in gone], messages)

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        with _opened(course, {}, shared) as session:
            session.check_for_libcs50()
            step, report = session.start("list", (), _SECONDS)
        if not report.checks:
            why = report.error.value if report.error else step.output[-300:] or "it finds no check"
            raise SpecError(f"check50 cannot load the checks: {why}")
        return [
            ListedTest(name, title.strip().partition("\n")[0] or name)
            for name, title in report.checks
        ]

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        names = [test.id for test in run.tests or ()]
        return _run_checks(run, names, may_retry=True)


def _public_checks(suite: Suite, assignment: Assignment) -> PublicChecks:
    names = (*assignment.workspace_files, *suite.files)
    return public_checks({name: assignment.files[name] for name in names})


def _selected(checks: Sequence[WrittenCheck], suite: Suite) -> tuple[str, ...]:
    tests = (ListedTest(check.name, check.description) for check in checks)
    return tuple(test.id for test in selected_by(suite, tests))


def tools_of(files: Mapping[str, bytes]) -> list[str]:
    """Returns the compilers and the like that these checks use."""
    text = text_of_checks(files)
    return [name for name, pattern in _TOOLS.items() if re.search(pattern, text)]


def text_of_checks(files: Mapping[str, bytes]) -> str:
    texts = (data for name, data in files.items() if name.endswith((".py", *CONFIGS)))
    return "\n".join(decode(to_utf8(data)) for data in texts)


def _configs(paths: Sequence[str]) -> list[str]:
    return [path for path in paths if PurePosixPath(path).name in CONFIGS]


def _run_checks(run: SuiteRun, names: Sequence[str], may_retry: bool) -> list[TestResult]:
    with _opened(run.course, run.project.files, run.grading.shared) as session:
        step, report = session.start("run", names, (run.suite.seconds or _SECONDS) * len(names))
        session.check_the_machine(report.results)
        doubt = session.doubt(step)
    if report.error and report.error.type == "MissingFilesError":
        missing = listing([*map(str, report.error.data.get("files", ()))])
        return [
            TestResult(one, f"{missing} was not handed in.", could_not_run=True) for one in names
        ]
    checks = {one.name: one for one in report.results}
    if not checks and len(names) > 1:  # What ends check50 itself must cost only its own check.
        return [one for name in names for one in _run_checks(run, [name], may_retry)]
    if not checks:
        why = abnormal_end(step) or "The program ended check50 before the check had finished."
        is_ours = report.error and report.error.type != "BrokenProcessPool"
        undecided = f"check50 failed: {report.error.value}" if report.error and is_ours else doubt
        return [TestResult(names[0], why, undecided=undecided)]
    results = {name: result_of(name, checks, step, run) for name in names if name in checks}
    # check50 waits by the clock, so on a busy machine a right program can be late.
    is_busy = os.getloadavg()[0] > (os.cpu_count() or 1)
    if may_retry and is_busy and any(one.has_timed_out for one in checks.values()):
        late = [
            name for name in results if checks[name].has_timed_out or checks[name].passed is None
        ]
        results |= {one.id: one for one in _run_checks(run, late or names, may_retry=False)}
    return [
        one._replace(undecided=one.undecided or doubt) if one.problem else one
        for one in results.values()
    ]


class _Session:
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
        config = (_configs(course.listed) or _configs([*course.files]))[0]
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
def _opened(
    course: CourseFiles, files: Mapping[str, bytes], shared: ClassContext
) -> Iterator[_Session]:
    limits = shared.assignment.spec.limits
    with Workspace(shared.machine, limits, shared.scratch, files) as workspace:
        if names_tmp([*course.files.values(), *files.values()]):
            workspace.try_own_tmp()
        yield _Session(workspace, course, shared)
