"""The preprocessor's output, with the student's own lines told from the system headers'.

Rules read this text rather than the source, so comments and `#if 0` are gone and macros are
already expanded, exactly as the compiler will see them.
"""

import re
from collections.abc import Collection, Iterable

from grader.source.facts import Spot, Unit, Where
from grader.text import decode

_MARKER = re.compile(rb'\n(# (\d+) "(?:\./)*(.*)".*)')
_INCLUDE = re.compile(rb'^#[ \t]*include(?:_next)?[ \t]*[<"]([^>"\n]*).*', re.M)


class Preprocessed:
    def __init__(self, text: bytes, own_files: Collection[str]) -> None:
        self._pieces: list[bytes] = []
        """The student's lines one by one; a stretch of a system header in one piece."""
        self._own_rows: list[int] = []
        self._origins: list[Where] = []
        self.includes: list[tuple[str, Where]] = []
        head, *parts = _MARKER.split(b"\n" + text)
        self._pieces += head.split(b"\n")[1:]
        for at in range(0, len(parts), 4):
            marker, line, name, stretch = parts[at : at + 4]
            # `#line` can rename a file, so what counts is not being a system header.
            if (file := decode(name)) in own_files or not file.startswith(("/", "<")):
                self._pieces.append(marker)
                self._add_own(stretch.split(b"\n")[1:], file, int(line))
            elif b"include" in stretch:
                self._pieces.append(marker + _INCLUDE.sub(b"", stretch))
            else:
                self._pieces.append(marker + stretch)

    def _add_own(self, lines: list[bytes], file: str, first_line: int) -> None:
        for line, content in enumerate(lines, first_line):
            if include := _INCLUDE.match(content):
                self.includes.append((decode(include[1]), Where(file, line)))
            elif not content.startswith(b"#"):
                self._own_rows.append(len(self._pieces))
                self._origins.append(Where(file, line))
            self._pieces.append(b"" if include else content)

    @property
    def own_text(self) -> bytes:
        return b"\n".join(self._pieces[row] for row in self._own_rows)

    def unit(self) -> Unit:
        """The student's lines as they are now, for the parser."""
        return Unit(self.own_text, self.origin, self.includes)

    def origin(self, own_row: int) -> Where:
        return self._origins[min(own_row, len(self._origins) - 1)]

    def insert(self, insertions: Iterable[tuple[Spot, str]]) -> None:
        """Adds text within lines, so that line numbers stay the student's."""
        for spot, text in sorted(insertions, reverse=True):
            row = self._own_rows[spot.row]
            line = self._pieces[row]
            self._pieces[row] = line[: spot.column] + text.encode() + line[spot.column :]

    def whole_text(self) -> bytes:
        return b"\n".join(self._pieces)
