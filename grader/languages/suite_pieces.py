"""A suite's files as pieces that can be left out, each with the names that it defines and uses.

A name is any text on which a definition and its uses agree. Each language spells its own, but for
`quoted`, by which code names a data file.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import field
from typing import NamedTuple


@dataclasses.dataclass(eq=False)
class Piece:
    """A file, or a class, function, statement, imported name or row of parameters in one."""

    file: str
    parent: Piece | None = None
    spans: tuple[range, ...] = ()
    """Its bytes in the file. A row may have its id in a second list."""
    line: int = 0
    defines: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    """Without those that only its children use."""
    children: list[Piece] = field(default_factory=list)
    is_implicit: bool = False
    """The framework uses it, though no test names it."""
    may_matter: bool = False
    """It may have an effect though nothing names it, as a statement with a call may."""
    is_import: bool = False
    is_listed: bool = False
    """Commas divide it from its siblings."""
    variable: str = ""
    """The variable that it sets afresh, as the source spells it."""
    is_mutable: bool = False
    touches: set[str] = field(default_factory=set)
    """The names that it hands to calls as it is loaded, and so may change."""
    is_exposed: bool = False
    """The student's program may depend on it, which the suite's text cannot show."""
    makes_tests: bool = False
    """It adds tests or parameters while it runs."""
    filler: bytes = b""
    """What must stand in place of its children if none is left."""

    def __post_init__(self) -> None:
        if self.parent:
            self.parent.children.append(self)

    def walk(self) -> Iterator[Piece]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class WrittenTest(NamedTuple):
    name: str
    """As its runner gives it."""
    pieces: tuple[Piece, ...]
    """Its file, its classes, its function, and its row if it is one of several."""
    has_unknown_ids: bool = False
    """Its runner adds `[id]` to the name, and the text does not show which."""


class SuiteFile(NamedTuple):
    text: bytes
    """In UTF-8. Spans count its bytes."""
    piece: Piece
    comments: tuple[range, ...] = ()


class SuiteText(NamedTuple):
    files: dict[str, SuiteFile]
    """Those that hold code."""
    tests: list[WrittenTest]
    is_selected: Callable[[str, str], bool]
    """Whether the runner takes the test with this name, for this pattern of `select`."""


class Unreadable(Exception):
    """A file does not parse. Its argument is the place."""


def quoted(text: str) -> str:
    """Returns the name that a string uses: the last part of a path."""
    return '"' + text.rpartition("/")[2]
