"""A student's file as tracing and edits see it: its statements, its variables, and changes to its text."""

from __future__ import annotations

import abc
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.traits import Trait
from grader.source.tree import (
    BINARY,
    CALLS,
    FUNCTIONS,
    LETTERS,
    NUMBERS,
    STATEMENTS,
    STRINGS,
    SUBSCRIPTS,
    bare,
    walk,
)

WHOLE, REAL, LETTER, TRUTH, ANY = "whole", "real", "letter", "truth", "any"
NUMERIC = (WHOLE, REAL, LETTER, ANY)

_NAMING_FIELDS = ("name", "field", "attribute", "function", "declarator")
# The top level of a compact source file is the body of its class.
_CLASS_BODIES = ("class_body", "program")
_KINDS = {
    **dict.fromkeys(("int", "long", "short", "unsigned", "signed", "size_t", "byte"), WHOLE),
    **dict.fromkeys(("float", "double"), REAL),
    **dict.fromkeys(("bool", "boolean"), TRUTH),
    "char": LETTER,
}


class SourceVariable(NamedTuple):
    name: str
    type: str
    """As declared, with `[]` or `*` for each layer; `ANY` where types are not declared."""
    node: Node
    """Its declarator."""
    scope: Node
    is_unset: bool = False
    is_parameter: bool = False

    @property
    def kind(self) -> str:
        return kind_of_type(self.type)


class Change(NamedTuple):
    """New text for a span of a source. An empty span lies between two statements."""

    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """Changes to a source that may undo one mistake."""

    source: Source
    kind: str
    node: Node
    """What it is about. It has no effect unless the statement around this runs."""
    changes: tuple[Change, ...]
    weight: float
    """How common such a mistake is, from 0 to 1."""
    stand_in: tuple[Change, ...] = ()
    """What has the same effect, where `changes` cannot be switched on in a running program."""
    related: tuple[Node, ...] = ()
    """The others that it changes alike; or for a move, the last one moved and the one passed."""


class Rewrite(NamedTuple):
    """Other text for a node."""

    kind: str
    text: str
    weight: float


