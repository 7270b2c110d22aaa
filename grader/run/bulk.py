"""The grader's end of native/bulk.c: thousands of moves and calls, with no terminal between."""

import array
import contextlib
import dataclasses
import itertools
import os
import select
import socket
import struct
import tempfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.run.harness import Exposed
from grader.run.process import Command, Process
from grader.run.transcript import Assign, Call, Ending, Game, Transcript, conclude, ending_of
from grader.run.watchdog import CHECK_SECONDS, Allowance, Budget, Watchdog

_REQUEST = struct.Struct("5I")
_GAME = struct.Struct("Q4I")
_STEP = struct.Struct("2Iq")
_CALL = "2q6I"
_OUTCOME = struct.Struct("7I")
_SHAPE = struct.Struct("3I")
_MAX_NAMES = 32
_MAX_BATCH_BYTES = 16 << 20
_WAITING, _FLOODED, _CUT_SHORT, _LEAKED, _END_OF_BATCH = 1, 2, 4, 8, 0xFFFFFFFF
_WHOLE_GAME, _AFTER_SETUP, _ALONE = range(3)
_ELEMENTS = {1: "b", 2: "h", 4: "i", 8: "q"}


class Unsuited(Exception):
    """The program did something that only a terminal can judge."""


class Layout(NamedTuple):
    """A watched variable: how many elements it has, how many to a row, and their array code."""

    length: int
    row_length: int
    code: str

    @property
    def bytes(self) -> int:
        return self.length * struct.calcsize(self.code)


