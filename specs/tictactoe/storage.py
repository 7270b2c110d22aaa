"""Learns how a program stores its board, and calls its functions on boards of our choosing."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.referee import Assign, Call, Game, Invoke, Program, Transcript

from .game import EMPTY, MARKS
from .scenery import Scenery
from .screen import find_board

BOARD, INIT = "board", "initBoard"
MARK, PRINT, WINNER = "markBoard", "printBoard", "winnerFound"
HANDOUT_MARKS = (ord("X"), ord("O"))

Memory = tuple[int, ...]


@dataclass(frozen=True)
class Storage:
    initial: Memory
    cells: tuple[int, ...]
    """For each spot, its element of the array."""
    marks: tuple[int, ...] = HANDOUT_MARKS

    def write(self, board: str) -> Memory:
        memory = list(self.initial)
        for cell, shown in zip(self.cells, board, strict=True):
            if shown in MARKS:
                memory[cell] = self.marks[shown == "O"]
        return tuple(memory)

    def read(self, memory: Memory) -> str:
        """A value that is neither a mark nor the spot's own reads as "?"."""
        names = dict(zip(self.marks, MARKS, strict=True))
        return "".join(
            spot if memory[cell] == self.initial[cell] else names.get(memory[cell], "?")
            for spot, cell in zip(EMPTY, self.cells, strict=True)
        )


class Caller:
    """Runs functions alone, after whatever setting up the program does."""

    def __init__(self, program: Program, games: Sequence[Transcript], scenery: Scenery) -> None:
        self.program, self.scenery = program, scenery
        # main() is of use only if it gets as far as one of the functions without any input.
        self._skip_main = all(c.function == INIT or c.moves_before for c in games[0].calls)
        self._setup = (Invoke(INIT),) if self.can_call(INIT, 0) else ()
        # initBoard() may do more than fill the board in, so it is not run twice.
        if not self._skip_main and games[0].calls[0].function == INIT:
            self._setup = ()
        self.storage = self._learn(games) if BOARD in program.variables else None
        self.own_marks = _own_marks(games) if self.storage else HANDOUT_MARKS

    def can_call(self, function: str, parameters: int) -> bool:
        found = self.program.functions.get(function)
        return found is not None and found.can_be_called and found.parameters == parameters

    def run(self, *scripts: tuple[Sequence[Invoke | Assign], str]) -> list[Transcript]:
        """Each script is its steps and the spots to type."""
        games = [
            Game(tuple(spots), steps=(*self._setup, *steps), skip_main=self._skip_main)
            for steps, spots in scripts
        ]
        return self.program.play_all(games)

    def on_boards(self, function: str, boards: Sequence[str], storage: Storage) -> Transcript:
        return self.run((_steps(function, tuple(boards), storage), ""))[0]

    def storages(self) -> list[Storage]:
        """The handout's marks first. A function that agrees with a wrong markBoard() is right too."""
        if self.storage is None or (own := self.as_marked()) is None:
            return []
        return [self.storage] if {*own.marks} == {*HANDOUT_MARKS} else [self.storage, own]

    def as_marked(self) -> Storage | None:
        """Reads each mark as that of the player whom this markBoard() gives it to."""
        if self.storage is None or len({*self.own_marks}) < 2:
            return self.storage
        return dataclasses.replace(self.storage, marks=self.own_marks)

    def _learn(self, games: Sequence[Transcript]) -> Storage | None:
        first = next((call for call in games[0].calls if call.function != INIT), None)
        initial = first.before[BOARD] if first else None
        if self._setup and (calls := self.run(((), ""))[0].calls) and calls[0].returned:
            initial = calls[0].after[BOARD]
        if initial is None:
            return None
        by_number = [_numbered(initial, zero) for zero in (0, ord("0"))]
        by_marking = _marked_cells(games)
        votes = Counter(cells for cells in (*by_number, by_marking) if cells)
        shapes = _by_shape(len(initial), self.program.variables[BOARD].row_length)
        candidates = [Storage(initial, cells) for cells in dict.fromkeys((*shapes, *votes))]
        if max(votes.values(), default=0) < 2 and self.can_call(PRINT, 0):
            votes.update(one.cells for one in candidates if self._prints_agree(one))
        return max(candidates, key=lambda one: votes[one.cells], default=None)

    def _prints_agree(self, storage: Storage) -> bool:
        boards = ["XO3456789", "12X4O6789", "123X5O789", "123456XO9"]
        calls = [c for c in self.on_boards(PRINT, boards, storage).calls if c.function == PRINT]
        shown = [find_board(self.scenery.read(call.printed)) for call in calls]
        return [one and one.board for one in shown] == boards


@functools.lru_cache(maxsize=64)
def _steps(function: str, boards: tuple[str, ...], storage: Storage) -> list[Invoke | Assign]:
    invoke = Invoke(function)
    return [step for board in boards for step in (Assign(BOARD, storage.write(board)), invoke)]


def unfinished_call(game: Transcript) -> Call | None:
    """The innermost call that a crash or an endless loop happened in."""
    stopped = game.ending.is_abnormal
    return next((call for call in reversed(game.calls) if stopped and not call.returned), None)


def changes(call: Call) -> dict[int, int]:
    pairs = enumerate(zip(call.before.get(BOARD, ()), call.after.get(BOARD, ()), strict=True))
    return {cell: new for cell, (old, new) in pairs if old != new}


def _markings(games: Sequence[Transcript]) -> list[tuple[int, str, int, int]]:
    """Player, spot, element and value, for each move that changed exactly one element."""
    found = []
    for game in games:
        for call in game.calls:
            if call.function == MARK and call.returned and call.moves_after:
                changed, turn = changes(call), call.moves_after - 1
                found += [
                    (turn % 2, game.moves[turn], *one)
                    for one in changed.items()
                    if len(changed) == 1
                ]
    return found


def _marked_cells(games: Sequence[Transcript]) -> tuple[int, ...]:
    cells = {spot: cell for _, spot, cell, _ in _markings(games)}
    return tuple(cells[spot] for spot in EMPTY) if len({*cells.values()}) == len(EMPTY) else ()


def _own_marks(games: Sequence[Transcript]) -> tuple[int, ...]:
    values = {player: value for player, _, _, value in reversed(_markings(games))}
    return tuple(values.get(player, mark) for player, mark in enumerate(HANDOUT_MARKS))


def _numbered(memory: Memory, zero: int) -> tuple[int, ...]:
    values = [zero + int(spot) for spot in EMPTY]
    return tuple(map(memory.index, values)) if all(memory.count(v) == 1 for v in values) else ()


def _by_shape(length: int, row_length: int) -> list[tuple[int, ...]]:
    """Three rows of three, counted from 0 or from 1."""
    width, corners = (3, (0, 1)) if row_length == length else (row_length, (0, row_length + 1))
    shapes = (tuple(c + row * width + col for row in range(3) for col in range(3)) for c in corners)
    return [cells for cells in shapes if cells[-1] < length and width >= 3]
