"""Stops a spec's own Python when it loops."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from grader.errors import GraderError

SECONDS = 60.0


class _Stopped(BaseException):
    """No `except Exception` in the spec's code holds it up."""


@contextlib.contextmanager
def stopping_endless_loops(what: str) -> Iterator[None]:
    """Raises once the code inside has used too much CPU time."""
    is_main = threading.current_thread() is threading.main_thread()
    try:
        with _by_signal() if is_main else _by_thread():
            yield
    except _Stopped:
        raise GraderError(f"the {what} was stopped after {SECONDS:g} s; does it loop?") from None


@contextlib.contextmanager
def _by_signal() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Stopped

    usual = signal.signal(signal.SIGVTALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)


@contextlib.contextmanager
def _by_thread() -> Iterator[None]:
    """Signals reach only the main thread, and a cluster's tasks run in others."""
    import ctypes

    worker, done = threading.get_ident(), threading.Event()
    has_own_clock = hasattr(time, "pthread_getcpuclockid")
    clock = time.pthread_getcpuclockid(worker) if has_own_clock else time.CLOCK_PROCESS_CPUTIME_ID
    deadline = time.clock_gettime(clock) + SECONDS

    def watch() -> None:
        while (left := deadline - time.clock_gettime(clock)) > 0:
            if done.wait(left):
                return
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(worker), ctypes.py_object(_Stopped)
        )

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
