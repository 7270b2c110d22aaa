"""Grades starters as if they were handed in, to see whether they hold part of a solution."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from grader.batch.grading import grade_intake
from grader.batch.machine import own_machine
from grader.batch.settings import Settings
from grader.intake.programs import take_submission
from grader.intake.tree import entry_in_memory
from grader.judge.check import with_keys
from grader.results.stored import ItemResult
from grader.spec.assignment import Assignment
from grader.spec.model import Item
from grader.spec.tests import ScriptedCall, ScriptedGame, Suite
from grader.submission import Intake

_Test = TypeVar("_Test", ScriptedGame, ScriptedCall, Suite)


def with_item_for_each_test(assignment: Assignment) -> Assignment:
    """Returns the assignment with points for each test, so that none that passes goes unseen."""
    spec = assignment.spec
    items = {item.id: item for item in spec.rubric}
    rubric = [replace(item, gate=False) for item in spec.rubric]

    def apart(test: _Test) -> _Test:
        if not test.item:
            return test
        item = items[test.item.partition("/")[0]]
        rubric.append(Item(id=f"{item.id} {len(rubric)}", points=100, program=item.program))
        return replace(test, item=rubric[-1].id)

    games, calls = tuple(map(apart, spec.games)), tuple(map(apart, spec.calls))
    suites = tuple(one if one.own_tests else replace(apart(one), share=True) for one in spec.suites)
    moved = {one.item for one in spec.tests if one.item}
    withheld = (*spec.withheld, *sorted(moved))  # Or they would be errors, as nothing judges them.
    return with_keys(
        assignment, rubric=tuple(rubric), games=games, calls=calls, suites=suites, withheld=withheld
    )


def points_at_most(assignment: Assignment, files: Mapping[str, bytes]) -> float | None:
    """Returns the most that these files may earn from the tests; None if they cannot be graded."""
    items = graded_items(assignment, files)
    if items is None or any(one.status == "error" for one in items):
        return None
    return sum(_at_most(one) for one in items if is_tested_item(assignment, one))


def graded_items(
    assignment: Assignment, files: Mapping[str, bytes]
) -> tuple[ItemResult, ...] | None:
    """Returns the items that these files get as a hand-in, or None if a person would be asked."""
    entries = [entry_in_memory(path, data) for path, data in files.items()]
    submission = take_submission("starter", entries, assignment.spec, course=assignment.course)
    if submission.problem:
        return None
    machine = own_machine(assignment, sandbox=True)
    results = grade_intake(assignment, machine, Intake((submission,)), Settings(hints=False))
    return results.students[0].items


def is_tested_item(assignment: Assignment, result: ItemResult) -> bool:
    """Says whether running the program decides an item."""
    item = next(one for one in assignment.spec.rubric if one.id == result.id)
    return item.check == "play" and not item.rules


def _at_most(item: ItemResult) -> float:
    """Returns the most that an item may come to. One with no points counts as a point."""
    if item.status == "pass" or item.is_undecided:
        return item.max_score or 1
    return item.score or 0
