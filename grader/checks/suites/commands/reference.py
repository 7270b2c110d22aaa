"""Runs the course's reference as if it were a student's project."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence

from grader.checks.suites.layout import CourseFiles, project_of, without_edited
from grader.checks.suites.runner import Grading, ListedTest, SuiteRun
from grader.checks.suites.runners.table import can_test
from grader.judge.check import ClassContext
from grader.languages import language_for
from grader.languages.prepare import prepare_build, reference_submission
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite
from grader.submission import Submission


def can_test_reference(suite: Suite, assignment: Assignment) -> bool:
    """Says whether there is a reference, in a language that a suite can test."""
    if not assignment.has_reference:
        return False
    spec = assignment.spec
    runner = language_for(reference_submission(assignment).programs[0], spec).test_runner
    return suite.runner == runner or bool(spec.workspace and can_test(suite, runner, spec))


def reference_run(
    suite: Suite, course: CourseFiles, shared: ClassContext, tests: Sequence[ListedTest] = ()
) -> SuiteRun:
    """Returns a run on the reference, which shares its builds with the others of this process."""
    grading = shared.once(_grading)
    submission = reference_submission(shared.assignment)
    course = without_edited(course, submission, shared.assignment.spec)
    project = project_of(submission, grading.build, course)
    return SuiteRun(suite, course, project, tests, True, grading)


@contextlib.contextmanager
def fresh_reference_run(like: SuiteRun, tests: Sequence[ListedTest]) -> Iterator[SuiteRun]:
    """Gives a run on the reference in a workspace of its own, which no other worker is using."""
    shared = like.grading.shared
    submission = reference_submission(shared.assignment)
    with (
        prepare_build(shared.assignment, shared.machine, submission, shared.scratch) as build,
        Grading(shared, build) as grading,
    ):
        course = _for_reference(like, submission)
        project = project_of(submission, build, course)
        yield SuiteRun(like.suite, course, project, tests, True, grading)


def _for_reference(like: SuiteRun, reference: Submission) -> CourseFiles:
    """Returns a run's side of the course, with the files back that its student has replaced."""
    assignment = like.grading.shared.assignment
    given = {
        path: data for path, data in assignment.course.items() if path in assignment.spec.editable
    }
    whole = dataclasses.replace(like.course, files={**given, **like.course.files})
    return without_edited(whole, reference, assignment.spec)


def _grading(shared: ClassContext) -> Grading:
    assignment, keep = shared.assignment, shared.closing.enter_context
    submission = reference_submission(assignment)
    build = keep(prepare_build(assignment, shared.machine, submission, shared.scratch))
    return keep(Grading(shared, build))
