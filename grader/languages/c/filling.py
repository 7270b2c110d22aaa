"""Copies of a C or C++ program in which what is left unset holds other values.

The compiler can fill a variable only with its pattern, which is a negative number, or with 0. So
each declaration is followed by a call of runtime/fill.c, and one build then serves for any byte.
"""

import functools
import re
import threading
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from grader.errors import GraderError
from grader.languages.build import Build
from grader.languages.c.compiler_build import CompilerBuild, without_warnings
from grader.languages.c.nodes import raw_text, with_insertions
from grader.languages.c.sanitizer_build import SanitizerBuild
from grader.languages.c.toolchain import FILL_WITH_PATTERN
from grader.languages.c.unset.analysis import GivenInput, may_use_unset
from grader.languages.c.unset.variables import UnsetVariable, unset_locals
from grader.languages.debugging import Fill, Suspect
from grader.run.executable import Executable
from grader.run.transcript import END_OF_INPUT, Game
from grader.source.tree import FUNCTIONS, around, is_in_sequence, line_of
from grader.spec.model import Spec
from grader.text import decode, shorten

_ZERO = Fill("0", (("GRADER_FILL", "0"),))
_POSITIVE = Fill("a large number", (("GRADER_FILL", "127"),))
_NEGATIVE = Fill("a negative number", (("GRADER_FILL", "254"),))
_MACRO = re.compile(rb"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)")


class NativeRefiller:
    def __init__(self, build: CompilerBuild, sanitizer: SanitizerBuild) -> None:
        self._sanitizer = sanitizer
        self._build, self._sources = build, build.stored_sources
        self._quick_copy: Build | None = None
        self._building = threading.Lock()
        has_pattern = FILL_WITH_PATTERN in build.tools.flags
        self.fills = [_ZERO, _POSITIVE] if has_pattern else [_ZERO, _NEGATIVE, _POSITIVE]

    @functools.cached_property
    def _trees(self) -> dict[str, Node]:
        build = self._build
        return {
            name: build.syntax_tree(data)
            for name, data in self._sources.files.items()
            if build.shown_names.get(name, name) not in build.sources.provided
        }

    def is_needed_for(self, games: Sequence[Game]) -> bool:
        """Whether anything may be used unset in these games, or in the calls' own code."""
        codes = {f"void f() {{ {one.setup}\n{one.call}; }}" for one in self._build.spec.calls}
        callers = [self._build.syntax_tree(code.encode()) for code in codes]
        return may_use_unset([*self._trees.values(), *callers], _input_of(games))

    def build_ahead(self) -> None:
        if self._sanitizer.is_refillable:
            return
        if self._build.spec.has_games and self.is_needed_for([]):
            self._built_quick_copy()

    def ready_made(self, fill: Fill) -> Executable | None:
        return self._sanitizer.filled_with(dict(fill.settings)["GRADER_FILL"])

    @property
    def quick_copy(self) -> Build:
        return self._built_quick_copy()

    def _built_quick_copy(self) -> Build:
        with self._building:
            if self._quick_copy is None:
                spec = _for_play_only(self._build.spec)
                self._quick_copy = self._copy(spec, self._build.tools.zero_flags)
            return self._quick_copy

    @functools.cached_property
    def whole_copy(self) -> Build:
        return self._copy(self._build.spec, self._build.tools.zero_flags)

    @functools.cached_property
    def control(self) -> Build:
        return self._copy(_for_play_only(self._build.spec), ())

    def suspects(self) -> list[Suspect]:
        shown = self._build.shown_names
        variables = [
            Suspect(number, one.name, shown.get(file, file), line_of(one.declarator))
            for number, (file, one) in enumerate(self._variables, 1)
        ]
        return [Suspect(0, "", "", 0), *variables]

    def narrowed(self, fill: Fill, suspects: Iterable[Suspect]) -> Fill:
        numbers = " ".join(str(one.number) for one in suspects)
        return fill._replace(settings=(*fill.settings, ("GRADER_FILL_ONLY", numbers)))

    @functools.cached_property
    def _variables(self) -> list[tuple[str, UnsetVariable]]:
        texts = b"\n".join(self._sources.files.values())
        macros = {name.decode() for name in _MACRO.findall(texts)}
        return [
            (file, one)
            for file, tree in self._trees.items()
            for one in unset_locals(tree)
            # Behind a macro, what looks like a declaration may be anything.
            if one.type not in macros and _can_be_filled(one)
        ]

    def _with_calls(self) -> Mapping[str, bytes]:
        """Returns the program's files, with a call that fills each variable."""
        calls: dict[str, list[tuple[int, str]]] = {file: [] for file in self._sources.files}
        for number, (file, variable) in enumerate(self._variables, 1):
            calls[file].append(_call_for(variable, number))
        return {
            file: with_insertions(source, calls[file])
            for file, source in self._sources.files.items()
        }

    def _copy(self, spec: Spec, fill_flags: Sequence[str]) -> Build:
        build, tools = self._build, self._build.tools
        flags = without_warnings(spec.build.flags)
        flags += ["-w", *fill_flags, "-include", f"{tools.folder}/fill.h"]
        flags += ["-Xlinker", f"{tools.folder}/fill.o"]
        if tools.can_wrap:
            flags.append(f"@{tools.folder}/fill.wrap")
        spec = replace(spec, build=replace(spec.build, flags=tuple(flags)))
        # Source that was misread still gets the compiler's 0, and filled blocks.
        for files in (self._with_calls(), self._sources.files):
            sources = self._sources._replace(files=files)
            copy = build.enter_context(build.copy(type(build), sources, spec))
            copy.build_like(build)
            copy.is_refilled_copy = True
            if (result := copy.compile()).succeeded:
                return copy
        raise GraderError(
            f"the check for unset variables could not be built: {shorten(decode(result.log), 200)}"
        )


def _for_play_only(spec: Spec) -> Spec:
    """Returns a spec that asks for no sanitizers and no source rules."""
    rubric = tuple(replace(one, rules=None) for one in spec.rubric if one.check != "memory")
    return replace(spec, rubric=rubric)


def _input_of(games: Sequence[Game]) -> GivenInput:
    inputs = {game.piped for game in games if game.piped is not None}
    moves = set[str]()
    for game in games:
        # A call's first move is our request for it.
        moves.update(game.moves[1:] if game.call else game.moves)
    if END_OF_INPUT in moves:
        inputs.add(b"")
    words = set(b" ".join([*inputs, " ".join(moves).encode()]).split())
    return GivenInput(words, min((len(text.split()) for text in inputs), default=float("inf")))


def _can_be_filled(variable: UnsetVariable) -> bool:
    function = around(variable.declaration, FUNCTIONS)
    heading = raw_text(function).partition("(")[0].split()
    is_register = "register" in raw_text(variable.declaration).split()
    return not (variable.declaration.has_error or is_register or "constexpr" in heading)


def _call_for(variable: UnsetVariable, number: int) -> tuple[int, str]:
    """Returns where the call that fills a variable goes, and its code."""
    declaration, declarator = variable.declaration, variable.declarator
    values_follow = any(
        one.type == "init_declarator" and one.start_byte > declarator.start_byte
        for one in declaration.children
    )
    # C++ lets no `case` jump past a declarator that has a value, so a statement is safer.
    if is_in_sequence(declaration) and not values_follow:
        return declaration.end_byte, f" GRADER_FILL({variable.name}, {number});"
    return declarator.end_byte, f", GRADER_FILL_HERE({variable.name}, {number})"
