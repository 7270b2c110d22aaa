"""What is played, and the record of what happened."""

import enum
import functools
import os
import signal
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.run.deferred import Deferred

# Enter ends a closing getchar(); a closing scanf() wants a visible key too.
CLOSING_PRESSES = ("", "", "1")
END_OF_INPUT = "Ctrl-D"
"""The move that stands for that key."""


class Chance(Struct, frozen=True, omit_defaults=True):
    """All the randomness of one run. `draws` are the first values that `rand()` and its kin return.

    Seeds that differ only in their lowest byte stand for runs started a few seconds apart.
    """

    seed: int = 0
    draws: tuple[int, ...] = ()


class Invoke(Struct, frozen=True):
    """A step that calls one of the student's functions."""

    function: str
    argument: int = 0


class Assign(Struct, frozen=True):
    """A step that overwrites a global variable; `values` are its elements in memory order."""

    variable: str
    values: tuple[int, ...]


class Stub(Struct, frozen=True):
    """Stands in for a broken function: after n moves it gives `results[n]`, from 0 to 127."""

    function: str
    results: tuple[int, ...] = (0,)


class _Moves(Struct, frozen=True):
    """The fields of a game that may be given by position."""

    moves: tuple[str, ...] = ()
    chance: Chance = Chance()


class Game(_Moves, frozen=True, kw_only=True):
    """Lines to type.

    With `steps`, `main` runs only until its first call of a watched function (or not at all, with
    `skip_main`), and the steps are carried out from there.
    """

    steps: tuple[Invoke | Assign, ...] = ()
    skip_main: bool = False
    stubs: tuple[Stub, ...] = ()
    hidden: bool = False
    """Nothing that comes of it may be shown to a student."""
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    wanted_files: tuple[str, ...] = ()
    piped: bytes | None = None
    """Input to read to its end, in place of moves."""
    output_room: int = 0
    """Bytes that it may print on top of the limit, because they are expected."""
    file_room: int = 0
    """Bytes that it may write to files on top of the limit, likewise."""
    call: str = ""
    """If its first move asks a driver for a call: that call's code, with the call on its last line."""

    @property
    def needs_terminal(self) -> bool:
        return bool(
            self.arguments
            or self.files
            or self.wanted_files
            or self.piped is not None
            or self.output_room
            or END_OF_INPUT in self.moves
        )

    @property
    def needs_harness(self) -> bool:
        return bool(self.steps or self.stubs)


class Ending(enum.Enum):
    EXITED = "exited"
    WAITING = "waiting"
    CRASHED = "crashed"
    CPU_LIMIT = "cpu-limit"
    WALL_LIMIT = "wall-limit"
    OUTPUT_LIMIT = "output-limit"
    MEMORY_LIMIT = "memory-limit"
    PROCESS_LIMIT = "process-limit"
    FILE_LIMIT = "file-limit"
    CUT_SHORT = "cut-short"
    """We stopped playing to save time. It says nothing against the program."""

    def __init__(self, value: str) -> None:
        self.is_runaway = value.endswith("-limit")

    @property
    def is_abnormal(self) -> bool:
        """A crash or a limit, so the last output may be unfinished."""
        return self is Ending.CRASHED or self.is_runaway

    @property
    def is_stopped(self) -> bool:
        """Whether the program was stopped while it ran: at a limit, or to save time."""
        return self is Ending.CUT_SHORT or self.is_runaway


class Call(Struct, frozen=True):
    """One call of a watched function. `before` and `after` hold the watched variables."""

    function: str
    argument: int
    returned: bool
    result: int
    printed: bytes
    moves_before: int
    moves_after: int
    before: Mapping[str, tuple[int, ...]]
    after: Mapping[str, tuple[int, ...]]


class Transcript(Struct, frozen=True):
    """One played game. `outputs[0]` was printed before the first move, and `outputs[n]` after move n."""

    game: Game
    outputs: tuple[bytes, ...]
    ending: Ending
    code: int = 0
    """The exit status, or the signal of a crash."""
    paused: bool = False
    """It waited for a key after its last line, and ended when given Enter."""
    calls: Sequence[Call] = ()
    sanitizer_report: bytes = b""
    files: tuple[bytes | None, ...] = ()
    """What each of the game's `wanted_files` held at the end."""
    error: str = ""
    """The uncaught error that it crashed with, in plain words, if its language has such."""
    reads_nothing_unset: bool = False
    """Its reads were watched, and none was of an unset variable."""

    @property
    def moves(self) -> tuple[str, ...]:
        """The moves that the program stayed for."""
        return self.game.moves[: max(len(self.outputs) - 1, 0)]

    @property
    def unfinished_call(self) -> Call | None:
        """The innermost call that a crash or a limit came in."""
        calls = reversed(self.calls if self.ending.is_abnormal else ())
        return next((call for call in calls if not call.returned), None)

    def calls_of(self, function: str) -> list[Call]:
        """Returns the calls of this function that returned."""
        return [call for call in self.calls if call.function == function and call.returned]


def ending_of(wait_status: int) -> tuple[Ending, int]:
    if not os.WIFSIGNALED(wait_status):
        return Ending.EXITED, os.WEXITSTATUS(wait_status)
    limits: dict[int, Ending] = {
        signal.SIGPROF: Ending.CPU_LIMIT,
        signal.SIGXCPU: Ending.CPU_LIMIT,
        signal.SIGXFSZ: Ending.FILE_LIMIT,
    }
    number = os.WTERMSIG(wait_status)
    return (limits[number], 0) if number in limits else (Ending.CRASHED, number)


def conclude(
    game: Game,
    outputs: Sequence[bytes],
    ending: Ending,
    code: int = 0,
    calls: Sequence[Call] = (),
    report: bytes = b"",
    reads_nothing_unset: bool = False,
) -> Transcript:
    """Settles the end of a game in the same way, whoever played it.

    A program still reading after the last move was given Enter. If it then ended quietly, it was
    only pausing. Anything else it did was provoked by us, and is left out.
    """
    turns, paused = len(game.moves) + 1, False
    played, after_enter = tuple(outputs[:turns]), outputs[turns:]
    if after_enter:
        paused = ending is Ending.EXITED and not b"".join([*after_enter, report]).strip()
        if not paused:
            ending, code, report = Ending.WAITING, 0, b""
        if isinstance(calls, Deferred) or calls:
            calls = Deferred(functools.partial(_calls_within, calls, turns))
    if ending.is_runaway and played:
        # How much more got out depends on timing; this much does not.
        played = (*played[:-1], played[-1][:1024])
    return Transcript(
        game, played, ending, code, paused, calls, report, reads_nothing_unset=reads_nothing_unset
    )


def _calls_within(calls: Sequence[Call], turns: int) -> list[Call]:
    return [
        call if call.moves_after < turns else replace(call, returned=False)
        for call in calls
        if call.moves_before < turns
    ]
