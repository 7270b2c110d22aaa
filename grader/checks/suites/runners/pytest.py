"""`runner: pytest`, which runs unittest too. Its other half is the Python runtime's `tests.py`."""

import contextlib
import json
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.layout import CourseFiles, Project, project_of
from grader.checks.suites.runner import ListedTest, SourceLine, SuiteRun, SuiteRunner, TestResult
from grader.checks.suites.runners.pytest_layout import PytestLayout, lay_out
from grader.checks.suites.runners.turns import Progress, run_in_turns
from grader.errors import SpecError
from grader.judge.check import ClassContext
from grader.languages import language_for
from grader.languages.prepare import prepare_build, reference_submission
from grader.languages.python import numerical
from grader.languages.python.build import Interpreter
from grader.run.executable import Executable
from grader.spec.tests import Suite

_PLAN = ".grader-plan.json"
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
_PYTEST_MEMORY_MB = 64
_MIN_WALL_SECONDS = 10
"""A test may sleep, or wait for a program that it has started."""
_MIN_FILE_KB = 32 << 10
"""pytest keeps what a test prints in a file."""


class Pytest(SuiteRunner):
    def takes(self, language_runner: str) -> bool:
        return language_runner == "pytest"

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        layout = lay_out(course, _reference(course, shared), shared.assignment.spec)
        progress = _run(suite, layout, shared, None, is_listing=True)
        for scope, result in progress.broken.items():
            raise SpecError(
                f"{scope.rstrip(':') or 'pytest'}: {result.undecided or result.problem}"
            )
        return progress.tests

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        shared = run.grading.shared
        program = run.grading.build.sources.programs[0]
        layout = lay_out(run.course, run.project, shared.assignment.spec, program)
        progress = _run(run.suite, layout, shared, run.tests, is_listing=False)
        return [_placed(result, layout) for result in progress.results()]


def _reference(course: CourseFiles, shared: ClassContext) -> Project:
    """Returns the reference's files, if there is one in Python."""
    assignment = shared.assignment
    if not (assignment.has_reference and str(assignment.spec.reference).endswith(".py")):
        return Project()
    reference = reference_submission(assignment)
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
    is_listing: bool,
) -> Progress:
    key = secrets.token_hex(16)
    with _folder_with(layout.files, shared) as folder:

        def start(progress: Progress) -> Executable:
            plan = {
                **layout.settings,
                "key": key,
                "is_listing": is_listing,
                "run_disabled": suite.run_disabled,
                "wanted": None if tests is None else [test.id for test in progress.remaining],
                "finished": [*progress.finished],
                "broken": [*progress.broken],
            }
            (folder / _PLAN).write_text(json.dumps(plan))
            return _executable(suite, layout, folder, shared)

        return run_in_turns(start, tests, key)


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


def _executable(
    suite: Suite, layout: PytestLayout, folder: Path, shared: ClassContext
) -> Executable:
    spec = shared.assignment.spec
    tools = language_for("test.py", spec).tools(shared.machine, spec)
    assert isinstance(tools, Interpreter)
    limits = replace(
        spec.limits,
        cpu_seconds=suite.seconds or spec.limits.cpu_seconds,
        wall_seconds=max(spec.limits.wall_seconds, suite.seconds or 0, _MIN_WALL_SECONDS),
        file_kb=max(spec.limits.file_kb, _MIN_FILE_KB),
    )
    return Executable(
        shared.machine,
        limits,
        tools.access,
        [*tools.command, f"--tests={_PLAN}", layout.program],
        folder,
        {name: name for name in (*layout.files, _PLAN)},
        environment=_ENVIRONMENT,
        notices="all",
        start_seconds=0.1 + (numerical.START_SECONDS if tools.numerical_modules else 0),
        runtime_memory_mb=_PYTEST_MEMORY_MB
        + (numerical.MEMORY_MB if tools.numerical_modules else 0),
    )
