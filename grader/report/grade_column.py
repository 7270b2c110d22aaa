"""Chooses the column of a gradebook that takes the grades."""

import re
from collections.abc import Sequence

from grader.errors import InputError
from grader.intake.lms import SYSTEMS
from grader.intake.lms.lms import GradeColumns, Lms
from grader.sheet import Sheet, heading_key
from grader.text import listing


def lms_of(sheet: Sheet) -> Lms | None:
    """Returns the LMS whose way of heading grades the sheet follows."""
    return next((lms for lms in SYSTEMS.values() if lms.grade_columns(sheet)), None)


def grade_columns(sheet: Sheet) -> GradeColumns:
    lms = lms_of(sheet)
    return lms.grade_columns(sheet) if lms else {}


def column_named(sheet: Sheet, wanted: str) -> int:
    """Returns the column with this heading or title, or raises `InputError`."""
    titles = {column: title for column, (title, _) in grade_columns(sheet).items()}
    names = [(heading, titles.get(at, heading)) for at, heading in enumerate(sheet.headings)]
    exact = [at for at, own in enumerate(names) if wanted in own]
    alike = [at for at, own in enumerate(names) if _words(wanted) in map(_words, own)]
    column = _only(sheet, exact or alike, f'no single column is called "{wanted}"')
    lms = lms_of(sheet)
    if lms and (refusal := lms.refusal_of(sheet, column)):
        raise _not_chosen(sheet, refusal)
    return column


def column_for(sheet: Sheet, name: str, title: str) -> int:
    """Returns the column that is plainly for this spec, or raises `InputError`.

    To hold the name is not enough ("Lab 1 quiz"), nor is to be the only column: this
    assignment's may not have been made yet.
    """
    columns, lms = grade_columns(sheet), lms_of(sheet)
    if lms and lms.has_sheet_per_assignment:
        fitting = list(columns)
    else:
        fitting = columns_titled(sheet, name, title)
    return _only(sheet, fitting, f'which column takes the grades of "{name}" is not clear')


def columns_titled(sheet: Sheet, name: str, title: str) -> list[int]:
    """Returns the columns whose title is a spec's name, its title, or both."""
    titles = {column: called for column, (called, _) in grade_columns(sheet).items()}
    own = {_words(one) for one in (name, title, f"{name} {title}")} - {()}
    called = titles if lms_of(sheet) else dict(enumerate(sheet.headings))
    return [column for column, heading in called.items() if _words(heading) in own]


def _words(name: str) -> tuple[str | int, ...]:
    """Splits a name for comparing, so that "Lab 01" is "lab1" but neither "Lab 10" nor "Lab 0.1"."""
    parts = map(heading_key, re.split(r"(\d+)", name))
    return tuple(int(part) if part.isdecimal() else part for part in parts if part)


def _only(sheet: Sheet, fitting: Sequence[int], problem: str) -> int:
    if len(fitting) != 1:
        raise _not_chosen(sheet, problem)
    return fitting[0]


def _not_chosen(sheet: Sheet, problem: str) -> InputError:
    choices = listing([f'"{sheet.headings[column]}"' for column in grade_columns(sheet)], "or")
    advice = f"name one with --column ({choices})" if choices else "name one with --column"
    return InputError(f"{sheet.path}:{sheet.header.line}: {problem}; {advice}")
