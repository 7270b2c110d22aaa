"""Stops a spec's own Python when it loops."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from grader.errors import GraderError

SECONDS = 60.0


class _Stopped(BaseException):
    """Interrupts the spec's code. It is no `Exception`, so that code does not catch it."""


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
    """Stops the code from a second thread. A cluster's tasks run where no signal reaches."""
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
