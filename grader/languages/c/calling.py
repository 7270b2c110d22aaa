"""Builds the driver of calls for C or C++, leaving out whatever does not fit the program.

The driver includes the program's files and is compiled. Each failure leads to one adjustment, and
another try: a struct that cannot be printed is dropped, a clashing name is renamed, the files are
linked in place of being included, or a function that was never written gets a stub. An error in a
call's own code leaves that call's check out.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from grader.languages.c.driver import DriverText, StructFields, structs_in
from grader.languages.c.native_build import NativeBuild
from grader.languages.caller import Caller
from grader.languages.calls import (
    CallCode,
    CallCompileError,
    numbered_request,
    without_compile_errors,
)
from grader.run.tools import ToolResult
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


def native_caller(program: NativeBuild, text: DriverText, calls: Sequence[CallCode]) -> Caller:
    if program.uses(_RECORDS):
        from grader.languages.c.recording.arguments import with_watched_arguments

        is_c = program.tools.dialect.compile_as == "c"
        calls = [with_watched_arguments(one, program.syntax_tree, is_c) for one in calls]
    sources = program.stored_sources
    files = {**sources.files, _DRIVER: b"", _STUBS: b""}
    driver = program.enter_context(program.copy(_DriverBuild, sources._replace(files=files)))
    driver.take_over(program, text)
    compile_errors = without_compile_errors(
        calls, lambda kept: driver.attempt({at: calls[at] for at in kept})
    )
    return Caller(driver, numbered_request, compile_errors)


class _DriverBuild(NativeBuild):
    warnings = ()

    def take_over(self, program: NativeBuild, text: DriverText) -> None:
        self._program, self._text = program, text
        self.build_like(program)
        self._included, self._stubs = {name: ["main"] for name in self.programs}, list[str]()
        texts = program.sources.files.values()
        self._defined = {name for one in texts for name in self.language.skimmer.defined_in(one)}
        named = (one for one in texts if re.search(rb"\b(?:struct|class)\b", one))
        found = (
            one
            for source in named
            for one in structs_in(program.syntax_tree(source).named_children)
        )
        self._structs: list[StructFields] = [*{one.type: one for one in found}.values()][
            :_MAX_STRUCTS
        ]

    def attempt(self, calls: Mapping[int, CallCode]) -> Mapping[int, CallCompileError] | str:
        """Builds these calls. Returns those at fault, or the compiler's words if none is."""
        while True:
            text = self._text.write(self._included, self._defined, self._structs, calls)
            (self.folder / _DRIVER).write_text(text)
            if (result := self.compile_once()).succeeded:
                return {}
            errors = list(_errors(decode(result.log)))
            if errors and errors[0][0] == "call":
                return {
                    at: _compile_error(message)
                    for kind, at, message in reversed(errors)
                    if kind == "call"
                }
            if not self._adjust(errors, result):
                return errors[0][2] if errors else decode(result.log) or result.ending.value

    def _adjust(self, errors: Sequence[tuple[str, int, str]], result: ToolResult) -> bool:
        """Makes the next change that may help. False if there is none."""
        undefined = [
            name
            for name in dict.fromkeys(_UNDEFINED.findall(decode(result.log)))
            if name not in self._stubs
        ]
        if errors and errors[0][0] == "struct":
            unfit = {at for kind, at, _ in errors if kind == "struct"}
            self._structs = [one for at, one in enumerate(self._structs) if at not in unfit]
        elif clashes := [
            one
            for one in _CLASH.findall(decode(result.log))
            if one[0] in self._included and one[1] not in self._included[one[0]]
        ]:
            for file, name in clashes:
                self._included[file].append(name)
        elif errors and len(self._included) > 1:
            # The files cannot be joined, so they are linked.
            self._included = {self.programs[0]: ["main"]}
        elif needed := self.needed_sources(
            b"\n".join(b"undefined reference to `" + _plain(one).encode() for one in undefined)
        ):
            self.programs += needed
        elif undefined:
            # A function that was never written must cost only the calls that reach it.
            self._stubs += undefined
            (self.folder / _STUBS).write_text(
                f'#include "{self.tools.folder}/answer.h"\n'
                + "".join(
                    f'void stub_{at}(void) __asm__(GRADER_SYMBOL("{name}"));\nvoid stub_{at}(void) {{ grader_misses("{_plain(name)}"); }}\n'
                    for at, name in enumerate(self._stubs)
                )
            )
        else:
            return False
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
        """Returns the flags without the spec's warnings, to which only the program is held."""
        kept = [flag for flag in super().flags() if not re.match(r"-W(?!no-|l,)|-pedantic", flag)]
        brief = (
            ["-fno-caret-diagnostics", "-ferror-limit=0"]
            if self.tools.is_clang
            else ["-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0"]
        )
        return [*kept, *brief, *self.tools.dialect.driver_flags]

    def dialect_flags(self) -> Iterable[str]:
        return self._program.dialect_flags()

    def compiled_facts(self) -> Facts:
        return self._program.compiled_facts()

    @property
    def own_files(self) -> set[str]:
        return self._program.own_files


def _errors(log: str) -> Iterable[tuple[str, int, str]]:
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
        yield kind, int(index), error[3]


def _compile_error(message: str) -> CallCompileError:
    found = _MISSING.search(message)
    return CallCompileError(
        re.sub(r" \[-W.*\]$", "", message), (found[1] or found[2]) if found else ""
    )


def _plain(symbol: str) -> str:
    """Returns the last name in a mangled one: `_ZN5Shelf3addEi` gives `add`."""
    rest, name = re.sub(r"^_Z[A-Z]*", "", symbol), symbol
    while rest != symbol and (size := re.match(r"\d+", rest)):
        name, rest = rest[size.end() :][: int(size[0])], rest[size.end() + int(size[0]) :]
        rest = rest if symbol.startswith("_ZN") else ""
    return name
