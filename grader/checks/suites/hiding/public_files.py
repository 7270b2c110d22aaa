"""Takes the hidden tests out of the files that public suites list, for the students' copy."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.hiding.reach import doubtful_data
from grader.checks.suites.hiding.split import MARKING_RUNNER, SuiteSplit, split_suites
from grader.checks.suites.layout import course_files
from grader.checks.suites.plan import SuitePlan, marked_in, plans_of
from grader.checks.suites.runner import Grading
from grader.checks.suites.runners.table import can_test, runner_for
from grader.checks.suites.running import run_tests
from grader.errors import SpecError
from grader.judge.check import BuildReference, ClassContext
from grader.languages import language_for
from grader.languages.prepare import reference_submission
from grader.run.machine import open_machine
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite
from grader.text import listing, some_of

_ADVICE = (
    "Put what only hidden tests use in files that no public suite lists, and what programs need "
    'under "build.provided".'
)


def with_public_suite_files(assignment: Assignment, build_reference: BuildReference) -> Assignment:
    """Returns the assignment with only what public tests need in its public suites' files.

    Raises `SpecError` unless they can do without all that is hidden.
    """
    plans = _plans_with_marks(assignment)
    split, spec = split_suites(assignment, marked_in(plans)), assignment.spec
    if split.refused:
        raise _refusal(assignment, "\n".join(dict.fromkeys(split.refused.values())))
    _prove_same_results(assignment, split, build_reference)
    files = {**assignment.files, **{name: data for name, data in split.changed.items() if data}}
    left = split.left_of(assignment.files)
    if doubtful := doubtful_data(assignment, left, has_marks=bool(marked_in(plans))):
        raise _refusal(
            assignment,
            f"{some_of(doubtful)}: hidden tests may open this by a name that they work out, and no "
            'public test names it. List each such file under the "files" of a hidden suite, or of '
            "a public one if students may have it.",
        )
    in_workspace = tuple(name for name in assignment.workspace_files if name in left)
    files |= {name: left[name] for name in in_workspace}
    for suite in spec.suites:
        files |= runner_for(suite).public_files(suite, assignment)
    all_hidden = [plan.suite for plan in plans if all(test.is_hidden for test in plan.tests)]
    suites = [replace(one, hidden=True) if one in all_hidden else one for one in spec.suites]
    suites = [runner_for(one).public_suite(one, assignment) for one in suites]
    for at, suite in enumerate(suites):
        gone = [name for name in suite.files if split.changed.get(name, True) in (None, b"")]
        if suite.hidden or not gone:
            continue
        fewer = replace(suite, files=tuple(name for name in suite.files if name not in gone))
        if _shared_folder(fewer, assignment) == _shared_folder(suite, assignment):
            suites[at] = fewer
        else:  # The others would lie elsewhere without them.
            files |= dict.fromkeys(gone, b"")
    spec = replace(spec, suites=tuple(suites))
    return dataclasses.replace(assignment, files=files, spec=spec, workspace_files=in_workspace)


def _plans_with_marks(assignment: Assignment) -> list[SuitePlan]:
    """Returns the plans of the public suites in which a test may call itself hidden.

    Only listing the tests shows which do. Other specs are published with no tool at hand.
    """
    spec = assignment.spec
    suites = tuple(one for one in spec.suites if one.runner == MARKING_RUNNER)
    if not (suites and any(b"visibility" in data for data in assignment.files.values())):
        return []
    machine = open_machine(spec, True, [assignment.path.parent])
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as closing:
        plans = plans_of(ClassContext(assignment, machine, 0, Path(scratch), closing))
    plans = [plan for plan in plans if plan.suite in suites and not plan.suite.hidden]
    if error := next((plan.error for plan in plans if plan.error), None):
        raise _refusal(assignment, error)
    return plans


def _shared_folder(suite: Suite, assignment: Assignment) -> str:
    return course_files(suite, assignment, assignment.files).shared_folder


def _prove_same_results(
    assignment: Assignment, split: SuiteSplit, build_reference: BuildReference
) -> None:
    spec = assignment.spec
    suites = [one for one in spec.suites if split.affects(one) and not one.own_tests]
    tried = []
    if assignment.has_reference:
        runner = language_for(reference_submission(assignment).programs[0], spec).test_runner
        tried = [
            one
            for one in suites
            if one.runner == runner or (spec.workspace and can_test(one, runner, spec))
        ]
    if split.uncertain and tried != suites:
        raise _refusal(
            assignment,
            f"{listing(split.uncertain)}: only hidden tests name this, but a public test or a program "
            f'may depend on it. Give the spec a "reference", to try the copy with. Or: {_ADVICE}',
        )
    if tried:
        with build_reference() as reference, contextlib.ExitStack() as closing:
            scratch = reference.folder.parent.parent
            shared = ClassContext(assignment, reference.machine, 0, scratch, closing)
            grading = closing.enter_context(Grading(shared, reference))
            for plan in (plan for plan in plans_of(shared) if plan.suite in tried):
                _try_on_the_reference(split, plan, grading)


def _try_on_the_reference(split: SuiteSplit, plan: SuitePlan, grading: Grading) -> None:
    assignment, suite = grading.shared.assignment, plan.suite
    if plan.error:
        raise _refusal(assignment, f'"{suite.item}": {plan.error}')
    if not (public := [test for test in plan.tests if not test.is_hidden]):
        return

    def results_with(files: Mapping[str, bytes], is_private: bool) -> set[tuple[str, bool]]:
        submission = reference_submission(assignment)
        outcomes = run_tests(suite, public, files, submission, grading, is_private)
        return {(one.test.name, one.has_passed) for one in outcomes}

    whole = results_with(assignment.files, is_private=True)
    left = results_with(split.left_of(assignment.files), is_private=False)
    if differing := sorted(whole - left) or sorted(left - whole):
        raise _refusal(
            assignment,
            f'In "{suite.item}", {differing[0][0]} goes otherwise for the reference once the '
            f"hidden tests are gone. {_ADVICE}",
        )


def _refusal(assignment: Assignment, why: str) -> SpecError:
    return SpecError(f"{assignment.path}: the hidden tests cannot be left out safely.\n{why}")
