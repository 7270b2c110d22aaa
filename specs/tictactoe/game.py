"""Boards of tic-tac-toe. One is nine characters: each a mark, or the number of a free spot."""

import functools
from collections.abc import Iterable

from grader.model import Grid

MARK, PRINT, WINNER = "markBoard", "printBoard", "winnerFound"
EMPTY, MARKS, NO_WINNER = "123456789", "XO", "no-winner"
LINES = {"rows": "123 456 789", "columns": "147 258 369", "diagonals": "159 357"}
KINDS = {line: kind for kind, lines in LINES.items() for line in lines.split()}
PARTS = (*LINES, NO_WINNER)
# A zero or a small letter is read as a mark too, so that the mistake can be named.
GRID = Grid("---+---+---\n".join([" {} | {} | {}\n"] * 3), [f"{spot}XO0xo" for spot in EMPTY])

_INDEXES = [(line, int(line[0]) - 1, int(line[1]) - 1, int(line[2]) - 1) for line in KINDS]


def after(moves: Iterable[str]) -> str:
    return EMPTY.translate({ord(spot): MARKS[turn % 2] for turn, spot in enumerate(moves)})


def free_spots(board: str) -> str:
    return board.replace("X", "").replace("O", "")


@functools.cache
def won_lines(board: str) -> tuple[str, ...]:
    return tuple([line for line, a, b, c in _INDEXES if board[a] == board[b] == board[c] in MARKS])


@functools.cache
def winner(board: str) -> int:
    return MARKS.index(board[int(lines[0][0]) - 1]) + 1 if (lines := won_lines(board)) else 0


@functools.cache
def kinds(board: str) -> list[str]:
    """Returns the parts of the rubric that a board belongs to."""
    return [*dict.fromkeys(map(KINDS.__getitem__, won_lines(board)))] or [NO_WINNER]


@functools.cache
def reachable() -> dict[str, str]:
    """Returns all 5,478 boards that a game can reach, fewest marks first, each with its moves."""
    boards, queue = {EMPTY: ""}, [EMPTY]
    for board in queue:
        if won_lines(board):
            continue
        for spot in free_spots(board):
            if (following := board.replace(spot, MARKS[len(boards[board]) % 2])) not in boards:
                boards[following] = boards[board] + spot
                queue.append(following)
    return boards


def differences(one: str, other: str) -> str:
    return "".join(spot for spot, a, b in zip(EMPTY, one, other, strict=True) if a != b)
