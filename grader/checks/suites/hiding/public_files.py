"""Takes the hidden tests out of the files that public suites list, for the students' copy."""

import contextlib
import dataclasses
import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.hiding.public_data import UnnamedFiles
from grader.checks.suites.hiding.split import MARKING_RUNNER, split_suites
from grader.checks.suites.hiding.trials import (
    prove_same_results,
    public_suites,
    refusal,
    unneeded_files,
)
from grader.checks.suites.layout import course_files
from grader.checks.suites.plan import SuitePlan, marked_in, plans_of
from grader.checks.suites.runners.table import runner_for
from grader.errors import SpecError
from grader.judge.check import BuildReference, ClassContext
from grader.run.machine import open_machine
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite


def with_public_suite_files(assignment: Assignment, build_reference: BuildReference) -> Assignment:
    """Returns the assignment with only what public tests need in its public suites' files.

    Raises `SpecError` unless they can do without all that is hidden.
    """
    plans = _plans_with_marks(assignment)
    split, spec = split_suites(assignment, marked_in(plans)), assignment.spec
    if split.refused:
        raise refusal(assignment, "\n".join(dict.fromkeys(split.refused.values())))
    prove_same_results(assignment, split, build_reference)
    files = {**assignment.files, **{name: data for name, data in split.changed.items() if data}}
    left = split.left_of(assignment.files)
    in_part = [plan.suite for plan in plans if any(test.is_hidden for test in plan.tests)]
    try:
        own_cuts = own_cuts_of(assignment)
    except SpecError as error:
        raise refusal(assignment, str(error)) from None
    left |= {name: data for name, data in own_cuts.items() if name in left}
    public = public_suites(assignment)
    if marked_in(plans) or any(one.hidden or one.has_hidden_parts for one in public):
        unnamed = UnnamedFiles(assignment, left)
        left = unnamed.without(left, unneeded_files(assignment, unnamed, build_reference))
    in_workspace = tuple(name for name in assignment.workspace_files if name in left)
    files |= {name: left[name] for name in in_workspace} | own_cuts
    all_hidden = [plan.suite for plan in plans if all(test.is_hidden for test in plan.tests)]
    hidden_items = {one.item for one in spec.suites if one.hidden or one in all_hidden}
    suites = [
        replace(
            shown,
            hidden=shown.hidden or one in all_hidden,
            has_hidden_parts=shown.has_hidden_parts or one in in_part or one.item in hidden_items,
        )
        for one, shown in zip(spec.suites, public, strict=True)
    ]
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


def own_cuts_of(assignment: Assignment) -> dict[str, bytes]:
    """Returns the files from which runners cut secrets themselves. Raises `SpecError`."""
    each = (runner_for(one).public_files(one, assignment) for one in assignment.spec.suites)
    return {name: data for files in each for name, data in files.items()}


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
        raise refusal(assignment, error)
    return plans


def _shared_folder(suite: Suite, assignment: Assignment) -> str:
    return course_files(suite, assignment, assignment.files).shared_folder
