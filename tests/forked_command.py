"""Runs the `grader` command in a fork of a process that has loaded it and graded nothing.

Loading takes longer than most commands do, and the tests run hundreds of them.
"""

import functools
import multiprocessing
import multiprocessing.forkserver
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import grader.cli


@functools.cache
def _fork_server():
    context = multiprocessing.get_context("forkserver")
    # Each fork runs the top of the main script again, and that imports pytest.
    context.set_forkserver_preload(["pytest", "warm_grader", __name__])
    # Before Python 3.12.8, the server does not get our sys.path.
    with mock.patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parent)):
        multiprocessing.forkserver.ensure_running()
    return context


def run_forked(words, cwd, environment):
    """Returns what `subprocess.run` would, with the output as text."""
    with tempfile.TemporaryDirectory() as folder:
        out, errors = Path(folder, "out"), Path(folder, "errors")
        process = _fork_server().Process(target=_run, args=(words, cwd, environment, out, errors))
        process.start()
        process.join()
        code = process.exitcode
        process.close()
        return subprocess.CompletedProcess(words, code, out.read_text(), errors.read_text())


def _run(words, cwd, environment, out, errors):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for path, stream in (out, sys.stdout), (errors, sys.stderr):
        with path.open("wb") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.exit(grader.cli.main(words))
