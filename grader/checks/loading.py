"""Loads a spec, and refuses it unless its checks can work and decide every item."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks.spec_code.inputs import forget_if_changed
from grader.checks.table import checks_for
from grader.intake.own_work import reference_project
from grader.judge.check import Check
from grader.languages import language_of, language_problems, languages_of
from grader.spec.assignment import Assignment, find_spec, read_assignment
from grader.spec.consistency import consistency_problems
from grader.spec.document import Document, Problems
from grader.spec.model import Spec
from grader.spec.programs import places_of_programs


def load_spec(name: str | Path) -> Assignment:
    """Reads a bundled spec by name, a spec's folder or its YAML file. Raises `SpecError`."""
    document = Document(find_spec(name))
    return vetted(read_assignment(document), document)


def load_draft(name: str | Path) -> Assignment:
    """Reads a spec that is to be added to. Unless it has Python to finish, `to_do` is passed over."""
    document = Document(find_spec(name))
    assignment = read_assignment(document)
    if not assignment.spec.code:
        assignment = dataclasses.replace(assignment, spec=replace(assignment.spec, to_do=()))
    return vetted(assignment, document)


def vetted(assignment: Assignment, document: Document) -> Assignment:
    """Returns the assignment. Raises `SpecError` with all the mistakes that its checks find."""
    document.refuse(_left_to_do(assignment.spec))
    if assignment.spec.code:
        forget_if_changed(assignment.code_digest)
    spec, checks = assignment.spec, checks_for(assignment)
    document.refuse(language_problems(spec, document.has(("language",))))
    own = (problem for check in checks for problem in check.problems())
    document.refuse([*consistency_problems(spec), *own, *_undecided(spec, checks), *_foreign(spec)])
    for check in checks:
        spec = check.with_public_titles(spec)
    assignment = dataclasses.replace(assignment, spec=spec)
    if assignment.reference_files:
        return dataclasses.replace(assignment, reference_project=reference_project(assignment))
    return assignment


def _left_to_do(spec: Spec) -> Problems:
    if spec.to_do:
        yield ("to_do",), 'A draft grades nobody. Finish this spec, then remove "to_do".'
    for index, task in enumerate(spec.to_do):
        yield ("to_do", index), f"To do: {task}"


def _foreign(spec: Spec) -> Problems:
    """Yields a problem for each program whose name is of none of the spec's languages."""
    for place, program in places_of_programs(spec):
        if not language_of(program, languages_of(spec)):
            yield place, f'"{program}" is no source file of this spec; correct it, or "language"'


def _undecided(spec: Spec, checks: Sequence[Check]) -> Problems:
    """Yields a problem for each item or part that no check decides."""
    decided = {*spec.withheld_checks, *(name for check in checks for name in check.decides())}
    for index, item in enumerate(spec.rubric):
        for name in item.checks:
            if name not in decided and not any(one.startswith(f"{name}/") for one in decided):
                advice = (
                    f'give it rules, or a call, a suite or a game with "item: {name}"'
                    if item.check == "play"
                    else "add a game"
                )
                yield ("rubric", index), f'nothing decides "{name}"; {advice}'
