"""Helps a referee to judge a program's functions apart from each other, and from main()."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.checks.model.grid import Grid
from grader.judge.verdict import Verdict
from grader.results.findings import Cause, Figure
from grader.run.display import screen_text
from grader.run.program import Program
from grader.run.transcript import Assign, Call, Game, Invoke, Transcript
from grader.spec.model import Spec


class Storage(NamedTuple):
    """How a program keeps a board in a global array."""

    variable: str
    initial: tuple[int, ...]
    cells: tuple[int, ...]
    """For each cell of the board, its element of the array."""
    empty: str
    marks: str
    values: tuple[int, ...]
    """What stands for each of `marks` in the array."""

    def read(self, call: Call, after: bool = False) -> str:
        """Returns the board before a call, or after it. A value that is no mark leaves its cell empty."""
        memory = (call.after if after else call.before)[self.variable]
        names = dict(zip(self.values, self.marks, strict=True))
        return "".join(
            [names.get(memory[at], c) for c, at in zip(self.empty, self.cells, strict=True)]
        )

    def characters(self, call: Call, after: bool = False) -> str:
        """Returns the board as `read` does, but a cell that has changed shows whatever it holds."""
        memory = (call.after if after else call.before)[self.variable]
        pairs = zip(self.empty, self.cells, strict=True)
        return "".join(
            c if memory[at] == self.initial[at] else chr(memory[at] & 0xFF) for c, at in pairs
        )

    def writes_outside(self, call: Call) -> bool:
        """Says whether the call changed an element of the array that is no cell."""
        return bool(_changes(call, self.variable).keys() - set(self.cells))


class Functions:
    """Calls a program's functions alone, once the program has set itself up."""

    def __init__(
        self, program: Program, spec: Spec, games: Sequence[Transcript], verdict: Verdict
    ) -> None:
        """`games` are ordinary ones, from `play_all`. The first shows how the program sets up."""
        self.program, self.games, self.verdict = program, games, verdict
        self._setters = spec.harness.setup
        calls = games[0].calls if games else ()
        # main() is of use only if it gets as far as one of the functions without any input.
        self._skip_main = all(call.function in self._setters or call.moves_before for call in calls)
        # Setting up may do more than fill in a board, so it is not done twice.
        done = [] if self._skip_main else [call.function for call in calls[: len(self._setters)]]
        self._setup = [
            Invoke(one) for one in self._setters if self.can_call(one, 0) and one not in done
        ]

    def can_call(self, function: str, parameters: int) -> bool:
        """Says whether the function can be called alone, with so many arguments."""
        found = self.program.functions.get(function)
        return found is not None and found.can_be_called and found.parameters == parameters

    def run(self, steps: Iterable[Invoke | Assign], moves: Iterable[str] = ()) -> Transcript:
        """Takes the steps once the program has set itself up."""
        game = Game(tuple(moves), steps=(*self._setup, *steps), skip_main=self._skip_main)
        return self.program.play_all([game])[0]

    def on_boards(self, function: str, boards: Iterable[str], storage: Storage) -> Transcript:
        """Calls a function once with each board in the array."""
        return self.run(_steps(function, tuple(boards), storage))

    def fail(
        self,
        check: str,
        summary: str,
        moves: Iterable[str] | None = None,
        cause: Cause | None = None,
        figures: Sequence[Figure] = (),
    ) -> None:
        """Fails a check, and shows the game of `moves` if the program stays for them all."""
        game = None if moves is None else self.program.play(Game(tuple(moves)))
        if game and game.moves != game.game.moves:
            game = None
        self.verdict.fail(check, summary, game, cause=cause, figures=figures)

    def fails_to_finish(self, check: str, function: str, games: Iterable[Transcript]) -> bool:
        """Fails a check if one of the games crashed, or ran into a limit, in this function."""
        for game in sorted(games, key=lambda game: (bool(game.game.steps), len(game.moves))):
            if (call := game.unfinished_call) and call.function == function:
                summary = f"{function}() does not finish. {self.verdict.ending(game)}"
                self.fail(check, summary, None if game.game.steps else game.moves)
                return True
        return False

    def storages(
        self,
        variable: str,
        grid: Grid,
        empty: str,
        marks: str,
        placed: Iterable[tuple[str, int, Call]],
        printer: str = "",
    ) -> list[Storage]:
        """Returns how the program keeps a board in an array, if that can be told.

        The first has the marks as they should be. A second has them as the program stores them, if
        that differs. `placed` are calls that should each put a mark on the cell with an index.
        """
        if variable not in self.program.variables or not (initial := self._initial(variable)):
            return []
        elements: dict[int, int] = {}
        stored_marks: dict[str, int] = {}
        for mark, cell, call in placed:
            if len(changes := _changes(call, variable)) == 1:
                elements[cell], value = changes.popitem()
                stored_marks.setdefault(mark, value)

        # Three signs vote on where the cells are: their numbers, where marks go, and what is printed.
        votes = Counter(_numbered(initial, empty))
        if len(set(elements.values())) == len(empty):
            votes[tuple(elements[cell] for cell in range(len(empty)))] += 1
        shapes = _by_shape(grid, len(initial), self.program.variables[variable].row_length)
        usual = tuple(map(ord, marks))
        candidates = [
            Storage(variable, initial, cells, empty, marks, usual)
            for cells in dict.fromkeys((*shapes, *votes))
        ]
        if not candidates:
            return []
        if max(votes.values(), default=0) < 2 and self.can_call(printer, 0):
            votes.update(one.cells for one in candidates if self._prints_agree(printer, grid, one))
        best = max(candidates, key=lambda one: votes[one.cells])

        own = tuple(stored_marks.get(mark, ord(mark)) for mark in marks)
        if own == usual or len(set(own)) < len(own):
            return [best]
        return [best, best._replace(values=own)]

    def _initial(self, variable: str) -> tuple[int, ...]:
        """Returns what the array holds once the program has set itself up."""
        if self._setup and (calls := self.run(()).calls) and calls[-1].returned:
            return calls[-1].after[variable]
        if self.games:
            for call in self.games[0].calls:
                if call.function not in self._setters:
                    return call.before[variable]
        return ()

    def _prints_agree(self, printer: str, grid: Grid, storage: Storage) -> bool:
        """Says whether the printer shows a mark on each cell, when it is stored in this way."""
        empty, mark = storage.empty, storage.marks[0]
        boards = [empty[:at] + mark + empty[at + 1 :] for at in range(len(empty))]
        calls = self.on_boards(printer, boards, storage).calls_of(printer)
        shown = [
            grid.read(screen_text(call.printed), board)
            for board, call in zip(boards, calls, strict=False)
        ]
        return shown == boards


