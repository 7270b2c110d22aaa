"""Shares a class among markers: `markers.yaml`, and a spreadsheet for those who want one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from grader.batch.remembered import kept_roster
from grader.errors import InputError
from grader.files import write_whole
from grader.intake.roster import read_roster
from grader.report.grades_csv import as_text_cell
from grader.results import overrides
from grader.results.mark_files import MARKS, score_heading
from grader.results.stored import Results, StudentResult
from grader.sheet import heading_key
from grader.spec.document import Document
from grader.spec.yaml_mapping import YamlMapping
from grader.text import suggest

FORMAT = 1
SPLIT = "markers.yaml"
_MAX_NAME = 60

Shares = dict[str, list[StudentResult]]


class _File(YamlMapping, frozen=True, kw_only=True):
    format: int
    markers: dict[str, tuple[str, ...]]


def marker_name(text: str) -> str:
    """Returns a marker's name in a form that any file system takes."""
    if not (name := re.sub(r"[\W_]+", "-", text).strip("-").lower()[:_MAX_NAME]):
        raise InputError(f'"{text}" cannot name a marker; use letters or digits')
    return name


def piece_of(student: StudentResult) -> tuple[str, str]:
    """Returns what is marked in one go, as a section of a file of marks and a key in it."""
    return ("groups", student.origin.group) if student.origin.group else ("students", student.id)


def read_split(out: Path) -> dict[str, str]:
    """Returns each student's marker."""
    if not (out / SPLIT).exists():
        return {}
    markers = Document(out / SPLIT, InputError, overrides.MAX_BYTES).read(_File, FORMAT).markers
    return {student: marker_name(name) for name, ids in markers.items() for student in ids}


def write_split(out: Path, shares: Shares) -> None:
    markers = {name: [one.id for one in students] for name, students in shares.items()}
    text = yaml.safe_dump(
        {"format": FORMAT, "markers": markers}, allow_unicode=True, sort_keys=False
    )
    write_whole(out / SPLIT, text)


def split_evenly(results: Results, names: Sequence[str], earlier: Mapping[str, str]) -> Shares:
    """Shares the class evenly. Among the same markers as before, only new work is dealt out."""
    shares: Shares = {marker_name(name): [] for name in names}
    kept = earlier if set(earlier.values()) == shares.keys() else {}
    loads = Counter[str]()
    for members in sorted(_pieces(results.students), key=lambda some: some[0].id not in kept):
        name = kept.get(members[0].id) or min(shares, key=loads.__getitem__)
        shares[name] += members
        loads[name] += 1
    return shares


def split_by(results: Results, out: Path, heading: str) -> Shares:
    """Shares the class by a column of the roster.

    A group goes to the marker of its first member who has one.
    """
    if (path := kept_roster(out)) is None:
        raise InputError(f"{out}: --by names a column of the roster; grade with --roster first")
    roster, shares = read_roster(path), Shares()
    if (column := roster.sheet.column(heading_key(heading))) is None:
        raise InputError(
            f'the roster has no column "{heading}"{suggest(heading, roster.sheet.headings)}'
        )
    for members in _pieces(results.students):
        rows = (p.row for one in members for p in roster.find(one.id, one.name, one.origin))
        if name := next((row.cell(column) for row in rows if heading_key(row.cell(column))), ""):
            shares.setdefault(marker_name(name), []).extend(members)
    return shares


def write_sheet(out: Path, name: str, students: Sequence[StudentResult]) -> Path | None:
    """Writes a marker's spreadsheet.

    Returns None if there is one already, since it may hold marks.
    """
    if (path := out / MARKS / f"{name}.csv").exists():
        return None
    manual = [item for one in students[:1] for item in one.items if item.is_manual]
    headings = [
        h for i in manual for h in (f"{score_heading(i.id)} ({i.max_score:g})", f"{i.id} comment")
    ]
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["id", "group", "name", "report", *headings, "comment", "work", "format"])
    for members in _pieces(students):
        first, names = members[0], ", ".join(one.name or one.id for one in members)
        known = ["" if first.origin.group else first.id, first.origin.group, names, first.report]
        writer.writerow(
            [*map(as_text_cell, known), *[""] * len(headings), "", first.work, overrides.FORMAT]
        )
    write_whole(path, text.getvalue().encode("utf-8-sig"))
    return path


def _pieces(students: Sequence[StudentResult]) -> list[list[StudentResult]]:
    found: dict[tuple[str, str], list[StudentResult]] = {}
    for student in students:
        found.setdefault(piece_of(student), []).append(student)
    return list(found.values())
