"""Python, for tracing and for trying edits. Its runtime does both, from a table."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.build import Build
from grader.languages.formats import format_rewrites
from grader.languages.python.build import PROBES, PythonBuild
from grader.languages.python.grammar import GRAMMAR
from grader.languages.sites import Site
from grader.languages.source import ANY, Change, Edit, Rewrite, Source, SourceVariable, replacing
from grader.languages.syntax import Probed, Syntax
from grader.languages.traits import Trait
from grader.languages.value_log import read_events
from grader.source.tree import FUNCTIONS, LOOPS, around, children, line_of, walk
from grader.text import closest

_BINDING = ("assignment", "for_statement", "for_in_clause")
_BUILT_IN = "print input len range int float str list tuple max min sum abs sorted enumerate True False None"
_TAKEN_FOR = (("append", "extend"), ("min", "max"), ("lower", "upper"), ("int", "float"), ("any", "all"),
              ("list", "tuple"), ("pop", "remove"), ("keys", "values", "items"), ("index", "count"))  # fmt: skip
_STORES_NONE = re.compile(r"\w+\s*=\s*(\w+\.(?:sort|reverse|append|extend|insert|remove)\(.*\))")
_GIVES_A_COPY = re.compile(
    r"(\w+)\.(?:lower|upper|strip|replace)\(|(?:sorted|int|round)\((\w+)[,)]"
)


class PythonSyntax(Syntax):
    declares_types = False
    traits = Trait.DYNAMIC | Trait.LENIENT | Trait.LISTS | Trait.REFERENCES
    operators = (
        ("+", "-", "*", "/", "//", "%", "**"),
        ("and", "or"),
        ("in", "not in", "=="),
        ("is", "=="),
        ("is not", "!="),
    )
    draws = frozenset({"random", "randint", "randrange", "choice", "choices", "sample", "shuffle"})
    negation = "not ({})"
    else_if = "elif"
    line_break = "print()"
    max_edits = 700
    max_edited_games = 1500
    max_steps = 30_000

    def parse(self, data: bytes) -> Node:
        return GRAMMAR.parse(data)

    @contextlib.contextmanager
    def probed(
        self, build: Build, sites: Sequence[Site], edits: Sequence[Edit], checks_bounds: bool
    ) -> Iterator[Probed | None]:
        files: dict[str, dict[int, list[object]]] = {}
        statements: dict[str, dict[str, int]] = {build.programs[0]: {}}
        for number, site in enumerate(sites, 1):
            if not site.is_round:
                statements.setdefault(site.source.name, {})[_position(site)] = number
            is_entry = site.statement.type in LOOPS and not site.is_round
            lines = (site.line, site.statement.end_point[0] + 1) if is_entry else (1, 0)
            names = [one.name.encode("latin-1").decode(errors="replace") for one in site.values]
            files.setdefault(site.source.name, {}).setdefault(site.line, []).append(
                (number, names, *lines)
            )
        table = json.dumps([[edit.changes for edit in edits], files, statements]).encode()
        sources = build.sources._replace(data={**build.sources.data, PROBES: table})
        with build.copy(PythonBuild, sources) as copy:
            # Other files are imported from the disk as they are.
            own = [at for at, one in enumerate(edits) if one.source.name == build.programs[0]]
            yield Probed(copy, own, read_events)

    def runs(self, source: Source, statement: Node) -> bool:
        is_docstring = [one.type for one in children(statement)] == ["string"]
        return not (
            statement.has_error or (is_docstring and statement.type == "expression_statement")
        )

    def variables(self, source: Source) -> Iterator[SourceVariable]:
        found: dict[tuple[str, Node], SourceVariable] = {}
        for node in source.nodes:
            is_parameter = node.type in ("parameters", "lambda_parameters")
            if is_parameter:
                names = [
                    next((n for n in walk(one) if n.type == "identifier"), one)
                    for one in children(node)
                ]
            elif node.type in _BINDING and (left := node.child_by_field_name("left")):
                names = (
                    children(left) if left.type.endswith(("pattern_list", "_pattern")) else [left]
                )
            else:
                continue
            scope = around(node, {*FUNCTIONS, "lambda"}) or source.root
            for name in (one for one in names if one.type == "identifier"):
                variable = SourceVariable(source.of(name), ANY, name, scope, False, is_parameter)
                found.setdefault((variable.name, scope), variable)
        yield from sorted(found.values(), key=lambda one: one.scope != source.root)

    def measure(self, variable: SourceVariable) -> tuple[str, str]:
        return ANY, variable.name

    def unset_names(self, source: Source, function: Node) -> Sequence[str]:
        own = {one.name for one in source.variables if one.scope == function}
        added = (children(one)[0] for one in walk(function) if one.type == "augmented_assignment")
        return sorted({source.of(one) for one in added if one.type == "identifier"} - own)

    def guards(self, variable: SourceVariable) -> Sequence[str]:
        return [f"not {variable.name}"]

    def results(self, source: Source, function: Node) -> Sequence[str]:
        own = (one for one in source.variables if one.scope == function and one.is_parameter)
        return [*(f"len({one.name})" for one in own), "0", "True", "False", "1", "-1", "None", "[]"]

    def statement(self, code: str) -> str:
        return code

    def guarded(self, condition: str, statement: str) -> str:
        return f"if {condition}: {statement}"

    def removing(self, source: Source, statement: Node) -> Change:
        return replacing(statement, "pass")

    def code_of(self, source: Source, statements: Sequence[Node]) -> str:
        indent = statements[0].start_point[1]
        return re.sub(rf"\n[ \t]{{{indent}}}", "\n", super().code_of(source, statements))

    def inserting(self, source: Source, code: str, beside: Node, after: bool) -> Change | None:
        start = source.text.rfind("\n", 0, beside.start_byte) + 1
        indent = source.text[start : beside.start_byte]
        if indent.strip() or beside.type == "elif_clause":
            return None
        code = code.replace("\n", f"\n{indent}")
        if not after:
            return Change(start, start, f"{indent}{code}\n")
        end = (source.text + "\n").index("\n", beside.end_byte)
        return Change(end, end, f"\n{indent}{code}")

    def rewrites(self, source: Source, node: Node) -> Iterator[Rewrite]:
        text, parent = source.of(node), node.parent
        if parent is None:
            return
        if node.type == "identifier":
            yield from self._of_name(source, node, parent)
        elif node.type == "call":
            yield from self._of_call(source, node, parent)
        elif node.type == "string":
            yield from _of_string(source, node)
        elif node.type == "binary_operator" and source.of(source.operator(node)) == "//":
            yield Rewrite("division", "{} / {}".format(*map(source.of, children(node))), 1)
        elif node.type == "comparison_operator" and parent.type == "expression_statement":
            yield Rewrite("assignment", text.replace("==", "=", 1), 1)
        elif node.type == "parenthesized_expression":
            yield Rewrite("type", f"{text[:-1]},)", 0.4)
        elif node.type == "attribute" and parent.type != "call":
            yield Rewrite("call", f"{text}()", 0.6)
        elif node.type == "assignment" and (found := _STORES_NONE.fullmatch(text)):
            yield Rewrite("no-result", found[1], 1)
        is_variable = node.type in ("identifier", "subscript")
        if is_variable and _is_compared_as_text(source, parent):
            yield Rewrite("case", f"{text}.lower()", 0.5)
        if is_variable and parent.type in ("comparison_operator", "return_statement"):
            yield from (Rewrite("index", f"{text}[{at}]", 0.25) for at in (0, 1, -1))
        if node.type == "subscript":
            yield Rewrite("index", source.of(children(node)[0]), 0.25)
            yield Rewrite("index", source.of(children(node)[1]), 0.3)
        if parent.type == "return_statement" or source.of(node.prev_sibling) in ("+", "+="):
            names = ("int", "str", "list", "tuple")
            yield from (Rewrite("type", f"{name}({text})", 0.3) for name in names)
            yield from (Rewrite("type", shape.format(text), 0.25) for shape in ("[{}]", "({},)"))

    def _of_name(self, source: Source, node: Node, parent: Node) -> Iterator[Rewrite]:
        text = source.of(node)
        if source.variable(node):
            if parent.type == "for_statement" and parent.child_by_field_name("right") == node:
                yield Rewrite("index", f"range(len({text}))", 0.6)
                yield Rewrite("index", f"range({text})", 0.5)
                yield Rewrite("copy", f"list({text})", 0.7)
            elif parent.type == "assignment" and parent.child_by_field_name("right") == node:
                yield Rewrite("copy", f"{text}[:]", 0.6)
            elif parent.child_by_field_name("left") != node or parent.type not in _BINDING:
                yield Rewrite("index", f"len({text})", 0.3)
            return
        for group in (group for group in _TAKEN_FOR if text in group):
            yield from (Rewrite("name", other, 0.5) for other in group if other != text)
        known = [*_BUILT_IN.split(), *map(source.name_of, source.functions)]
        if text not in known and parent.type not in ("attribute", "keyword_argument"):
            near = {one.lower(): one for one in (*known, *source.visible(node))}
            if nearest := closest(text, near):
                yield Rewrite("name", near[nearest], 1)
            yield from (Rewrite("name", one, 0.8) for one in source.visible(node))

    def _of_call(self, source: Source, node: Node, parent: Node) -> Iterator[Rewrite]:
        text, called = source.of(node), source.of(node.child_by_field_name("function"))
        arguments = source.of(node.child_by_field_name("arguments"))[1:-1]
        if parent.type == "expression_statement" and (found := _GIVES_A_COPY.match(text)):
            yield Rewrite("unused", f"{found[1] or found[2]} = {text}", 1)
        if called == "input":
            yield Rewrite("case", f"{text}.lower()", 0.4)
            yield from (Rewrite("type", f"{name}({text})", 1) for name in ("int", "float"))
            yield Rewrite("type", f"{text}.strip()", 0.3)
        elif called == "print" and parent.type == "expression_statement":
            yield Rewrite("text", f"print({arguments}, end='')", 0.5)
            yield Rewrite("text", f"print({arguments}, sep='')", 0.5)
            yield from (Rewrite("comma", f"print({one})", 0.7) for one in _joined(source, node))
            if around(node, FUNCTIONS) and line_of(node) == node.end_point[0] + 1:
                yield Rewrite("return", f"return {arguments}", 1)
        elif called == "len" and parent.type == "for_statement":
            yield Rewrite("index", f"range({text})", 1)
        elif called in ("len", "int", "str", "list", "tuple", "sorted", "set", "round"):
            yield Rewrite("type", f"({arguments})", 0.3)
        elif called == "range" and "," not in arguments:
            yield Rewrite("bound", f"range(1, {arguments})", 0.6)
            yield Rewrite("bound", f"range(1, {arguments} + 1)", 0.6)


def _position(site: Site) -> str:
    """Returns a statement's line and column as Python's own parser counts them."""
    end, column = site.statement.start_byte, site.statement.start_point[1]
    before = site.source.text[end - column : end].encode("latin-1")
    return f"{site.line}:{len(before.decode('utf-8-sig', 'replace').encode())}"


def _is_compared_as_text(source: Source, comparison: Node) -> bool:
    if comparison.type != "comparison_operator":
        return False
    words = {source.of(one) for one in comparison.children if not one.is_named}
    return words <= {"==", "!=", "in", "not in", "not"} and not any(
        one.type in ("integer", "float", "none", "binary_operator") for one in children(comparison)
    )


def _of_string(source: Source, node: Node) -> Iterator[Rewrite]:
    text = source.of(node)
    if source.of(node.next_sibling) == "%":
        yield from format_rewrites(text)
    if "{" in text:
        for field in re.finditer(r"(?::[^{}]*)?(?=\})", text):
            for shape in ("", ":.0f", ":.1f", ":.2f", ":.3f", ":02d"):
                yield Rewrite("format", text[: field.start()] + shape + text[field.end() :], 0.6)


def _joined(source: Source, call: Node) -> Iterator[str]:
    """Yields a call's arguments, with each two neighbours in turn made into one string."""
    given = children(call.children[-1])
    texts = [source.of(one) for one in given]
    for at, pair in enumerate(itertools.pairwise(given)):
        if not any(one.type.endswith(("keyword_argument", "splat")) for one in pair):
            yield ", ".join(
                [*texts[:at], f"str({texts[at]}) + str({texts[at + 1]})", *texts[at + 2 :]]
            )
