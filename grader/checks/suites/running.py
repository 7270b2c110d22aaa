"""Runs some of a suite's tests on one program, with the course's files that it is given."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.checks.suites.layout import CourseFiles, course_files, project_of, without_edited
from grader.checks.suites.plan import plans_of
from grader.checks.suites.runner import Grading, ListedTest, SuiteRun, TestResult
from grader.checks.suites.runners.table import runner_for
from grader.checks.suites.skips import with_skips_settled
from grader.errors import without_quotes
from grader.run.workspace import names_tmp
from grader.spec.tests import Suite
from grader.submission import Submission


class Outcome(NamedTuple):
    """What came of one listed test."""

    test: ListedTest
    result: TestResult
    run: SuiteRun
    is_hidden: bool
    """Not even its name may be shown."""

    @property
    def has_passed(self) -> bool:
        return not (self.result.problem or self.result.undecided)

    @property
    def earned(self) -> float:
        """In the unit of the tests' weights."""
        if self.result.score is not None:
            return self.result.score
        return self.test.weight if self.has_passed else 0


def run_tests(
    suite: Suite,
    tests: Sequence[ListedTest],
    files: Mapping[str, bytes],
    submission: Submission,
    grading: Grading,
    is_private: bool,
) -> list[Outcome]:
    """Runs tests once, with these files of the assignment. Returns an outcome for each."""
    course = course_files(suite, grading.shared.assignment, files)
    course = without_edited(course, submission, grading.shared.assignment.spec)
    project = project_of(submission, grading.build, course)
    together = _with_the_others(suite, tests, course, grading) if is_private else tests
    run = SuiteRun(suite, course, project, together, is_private, grading)
    with without_quotes(is_private):
        results = {one.id: one for one in runner_for(suite).run(run)}
        results = with_skips_settled(results, run)
    outcomes = []
    for test in tests:
        missing = TestResult(test.id, "The test run ended with no result.", could_not_run=True)
        result = _undecided_if_tmp_is_closed(results.get(test.id, missing), run)
        outcomes.append(Outcome(test, result, run, is_private))
    return outcomes


def _undecided_if_tmp_is_closed(result: TestResult, run: SuiteRun) -> TestResult:
    """Leaves a test to the instructor if the sandbox refused it a path in /tmp that the course names."""
    is_refused = "denied" in result.problem.lower() and run.suite.runner in ("pytest", "junit")
    if not (is_refused and "/tmp/" in result.problem and names_tmp(run.course.files.values())):
        return result
    return result._replace(undecided="It needs a path in /tmp, which is closed here.")


def _with_the_others(
    suite: Suite, tests: Sequence[ListedTest], course: CourseFiles, grading: Grading
) -> Sequence[ListedTest]:
    """Adds the other tests of a Gradescope autograder, where one often builds what the next runs."""
    texts = (course.files[name] for name in course.listed or course.files if name in course.files)
    if suite.runner != "pytest" or not any(b"gradescope_utils" in one for one in texts):
        return tests
    plans = (plan for plan in grading.shared.once(plans_of) if plan.suite.runner == suite.runner)
    others = (one for plan in plans for one in plan.tests)
    here = [one for one in others if one.id.partition("::")[0] in course.files]
    return list({one.id: one for one in (*here, *tests)}.values())
