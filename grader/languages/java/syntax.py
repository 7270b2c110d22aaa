"""Java, for tracing and for trying edits."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from grader.languages.build import Build
from grader.languages.formats import format_rewrites
from grader.languages.java.build import JavaBuild
from grader.languages.java.grammar import GRAMMAR
from grader.languages.java.recording import recorder_for
from grader.languages.probes import Compiled, Recorder, Wrapping, plain_spec
from grader.languages.sites import Site
from grader.languages.source import LETTER, TRUTH, WHOLE, Rewrite, Source, SourceVariable
from grader.languages.syntax import POINTER, SIZE
from grader.languages.traits import Trait
from grader.source.tree import CALLS, around, children

# The `if` and the `throw` leave javac no missing `return` to find, whatever an edit removes.
_START = "{ int grader$from = grader.Trace.caller(); if (true) try "
_END = (
    " catch (RuntimeException | Error grader$e) { grader.Trace.thrown(grader$e); throw grader$e; }"
    " finally { grader.Trace.back(grader$from); } %s }"
)
_PRINT = re.compile(r"(System\.out|IO)\.print(ln)?\b(?=\s*\(\s*[^)\s])")


class JavaSyntax(Compiled):
    draws = frozenset({"random", "nextInt", "nextDouble", "shuffle"})
    runtime = "grader.Trace."
    switch = "grader.Trace.on({})"
    traits = Trait.TYPED | Trait.LISTS | Trait.REFERENCES
    line_break = "System.out.println();"
    max_edits = 400
    max_edited_games = 1200

    def parse(self, data: bytes) -> Node:
        return GRAMMAR.parse(data)

    def is_print(self, code: str) -> bool:
        return super().is_print(code) or code.startswith("IO.println(")

    def around_functions(self, source: Source) -> Iterator[Wrapping]:
        for method in (one for one in source.functions if one.type == "method_declaration"):
            is_void = self.result_type(source, method) == "void"
            if body := method.child_by_field_name("body"):
                yield Wrapping(body, _START, _END % ("" if is_void else "throw new Error();"))
        # Nor a variable that may not have been set.
        for variable in (one for one in source.variables if one.is_unset):
            value = {TRUTH: "false", "": "null"}.get(variable.kind, "0")
            yield Wrapping(variable.node, "", f" = {value}")

    def recorder(self, build: Build, sites: Sequence[Site]) -> Recorder:
        return recorder_for(sites)

    @contextlib.contextmanager
    def compiled_copy(
        self, build: Build, files: Mapping[str, bytes], checks_bounds: bool
    ) -> Iterator[Build]:
        sources = build.stored_sources
        sources = sources._replace(files={**sources.files, **files})
        assert isinstance(build, JavaBuild)
        with build.copy(
            JavaBuild, sources, plain_spec(build.spec, tuple(build.preview_flags))
        ) as copy:
            copy.is_copy = True
            yield copy

    def measure(self, variable: SourceVariable) -> tuple[str, str] | None:
        name, declared = variable.name, variable.type
        size = ""
        if declared == "String":
            size = ".length()"
        elif declared.endswith("[]"):
            size = ".length"
        elif re.fullmatch(r"\w*List<.*>", declared):
            size = ".size()"
        if size:
            return SIZE, f"{name} == null ? -1 : {name}{size}"
        if declared[:1].isupper():
            return POINTER, f"{name} == null ? 0 : 1"
        return super().measure(variable)

    def rewrites(self, source: Source, node: Node) -> Iterator[Rewrite]:
        text, call = source.of(node), around(node, CALLS)
        called = source.of(call and call.child_by_field_name("name"))
        if node.type == "string_literal" and called in ("printf", "format"):
            yield from format_rewrites(text)
        if node.type in CALLS and (found := _PRINT.match(text)):
            other = "print" if found[2] else "println"
            yield Rewrite("text", f"{found[1]}.{other}{text[found.end() :]}", 0.8)
        if node.type != "binary_expression":
            return
        left, right = children(node)
        sign, a, b = source.of(source.operator(node)), source.of(left), source.of(right)
        if sign in ("==", "!=") and any(
            one.type == "string_literal" or source.type_of(one) == "String" for one in (left, right)
        ):
            negation = "!" if sign == "!=" else ""
            yield Rewrite("equals", f"{negation}({a}).equals({b})", 1)
        if sign == "/" and {source.kind_of(left), source.kind_of(right)} <= {WHOLE, LETTER}:
            yield Rewrite("division", f"(double) ({a}) / {b}", 1)
