"""`runner: pytest`, which runs unittest too. Its other half is the Python runtime's `pytest_run/`."""

import contextlib
import dataclasses
import json
import re
import secrets
import stat
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.messages import build_failure
from grader.checks.suites.commands.reference import fresh_reference_run
from grader.checks.suites.commands.steps import built_project
from grader.checks.suites.commands.tool_runner import not_built
from grader.checks.suites.commands.troubles import machine_trouble
from grader.checks.suites.layout import CourseFiles, Project, project_of
from grader.checks.suites.runner import ListedTest, SourceLine, SuiteRun, SuiteRunner, TestResult
from grader.checks.suites.runners.kept_builds import KeptBuilds
from grader.checks.suites.runners.pytest_layout import PytestLayout, lay_out
from grader.checks.suites.runners.pytest_listing import STAND_IN, without_statement
from grader.checks.suites.runners.python_commands import python_commands
from grader.checks.suites.runners.turns import Progress, run_in_turns
from grader.errors import GraderError, SpecError
from grader.judge.check import ClassContext, Needs
from grader.languages import drawing, language_for, languages_of
from grader.languages.prepare import prepare_build, reference_submission
from grader.languages.python import numerical
from grader.languages.python.build import Interpreter
from grader.run.executable import Executable
from grader.run.machine import Access, find_command
from grader.run.workspace import Workspace, names_tmp
from grader.run.workspace_files import entries
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.model import Spec
from grader.spec.tests import Suite

_PLAN = ".grader-plan.json"
_TEMPORARY = ".tmp"
_MAX_SET_ASIDE = 40
_NOT_FOUND = "With this program, pytest finds no such test."
_TOO_TIGHT = 'A test needs higher "seconds" or "limits", even for the reference.'
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
_PYTEST_MEMORY_MB = 64
_MIN_WALL_SECONDS = 10
"""A test may sleep, or wait for a program that it has started."""
_MIN_PROCESSES = 64
_MIN_FILE_KB = 32 << 10
"""pytest keeps what a test prints in a file."""
_COMPILERS = {
    "c": ("cc", "gcc", "clang", "make"),
    "cpp": ("c++", "g++", "clang++", "make"),
    "java": ("java", "javac"),
}
_COMPILED_MEMORY_MB = 2048
_COMPILED_PROCESSES = 512
"""For a compiler or a JVM that a test starts."""
_NO_PROGRAM = re.compile(r"No such file or directory|: not found|Could not find or load main class")
_NO_COMMAND = re.compile(r"No such file or directory: '([\w+-]+)'")


class Pytest(SuiteRunner):
    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        for key in ("command", "report"):
            if getattr(suite, key):
                yield (*place, key), f'"runner: pytest" starts pytest by itself, with no "{key}"'

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        needs = lines.needs_of(suite, assignment) if _has_setup(suite, assignment) else Needs()
        return needs._replace(reference=assignment.has_reference)

    def takes(self, language_runner: str) -> bool:
        return language_runner == "pytest"

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        spec, reference = shared.assignment.spec, _reference(course, shared)
        stand_in = Project({spec.file: STAND_IN} if spec.file else {})
        layout = lay_out(course, reference or stand_in, spec)
        # No setup is run here, so even the reference may lack what the tests read.
        is_complete = bool(reference) and not _has_setup(suite, shared.assignment)
        settings = {**layout.settings, "is_listing": True, "has_reference": is_complete}
        files = dict(layout.files)
        for _ in range(_MAX_SET_ASIDE):
            progress = _run(suite, layout._replace(files=files, settings=settings), shared, None)
            if not progress.broken:
                return progress.tests
            for result in progress.broken.values():
                if not (result.test_end and _set_aside(files, result.test_end)):
                    raise _unloadable(result)
                shared.once(_met_with_stand_ins).add((result.test_end.path, result.problem))
        raise _unloadable(result)

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        results, stopped = _run_tests(run)
        results = [_unless_everyones(one, run) for one in results]
        beyond = _beyond_the_reference(run, stopped)
        return [one._replace(undecided=_TOO_TIGHT) if one.id in beyond else one for one in results]


