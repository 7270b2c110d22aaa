"""A Dask cluster on loopback, with one worker a core."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import distributed

from benchmarks.timing import CORES

_DASK = Path(sys.executable).with_name("dask")
_LOCAL_ONLY = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextlib.contextmanager
def local_cluster(folder: Path) -> Iterator[str]:
    """Gives the scheduler's address."""
    dask: Any = distributed
    file = folder / "scheduler.json"
    commands = [
        ("scheduler", "--port", "0"),
        *[("worker", "--nthreads", "1", "--no-nanny")] * CORES,
    ]
    with contextlib.ExitStack() as stack:
        for command in commands:
            process = subprocess.Popen(
                [_DASK, *command, "--scheduler-file", file, *_LOCAL_ONLY], stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
        with dask.Client(scheduler_file=str(file)) as client:
            client.wait_for_workers(CORES, timeout=60)
        yield json.loads(file.read_text())["address"]
