"""Timing whole commands."""

import contextlib
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GRADER = str(Path(sys.executable).with_name("grader"))
CORES = len(os.sched_getaffinity(0))

Command = Sequence[str | Path]


def seconds(command: Command, cwd: Path | None = None) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)
    return time.perf_counter() - started


def median_seconds(command: Command, repeats: int, cwd: Path | None = None) -> float:
    seconds(command, cwd)
    return statistics.median(seconds(command, cwd) for _ in range(repeats))


def medians_in_turn(commands: Sequence[Command], repeats: int) -> list[float]:
    """Returns each command's median seconds. They take turns, so a drift in speed affects all."""
    for command in commands:
        seconds(command)
    return medians_of_rounds([functools.partial(seconds, one) for one in commands], repeats)


def medians_of_rounds(timers: Sequence[Callable[[], float]], repeats: int) -> list[float]:
    """Calls each timer in turn, round after round, and returns the median of each."""
    rounds = [[timer() for timer in timers] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def seconds_for_all(jobs: Sequence[tuple[Command, Path]], at_once: int) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda job: seconds(*job), jobs))
    return time.perf_counter() - started


def watch(command: Command) -> tuple[float, float, list[tuple[int, int, int]]]:
    """Returns its seconds; the main process's peak in MB; and what it holds, sampled twice a second."""
    started, peak_kb, held = time.perf_counter(), 0, []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while True:
            try:
                process.wait(0.5)
                break
            except subprocess.TimeoutExpired:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak_kb = max([peak_kb, *map(int, status.partition("VmHWM:")[2].split()[:1])])
                held.append(_held_by(process.pid))
    if process.returncode:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return time.perf_counter() - started, peak_kb / 1024, held


def _held_by(root: int) -> tuple[int, int, int]:
    """Counts its family's descriptors and processes, and its temporary files."""
    parents, descriptors = {}, 0
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            parents[int(folder.name)] = int(
                (folder / "stat").read_text().rpartition(")")[2].split()[1]
            )
    family = {root}
    while born := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= born
    for pid in family:
        with contextlib.suppress(OSError):
            descriptors += len(list(Path(f"/proc/{pid}/fd").iterdir()))
    runs = Path(tempfile.gettempdir()).glob(f"grader-run-{root:07}-*")
    files = sum(len(names) + len(folders) for run in runs for _, folders, names in os.walk(run))
    return descriptors, len(family), files
