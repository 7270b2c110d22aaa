"""What the grader asks of an LMS. One needs to give only what is particular to it."""

import abc
import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.intake.attempts import Attempt, EntriesByTop
from grader.sheet import Row, Sheet

GradeColumns = dict[int, tuple[str, str]]
"""Each column that takes a grade, with its title and its maximum if the heading gives one."""


class RenamedHeading(NamedTuple):
    heading: str
    reason: str


class Lms(abc.ABC):
    marker = ""
    """A file that only its exports have."""
    splits_attempts = False
    """Files that are sent one at a time count as separate attempts."""
    roster_key = ""
    """The gradebook's heading over the key by which its exports name a student."""
    is_matched_by_name = False
    """The key in its exports is in no gradebook, where it could match someone's by chance."""
    numbers_groups = False
    """A group's work bears the group's number, which may also be some student's."""
    identity: Sequence[str] = ()
    """The headings that an upload keeps beside its grades, since any other could undo a change."""
    required_headings: Sequence[str] = ()
    """Headings that its gradebooks always have."""
    not_people = "(?!)"
    """A pattern for the first cell of those rows of its gradebook that are no student's."""
    grade_heading = "(?!)"
    """A pattern for a heading that takes grades, with the groups `title` and `top`."""
    has_sheet_per_assignment = False
    """Its gradebook is downloaded from one assignment, and has a column for no other."""

    @abc.abstractmethod
    def attempts(self, tops: EntriesByTop, wanted_name: str | None) -> list[Attempt]:
        """Returns the attempts in an export, and takes their entries out of `tops`.

        There are none if the export is another system's.
        """

    def roster_id(self, sheet: Sheet, cell: str) -> str:
        """Returns a student's key, without what the gradebook writes around one."""
        return cell

    def grade_columns(self, sheet: Sheet) -> GradeColumns:
        found = enumerate(re.fullmatch(self.grade_heading, one, re.I) for one in sheet.headings)
        return {column: (one["title"], one["top"] or "") for column, one in found if one}

    def upload_columns(self, sheet: Sheet) -> list[int] | None:
        """Returns the columns to keep beside the grades, or None for another system's sheet."""
        if not self.grade_columns(sheet) or None in map(sheet.column, self.required_headings):
            return None
        return [column for column in map(sheet.column, self.identity) if column is not None]

    def refusal_of(self, sheet: Sheet, column: int) -> str:
        """Returns why the import takes no grades from this column, if it takes none."""
        return ""

    def respelt_heading(self, sheet: Sheet, column: int) -> RenamedHeading | None:
        """Returns a heading for the upload, if the import would drop the one that was exported."""
        return None

    def due_dates(self, sheet: Sheet, row: Row) -> Sequence[str]:
        """Returns a student's own deadlines, with the one that holds first."""
        return ()

    def is_draft(self, sheet: Sheet, row: Row) -> bool:
        return False

    def gives_maxima(self, row: Row) -> bool:
        return False

    def maximum(self, sheet: Sheet, column: int, line: int) -> str:
        """Returns what the grade in one cell is out of, where the heading does not say."""
        return ""

    def cap_remark(self, sheet: Sheet) -> str:
        """Returns why a grade in this gradebook must not pass the maximum, if it must not."""
        return ""

    def excuses(self, cell: str) -> bool:
        return False
