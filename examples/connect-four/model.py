"""The rules of Connect Four, for two people."""

from collections.abc import Hashable
from typing import NamedTuple

from grader.model import Grid, Model, Screen

LINES = [
    tuple((row + n * down) * 7 + column + n * across for n in range(4))
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    for row in range(6)
    for column in range(7)
    if row + 3 * down < 6 and 0 <= column + 3 * across < 7
]
THROUGH = [[line for line in LINES if cell in line] for cell in range(42)]


class State(NamedTuple):
    cells: str
    player: str


def drop(state: State, column: int) -> tuple[int, str]:
    at = max(cell for cell in range(column - 1, 42, 7) if state.cells[cell] == ".")
    return at, state.cells[:at] + state.player + state.cells[at + 1 :]


def fours(cells: str, at: int) -> tuple[tuple[int, ...], ...]:
    return tuple(line for line in THROUGH[at] if all(cells[cell] == cells[at] for cell in line))


class ConnectFour(Model):
    grids = {"board": Grid("{} {} {} {} {} {} {}\n" * 6, ".XO")}
    excused = ("draw",)

    def start(self, screen: Screen) -> None:
        return self.prompt(screen, screen.say("board", item="board", cells="." * 42)["cells"], "X")

    def prompt(self, screen: Screen, cells: str, player: str) -> None:
        player = screen.say("player", item="turns", player=player)["player"]
        return screen.ask("prompt", State(cells, player), item="no-win")

    def moves(self, state: State) -> list[str]:
        return [str(column) for column in range(9)]

    def turn(self, state: State, move: str, screen: Screen) -> None:
        if screen.says("range", when=not 1 <= int(move) <= 7, item="range"):
            return self.prompt(screen, *state)
        if screen.says("full", when=state.cells[int(move) - 1] != ".", item="full"):
            return self.prompt(screen, *state)
        at, due = drop(state, int(move))
        cells = screen.say("board", item="board", cells=due)["cells"]
        won = fours(due, at)
        item = ("straight" if won[0][1] - won[0][0] in (1, 7) else "diagonal") if won else "no-win"
        if screen.says("win", bool(won), item, items={"player": "turns"}, player=state.player):
            return screen.end(item=item)
        if screen.says("draw", when="." not in cells, item="draw"):
            return screen.end(item="draw")
        return self.prompt(screen, cells, "O" if state.player == "X" else "X")

    def case(self, state: State, move: str) -> Hashable:
        if not 1 <= int(move) <= 7 or state.cells[int(move) - 1] != ".":
            return move, state.player
        at, cells = drop(state, int(move))
        won = fours(cells, at)
        return won[0] if len(won) == 1 else (at, len(won) > 1), "." not in cells
