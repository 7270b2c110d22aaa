"""Plays games with no terminal; what bulk.c does for C."""

import contextlib
import io
import mmap
import os
import signal
import struct
import sys
import time
from typing import Any, NoReturn

from .luck import Luck
from .running import CHANNEL, Over, Program, run
from .traces import Traces

WAITING, FLOODED, CUT_SHORT, LEAKED = 1, 2, 4, 8
CLOSING_PRESSES = os.environb.get(b"GRADER_CLOSING", b"").splitlines(keepends=True)
ASIDES = [one.split(b"\x1f") for one in os.environb.get(b"GRADER_ASIDES", b"").split(b"\x1e")[:-1]]
GO_ON, STOP = 100, 101
SHAPES_BYTES = 32 * 12


class Recorder(io.RawIOBase):
    """Stands in for the terminal in one game of bulk play."""

    def __init__(self, moves: list[bytes], turn_seconds: float, budget: float, room: int) -> None:
        self.lines, self.moves = (moves + CLOSING_PRESSES)[::-1], len(moves)
        self.turn_seconds, self.budget, self.room = turn_seconds, budget, room
        self.output, self.unread = bytearray(), b""
        self.ends: list[int] = []
        self.asides, self.is_over = iter(ASIDES), False

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.check_is_on()
        self.output += data
        if len(self.output) - (self.ends[-1] if self.ends else 0) > self.room:
            self.finish(0, FLOODED)
        return len(data)

    def readinto(self, buffer: Any) -> int:
        self.check_is_on()
        if not self.unread:
            printed = self.output[self.ends[-1] if self.ends else 0 :]
            self.unread = next((line for end, line in self.asides if printed.endswith(end)), b"")
        if not self.unread:
            self.asides = iter(ASIDES)
            if not self.lines:
                self.finish(0, WAITING)
            is_move = len(self.ends) < self.moves
            if is_move and (time.process_time() > self.budget or len(self.output) > 1 << 23):
                self.finish(0, CUT_SHORT)
            signal.setitimer(signal.ITIMER_PROF, self.turn_seconds if is_move else 0.05)
            self.ends.append(len(self.output))
            self.unread = self.lines.pop()
        size = min(len(buffer), len(self.unread))
        buffer[:size], self.unread = self.unread[:size], self.unread[size:]
        return size

    def check_is_on(self) -> None:
        if self.is_over:  # The program has caught `Over`, so only a new process will be rid of it.
            os._exit(GO_ON)

    def finish(self, status: int, flags: int = 0) -> NoReturn:
        self.check_is_on()
        signal.setitimer(signal.ITIMER_PROF, 0)
        flags |= LEAKED * any(os.lseek(fd, 0, os.SEEK_CUR) for fd in (0, 1, 2))
        sizes = len(self.ends), len(self.output), 0, 0
        parts = [
            struct.pack("7I", status, flags, 0, *sizes),
            struct.pack(">BI", 0xDD, sizes[0] + 1),
        ]
        for start, end in zip([0, *self.ends], [*self.ends, len(self.output)], strict=True):
            parts.append(struct.pack(">BI", 0xC6, end - start) + self.output[start:end])
        send(b"".join(parts))
        if flags & (FLOODED | LEAKED) or status == signal.SIGPROF:
            os._exit(STOP)
        self.is_over = True
        signal.setitimer(signal.ITIMER_PROF, 0.05)
        raise Over


def send(data: bytes) -> None:
    while data:
        data = data[os.write(CHANNEL, data) :]


def serve(program: Program, luck: Luck) -> None:
    """Speaks the protocol of bulk.c. Anything unusual ends the server, and a terminal takes over."""
    send(bytes(SHAPES_BYTES))
    requests = io.BufferedReader(io.FileIO(CHANNEL, closefd=False))
    while head := requests.read(20):
        size, count, turn_time, budget, room = struct.unpack("5I", head)
        batch = io.BytesIO(requests.read(size))
        games = [read_game(batch) for _ in range(count)]
        begun, outcome = memoryview(mmap.mmap(-1, 4)).cast("I"), GO_ON
        while begun[0] < count and budget and outcome == GO_ON:
            if (child := os.fork()) == 0:
                # A fork costs more than a game, so one process plays on while nothing is left behind.
                traces, seconds = Traces(), budget / 1e6
                for seed, draws, moves in games[begun[0] :]:
                    begun[0] += 1
                    play(
                        program, luck, seed, draws, Recorder(moves, turn_time / 1e6, seconds, room)
                    )
                    if not traces.are_cleared() or time.process_time() > seconds:
                        break
                os._exit(GO_ON)
            _, status, usage = os.wait4(child, 0)
            budget = max(budget - int((usage.ru_utime + usage.ru_stime) * 1e6), 0)
            if (outcome := os.waitstatus_to_exitcode(status)) not in (GO_ON, STOP):
                return
        send(struct.pack("7I", budget, 0xFFFFFFFF, 0, 0, 0, 0, 0))


def read_game(batch: io.BytesIO) -> tuple[int, list[int], list[bytes]]:
    seed, _, count, typed, _ = struct.unpack("Q4I", batch.read(24))
    draws = list(struct.unpack(f"{count}I", batch.read(4 * count)))
    return seed, draws, [line + b"\n" for line in batch.read(typed).split(b"\n")[:-1]]


def play(program: Program, luck: Luck, seed: int, draws: list[int], recorder: Recorder) -> None:
    stream: Any = recorder
    sys.stdin = io.TextIOWrapper(io.BufferedReader(stream), "utf-8")
    sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", write_through=True)
    luck.start(seed, draws, lambda: len(recorder.ends))
    signal.signal(signal.SIGPROF, lambda *_: recorder.finish(signal.SIGPROF))
    signal.setitimer(signal.ITIMER_PROF, recorder.turn_seconds)
    with contextlib.suppress(Over):
        recorder.finish(run(program))
    signal.setitimer(signal.ITIMER_PROF, 0)
