"""`runner: command`: a linter, a target of make's, or any other line.

Its exit status decides, with what it prints if that is expected, or the JUnit XML report that it writes.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.early_ends import unfinished
from grader.checks.suites.commands.junit_xml import ReportedCase, cases_in, parse_xml
from grader.checks.suites.commands.machine_faults import missing_program
from grader.checks.suites.commands.messages import failure_of, student_line
from grader.checks.suites.commands.steps import BuiltProject, Step, is_linter
from grader.checks.suites.commands.tool_runner import (
    Attempt,
    ToolRunner,
    not_started,
    reference_error,
)
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import PASSED, SKIPPED, ListedTest, SuiteRun, TestResult
from grader.judge.check import ClassContext, Needs
from grader.output.expect_problems import expect_problems
from grader.output.loose import describe, describe_printed, fits, sample_of
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite
from grader.text import shorten

_SECONDS = 30
_MOST_SHOWN = 1800
_WHOLE = "*"


class Command(ToolRunner):
    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        yield from super().problems(suite, assignment, place)
        if suite.select and not suite.report:
            yield (*place, "select"), 'a command has tests to select only if it has a "report"'
        if suite.report and (suite.report.startswith("/") or ".." in suite.report.split("/")):
            yield (*place, "report"), '"report" is a path within the project'
        yield from expect_problems(suite, place)
        if any(one.exit_status is not None for one in suite.alternatives):
            yield (*place, "expect"), 'a command must exit with 0; remove "exit_status"'
        if suite.report and suite.expect:
            yield (*place, "expect"), 'with a "report", it decides; remove "expect"'

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        needs = super().needs(suite, assignment)
        return needs._replace(reference=assignment.has_reference) if suite.report else needs

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        """Returns the reference's tests; with none, one for each name that the spec selects."""
        whole = ListedTest(_WHOLE, lines.title_of(suite.command))
        if not suite.report:
            return [whole]
        if not shared.assignment.has_reference:
            same = [one for one in shared.assignment.spec.suites if one.command == suite.command]
            names = dict.fromkeys(name for one in same for name in one.select or [_WHOLE])
            return [whole if name == _WHOLE else ListedTest(name, name) for name in names]
        run, project = self.built_reference(suite, course, shared)
        step, cases = _run(run, project)
        if not cases:
            raise reference_error(step, run)
        tests = (
            ListedTest(one.full_name, one.full_name, _names(one), is_disabled=one.is_skipped)
            for one in cases
        )
        return list({test.id: test for test in tests}.values())

    def attempt(self, run: SuiteRun, project: BuiltProject) -> Sequence[Attempt]:
        step, cases = _run(run, project)
        # With no list of names, only the exit status can tell that a report is not whole.
        is_unnamed = any(test.id == _WHOLE for test in run.tests or ())
        is_told = step.result.succeeded or any(one.problems for one in cases) or not is_unnamed
        if cases and is_told:
            return [Attempt(_result(test, cases, run, project)) for test in run.tests or ()]
        if missing_program(step) and not step.result.succeeded:
            return not_started(step, run, project)
        if not step.result.succeeded:
            result = failure_of(step, run)
        elif run.suite.report:
            result = TestResult("", f"It ended without a report of its tests.\n{step.output}")
        elif unexpected := _unexpected(step, run):
            result = unexpected
        else:
            # make prints each line that it runs.
            echoed = [step.output] if "make" in lines.tools_in(step.command) else []
            commands = [lines.text_of(step.command), *echoed]
            result = unfinished(commands, step.output, run, project) or PASSED
        if run.suite.report:
            result = result._replace(could_not_run=True)
        failed = step if result.problem else None
        return [Attempt(result._replace(id=test.id), failed) for test in run.tests or ()]


def _run(run: SuiteRun, project: BuiltProject) -> tuple[Step, list[ReportedCase]]:
    suite, limit = run.suite, run.grading.shared.assignment.spec.limits.compile_seconds
    seconds = suite.seconds or (limit if is_linter(run) else max(limit, _SECONDS))
    if suite.report:  # One that the student handed in, or that an earlier command left.
        project.workspace.remove(suite.report)
    step = project.run(suite.command, seconds, given=suite.input, keeps_printed=bool(suite.expect))
    root = parse_xml(project.workspace.read(suite.report)) if suite.report else None
    return step, [] if root is None else cases_in(root)


def _unexpected(step: Step, run: SuiteRun) -> TestResult | None:
    """Returns a failure if a command does not print what its suite expects."""
    suite, how = run.suite, run.grading.shared.assignment.spec.compare
    due = suite.alternatives
    if not due or any(fits(step.printed, one, how) for one in due):
        return None
    said = f"It should {describe(due)}. It prints {describe_printed(step.printed, due[0])}."
    whole = [("Input", suite.input), ("Expected", sample_of(due[0])), ("Output", step.output)]
    shown = (f"{label}:\n{shorten(text.strip(), _MOST_SHOWN)}" for label, text in whole if text)
    return TestResult("", "\n".join([said, *shown]))


def _names(case: ReportedCase) -> tuple[str, ...]:
    return case.full_name, case.name, case.group


def _result(
    test: ListedTest, cases: Sequence[ReportedCase], run: SuiteRun, project: BuiltProject
) -> TestResult:
    if run.grading.shared.assignment.has_reference:
        own = [one for one in cases if one.full_name == test.id]
    else:
        own = [
            one
            for one in cases
            if any(name == test.id or fnmatchcase(name, test.id) for name in _names(one))
        ]
    if not own:
        return TestResult(test.id, "The report does not have this test.")
    for one in own:
        if one.problems:
            which = f"{one.full_name}: " if len(own) > 1 else ""
            problem = which + project.tidied("\n".join(one.problems))
            return TestResult(test.id, problem, place=student_line(problem, run))
    result = SKIPPED if any(one.is_skipped for one in own) else PASSED
    return result._replace(id=test.id)
