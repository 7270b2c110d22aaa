"""Holds a running command to its limits, in ways that the machine's load cannot tip.

CPU time is the kernel's count. The wall limit counts only time asleep, never time spent waiting
for a core.
"""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from grader.run.process import Exit, Process
from grader.run.transcript import Ending, ending_of
from grader.run.usage import meter_for, slowness

CHECK_SECONDS = 0.01
_USUAL_TOOL_SECONDS = 0.2
BLOCK_BYTES = 4096


@dataclass(frozen=True)
class TurnLimits:
    """The limits of a running command. Times and output are for one turn."""

    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    file_bytes: int
    output_bytes: int


class Budget(Struct):
    """CPU time left for some games. Running out cuts play short."""

    seconds: float


class Watchdog:
    def __init__(self, process: Process, turn_limits: TurnLimits) -> None:
        self._process, self._usage = process, meter_for(process.pid)
        self.cpu_seconds_seen = 0.0
        self.start_turn(turn_limits)

    def start_turn(self, turn_limits: TurnLimits) -> None:
        self.turn_limits = turn_limits
        self._started = self._checked = time.monotonic()
        self._cpu_at_start: float | None = None
        self.forget_sleep()

    def forget_sleep(self) -> None:
        self._asleep = 0.0
        self.idle_seconds = 0.0
        """Asleep since it last worked."""

    def check(self) -> Ending | None:
        """The limit that has been passed, if any. Cheap to call often."""
        now, allowed = time.monotonic(), self.turn_limits
        if now - self._checked < CHECK_SECONDS:
            return None
        # A long gap means that we were not running ourselves, and may have held the program up.
        gap, self._checked = min(now - self._checked, 2 * CHECK_SECONDS), now
        usage = self._usage()
        if usage is None:
            overdue = now - self._started > allowed.cpu_seconds + allowed.wall_seconds
            return Ending.WALL_LIMIT if overdue and not self._process.has_ended(1) else None
        self.cpu_seconds_seen = usage.cpu_seconds / slowness()
        if self._cpu_at_start is None:
            self._cpu_at_start = self.cpu_seconds_seen
        if usage.is_busy:
            self.idle_seconds = 0
        else:
            self._asleep += gap
            self.idle_seconds += gap
        if usage.memory_bytes > allowed.memory_bytes:
            return Ending.MEMORY_LIMIT
        if _too_much_written(self._process.folder, allowed.file_bytes):
            return Ending.FILE_LIMIT
        if self.cpu_seconds_seen - self._cpu_at_start > allowed.cpu_seconds:
            return Ending.CPU_LIMIT
        return Ending.WALL_LIMIT if self._asleep > allowed.wall_seconds else None

    def wait(self) -> tuple[Ending, int]:
        """Waits for a tool to end. It is looked at seldom at first, since a look reads all of /proc."""
        self._cpu_at_start = 0.0
        self._process.has_ended(_USUAL_TOOL_SECONDS)
        while not self._process.has_ended(CHECK_SECONDS):
            if limit := self.check():
                self._process.stop()
                return limit, 0
        return self.verdict(self._process.stop())

    def verdict(self, ended: Exit) -> tuple[Ending, int]:
        """How a command ended by itself. It may have passed a limit between two checks."""
        if ended.too_many_processes:
            return Ending.PROCESS_LIMIT, 0
        if ended.peak_bytes > self.turn_limits.memory_bytes:
            return Ending.MEMORY_LIMIT, 0
        if _too_much_written(self._process.folder, self.turn_limits.file_bytes):
            return Ending.FILE_LIMIT, 0
        return ending_of(ended.status)


def _too_much_written(folder: Path, limit_bytes: int) -> bool:
    """Whether a folder holds too much. Each file counts as a block at least, which bounds the walk."""
    folders, total = [str(folder)], -BLOCK_BYTES
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, BLOCK_BYTES)
                    if total > limit_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except OSError:
            continue
    return False
