"""Runs the course's reference as if it were a student's project."""

import contextlib
from collections.abc import Iterator, Sequence

from grader.checks.suites.layout import CourseFiles, project_of
from grader.checks.suites.runner import Grading, ListedTest, SuiteRun
from grader.judge.check import ClassContext
from grader.languages.prepare import prepare_build, reference_submission
from grader.spec.tests import Suite


def reference_run(
    suite: Suite, course: CourseFiles, shared: ClassContext, tests: Sequence[ListedTest] = ()
) -> SuiteRun:
    """Returns a run on the reference, which shares its builds with the others of this process."""
    grading = shared.once(_grading)
    project = project_of(reference_submission(shared.assignment), grading.build, course)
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
        project = project_of(submission, build, like.course)
        yield SuiteRun(like.suite, like.course, project, tests, True, grading)


def _grading(shared: ClassContext) -> Grading:
    assignment, keep = shared.assignment, shared.closing.enter_context
    submission = reference_submission(assignment)
    build = keep(prepare_build(assignment, shared.machine, submission, shared.scratch))
    return keep(Grading(shared, build))