@functools.lru_cache(maxsize=64)
def _steps(function: str, boards: tuple[str, ...], storage: Storage) -> list[Invoke | Assign]:
    invoke = Invoke(function)
    return [
        step
        for one in boards
        for step in (Assign(storage.variable, _memory_for(storage, one)), invoke)
    ]


def _memory_for(storage: Storage, board: str) -> tuple[int, ...]:
    """Returns the array as it is when it holds this board."""
    memory = list(storage.initial)
    for cell, shown in zip(storage.cells, board, strict=True):
        if shown in storage.marks:
            memory[cell] = storage.values[storage.marks.index(shown)]
    return tuple(memory)


def _changes(call: Call, variable: str) -> dict[int, int]:
    """Returns the new value of each element that a call changed."""
    pairs = enumerate(zip(call.before[variable], call.after[variable], strict=True))
    return {element: new for element, (old, new) in pairs if old != new}


def _numbered(memory: Sequence[int], empty: str) -> list[tuple[int, ...]]:
    """Returns where each cell's own symbol stands in the array, as a character or as a number."""
    if len(set(empty)) < len(empty):
        return []
    encodings = [[ord(symbol) for symbol in empty]]
    if empty.isdigit():
        encodings.append([int(symbol) for symbol in empty])
    return [
        tuple(map(memory.index, values))
        for values in encodings
        if all(memory.count(value) == 1 for value in values)
    ]


def _by_shape(grid: Grid, length: int, row_length: int) -> list[tuple[int, ...]]:
    """Returns where the cells are if they lie row after row, counted from 0 or from 1."""
    if row_length == length:  # The array has one dimension.
        width, corners = grid.width, (0, 1)
    else:
        width, corners = row_length, (0, row_length + 1)
    if width < grid.width:
        return []
    offsets = [row * width + column for row in range(grid.height) for column in range(grid.width)]
    shapes = (tuple(corner + offset for offset in offsets) for corner in corners)
    return [cells for cells in shapes if cells[-1] < length]
