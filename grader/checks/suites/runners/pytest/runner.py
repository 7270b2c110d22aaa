"""`runner: pytest`, which runs unittest too. Its other half is the Python runtime's `pytest_run/`.

Tests are listed with the reference, or else with a module that has every name. A top-level line that
fails with that stand-in is set aside, and the listing starts again. For a student, each listed test is
matched with what pytest then finds, since the program may change the rows of `parametrize`.
"""

import re
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.machine_faults import check_setup_can_run
from grader.checks.suites.commands.messages import build_failure
from grader.checks.suites.commands.reference import fresh_reference_run
from grader.checks.suites.commands.steps import built_project
from grader.checks.suites.commands.tool_runner import not_built
from grader.checks.suites.layout import CourseFiles, Project, project_of
from grader.checks.suites.runner import ListedTest, SourceLine, SuiteRun, SuiteRunner, TestResult
from grader.checks.suites.runners.pytest.layout import PytestLayout, lay_out
from grader.checks.suites.runners.pytest.listing import STAND_IN, without_statement
from grader.checks.suites.runners.pytest.process import run_pytest
from grader.checks.suites.runners.table import takes_python
from grader.checks.suites.runners.turns import Progress
from grader.errors import GraderError, SpecError
from grader.judge.check import ClassContext, Needs
from grader.languages.prepare import prepare_build, reference_submission
from grader.run.machine import find_command
from grader.run.workspace_files import entries
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite

_MAX_SET_ASIDE = 40
_NOT_FOUND = "With this program, pytest finds no such test."
_TOO_TIGHT = 'A test needs higher "seconds" or "limits", even for the reference.'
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
            layout = layout._replace(files=files, settings=settings)
            progress = run_pytest(suite, layout, shared, None)
            if not progress.broken:
                return progress.tests
            for result in progress.broken.values():
                if not (result.test_end and _set_aside(files, result.test_end)):
                    raise _unloadable(result)
                shared.once(_met_with_stand_ins).add((result.test_end.path, result.problem))
        raise _unloadable(result)

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        results, stopped = _run_tests(run)
        results = [_undecided_if_course_at_fault(one, run) for one in results]
        beyond = _too_tight_for_reference(run, stopped)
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
            check_setup_can_run(step, run)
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
    progress = run_pytest(run.suite, layout, shared, run.tests)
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
    """Returns a set for the course's files that could not be loaded for the listing, each with its error."""
    return set()


def _undecided_if_course_at_fault(result: TestResult, run: SuiteRun) -> TestResult:
    """Returns a result as undecided if the course's file fails just so with no program at all."""
    if result.place or not result.test_end or result.undecided:
        return result
    if (result.test_end.path, result.problem) not in run.grading.shared.once(_met_with_stand_ins):
        return result
    why = f"{result.test_end.path} cannot be loaded, and fails in the same way with no program."
    return result._replace(undecided=why)


def _too_tight_for_reference(run: SuiteRun, stopped: Sequence[ListedTest]) -> set[str]:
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
    """Returns a cache of whether the reference meets a limit, by suite and test."""
    return {}


def _has_setup(suite: Suite, assignment: Assignment) -> bool:
    return bool(suite.setup or assignment.spec.setup)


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
        elif None not in results:
            worst = max(filter(None, results), key=lambda one: bool(one.problem or one.undecided))
            yield worst._replace(id=test.id)


def _reference(course: CourseFiles, shared: ClassContext) -> Project | None:
    """Returns the reference's files, if there is one that the tests are for."""
    assignment = shared.assignment
    if not assignment.has_reference:
        return None
    reference = reference_submission(assignment)
    if takes_python(assignment.spec) and not reference.programs[0].endswith(".py"):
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
