"""Builds the driver of calls for C or C++, leaving out whatever does not fit the program.

The driver includes the program's files and is compiled. Each failure leads to one adjustment, and
another try: a struct that cannot be printed is dropped, a clashing name is renamed, the files are
linked in place of being included, or a function that was never written gets a stub. An error in a
call's own code leaves that call's check out.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from grader.languages.c.compiler_build import without_warnings
from grader.languages.c.driver import DriverText
from grader.languages.c.native_build import NativeBuild
from grader.languages.c.structs import StructFields, structs_in
from grader.languages.caller import Caller
from grader.languages.calls import (
    CallCode,
    CallCompileError,
    numbered_request,
    without_compile_errors,
)
from grader.source.facts import Facts
from grader.text import decode

_DRIVER, _STUBS = "grader_driver.c", "grader_stubs.c"
_ERROR = re.compile(
    r"^(?:<(call|struct) (\d+)>|[^\n:]+):\d+:(?:\d+:)? (?:fatal )?error: (.*)", re.M
)
_ORIGIN = re.compile(r"^<(call|struct) (\d+)>:\d+:", re.M)
_MISSING = re.compile(
    r"(?:implicit declaration of function|undeclared (?:function|identifier)|unknown type name|no member named) '(\w+)'"
    r"|'(\w+)' (?:undeclared|was not declared|does not name a type)"
)
_UNDEFINED = re.compile(r"undefined reference to [`']([\w.$]+)")
# Two files may each have a static name of their own.
_CLASH = re.compile(
    r"^(?:\./)?([^\n:]+):[\d:]+ error: (?:redefinition of|conflicting types for) '(?!struct)[^'(]*?(\w+)['(]",
    re.M,
)
_MAX_STRUCTS = 100
# Only the copy that recording/probes.py writes has this call.
_RECORDS = re.compile(rb"\bgrader_entering\(")


class _Error(NamedTuple):
    origin: str
    """What led to it: a "call", a "struct", or "" for the program."""
    number: int
    """That of the call or the struct."""
    message: str


def native_caller(program: NativeBuild, text: DriverText, calls: Sequence[CallCode]) -> Caller:
    if program.uses(_RECORDS):
        from grader.languages.c.recording.arguments import with_watched_arguments

        is_c = program.tools.dialect.compile_as == "c"
        calls = [with_watched_arguments(one, program.syntax_tree, is_c) for one in calls]
    sources = program.stored_sources
    files = {**sources.files, _DRIVER: b"", _STUBS: b""}
    driver = program.enter_context(program.copy(_DriverBuild, sources._replace(files=files)))
    driver.prepare(program, text)
    compile_errors = without_compile_errors(
        calls, lambda kept: driver.attempt({at: calls[at] for at in kept})
    )
    return Caller(driver, numbered_request, compile_errors)


class _DriverBuild(NativeBuild):
    warnings = ()

    def prepare(self, program: NativeBuild, text: DriverText) -> None:
        """Sets up the first try, in which all of the program's files are included."""
        self._program, self._text = program, text
        self.build_like(program)
        self._included = {name: ["main"] for name in self.programs}
        """Each file that is included, with those of its names that are renamed."""
        self._stubs: list[str] = []
        texts = program.sources.files.values()
        self._defined = {name for one in texts for name in self.language.skimmer.defined_in(one)}
        self._structs = _structs_of(program)

    def attempt(self, calls: Mapping[int, CallCode]) -> Mapping[int, CallCompileError] | str:
        """Builds these calls. Returns those at fault, or the compiler's words if none is."""
        while True:
            text = self._text.write(self._included, self._defined, self._structs, calls)
            (self.folder / _DRIVER).write_text(text)
            if (result := self.compile_once()).succeeded:
                return {}
            log = decode(result.log)
            errors = list(_errors(log))
            if errors and errors[0].origin == "call":
                # Reversed, so that each call keeps its first error.
                of_calls = (one for one in reversed(errors) if one.origin == "call")
                return {one.number: _compile_error(one.message) for one in of_calls}
            if not self._adjust(errors, log):
                return errors[0].message if errors else log or result.ending.value

    def _adjust(self, errors: Sequence[_Error], log: str) -> bool:
        """Makes the next change that may help. False if there is none."""
        if errors and errors[0].origin == "struct":
            unfit = {one.number for one in errors if one.origin == "struct"}
            self._structs = [one for at, one in enumerate(self._structs) if at not in unfit]
            return True
        if self._rename_clashes(log):
            return True
        if errors and len(self._included) > 1:
            # The files cannot be joined, so they are linked.
            self._included = {self.programs[0]: ["main"]}
            return True
        return self._define_missing(log)

    def _rename_clashes(self, log: str) -> bool:
        """Renames what two included files both define. False if nothing new clashes."""
        clashes = [
            (file, name)
            for file, name in _CLASH.findall(log)
            if file in self._included and name not in self._included[file]
        ]
        for file, name in clashes:
            self._included[file].append(name)
        return bool(clashes)

    def _define_missing(self, log: str) -> bool:
        """Adds a spare source, or else stubs, for what the linker missed. False if that is nothing."""
        symbols = [one for one in dict.fromkeys(_UNDEFINED.findall(log)) if one not in self._stubs]
        if not symbols:
            return False
        plain_log = "\n".join(f"undefined reference to `{_demangled(one)}" for one in symbols)
        if needed := self.needed_sources(plain_log.encode()):
            self.programs += needed
            return True
        # A function that was never written must cost only the calls that reach it.
        self._stubs += symbols
        lines = [f'#include "{self.tools.folder}/answer.h"']
        for at, symbol in enumerate(self._stubs):
            lines.append(f'void stub_{at}(void) __asm__(GRADER_SYMBOL("{symbol}"));')
            lines.append(f'void stub_{at}(void) {{ grader_misses("{_demangled(symbol)}"); }}')
        (self.folder / _STUBS).write_text("\n".join(lines) + "\n")
        return True

    @property
    def inputs(self) -> list[str]:
        linked = [name for name in self.programs if name not in self._included]
        stubs = [_STUBS] if self._stubs else []
        ours = [f"{self.tools.folder}/answer.o", "-Wl,--no-demangle"]
        # The first main() counts, so one in a linked file does no harm.
        if self.tools.can_wrap:
            ours.append("-Wl,--allow-multiple-definition")
        return [*ours, "-x", self.tools.dialect.compile_as, _DRIVER, *linked, *stubs]

    @property
    def is_linked(self) -> bool:
        return True

    @property
    def is_strict(self) -> bool:
        return False

    def flags(self) -> list[str]:
        if self.tools.is_clang:
            brief = ["-fno-caret-diagnostics", "-ferror-limit=0"]
        else:
            brief = ["-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0"]
        return [*without_warnings(super().flags()), *brief, *self.tools.dialect.driver_flags]

    def dialect_flags(self) -> Iterable[str]:
        return self._program.dialect_flags()

    def compiled_facts(self) -> Facts:
        return self._program.compiled_facts()

    @property
    def own_files(self) -> set[str]:
        return self._program.own_files


