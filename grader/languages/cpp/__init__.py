"""C++, on C's toolchain and runtime."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.languages.build import Build, Sources
from grader.languages.c import Native, macros
from grader.languages.c.as_written import facts_keeping
from grader.languages.c.hints import SHARED_HINTS
from grader.languages.c.native_build import NativeBuild
from grader.languages.c.toolchain import Dialect
from grader.languages.caller import Caller, MakesCalls
from grader.languages.calls import CallCode
from grader.languages.cpp.grammar import GRAMMAR
from grader.languages.cpp.notation import CppNotation
from grader.run.executable import Executable
from grader.run.machine import Machine
from grader.run.transcript import Transcript
from grader.source.facts import Facts
from grader.spec.model import Spec
from grader.text import decode, shorten

_THROWN = re.compile(r"after throwing an instance of '(.*)'(?:\s+what\(\): +(.*))?")


class Cpp(Native):
    name = lexer = "cpp"
    title = "C++"
    suffixes = (".cpp", ".cc", ".cxx")
    helper_suffixes = (".h", ".hpp")
    hints = SHARED_HINTS
    grammar = GRAMMAR
    notation = CppNotation()
    dialect = Dialect(
        title,
        "CXX",
        ("g++", "clang++", "c++"),
        "c++",
        ("-std=gnu++20", "-fsigned-char"),
        runtime_flags=("-DGRADER_WORKS_BEFORE_MAIN",),
        driver_flags=("-fno-access-control",),
    )

    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        return CppBuild(self, machine, spec, sources, folder)


class CppBuild(NativeBuild, MakesCalls):
    headers_kb = 16 << 10

    def caller(self, calls: Sequence[CallCode]) -> Caller:
        from grader.languages.c.calling import native_caller
        from grader.languages.cpp.driver import CppDriverText

        return native_caller(self, CppDriverText(CppNotation(), str(self.tools.folder)), calls)

    def dialect_flags(self) -> Iterable[str]:
        # C++ calls nothing that it has not seen declared.
        return ["-include", "windows_calls.h"] if self.spec.build.windows_habits else []

    def executable_of(self, output: str) -> Executable:
        return dataclasses.replace(super().executable_of(output), describe_crash=_describe_crash)

    def facts(self) -> Facts:
        texts = (self.preprocess(name, ".macros.i", ["-w", "-dM"])[1] for name in self.programs)
        _, defined = macros.split_definitions(b"".join(texts))
        return facts_keeping(self, macros.used_from_library(defined, self.sources.files.values()))


def _describe_crash(game: Transcript) -> str:
    thrown = _THROWN.search(decode(game.outputs[-1][-4000:] + game.sanitizer_report[-4000:]))
    if thrown is None:
        return ""
    what = f" ({thrown[2]})" if thrown[2] else ""
    return shorten(f"nothing catches {thrown[1]}{what}", 300) + "."
