"""A suite that is ready to run, and what its runner prints.

The runner prints one line of JSON after `MARK` for each event: `loading` before any of the program
can run, `found` with the tests' names, `broken` for a file that cannot be loaded, `next` and then a
`result` for each test, and `done`. It reads a line after each `next`, so that each test is a turn
with the limits of one. Its only argument is the number of tests to pass over, since a test may have
ended the last runner. If it cannot start the tests, it ends with an uncaught error.
"""

from collections.abc import Mapping
from typing import NamedTuple

from grader.run.executable import Executable


class TestRun(NamedTuple):
    executable: Executable | None
    """None if no test could be built."""
    broken: Mapping[str, str] = {}
    """Why, by the name of each file whose tests cannot run."""