def _run_tests(run: SuiteRun) -> tuple[list[TestResult], list[ListedTest]]:
    """Returns the results, and the listed tests that were stopped at a limit."""
    shared, project, folders = run.grading.shared, run.project, list[str]()
    not_made = None
    if _has_setup(run.suite, shared.assignment):
        built, failed = built_project(run)
        # A line that ends in `|| true` lets the tests run though it has failed.
        passed_over = [one for one in built.setup_steps if str(one.command).endswith("|| true")]
        for step in filter(None, [failed, *passed_over]):
            if trouble := machine_trouble(step, run):
                raise GraderError(f"the setup cannot run on this machine: {trouble}")
        not_made = next(filter(None, (build_failure(one, run) for one in passed_over)), None)
        if failed:
            return [attempt.result for attempt in not_built(failed, run)], []
        left = ((name, built.workspace.read(name)) for name in built.workspace.names())
        project = Project({name: data for name, data in left if data is not None})
        made = entries(built.workspace.folder)
        folders = sorted(name for name, status in made if stat.S_ISDIR(status.st_mode))
    program = run.grading.build.sources.programs[0]
    layout = lay_out(run.course, project, shared.assignment.spec, program)
    settings = {"folders": folders, "keeps_pictures": run.grading.keeps_pictures}
    layout = layout._replace(settings={**layout.settings, **settings})
    progress = _run(run.suite, layout, shared, run.tests)
    results = progress.results() if run.tests is None else _results(run.tests, progress)
    ids = {one for found in progress.tests if found.id in progress.stopped for one in found.aliases}
    stopped = [test for test in run.tests or () if test.id in ids]
    return [_explained(_placed(one, layout), not_made) for one in results], stopped


def _explained(result: TestResult, not_made: TestResult | None) -> TestResult:
    """Returns a failure for want of a program as the build's, or as the machine's if it is a tool."""
    found = _NO_COMMAND.search(result.problem)
    if found and lines.is_known_tool(found[1]) and not find_command(found[1]):
        raise GraderError(f'the tests need the command "{found[1]}", which is not installed')
    if not_made and _NO_PROGRAM.search(result.problem):
        return not_made._replace(id=result.id, score=result.score)
    return result


def _met_with_stand_ins(shared: ClassContext) -> set[tuple[str, str]]:
    """The course's files that could not be loaded for the listing, each with its error."""
    return set()


def _unless_everyones(result: TestResult, run: SuiteRun) -> TestResult:
    """Returns a result as undecided if the course's file fails just so with no program at all."""
    if result.place or not result.test_end or result.undecided:
        return result
    if (result.test_end.path, result.problem) not in run.grading.shared.once(_met_with_stand_ins):
        return result
    why = f"{result.test_end.path} cannot be loaded, and fails in the same way with no program."
    return result._replace(undecided=why)


def _beyond_the_reference(run: SuiteRun, stopped: Sequence[ListedTest]) -> set[str]:
    """Returns the ids of those of these tests in which the reference meets a limit too."""
    if not run.grading.shared.assignment.has_reference:
        return set()
    known, suite = run.grading.shared.once(_stopped_with_reference), repr(run.suite)
    if asked := [test for test in stopped if (suite, test.id) not in known]:
        with fresh_reference_run(run, asked) as other:
            also = _run_tests(other)[1]
        known |= {(suite, test.id): test in also for test in asked}
    return {test.id for test in stopped if known[suite, test.id]}


def _stopped_with_reference(shared: ClassContext) -> dict[tuple[str, str], bool]:
    """For a suite and a test, whether the reference meets a limit in it."""
    return {}


def _takes_python(spec: Spec) -> bool:
    return any(one.test_runner == "pytest" for one in languages_of(spec))


def _has_setup(suite: Suite, assignment: Assignment) -> bool:
    workspace = assignment.spec.workspace
    return bool(suite.setup or (workspace and workspace.setup))


def _set_aside(files: dict[str, bytes], place: SourceLine) -> bool:
    """Takes a statement out of a file, and returns whether there was one."""
    rest = without_statement(files[place.path], place.line)
    files[place.path] = rest or files[place.path]
    return rest is not None


def _unloadable(result: TestResult) -> SpecError:
    what = result.id.partition("::")[0] or "the suite"
    return SpecError(f"{what} cannot be loaded: {result.undecided or result.problem}")


def _results(tests: Sequence[ListedTest], progress: Progress) -> Iterator[TestResult]:
    """Yields each listed test's result. A test that pytest found has as aliases those it decides."""
    deciding = defaultdict[str, list[ListedTest]](list)
    for found in progress.tests:
        for test_id in found.aliases:
            deciding[test_id].append(found)
    for test in tests:
        results = [progress.result_of(one) for one in deciding[test.id] or [test]]
        if not deciding[test.id] and results[0] is None:
            yield TestResult(test.id, _NOT_FOUND, could_not_run=True)
        elif len(known := [*filter(None, results)]) == len(results):
            worst = max(known, key=lambda one: bool(one.problem or one.undecided))
            yield worst._replace(id=test.id)


def _reference(course: CourseFiles, shared: ClassContext) -> Project | None:
    """Returns the reference's files, if there is one that the tests are for."""
    assignment = shared.assignment
    if not assignment.has_reference:
        return None
    reference = reference_submission(assignment)
    if _takes_python(assignment.spec) and not reference.programs[0].endswith(".py"):
        return None
    with prepare_build(assignment, shared.machine, reference, shared.scratch) as build:
        return project_of(reference, build, course)


