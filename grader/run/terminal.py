"""Plays one game through a real pseudo-terminal, with pexpect.

The grader types only when the program is waiting. The program's runtime says so, in a notice.
For a read that goes round the runtime, Linux can tell too: first the terminal holds no unread
input, and then /proc shows the program asleep in a read of it. In that order, the read cannot be
the one that took the previous line. Everything printed before that read is then drained, so each
byte of output belongs to one turn under any load. Only with neither is waiting guessed.

Echo is off, so typed text never passes for output. End of file is sent only if a game asks for it: most
beginners' programs would loop on it for ever.
"""

import contextlib
import dataclasses
import os
import select
import tempfile
import termios
import time
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace
from pexpect import EOF
from pexpect.fdpexpect import fdspawn

from grader.errors import GraderError
from grader.run import notices, procfs
from grader.run.process import Launch, Process
from grader.run.transcript import CLOSING_PRESSES, END_OF_INPUT, Ending, Game, Transcript, conclude
from grader.run.watchdog import CHECK_SECONDS, Budget, TurnLimits, Watchdog

QUIET_SECONDS = 0.15
_FIRST_POLL_SECONDS = 0.00005
_CLOSING_SECONDS = 0.05
# A Mac holds a new program up while it checks it.
_START_SECONDS = 5
# A terminal drops what a line holds beyond its buffer, which is 1,024 bytes on macOS.
_PIECE_BYTES = 1000
_HAND_OVER = b"\x04"


class WaitDetection(NamedTuple):
    """How it can be known that a program waits."""

    has_notices: bool
    asks_kernel: bool
    can_wait: bool = True


class Terminal(contextlib.ExitStack):
    """One run of a program. `game` gives its randomness and its input, but the moves are typed by `type`."""

    def __init__(
        self,
        command: Launch,
        game: Game,
        turn_limits: TurnLimits,
        *,
        detection: WaitDetection,
        extra_prompts: Sequence[tuple[str, str]] = (),
        capture_errors: bool = False,
        load_seconds: float = 0,
    ) -> None:
        super().__init__()
        self._game, self._turn_limits, self._extra_prompts = game, turn_limits, extra_prompts
        self.folder = command.folder
        self._moves: list[str] = []
        with contextlib.ExitStack() as stack:
            master, slave = os.openpty()
            stack.callback(os.close, master)
            stack.callback(os.close, slave)
            _configure(slave)
            self._counter = stack.enter_context(tempfile.TemporaryFile(buffering=0))
            is_captured = capture_errors or game.piped is not None
            self._errors = stack.enter_context(tempfile.TemporaryFile()) if is_captured else None
            stdin = slave
            if game.piped is not None:
                stdin = stack.enter_context(tempfile.TemporaryFile(buffering=0)).fileno()
                os.pwrite(stdin, game.piped, 0)
            stdio = (stdin, slave, self._errors.fileno() if self._errors else slave)
            self._process = stack.enter_context(
                Process(command, stdio, self._counter.fileno(), terminal=True)
            )
            detection = detection._replace(can_wait=detection.can_wait and game.piped is None)
            self._conversation = _Conversation(
                self._process, master, slave, turn_limits, detection, load_seconds
            )
            self._state = self._conversation.answer(extra_prompts, self._conversation.wait())
            self.enter_context(stack.pop_all())

    @property
    def outputs(self) -> list[bytes]:
        return list(map(bytes, self._conversation.outputs))

    @property
    def is_waiting(self) -> bool:
        return self._state[0] is Ending.WAITING

    @property
    def reply(self) -> bytes:
        return bytes(self._conversation.outputs[-1])

    def type(self, move: str, turn_limits: TurnLimits | None = None) -> None:
        self._moves.append(move)
        self._press(move, turn_limits or self._turn_limits)

    def play(self, budget: Budget) -> Transcript:
        """Types the game's own moves, and ends the run."""
        for move in self._game.moves:
            if self.is_waiting and self._conversation.watchdog.cpu_seconds_seen > budget.seconds:
                self._state = Ending.CUT_SHORT, self._state[1]
            if not self.is_waiting:
                break
            self.type(move)
        for key in CLOSING_PRESSES:
            if self.is_waiting:
                self._press(
                    key, dataclasses.replace(self._turn_limits, cpu_seconds=_CLOSING_SECONDS)
                )
        budget.seconds -= self._process.stop().cpu_seconds
        report = os.pread(self._errors.fileno(), 1 << 14, 0) if self._errors else b""
        game = self._game if self._game.moves else replace(self._game, moves=tuple(self._moves))
        return conclude(game, self.outputs, *self._state, report=report)

    def _press(self, line: str, turn_limits: TurnLimits) -> None:
        self._counter.write(b".")
        self._conversation.start_turn(turn_limits)
        self._state = self._conversation.answer(self._extra_prompts, self._conversation.type(line))


def _configure(terminal: int) -> None:
    """Sets a terminal to read by lines, with no byte echoed, translated or taken as a command."""
    _, _, control, _, in_speed, out_speed, keys = termios.tcgetattr(terminal)
    disabled = bytes([os.fpathconf(terminal, "PC_VDISABLE") & 0xFF])
    keys[termios.VERASE] = keys[termios.VKILL] = disabled
    settings = [0, 0, control, termios.ICANON, in_speed, out_speed, keys]
    termios.tcsetattr(terminal, termios.TCSANOW, settings)


