"""What nbgrader's marks on cells mean: which are tests, what students get, and what is put back."""

import ast
import hashlib
import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.errors import InputError
from grader.languages.notebooks.cells import NotebookCell, read_cells
from grader.languages.notebooks.magics import plain_python

_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_TEXT_STUB = "YOUR ANSWER HERE"


class MergedCell(NamedTuple):
    cell: NotebookCell
    own_index: int | None
    """Its index in the student's notebook; None if it is the course's."""


def is_answer(cell: NotebookCell) -> bool:
    return bool(cell.nbgrader.get("solution"))


def is_test(cell: NotebookCell) -> bool:
    return bool(cell.nbgrader.get("grade")) and cell.kind == "code" and not is_answer(cell)


def is_for_a_person(cell: NotebookCell) -> bool:
    return bool(cell.nbgrader.get("grade") or cell.nbgrader.get("task")) and not is_test(cell)


def is_locked(cell: NotebookCell) -> bool:
    return not is_answer(cell) and bool(cell.nbgrader.get("grade") or cell.nbgrader.get("locked"))


def points_of(cell: NotebookCell) -> float:
    try:
        return float(cell.nbgrader.get("points") or 0)
    except (TypeError, ValueError):
        return math.nan


def read_source(data: bytes) -> list[NotebookCell]:
    """Returns the cells of the course's notebook. Raises `InputError` where nbgrader would refuse."""
    cells = read_cells(data)
    labels = Counter(cell.label for cell in cells)
    for number, cell in enumerate(cells, 1):
        try:
            _check(cell, labels[cell.label])
        except InputError as error:
            raise InputError(f"cell {number}: {error}") from None
    return cells


def _check(cell: NotebookCell, namesakes: int) -> None:
    released(cell)
    if not (is_test(cell) or is_for_a_person(cell)):
        return
    if not cell.label or namesakes > 1:
        raise InputError('it is graded, and so needs a "grade_id" that no other cell has')
    if not 0 <= points_of(cell) < math.inf:
        raise InputError('its "points" must be a number, and not below 0')


def without_secrets(cell: NotebookCell) -> NotebookCell:
    """Returns a cell without its hidden tests, its marking scheme and any solution that it marks."""
    source = _replaced(_replaced(cell.source, "HIDDEN TESTS"), "MARK SCHEME")
    stub = _CODE_STUB if cell.kind == "code" else _TEXT_STUB
    return cell._replace(source=_replaced(source, "SOLUTION", stub))


def is_wholly_hidden(cell: NotebookCell) -> bool:
    """Says whether a test's cell has hidden tests, and tests nothing without them."""
    if "BEGIN HIDDEN TESTS" not in cell.source:
        return False
    try:
        tree = ast.parse(plain_python(without_secrets(cell).source, uses_files=True).code)
    except (SyntaxError, ValueError):  # The hidden lines were a block's whole body.
        return True
    return not any(
        isinstance(node, ast.Assert | ast.Raise)
        or (isinstance(node, ast.Call) and getattr(node.func, "id", "") != "print")
        for node in ast.walk(tree)
    )


def released(cell: NotebookCell) -> NotebookCell:
    """Returns a cell as students get it."""
    if is_answer(cell) and "BEGIN SOLUTION" not in cell.source and not is_untouched(cell):
        return cell._replace(source=_CODE_STUB if cell.kind == "code" else _TEXT_STUB)
    return without_secrets(cell)


def is_untouched(cell: NotebookCell) -> bool:
    """Says whether an answer's cell is as nbgrader released it, to judge by the checksum in it."""
    is_graded = bool(cell.nbgrader.get("grade"))
    points = str(points_of(cell)) if is_graded else ""
    summed = f"{cell.source}{cell.kind}{is_graded}TrueFalse{cell.label}{points}".encode()
    return hashlib.md5(summed, usedforsecurity=False).hexdigest() == cell.nbgrader.get("checksum")


def _replaced(source: str, region: str, stub: str = "") -> str:
    """Returns a source with a stub in the place of each region. Raises `InputError`."""
    lines, start = [], 0
    for number, line in enumerate(source.split("\n"), 1):
        if f"BEGIN {region}" in line:
            if start:
                break
            start = number
            lines += textwrap.indent(stub, line[: -len(line.lstrip())]).splitlines()
        elif f"END {region}" in line:
            start = 0
        elif not start:
            lines.append(line)
    if start:
        raise InputError(f'"BEGIN {region}" on line {start} has no "END {region}"')
    return "\n".join(lines)


def merged(course: Sequence[NotebookCell], own: Sequence[NotebookCell]) -> list[MergedCell]:
    """Returns a student's cells, with the course's locked ones as the course wrote them.

    One that was deleted comes back as late as it can: before the next cell that is left.
    """
    found = _counterparts(course, own)
    by_index = {index: course[at] for at, index in found.items()}
    missing: dict[int, list[MergedCell]] = {}
    for at, cell in enumerate(course):
        if is_locked(cell) and at not in found:
            last = max((index for other, index in found.items() if other < at), default=-1)
            later = (index for other, index in found.items() if other > at and index > last)
            before = min(later, default=len(own)) if is_test(cell) else last + 1
            missing.setdefault(before, []).append(MergedCell(cell, None))
    cells = []
    for index, cell in enumerate(own):
        cells += missing.get(index, [])
        original = by_index.get(index)
        if original and is_locked(original):
            cells.append(MergedCell(original, None))
        else:
            kind = original.kind if original and is_answer(original) else cell.kind
            cells.append(MergedCell(NotebookCell(kind, cell.source), index))
    return cells + missing.get(len(own), [])


def _counterparts(course: Sequence[NotebookCell], own: Sequence[NotebookCell]) -> dict[int, int]:
    """Returns the index of the student's copy of each of the course's cells that has one.

    It has the cell's name; or, since some editors drop the names, its text.
    """
    found: dict[int, int] = {}
    for at, cell in enumerate(course):
        named = [index for index, one in enumerate(own) if cell.label and one.label == cell.label]
        intact = [index for index in named if own[index].source == released(cell).source]
        if named:  # A pasted copy has the name too, and may hold the student's own work.
            found[at] = (intact or named)[-1]
    free: dict[str, list[int]] = {}
    for index in sorted(set(range(len(own))) - set(found.values())):
        free.setdefault(own[index].source.strip(), []).append(index)
    for at, cell in enumerate(course):
        text = released(cell).source.strip()
        if at not in found and text and not is_answer(cell) and free.get(text):
            found[at] = free[text].pop(0)
    return found
