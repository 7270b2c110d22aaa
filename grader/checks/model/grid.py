"""A board of one-character cells, as a model or a referee draws it and asks about it."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from grader.checks.model.board_finder import MAX_LINES, FoundBoard, Symbols, board_finder
from grader.checks.model.message import Message
from grader.results.findings import Cell, Figure

_COLUMN_LINE = re.compile(r"[^\w\s,.;()-]|[Il]|\\x[89a-f]")
_ROW_LINE = re.compile(r"[-_=~*#+.\u2010-\u2015\u203e\xaf\u2500-\u259f]|\\x[89a-f]")
_BAR = re.compile("[|│║┃]")


class Grid:
    """A board that is read in any layout. Where a text has several, the most like `wanted` counts."""

    def __init__(self, layout: str, symbols: str | Sequence[str]) -> None:
        """`layout` has `{}` for each cell. `symbols` are those that any cell, or each, may show."""
        widths = [line.count("{}") for line in layout.split("\n") if "{}" in line]
        each = [symbols] * sum(widths) if isinstance(symbols, str) else list(symbols)
        if len(set(widths)) != 1 or len(each) != sum(widths) or " " in "".join(each):
            raise ValueError("a Grid needs rows of one length, and visible symbols for each cell")
        self._layout = layout.removesuffix("\n") + "\n"
        self.width, self.height = widths[0], len(widths)
        self.symbols: Symbols = tuple(
            tuple(each[at : at + self.width]) for at in range(0, len(each), self.width)
        )
        self._finder = board_finder(self.symbols)

    def draw(self, cells: str) -> str:
        """Returns the board in the layout that it was given."""
        return self._layout.format(*cells)

    def read(self, text: str, wanted: str) -> str | None:
        """Returns the cells of the board in a text, if it has one."""
        found = self._finder.nearest(text, wanted)
        return found.cells if found else None

    def is_drawn(self, text: str) -> bool:
        """Says whether the text has a line with no words, readable as a board or not."""
        return any(line.strip() and not self._finder.has_words(line) for line in text.split("\n"))

    def extra_cells(self, text: str, wanted: str) -> int:
        """Counts the marks in the board's rows that are on no cell. A frame or a key has some too."""
        if (found := self._finder.nearest(text, wanted)) is None:
            return 0
        marks = set.intersection(*(set(cell) for row in self.symbols for cell in row)) - {"0"}
        lines = text.split("\n")
        return sum(
            symbol in marks and (row, column) not in found.places
            for row in self._lines_of(found)
            for column, symbol in enumerate(self._finder.without_words(lines[row]))
        )

    def has_extra_row(self, text: str, wanted: str) -> bool:
        """Says whether a row like the last follows it, of the zeros that lie past an array's end."""
        if (found := self._finder.nearest(text, wanted)) is None or self.height < 2:
            return False
        lines = text.split("\n")
        above, last = self._lines_of(found)[-2:]
        row_of_zeros = "".join(
            "[0\0]" if (last, column) in found.places else re.escape(symbol)
            for column, symbol in enumerate(lines[last])
        )
        following = lines[last + 1 : last + 1 + (last - above)]
        return any(re.match(row_of_zeros, line) for line in following)

    def missing_lines(self, text: str, wanted: str) -> list[str]:
        """Returns which of "columns" and "rows" have no lines between them. Cells may be wrong."""
        lines, found = text.split("\n")[:MAX_LINES], self._finder.nearest(text, wanted)
        is_rule = [
            len(_ROW_LINE.findall(line)) >= 3 and not self._finder.has_words(line) for line in lines
        ]

        def missing(rows: Sequence[int], has_columns: bool) -> list[str]:
            has_rows = len(rows) > 1 and all(
                lines[above].count("_") >= 3 or any(is_rule[above + 1 : below])
                for above, below in itertools.pairwise(rows)
            )
            return [name for name, has in (("columns", has_columns), ("rows", has_rows)) if not has]

        readings = []
        if found and found.places[-1][0] < len(lines):
            gaps = (
                lines[line][column + 1 : next_column]
                for (line, column), (next_line, next_column) in itertools.pairwise(found.places)
                if line == next_line
            )
            readings.append(missing(self._lines_of(found), all(map(_COLUMN_LINE.search, gaps))))
            if found.cells == wanted:
                return readings[0]
        # Where the cells cannot be read, what can may be only a key. The rows are then those with bars.
        barred = [at for at, line in enumerate(lines) if len(_BAR.findall(line)) >= self.width - 1]
        rows = [at for at in barred if re.search(r"[\dA-Z\0-\x08]", lines[at])]
        if len(rows) < 2:
            rows = [at for at in barred if not is_rule[at]]
        rows = rows[: self.height]
        readings.append(missing(rows, len(rows) > 1))
        return min(readings, key=len)

    def figure(self, caption: str, cells: str, marked: Iterable[int] = ()) -> Figure:
        """Returns a drawing of a board. `marked` are the indexes of cells to stand out."""
        chosen, drawn = set(marked), []
        for at, cell in enumerate(cells):
            classes = [] if cell.isalpha() else ["free"]
            if at in chosen:
                classes.append("marked")
            drawn.append(Cell(cell, " ".join(classes)))
        rows = (tuple(drawn[at : at + self.width]) for at in range(0, len(drawn), self.width))
        return Figure(caption, tuple(rows), "board")

    def compare(self, right: str, shown: str) -> list[Figure]:
        """Returns drawings of two boards, in which the cells that differ stand out."""
        marked = [at for at, (a, b) in enumerate(zip(right, shown, strict=True)) if a != b]
        return [self.figure("Right", right, marked), self.figure("Yours", shown, marked)]

    def _lines_of(self, board: FoundBoard) -> list[int]:
        """Returns the line of the text that each of its rows is on."""
        return [line for line, _ in board.places[:: self.width]]


class GridMessage(Message):
    """A grid, as a message with the one blank `cells`."""

    def __init__(self, name: str, grid: Grid) -> None:
        super().__init__(name, "{cells}")
        self._grid, self.title = grid, f"the {name}"
        self.finder = board_finder(grid.symbols)

    def text(self, values: Mapping[str, Any], is_prompt: bool = False) -> str:
        return self._grid.draw(values["cells"])
