"""Reads boards, grids and announcements off the screen, in whatever layout they come."""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from .game import EMPTY

# A zero or a small letter is read as a mark too, so that the mistake can be named.
_MARKS = "XO0xo"
WORD = re.compile(r"(?![XOxo]+(?![^\W\d_]))[^\W\d_]{2,}")
_TOKEN = re.compile(r"[0-9XOxo]")
_MAX_LINES = 200
_MAX_CANDIDATES = 8
_COLUMN_LINE = re.compile(r"[^\w\s,.;()-]|[Il]|\\x[89a-f]")
_ROW_LINE = re.compile(r"[-_=~*#+.\u2010-\u2015\u203e\xaf\u2500-\u259f]|\\x[89a-f]")
_ESCAPED_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")
_WIN_WORD = re.compile(r"(?i)\b(?:wins?|won|winner|victor\w*|congrat\w*)\b")
_DENIAL = re.compile(
    r"(?i)n't|\b(?:no|not|nobody|noone|neither|none|without|draw\w*|tie[ds]?|cat'?s?|stalemate"
    r"|sorry|next time|lose[rs]?)\b|\bwins ?[:=] ?\d|\bhas \d+ win|\bgames won\b|\bscores?\b"
)
_PLAYER = re.compile(r"(?i)(?:player|winner)\D{0,12}?(-?\d+)|\b(one|two|[XO])\b|\b([12])\b")


class Row(NamedTuple):
    line: int
    cells: str
    columns: tuple[int, ...]
    other_marks: int


class Shown(NamedTuple):
    """A board found in some text."""

    lines: tuple[str, ...]
    rows: tuple[Row, ...]

    @property
    def board(self) -> str:
        return "".join(row.cells for row in self.rows)

    @property
    def other_marks(self) -> int:
        """Marks beside the nine spots: a key to the symbols, or a fourth spot in a row."""
        return sum(row.other_marks for row in self.rows)

    @property
    def has_fourth_row(self) -> bool:
        """One more row like the last, of the zeros that lie past the end of the array."""
        _, middle, last = self.rows
        ghost = list(map(re.escape, self.lines[last.line]))
        for column in last.columns:
            ghost[column] = "[0\\x00]"
        below = self.lines[last.line + 1 : 2 * last.line - middle.line + 1]
        return any(re.match("".join(ghost), line) for line in below)

    def redrawn(self, board: str) -> str:
        """Another board in this layout, without whatever is said after it."""
        lines = [list(line) for line in self.lines]
        places = ((row.line, column) for row in self.rows for column in row.columns)
        for (line, column), cell in zip(places, board, strict=True):
            lines[line][column] = cell
        end = self.rows[-1].line + 1
        end += len([*itertools.takewhile(lambda line: not WORD.search(line), self.lines[end:-1])])
        return "".join("".join(line) + "\n" for line in lines[:end])


@functools.lru_cache(maxsize=4096)
def _rows_in(line: str) -> tuple[tuple[int, Row], ...]:
    """Each run of three tokens that could be a row, with that row's index."""
    # A legacy code page's line-drawing bytes arrive as escapes, whose digits are not spots.
    line = _ESCAPED_BYTE.sub("||||", line[:400])
    edges = [0, *(edge for word in WORD.finditer(line) for edge in word.span()), len(line)]
    found = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        tokens = list(_TOKEN.finditer(line, start, end))
        marks = sum(token[0] in "XO" for token in tokens)
        for three in zip(tokens, tokens[1:], tokens[2:], strict=False):
            cells = "".join(token[0] for token in three)
            others = marks - cells.count("X") - cells.count("O")
            for index in range(3):
                if all(
                    c == n or c in _MARKS for c, n in zip(cells, EMPTY[3 * index :], strict=False)
                ):
                    found.append((index, Row(0, cells, tuple(t.start() for t in three), others)))
    return tuple(found)


@functools.lru_cache(maxsize=4096)
def find_board(text: str, wanted: str = "") -> Shown | None:
    """Where there are several, as with a key or an example: `wanted`, or else the fullest."""
    lines = tuple(text.split("\n")[-_MAX_LINES:])
    candidates: tuple[list[Row], ...] = ([], [], [])
    for number, line in enumerate(lines):
        for index, row in _rows_in(line):
            candidates[index].append(row._replace(line=number))
    triples = itertools.product(*(rows[-_MAX_CANDIDATES:] for rows in candidates))
    ordered = (rows for rows in triples if rows[0].line < rows[1].line < rows[2].line)
    best = max(ordered, key=functools.partial(_merit, wanted), default=None)
    return Shown(lines, best) if best else None


def _merit(wanted: str, rows: tuple[Row, ...]) -> tuple[int, ...]:
    """Rows that line up are a board; a row's label and two of its spots do not line up."""
    cells = "".join(row.cells for row in rows)
    top, middle, bottom = (row.line for row in rows)
    marks = cells.count("X") + cells.count("O")
    ragged = len({row.columns for row in rows})
    uneven = abs(bottom - 2 * middle + top)
    return cells == wanted, marks, -ragged, -uneven, top - bottom, top, rows[0].columns[0]


def missing_grid_lines(text: str) -> list[str]:
    """Which of "columns" and "rows" have no lines between them. The spots may be wrong."""
    if shown := find_board(text):
        lines, numbers = shown.lines, [row.line for row in shown.rows]
        gaps = [
            lines[row.line][left + 1 : right]
            for row in shown.rows
            for left, right in itertools.pairwise(row.columns)
        ]
        has_columns = all(map(_COLUMN_LINE.search, gaps))
    else:
        lines = tuple(text.split("\n")[:_MAX_LINES])
        numbers = list(_barred_rows(lines))[:3]
        has_columns = len(numbers) > 1
    has_rows = len(numbers) > 1 and all(
        lines[top].count("_") >= 3 or any(map(_is_rule, lines[top + 1 : bottom]))
        for top, bottom in itertools.pairwise(numbers)
    )
    return [name for name, found in (("columns", has_columns), ("rows", has_rows)) if not found]


def _is_rule(line: str) -> bool:
    return len(_ROW_LINE.findall(line)) >= 3 and not WORD.search(_ESCAPED_BYTE.sub("", line))


def _barred_rows(lines: tuple[str, ...]) -> Iterator[int]:
    barred = [n for n, line in enumerate(lines) if len(re.findall("[|│║┃]", line)) >= 2]
    filled = [n for n in barred if re.search(r"[0-9XO\x00-\x08]", lines[n])]
    yield from filled if len(filled) > 1 else (n for n in barred if not _is_rule(lines[n]))


def spoken_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if WORD.search(line)]


def is_announcement(line: str) -> bool:
    return bool(_WIN_WORD.search(line)) and not names_no_winner(line)


def names_no_winner(line: str) -> bool:
    """It speaks of a draw, of the loser or of a tally."""
    return bool(_DENIAL.search(line))


def player_named(line: str) -> int | None:
    found = sorted(_PLAYER.finditer(line), key=lambda one: one.lastindex or 0)
    if not found:
        return None
    name = found[0][found[0].lastindex or 0].lower()
    return {"one": 1, "x": 1, "two": 2, "o": 2}.get(name) or int(name[:9])
