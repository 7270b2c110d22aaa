"""Tells a student of a notebook's cells that Python cannot read."""

from collections.abc import Iterable

from grader.languages.notebooks.script import line_name, unreadable_lines
from grader.languages.repairs import Repairs
from grader.results.findings import Note
from grader.text import decode


class NotebookNotes(Repairs):
    def notes_on(self, source: bytes) -> Iterable[Note]:
        script = decode(source)
        if places := [line_name(script, line) for line in unreadable_lines(script)][:5]:
            where = "; ".join(places)
            yield Note("broken-cell", f"A cell with a syntax error does not run at all: {where}.")
