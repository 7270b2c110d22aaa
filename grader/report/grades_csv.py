"""`grades.csv`: a row a student, a column an item."""

import csv
import io
from collections.abc import Callable

from grader.report import remarks
from grader.results.stored import ItemResult, Results, StudentResult
from grader.text import visible

_FIRST, _LAST = ("id", "name", "score", "max_score"), "report"
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
# Each is written only if some student has something in it. No item's id holds a space.
_MORE: dict[str, Callable[[StudentResult], str | float | None]] = {
    "group name": lambda one: as_text_cell(one.origin.group),
    "provisional score": lambda one: None if one.is_final else one.score,
    "waits for": lambda one: as_text_cell(remarks.waits_for(one)),
    "by hand": lambda one: as_text_cell(" ".join(remarks.by_hand(one))),
}


def as_text_cell(text: str) -> str:
    """Keeps a spreadsheet from running a student's text as a formula."""
    text = visible(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def _item_cell(item: ItemResult) -> str | float | None:
    """Returns an item's points. A gate that has none says how it went, since 0 would read as failed."""
    if not item.gate or item.max_score:
        return item.score
    if item.is_waived:
        return "waived"
    return {"pass": "passed", "fail": "failed"}.get(item.status)


def render_grades(results: Results) -> bytes:
    """Returns `grades.csv`. A score that needs a person is left blank, never 0."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    items = [item.id for item in results.students[0].items] if results.students else []
    items = [f"{name} (item)" if name.lower() in (*_FIRST, _LAST) else name for name in items]
    more = {
        heading: cell
        for heading, cell in _MORE.items()
        if any(cell(one) not in (None, "") for one in results.students)
    }
    writer.writerow([*_FIRST, *items, _LAST, *more])
    for student in results.students:
        scores = [
            student.score if student.is_final else None,
            student.max_score,
            *map(_item_cell, student.items),
        ]
        writer.writerow(
            [
                as_text_cell(student.id),
                as_text_cell(student.name),
                *scores,
                student.report,
                *(cell(student) for cell in more.values()),
            ]
        )
    # Excel needs the byte order mark to read accents, and other readers are better off without.
    return out.getvalue().encode("utf-8" if out.getvalue().isascii() else "utf-8-sig")
