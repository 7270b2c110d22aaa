"""What the runners of GoogleTest, Catch2, doctest and CTest share: listing, and surviving a crash.

The tests run together, as they do at home. If that run does not end well, each runs alone to find
those that end it, and the others then run together again.
"""

import abc
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.junit_xml import parse_xml
from grader.checks.suites.commands.lines import CommandLine
from grader.checks.suites.commands.machine_faults import machine_fault, missing_program
from grader.checks.suites.commands.messages import (
    abnormal_end,
    calls_exit,
    failed_assertion,
    line_in,
    memory_error,
)
from grader.checks.suites.commands.steps import BuiltProject, Step
from grader.checks.suites.commands.tool_runner import (
    ENDED_EARLY,
    Attempt,
    ToolRunner,
    not_started,
    reference_error,
)
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest, SourceLine, SuiteRun, TestResult
from grader.errors import GraderError
from grader.judge.check import ClassContext
from grader.run.transcript import Ending
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite

_MAX_RUNAWAYS = 25
_START_SECONDS = 3
_VALGRIND_FACTOR = 20
_FILTER = re.compile(
    r"""(?:^|\s)["']?(?:\[[^\s\]]|--gtest_filter|-tc=|-ts=|--test-case=|-[RELI]\b|--(?:tests|exclude|label)-)"""
)


class Case(NamedTuple):
    """What a program runs as one test. A test with parameters or types is several."""

    name: str
    """As the tool writes it."""
    test: ListedTest
    start: SourceLine | None = None
    """With the path as the tool gives it."""
    number: int = 0
    program: str = ""
    """Where each case is a command of its own: its place in the tool's list, and what it starts."""


class Report(NamedTuple):
    """What one run wrote, and the cases that it was asked for."""

    root: Element
    step: Step
    cases: Sequence[Case]


class FinishedRun(NamedTuple):
    step: Step
    results: Mapping[str, TestResult]
    """By the names of the cases that came to an end."""


