"""What the engine asks of a language before anything is built: its tools, and how its source reads.

`BuildableLanguage` in `build.py` adds the build. Nothing outside this package names a language.
"""

from __future__ import annotations

import abc
import dataclasses
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from grader.errors import GraderError, InputError
from grader.languages.hints import Hint
from grader.languages.literals import C_STYLE_COMMENTS, STRING
from grader.languages.notation import Notation
from grader.results.findings import Failure, Note
from grader.run.machine import Access, Machine
from grader.source.grammar import Grammar
from grader.spec.model import Spec
from grader.submission import Submission
from grader.text import decode, to_utf8

if TYPE_CHECKING:
    from pygments.lexer import Lexer

READS = re.compile(r"\b(?:\w*scanf\w*|f?gets|get(?:c|char|ch|line|_\w+)|cin|stdin|STDIN|argv)\b")


@dataclasses.dataclass(frozen=True)
class Tools:
    """A language's compiler or interpreter on this machine."""

    version: str
    """Two machines give the same marks only if this is the same."""
    stamp: str
    """Changes whenever the tools, or our runtime for them, do."""
    access: Access
    lacks_sanitizers: bool = False


class Outline(NamedTuple):
    """A source file's part in a submission."""

    uses: frozenset[str]
    """How the paths of the files that it uses end, with or without a suffix."""
    starts: bool
    reads_input: bool = True
    asserts: bool = False

    def mentions(self, path: str) -> bool:
        file = PurePosixPath("/", path)
        names = file, file.parent if file.stem == "__init__" else file.with_suffix("")
        return any(str(name).endswith(f"/{use}") for use in self.uses for name in names)

    def is_test(self, path: str) -> bool:
        is_named_so = re.search(r"(?i:(?<![a-z])tests?(?![a-z]))|Tests?\b", path)
        return not self.reads_input and bool(self.asserts or is_named_so)


class PatchedSubmission(NamedTuple):
    """A copy of a submission without a mistake that would hide all the others."""

    submission: Submission
    mistake: Failure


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
    """A language's name, tools and way of writing. Only those without a default are required."""

    name: str
    """As specs write it."""
    title: str
    suffixes: tuple[str, ...]
    """In lower case; a file's own suffix is compared in any case."""
    helper_suffixes: tuple[str, ...] = ()
    """Files that a program may include, but that are never the program."""
    lexer = "text"
    comments = C_STYLE_COMMENTS
    """A pattern for one comment."""
    preamble = r"(?:import|package|use) [^\n]*"
    """A pattern for one line that may stand before the header comment."""
    entry_point = r"\bmain\s*\("
    statement = (
        r"(?!(?:int|char|void|long|double|float|const|static|for|import|package)\b)\w[^{}]*;"
    )
    """A pattern for a line that a mutant may do without."""
    empty_statement = ";"
    sample = b""
    """A program that prints "ok". If it does not work, the fault is the machine's."""
    packages: tuple[str, ...] = ()
    """What Debian and Ubuntu need for it, besides Python and build-essential."""
    hints: Sequence[Hint] = ()
    is_seeded = True
    grammar: Grammar | None = None
    """How its source is read. Without one, the only source rule is `header`."""
    has_debugger = False
    links_sources = False
    """A program may need source files that it does not name."""
    definition = r"(?!)"
    """A pattern for what a file defines at its top level, with the name in a group."""
    notation: Notation | None = None
    """How it writes values. Without one, it takes no `calls`."""
    framework: Framework | None = None
    """Without one, it takes only suites that are commands."""
    can_tell_leaks = True
    frees_by_itself = False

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

    def outline(self, source: bytes) -> Outline:
        """Returns what a file uses and whether it starts a program, to judge by its words alone."""
        text = source.decode(errors="replace")
        uses = re.findall(r"""["'</]([^"'<>/\n]+\.\w+)["'>]""", text)
        for names in re.findall(r"(?m)^ *(?:import|from|use) ([\w, ]+)", text):
            uses += re.findall(r"\w+", names)
        code = self.code_in(text)
        starts, asserts = (re.search(p, code) for p in (self.entry_point, r"(?i)\bassert"))
        return Outline(frozenset(uses), bool(starts), bool(READS.search(code)), bool(asserts))

    def defined_in(self, source: bytes) -> set[str]:
        """Returns the names that a file defines at its top level, but for `main`."""
        found = re.finditer(self.definition, self.code_in(source.decode(errors="replace")))
        names = {name.partition("::")[0] for one in found for name in one.groups() if name}
        return names - {"main"}

    def count_tests(self, path: str, source: bytes) -> int:
        """Counts the tests in a suite's file, to judge by its text."""
        framework = self.framework
        if framework is None or not re.fullmatch(framework.test_file, PurePosixPath(path).name):
            return 0
        return len(re.findall(framework.test_definition, self.code_in(decode(self.clean(source)))))

    def code_in(self, text: str) -> str:
        """Returns the text without its comments and strings."""
        return re.sub(f"{STRING}|{self.comments}", " ", text, flags=re.S)

    def root(self, folder: Sequence[str], source: bytes) -> Sequence[str]:
        """Returns the project's folder, for a program that lies in this one."""
        return folder[:-1] if folder and folder[-1] == "src" else folder

    def libraries(self, spec: Spec) -> Sequence[str]:
        """Returns the spec's files that each build needs as they are."""
        return ()

    def clean(self, source: bytes) -> bytes:
        """Returns the source without what editors and web pages have done to it."""
        return to_utf8(source).rstrip(b"\x1a")

    def clean_data(self, data: bytes) -> bytes:
        return data

    def notes_on(self, source: bytes) -> Iterable[Note]:
        return ()

    def patch(self, submission: Submission) -> PatchedSubmission | None:
        """Returns a copy without a mistake that would hide all the others, if it has one."""
        return None

    def highlighter(self) -> Lexer:
        import pygments.lexers

        return pygments.lexers.get_lexer_by_name(self.lexer, stripnl=False)
