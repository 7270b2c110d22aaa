"""Runs one command of a workspace to its end: keeps its log, and holds it to its limits.

As in `watchdog.py`, the machine's load cannot tip a limit: CPU time is the kernel's count, and wall
time counts only while every process sleeps.
"""

import os
import select
import shutil
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from grader.run.process import Process
from grader.run.transcript import Ending, ending_of
from grader.run.usage import FamilyMeter, slowness
from grader.run.watchdog import BLOCK_BYTES
from grader.run.workspace_files import entries

_CHECK_SECONDS = 0.1
_DISK_CHECK_SECONDS = 0.5
_MAX_DEPTH = 100
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class CommandLimits:
    """What a command may use, with all the processes that it starts."""

    cpu_seconds: float
    wall_seconds: float
    memory_mb: int
    processes: int
    disk_mb: int
    output_mb: int

    def describe(self, ending: Ending) -> str:
        """Returns the limit that an ending stands for, in words; empty if it stands for none."""
        return {
            Ending.CPU_LIMIT: f"{self.cpu_seconds:g} s of CPU time",
            Ending.WALL_LIMIT: f"{self.wall_seconds:g} s of waiting",
            Ending.MEMORY_LIMIT: f"{self.memory_mb} MB of memory",
            Ending.PROCESS_LIMIT: f"{self.processes} processes and threads",
            Ending.FILE_LIMIT: f"{self.disk_mb} MB of files",
            Ending.OUTPUT_LIMIT: f"{self.output_mb} MB of output",
        }.get(ending, "")


class Log:
    """The start and the end of what comes through a pipe."""

    def __init__(self, pipe: int, kept_bytes: int) -> None:
        os.set_blocking(pipe, False)
        self._pipe, self._half = pipe, kept_bytes // 2
        self._head, self._tail = bytearray(), bytearray()
        self.size = 0
        self.is_open = True

    def fileno(self) -> int:
        return self._pipe

    def take(self) -> bool:
        """Takes some of what is in the pipe, and says whether there was any."""
        try:
            data = os.read(self._pipe, _CHUNK_BYTES)
        except BlockingIOError:
            return False
        self.size += len(data)
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[: -self._half]
        self.is_open = bool(data)
        return self.is_open

    @property
    def is_cut(self) -> bool:
        return self.size > len(self._head) + len(self._tail)

    def kept(self) -> bytes:
        gap = b"\n[... output left out ...]\n" if self.is_cut else b""
        return bytes(self._head + gap + self._tail)


class Watch:
    def __init__(self, process: Process, log: Log, top: Path, limits: CommandLimits) -> None:
        self._process, self._log, self._top, self._limits = process, log, top, limits
        self._usage = FamilyMeter(process.launcher_pid)
        self._checked = self._disk_checked = time.monotonic()
        self._asleep = 0.0
        self._free_at_start = shutil.disk_usage(top).free

    def wait(self) -> tuple[Ending, int]:
        """Returns the ending, and the exit status or the signal. Nothing is left running."""
        limit = None
        while not (limit or self._process.has_ended()):
            sources: list[Process | Log] = [self._process]
            if self._log.is_open:
                sources.append(self._log)
            select.select(sources, [], [], _CHECK_SECONDS)
            self._log.take()
            limit = self._check()
        ended = self._process.stop()
        while not self._has_flooded() and self._log.take():
            pass
        if ended.too_many_processes:
            return Ending.PROCESS_LIMIT, 0
        if limit:
            return limit, 0
        # It may have passed a limit between two checks.
        if ended.peak_bytes > self._limits.memory_mb << 20:
            return Ending.MEMORY_LIMIT, 0
        if self._has_flooded():
            return Ending.OUTPUT_LIMIT, 0
        return (Ending.FILE_LIMIT, 0) if self._is_disk_full() else ending_of(ended.status)

    def _check(self) -> Ending | None:
        if self._has_flooded():
            return Ending.OUTPUT_LIMIT
        now = time.monotonic()
        if now - self._checked < _CHECK_SECONDS:
            return None
        # A long gap means that we were not running ourselves, and may have held the command up.
        gap, self._checked = min(now - self._checked, 2 * _CHECK_SECONDS), now
        usage = self._usage()
        if not usage.is_busy:
            self._asleep += gap
        if usage.memory_bytes > self._limits.memory_mb << 20:
            return Ending.MEMORY_LIMIT
        if now - self._disk_checked > _DISK_CHECK_SECONDS:
            if self._is_disk_full():
                return Ending.FILE_LIMIT
            self._disk_checked = time.monotonic()
        if usage.cpu_seconds / slowness() > self._limits.cpu_seconds:
            return Ending.CPU_LIMIT
        return Ending.WALL_LIMIT if self._asleep > self._limits.wall_seconds else None

    def _has_flooded(self) -> bool:
        return self._log.size > self._limits.output_mb << 20

    def _is_disk_full(self) -> bool:
        """Says whether the files are over the limit. Each counts as a block at least."""
        total, has_locked_folder, limit = 0, False, self._limits.disk_mb << 20
        for name, status in entries(self._top):
            total += max(status.st_size, BLOCK_BYTES)
            if total >= limit or name.count("/") > _MAX_DEPTH:
                return True
            if stat.S_ISDIR(status.st_mode) and ~status.st_mode & (stat.S_IRUSR | stat.S_IXUSR):
                has_locked_folder = True
        # What we may not look into shows only in the room that is left.
        return has_locked_folder and self._free_at_start - shutil.disk_usage(self._top).free > limit
