"""Moodle: "Download all submissions", the grading worksheet, and the zip of feedback files."""

import re
from collections.abc import Sequence

from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.lms.lms import GradeColumns, Lms
from grader.sheet import Row, Sheet

_FOLDER = re.compile(r"(?P<name>[^_]+)_(?:(?P<key>\d+)_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)", re.I)


class Moodle(Lms):
    roster_key = "identifier"
    numbers_groups = True
    has_sheet_per_assignment = True

    def attempts(self, tops: EntriesByTop, wanted_name: str | None) -> list[Attempt]:
        attempts: dict[str, Attempt] = {}
        for found in filter(None, map(_FOLDER.fullmatch, list(tops))):
            key = found["key"] or found["name"]
            back = (
                f"{found['name']}_{key}_assignsubmission_file_/report.html" if found["key"] else ""
            )
            attempt = attempts.setdefault(key, Attempt(key, name=found["name"], return_name=back))
            attempt.entries += inside(tops.pop(found.string), found["file"])
        return list(attempts.values())

    def roster_id(self, sheet: Sheet, cell: str) -> str:
        participant = r"(?i)^(?:Participant|Teilnehmer/in) ?(?=\d+$)"
        return re.sub(participant, "", cell) if _is_worksheet(sheet) else cell

    def grade_columns(self, sheet: Sheet) -> GradeColumns:
        column = sheet.column("grade")
        return {column: ("Grade", "")} if _is_worksheet(sheet) and column is not None else {}

    def upload_columns(self, sheet: Sheet) -> list[int] | None:
        # An empty cell of feedback erases what was written in Moodle since the download.
        others = [c for c in range(len(sheet.headings)) if c != sheet.column("feedbackcomments")]
        return others if self.grade_columns(sheet) else None

    def due_dates(self, sheet: Sheet, row: Row) -> Sequence[str]:
        extensions = _EXTENSION.findall(row.cell(sheet.column("status")))
        return [*extensions, row.cell(sheet.column("duedate"))] if _is_worksheet(sheet) else ()

    def is_draft(self, sheet: Sheet, row: Row) -> bool:
        return _is_worksheet(sheet) and row.cell(sheet.column("status")).lower().startswith("draft")

    def maximum(self, sheet: Sheet, column: int, line: int) -> str:
        own = sheet.column("maximumgrade")
        return "" if own is None else next(r.cell(own) for r in sheet.rows if r.line == line)

    def cap_remark(self, sheet: Sheet) -> str:
        remark = "Extra credit was capped, since Moodle skips a grade over the maximum."
        return remark if _is_worksheet(sheet) else ""


def _is_worksheet(sheet: Sheet) -> bool:
    return sheet.column("identifier") is not None
