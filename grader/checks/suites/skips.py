"""Settles whose doing a skip is, where its own run does not show that.

A test may skip itself for work that is missing, or for something that this machine lacks. It costs
a mark only if the reference passes it here.
"""

from collections.abc import Mapping, Sequence

from grader.checks.suites.commands.reference import can_test_reference, fresh_reference_run
from grader.checks.suites.runner import ListedTest, SuiteRun, TestResult
from grader.checks.suites.runners.table import runner_for
from grader.judge.check import ClassContext


def with_skips_settled(results: Mapping[str, TestResult], run: SuiteRun) -> dict[str, TestResult]:
    """Returns the results by id, with each skip undecided that may not be the program's doing."""
    settled = dict(results)
    ids = {one.id for one in results.values() if one.may_be_skipped_for_all and not one.undecided}
    skipped = [test for test in run.tests or () if test.id in ids]
    if not skipped:
        return settled
    if can_test_reference(run.suite, run.grading.shared.assignment):
        why = "and the reference does not pass it on this machine either"
        skipped = _not_passed_by_reference(skipped, run)
    else:
        why = 'perhaps for want of something on this machine. A "reference" would tell'
    for test in skipped:
        settled[test.id] = results[test.id]._replace(undecided=f"{test.name} is skipped, {why}.")
    return settled


def _not_passed_by_reference(tests: Sequence[ListedTest], run: SuiteRun) -> list[ListedTest]:
    known = run.grading.shared.once(_passed_by_reference)
    setting = repr((run.suite, sorted(run.course.files)))
    if asked := [test for test in tests if (setting, test.id) not in known]:
        with fresh_reference_run(run, asked) as other:
            results = runner_for(run.suite).run(other)
        passed = {one.id for one in results if not (one.problem or one.undecided)}
        known |= {(setting, test.id): test.id in passed for test in asked}
    return [test for test in tests if not known[setting, test.id]]


def _passed_by_reference(shared: ClassContext) -> dict[tuple[str, str], bool]:
    """Returns a cache of whether the reference passes, by a suite with its files, and a test."""
    return {}
