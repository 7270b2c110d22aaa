"""What a command has used so far: by /proc, or where there is none by psutil."""

import contextlib
import functools
import time
from collections.abc import Callable

from grader.run import procfs
from grader.run.procfs import Usage

_STARVED_SECONDS = 0.2


def meter_for(pid: int) -> Callable[[], Usage | None]:
    """It gives None once the command has gone."""
    return functools.partial(procfs.usage, pid) if procfs.exists() else _PortableMeter(pid)


class _PortableMeter:
    """A Mac does not say who is asleep, so a command counts as busy while its CPU time grows."""

    def __init__(self, pid: int) -> None:
        self._pid, self._seconds, self._worked_at = pid, 0.0, time.monotonic()

    def __call__(self) -> Usage | None:
        import psutil

        readings = []
        with contextlib.suppress(psutil.Error):
            first = psutil.Process(self._pid)
            for one in (first, *first.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    readings.append((sum(one.cpu_times()[:4]), one.memory_info().rss))
        if not readings:
            return None
        seconds, memory = map(sum, zip(*readings, strict=True))
        if seconds != self._seconds:
            self._seconds, self._worked_at = seconds, time.monotonic()
        return Usage(seconds, memory, time.monotonic() - self._worked_at < _STARVED_SECONDS)
