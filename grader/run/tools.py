"""Runs a compiler or the like to its end, confined as a student's program is."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from grader.run.process import Launch, Process
from grader.run.transcript import Ending
from grader.run.watchdog import TurnLimits, Watchdog


@dataclass(frozen=True)
class ToolResult:
    """How a tool ended, and what it printed."""

    ending: Ending
    code: int
    log: bytes

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.code == 0


class ToolRun:
    """A tool that works in the background until its result is asked for."""

    def __init__(self, command: Launch, turn_limits: TurnLimits) -> None:
        self._turn_limits = turn_limits
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            with Path(os.devnull).open() as nothing:
                log = self._log.fileno()
                self._process = Process(command, (nothing.fileno(), log, log))
        except BaseException:
            self._log.close()
            raise

    def result(self) -> ToolResult:
        try:
            ending, code = Watchdog(self._process, self._turn_limits).wait()
            log = os.pread(self._log.fileno(), self._turn_limits.output_bytes, 0)
        finally:
            self.close()
        return ToolResult(ending, code, log)

    def close(self) -> None:
        self._process.close()
        self._log.close()
