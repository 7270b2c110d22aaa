"""The rules of tic-tac-toe. A state is the spots that have been typed."""

from collections.abc import Hashable
from dataclasses import dataclass

from grader.model import Advice, Cause, Model, Screen, Wrong

from .game import EMPTY, GRID, after, free_spots, kinds, winner, won_lines

_CAUSES = {
    "stale-board": "The functions work alone. Check when main() sets up the board and calls them.",
    "wrong-winner": "Print what winnerFound() returned; playerNum may have been switched by then.",
    "plays-on": "The loop must stop once there is a winner. Look for || where && is needed.",
    "eight-moves": "The count of turns is off by one: it should start at 0 and allow nine moves.",
    "tenth-move": "numturns is never increased.",
}


@dataclass
class TicTacToe(Model):
    """Each text field is the item that answers for something, or "" if that has been charged."""

    board: str = "main"
    marks: str = "main"
    result: str = "main"
    turns: str = "main"
    depth: int = 2
    """Every board is played up to this many marks; beyond, each spot and line at each turn."""

    grids = {"board": GRID}
    allows_extra_text = True
    optional_blanks = ("player",)

    def start(self, screen: Screen) -> None:
        return self.turn("", "", screen)

    def moves(self, made: str) -> str:
        return free_spots(after(made))

    def turn(self, made: str, spot: str, screen: Screen) -> None:
        made += spot
        marks = {"cells": self.marks} if made else {}
        shown = screen.say("board", item=self.board, items=marks, cells=after(made))
        won, mover = winner(shown["cells"]), 2 - len(made) % 2
        item = self.result.format(kind=kinds(shown["cells"])[0])
        if screen.says("win", when=bool(won), item=item, player=won or mover):
            screen.require(True, item=self.turns, summary="The turns have led to a win.")
            return screen.end(item=self.turns)
        screen.require(True, item=item, summary="No winner is rightly announced here.")
        if len(made) == len(EMPTY):
            return screen.end(item=self.turns if self.switches.get("tenth_move_costs_main") else "")
        items = {"player": "format" if self.turns else ""}
        return screen.ask("prompt", made, item=self.turns, items=items, player=3 - mover)

    def case(self, made: str, spot: str) -> Hashable:
        board = after(made + spot)
        return board if len(made) < self.depth else (len(made), spot, won_lines(board))

    def explain(self, wrong: Wrong) -> Advice:
        name = ""
        if wrong.kind == "value":
            name = "stale-board" if wrong.message == "board" else "wrong-winner"
        elif wrong.kind in ("goes on", "left out"):
            name = "plays-on" if winner(after(wrong.moves)) else "tenth-move"
        elif wrong.kind == "ends early" and len(wrong.moves) == len(EMPTY) - 1:
            name = "eight-moves"
        is_known = name and wrong.item == "main"
        return Advice(cause=Cause(f"main-{name}", _CAUSES[name]) if is_known else None)
