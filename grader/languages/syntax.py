"""The optional part of a language that traces a program and tries edits to it.

`syntaxes.py` has the table of these. What they say about source alone is in `source.py`.
"""

import abc
import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from grader.languages.build import Build
from grader.languages.recording import Event
from grader.languages.sites import Site
from grader.languages.source import Edit, SourceSyntax

SIZE, POINTER = "size", "pointer"


class Probed(NamedTuple):
    """A copy of a program that counts its steps, and in which each edit can be switched on."""

    build: Build
    edits: Sequence[int]
    """The indexes of those that it has; the others did not compile. An edit's number is 1 more."""
    read_events: Callable[[bytes], Iterable[Event]] | None = None
    """Decodes the log of a recorded game, or raises `ValueError`. None if it cannot record."""


class Syntax(SourceSyntax):
    """Reads and writes a language's source, and builds the copy of a program with probes."""

    @abc.abstractmethod
    def probed(
        self, build: Build, sites: Sequence[Site], edits: Sequence[Edit], checks_bounds: bool
    ) -> contextlib.AbstractContextManager[Probed | None]:
        """Gives the copy, or None if it cannot be built."""

    def recordable(
        self, build: Build, sites: Sequence[Site], edits: Sequence[Edit], checks_bounds: bool
    ) -> contextlib.AbstractContextManager[Probed | None]:
        """Gives a copy that can also be recorded, where that takes more than `probed` does."""
        return self.probed(build, sites, edits, checks_bounds)
