"""What the runners of outside tools share: the setup, and whose fault a failure is.

A runner gives an `Attempt` for each test. If one could not run, met a limit or lacks a tool, the
reference is tried in the same way. Should it fail too, that is an error of the grader's and no mark.
With no reference, only the tool's own words can show that the machine is at fault.
"""

import abc
from collections.abc import Sequence
from typing import NamedTuple

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.machine_faults import machine_fault, missing_program
from grader.checks.suites.commands.messages import closed_path_problem, failure_of
from grader.checks.suites.commands.reference import fresh_reference_run, reference_run
from grader.checks.suites.commands.steps import BuiltProject, Step, built_project
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import SuiteRun, SuiteRunner, TestResult
from grader.errors import GraderError
from grader.judge.check import ClassContext, Needs
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite

_MAX_BUILDS = 5
NEEDS_MORE = 'needs higher "seconds" or "limits"'
ENDED_EARLY = "The program ended before the test had finished. Does your code call exit?"


class Attempt(NamedTuple):
    """A test's result, before it is known to be the student's doing."""

    result: TestResult
    step: Step | None = None
    """The command whose failure it is, if it is more than a test's own verdict."""


class ToolRunner(SuiteRunner):
    """Runs a tool in a workspace."""

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        if not suite.command:
            yield place, f'"runner: {suite.runner}" needs a "command"'

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        is_built = bool(assignment.spec.workspace or suite.setup)
        needs = lines.needs_of(suite, assignment)
        return needs._replace(reference=is_built and assignment.has_reference)

    @abc.abstractmethod
    def attempt(self, run: SuiteRun, project: BuiltProject) -> Sequence[Attempt]:
        """Runs the tests in a project whose setup has succeeded."""

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        attempts = self._attempts(run)
        doubted = [one for one in attempts if _may_be_ours(one, run)]
        if doubted and self.needs(run.suite, run.grading.shared.assignment).reference:
            self._ask_reference(run, {one.result.id for one in doubted})
            return [one.result for one in attempts]
        for one in doubted:
            if one.step and (fault := machine_fault(one.step, run)):
                raise _error(run.suite, fault)
        return [_undecided_if_build_stopped(one) for one in attempts]

    def built_reference(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> tuple[SuiteRun, BuiltProject]:
        """Returns the reference after its setup. Raises `GraderError` if that fails."""
        run = reference_run(suite, course, shared)
        project, failed = built_project(run)
        if failed:
            raise reference_error(failed, run)
        return run, project

    def _attempts(self, run: SuiteRun) -> Sequence[Attempt]:
        """Builds and runs. Who is graded first must not decide who meets a limit."""
        for number in range(_MAX_BUILDS):
            project, failed = built_project(run, afresh=number > 0)
            project.closed_paths.clear()
            attempts = not_built(failed, run) if failed else self.attempt(run, project)
            closed = failed.result.closed_path if failed else next(iter(project.closed_paths), "")
            if closed:
                return [_with_closed_path(one, closed, run.suite) for one in attempts]
            steps = (one.step for one in attempts if one.step)
            timed_out_compiling = any(
                one.has_compiled and one.result.ending.is_runaway for one in steps
            )
            if not (timed_out_compiling and project.compiled_shared_sources()):
                break
        return attempts

    def _ask_reference(self, run: SuiteRun, ids: set[str]) -> None:
        """Raises `GraderError` if the reference cannot run these tests either."""
        known = run.grading.shared.once(_reference_errors)
        key = (repr((run.suite, sorted(run.course.files))), run.is_private)
        asked = [test for test in run.tests or () if (*key, test.id) not in known]
        if asked:  # All of them, since one may depend on what another leaves.
            with fresh_reference_run(run, asked) as other:
                known.update({(*key, test.id): "" for test in asked})
                for one in self._attempts(other):
                    if one.step and _may_be_ours(one, other):
                        known[(*key, one.result.id)] = str(reference_error(one.step, other))
        for test_id in sorted(ids):
            if error := known.get((*key, test_id)):
                raise GraderError(error)


def not_built(step: Step, run: SuiteRun) -> list[Attempt]:
    """Returns the one failure that a failed build is for each test."""
    failure = failure_of(step, run)._replace(could_not_run=True)
    return [Attempt(failure._replace(id=test.id), step) for test in run.tests or ()]


def not_started(step: Step, run: SuiteRun, project: BuiltProject) -> list[Attempt]:
    """Returns the failures for a program that is missing, perhaps as an earlier setup has failed."""
    return not_built((missing_program(step) and project.failed_setup) or step, run)


def reference_error(step: Step, run: SuiteRun) -> GraderError:
    if fault := machine_fault(step, run):
        return _error(run.suite, fault)
    why = failure_of(step, run).problem.partition("\n")[0]
    what = NEEDS_MORE if step.result.ending.is_runaway else "cannot run"
    return GraderError(f'the suite of "{run.suite.item}" {what} even for the reference: {why}')


def _error(suite: Suite, fault: str) -> GraderError:
    return GraderError(f'the suite of "{suite.item}" cannot run on this machine: {fault}')


def _may_be_ours(attempt: Attempt, run: SuiteRun) -> bool:
    step = attempt.step
    if step is None:
        return False
    is_unfinished = attempt.result.could_not_run or step.result.ending.is_runaway
    return is_unfinished or bool(machine_fault(step, run))


def _with_closed_path(attempt: Attempt, path: str, suite: Suite) -> Attempt:
    """Leaves a result to the instructor. A script that lost its file may also pass for that."""
    if not attempt.result.problem and suite.runner != "command":
        return attempt
    why = closed_path_problem(path)
    return Attempt(attempt.result._replace(problem=why, undecided=why))


def _undecided_if_build_stopped(attempt: Attempt) -> TestResult:
    """Leaves a build that met a limit to the instructor: the course's own files may need more."""
    result, step = attempt
    if not (step and step.result.ending.is_runaway and step.is_build):
        return result
    limit = step.result.limit
    return result._replace(
        undecided=f"The build was stopped at {limit}. The course's own files may need more."
    )


def _reference_errors(shared: ClassContext) -> dict[tuple[str, bool, str], str]:
    """Returns a cache of why the reference cannot run a suite's test; empty if it can."""
    return {}
