"""A board of one-character cells, which is read in any layout."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.model.message import Message
from grader.results.findings import Cell, Figure

_MAX_LINES, _MAX_LINE = 200, 400
_BOARDS_KEPT = 48
# A legacy code page's line-drawing bytes arrive as escapes, whose digits are no cells.
_ESCAPED_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")
_COLUMN_LINE = re.compile(r"[^\w\s,.;()-]|[Il]|\\x[89a-f]")
_ROW_LINE = re.compile(r"[-_=~*#+.\u2010-\u2015\u203e\xaf\u2500-\u259f]|\\x[89a-f]")
_BAR = re.compile("[|│║┃]")


class _Row(NamedTuple):
    line: int
    cells: str
    columns: tuple[int, ...]


class Shown(NamedTuple):
    """A board found in some text. Each cell's place is its line and its column there."""

    cells: str
    places: tuple[tuple[int, int], ...]


class Grid:
    """`layout` draws it, with `{}` for each cell. `symbols` are those that a cell, or each, may show."""

    def __init__(self, layout: str, symbols: str | Sequence[str]) -> None:
        widths = [line.count("{}") for line in layout.split("\n") if "{}" in line]
        each = [symbols] * sum(widths) if isinstance(symbols, str) else list(symbols)
        if len(set(widths)) != 1 or len(each) != sum(widths) or " " in "".join(each):
            raise ValueError("a Grid needs rows of one length, and visible symbols for each cell")
        self._layout, self._width = layout.removesuffix("\n") + "\n", widths[0]
        self._rows = [each[at : at + self._width] for at in range(0, len(each), self._width)]
        every = re.escape("".join(sorted(set("".join(each)))))
        self._token = re.compile(rf"[{every}\d]")
        self._word = re.compile(rf"(?![{every}]+(?![^\W\d_]))[^\W\d_]{{2,}}")
        self._rows_in = functools.lru_cache(1 << 12)(self._find_rows)
        self._boards = functools.lru_cache(1 << 12)(self._find_boards)

    def draw(self, cells: str) -> str:
        return self._layout.format(*cells)

    def read(self, text: str, wanted: str) -> str | None:
        """The board in a text. Of several, as with a key or a frame, it is the one most like `wanted`."""
        return found.cells if (found := self._find(text, wanted)) else None

    def is_drawn(self, text: str) -> bool:
        """Whether the text has a line with no words, readable as a board or not."""
        return any(line.strip() and not self._has_words(line) for line in text.split("\n"))

    def extra_cells(self, text: str, wanted: str) -> int:
        """How many marks stand in the board's rows, but on no cell. A frame or a key has some too."""
        if (found := self._find(text, wanted)) is None:
            return 0
        lines, rows = text.split("\n"), [line for line, _ in found.places[:: self._width]]
        common = set.intersection(*(set(one) for row in self._rows for one in row)) - {"0"}
        beside = (
            symbol in common and (row, at) not in found.places
            for row in rows
            for at, symbol in enumerate(self._word.sub(lambda word: " " * len(word[0]), lines[row]))
        )
        return sum(beside)

    def has_extra_row(self, text: str, wanted: str) -> bool:
        """Whether one more row like the last follows, of the zeros that lie past an array's end."""
        if (found := self._find(text, wanted)) is None or len(self._rows) < 2:
            return False
        lines, (above, _), (last, _) = (
            text.split("\n"),
            found.places[-self._width - 1],
            found.places[-1],
        )
        ghost = (
            "[0\0]" if (last, at) in found.places else re.escape(c)
            for at, c in enumerate(lines[last])
        )
        return any(map(re.compile("".join(ghost)).match, lines[last + 1 : 2 * last - above + 1]))

    def missing_lines(self, text: str, wanted: str) -> list[str]:
        """Which of "columns" and "rows" have no lines between them. The cells may be wrong."""
        lines, found = text.split("\n")[:_MAX_LINES], self._find(text, wanted)
        rules = [len(_ROW_LINE.findall(line)) >= 3 and not self._has_words(line) for line in lines]

        def missing(rows: Sequence[int], has_columns: bool) -> list[str]:
            pairs = [*itertools.pairwise(rows)]
            has_rows = pairs and all(
                lines[a].count("_") >= 3 or any(rules[a + 1 : b]) for a, b in pairs
            )
            return ["columns"] * (not has_columns) + ["rows"] * (not has_rows)

        tries = []
        if found and found.places[-1][0] < len(lines):
            gaps = (
                lines[a][x + 1 : y] for (a, x), (b, y) in itertools.pairwise(found.places) if a == b
            )
            rows = [line for line, _ in found.places[:: self._width]]
            tries.append(missing(rows, all(map(_COLUMN_LINE.search, gaps))))
        # Where the cells cannot be read, what can may be only a key. The rows are then those with bars.
        if not (tries and found and found.cells == wanted):
            barred = [
                at for at, line in enumerate(lines) if len(_BAR.findall(line)) >= self._width - 1
            ]
            filled = [at for at in barred if re.search(r"[\dA-Z\0-\x08]", lines[at])]
            rows = (filled if filled[1:] else [at for at in barred if not rules[at]])[
                : len(self._rows)
            ]
            tries.append(missing(rows, len(rows) > 1))
        return min(tries, key=len)

    def figure(self, caption: str, cells: str, marked: Iterable[int] = ()) -> Figure:
        """A drawing of a board. `marked` are the indexes of cells to stand out."""
        chosen = set(marked)
        drawn = [
            Cell(cell, " ".join(["free"] * (not cell.isalpha()) + ["marked"] * (at in chosen)))
            for at, cell in enumerate(cells)
        ]
        rows = (drawn[at : at + self._width] for at in range(0, len(drawn), self._width))
        return Figure(caption, tuple(map(tuple, rows)), "board")

    def compare(self, right: str, shown: str) -> list[Figure]:
        """Drawings of two boards, in which the cells that differ stand out."""
        marked = [at for at, (a, b) in enumerate(zip(right, shown, strict=True)) if a != b]
        return [self.figure("Right", right, marked), self.figure("Yours", shown, marked)]

    def _find(self, text: str, wanted: str) -> Shown | None:
        return min(self._boards(text), key=lambda one: differences(one.cells, wanted), default=None)

    def _has_words(self, line: str) -> bool:
        return bool(self._word.search(_ESCAPED_BYTE.sub("", line)))

    def _find_boards(self, text: str) -> list[Shown]:
        """The likeliest first."""
        lines = [*enumerate(text.split("\n"))][-_MAX_LINES:]
        found = [
            (index, row._replace(line=at))
            for at, line in lines
            for index, row in self._rows_in(line)
        ]
        boards: list[tuple[_Row, ...]] = [()]
        for wanted in range(len(self._rows)):
            rows = [row for index, row in found if index == wanted]
            longer = [
                (*one, row) for one in boards for row in rows if not one or one[-1].line < row.line
            ]
            boards = sorted(longer, key=_oddness)[:_BOARDS_KEPT]
        # Rows that line up, evenly spaced, are a board; others are taken only for want of those.
        best = [one for one in boards if _oddness(one)[:2] == _oddness(boards[0])[:2]]
        return [
            Shown(
                "".join(row.cells for row in one),
                tuple((r.line, c) for r in one for c in r.columns),
            )
            for one in (best if self._rows.count(self._rows[0]) == len(self._rows) else boards)
        ]

    def _find_rows(self, line: str) -> list[tuple[int, _Row]]:
        """Each run of cells between words that could be a row, with that row's index."""
        line = _ESCAPED_BYTE.sub("||||", line[:_MAX_LINE])
        edges = [
            0,
            *(edge for word in self._word.finditer(line) for edge in word.span()),
            len(line),
        ]
        return [
            (index, row)
            for start, end in zip(edges[::2], edges[1::2], strict=True)
            for row in self._runs([*self._token.finditer(line, start, end)])
            for index, allowed in enumerate(self._rows)
            if all(map(str.__contains__, allowed, row.cells))
        ]

    def _runs(self, tokens: Sequence[re.Match[str]]) -> Iterator[_Row]:
        for at in range(len(tokens) - self._width + 1):
            run = tokens[at : at + self._width]
            yield _Row(0, "".join(one[0] for one in run), tuple(one.start() for one in run))


class GridMessage(Message):
    """A grid, as a message with the one blank `cells`."""

    def __init__(self, name: str, grid: Grid) -> None:
        super().__init__(name, "{cells}")
        self.grid, self.title = grid, f"the {name}"

    def text(self, values: Mapping[str, Any], is_prompt: bool = False) -> str:
        return self.grid.draw(values["cells"])


def differences(one: str, other: str) -> int:
    return sum(map(str.__ne__, one, other))


def _oddness(rows: Sequence[_Row]) -> tuple[int, ...]:
    gaps = {below.line - above.line for above, below in itertools.pairwise(rows)}
    return (
        len({row.columns for row in rows}),
        len(gaps),
        rows[-1].line - rows[0].line,
        -rows[0].line,
    )
