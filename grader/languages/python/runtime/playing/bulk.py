"""Plays games with no terminal; what bulk.c does for C.

The server forks a player, which takes games from a `Queue` and plays one after another, each with a
`Terminal` in place of a real one. When a game leaves something behind, the player exits and the
server forks another. The records are packed as run/wire.py reads them.
"""

import contextlib
import io
import mmap
import os
import signal
import struct
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from ..running import CHANNEL, Over, Program, run
from .endless import watch_loops
from .leftovers import Leftovers
from .randomness import Randomness

WAITING, FLOODED, CUT_SHORT, LEAKED = 1, 2, 4, 8
CLOSING_PRESSES = os.environb.get(b"GRADER_CLOSING", b"").splitlines(keepends=True)
EXTRA_PROMPTS = [
    one.split(b"\x1f") for one in os.environb.get(b"GRADER_EXTRA_PROMPTS", b"").split(b"\x1e")[:-1]
]
GO_ON, STOP = 100, 101
SHAPES_BYTES, BATCH_BYTES = 32 * 12, 16 << 20
RECORDS = 1 << 31
PIPED, END_OF_INPUT = 4, b"Ctrl-D\n"


class BulkGame(NamedTuple):
    seed: int
    draws: list[int]
    typed: bytes
    is_piped: bool
    arguments: list[str]
    edits: tuple[int, int]
    max_steps: int
    sites: int


class Terminal(io.RawIOBase):
    """Stands in for the terminal in one game of bulk play."""

    tracer: Any = None

    def __init__(self, game: BulkGame, turn_seconds: float, budget: float, room: int) -> None:
        moves = [] if game.is_piped else [line + b"\n" for line in game.typed.split(b"\n")[:-1]]
        lines = moves if game.sites else moves + CLOSING_PRESSES
        self.lines, self.moves = lines[::-1], len(moves)
        self.is_piped = game.is_piped
        self.turn_seconds, self.budget, self.room = turn_seconds, budget, room
        self.output, self.unread = bytearray(), game.typed if game.is_piped else b""
        self.ends: list[int] = []
        self.extra_prompts, self.is_over = iter(EXTRA_PROMPTS), False

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.check_is_on()
        self.output += data
        if self.tracer:
            self.tracer.printed(len(self.output))
        if len(self.output) - (self.ends[-1] if self.ends else 0) > self.room:
            self.finish(0, FLOODED)
        return len(data)

    def readinto(self, buffer: Any) -> int:
        self.check_is_on()
        if not (self.unread or self.is_piped):
            printed = self.output[self.ends[-1] if self.ends else 0 :]
            answer = next((line for end, line in self.extra_prompts if printed.endswith(end)), b"")
            self.unread = answer or self.next_line()
        size = min(len(buffer), len(self.unread))
        buffer[:size], self.unread = self.unread[:size], self.unread[size:]
        if self.tracer and not size:
            self.tracer.input_ended = 1
        return size

    def next_line(self) -> bytes:
        self.extra_prompts = iter(EXTRA_PROMPTS)
        if not self.lines:
            self.finish(0, WAITING)
        is_move = len(self.ends) < self.moves
        if is_move and (time.process_time() > self.budget or len(self.output) > 1 << 23):
            self.finish(0, CUT_SHORT)
        signal.setitimer(signal.ITIMER_PROF, self.turn_seconds if is_move else 0.05)
        self.ends.append(len(self.output))
        return b"" if (line := self.lines.pop()) == END_OF_INPUT else line

    def cut_short(self) -> None:
        self.finish(0, CUT_SHORT)

    def check_is_on(self) -> None:
        if self.is_over:  # The program has caught `Over`, so only a new process will be rid of it.
            os._exit(GO_ON)

    def finish(self, status: int, flags: int = 0) -> NoReturn:
        self.check_is_on()
        signal.setitimer(signal.ITIMER_PROF, 0)
        if any(os.lseek(fd, 0, os.SEEK_CUR) for fd in (0, 1, 2)):
            flags |= LEAKED
        trace = self.tracer.finish() if self.tracer else b""
        sizes = len(self.ends), len(self.output), len(trace), 0
        parts = [
            struct.pack("7I", status, flags, 0, *sizes),
            struct.pack(">BI", 0xDD, sizes[0] + 1),
        ]
        for start, end in zip([0, *self.ends], [*self.ends, len(self.output)], strict=True):
            parts.append(struct.pack(">BI", 0xC6, end - start) + self.output[start:end])
        send(b"".join([*parts, trace]))
        if flags & (FLOODED | LEAKED) or status == signal.SIGPROF:
            os._exit(STOP)
        self.is_over = True
        signal.setitimer(signal.ITIMER_PROF, 0.05)
        raise Over


def send(data: bytes) -> None:
    while data:
        data = data[os.write(CHANNEL, data) :]


