"""Skims a file's text with patterns, to learn what part it has in a program.

This serves before anything is built, and for files that do not parse. A source rule reads the
syntax tree instead.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.languages.literals import C_STYLE_COMMENTS, STRING

READS = re.compile(r"\b(?:\w*scanf\w*|f?gets|get(?:c|char|ch|line|_\w+)|cin|stdin|STDIN|argv)\b")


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


class Skimmer:
    """Suits a language with C's syntax. Another overrides what differs."""

    comments = C_STYLE_COMMENTS
    """A pattern for one comment."""
    entry_point = r"\bmain\s*\("
    statement = (
        r"(?!(?:int|char|void|long|double|float|const|static|for|import|package)\b)\w[^{}]*;"
    )
    """A pattern for a line that a mutant may do without."""
    empty_statement = ";"
    links_sources = False
    """A program may need source files that it does not name."""
    definition = r"(?!)"
    """A pattern for what a file defines at its top level, with the name in a group."""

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

    def code_in(self, text: str) -> str:
        """Returns the text without its comments and strings."""
        return re.sub(f"{STRING}|{self.comments}", " ", text, flags=re.S)

    def proper_path(self, path: str, source: bytes) -> str:
        """Returns where the language's tools expect a file that has been moved to this path."""
        return path

    def root(self, folder: Sequence[str], source: bytes) -> Sequence[str]:
        """Returns the project's folder, for a program that lies in this one."""
        return folder[:-1] if folder and folder[-1] == "src" else folder
