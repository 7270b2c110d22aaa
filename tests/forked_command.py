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
    context.set_forkserver_preload(["pytest", __name__, "warm_grader"])
    # Before Python 3.12.8, the server does not get our sys.path.
    with mock.patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parent)):
        multiprocessing.forkserver.ensure_running()
    return context


class ForkedCommand:
    """A running command. What it has printed so far is in the files `out` and `errors`."""

    def __init__(self, words, cwd, environment):
        self._words, self._folder = words, tempfile.TemporaryDirectory()
        self.out, self.errors = Path(self._folder.name, "out"), Path(self._folder.name, "errors")
        self.out.touch()
        self.errors.touch()
        self.process = _fork_server().Process(
            target=_run, args=(words, cwd, environment, self.out, self.errors)
        )
        self.process.start()

    def finish(self, seconds=None):
        """Waits for the end, and returns what `subprocess.run` would, with the output as text."""
        with self._folder:
            self.process.join(seconds)
            code = self.process.exitcode
            if code is None:
                self.process.kill()
                raise subprocess.TimeoutExpired(self._words, seconds)
            self.process.close()
            printed = self.out.read_text(), self.errors.read_text()
            return subprocess.CompletedProcess(self._words, code, *printed)


def _run(words, cwd, environment, out, errors):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    for path, stream in (out, sys.stdout), (errors, sys.stderr):
        with path.open("wb") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.exit(grader.cli.main(words))
