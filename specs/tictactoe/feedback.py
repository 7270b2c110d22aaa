"""Shows a failure as a game and as boards."""

from collections.abc import Sequence

from grader.referee import Cause, Cell, Figure, Game, Program, Spec, Transcript, Verdict

from .game import EMPTY, after, draw, is_over, winner
from .scenery import Scenery
from .screen import find_board

CAPTION = "Any layout of the board passes."


def board_figure(caption: str, board: str, marked: str = "") -> Figure:
    cells = [
        Cell(cell, f"{'free' if cell == spot else ''} {'marked' if spot in marked else ''}".strip())
        for spot, cell in zip(EMPTY, board, strict=True)
    ]
    return Figure(caption, tuple(tuple(cells[start : start + 3]) for start in (0, 3, 6)), "board")


def differences(one: str, other: str) -> str:
    return "".join(spot for spot, a, b in zip(EMPTY, one, other, strict=True) if a != b)


def right_words(spec: Spec, moves: Sequence[str]) -> str:
    """What follows the board."""
    board = after(moves)
    if winner(board):
        return spec.wording["win"].format(player=winner(board)) + "\n"
    return "" if is_over(board) else spec.wording["prompt"].format(player=len(moves) % 2 + 1)


class Feedback:
    def __init__(self, program: Program, spec: Spec, verdict: Verdict, scenery: Scenery) -> None:
        self.program, self.spec, self.verdict, self.scenery = program, spec, verdict, scenery

    def charge(
        self,
        check: str,
        summary: str,
        moves: Sequence[str] | None,
        cause: Cause | None = None,
        figures: Sequence[Figure] = (),
    ) -> None:
        """Fails a function's item, and shows the game of `moves` if it can be played."""
        game = None if moves is None else self.program.play(Game(tuple(moves)))
        game = game if game and len(game.moves) == len(moves or ()) else None
        expected = {len(game.moves): self.right_turn(game)} if game else None
        self.verdict.fail(
            check, summary, game, expected=expected, caption=CAPTION, cause=cause, figures=figures
        )

    def right_turn(self, game: Transcript) -> str:
        """The last output as it should be, in the program's own layout, so that only the mistake stands out."""
        layouts = (find_board(self.scenery.read(output)) for output in reversed(game.outputs))
        layout, board = next(filter(None, layouts), None), after(game.moves)
        return (layout.redrawn(board) if layout else draw(board)) + right_words(
            self.spec, game.moves
        )
