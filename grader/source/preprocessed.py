"""The preprocessor's output, with the student's own lines told from the system headers'.

Rules read this text rather than the source, so comments and `#if 0` are gone and macros are
already expanded, exactly as the compiler will see them.
"""

import re
from collections.abc import Collection, Iterable

from grader.source.facts import Spot, Where
from grader.text import decode

_MARKER = re.compile(rb'# (\d+) "(?:\./)*(.*)"')
_INCLUDE = re.compile(rb'#\s*include\s*[<"]([^>"]*)')


class Preprocessed:
    def __init__(self, text: bytes, own_files: Collection[str]) -> None:
        self._lines = text.split(b"\n")
        self._own_rows: list[int] = []
        self._origins: list[Where] = []
        self.includes: list[tuple[str, Where]] = []
        file, line, own = "", 0, False
        for row, content in enumerate(self._lines):
            if marker := content.startswith(b"# ") and _MARKER.match(content):
                file, line = decode(marker[2]), int(marker[1])
                # `#line` can rename a file, so what counts is not being a system header.
                own = file in own_files or not file.startswith(("/", "<"))
                continue
            if include := content.startswith(b"#") and _INCLUDE.match(content):
                self._lines[row] = b""
                if own:
                    self.includes.append((decode(include[1]), Where(file, line)))
            elif own and not content.startswith(b"#"):
                self._own_rows.append(row)
                self._origins.append(Where(file, line))
            line += 1

    @property
    def own_text(self) -> bytes:
        return b"\n".join(self._lines[row] for row in self._own_rows)

    def origin(self, own_row: int) -> Where:
        return self._origins[min(own_row, len(self._origins) - 1)]

    def insert(self, insertions: Iterable[tuple[Spot, str]]) -> None:
        """Adds text within lines, so that line numbers stay the student's."""
        for spot, text in sorted(insertions, reverse=True):
            row = self._own_rows[spot.row]
            line = self._lines[row]
            self._lines[row] = line[: spot.column] + text.encode() + line[spot.column :]

    def whole_text(self) -> bytes:
        return b"\n".join(self._lines)
