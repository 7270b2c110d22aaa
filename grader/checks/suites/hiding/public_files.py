"""Takes the hidden tests out of the files that public suites list, for the students' copy."""

import contextlib
import dataclasses
from collections.abc import Mapping

from msgspec.structs import replace

from grader.checks.suites.hiding.split import SuiteSplit, split_suites
from grader.checks.suites.layout import course_files
from grader.checks.suites.plan import plans_of
from grader.checks.suites.runner import Grading
from grader.checks.suites.running import run_tests
from grader.errors import SpecError
from grader.judge.check import BuildReference, ClassContext
from grader.languages import language_for
from grader.languages.build import Build
from grader.languages.prepare import reference_submission
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite
from grader.text import listing

_ADVICE = (
    "Put what only hidden tests use in files that no public suite lists, and what programs need "
    'under "build.provided".'
)


def with_public_suite_files(assignment: Assignment, build_reference: BuildReference) -> Assignment:
    """Returns the assignment with only what public tests need in its public suites' files.

    Raises `SpecError` unless they can do without all that is hidden.
    """
    split, spec = split_suites(assignment), assignment.spec
    if split.refused:
        raise _refusal(assignment, "\n".join(dict.fromkeys(split.refused.values())))
    _prove_same_results(assignment, split, build_reference)
    files = {**assignment.files, **{name: data for name, data in split.changed.items() if data}}
    suites = list(spec.suites)
    for at, suite in enumerate(suites):
        gone = [name for name in suite.files if split.changed.get(name, True) in (None, b"")]
        if suite.hidden or not gone:
            continue
        fewer = replace(suite, files=tuple(name for name in suite.files if name not in gone))
        if _shared_folder(fewer, assignment) == _shared_folder(suite, assignment):
            suites[at] = fewer
        else:  # The others would lie elsewhere without them.
            files |= dict.fromkeys(gone, b"")
    return dataclasses.replace(assignment, files=files, spec=replace(spec, suites=tuple(suites)))


def _shared_folder(suite: Suite, assignment: Assignment) -> str:
    return course_files(suite, assignment, assignment.files).shared_folder


def _prove_same_results(
    assignment: Assignment, split: SuiteSplit, build_reference: BuildReference
) -> None:
    spec = assignment.spec
    suites = [one for one in spec.suites if split.affects(one) and not one.own_tests]
    runner = assignment.has_reference and language_for(str(spec.reference), spec).test_runner
    if split.uncertain and any(one.runner != runner for one in suites):
        raise _refusal(
            assignment,
            f"{listing(split.uncertain)}: only hidden tests name this, but a public test or a program "
            f'may depend on it. Give the spec a "reference", to try the copy with. Or: {_ADVICE}',
        )
    if tried := [one for one in suites if one.runner == runner]:
        with build_reference() as reference:
            for suite in tried:
                _try_on_the_reference(assignment, split, suite, reference)


def _try_on_the_reference(
    assignment: Assignment, split: SuiteSplit, suite: Suite, reference: Build
) -> None:
    with contextlib.ExitStack() as closing:
        scratch = reference.folder.parent.parent
        shared = ClassContext(assignment, reference.machine, 0, scratch, closing)
        tests = next(plan.tests for plan in plans_of(shared) if plan.suite is suite)
        public = [test for test in tests if not test.is_hidden]
        grading = closing.enter_context(Grading(shared, reference))

        def results_with(files: Mapping[str, bytes]) -> set[tuple[str, bool]]:
            submission = reference_submission(assignment)
            outcomes = run_tests(suite, public, files, submission, grading, is_private=False)
            return {(one.test.name, one.has_passed) for one in outcomes}

        whole, left = results_with(assignment.files), results_with(split.left_of(assignment.files))
    if differing := sorted(whole - left) or sorted(left - whole):
        raise _refusal(
            assignment,
            f'In "{suite.item}", {differing[0][0]} goes otherwise for the reference once the '
            f"hidden tests are gone. {_ADVICE}",
        )


def _refusal(assignment: Assignment, why: str) -> SpecError:
    return SpecError(f"{assignment.path}: the hidden tests cannot be left out safely.\n{why}")
