"""Runs the planned tests on one program, with no hidden test in reach of a public one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.checks.suites.hiding.split import split_suites
from grader.checks.suites.hiding.suite_split import SuiteSplit
from grader.checks.suites.layout import CourseFiles, course_files, project_of, without_edited
from grader.checks.suites.plan import SuitePlan, marked_in, plans_of, settings_of
from grader.checks.suites.runner import Grading, ListedTest, SuiteRun, TestResult
from grader.checks.suites.runners.table import runner_for
from grader.errors import GraderError, without_quotes
from grader.judge.check import ClassContext
from grader.run.workspace import names_tmp
from grader.spec.tests import Suite
from grader.submission import Submission

_NOT_SHOWN = "Its message is not shown, as it runs beside hidden tests."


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


class SuiteOutcome(NamedTuple):
    suite: Suite
    outcomes: Sequence[Outcome] = ()
    error: str = ""


def split_of(shared: ClassContext) -> SuiteSplit:
    return split_suites(shared.assignment, marked_in(shared.once(plans_of)))


def run_plans(
    plans: Sequence[SuitePlan], submission: Submission, grading: Grading
) -> list[SuiteOutcome]:
    """Runs each tool once for all the suites that have the same settings, in the spec's order."""
    groups: dict[str, list[SuitePlan]] = {}
    for plan in plans:
        groups.setdefault(repr(settings_of(plan.suite)), []).append(plan)
    done = []
    for group in groups.values():
        done += [SuiteOutcome(plan.suite, error=plan.error) for plan in group if plan.error]
        sound = [plan for plan in group if not plan.error]
        tests = list({test.id: test for plan in sound for test in plan.tests}.values())
        try:
            by_id = _run_group(group[0].suite, tests, submission, grading)
        except GraderError as error:
            done += [SuiteOutcome(plan.suite, error=str(error)) for plan in sound]
            continue
        done += [SuiteOutcome(one.suite, [by_id[test.id] for test in one.tests]) for one in sound]
    return done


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


def _run_group(
    suite: Suite, tests: Sequence[ListedTest], submission: Submission, grading: Grading
) -> dict[str, Outcome]:
    hidden = [test for test in tests if suite.hidden or test.is_hidden]
    public = [test for test in tests if not (suite.hidden or test.is_hidden)]
    outcomes = _run_public(suite, public, submission, grading) if public else []
    if hidden:
        whole = grading.shared.assignment.files
        outcomes += run_tests(suite, hidden, whole, submission, grading, is_private=True)
    return {one.test.id: one for one in outcomes}


def _run_public(
    suite: Suite, tests: Sequence[ListedTest], submission: Submission, grading: Grading
) -> list[Outcome]:
    """Runs public tests without the hidden tests' text.

    A program can read the files beside it, so what it says beside a hidden test is hidden.
    """
    split, whole = grading.shared.once(split_of), grading.shared.assignment.files

    def beside_hidden_tests() -> list[Outcome]:
        outcomes = run_tests(suite, tests, whole, submission, grading, is_private=True)
        return [_by_name_alone(one, split) for one in outcomes]

    if split.refuses(suite):
        return beside_hidden_tests()
    outcomes = run_tests(suite, tests, split.left_of(whole), submission, grading, is_private=False)
    if not split.affects(suite) or all(one.has_passed for one in outcomes):
        return outcomes
    # No point may be lost for want of something that went with the hidden tests.
    return max(outcomes, beside_hidden_tests(), key=_count_passed)


def _count_passed(outcomes: Sequence[Outcome]) -> int:
    return sum(one.has_passed for one in outcomes)


def _by_name_alone(outcome: Outcome, split: SuiteSplit) -> Outcome:
    """Returns an outcome from beside hidden tests, with only a public test's written name shown."""
    test, result = outcome.test, outcome.result
    names = (test.name, test.name.partition("[")[0], *test.aliases)
    name = next((one for one in names if one in split.public_names), None)
    if not (name and result.problem):
        return outcome
    bare = TestResult(result.id, _NOT_SHOWN, result.score)
    return Outcome(test._replace(name=name), bare, outcome.run, is_hidden=False)