class BulkPlayer(contextlib.ExitStack):
    def __init__(
        self, command: Command, exposed: Exposed, allowance: Allowance, sanitized: bool
    ) -> None:
        super().__init__()
        self._exposed = exposed
        self._sanitized = sanitized
        self._received = bytearray()
        self._snapshots: dict[bytes, Mapping[str, tuple[int, ...]]] = {}
        try:
            self._start(command, allowance)
        except BaseException:
            self.close()
            raise

    def _start(self, command: Command, allowance: Allowance) -> None:
        self._socket, theirs = socket.socketpair()
        self.enter_context(self._socket)
        with theirs, contextlib.ExitStack() as files:
            stdin, stdout, stderr = (
                files.enter_context(tempfile.TemporaryFile()).fileno() for _ in range(3)
            )
            os.pwrite(stdin, b"\n", 0)
            self._process = Process(command, (stdin, stdout, stderr), theirs.fileno())
        self.enter_context(self._process)
        self._watchdog = Watchdog(self._process, allowance)
        shapes = _SHAPE.iter_unpack(self._receive(_MAX_NAMES * _SHAPE.size))
        self.layouts = {
            name: Layout(size // element, row // element, _ELEMENTS[element])
            for name, (size, element, row) in zip(self._exposed.variables, shapes, strict=False)
            if size and element in _ELEMENTS
        }

    def play(
        self, games: Sequence[Game], allowance: Allowance, budget: Budget, into: list[Transcript]
    ) -> None:
        """Stops early after a runaway or a sanitizer's report, or when the budget or batch is full."""
        body = bytearray()
        for count, encoded in enumerate(map(self._encode, games)):
            if len(body) + len(encoded) > _MAX_BATCH_BYTES:
                games = games[:count]
                break
            body += encoded
        if not games:
            raise Unsuited
        times = (int(seconds * 1e6) for seconds in (allowance.cpu_seconds, budget.seconds))
        # The server times each turn itself; this only stops a program that disarms its timer.
        patience = dataclasses.replace(
            allowance, cpu_seconds=allowance.cpu_seconds + budget.seconds + 1
        )
        try:
            head = _REQUEST.pack(len(body), len(games), *times, allowance.output_bytes)
            self._socket.sendall(head + body)
        except OSError:
            raise Unsuited from None
        for game in (*games, None):
            self._watchdog.start_turn(patience)
            outcome = _OUTCOME.unpack(self._receive(_OUTCOME.size))
            if outcome[1] == _END_OF_BATCH:
                budget.seconds = outcome[0] / 1e6
                return
            if game is None:
                raise Unsuited
            into.append(self._decode(game, outcome, allowance))

    def _receive(self, size: int) -> bytes:
        while len(self._received) < size:
            if select.select([self._socket], [], [], CHECK_SECONDS)[0]:
                try:
                    more = self._socket.recv(1 << 16)
                except OSError:
                    more = b""
                if not more:
                    raise Unsuited
                self._received += more
            elif self._watchdog.check():
                raise Unsuited
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def _encode(self, game: Game) -> bytes:
        draws = array.array("I", game.chance.draws).tobytes()
        typed = "".join([move + "\n" for move in game.moves]).encode()
        steps = bytearray()
        functions, variables = list(self._exposed.functions), self._exposed.variables
        for step in game.steps:
            if isinstance(step, Assign):
                layout = self.layouts[step.variable]
                steps += _STEP.pack(1, variables.index(step.variable), layout.bytes)
                steps += struct.pack(f"{layout.length}{layout.code}", *step.values)
            else:
                steps += _STEP.pack(0, functions.index(step.function), step.argument)
        for stub in () if game.steps else game.stubs:
            steps += _STEP.pack(2, functions.index(stub.function), len(stub.results))
            steps += bytes(stub.results)
        start = (_ALONE if game.skip_main else _AFTER_SETUP) if game.steps else _WHOLE_GAME
        seed = game.chance.seed % 2**64
        head = _GAME.pack(seed, start, len(game.chance.draws), len(typed), len(steps))
        return head + draws + typed + steps

    def _decode(self, game: Game, outcome: tuple[int, ...], allowance: Allowance) -> Transcript:
        status, flags, peak_kb, turns, output_bytes, call_bytes, report_bytes = outcome
        # The record lives in the student's process, where a wild write can reach it.
        if max(4 * turns, output_bytes, call_bytes, report_bytes) > 1 << 24:
            raise Unsuited
        ends = [0, *array.array("I", self._receive(4 * turns)), output_bytes]
        output = self._receive(output_bytes)
        recorded = self._receive(call_bytes)
        try:
            calls = (
                self._calls(recorded, output)
                if recorded and (report_bytes or not self._sanitized)
                else ()
            )
        except (struct.error, IndexError):
            raise Unsuited from None
        report = self._receive(report_bytes)
        if flags & _LEAKED or (report and not self._sanitized):
            raise Unsuited
        ending, code = ending_of(status)
        for flag, meaning in (
            (_WAITING, Ending.WAITING),
            (_CUT_SHORT, Ending.CUT_SHORT),
            (_FLOODED, Ending.OUTPUT_LIMIT),
        ):
            ending = meaning if flags & flag else ending
        if peak_kb * 1024 > allowance.memory_bytes:
            ending, code = Ending.MEMORY_LIMIT, 0
        outputs = [output[start:end] for start, end in itertools.pairwise(ends)]
        return conclude(game, outputs, ending, code, calls, report)

    def _calls(self, data: bytes, output: bytes) -> list[Call]:
        size = sum(layout.bytes for layout in self.layouts.values())
        names, snapshot = list(self._exposed.functions), self._snapshot
        return [
            Call(
                names[function], argument, bool(returned), result,
                output[start : end if returned else None], turn, last_turn,
                snapshot(before), snapshot(after if returned else before),
            )
            for argument, result, function, returned, turn, last_turn, start, end, before, after
            in struct.iter_unpack(f"={_CALL}{size}s{size}s", data)
        ]  # fmt: skip

    def _snapshot(self, data: bytes) -> Mapping[str, tuple[int, ...]]:
        if (known := self._snapshots.get(data)) is None:
            values, at = {}, 0
            for name, layout in self.layouts.items():
                values[name] = struct.unpack_from(f"{layout.length}{layout.code}", data, at)
                at += layout.bytes
            known = self._snapshots[data] = values
        return known