class TestProgram(ToolRunner):
    """Runs a program that can list its tests, run some of them, and write a report in XML."""

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        if not self.command_of(suite):
            yield from super().problems(suite, assignment, place)
        elif _FILTER.search(re.split("[;&]", lines.text_of(suite.command))[-1]):
            yield (*place, "command"), 'give the program alone, and pick its tests with "select"'
        if suite.report:
            yield (*place, "report"), '"report" is only for "runner: command"'

    def command_of(self, suite: Suite) -> CommandLine:
        return suite.command

    @abc.abstractmethod
    def written_tests(self, course: CourseFiles) -> Iterable[Case]:
        """Yields the tests that the course's sources show."""

    @abc.abstractmethod
    def built_cases(self, run: SuiteRun, project: BuiltProject) -> tuple[Step, Sequence[Case]]:
        """Asks the program for its cases. The step is for when it gives none."""

    @abc.abstractmethod
    def arguments(self, cases: Sequence[Case], report: Path) -> Sequence[str]:
        """Returns the arguments that run these cases and write a report."""

    @abc.abstractmethod
    def read(self, report: Report, run: SuiteRun, project: BuiltProject) -> Iterable[TestResult]:
        """Yields a result for each case that came to an end, with the case's name as its `id`."""

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        if not shared.assignment.has_reference:
            cases: Iterable[Case] = self.written_tests(course)
        else:
            run, project = self.built_reference(suite, course, shared)
            step, built = self._cases(run, project)
            if not built:
                raise reference_error(step, run)
            cases = [one for one in built if _is_the_suites(one, run)]
        return list({one.test.id: one.test for one in cases}.values())

    def attempt(self, run: SuiteRun, project: BuiltProject) -> Sequence[Attempt]:
        step, cases = self._cases(run, project)
        if not cases:
            return _unlisted(step, run, project)
        if not run.grading.shared.assignment.has_reference:
            self._check_the_list(cases, run)
        tests = {test.id for test in run.tests or ()}
        wanted = [one for one in cases if one.test.id in tests]
        by_case = self._run_all(wanted, run, project) if wanted else {}
        attempts = []
        for test in run.tests or ():
            own = [(one, by_case[one.name]) for one in wanted if one.test.id == test.id]
            attempts.append(_of_test(test, own, run))
        return attempts

    def ask(
        self, arguments: Sequence[str], run: SuiteRun, project: BuiltProject, cases: int = 1
    ) -> Step:
        """Runs the program with these arguments, with time for so many cases."""
        suite, command = run.suite, self.command_of(run.suite)
        seconds = run.grading.shared.assignment.spec.limits.cpu_seconds
        if "valgrind" in lines.tools_in(command):
            seconds *= _VALGRIND_FACTOR
        project.workspace.remove(report_path(project))
        return project.run(command, cases * (suite.seconds or seconds + _START_SECONDS), arguments)

    def _cases(self, run: SuiteRun, project: BuiltProject) -> tuple[Step, Sequence[Case]]:
        """Returns the program's cases, each under its test as the course's sources show that."""
        step, cases = self.built_cases(run, project)
        written = {one.test.id: one for one in self.written_tests(run.course)}
        return step, [self.as_written(one, written) for one in cases]

    def as_written(self, case: Case, written: Mapping[str, Case]) -> Case:
        """Returns a case with what only the sources tell, such as that it begins by skipping."""
        same = written.get(case.test.id)
        if same is None:
            return case
        is_disabled = case.test.is_disabled or same.test.is_disabled
        aliases = (*case.test.aliases, *same.test.aliases)
        test = case.test._replace(is_disabled=is_disabled, aliases=aliases)
        return case._replace(test=test, start=case.start or same.start)

    def _check_the_list(self, cases: Sequence[Case], run: SuiteRun) -> None:
        """Raises `GraderError` for a test of the course's that its sources did not show."""
        written = {one.test.id for one in self.written_tests(run.course)}
        for case in cases:
            if case.test.id not in written and case.start and _is_the_suites(case, run):
                raise GraderError(
                    f'the suite of "{run.suite.item}" needs a "reference", since only a build shows '
                    f"all its tests: {case.test.name} is one"
                )

    def _run_all(
        self, cases: Sequence[Case], run: SuiteRun, project: BuiltProject
    ) -> dict[str, Attempt]:
        together = self._run(cases, run, project)
        if len(cases) == 1 or _has_ended_well(together, cases):
            return {one.name: _attempt(together, one, cases, run) for one in cases}
        attempts, ended_well, runaways = {}, [], 0
        for case in cases:
            if runaways == _MAX_RUNAWAYS:
                why = "Too many earlier tests had to be stopped."
                attempts[case.name] = Attempt(TestResult("", why, could_not_run=True))
                continue
            alone = self._run([case], run, project)
            attempts[case.name] = _attempt(alone, case, [case], run)
            runaways += alone.step.result.ending.is_runaway
            if _has_ended_well(alone, [case]):
                ended_well.append(case)
        if len(ended_well) > 1:
            again = self._run(ended_well, run, project, len(ended_well))
            if _has_ended_well(again, ended_well):
                attempts |= {one.name: Attempt(again.results[one.name]) for one in ended_well}
        return attempts

    def _run(
        self, cases: Sequence[Case], run: SuiteRun, project: BuiltProject, time_for: int = 1
    ) -> FinishedRun:
        step = self.ask(self.arguments(cases, report_path(project)), run, project, time_for)
        report = read_report(project)
        results = () if report is None else self.read(Report(report, step, cases), run, project)
        by_name: dict[str, TestResult] = {}
        for result in results:  # Two cases may have one name.
            if not by_name.get(result.id, TestResult("")).problem:
                by_name[result.id] = result
        return FinishedRun(step, by_name)


def report_path(project: BuiltProject) -> Path:
    return project.workspace.temporary / "report.xml"


def read_report(project: BuiltProject) -> Element | None:
    return parse_xml(project.workspace.read(report_path(project)))


