"""Fills scores into the instructor's own gradebook export, which carries the ids an LMS wants."""

import re
from collections import Counter
from typing import NamedTuple

from grader.errors import InputError
from grader.intake.roster import Roster
from grader.intake.sheet import Sheet, heading_key
from grader.judge.results import Results
from grader.text import count, listing

# Canvas, Blackboard and Brightspace, each with the column's title and perhaps its maximum.
_GRADE_HEADINGS = (
    re.compile(r"(?P<title>.+) \(\d+\)(?P<top>)"),
    re.compile(r"(?P<title>.+?)(?: \[Total Pts: (?:up to )?(?P<top>[\d.,]+)[^\]]*\])? ?\|\d+"),
    re.compile(r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<top>[\d.,]+).*>)?"),
)


class Filled(NamedTuple):
    content: bytes
    remarks: list[str]


def grade_columns(sheet: Sheet) -> dict[int, tuple[str, str]]:
    """Each column that takes a grade, with its title and its maximum if the heading gives one."""
    if sheet.column("identifier") is not None and (moodle := sheet.column("grade")) is not None:
        return {moodle: ("Grade", "")}
    found = {
        column: (match["title"], match["top"] or "")
        for column, heading in enumerate(sheet.headings)
        for pattern in _GRADE_HEADINGS
        if (match := pattern.fullmatch(heading))
    }
    return {c: one for c, one in found.items() if one[0] not in ("Total", "Weighted Total")}


def choose_column(sheet: Sheet, wanted: str | None, results_names: tuple[str, ...]) -> int:
    columns = grade_columns(sheet)
    titles = {column: heading_key(title) for column, (title, _) in columns.items()}
    if wanted is not None:
        keys = {heading_key(wanted)}
        fitting = [
            c for c, h in enumerate(sheet.headings) if keys & {heading_key(h), titles.get(c)}
        ]
    else:
        names = [heading_key(name) for name in results_names if name]
        named = [
            c for c, title in titles.items() if title == "grade" or any(n in title for n in names)
        ]
        # A column that is not named for this assignment and already holds marks is another's.
        rows = [row for row in sheet.rows if "points possible" not in row.cell(0).lower()]
        is_blank = len(columns) == 1 and not any(
            re.search(r"\d", r.cell(c)) for r in rows for c in columns
        )
        fitting = named or (list(columns) if is_blank else [])
    if len(fitting) == 1:
        return fitting[0]
    choices = listing([f'"{sheet.headings[column]}"' for column in columns], "or")
    raise InputError(
        f"{sheet.path}:{sheet.header.line}: which column takes the grades is not clear; name it with "
        f"--column{f' ({choices})' if choices else ''}"
    )


def fill_gradebook(results: Results, roster: Roster, wanted: str | None) -> Filled:
    sheet = roster.sheet
    column = choose_column(sheet, wanted, (results.spec, results.title))
    matches = [
        (student, roster.find(student.id, student.name, student.origin))
        for student in results.students
    ]
    claims = Counter(people[0].line for _, people in matches if len(people) == 1)
    values, held, unmatched, remarks = {}, [], [], {}
    rows = {row.line: row for row in sheet.rows}
    is_moodle, maximum_column = sheet.column("identifier") is not None, sheet.column("maximumgrade")
    maximum = _maximum(sheet, column)
    for student, people in matches:
        if len(people) != 1 or claims[people[0].line] > 1:
            unmatched.append(student.id)
        elif rows[people[0].line].cell(column).upper() == "EX":
            remarks["excused"] = "Excused students (EX) stay excused."
        elif student.score is None or not student.is_final:
            held.append(student.id)
        else:
            written = rows[people[0].line].cell(maximum_column) or maximum
            score = float(student.score)
            top = float(written.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", written) else 0
            if top and student.max_score and top != student.max_score:
                score *= top / student.max_score
                remarks["scaled"] = (
                    f"Scores were scaled from {student.max_score} to the column's {top:g}."
                )
            if is_moodle and top and score > top:
                score = top
                remarks["capped"] = (
                    "Extra credit was capped, since Moodle skips a grade over the maximum."
                )
            text = f"{score:.2f}".rstrip("0").rstrip(".")
            values[people[0].line] = text.replace(".", ",") if "," in written else text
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
            said.append(f"Left as they were, since {reason}: {listing(students)}.")
    return Filled(sheet.with_cells(column, values), said)


def _maximum(sheet: Sheet, column: int) -> str:
    possible = (
        row.cell(column) for row in sheet.rows[:3] if "points possible" in row.cell(0).lower()
    )
    return next(possible, grade_columns(sheet).get(column, ("", ""))[1])
