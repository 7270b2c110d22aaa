"""Which tests count for each suite. It is settled once for a class, from the course's side."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.checks.suites.hiding.reach import without_hidden_files
from grader.checks.suites.layout import CourseFiles, course_files
from grader.checks.suites.runner import ListedTest, selected_by
from grader.checks.suites.runners.table import runner_for
from grader.errors import GraderError, SpecError, without_quotes
from grader.judge.check import ClassContext
from grader.spec.tests import Suite
from grader.text import count, listing

_MAX_NAMED = 3


class SuitePlan(NamedTuple):
    suite: Suite
    tests: Sequence[ListedTest] = ()
    """Those that count."""
    disabled: Sequence[ListedTest] = ()
    """Those that it selects, but that the course has marked to be skipped."""
    error: str = ""
    """Why its tests are not known. That costs no other suite anything."""
    marked: Sequence[ListedTest] = ()
    """In a public suite: the tests that its own files call hidden, whether it selects them or not."""


def settings_of(suite: Suite) -> Suite:
    """Returns a suite without what only scoring reads. Suites that are then equal run together."""
    return replace(suite, item="", select=(), share=False, has_hidden_parts=False)


def plans_of(shared: ClassContext) -> list[SuitePlan]:
    """Returns the plan of each suite that has the course's own tests."""
    assignment, plans = shared.assignment, []
    listed: dict[str, Sequence[ListedTest]] = {}
    # Or a tool that looks for its own tests would find hidden ones for a public suite.
    gone = without_hidden_files(assignment)
    public = {name: data for name, data in {**assignment.files, **gone}.items() if data is not None}
    for suite in assignment.spec.suites:
        if suite.own_tests:
            continue
        key = repr(replace(settings_of(suite), hidden=suite.hidden and bool(gone)))
        try:
            if key not in listed:
                course = course_files(
                    suite, assignment, assignment.files if suite.hidden else public
                )
                with without_quotes(any(one.hidden for one in assignment.spec.suites)):
                    listed[key] = _list_tests(suite, course, shared)
            with without_quotes(any(one.hidden for one in assignment.spec.suites)):
                _check_can_run(suite, listed[key])
            marked = [test for test in listed[key] if test.is_hidden and not suite.hidden]
            plans.append(_plan(suite, listed[key])._replace(marked=marked))
        except GraderError as error:
            plans.append(SuitePlan(suite, error=str(error)))
    return plans


def _list_tests(suite: Suite, course: CourseFiles, shared: ClassContext) -> Sequence[ListedTest]:
    """Lists a suite's tests. A fault in its files is a `GraderError`, which costs only its item."""
    try:
        return runner_for(suite).list_tests(suite, course, shared)
    except SpecError as error:
        raise GraderError(f"the tests could not be started: {error}") from error


def marked_in(plans: Sequence[SuitePlan]) -> list[ListedTest]:
    return list({test.id: test for plan in plans for test in plan.marked}.values())


def disabled_warning(plan: SuitePlan) -> str:
    """Returns what the author should know of a suite's disabled tests; empty if it has none."""
    if not plan.disabled:
        return ""
    names = [one.name for one in plan.disabled if not (one.is_hidden or plan.suite.hidden)]
    some = f", such as {listing(names[:_MAX_NAMED])}" if names else ""
    total = count(len(plan.tests) + len(plan.disabled), "test")
    return (
        f'"{plan.suite.item}" has {total}, of which the course has disabled {len(plan.disabled)}{some}. '
        'Those are not run, and the others decide the item. To run them, add "run_disabled: true".'
    )


def _check_can_run(suite: Suite, listed: Sequence[ListedTest]) -> None:
    """Raises `GraderError` if a suite selects a test that cannot run with any program."""
    if error := next((test.error for test in selected_by(suite, listed) if test.error), None):
        raise GraderError(error)


def _plan(suite: Suite, listed: Sequence[ListedTest]) -> SuitePlan:
    """Picks a suite's tests. Raises `GraderError` if that leaves none."""
    selected = selected_by(suite, listed)
    disabled = [
        test
        for test in selected
        if (test.is_disabled or (test.is_optional and not suite.select)) and not suite.run_disabled
    ]
    counted = [test for test in selected if test not in disabled]
    if counted:
        return SuitePlan(suite, counted, disabled)
    if disabled:
        advice = 'its tests are all disabled; add "run_disabled: true"'
    else:
        advice = 'check "files" and "select"'
    raise GraderError(f'the suite of "{suite.item}" has no test to run; {advice}')
