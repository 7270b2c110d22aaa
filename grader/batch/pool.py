"""Worker processes that can die one at a time.

The standard library's pools give up on every task when one worker is killed.
"""

import contextlib
import gc
import multiprocessing
import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Generic, TypeVar

from grader.errors import Error

T = TypeVar("T")
R = TypeVar("R")

_ATTEMPTS = 2


def _cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def default_jobs() -> int:
    return len(_cores()) or os.cpu_count() or 1


def run_all(
    work: Callable[[T], R], tasks: Sequence[T], jobs: int, lost: Callable[[T], R]
) -> Iterator[tuple[int, R]]:
    """Yields each task's index and result as it is ready. `lost` answers for one that kills workers."""
    waiting, attempts = deque(range(len(tasks))), Counter[int]()
    busy: dict[Connection, tuple[_Worker[T, R], int]] = {}
    idle: list[_Worker[T, R]] = []
    # A worker and its programs take turns, which is cheaper on one core than across two. That
    # pays only if every core has its share of workers, and until the last tasks are handed out.
    cores = _cores()
    is_even = bool(cores) and jobs % len(cores) == 0
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = idle.pop() if idle else _Worker(work, tasks, list(busy))
                index = waiting.popleft()
                if is_even:
                    taken = Counter(other.cores[0] for other, _ in busy.values())
                    free = min((*worker.cores, *cores), key=taken.__getitem__)
                    worker.move_to([free] if len(waiting) >= jobs else cores)
                busy[worker.pipe] = worker, index
                with contextlib.suppress(OSError):
                    worker.pipe.send(index)
            for pipe in set(wait(list(busy))).intersection(busy):
                assert isinstance(pipe, Connection)
                worker, index = busy.pop(pipe)
                try:
                    result = pipe.recv()
                except (EOFError, OSError):
                    worker.stop()
                    attempts[index] += 1
                    if attempts[index] < _ATTEMPTS:
                        waiting.append(index)
                    else:
                        yield index, lost(tasks[index])
                    continue
                idle.append(worker)
                if isinstance(result, Error):
                    raise result
                yield index, result
    finally:
        for worker in (*idle, *(worker for worker, _ in busy.values())):
            worker.stop()


class _Worker(Generic[T, R]):
    """A worker process. It is forked, so it starts in a millisecond and already holds the tasks."""

    def __init__(
        self, work: Callable[[T], R], tasks: Sequence[T], others: list[Connection]
    ) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        self._process = context.Process(
            target=_serve, args=(work, tasks, theirs, [self.pipe, *others])
        )
        self._process.start()
        theirs.close()
        self.cores: list[int] = []

    def move_to(self, cores: list[int]) -> None:
        if cores != self.cores:
            self.cores = cores
            with contextlib.suppress(OSError):
                os.sched_setaffinity(self._process.pid or 0, cores)

    def stop(self) -> None:
        self.pipe.close()
        self._process.kill()
        self._process.join()
        self._process.close()


def _serve(
    work: Callable[[T], R], tasks: Sequence[T], pipe: Connection, not_ours: list[Connection]
) -> None:
    # Ctrl-C is the parent's to handle. With its ends closed here, its death reads as end of file.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # Looking for garbage among the parent's objects would copy their memory.
    for other in not_ours:
        other.close()
    with contextlib.suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            task = tasks[pipe.recv()]
            try:
                pipe.send(work(task))
            except Error as error:
                pipe.send(error)