class Queue:
    """The batch in hand. It is in shared memory, so that a new player goes on where the last stopped."""

    LEFT, AT, TURN, BUDGET, ROOM, COUNTED = range(6)

    def __init__(self) -> None:
        self.numbers = memoryview(mmap.mmap(-1, 48)).cast("q")
        self.batch = mmap.mmap(-1, BATCH_BYTES)

    def take(self) -> BulkGame:
        """Waits for the next batch if this one is done."""
        numbers, batch = self.numbers, self.batch
        if not numbers[self.LEFT]:
            size, count, turn, budget, room = struct.unpack("5I", receive(20))
            batch[:size] = receive(size)
            for at, number in enumerate((count, 0, turn, budget, room)):
                numbers[at] = number
        batch.seek(numbers[self.AT])
        seed, start, count, typed, steps, first, second, *tracing = struct.unpack(
            "Q8I", batch.read(40)
        )
        draws, text = list(struct.unpack(f"{count}I", batch.read(4 * count))), batch.read(typed)
        arguments = batch.read(steps).decode().split("\0")[:-1]
        numbers[self.AT] = batch.tell()
        return BulkGame(seed, draws, text, start == PIPED, arguments, (first, second), *tracing)

    def settle(self, player_seconds: float, must_stop: bool = False) -> None:
        """Counts a game whose record has been sent, and says so if the batch is over."""
        numbers, used = self.numbers, int(player_seconds * 1e6)
        numbers[self.BUDGET] = max(numbers[self.BUDGET] - used + numbers[self.COUNTED], 0)
        numbers[self.COUNTED] = used
        numbers[self.LEFT] = 0 if must_stop or not numbers[self.BUDGET] else numbers[self.LEFT] - 1
        if not numbers[self.LEFT]:
            send(struct.pack("7I", numbers[self.BUDGET], 0xFFFFFFFF, 0, 0, 0, 0, 0))


def receive(size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        data += os.read(CHANNEL, size - len(data)) or os._exit(0)
    return bytes(data)


def serve(
    program: Program, randomness: Randomness, edited: Callable[[Any, tuple[int, int]], Program]
) -> None:
    """Speaks the protocol of bulk.c. Anything unusual ends the server, and a terminal takes over."""
    send(bytes(SHAPES_BYTES))
    queue, table = Queue(), None
    if os.environ.get("GRADER_PROBES"):
        from .tracing import Table, Tracer

        table = Table()
    while child := os.fork():
        _, status, usage = os.wait4(child, 0)
        if (outcome := os.waitstatus_to_exitcode(status)) not in (GO_ON, STOP):
            return
        queue.settle(usage.ru_utime + usage.ru_stime, outcome == STOP)
        queue.numbers[queue.COUNTED] = 0
    # A fork costs more than a game, so one process plays on while nothing is left behind.
    leftovers, numbers = Leftovers(), queue.numbers
    signal.signal(signal.SIGPROF, lambda *_: terminal.finish(signal.SIGPROF))
    if not table:
        watch_loops(lambda: terminal.finish(signal.SIGPROF))
    while True:
        game = queue.take()
        deadline = (numbers[queue.COUNTED] + numbers[queue.BUDGET]) / 1e6
        terminal = Terminal(game, numbers[queue.TURN] / 1e6, deadline, numbers[queue.ROOM])
        if table and game.sites & RECORDS:
            from .recording.steps import Steps

            terminal.tracer = steps = Steps(table.statements, game.max_steps, terminal.cut_short)
            with steps.installed():  # The program is compiled anew, and so gets its probes.
                play(edited(table, (0, 0)), randomness, game, terminal)
        else:
            if table:
                terminal.tracer = Tracer(table, game.max_steps, game.sites, terminal.cut_short)
            version = edited(table, game.edits) if any(game.edits) else program
            play(version, randomness, game, terminal)
        if not leftovers.are_cleared():
            os._exit(GO_ON)
        queue.settle(time.process_time())


def play(program: Program, randomness: Randomness, game: BulkGame, terminal: Terminal) -> None:
    stream: Any = terminal
    sys.stdin = io.TextIOWrapper(io.BufferedReader(stream), "utf-8")
    sys.stdout = io.TextIOWrapper(stream, "utf-8", write_through=True)
    sys.stderr = io.StringIO() if game.is_piped else sys.stdout
    sys.argv[1:] = game.arguments
    randomness.start(game.seed, game.draws, lambda: len(terminal.ends))
    signal.setitimer(signal.ITIMER_PROF, terminal.turn_seconds)
    with contextlib.suppress(Over):
        if terminal.tracer:
            terminal.tracer.start()
        terminal.finish(run(program))
    signal.setitimer(signal.ITIMER_PROF, 0)
    del sys.argv[1:]
