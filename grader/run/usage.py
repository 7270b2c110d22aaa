"""What a command has used so far: by /proc, or where there is none by psutil."""

import contextlib
import functools
import time
from collections.abc import Callable

from grader.run import procfs
from grader.run.procfs import Usage

_STARVED_SECONDS = 0.2
_USUAL_SECONDS, _MAX_SLOWNESS = 0.0004, 30


@functools.cache
def slowness() -> int:
    """How many of this machine's CPU seconds count as one, so that a slow machine fails no one."""
    least = _MAX_SLOWNESS
    for _ in range(5):  # The quickest of several, which load hardly changes.
        started = time.perf_counter()
        sum(range(20_000))
        least = min(least, int((time.perf_counter() - started) / _USUAL_SECONDS))
        if least <= 1:
            return 1
    return least


def meter_for(pid: int) -> Callable[[], Usage | None]:
    """Returns a function that reads a command's usage, or gives None once it has gone."""
    return functools.partial(procfs.usage, pid) if procfs.exists() else _PortableMeter(pid)


class FamilyMeter:
    """Reads the usage of all that a launcher has started, in whatever group or session."""

    def __init__(self, launcher: int) -> None:
        self._launcher = launcher
        self._portable = _PortableMeter(launcher)
        self._own_seconds: dict[int, float] = {}
        self._strangers: set[int] = set()

    def __call__(self) -> Usage:
        if not procfs.exists():
            return self._portable() or Usage(0, 0, False)
        family = procfs.family_usage(self._launcher, self._strangers)
        self._own_seconds |= {pid: one.own_seconds for pid, one in family.items()}
        counted = sum(one.own_seconds + one.reaped_seconds for one in family.values())
        # The kernel forgets the time of a child for which no one waits.
        seconds = max(counted, sum(self._own_seconds.values()))
        memory = sum(one.memory_bytes for one in family.values())
        return Usage(seconds, memory, any(one.is_busy for one in family.values()))


class _PortableMeter:
    """Reads usage by psutil. A Mac does not say who sleeps, so growing CPU time counts as busy."""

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
