"""What the engine asks of a language before anything is built: its tools, and how its source reads.

`BuildableLanguage` in `build.py` adds the build. Nothing outside this package names a language.
"""

from __future__ import annotations

import abc
import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from grader.errors import GraderError, InputError
from grader.languages.hints import Hint
from grader.languages.notation import Notation
from grader.languages.repairs import Repairs
from grader.languages.skimmer import Skimmer
from grader.run.machine import Access, Machine
from grader.source.grammar import Grammar
from grader.spec.model import Spec
from grader.text import decode, to_utf8

if TYPE_CHECKING:
    from pygments.lexer import Lexer


class Tools(Struct, frozen=True):
    """A language's compiler or interpreter on this machine."""

    version: str
    """Two machines give the same marks only if this is the same."""
    stamp: str
    """Changes whenever the tools, or our runtime for them, do."""
    access: Access
    lacks_sanitizers: bool = False


class Framework(NamedTuple):
    """The test framework in which a language's suites are written."""

    runner: str
    """As a suite's `runner` names it."""
    test_definition: str
    """A pattern for one test in a suite's file."""
    test_file: str
    """A pattern for the name of such a file."""
    packages: tuple[str, ...] = ()
    """What Debian and Ubuntu need for it."""


class Language(abc.ABC):
    """A language's name, its tools and its parts. Only those without a default are required."""

    name: str
    """As specs write it."""
    title: str
    suffixes: tuple[str, ...]
    """In lower case; a file's own suffix is compared in any case."""
    helper_suffixes: tuple[str, ...] = ()
    """Files that a program may include, but that are never the program."""
    usual_stem = "main"
    """What a program's file is called where any name will do."""
    notebook_suffixes: tuple[str, ...] = ()
    """Files that intake turns into its source."""
    lexer = "text"
    preamble = r"(?:import|package|use) [^\n]*"
    """A pattern for one line that may stand before the header comment."""
    drawing = ""
    """A pattern for source that may draw, if its runtime keeps pictures as `drawing.py` says."""
    sample = b""
    """A program that prints "ok". If it does not work, the fault is the machine's."""
    packages: tuple[str, ...] = ()
    """What Debian and Ubuntu need for it, besides Python and build-essential."""

    # What its programs can do as they run.
    is_seeded = True
    has_debugger = False
    can_tell_leaks = True
    frees_by_itself = False

    # The optional parts.
    skimmer = Skimmer()
    repairs = Repairs()
    hints: Sequence[Hint] = ()
    grammar: Grammar | None = None
    """How its source is read. Without one, the only source rule is `header`."""
    notation: Notation | None = None
    """How it writes values. Without one, it takes no `calls`."""
    framework: Framework | None = None
    """Without one, it takes only suites that are commands."""

    @property
    def comments(self) -> str:
        """A pattern for one comment."""
        return self.skimmer.comments

    @property
    def test_runner(self) -> str:
        """The `runner` of its suites; empty if it has no framework."""
        return self.framework.runner if self.framework else ""

    def packages_for(self, runners: Collection[str]) -> tuple[str, ...]:
        """Returns what Debian and Ubuntu need for its framework, if that is among these runners."""
        return self.framework.packages if self.framework and self.test_runner in runners else ()

    def tools(self, machine: Machine, spec: Spec) -> Tools:
        """Returns the tools, which are found once for a machine. Raises `GraderError` without them."""
        if self.name not in machine.found:
            try:
                machine.found[self.name] = self.find_tools(machine, spec)
            except (InputError, GraderError) as error:
                machine.found[self.name] = str(error)
        if not isinstance(found := machine.found[self.name], Tools):
            raise GraderError(found)
        return found

    @abc.abstractmethod
    def find_tools(self, machine: Machine, spec: Spec) -> Tools: ...

    def count_tests(self, path: str, source: bytes) -> int:
        """Counts the tests in a suite's file, to judge by its text."""
        framework = self.framework
        if framework is None or not re.fullmatch(framework.test_file, PurePosixPath(path).name):
            return 0
        code = self.skimmer.code_in(decode(self.clean(source)))
        return len(re.findall(framework.test_definition, code))

    def libraries(self, spec: Spec) -> Sequence[str]:
        """Returns the spec's files that each build needs as they are."""
        return ()

    def clean(self, source: bytes) -> bytes:
        """Returns the source without what editors and web pages have done to it."""
        return to_utf8(source).rstrip(b"\x1a")

    def highlighter(self) -> Lexer:
        import pygments.lexers

        return pygments.lexers.get_lexer_by_name(self.lexer, stripnl=False)
