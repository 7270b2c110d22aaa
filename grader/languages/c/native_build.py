"""Compiles C or C++: plainly, for judging, and with sanitizers, for finding memory errors.

The plain build is the one that earns marks, since it behaves as the student's own does. The
sanitizer build compiles in the background meanwhile. How the compiler is run is in
`compiler_build.py`; this module decides what to try, and in which order.
"""

import dataclasses
import functools
import re
from collections.abc import Sequence

from grader.languages.c.compiler_build import FATAL_WARNINGS, CompilerBuild
from grader.languages.c.sanitizer_build import SanitizerBuild
from grader.languages.c.toolchain import FILL_WITH_PATTERN, TRAP_DIVISION
from grader.languages.debugging import Debuggable, LeakFinder, Refiller, Sanitized
from grader.run.tools import ToolResult

WARNINGS = ("-Wall", "-Wno-unknown-pragmas")
_CLASH_WITH_LIBRARY = re.compile(rb"(?m)^/.*: note: previous (?:declaration|definition)")
_UNDEFINED = re.compile(rb"undefined reference to [`'](?:\w+::)*(\w+)")


class NativeBuild(CompilerBuild, Debuggable):
    warnings: Sequence[str] = WARNINGS

    def compile(self) -> ToolResult:
        """Tries the ways in which a right program may be meant, until one builds."""
        result = self.compile_once()
        while not result.succeeded and (needed := self.needed_sources(result.log)):
            self.programs += needed
            result = self.compile_once()
        is_clash = not result.succeeded and _CLASH_WITH_LIBRARY.search(result.log)
        if is_clash and not self.standard_names_only:
            # Standard C leaves names such as `random` and `index` to the student.
            self.standard_names_only = True
            result = self.compile()
        return result

    def compile_once(self) -> ToolResult:
        """Compiles the program as it is now meant, and starts the sanitizer build."""
        if not any(flag.startswith(FATAL_WARNINGS) for flag in self.flags()):
            return self._compile_with(self.warnings)
        # Warnings decide a mark here, so they must be those that the student gets at home. gcc
        # drops some for a filled variable, for preprocessed text, and if it only checks syntax.
        flags = [flag for flag in self.flags() if flag != FILL_WITH_PATTERN]
        as_written = self.run_compiler([*WARNINGS, *flags, "-S", *self.originals])
        built = self._compile_with(["-w"]) if self.is_linked else None
        warned = self.result_of(as_written)
        if built is None or not warned.succeeded:
            return warned
        return dataclasses.replace(built, log=warned.log + built.log)

    def _compile_with(self, warnings: Sequence[str]) -> ToolResult:
        if not self.is_linked:
            return self.result_of(
                self.run_compiler([*warnings, *self.flags(), "-fsyntax-only", *self.inputs])
            )
        plain = self.link(".plain", [*warnings, *TRAP_DIVISION])
        if self.spec.item_checking("memory") and not self.tools.lacks_sanitizers:
            self._sanitizer.start()
        result = self.result_of(plain)
        if not result.succeeded:
            self._sanitizer.cancel()
        return result

    def needed_sources(self, log: bytes) -> list[str]:
        """Returns the first spare source that may define what the linker missed."""
        if not (names := b"|".join(_UNDEFINED.findall(log))):
            return []
        unlinked = (name for name in self.spare if name not in self.programs)
        texts = {name: (self.folder / name).read_bytes() for name in unlinked}
        # A function's body is better evidence than a mention, which may be a call.
        for pattern in rb"\b(?:%s)\s*\([^;{]*\{", rb"\b(?:%s)\b":
            if found := [name for name, text in texts.items() if re.search(pattern % names, text)]:
                return found[:1]
        return []

    @property
    def is_linked(self) -> bool:
        """Whether to link. A program whose functions alone are judged may lack main() and others."""
        return self.spec.needs_main

    def sanitized(self) -> Sanitized | None:
        return None if self.tools.lacks_sanitizers else self._sanitizer.reader

    def sanitized_now(self) -> Sanitized | None:
        if self.tools.lacks_sanitizers:
            return None
        sanitizer = SanitizerBuild(self)
        sanitizer.start()
        return sanitizer.reader

    @functools.cached_property
    def _sanitizer(self) -> SanitizerBuild:
        return SanitizerBuild(self)

    def refiller(self) -> Refiller:
        return self._refiller

    @functools.cached_property
    def _refiller(self) -> Refiller:
        from grader.languages.c.filling import NativeRefiller

        return NativeRefiller(self, self._sanitizer)

    def leak_finder(self) -> LeakFinder:
        from grader.languages.c.leaks import build_leak_finder

        return build_leak_finder(self)

    def debugger(self) -> Sequence[str]:
        if not self.result_of(self.link(".debug", ["-g"])).succeeded:
            return ()
        return ["gdb", "-q", "--args", *self.executable_of(".debug").command]
