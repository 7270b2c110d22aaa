"""Runs the public tests on the reference, to learn which files they can do without.

The text of the files shows only what tests seem to need. So the public tests are run with and
without what would be left out, and must go the same way. Where there is no reference to run them
on, a file in doubt is refused by name.
"""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence

from grader.checks.suites.commands.reference import can_test_reference
from grader.checks.suites.hiding.public_data import UnnamedFiles
from grader.checks.suites.hiding.suite_split import SuiteSplit
from grader.checks.suites.plan import SuitePlan, plans_of
from grader.checks.suites.runner import Grading, selected_by
from grader.checks.suites.runners.table import runner_for
from grader.checks.suites.running import run_tests
from grader.errors import GraderError, SpecError
from grader.judge.check import BuildReference, ClassContext
from grader.languages.prepare import reference_submission
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite
from grader.text import listing, some_of

_ADVICE = (
    "Put what only hidden tests use in files that no public suite lists, and what programs need "
    'under "build.provided".'
)


def public_suites(assignment: Assignment) -> list[Suite]:
    """Returns the spec's suites without the tests that their runners cut out."""
    return [runner_for(one).public_suite(one, assignment) for one in assignment.spec.suites]


def unneeded_files(
    assignment: Assignment, data: UnnamedFiles, build_reference: BuildReference
) -> set[str]:
    """Returns those unnamed files that no public test is shown to need. Raises `SpecError`."""
    public = public_suites(assignment)
    suites = [one for one in public if not (one.hidden or one.own_tests)]
    can_try = assignment.has_reference and _to_try(suites, assignment) == suites
    if not can_try:
        why = "hidden tests may use this, and a public file mentions it"
        _refuse_doubtful(assignment, data.mentioned(), why)
    if not (data.names and suites):
        return set(data.names)
    if not can_try:
        _refuse_doubtful(
            assignment,
            data.perhaps_needed(),
            "public tests may open this by a name that they work out",
        )
        _refuse_doubtful(
            assignment, data.perhaps_given(), "only hidden tests name this, but programs may use it"
        )
        return set(data.names)
    with _on_the_reference(assignment, build_reference) as grading:
        plans = plans_of(grading.shared)
        shown = [one for one in public if not one.own_tests]
        public_plans, hidden_plans = [], []
        for plan, suite in zip(plans, shown, strict=True):
            if plan.error and not suite.hidden:
                raise refusal(assignment, f'"{suite.item}": {plan.error}')
            selected = selected_by(suite, plan.tests)
            tests = [test for test in selected if not (suite.hidden or test.is_hidden)]
            public_plans.append(plan._replace(tests=tests))
            if can_test_reference(plan.suite, assignment):
                hidden_plans.append(plan._replace(tests=[t for t in plan.tests if t not in tests]))
        of_public = functools.partial(_results, public_plans, grading)
        needed = data.needed_by(of_public)
        read = data.read_by(
            of_public, data.left, [name for name in data.names if name not in needed]
        )
        of_hidden = functools.partial(_results, hidden_plans, grading)
        _refuse_doubtful(
            assignment,
            data.read_by(of_hidden, assignment.files, read),
            "hidden tests read this, and so do public ones, which pass without it",
        )
    return set(data.names) - {*needed, *read}


def _refuse_doubtful(assignment: Assignment, names: Sequence[str], why: str) -> None:
    if names:
        raise refusal(
            assignment,
            f'{some_of(names)}: {why}. List each such file under the "files" of a hidden suite, '
            "or of a public one if students may have it.",
        )


def _results(
    plans: Sequence[SuitePlan], grading: Grading, files: Mapping[str, bytes]
) -> list[tuple[str, bool]] | None:
    """Returns whether the reference passes each test with these files; None if they cannot run."""
    submission = reference_submission(grading.shared.assignment)
    with Grading(grading.shared, grading.build) as fresh:  # It keeps what was built from the files.
        try:
            return [
                (one.test.id, one.has_passed)
                for plan in plans
                if plan.tests
                for one in run_tests(plan.suite, plan.tests, files, submission, fresh, False)
            ]
        except GraderError:
            return None


def _to_try(suites: Sequence[Suite], assignment: Assignment) -> list[Suite]:
    """Returns the suites that can be run on the reference."""
    return [one for one in suites if can_test_reference(one, assignment)]


@contextlib.contextmanager
def _on_the_reference(assignment: Assignment, build_reference: BuildReference) -> Iterator[Grading]:
    with build_reference() as reference, contextlib.ExitStack() as closing:
        scratch = reference.folder.parent.parent
        shared = ClassContext(assignment, reference.machine, 0, scratch, closing)
        yield closing.enter_context(Grading(shared, reference))


def prove_same_results(
    assignment: Assignment, split: SuiteSplit, build_reference: BuildReference
) -> None:
    suites = [one for one in assignment.spec.suites if split.affects(one) and not one.own_tests]
    tried = _to_try(suites, assignment)
    if split.uncertain and tried != suites:
        raise refusal(
            assignment,
            f"{listing(split.uncertain)}: only hidden tests name this, but a public test or a program "
            f'may depend on it. Give the spec a "reference", to try the copy with. Or: {_ADVICE}',
        )
    if tried:
        with _on_the_reference(assignment, build_reference) as grading:
            for plan in (plan for plan in plans_of(grading.shared) if plan.suite in tried):
                _try_on_the_reference(split, plan, grading)


def _try_on_the_reference(split: SuiteSplit, plan: SuitePlan, grading: Grading) -> None:
    assignment, suite = grading.shared.assignment, plan.suite
    if plan.error:
        raise refusal(assignment, f'"{suite.item}": {plan.error}')
    if not (public := [test for test in plan.tests if not test.is_hidden]):
        return

    def results_with(files: Mapping[str, bytes], is_private: bool) -> set[tuple[str, bool]]:
        submission = reference_submission(assignment)
        outcomes = run_tests(suite, public, files, submission, grading, is_private)
        return {(one.test.name, one.has_passed) for one in outcomes}

    whole = results_with(assignment.files, is_private=True)
    left = results_with(split.left_of(assignment.files), is_private=False)
    if differing := sorted(whole - left) or sorted(left - whole):
        raise refusal(
            assignment,
            f'In "{suite.item}", {differing[0][0]} goes otherwise for the reference once the '
            f"hidden tests are gone. {_ADVICE}",
        )


def refusal(assignment: Assignment, why: str) -> SpecError:
    return SpecError(f"{assignment.path}: the hidden tests cannot be left out safely.\n{why}")