class Source:
    """A parsed file. Its text has one character for each byte, so that the tree's offsets hold."""

    def __init__(self, name: str, data: bytes, syntax: SourceSyntax) -> None:
        self.name, self.syntax, self.text = name, syntax, data.decode("latin-1")
        self.root = syntax.parse(data)

    def of(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def changed(self, changes: Sequence[Change], within: Node | None = None) -> str:
        at, end = (within.start_byte, within.end_byte) if within else (0, len(self.text))
        pieces = []
        for change in sorted(changes):
            pieces += [self.text[at : change.start], change.text]
            at = change.end
        return "".join([*pieces, self.text[at:end]])

    @functools.cached_property
    def nodes(self) -> list[Node]:
        return list(walk(self.root))

    @functools.cached_property
    def functions(self) -> list[Node]:
        found = (one for one in self.nodes if one.type in FUNCTIONS and not one.has_error)
        return [one for one in found if one.child_by_field_name("body")]

    @functools.cached_property
    def statements(self) -> list[Node]:
        """The statements that run, outer ones first."""
        found = (one for one in self.nodes if one.type in STATEMENTS)
        return [one for one in found if self.syntax.runs(self, one)]

    @functools.cached_property
    def variables(self) -> list[SourceVariable]:
        return list(self.syntax.variables(self))

    def visible(self, node: Node) -> dict[str, SourceVariable]:
        """Returns the variables that can be named at a node. Inner ones come last."""
        at = node.start_byte
        return {
            one.name: one
            for one in self.variables
            if one.scope.start_byte <= at < one.scope.end_byte
            and (one.node.start_byte < at or one.type == ANY or one.scope.type in _CLASS_BODIES)
        }

    def variable(self, node: Node) -> SourceVariable | None:
        """Returns the variable that a node uses."""
        parent = node.parent
        if node.type != "identifier" or parent is None:
            return None
        is_other = any(parent.child_by_field_name(one) == node for one in _NAMING_FIELDS)
        return None if is_other else self.visible(node).get(self.of(node))

    def operator(self, node: Node) -> Node | None:
        signs = [one for one in node.children if not one.is_named]
        return signs[0] if len(signs) == 1 else None

    def kind_of(self, node: Node) -> str:
        """Returns the kind of an expression's value; empty if it is not known."""
        node, text = bare(node), self.of(node)
        parts = node.named_children
        if node.type in NUMBERS:
            return REAL if "." in text else WHOLE
        if node.type in BINARY and len(parts) == 2:
            if self.of(self.operator(node)) not in ["+", "-", "*", "/", "//", "%", "**"]:
                return TRUTH
            kinds = {self.kind_of(one) for one in parts}
            return next((kind for kind in ("", ANY, REAL) if kind in kinds), WHOLE)
        if node.type in ("unary_expression", "update_expression") and parts:
            return TRUTH if text.startswith("!") else self.kind_of(parts[0])
        if node.type in STRINGS or node.type in ("true", "false", "none", "list", "tuple"):
            return ""
        if node.type in LETTERS:
            return LETTER
        return kind_of_type(self.type_of(node))

    def type_of(self, node: Node) -> str:
        if not self.syntax.declares_types:
            return ANY
        if node.type in SUBSCRIPTS:
            whole = self.type_of(node.named_children[0])
            element = whole.removesuffix("[]") if "[" in whole else whole.removesuffix("*")
            return element if element != whole else whole.partition("<")[2].removesuffix(">")
        if node.type == "cast_expression":
            return self.of(node.child_by_field_name("type"))
        if node.type in CALLS or node.type == "field_access":
            name = self.of(node).partition("(")[0].rpartition(".")[2].strip()
            own = (one for one in self.functions if self.name_of(one) == name)
            types = (self.syntax.result_type(self, one) for one in own)
            return next(types, "int" if name in ("strlen", "size", "length") else "")
        return found.type if (found := self.variable(node)) else ""

    def name_of(self, function: Node) -> str:
        named = function.child_by_field_name("name") or function.child_by_field_name("declarator")
        return self.of(named).partition("(")[0].strip("*& \t\n")


class SourceSyntax(abc.ABC):
    """What a `Source` and the edits to it need to know of their language."""

    traits: Trait
    declares_types = True
    operators: Sequence[Sequence[str]] = (("+", "-", "*", "/", "%"), ("&&", "||"))
    """Those that are taken for each other."""
    draws = frozenset({"rand", "random"})
    """The library's functions that give a random value."""
    negation = "!({})"
    else_if = "else if"
    line_break = ""
    max_edits = 500
    max_edited_games = 4000
    max_steps = 2_000_000
    """In a game that is traced."""

    def readable(self, data: bytes) -> bytes:
        """Returns a source with the same lines and meaning, spelt as the parser needs it."""
        return data

    @abc.abstractmethod
    def parse(self, data: bytes) -> Node: ...

    def rewrites(self, source: Source, node: Node) -> Iterator[Rewrite]:
        """Yields other text for an expression, for the mistakes that are this language's own."""
        yield from ()

    @abc.abstractmethod
    def runs(self, source: Source, statement: Node) -> bool:
        """Whether a statement is one that runs by itself, and so can have a probe."""

    @abc.abstractmethod
    def variables(self, source: Source) -> Iterator[SourceVariable]:
        """Yields each variable that the source declares or sets."""

    def result_type(self, source: Source, function: Node) -> str:
        declarator = function.child_by_field_name("declarator")
        stars = "*" if source.of(declarator).startswith("*") else ""
        return source.of(function.child_by_field_name("type")) + stars

    @abc.abstractmethod
    def measure(self, variable: SourceVariable) -> tuple[str, str] | None:
        """Returns what can be said of a variable in one number, and the code for that number."""

    def starting_values(self, source: Source, variable: SourceVariable) -> Iterator[Edit]:
        """Yields edits that give a starting value to a variable that has none."""
        yield from ()

    def unset_names(self, source: Source, function: Node) -> Sequence[str]:
        """Returns the names that a function adds to but never sets, where none are declared."""
        return ()

    def other_declarations(self, source: Source, statement: Node) -> Iterator[tuple[Node, str]]:
        """Yields a wider type or a larger array, each with the node that it replaces."""
        yield from ()

    @abc.abstractmethod
    def guards(self, variable: SourceVariable) -> Sequence[str]:
        """Returns conditions for the values of a parameter that are often forgotten."""

    @abc.abstractmethod
    def results(self, source: Source, function: Node) -> Sequence[str]:
        """Returns values that a function may have left out, besides those that it names."""

    def is_print(self, code: str) -> bool:
        """Whether a statement calls the function that `line_break` does."""
        return code.partition("(")[0] == self.line_break.partition("(")[0]

    @abc.abstractmethod
    def statement(self, code: str) -> str:
        """Returns the code as a whole statement."""

    @abc.abstractmethod
    def guarded(self, condition: str, statement: str) -> str:
        """Returns the statement under an `if`."""

    def code_of(self, source: Source, statements: Sequence[Node]) -> str:
        """Returns statements that follow each other, as `inserting` takes them."""
        return source.text[statements[0].start_byte : statements[-1].end_byte]

    @abc.abstractmethod
    def removing(self, source: Source, statement: Node) -> Change:
        """Returns the change that takes a statement out."""

    @abc.abstractmethod
    def inserting(self, source: Source, code: str, beside: Node, after: bool) -> Change | None:
        """Returns the change that puts code beside a statement; None if there is no room."""


def kind_of_type(declared: str) -> str:
    """Returns the kind of value that a declared type holds; empty if it is no plain one."""
    if declared == ANY:
        return ANY
    if not declared.replace(" ", "").replace("_", "").isalpha():
        return ""
    return _KINDS.get(declared.split()[-1], "")


def replacing(node: Node, text: str) -> Change:
    return Change(node.start_byte, node.end_byte, text)
