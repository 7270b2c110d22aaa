"""How a language is read and written, for tracing a program and for trying edits to it.

What is here holds for the languages with braces and declared types.
"""

from __future__ import annotations

import abc
import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from grader.languages.source import (
    LETTER,
    REAL,
    TRUTH,
    WHOLE,
    Change,
    Edit,
    Source,
    Variable,
    replacing,
)
from grader.source.tree import (
    DECLARATIONS,
    FUNCTIONS,
    SIMPLE,
    SUBSCRIPTS,
    around,
    is_in_sequence,
    walk,
)

if TYPE_CHECKING:
    from grader.languages.build import Build
    from grader.languages.sites import Site

SIZE, POINTER = "size", "pointer"
_PARAMETERS = {"parameter_declaration", "formal_parameter"}
_DECLARING = {
    *DECLARATIONS,
    *_PARAMETERS,
    "field_declaration",
    "enhanced_for_statement",
    "for_range_loop",
}
_LAYERS = {"array_declarator": "[]", "pointer_declarator": "*", "function_declarator": "()"}


class Rewrite(NamedTuple):
    """Other text for a node."""

    kind: str
    text: str
    weight: float


class Probed(NamedTuple):
    """A copy of a program that counts its steps, and in which each edit can be switched on."""

    build: Build
    edits: Sequence[int]
    """The indexes of those that it has; the others did not compile. An edit's number is 1 more."""


class Syntax(abc.ABC):
    declares_types = True
    operators: Sequence[Sequence[str]] = (("+", "-", "*", "/", "%"), ("&&", "||"))
    """Those that are taken for each other."""
    draws = frozenset({"rand", "random"})
    """The library's functions that give a random value."""
    negation = "!({})"
    else_if = "else if"
    line_break = ""
    max_edits = 500
    max_trials = 4000
    max_steps = 2_000_000
    """In a game that is traced."""

    def readable(self, data: bytes) -> bytes:
        """A source with the same lines and meaning, spelt as the parser needs it."""
        return data

    @abc.abstractmethod
    def parse(self, data: bytes) -> Node: ...

    @abc.abstractmethod
    def probed(
        self, build: Build, sites: Sequence[Site], edits: Sequence[Edit], checks_bounds: bool
    ) -> contextlib.AbstractContextManager[Probed | None]:
        """None if no such copy can be built."""

    def rewrites(self, source: Source, node: Node) -> Iterator[Rewrite]:
        """The mistakes in an expression that are this language's own."""
        yield from ()

    def runs(self, source: Source, statement: Node) -> bool:
        """Whether it is a statement of a function that was parsed whole, and no part of another."""
        parent = statement.parent
        if parent is None or around(statement, FUNCTIONS) not in source.functions:
            return False
        if statement.type in (*DECLARATIONS, "switch_expression"):
            return is_in_sequence(statement)
        return parent.type not in ("switch_rule", "init_statement")

    def variables(self, source: Source) -> Iterator[Variable]:
        for node in (one for one in source.nodes if one.type in _DECLARING):
            is_parameter, is_loop = node.type in _PARAMETERS, "for" in node.type.split("_")
            scope = around(node, FUNCTIONS) if is_parameter else node if is_loop else node.parent
            declarators = node.children_by_field_name("declarator") or [node]
            base = " ".join(source.of(node.child_by_field_name("type")).split())
            words = [source.of(one) for one in node.children if not one.type.endswith("declarator")]
            is_local = node.type in DECLARATIONS and around(node, FUNCTIONS) is not None
            is_free = is_local and not {"static", "extern", "final"} & {*words}
            for declarator in declarators if scope else ():
                name, layers = _unwrapped(declarator)
                if scope and name and "()" not in layers:
                    is_unset = is_free and declarator.child_by_field_name("value") is None
                    kind = base + layers.replace("[]", "*", is_parameter)
                    yield Variable(source.of(name), kind, declarator, scope, is_unset, is_parameter)

    def result_type(self, source: Source, function: Node) -> str:
        declarator = function.child_by_field_name("declarator")
        stars = "*" * source.of(declarator).startswith("*")
        return source.of(function.child_by_field_name("type")) + stars

    def measure(self, variable: Variable) -> tuple[str, str] | None:
        """What can be said of a variable in one number, and the code for that number."""
        if variable.kind == TRUTH:
            return TRUTH, f"{variable.name} ? 1 : 0"
        return (variable.kind, variable.name) if variable.kind in (WHOLE, REAL, LETTER) else None

    def starting_values(self, source: Source, variable: Variable) -> Iterator[Edit]:
        """Edits that give one to a variable that has none."""
        yield from ()

    def unset_names(self, source: Source, function: Node) -> Sequence[str]:
        """Where variables are not declared: those that a function adds to, but never sets."""
        return ()

    def other_declarations(self, source: Source, statement: Node) -> Iterator[tuple[Node, str]]:
        """A wider type, or a larger array."""
        declared = statement.child_by_field_name("type")
        if declared and source.of(declared) == "int":
            own = {one.name for one in source.variables if one.node.parent == statement}
            needs_whole = {
                source.of(name)
                for node in source.nodes
                if node.type in (*SUBSCRIPTS, "array_declarator", "switch_statement")
                or source.of(source.operator(node)) in ("%", "%=", "<<", ">>", "^", "&")
                for name in walk(node)
            }
            yield declared, "long"
            if own.isdisjoint(needs_whole):
                yield declared, "double"
        for node in (
            one for one in walk(statement) if one.type in ("array_declarator", "dimensions_expr")
        ):
            if size := node.child_by_field_name("size") or (
                node.type != "array_declarator" and node.named_child(0)
            ):
                yield size, f"2 * ({source.of(size)}) + 100"

    def guards(self, variable: Variable) -> Sequence[str]:
        """Conditions for the values of a parameter that are often forgotten."""
        tests = ("== 0", "< 0", "<= 1") if variable.kind in (WHOLE, REAL) else ()
        return [f"{variable.name} {test}" for test in tests]

    def results(self, source: Source, function: Node) -> Sequence[str]:
        """Values that a function may have left out, besides those that it names."""
        kind = self.result_type(source, function)
        return (
            ()
            if kind in ("void", "")
            else ("true", "false")
            if "bool" in kind
            else ("0", "1", "-1")
        )

    def is_print(self, code: str) -> bool:
        """Whether a statement calls the function that `line_break` does."""
        return code.partition("(")[0] == self.line_break.partition("(")[0]

    def statement(self, code: str) -> str:
        return f"{code};"

    def guarded(self, condition: str, statement: str) -> str:
        return f"if ({condition}) {statement}"

    def code_of(self, source: Source, statement: Node) -> str:
        return source.of(statement)

    def removing(self, source: Source, statement: Node) -> Change:
        return replacing(statement, ";")

    def inserting(self, source: Source, code: str, beside: Node, after: bool) -> Change | None:
        if is_in_sequence(beside):
            at = beside.end_byte if after else beside.start_byte
            return Change(at, at, f" {code}" if after else f"{code} ")
        both = (source.of(beside), code) if after else (code, source.of(beside))
        return replacing(beside, "{{ {} {} }}".format(*both)) if beside.type in SIMPLE else None


def _unwrapped(declarator: Node) -> tuple[Node | None, str]:
    """A declarator's name, and the layers around it."""
    node: Node | None = declarator
    layers = ""
    while node and node.type not in ("identifier", "field_identifier"):
        layers = (
            _LAYERS.get(node.type, "[]" * bool(node.child_by_field_name("dimensions"))) + layers
        )
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or (node.named_child(0) if node.type == "reference_declarator" else None)
    return node, layers
