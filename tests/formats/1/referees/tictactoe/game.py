"""The rules of tic-tac-toe. A board is nine characters: a mark, or the number of a free spot."""

import functools
from collections.abc import Iterable, Sequence

EMPTY = "123456789"
MARKS = "XO"
LINES = {
    "rows": ("123", "456", "789"),
    "columns": ("147", "258", "369"),
    "diagonals": ("159", "357"),
}
NO_WINNER = "no-winner"
ALL_LINES = tuple(line for lines in LINES.values() for line in lines)

_INDEXES = [(line, int(line[0]) - 1, int(line[1]) - 1, int(line[2]) - 1) for line in ALL_LINES]


def put(board: str, spot: str, mark: str) -> str:
    return board[: int(spot) - 1] + mark + board[int(spot) :]


def after(moves: Iterable[str]) -> str:
    board = EMPTY
    for turn, spot in enumerate(moves):
        board = put(board, spot, MARKS[turn % 2])
    return board


@functools.cache
def won_lines(board: str) -> tuple[str, ...]:
    return tuple([line for line, a, b, c in _INDEXES if board[a] == board[b] == board[c]])


def winner(board: str) -> int:
    lines = won_lines(board)
    return MARKS.find(board[int(lines[0][0]) - 1]) + 1 if lines else 0


def kinds(board: str) -> list[str]:
    """The parts of the rubric that a board belongs to."""
    won = won_lines(board)
    return [kind for kind, lines in LINES.items() if {*lines} & {*won}] if won else [NO_WINNER]


def free_spots(board: str) -> str:
    return board.replace("X", "").replace("O", "")


@functools.cache
def reachable() -> dict[str, str]:
    """All 5,478 boards that a game can reach, fewest marks first, each with moves that reach it."""
    boards = {EMPTY: ""}
    queue = [EMPTY]
    for board in queue:
        moves = boards[board]
        mark = MARKS[len(moves) % 2]
        for spot in "" if won_lines(board) else free_spots(board):
            if (following := board.replace(spot, mark)) not in boards:
                boards[following] = moves + spot
                queue.append(following)
    return boards


def is_over(board: str) -> bool:
    return bool(won_lines(board)) or not free_spots(board)


@functools.cache
def standard_games() -> list[str]:
    """The quickest win on each line for each player, then draws and wins on a full board."""
    games: dict[object, str] = {}
    for board, moves in reachable().items():
        if len(won_lines(board)) == 1:
            games.setdefault((won_lines(board), winner(board)), moves)
    full = [moves for moves in reachable().values() if len(moves) == len(EMPTY)]
    draws = [moves for moves in full if not winner(after(moves))]
    return [*games.values(), draws[0][::-1], draws[-1], *full[::20]]


@functools.cache
def covering_games() -> list[str]:
    """Whole games that between them pass through every reachable board."""
    seen, games = set[str](), []
    for board, moves in reachable().items():
        if board in seen:
            continue
        while not is_over(board):
            mark = MARKS[len(moves) % 2]
            spot = min(free_spots(board), key=lambda spot: board.replace(spot, mark) in seen)
            board, moves = board.replace(spot, mark), moves + spot
            seen.add(board)
        games.append(moves)
    return games


def check_moves(moves: Sequence[str]) -> None:
    for turn, spot in enumerate(moves):
        board = after(moves[:turn])
        if is_over(board):
            raise ValueError(f"the game is over after move {turn}")
        if len(spot) != 1 or spot not in free_spots(board):
            raise ValueError(f"move {turn + 1} is {spot}, which is not a free spot")


def draw(board: str) -> str:
    """The layout of the sample run."""
    rows = (" " + " | ".join(board[start : start + 3]) + "\n" for start in (0, 3, 6))
    return "---+---+---\n".join(rows)
