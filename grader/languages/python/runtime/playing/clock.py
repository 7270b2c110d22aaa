"""Gives a program one seeded time, however it asks for it."""

import datetime
import functools
import gc
import sys
import time
from collections.abc import Callable
from typing import Any

_LOOKS_BEFORE_HURRYING = 1000
_REAL_SLEEP_SECONDS = 0.5
"""How long a game's main thread may really sleep in all, to let other threads run."""
_POLL_SECONDS = 0.005
_CLEAR_CACHE_OF_LOOKUPS = (
    "_clear_internal_caches" if sys.version_info >= (3, 13) else "_clear_type_cache"
)


class Clock:
    """Takes over every function of `time` and `datetime` that reads the time of day.

    Those of `time` become bound methods and partials, which a class can hold as it can a built-in
    function, without their taking its instance for an argument.
    """

    def __init__(self) -> None:
        self._strftime, self._real_sleep, self._real_time = (
            time.strftime,
            time.sleep,
            time.monotonic,
        )
        changes: dict[str, object] = {
            "sleep": self.sleep,
            "strftime": self.strftime,
            "asctime": functools.partial(self._of_local_time, time.asctime),
            "clock_gettime": self.clock_gettime,
            "clock_gettime_ns": self.clock_gettime_ns,
        }
        for name in ("time", "monotonic", "perf_counter"):
            changes[name] = self.now
            changes[f"{name}_ns"] = self.now_ns
        for name in ("localtime", "gmtime", "ctime"):
            changes[name] = functools.partial(self._of_seconds, getattr(time, name))
        vars(time).update(changes)

        def today(cls: type[datetime.date]) -> datetime.date:
            return cls.fromtimestamp(self.now())

        def now(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> Any:
            return cls.fromtimestamp(self.now(), tz)

        def utcnow(cls: type[datetime.datetime]) -> datetime.datetime:
            return cls.fromtimestamp(self.now(), datetime.timezone.utc).replace(tzinfo=None)

        _set_class_method(datetime.date, today)
        _set_class_method(datetime.datetime, now)
        _set_class_method(datetime.datetime, utcnow)

    def start(self, seconds: float, moves_made: Callable[[], int]) -> None:
        """Sets it for one game, in which each move takes a second."""
        self._seconds, self._looks, self._moves_made = seconds, 0, moves_made
        self._real_sleep_left = _REAL_SLEEP_SECONDS

    def now(self) -> float:
        """Returns the time. Each look moves the clock, and a busy wait moves it fast."""
        self._looks += 1
        self._seconds += 1e-6 if self._looks < _LOOKS_BEFORE_HURRYING else 0.01
        return self._seconds + self._moves_made()

    def now_ns(self) -> int:
        return int(self.now() * 1e9)

    def clock_gettime(self, which: int) -> float:
        return self.now()

    def clock_gettime_ns(self, which: int) -> int:
        return self.now_ns()

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        until, threading = self._seconds + seconds, sys.modules.get("threading")
        if threading and threading.current_thread() is not threading.main_thread():
            # A timer must not go off at once. Time is skipped only if the program waits for it.
            real_end = self._real_time() + seconds
            while self._seconds < until and self._real_time() < real_end:
                if _waits_for_threads(threading.main_thread().ident):
                    break
                self._real_sleep(_POLL_SECONDS)
            self._seconds = max(self._seconds, until)
            return
        self._seconds = until
        if threading and threading.active_count() > 1:
            pause = min(seconds, self._real_sleep_left)
            self._real_sleep_left -= pause
            self._real_sleep(pause)

    def strftime(self, layout: str, *when: Any) -> str:
        return self._strftime(layout, *(when or [time.localtime()]))

    def _of_seconds(self, convert: Callable[[float], Any], seconds: float | None = None) -> Any:
        return convert(self.now() if seconds is None else seconds)

    def _of_local_time(self, convert: Callable[..., str], *when: Any) -> str:
        return convert(*(when or [time.localtime()]))


def _waits_for_threads(thread_id: int) -> bool:
    """Says whether a thread is in a wait of `threading`, other than for a new thread to start."""
    frame, names = sys._current_frames().get(thread_id), set()  # noqa: SLF001
    while frame and frame.f_globals.get("__name__") == "threading":
        names.add(frame.f_code.co_name)
        frame = frame.f_back
    return "start" not in names and not names.isdisjoint(("wait", "join", "_shutdown"))


def _set_class_method(owner: type, method: Callable[..., object]) -> None:
    """Replaces a method of a built-in class, which refuses `setattr`, in the class's dictionary.

    A subclass in its place would show in `repr` and `pickle`, and crash compiled packages that
    extend it.
    """
    (members,) = gc.get_referents(vars(owner))
    members[method.__name__] = classmethod(method)
    getattr(sys, _CLEAR_CACHE_OF_LOOKUPS)()
