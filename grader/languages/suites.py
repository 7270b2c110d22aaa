"""The optional part of a build that runs a suite, and what its runner prints.

The runner prints one line of JSON after `MARK` for each event: `loading` before any of the program
can run, `found` with the tests' names, `broken` for a file that cannot be loaded, `next` and then a
`result` for each test, and `done`. It reads a line after each `next`, so that each test is a turn
with the limits of one. Its only argument is the number of tests to pass over, since a test may have
ended the last runner. If it cannot start the tests, it ends with an uncaught error.
"""

import abc
import contextlib
from collections.abc import Mapping
from typing import NamedTuple

from grader.languages.build import Build
from grader.run.executable import Executable
from grader.spec.tests import Suite


class TestRun(NamedTuple):
    executable: Executable | None
    """None if no test could be built."""
    broken: Mapping[str, str] = {}
    """Why, by the name of each file whose tests cannot run."""


class RunsSuites(abc.ABC):
    """A build in a language that has a `framework`."""

    @abc.abstractmethod
    def test_run(
        self, suite: Suite, files: Mapping[str, bytes]
    ) -> contextlib.AbstractContextManager[TestRun]:
        """Readies a suite to run. `files` are the suite's, by where they are to lie."""


def suite_run_for(
    build: Build, suite: Suite, files: Mapping[str, bytes]
) -> contextlib.AbstractContextManager[TestRun]:
    """Readies a suite whose `runner` is that of the build's language."""
    assert isinstance(build, RunsSuites)
    return build.test_run(suite, files)
