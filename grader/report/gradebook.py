"""Fills scores into the instructor's own gradebook export, which carries the ids an LMS wants."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from grader.errors import InputError
from grader.intake.lms import SYSTEMS
from grader.intake.roster import Roster
from grader.report.grade_column import column_for, column_named, grade_columns, lms_of
from grader.results.stored import Results, StudentResult
from grader.sheet import Sheet
from grader.text import count, some_of

_MAX_NAMED = 12


class Filled(NamedTuple):
    content: bytes
    remarks: list[str]


def fill_gradebook(results: Results, roster: Roster, wanted: str | None) -> Filled:
    sheet = roster.sheet
    if wanted is None:
        column = column_for(sheet, results.spec, results.title)
    else:
        column = column_named(sheet, wanted)
    matches = [
        (student, roster.find(student.id, student.name, student.origin))
        for student in results.students
    ]
    claims = Counter(people[0].line for _, people in matches if len(people) == 1)
    values, held, unmatched, remarks = {}, [], [], dict[str, str]()
    rows = {row.line: row for row in sheet.rows}
    for student, people in matches:
        if len(people) != 1 or claims[people[0].line] > 1:
            unmatched.append(student.id)
        elif any(lms.excuses(rows[people[0].line].cell(column)) for lms in SYSTEMS.values()):
            remarks["excused"] = "Excused students (EX) stay excused."
        elif student.score is None or not student.is_final:
            held.append(student.id)
        else:
            line = people[0].line
            values[line] = _cell(student, sheet, _maximum(sheet, column, line), remarks)
    if replaced := sum(bool(re.search(r"\d", rows[line].cell(column))) for line in values):
        remarks["replaced"] = f"{replaced} of those cells already held a grade."
    said = [
        f'{count(len(values), "grade")} filled in under "{sheet.headings[column]}".',
        *remarks.values(),
    ]
    for students, reason in (
        (held, "they need your eye first"),
        (unmatched, "no single row is theirs"),
    ):
        if students:
            said.append(f"Left as they were, since {reason}: {some_of(students, _MAX_NAMED)}.")
    lms = lms_of(sheet)
    if lms and (respelt := lms.respelt_heading(sheet, column)):
        values[sheet.header.line] = respelt.heading
        said.append(respelt.reason)
    return Filled(_upload(sheet, column, values), said)


def _upload(sheet: Sheet, column: int, values: Mapping[int, str]) -> bytes:
    """Returns the file to upload, with only our own cells where the LMS allows it.

    An LMS takes each cell as a change, so one that is not ours could undo a mark.
    """
    kept = next(filter(None, (lms.upload_columns(sheet) for lms in SYSTEMS.values())), None)
    if kept is None:
        return sheet.with_cells(column, values)
    columns = sorted({*kept, column})
    maxima = (
        row.line for row in sheet.rows if any(lms.gives_maxima(row) for lms in SYSTEMS.values())
    )
    return sheet.part(columns, {*maxima, *values}).with_cells(columns.index(column), values)


def _cell(student: StudentResult, sheet: Sheet, maximum: str, remarks: dict[str, str]) -> str:
    """Returns the score on the column's scale, written as its maximum is. Adds to `remarks`."""
    score = float(student.score or 0)
    top, point = _number(maximum, sheet) if maximum else (0, ".")
    if top and student.max_score and top != student.max_score:
        score *= top / student.max_score
        remarks["scaled"] = f"Scores were scaled from {student.max_score} to the column's {top:g}."
    if 0 < top < score and (why := "".join(lms.cap_remark(sheet) for lms in SYSTEMS.values())):
        score, remarks["capped"] = top, why
    text = f"{score:.2f}".rstrip("0").rstrip(".")
    return text.replace(".", point)


def _number(maximum: str, sheet: Sheet) -> tuple[float, str]:
    """Returns a maximum's value and its decimal mark: the last, in "1,000.00" or "1.000,00"."""
    found = re.fullmatch(r"(\d+(?:[ .,]\d{3})*?)(?:([.,])(\d+))?", maximum)
    if found is None:
        raise InputError(
            f'{sheet.path}: the column\'s maximum, "{maximum}", is not a number, so the scores '
            "cannot be scaled to it"
        )
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[3] or 0}"), found[2] or "."


def _maximum(sheet: Sheet, column: int, line: int) -> str:
    stated = filter(None, (lms.maximum(sheet, column, line) for lms in SYSTEMS.values()))
    return next(stated, "") or grade_columns(sheet).get(column, ("", ""))[1]
