from grader.model import Grid, Model, SomeOf

SIDE, MINES = 5, 3
CELLS = {f"{at // SIDE + 1} {at % SIDE + 1}": at for at in range(SIDE * SIDE)}


def near(mines, at):
    return sum(
        abs(at // SIDE - one // SIDE) <= 1 and abs(at % SIDE - one % SIDE) <= 1 for one in mines
    )


class Minesweeper(Model):
    grids = {"board": Grid((" ".join(["{}"] * SIDE) + "\n") * SIDE, ".012345678")}
    excused = ("win",)

    def start(self, screen):
        mines = screen.draw(SomeOf(CELLS.values(), MINES, item="mines"))
        return self.show(mines, "." * len(CELLS), screen)

    def moves(self, state):
        _, cells = state
        return [move for move, at in CELLS.items() if cells[at] == "."]

    def turn(self, state, move, screen):
        (mines, cells), at = state, CELLS[move]
        if screen.says("boom", when=at in mines, item="boom"):
            return screen.end(item="boom")
        return self.show(mines, cells[:at] + str(near(mines, at)) + cells[at + 1 :], screen)

    def show(self, mines, cells, screen):
        cells = screen.say("board", item="counts", cells=cells)["cells"]
        if screen.says("win", when=cells.count(".") == MINES, item="win"):
            return screen.end(item="win")
        return screen.ask("prompt", (mines, cells), item="win")

    def case(self, state, move):
        (mines, cells), at = state, CELLS[move]
        return at, at in mines, near(mines, at), cells.count(".") == MINES + 1