def _structs_of(program: NativeBuild) -> list[StructFields]:
    """Returns the structs and classes that a driver may have to print, each once."""
    by_type = {}
    for source in program.sources.files.values():
        if re.search(rb"\b(?:struct|class)\b", source):
            for one in structs_in(program.syntax_tree(source).named_children):
                by_type[one.type] = one
    return list(by_type.values())[:_MAX_STRUCTS]


def _errors(log: str) -> Iterable[_Error]:
    """Yields each error with the call or struct that led to it. A template's is on another line."""
    errors = list(_ERROR.finditer(log))
    for at, error in enumerate(errors):
        start = errors[at - 1].end() if at else 0
        end = errors[at + 1].start() if at + 1 < len(errors) else len(log)
        if error[1]:
            kind, index = error[1], error[2]
        elif before := _ORIGIN.findall(log, start, error.start()):
            kind, index = before[-1]
        elif after := _ORIGIN.search(log, error.end(), end):
            kind, index = after[1], after[2]
        else:
            kind, index = "", "0"
        yield _Error(kind, int(index), error[3])


def _compile_error(message: str) -> CallCompileError:
    found = _MISSING.search(message)
    missing_name = (found[1] or found[2]) if found else ""
    return CallCompileError(re.sub(r" \[-W.*\]$", "", message), missing_name)


def _demangled(symbol: str) -> str:
    """Returns the last name in a mangled one: `_ZN5Shelf3addEi` gives `add`."""
    if not symbol.startswith("_Z"):
        return symbol
    name, rest = symbol, re.sub(r"^_Z[A-Z]*", "", symbol)
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        name, rest = rest[length.end() : end], rest[end:]
        if not symbol.startswith("_ZN"):
            break  # Only a nested name has several parts. What follows is the parameters.
    return name