def _placed(result: TestResult, layout: PytestLayout) -> TestResult:
    """Returns a result that names a student's file where they put it, and not a copy of it."""
    result = result._replace(id=result.id.removesuffix("::"))
    if (place := result.place) is None:
        return result
    return result._replace(
        place=SourceLine(layout.originals.get(place.path, place.path), place.line)
    )


def _run(
    suite: Suite,
    layout: PytestLayout,
    shared: ClassContext,
    tests: Sequence[ListedTest] | None,
) -> Progress:
    key = secrets.token_hex(16)
    layout = layout._replace(files={**layout.files, **python_commands(f"{_TEMPORARY}/bin")})
    kept = KeptBuilds()
    with contextlib.ExitStack() as last_start:

        def start(progress: Progress) -> Executable:
            last_start.close()
            files = kept.laid_over(layout.files)
            folder = last_start.enter_context(_folder_with(files, shared))
            plan = {
                "is_listing": False,
                "has_reference": False,
                **layout.settings,
                "key": key,
                "run_disabled": suite.run_disabled,
                "wanted": None if tests is None else [test.id for test in tests],
                "finished": [*progress.finished],
                "broken": [*progress.broken],
            }
            (folder / _PLAN).write_text(json.dumps(plan))
            return _executable(suite, layout, [*files], folder, shared)

        return run_in_turns(start, None, key, kept.look)


@contextlib.contextmanager
def _folder_with(files: Mapping[str, bytes], shared: ClassContext) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=shared.scratch, ignore_cleanup_errors=True) as home:
        Path(home).chmod(0o711)
        folder = Path(home, "project")
        folder.mkdir()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
            (folder / name).chmod(0o755)
        yield folder


def _allows_own_tmp(shared: ClassContext) -> bool:
    with Workspace(shared.machine, shared.assignment.spec.limits, shared.scratch, {}) as workspace:
        workspace.try_own_tmp()
        return workspace.has_own_tmp


def _with_compilers(access: Access, shared: ClassContext) -> Access:
    """Returns access for tests that build and start a program in another language."""
    names = (
        name
        for one in languages_of(shared.assignment.spec)
        for name in _COMPILERS.get(one.name, ())
    )
    tools = [*filter(None, map(find_command, names))]
    folders = [*(str(Path(one).parent) for one in tools), *access.environment["PATH"].split(":")]
    return dataclasses.replace(
        access,
        readable=(*access.readable, *shared.machine.access(tools).readable),
        environment={**access.environment, "PATH": ":".join(dict.fromkeys(folders))},
    )


def _executable(
    suite: Suite, layout: PytestLayout, names: Sequence[str], folder: Path, shared: ClassContext
) -> Executable:
    spec = shared.assignment.spec
    tools = language_for("test.py", spec).tools(shared.machine, spec)
    assert isinstance(tools, Interpreter)
    seconds = suite.seconds or max(spec.limits.cpu_seconds, layout.timeout)
    limits = replace(
        spec.limits,
        cpu_seconds=seconds,
        wall_seconds=max(spec.limits.wall_seconds, seconds, _MIN_WALL_SECONDS),
        processes=max(spec.limits.processes, _MIN_PROCESSES),
        file_kb=max(spec.limits.file_kb, _MIN_FILE_KB),
    )
    if layout.settings.get("keeps_pictures"):
        limits = replace(
            limits,
            cpu_seconds=limits.cpu_seconds + drawing.MORE_SECONDS,
            memory_mb=limits.memory_mb + drawing.MORE_MEMORY_MB,
            output_kb=limits.output_kb + (drawing.MAX_BYTES >> 10),
        )
    own = (data for name, data in layout.files.items() if not name.startswith(f"{_TEMPORARY}/"))
    access = tools.access
    if not _takes_python(spec):
        access = _with_compilers(access, shared)
        limits = replace(
            limits,
            memory_mb=max(limits.memory_mb, _COMPILED_MEMORY_MB),
            processes=max(limits.processes, _COMPILED_PROCESSES),
        )
    return Executable(
        shared.machine,
        limits,
        access,
        [*tools.command, f"--tests={_PLAN}", layout.program],
        folder,
        {name: name for name in (*names, _PLAN)},
        environment=_ENVIRONMENT,
        workspace_temporary=_TEMPORARY,
        has_own_tmp=names_tmp(own) and shared.once(_allows_own_tmp),
        notices="all",
        caps_memory=access is tools.access,
        tells_every_wait=True,
        start_seconds=0.1 + (numerical.START_SECONDS if tools.numerical_modules else 0),
        runtime_memory_mb=_PYTEST_MEMORY_MB
        + (numerical.MEMORY_MB if tools.numerical_modules else 0),
    )
