"""The optional part of a language that makes up for where and how a student's files were written."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.results.findings import Failure, Note
from grader.submission import Submission


class PatchedSubmission(NamedTuple):
    """A copy of a submission without a mistake that would hide all the others."""

    submission: Submission
    mistake: Failure


class Repairs:
    """Changes nothing. A language overrides what it needs."""

    def clean_data(self, data: bytes) -> bytes:
        """Returns a data file as the program would have read it on the student's machine."""
        return data

    def notes_on(self, source: bytes) -> Iterable[Note]:
        """Returns what the student should know of the changes that `Language.clean` makes."""
        return ()

    def patch(self, submission: Submission) -> PatchedSubmission | None:
        """Returns a copy without a mistake that would hide all the others, if it has one."""
        return None
