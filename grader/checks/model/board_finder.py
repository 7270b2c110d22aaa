"""Finds a board of one-character cells in a text, whatever its layout.

Each line is cut at its words. Any run of symbols that is as long as a row, and that fits one of
the board's rows, is a candidate. Candidates are then stacked from top to bottom, and the stacks
whose columns line up and whose rows are evenly spaced are kept.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MAX_LINES = 200
_MAX_LINE = 400
_BOARDS_KEPT = 48
# A legacy code page's line-drawing bytes arrive as escapes, whose digits are no cells.
_ESCAPED_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")

Symbols = tuple[tuple[str, ...], ...]
"""For each row of a board, the symbols that each of its cells may show."""


class FoundBoard(NamedTuple):
    cells: str
    places: tuple[tuple[int, int], ...]
    """Each cell's line in the text, and its column."""


class _FoundRow(NamedTuple):
    line: int
    cells: str
    columns: tuple[int, ...]


class BoardFinder:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols, self._width = symbols, len(symbols[0])
        every = re.escape("".join(sorted({one for row in symbols for one in "".join(row)})))
        self._cell = re.compile(rf"[{every}\d]")
        self._word = re.compile(rf"(?![{every}]+(?![^\W\d_]))[^\W\d_]{{2,}}")
        self._rows_in = functools.lru_cache(1 << 12)(self._find_rows)
        self.boards_in = functools.lru_cache(1 << 12)(self._find_boards)

    def nearest(self, text: str, wanted: str) -> FoundBoard | None:
        """Returns the board in a text that is most like `wanted`."""
        boards = self.boards_in(text)
        return min(boards, key=lambda one: count_differences(one.cells, wanted), default=None)

    def has_words(self, line: str) -> bool:
        """Says whether a line has a run of letters that are not all cells."""
        return bool(self._word.search(_ESCAPED_BYTE.sub("", line)))

    def without_words(self, line: str) -> str:
        """Returns a line with spaces in place of its words."""
        return self._word.sub(lambda word: " " * len(word[0]), line)

    def _find_boards(self, text: str) -> list[FoundBoard]:
        """Returns each reading of a board in the text, the likeliest first."""
        lines = list(enumerate(text.split("\n")))[-MAX_LINES:]
        candidates = [
            (index, row._replace(line=at))
            for at, line in lines
            for index, row in self._rows_in(line)
        ]
        stacks: list[tuple[_FoundRow, ...]] = [()]
        for wanted in range(len(self._symbols)):
            rows = [row for index, row in candidates if index == wanted]
            longer = [
                (*stack, row)
                for stack in stacks
                for row in rows
                if not stack or stack[-1].line < row.line
            ]
            stacks = sorted(longer, key=_irregularity)[:_BOARDS_KEPT]
        # Where any row could be any other, only the layout tells a board from other text.
        if stacks and len(set(self._symbols)) == 1:
            best = _irregularity(stacks[0])[:2]
            stacks = [stack for stack in stacks if _irregularity(stack)[:2] == best]
        return [
            FoundBoard(
                "".join(row.cells for row in stack),
                tuple((row.line, column) for row in stack for column in row.columns),
            )
            for stack in stacks
        ]

    def _find_rows(self, line: str) -> list[tuple[int, _FoundRow]]:
        """Returns each run of cells between words that could be a row, with that row's index."""
        line = _ESCAPED_BYTE.sub("||||", line[:_MAX_LINE])
        word_edges = [edge for word in self._word.finditer(line) for edge in word.span()]
        edges = [0, *word_edges, len(line)]
        rows = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for row in self._runs(list(self._cell.finditer(line, start, end))):
                for index, allowed in enumerate(self._symbols):
                    if all(cell in one for cell, one in zip(row.cells, allowed, strict=True)):
                        rows.append((index, row))
        return rows

    def _runs(self, cells: Sequence[re.Match[str]]) -> Iterator[_FoundRow]:
        for at in range(len(cells) - self._width + 1):
            run = cells[at : at + self._width]
            yield _FoundRow(0, "".join(one[0] for one in run), tuple(one.start() for one in run))


@functools.lru_cache(maxsize=16)
def board_finder(symbols: Symbols) -> BoardFinder:
    """Returns the finder for such boards. It is shared, since it remembers what it has read."""
    return BoardFinder(symbols)


def count_differences(one: str, other: str) -> int:
    return sum(map(str.__ne__, one, other))


def _irregularity(rows: Sequence[_FoundRow]) -> tuple[int, ...]:
    """Ranks a stack of rows: aligned ones first, then evenly spaced, compact, and late ones."""
    alignments = {row.columns for row in rows}
    gaps = {below.line - above.line for above, below in itertools.pairwise(rows)}
    return len(alignments), len(gaps), rows[-1].line - rows[0].line, -rows[0].line
