"""Stops a spec's own Python when it loops."""

import contextlib
import signal
import threading
from collections.abc import Iterator

from grader.errors import GraderError

SECONDS = 60.0


@contextlib.contextmanager
def stopping_endless_loops(what: str) -> Iterator[None]:
    """Raises once this process has used too much CPU time. Signals reach only the main thread."""

    def stop(*_: object) -> None:
        raise GraderError(f"the {what} was stopped after {SECONDS:g} s; does it loop?")

    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, stop))
            undo.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
        yield