def place_of(element: Element, project: BuiltProject, file: str = "filename") -> SourceLine | None:
    """Returns the file and the line that an element of a report names."""
    path, line = project.tidied(element.get(file, "")), element.get("line", "")
    return SourceLine(path, int(line)) if path and re.fullmatch(r"\d{1,9}", line) else None


def _is_the_suites(case: Case, run: SuiteRun) -> bool:
    """Says whether a case is in the course's files, and in those that the suite lists, if any."""
    if case.start is None:
        return True
    listed = [path for path in run.course.listed if path.endswith(lines.C_SUFFIXES)]
    if line_in(*case.start, run.course.files):
        return not listed or bool(line_in(*case.start, listed))
    # A source that the build makes from the course's files is in neither.
    return not line_in(*case.start, run.project.files)


def _has_ended_well(ran: FinishedRun, cases: Sequence[Case]) -> bool:
    """Says whether every case has a verdict, and those explain the exit status."""
    result = ran.step.result
    if result.ending is not Ending.EXITED or any(one.name not in ran.results for one in cases):
        return False
    if result.code == 0:
        return True
    has_failure = any(one.problem for one in ran.results.values())
    return has_failure and not re.search(r"Sanitizer|\bat 0x[0-9A-F.]+: ", ran.step.output)


def _attempt(ran: FinishedRun, case: Case, cases: Sequence[Case], run: SuiteRun) -> Attempt:
    if _has_ended_well(ran, cases):
        return Attempt(ran.results[case.name])
    return Attempt(_why_it_ended(ran.step, run, ran.results.get(case.name)), ran.step)


def _why_it_ended(step: Step, run: SuiteRun, reported: TestResult | None = None) -> TestResult:
    # The output itself is left out where it adds only the tool's timings.
    if known := memory_error(step.output, run) or failed_assertion(step.output, run):
        return known
    how = abnormal_end(step)
    if run.suite.runner == "catch2" and "segmentation" in how and calls_exit(run):
        # Catch2 has taken over the output, and `exit` then flushes a stream that is gone.
        return TestResult("", "The program called exit, or crashed, before the test had finished.")
    if how:
        thrown = re.search(r"terminate called.*(?:\n +what\(\).*)?", step.output)
        return TestResult("", f"{how}\n{thrown[0]}" if thrown else how)
    if reported:
        why = f"After the test, the program exits with {step.result.code}."
        return reported if reported.problem else TestResult("", why)
    return TestResult("", ENDED_EARLY)


def _unlisted(step: Step, run: SuiteRun, project: BuiltProject) -> list[Attempt]:
    """Returns the failures for a program that did not list its tests."""
    if missing_program(step) or machine_fault(step, run):
        return not_started(step, run, project)
    failure = _why_it_ended(step, run)._replace(could_not_run=True)
    if failure.problem == ENDED_EARLY:
        why = f"The program ended before its tests began.\n{step.output}"
        failure = failure._replace(problem=why)
    return [Attempt(failure._replace(id=test.id), step) for test in run.tests or ()]


def _of_test(test: ListedTest, cases: Sequence[tuple[Case, Attempt]], run: SuiteRun) -> Attempt:
    """Returns a test's result, which is that of the first of its cases to fail."""
    if not cases and run.grading.shared.assignment.has_reference:
        return Attempt(TestResult(test.id, "The program that was built does not have this test."))
    if not cases:
        why = (
            f"The course's sources have the test {test.name}, but the program does not. "
            'A "reference", or the suite\'s "files" or "select", would say whether it should.'
        )
        return Attempt(TestResult(test.id, undecided=why))
    for case, (result, step) in cases:
        if result.problem or result.undecided:
            start = case.start and line_in(*case.start, run.course.files)
            which = f"As {case.name}: " if len(cases) > 1 else ""
            failure = result._replace(
                id=test.id,
                problem=result.problem and which + result.problem,
                test_start=start,
                test_end=result.test_end or start,
            )
            return Attempt(failure, step)
    return Attempt(TestResult(test.id))
