"""Finds and reads the files of marks: overrides, markers' own files, and filled-in spreadsheets."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.results.overrides import (
    FORMAT,
    ItemOverride,
    MarkFile,
    Override,
    Overrides,
    check_overrides,
    is_sheet,
    read_mark_file,
)
from grader.sheet import Row, Sheet, heading_key, read_sheet
from grader.spec.model import Spec
from grader.text import fold_id, shorten, suggest

MARKS = "marks"
OWN_HEADINGS = ("id", "group", "name", "report", "comment", "work", "format")


def marker_paths(out: Path) -> dict[str, Path]:
    """Returns the markers' files, by the name that each has among all files of marks.

    Editors' lock files are left out.
    """
    paths = sorted(path for path in (out / MARKS).glob("[!.~]*") if path.is_file())
    wanted = (one for one in paths if is_sheet(one.name) or one.suffix.lower() in (".yaml", ".yml"))
    return {f"{MARKS}/{path.name}": path for path in wanted}


def read_marks(path: Path, items: Collection[str]) -> MarkFile:
    return _read_spreadsheet(path, items) if is_sheet(path.name) else read_mark_file(path)[1]


def read_markers(out: Path, items: Collection[str]) -> dict[str, MarkFile]:
    return {name: read_marks(path, items) for name, path in marker_paths(out).items()}


def item_names(spec: Spec) -> list[str]:
    return [
        *(one.id for one in spec.rubric),
        *(f"{i.id}/{p.id}" for i in spec.rubric for p in i.parts),
    ]


def load_overrides(paths: Sequence[Path], spec: Spec) -> Overrides:
    files, documents = {}, []
    for path in paths:
        name = path.name if [one.name for one in paths].count(path.name) == 1 else str(path)
        if is_sheet(name):
            files[name] = _read_spreadsheet(path, item_names(spec))
        else:
            document, files[name] = read_mark_file(path)
            check_overrides(document, files[name], spec)
            documents.append((document, files[name]))
    return Overrides(files, documents)


def score_heading(item: str) -> str:
    return f"{item} score" if heading_key(item) in OWN_HEADINGS else item


def _read_spreadsheet(path: Path, items: Collection[str]) -> MarkFile:
    known = {*OWN_HEADINGS, *map(heading_key, items)}
    sheet = read_sheet(path, known.__contains__, 'give it a column "id", and one for each item')
    if sheet.column("id", "group") is None:
        raise InputError(f'{path}:{sheet.header.line}: no column is headed "id"')
    columns = list(_item_columns(sheet, items))
    file, lines = MarkFile(format=FORMAT), dict[tuple[bool, str], int]()
    for row in sheet.rows:
        student, group, comment, work, version = (
            _text(row, sheet.column(name)) for name in ("id", "group", "comment", "work", "format")
        )
        group = unicodedata.normalize("NFC", group)
        if fold_id(version) not in ("", str(FORMAT)):
            raise InputError(
                f'{path}:{row.line}: the cell under "format" is not {FORMAT}, the one this grader '
                "reads; delete the row if it is no student's, or upgrade the grader"
            )
        marks = {
            item: ItemOverride(score=_score(sheet, row, score), comment=_text(row, reason))
            for item, score, reason in columns
            if row.cell(score) or row.cell(reason)
        }
        if not (marks or comment):
            continue
        if not (student or group):
            raise InputError(f"{path}:{row.line}: these marks have no id beside them")
        if (first := lines.setdefault((bool(student), student or group), row.line)) != row.line:
            raise InputError(
                f'{path}:{row.line}: "{student or group}" also has marks on line {first}'
            )
        entry = Override(comment=comment, items={**marks}, work=work)
        (file.students if student else file.groups)[student or group] = entry
    return file


def _item_columns(
    sheet: Sheet, items: Collection[str]
) -> Iterator[tuple[str, int | None, int | None]]:
    """Yields each item with its column of scores and its column of reasons."""
    # A heading may say what its item is out of, as in "style (5)".
    keys = [heading_key(re.sub(r"\([\d., ]*\)$", "", one)) for one in sheet.headings]
    wanted = {
        item: (heading_key(score_heading(item)), heading_key(f"{item} comment")) for item in items
    }
    known = {*OWN_HEADINGS, *(key for both in wanted.values() for key in both)}
    for column, (key, heading) in enumerate(zip(keys, sheet.headings, strict=True)):
        place = f"{sheet.path}:{sheet.header.line}"
        if key not in known and any(row.cell(column) for row in sheet.rows):
            raise InputError(f'{place}: the column "{heading}" is no item{suggest(heading, items)}')
        if key and keys.index(key) != column:
            raise InputError(f'{place}: two columns are headed "{heading}"')
    for item, both in wanted.items():
        score, reason = (keys.index(key) if key in keys else None for key in both)
        yield item, score, reason


def _text(row: Row, column: int | None) -> str:
    return row.cell(column).removeprefix("'")


def _score(sheet: Sheet, row: Row, column: int | None) -> float | None:
    if not (cell := row.cell(column)):
        return None
    if not re.fullmatch(r"\d{1,5}(?:[.,]\d*)?|[.,]\d+", cell, re.A):
        raise InputError(
            f'{sheet.path}:{row.line}: "{shorten(cell, 40)}" under "{sheet.headings[column or 0]}" '
            "is no score; write a number, such as 2.5"
        )
    return float(cell.replace(",", "."))
