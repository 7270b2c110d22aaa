"""Expressions in one form for every language, made from a syntax tree."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.source import Source
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    DECLARATIONS,
    DECLARATORS,
    FIELDS,
    LETTERS,
    NUMBERS,
    STRINGS,
    SUBSCRIPTS,
    bare,
    children,
    text_of,
    walk,
)
from grader.text import shorten

MAX_QUOTED = 60
_MAX_NESTING = 40
_LITERALS = {*NUMBERS, *LETTERS, "true", "false", "none", "null"}
_UNARY = ("unary_expression", "unary_operator", "not_operator")
_TUPLES = ("pattern_list", "tuple_pattern", "expression_list", "tuple")
_SIGNS = {"and": "&&", "or": "||", "not": "!"}


class Expression(NamedTuple):
    """An expression, or what a statement works out.

    Its kind is one of: name, literal, text (in quotes), joined (texts and values), item, field,
    address, unary, binary, choice, assignment, together (assignments that all read first), call,
    method (whose first part is its object), keyword (an argument), and other.
    """

    kind: str
    code: str
    parts: tuple["Expression", ...] = ()
    word: str = ""
    """Its operator, or the name of its field or function, or what stands in its quotes."""

    def walk(self) -> Iterator["Expression"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def root(self) -> str:
        """The variable of which it is a part, such as `a` for `a[i].size`."""
        if self.kind in ("item", "field", "address"):
            return self.parts[0].root
        return self.code if self.kind == "name" else ""

    @property
    def is_plain_store(self) -> bool:
        """Whether it stores with `=`, and so does not read the old value."""
        return self.kind == "assignment" and self.word == "="

    @property
    def sets_a_flag(self) -> bool:
        """Whether it stores a constant in a whole variable."""
        return self.is_plain_store and [one.kind for one in self.parts] == ["name", "literal"]

    def names(self) -> set[str]:
        """Returns the variables that it reads or stores in."""
        return {one.code for one in self.walk() if one.kind == "name"}


def quoted_code(code: str) -> str:
    """Returns code as a sentence quotes it: on one line, and cut short."""
    return f"`{shorten(' '.join(code.split()), MAX_QUOTED)}`"


def expression_of(source: Source, node: Node) -> Expression:
    return _Reader(source).read(node, 0)


def assignment(target: Expression, *values: Expression, sign: str = "=") -> Expression:
    return Expression("assignment", target.code, (target, *values), sign)


def declared_name(declarator: Node) -> Expression:
    name = next((one for one in walk(declarator) if one.type == "identifier"), declarator)
    return Expression("name", text_of(name))


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._inner_names: frozenset[str] = frozenset()
        """Those that a comprehension or a lambda binds. A recording does not have them."""

    def read(self, node: Node, nesting: int) -> Expression:
        node = bare(node)
        kind, code = node.type, text_of(node)
        if nesting > _MAX_NESTING or kind == "sizeof_expression":
            return Expression("other", code)
        if kind in ("identifier", "this"):
            return Expression("other" if code in self._inner_names else "name", code)
        if kind in _LITERALS:
            return Expression("literal", code)
        if kind in STRINGS:
            return self._string(node, nesting)
        if kind in CALLS:
            return self._call(node, nesting)
        if kind in (*DECLARATIONS, *DECLARATORS):
            return self._declaration(node, nesting)
        outer = self._inner_names
        self._inner_names |= _bound_in(node)
        parts = tuple(self.read(one, nesting + 1) for one in children(node))
        self._inner_names = outer
        return self._composed(node, code, parts)

    def _composed(self, node: Node, code: str, parts: tuple[Expression, ...]) -> Expression:
        kind = node.type
        sign = " ".join(text_of(one) for one in node.children if not one.is_named)
        if kind in SUBSCRIPTS and len(parts) == 2:
            return Expression("item", code, parts)
        if kind in ("subscript_argument_list", "expression_statement") and len(parts) == 1:
            return parts[0]
        if kind in FIELDS and len(parts) == 2:
            return Expression("field", code, parts[:1], parts[1].code)
        if kind == "pointer_expression" and sign == "*":
            return Expression("item", code, (*parts, Expression("literal", "0")), sign)
        if kind == "pointer_expression":
            return Expression("address", code, parts)
        if kind in _UNARY and len(parts) == 1:
            return Expression("unary", code, parts, _SIGNS.get(sign, sign))
        if kind in BINARY and len(parts) == 2:
            if sign == ">>" and _leftmost(parts[0]).code.endswith("cin"):
                parts = (parts[0], Expression("address", parts[1].code, parts[1:]))
            return Expression("binary", code, parts, _SIGNS.get(sign, sign))
        if kind in ("conditional_expression", "ternary_expression") and len(parts) == 3:
            is_test_first = self._source.syntax.declares_types
            order = parts if is_test_first else (parts[1], parts[0], parts[2])
            return Expression("choice", code, order)
        if kind == "update_expression" and parts:
            return Expression("assignment", code, parts, sign)
        if kind in (*ASSIGNMENTS, "named_expression") and len(parts) >= 2:
            return _assigned(code, parts[0], parts[-1], "=" if ":" in sign else sign)
        if kind == "keyword_argument" and len(parts) == 2:
            return Expression("keyword", code, parts[1:], parts[0].code)
        if kind == "concatenated_string":
            return Expression("joined", code, parts)
        return Expression("other", code, parts, "," if kind in _TUPLES else "")

    def _string(self, node: Node, nesting: int) -> Expression:
        code, parts = text_of(node), []
        if node.type == "string_literal":
            return Expression("text", code, (), code.partition('"')[2][:-1])
        for one in children(node):
            if value := one.child_by_field_name("expression"):
                parts.append(self.read(value, nesting + 1))
            elif one.type == "string_content":
                parts.append(Expression("text", "", (), text_of(one)))
        if all(one.kind == "text" for one in parts):
            return Expression("text", code, (), "".join(one.word for one in parts))
        return Expression("joined", code, tuple(parts))

    def _call(self, node: Node, nesting: int) -> Expression:
        called = node.child_by_field_name("function") or node.child_by_field_name("name")
        owner, name = node.child_by_field_name("object"), text_of(called)
        if called and called.type in FIELDS:
            owner, name = children(called)[0], text_of(children(called)[-1])
        given = node.child_by_field_name("arguments")
        nodes = [owner] if owner else []
        if given:
            nodes += children(given) if given.type == "argument_list" else [given]
        parts = tuple(self.read(one, nesting + 1) for one in nodes)
        return Expression("method" if owner else "call", text_of(node), parts, name.split("::")[-1])

    def _declaration(self, node: Node, nesting: int) -> Expression:
        if node.type in DECLARATIONS:
            found = node.children_by_field_name("declarator")
            parts = tuple(self._declaration(one, nesting + 1) for one in found)
            return Expression("other", text_of(node), parts)
        if value := node.child_by_field_name("value"):
            return assignment(declared_name(node), self.read(value, nesting + 1))
        return Expression("other", text_of(node))


def _leftmost(expression: Expression) -> Expression:
    return _leftmost(expression.parts[0]) if expression.kind == "binary" else expression


def _assigned(code: str, target: Expression, value: Expression, sign: str) -> Expression:
    if target.word != ",":
        return Expression("assignment", code, (target, value), sign)
    is_paired = value.word == "," and len(value.parts) == len(target.parts)
    values = value.parts if is_paired else [Expression("other", code, (value,))] * len(target.parts)
    return Expression("together", code, tuple(map(assignment, target.parts, values)))


def _bound_in(node: Node) -> frozenset[str]:
    if node.type.startswith("lambda"):
        binders = [node.child_by_field_name("parameters") or node.child_by_field_name("declarator")]
    else:
        clauses = (one for one in node.named_children if one.type == "for_in_clause")
        binders = [one.child_by_field_name("left") for one in clauses]
    names = (one for binder in binders if binder for one in walk(binder))
    return frozenset(text_of(one) for one in names if one.type == "identifier")
