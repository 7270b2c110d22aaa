"""Canvas: "Download Submissions", the gradebook's export, and "Re-Upload Submissions"."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.lms.lms import GradeColumns, Lms, RenamedHeading
from grader.languages import LANGUAGES
from grader.sheet import Row, Sheet

_UPLOAD = re.compile(
    r"(?P<slug>.*?)_(?P<late>(?i:LATE)_)?(?P<key>\d+)_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_LONG_NAME = re.compile(_UPLOAD.pattern.replace("(?P<key>\\d+)", "(?P<key>\\d{3,})"))
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<slug>anon)_(?P<key>[A-Za-z0-9]+)_(?P<upload>\d+)_(?P<file>.+)"
)
_COPY = re.compile(r"-(?:\d+|[0-9a-f]{8}-[0-9a-f-]{27})(?=(?:\.\w+)+$)")
# Canvas's lib/gradebook_importer.rb takes any heading that holds one of these, in just these
# capitals, for a total of its own. It finds an assignment by the number in its heading.
_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
_CANNOT_RETURN = (
    "Canvas would show a report under the name of this upload, and it would not open. "
    "Send it in another way."
)


class Canvas(Lms):
    roster_key = "id"
    identity = (
        "student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid",
        "rootaccount", "section",
    )  # fmt: skip
    required_headings = ("id", "section")
    not_people = r"points possible|student, test$|test student$"
    grade_heading = r"(?P<title>.+) \(\d+\)(?P<top>)"

    def attempts(self, tops: EntriesByTop, wanted_name: str | None) -> list[Attempt]:
        uploads: dict[str, list[re.Match[str]]] = defaultdict(list)
        for top, entries in tops.items():
            found = _ANONYMOUS.fullmatch(top) or _UPLOAD.fullmatch(top)
            # In team_2_4104_900234_main.c, the 2 belongs to the group's name.
            if found and len(found["key"]) < 3 and (longer := _LONG_NAME.fullmatch(top)):
                found = longer
            if found and len(entries[0].parts) == 1:
                uploads[found["key"]].append(found)
        attempts = []
        for key, found_all in uploads.items():
            found_all.sort(key=lambda found: -int(found["upload"] or 0))
            newest, taken = found_all[0], set()
            attempt = Attempt(key, aliases=(newest["slug"],), marked_late=bool(newest["late"]))
            if newest["upload"]:
                attempt.return_name = next(filter(None, map(_return_name, found_all)), "")
                attempt.review_flag = "" if attempt.return_name else _CANNOT_RETURN
            known = {str(wanted_name).lower(), *(str(found["file"]).lower() for found in found_all)}
            for found in found_all:
                # Canvas adds -1 to a name that it has seen before, but so might the student.
                name = found["file"] or found.string
                original = _COPY.sub("", name)
                if name != wanted_name and (original.lower() in known or original.endswith(".h")):
                    name = original
                entries = inside(tops.pop(found.string), name)
                if name in taken:
                    entries = [
                        e._replace(parts=(found.string,), problem="an earlier upload")
                        for e in entries
                    ]
                taken.add(name)
                attempt.entries += entries
            attempts.append(attempt)
        return attempts

    def grade_columns(self, sheet: Sheet) -> GradeColumns:
        # The total of a grading period called "2031" is headed as an assignment is.
        columns = super().grade_columns(sheet).items()
        return {at: one for at, one in columns if "read only" not in self.maximum(sheet, at, 0)}

    def refusal_of(self, sheet: Sheet, column: int) -> str:
        heading = sheet.headings[column]
        if _TOTAL.search(heading) and column not in self.grade_columns(sheet):
            return f'Canvas drops "{heading}" on import, as one of its own totals'
        return ""

    def respelt_heading(self, sheet: Sheet, column: int) -> RenamedHeading | None:
        if not (total := _TOTAL.search(sheet.headings[column])):
            return None
        heading = _TOTAL.sub(lambda found: found[0].capitalize(), sheet.headings[column])
        return RenamedHeading(
            heading,
            f'Canvas drops any column with "{total[0]}" in its heading on import, so the upload '
            f'spells it "{heading}". Check that the import\'s preview shows these grades.',
        )

    def gives_maxima(self, row: Row) -> bool:
        return any("points possible" in field.value.lower() for field in row.fields)

    def maximum(self, sheet: Sheet, column: int, line: int) -> str:
        return next((row.cell(column) for row in sheet.rows[:3] if self.gives_maxima(row)), "")

    def excuses(self, cell: str) -> bool:
        return cell.upper() == "EX"


def _return_name(upload: re.Match[str]) -> str:
    """Returns the name for a feedback file.

    Canvas shows feedback under the name of the upload that it answers, so it must be of that
    kind.
    """
    suffix = PurePosixPath(upload["file"] or "").suffix.lower()
    texts = {".txt", ".h", ".hpp", ".md", *(s for one in LANGUAGES.values() for s in one.suffixes)}
    if suffix not in (*texts, ".zip", ".html"):
        return ""
    kind = ".txt" if suffix in texts else suffix
    return f"{upload['slug']}_{upload['key']}_{upload['upload']}_feedback{kind}"
