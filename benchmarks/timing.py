"""Timing whole commands."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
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


def seconds_for_all(jobs: Sequence[tuple[Command, Path]], at_once: int) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda job: seconds(*job), jobs))
    return time.perf_counter() - started


def watch(command: Command) -> tuple[float, float, list[int]]:
    """Seconds; the main process's peak in MB; and descriptors open in it and its workers."""
    started, peak_kb, held = time.perf_counter(), 0, []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while True:
            try:
                process.wait(0.5)
                break
            except subprocess.TimeoutExpired:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak_kb = max([peak_kb, *map(int, status.partition("VmHWM:")[2].split()[:1])])
                held.append(_descriptors_of_family(process.pid))
    if process.returncode:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return time.perf_counter() - started, peak_kb / 1024, held


def _descriptors_of_family(parent: int) -> int:
    total = 0
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if parent in (
                int(folder.name),
                int((folder / "stat").read_text().rpartition(")")[2].split()[1]),
            ):
                total += len(list((folder / "fd").iterdir()))
        except OSError:
            continue
    return total
