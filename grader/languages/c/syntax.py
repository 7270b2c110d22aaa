"""C and C++, for tracing and for trying edits."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from tree_sitter import Node

from grader.languages.build import Build
from grader.languages.c.c23 import with_auto_as_a_type
from grader.languages.c.native_build import NativeBuild
from grader.languages.c.nodes import raw_text
from grader.languages.c.old_c import missing_ints
from grader.languages.c.recording.probes import recorder_for
from grader.languages.formats import format_rewrites
from grader.languages.literals import LITERAL
from grader.languages.probes import Compiled, Recorder, Wrapping, plain_spec
from grader.languages.sites import Site
from grader.languages.source import (
    LETTER,
    REAL,
    WHOLE,
    Change,
    Edit,
    Rewrite,
    Source,
    SourceVariable,
    kind_of_type,
    replacing,
)
from grader.languages.syntax import POINTER, SIZE
from grader.languages.traits import Trait
from grader.source.tree import (
    CALLS,
    COMPARISONS,
    FUNCTIONS,
    STATEMENTS,
    around,
    children,
    condition_of,
    is_in_sequence,
)

_DECLARATIONS = (
    "extern char grader_switches[]; int grader_at(unsigned), grader_see(unsigned, double);"
    "unsigned grader_caller(void); void grader_back(unsigned *);"
)
_FUNCTION_OPENING = (
    "{ unsigned grader_from __attribute__((cleanup(grader_back))) = grader_caller(); "
)
_TRAP_OVERRUNS = ("-fsanitize=bounds", "-fsanitize-undefined-trap-on-error")
_NOT_CODE = re.compile(rf"{LITERAL}|/\*.*?\*/|(?://|\#)(?:\\\r?\n|[^\n])*".encode(), re.S)
_UNSYNCED = re.compile(rb"(sync_with_stdio\s*\(\s*)(?:false|0|NULL)")


class CSyntax(Compiled):
    runtime = "grader_"
    prelude = _DECLARATIONS + "\n"
    truth = "!!({})"
    switch = "grader_switches[{}]"
    max_edits = 500  # There are no more switches in runtime/trace.c.
    line_break = r'printf("\n");'
    traits = Trait.TYPED | Trait.UNCHECKED | Trait.LENIENT | Trait.NO_OVERLOADS

    def __init__(self, tree: Callable[[bytes], Node]) -> None:
        self._tree = tree

    def readable(self, data: bytes) -> bytes:
        code = _NOT_CODE.sub(lambda found: re.sub(rb"[^\n]", b" ", found[0]), data)
        lines = data.split(b"\n")
        for line, column in reversed(missing_ints(code)):
            lines[line] = lines[line][:column] + b"int " + lines[line][column:]
        return b"\n".join(lines)

    def parse(self, data: bytes) -> Node:
        return self._tree(with_auto_as_a_type(data))

    def runs(self, source: Source, statement: Node) -> bool:
        function = source.of(around(statement, FUNCTIONS))
        return super().runs(source, statement) and not function.startswith("constexpr")

    def around_functions(self, source: Source) -> Iterator[Wrapping]:
        for function in source.functions:
            body = function.child_by_field_name("body")
            if body and body.type == "compound_statement" and self.runs(source, body):
                yield Wrapping(body, _FUNCTION_OPENING, "}")

    def recorder(self, build: Build, sites: Sequence[Site]) -> Recorder:
        assert isinstance(build, NativeBuild)
        headers = [
            self.parse(data)
            for name, data in build.sources.files.items()
            if name.lower().endswith(build.language.helper_suffixes)
        ]
        return recorder_for(sites, headers, str(build.tools.folder), isinstance(self, CppSyntax))

    def effect(self, code: str) -> str:
        return f"(void)({code})"

    @contextlib.contextmanager
    def compiled_copy(
        self, build: Build, files: Mapping[str, bytes], checks_bounds: bool
    ) -> Iterator[Build]:
        assert isinstance(build, NativeBuild)
        flags = [
            one for one in build.spec.build.flags if not re.match(r"-W(?!l,)|-pedantic|-O", one)
        ]
        if build.tools.is_clang:
            brief = ["-fno-caret-diagnostics", "-ferror-limit=0"]
        else:
            brief = ["-fno-diagnostics-show-caret", "-fno-diagnostics-show-option"]
        flags += ["-w", *brief, *build.tools.dialect.driver_flags]
        if checks_bounds:
            flags += _TRAP_OVERRUNS
        spec = plain_spec(build.spec, flags)
        sources = build.stored_sources
        synced = {name: _UNSYNCED.sub(rb"\1true", data) for name, data in files.items()}
        with build.copy(
            type(build), sources._replace(files={**sources.files, **synced}), spec
        ) as copy:
            copy.build_like(build)
            yield copy

    def measure(self, variable: SourceVariable) -> tuple[str, str] | None:
        name, declared = variable.name, variable.type
        has_no_length = re.search(r"\[\s*\]\s*$", raw_text(variable.node))
        if declared.endswith("[]") and not has_no_length:
            return SIZE, f"sizeof {name} / sizeof *{name}"
        if declared.endswith("*"):
            return POINTER, f"(long){name}"
        if re.fullmatch(r"(?:std::)?(?:string|vector<.*>)", declared):
            return SIZE, f"{name}.size()"
        return super().measure(variable)

    def is_plain_data(self, declared: str) -> bool:
        return True

    def starting_values(self, source: Source, variable: SourceVariable) -> Iterator[Edit]:
        node, name, statement = variable.node, variable.name, variable.node.parent
        if statement is None or not is_in_sequence(statement):
            return
        values = {}  # Each value that may be meant, and a statement that has the same effect.
        if variable.type.endswith("*"):
            values = {"0": f"{name} = 0;"}
        elif variable.kind:
            values = {one: f"{name} = {one};" for one in ("0", "1", "-1")}
        elif self.is_plain_data(variable.type.removesuffix("[]")):
            values = {"{0}": f"__builtin_memset(&{name}, 0, sizeof {name});"}
        for at, (value, code) in enumerate(values.items()):
            change = replacing(node, f"{source.of(node)} = {value}")
            stand_in = Change(statement.end_byte, statement.end_byte, code)
            yield Edit(source, "starting-value", node, (change,), 1 - at / 4, (stand_in,))

    def rewrites(self, source: Source, node: Node) -> Iterator[Rewrite]:
        yield from self._in_printf_or_scanf(source, node)
        if node.type == "call_expression" and source.of(node).startswith("abs"):
            yield Rewrite("cast", f"f{source.of(node)}", 0.7)
        if node.type == "binary_expression":
            yield from self._in_operation(source, node)
        if node.type == "assignment_expression" and source.of(source.operator(node)) == "=":
            left, right = map(source.of, children(node))
            if _is_tested_or_returned(node):
                yield Rewrite("assignment", f"{left} == {right}", 1)

    def _in_printf_or_scanf(self, source: Source, node: Node) -> Iterator[Rewrite]:
        """Yields the rewrites of a format, or of an argument that does not fit one."""
        text, call = source.of(node), around(node, CALLS)
        called = source.of(call and call.child_by_field_name("function"))
        if not called.endswith(("printf", "scanf")):
            return
        if node.type == "string_literal":
            yield from format_rewrites(text, called.endswith("scanf"))
            return
        if node.parent is None or node.parent.type != "argument_list":
            return
        if called.endswith("scanf"):
            if source.kind_of(node):
                yield Rewrite("address", f"&{text}", 1)
        elif text.startswith("&"):
            yield Rewrite("address", text[1:], 1)
        elif (kind := source.kind_of(node)) in (WHOLE, REAL):
            other_type = "int" if kind == REAL else "double"
            yield Rewrite("cast", f"({other_type})({text})", 0.5)

    def _in_operation(self, source: Source, node: Node) -> Iterator[Rewrite]:
        left, right = children(node)
        sign, a, b = source.of(source.operator(node)), source.of(left), source.of(right)
        if sign == "==" and node.parent and node.parent.type == "expression_statement":
            yield Rewrite("assignment", f"{a} = {b}", 1)
        follows_comparison = source.of(source.operator(left)) in COMPARISONS
        if sign in COMPARISONS and follows_comparison and left.type == node.type:
            yield Rewrite("chain", f"({a} && {source.of(children(left)[1])} {sign} {b})", 1)
        if sign == "^" and b == "2":
            yield Rewrite("operator", f"({a} * {a})", 1)
        if sign == "/" and {source.kind_of(left), source.kind_of(right)} <= {WHOLE, LETTER}:
            yield Rewrite("division", f"(double)({a}) / {b}", 1)


def _is_tested_or_returned(node: Node) -> bool:
    """Whether an expression is in its statement's condition, or in a `return`."""
    if (statement := around(node, STATEMENTS)) is None:
        return False
    test = condition_of(statement)
    is_tested = test is not None and test.start_byte <= node.start_byte < test.end_byte
    return is_tested or statement.type == "return_statement"


class CppSyntax(CSyntax):
    prelude = f'extern "C" {{ {_DECLARATIONS} }}\n'
    line_break = r'std::cout << "\n";'
    max_edits = 300
    traits = Trait.TYPED | Trait.UNCHECKED | Trait.LENIENT | Trait.LISTS

    def readable(self, data: bytes) -> bytes:
        return data

    def parse(self, data: bytes) -> Node:
        return self._tree(data)

    def is_plain_data(self, declared: str) -> bool:
        """Whether it is a number or an array of them. A constructor may have set any other."""
        return bool(kind_of_type(declared.replace("[]", "")))
