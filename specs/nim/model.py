"""The rules of nim. A state is the number of sticks that are left."""

from grader.model import Advice, Cause, Cell, Figure, Mistake, Model, OneOf, Screen, Wrong

STICKS, MOST = 21, 3


class Nim(Model):
    excused = ("winner",)
    mistakes = (
        Mistake(
            Cause(
                "takes-too-many", "A move of 1 to 3 is accepted even when fewer sticks are left."
            ),
            "is_legal",
            lambda _, take, sticks: 1 <= take <= MOST,
        ),
        Mistake(
            Cause("takes-none", "A move of 0 is accepted."),
            "is_legal",
            lambda _, take, sticks: 0 <= take <= min(MOST, sticks),
        ),
        Mistake(
            Cause("takes-negative", "A move below 0 is accepted."),
            "is_legal",
            lambda _, take, sticks: 0 != take <= min(MOST, sticks),
        ),
        Mistake(
            Cause("no-lower-limit", "A move of 0 or less is accepted."),
            "is_legal",
            lambda _, take, sticks: take <= min(MOST, sticks),
        ),
        Mistake(
            Cause("last-stick-refused", "A move that takes all that is left is refused."),
            "is_legal",
            lambda _, take, sticks: 1 <= take <= min(MOST, sticks - 1),
        ),
    )

    def start(self, screen: Screen) -> None:
        return screen.ask("prompt", self.show(STICKS, screen), item="winner")

    def moves(self, sticks: int) -> list[str]:
        return [str(take) for take in (-9, -1, 0, 1, 2, 3, 4, 5, 10, 12, 21, 99)]

    def turn(self, sticks: int, move: str, screen: Screen) -> None:
        if screen.says("illegal", when=not self.is_legal(int(move), sticks), item="illegal"):
            screen.blame("sticks", on="illegal")
            return screen.ask("prompt", sticks, item="illegal")
        sticks = self.show(sticks - int(move), screen)
        if screen.says("player_wins", when=sticks <= 0, item="winner"):
            return screen.end(item="winner")
        sticks = self.show(sticks - self.computers_move(sticks, screen), screen)
        if screen.says("computer_wins", when=sticks <= 0, item="winner"):
            return screen.end(item="winner")
        return screen.ask("prompt", sticks, item="winner")

    def is_legal(self, take: int, sticks: int) -> bool:
        return 1 <= take <= min(MOST, sticks)

    def show(self, sticks: int, screen: Screen) -> int:
        return int(screen.say("sticks", item="count", sticks=sticks)["sticks"])

    def computers_move(self, sticks: int, screen: Screen) -> int:
        legal, best = range(1, min(MOST, sticks) + 1), sticks % (MOST + 1)
        taken = int(screen.say("takes", item="computer", taken=OneOf(legal))["taken"])
        if best and taken in legal:
            summary = "The computer can leave a multiple of 4 here, but it does not."
            screen.require(taken == best, item="strategy", summary=summary)
        return taken

    def explain(self, wrong: Wrong) -> Advice:
        if (
            wrong.item != "strategy"
            or not 0 < (left := wrong.state - int(wrong.moves[-1])) <= STICKS
        ):
            return Advice()
        best, taken = left % (MOST + 1), wrong.printed["taken"]
        summary = f"With {left} sticks left, the computer should take {best}, not {taken}."
        return Advice(summary, figures=[heap("Right", left, best), heap("Yours", left, taken)])


def heap(caption: str, sticks: int, taken: int) -> Figure:
    """Draws the sticks in rows of four, so that what is left over stands out."""
    cells = [Cell("", "taken" if at >= sticks - taken else "") for at in range(sticks)]
    return Figure(caption, tuple(tuple(cells[at : at + 4]) for at in range(0, sticks, 4)), "sticks")
