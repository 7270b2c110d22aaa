"""A real scheduler and two workers on loopback, each with a cache and a temporary folder of its own."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import GRADER, ROOT, cli, need, students_in, wait_until

DASK = Path(sys.executable).with_name("dask")
LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with contextlib.ExitStack() as stack:

        def start(name, *arguments, **environment):
            home = tmp_path / name
            home.mkdir()
            own = {"GRADER_CACHE": str(home / "cache"), "TMPDIR": str(home), **environment}
            process = subprocess.Popen(
                [DASK, *arguments, *LOCAL_ONLY],
                cwd=home,
                env={**os.environ, **own},
                stderr=subprocess.DEVNULL,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "file")
        file = tmp_path / "scheduler/file"
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address, workers = json.loads(file.read_text())["address"], []

        def add_worker(**environment):
            workers.append(
                start(
                    f"worker{len(workers)}",
                    "worker",
                    address,
                    "--nthreads",
                    "1",
                    "--no-nanny",
                    **environment,
                )
            )
            with distributed.Client(address) as client:
                client.wait_for_workers(len(workers), timeout=60)
            return workers[-1]

        yield address, add_worker


@pytest.mark.slow
def test_results_equal_a_local_runs_even_if_a_worker_is_killed(cluster, tmp_path):
    address, add_worker = cluster
    doomed, _ = add_worker(), add_worker()
    spec = shutil.copytree(ROOT / "specs/mastermind", tmp_path / "spec")
    grading = ["grade", spec, ROOT / "submissions/mastermind", "--no-cache", "--out"]
    cli(*grading, tmp_path / "local")
    with subprocess.Popen(
        [*GRADER, *grading, tmp_path / "remote", "--scheduler", address], stdout=subprocess.PIPE
    ) as run:
        assert [run.stdout.readline()[:2] for _ in range(3)] == [b"[1", b"[2", b"[3"]
        doomed.kill()
        shutil.rmtree(spec)
        run.communicate()
    assert run.returncode == 0
    assert students_in(tmp_path / "remote") == students_in(tmp_path / "local")
    assert list(tmp_path.glob("worker1/grader-run-*")) == []


@pytest.mark.slow
def test_a_worker_with_another_compiler_or_grader_is_refused(cluster, tmp_path):
    address, add_worker = cluster
    grading = [
        "grade",
        "mastermind",
        ROOT / "submissions/mastermind",
        "--no-cache",
        "--out",
        tmp_path / "out",
        "--scheduler",
        address,
    ]
    assert "no workers" in cli(*grading).stderr
    other = shutil.copytree(ROOT / "grader", tmp_path / "other/grader")
    (other / "_version.py").write_text('__version__ = "9.9"\n')
    add_worker(CC=need("clang"))
    add_worker(PYTHONPATH=str(other.parent))
    done = cli(*grading)
    assert done.returncode == 2
    assert (
        "refused: its compiler for C is" in done.stderr
        and 'refused: its grader is "9.9' in done.stderr
    )
