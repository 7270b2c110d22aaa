"""A CSV file as people really save it, read so that one cell can be changed and no other byte."""

import functools
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.files import read_bytes
from grader.text import encoding_of

MAX_BYTES = 64 << 20
_MAX_TITLE_ROWS = 20


class SheetField(NamedTuple):
    value: str
    start: int
    end: int


class Row(NamedTuple):
    line: int
    fields: list[SheetField]

    def cell(self, column: int | None) -> str:
        if column is None or column >= len(self.fields):
            return ""
        return " ".join(self.fields[column].value.split())


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: Row
    rows: list[Row]
    delimiter: str
    text: str
    mark: str
    """A byte order mark that `encoding` does not write by itself."""
    encoding: str

    @functools.cached_property
    def headings(self) -> list[str]:
        return [self.header.cell(column) for column in range(len(self.header.fields))]

    @functools.cached_property
    def _keys(self) -> list[str]:
        return [heading_key(heading) for heading in self.headings]

    def column(self, *names: str) -> int | None:
        """Returns the column of the first of these headings that the sheet has.

        Case and spacing do not matter.
        """
        return next((self._keys.index(name) for name in names if name in self._keys), None)

    def part(self, columns: Collection[int], lines: Collection[int]) -> "Sheet":
        """Returns a sheet with only these columns, and only the rows that start on these lines."""
        ending = re.search(r"\r\n|\r|\n|\Z", self.text[self.header.fields[-1].end :])
        text, rows = "", []
        for row in (self.header, *(one for one in self.rows if one.line in lines)):
            fields: list[SheetField] = []
            for one in (
                row.fields[c] if c < len(row.fields) else SheetField("", 0, 0)
                for c in sorted(columns)
            ):
                if fields:
                    text += self.delimiter
                fields.append(SheetField(one.value, len(text), len(text) + one.end - one.start))
                text += self.text[one.start : one.end]
            text += (ending and ending[0]) or "\n"
            rows.append(Row(row.line, fields))
        return replace(self, header=rows[0], rows=rows[1:], text=text)

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """Returns the file with new values in one column of the rows that start on these lines."""
        pieces, at = [], 0
        for row in (row for row in (self.header, *self.rows) if row.line in values):
            short_by = max(column + 1 - len(row.fields), 0)
            field = (
                SheetField("", row.fields[-1].end, row.fields[-1].end)
                if short_by
                else row.fields[column]
            )
            value, was_quoted = values[row.line], self.text[field.start : field.end].startswith('"')
            needs_quotes = was_quoted or self.delimiter in value
            quoted = '"' + value.replace('"', '""') + '"' if needs_quotes else value
            pieces += [self.text[at : field.start], self.delimiter * short_by, quoted]
            at = field.end
        return "".join([self.mark, *pieces, self.text[at:]]).encode(self.encoding)


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", heading)).casefold()


def read_sheet(path: Path, is_known_heading: Callable[[str], bool], advice: str) -> Sheet:
    data = read_bytes(path, MAX_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: this is a workbook; save or download it as CSV")
    encoding = encoding_of(data)
    # Python's "utf-16" reads both byte orders, but an upload must go back in the one that came.
    if encoding in ("utf-16", "utf-32") and not data.startswith("".encode(encoding)):
        encoding += "-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"{path}: its encoding is unknown; save it as CSV UTF-8") from None
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    text = text.removeprefix(mark)
    # The header is the early row, and the delimiter the one, that give the most known headings.
    best, most = None, 0
    for delimiter in ",;\t|":
        for row in _rows(text[: 1 << 16], delimiter)[:_MAX_TITLE_ROWS]:
            known = sum(is_known_heading(heading_key(field.value)) for field in row.fields)
            if known > most:
                best, most = (delimiter, row), known
    if best is None:
        raise InputError(f"{path}:1: no row of headings was found; {advice}")
    delimiter, header = best
    rows = [row for row in _rows(text, delimiter) if row.line > header.line]
    for row in rows:
        raw = (text[field.start : field.end] for field in row.fields)
        if any(cell.startswith('"') and cell.count('"') % 2 for cell in raw):
            raise InputError(f"{path}:{row.line}: a quotation mark is opened and never closed")
        if any(field.value.strip() for field in row.fields[len(header.fields) :]):
            raise InputError(
                f'{path}:{row.line}: more cells than headings; put text that holds "{delimiter}" in quotes'
            )
    return Sheet(path, header, rows, delimiter, text, mark, encoding)


def _rows(text: str, delimiter: str) -> list[Row]:
    """Splits text into rows, leaving out blank ones.

    The csv module cannot say where a field lies in the text.
    """
    separator = re.escape(delimiter)
    field = re.compile(
        rf'( *"([^"]*(?:""[^"]*)*)" *|[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\x1a?\Z)'
    )
    rows: list[Row] = []
    fields: list[SheetField] = []
    at, line, lines_within = 0, 1, 0
    while (at < len(text) or fields) and (found := field.match(text, at)):
        value = found[1].strip("\x1a") if found[2] is None else found[2].replace('""', '"')
        fields.append(SheetField(value, *found.span(1)))
        at, lines_within = found.end(), lines_within + value.count("\n")
        if found[3] != delimiter:
            if any(one.value.strip() for one in fields):
                rows.append(Row(line, fields))
            fields, line, lines_within = [], line + 1 + lines_within, 0
    return rows