class _Conversation:
    """Types lines, and collects each turn's output until the program waits or ends."""

    def __init__(
        self,
        process: Process,
        master: int,
        slave: int,
        turn_limits: TurnLimits,
        detection: WaitDetection,
        load_seconds: float,
    ) -> None:
        self.outputs = [bytearray()]
        self._process = process
        self._screen: fdspawn[bytes] = fdspawn(master)
        self._slave = slave
        self._name = os.ttyname(slave)
        self._detection, self._turn_limits = detection, turn_limits
        self._is_told, self._repeats_at, self._is_endless = False, -1, False
        self._is_loading = load_seconds > 0
        if detection.has_notices:
            turn_limits = dataclasses.replace(
                turn_limits,
                cpu_seconds=turn_limits.cpu_seconds + load_seconds,
                wall_seconds=turn_limits.wall_seconds + _START_SECONDS,
            )
        self.watchdog = Watchdog(process, turn_limits)

    def start_turn(self, turn_limits: TurnLimits) -> None:
        self.outputs.append(bytearray())
        self.watchdog.start_turn(turn_limits)

    def answer(
        self, extra_prompts: Sequence[tuple[str, str]], state: tuple[Ending, int]
    ) -> tuple[Ending, int]:
        """Answers each extra prompt once, within the turn."""
        for ending, line in extra_prompts:
            if state[0] is Ending.WAITING and self.outputs[-1].endswith(ending.encode()):
                state = self.type(line)
        return state

    def type(self, line: str) -> tuple[Ending, int]:
        rest = _HAND_OVER if line == END_OF_INPUT else line.encode() + b"\n"
        while True:
            piece, rest = rest[:_PIECE_BYTES], rest[_PIECE_BYTES:]
            settings = termios.tcgetattr(self._slave)
            if settings[3] & termios.ECHO:
                settings[3] &= ~termios.ECHO
                termios.tcsetattr(self._slave, termios.TCSANOW, settings)
            self._screen.send(
                piece + (_HAND_OVER if rest and settings[3] & termios.ICANON else b"")
            )
            ending, code = self.wait()
            if not rest or ending is not Ending.WAITING:
                return ending, code

    def wait(self) -> tuple[Ending, int]:
        """Collects output until the program wants input, ends or passes a limit."""
        pause, last_heard = _FIRST_POLL_SECONDS, time.monotonic()
        self._is_told, self._repeats_at, self._is_endless = False, -1, False
        while True:
            select.select([self._screen.child_fd, self._process.fileno()], [], [], pause)
            ended = self._process.has_ended()
            waiting = not ended and self._is_waiting(time.monotonic() - last_heard)
            if self._drain():
                pause, last_heard = _FIRST_POLL_SECONDS, time.monotonic()
                waiting = waiting and self._detection.asks_kernel
            if len(self.outputs[-1]) > self.watchdog.turn_limits.output_bytes:
                return Ending.OUTPUT_LIMIT, 0
            if ended:
                return self.watchdog.verdict(self._process.stop())
            if waiting or self._is_told:
                return Ending.WAITING, 0
            if limit := Ending.CPU_LIMIT if self._is_endless else self.watchdog.check():
                if limit is Ending.WALL_LIMIT:
                    self._check_is_hung()
                return limit, 0
            pause = min(pause * 2, CHECK_SECONDS)

    def _drain(self) -> bool:
        output, before = self.outputs[-1], len(self.outputs[-1])
        limit = self.watchdog.turn_limits.output_bytes + _PIECE_BYTES
        with contextlib.suppress(EOF):  # The terminal is gone, and the launcher will say why.
            while len(output) <= limit and select.select([self._screen.child_fd], [], [], 0)[0]:
                start = len(output)
                output += self._screen.read_nonblocking(1 << 16, timeout=0)
                if self._detection.has_notices:
                    for notice in notices.take_notices(output, start):
                        self._heed(*notice)
        return len(output) > before

    def _heed(self, notice: bytes, printed: int) -> None:
        if notice == notices.WAITS:
            self._is_told = True
        elif notice == notices.STARTED and self._is_loading:
            self._is_loading = False
            self.watchdog.start_turn(self._turn_limits)
        elif notice == notices.STARTED:
            self.watchdog.turn_limits = self._turn_limits
            self.watchdog.forget_sleep()
        else:
            self._is_endless |= self._repeats_at == printed
            self._repeats_at = printed

    def _has_unread_input(self) -> bool:
        return bool(select.select([self._slave], [], [], 0)[0])

    def _check_is_hung(self) -> None:
        """Raises `GraderError` if a program that seems hung takes a line.

        With notices alone, a read that goes round the runtime looks like a hang until it is fed.
        """
        has_notices, asks_kernel, can_wait = self._detection
        if has_notices and can_wait and not (asks_kernel or self._has_unread_input()):
            self._screen.send(b"\n")
            self._process.has_ended(QUIET_SECONDS)
            if not self._has_unread_input():
                raise GraderError(
                    "the program reads its terminal in a way that only Linux's /proc can show"
                )

    def _is_waiting(self, quiet_seconds: float) -> bool:
        has_notices, asks_kernel, can_wait = self._detection
        if (has_notices and not asks_kernel) or self._has_unread_input():
            return False
        if not asks_kernel:
            # An unfinished line is most likely a prompt; otherwise only silence can tell.
            prompted = bytes(self.outputs[-1][-1:]) not in (b"", b"\n")
            idle_seconds = min(quiet_seconds, self.watchdog.idle_seconds)
            return can_wait and idle_seconds > (QUIET_SECONDS / 5 if prompted else QUIET_SECONDS)
        pid = self._process.pid
        if procfs.is_reading(f"/proc/{pid}", self._name):
            return True
        if quiet_seconds < CHECK_SECONDS / 4:
            return False
        # The reader may be another thread, or the child of a wrapper script.
        tasks = [task for member in procfs.members(pid) for task in procfs.tasks(member)]
        reading = any(procfs.is_reading(task, self._name) for task in tasks)
        return reading and not any(map(procfs.is_busy, tasks))
