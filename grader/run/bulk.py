"""The grader's end of bulk play: thousands of moves and calls, with no terminal between."""

import contextlib
import dataclasses
import io
import os
import select
import socket
import struct
import tempfile
from collections.abc import Iterable, Iterator

from grader.run.process import Launch, Process
from grader.run.transcript import Ending, Game, Transcript, conclude
from grader.run.usage import slowness
from grader.run.watchdog import CHECK_SECONDS, Budget, TurnLimits, Watchdog
from grader.run.watched import Exposed
from grader.run.wire import GameRecord, Unsuited, decode_calls, read_names, read_record

_REQUEST = struct.Struct("5I")
_MAX_BATCH_BYTES = 16 << 20
_MAX_MICROSECONDS = 2**32 - 1


class BulkServer(contextlib.ExitStack):
    """One running server. Whatever a program does that bulk play cannot follow raises `Unsuited`."""

    def __init__(
        self, command: Launch, exposed: Exposed, turn_limits: TurnLimits, takes_reports: bool
    ) -> None:
        super().__init__()
        self.folder, self._takes_reports = command.folder, takes_reports
        self._replies = io.BytesIO()
        try:
            self._start(command, turn_limits)
            self.names = read_names(self._receive, exposed)
        except BaseException:
            self.close()
            raise

    def _start(self, command: Launch, turn_limits: TurnLimits) -> None:
        self._socket, theirs = socket.socketpair()
        self.enter_context(self._socket)
        with theirs, contextlib.ExitStack() as files:
            stdin, stdout, stderr = (
                files.enter_context(tempfile.TemporaryFile()).fileno() for _ in range(3)
            )
            os.pwrite(stdin, b"\n", 0)
            process = Process(command, (stdin, stdout, stderr), theirs.fileno())
        self._watchdog = Watchdog(self.enter_context(process), turn_limits)

    def records(
        self, games: Iterable[bytes], turn_limits: TurnLimits, budget: Budget
    ) -> Iterator[GameRecord]:
        """Sends a batch of encoded games, and yields the record of each that was played."""
        sent = self._send(games, turn_limits, budget)
        # The server times each turn itself; this only stops a program that disarms its timer.
        limit = turn_limits.cpu_seconds + budget.seconds + 1
        self._watchdog.start_turn(dataclasses.replace(turn_limits, cpu_seconds=limit))
        for left in range(sent, -1, -1):
            record = read_record(self._receive)
            if not isinstance(record, GameRecord):
                granted = min(budget.seconds, _MAX_MICROSECONDS / 1e6 / slowness())
                budget.seconds += record / slowness() - granted
                return
            if not left or (record.report and not self._takes_reports):
                raise Unsuited
            yield record

    def _send(self, games: Iterable[bytes], turn_limits: TurnLimits, budget: Budget) -> int:
        """Sends as many games as the server has room for, and returns how many."""
        body, sent = bytearray(), 0
        for encoded in games:
            if len(body) + len(encoded) > _MAX_BATCH_BYTES:
                break
            body += encoded
            sent += 1
        if not sent:
            raise Unsuited
        times = (
            min(int(seconds * slowness() * 1e6), _MAX_MICROSECONDS)
            for seconds in (turn_limits.cpu_seconds, budget.seconds)
        )
        try:
            head = _REQUEST.pack(len(body), sent, *times, turn_limits.output_bytes)
            self._socket.sendall(head + body)
        except OSError:
            raise Unsuited from None
        return sent

    def _receive(self, size: int) -> bytes:
        data = self._replies.read(size)
        if len(data) == size:
            return data
        gathered = bytearray(data)
        while len(gathered) < size:
            gathered += self._wait_for_more()
        self._replies = io.BytesIO(gathered)
        return self._replies.read(size)

    def _wait_for_more(self) -> bytes:
        while not select.select([self._socket], [], [], CHECK_SECONDS)[0]:
            if self._watchdog.check():
                raise Unsuited
        self._watchdog.start_turn(self._watchdog.turn_limits)
        with contextlib.suppress(OSError):
            if more := self._socket.recv(1 << 16):
                return more
        raise Unsuited

    def transcript(self, game: Game, record: GameRecord, turn_limits: TurnLimits) -> Transcript:
        """Returns the game's record as a transcript, with its watched calls."""
        ending, code, report = record.ending, record.code, record.report
        if record.peak_bytes > turn_limits.memory_bytes:
            ending, code = Ending.MEMORY_LIMIT, 0
        # Under the sanitizers, calls matter only for saying where an error happened.
        is_wanted = record.calls and (report or not self._takes_reports)
        calls = decode_calls(game, record, self.names) if is_wanted else ()
        return conclude(
            game, record.outputs, ending, code, calls, report, record.reads_nothing_unset
        )
