"""C, with gcc or clang. C++ shares its toolchain and its runtime."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from grader.languages.build import Build, BuildableLanguage, Sources
from grader.languages.c.build import CBuild
from grader.languages.c.cleaning import without_pasted_spaces
from grader.languages.c.grammar import GRAMMAR
from grader.languages.c.hints import HINTS
from grader.languages.c.late_scanf import patch_late_scanf
from grader.languages.c.toolchain import Dialect, find_toolchain
from grader.languages.language import Tools
from grader.languages.notation import Notation
from grader.languages.repairs import PatchedSubmission, Repairs
from grader.languages.skimmer import Skimmer
from grader.results.findings import Note
from grader.run.machine import Machine
from grader.spec.model import Spec
from grader.submission import Submission
from grader.text import to_utf8

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Errors from gcc 14 and clang 16 on, though first-year courses have long accepted them.
_OLD_C = (
    "implicit-int",
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-mismatch",
    "return-type",
    "declaration-missing-parameter-type",
)


class NativeSkimmer(Skimmer):
    links_sources = True
    definition = (
        r"(?<![\w:])(?!(?:if|for|while|switch|catch)\b)(\w[\w:]*)\s*\([^;{}]*\)[\s\w]{0,40}\{"
        r"|\b(?:struct|class)\s+(\w+)[^;(){}=]*\{|\n\}\s*(\w+);"
    )


class NativeRepairs(Repairs):
    def clean_data(self, data: bytes) -> bytes:
        """Returns text with CRLF as one line break, as it is read on Windows."""
        return data if b"\0" in data else data.replace(b"\r\n", b"\n")

    def notes_on(self, source: bytes) -> Iterable[Note]:
        if line := without_pasted_spaces(to_utf8(source))[1]:
            yield Note(
                "no-break-spaces",
                f"From line {line} on, the source has no-break spaces, as text pasted from a web "
                "page does. They were read as spaces, but many compilers refuse them: retype them.",
            )

    def patch(self, submission: Submission) -> PatchedSubmission | None:
        return patch_late_scanf(submission)


class Native(BuildableLanguage):
    """What C and C++ have in common."""

    dialect: Dialect
    preamble = r"#(?!\s*if\s+0)[^\n]*"
    sample = b'#include <stdio.h>\nint main(void) { return puts("ok") < 0; }\n'
    has_debugger = True
    skimmer = NativeSkimmer()
    repairs = NativeRepairs()

    def find_tools(self, machine: Machine, spec: Spec) -> Tools:
        return find_toolchain(machine, self.dialect, spec.item_checking("memory") is not None)

    def clean(self, source: bytes) -> bytes:
        return without_pasted_spaces(super().clean(source))[0]


class C(Native):
    name = lexer = "c"
    title = "C"
    suffixes = (".c",)
    helper_suffixes = (".h",)
    hints = HINTS
    grammar = GRAMMAR
    notation = Notation()
    dialect = Dialect(
        title,
        "CC",
        ("gcc", "clang", "cc"),
        "c",
        ("-std=gnu17", "-fsigned-char"),
        tuple(f"-Wno-error={name}" for name in _OLD_C),
    )

    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        return CBuild(self, machine, spec, sources, folder)

    def highlighter(self) -> Lexer:
        from grader.languages.c.lexer import QuickC

        return QuickC(stripnl=False)
