"""Edits within an expression: an operator, a bound, a constant, a variable."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from grader.languages.source import (
    ANY,
    NUMERIC,
    TRUTH,
    WHOLE,
    Edit,
    Rewrite,
    Source,
    SourceVariable,
    replacing,
)
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    COMPARISONS,
    DECLARATORS,
    LOOPS,
    NUMBERS,
    STATEMENTS,
    STRINGS,
    SUBSCRIPTS,
    around,
    children,
    condition_of,
    own_nodes,
)

_BOUNDARIES = ({"<", "<="}, {">", ">="})
_OPPOSITES = ({"<", ">"}, {"<=", ">="}, {"==", "!="})
_UPDATES = ("=", "+=", "-=", "*=")
_HOLDS_A_VALUE = {
    *ASSIGNMENTS,
    *SUBSCRIPTS,
    "return_statement",
    "argument_list",
    *DECLARATORS,
    "slice",
    "subscript_argument_list",
}
_KEEPS_A_VALUE = {*ASSIGNMENTS, *DECLARATORS, "return_statement"}
_SIZED = {"array_declarator"}
_MAX_CHARACTERS = 400


def expression_edits(source: Source, statement: Node) -> Iterator[Edit]:
    test = condition_of(statement)
    for node in own_nodes(statement):
        # An array's size has an edit of its own.
        if node.end_byte - node.start_byte > _MAX_CHARACTERS or around(node, _SIZED):
            continue
        rewrites = [*source.syntax.rewrites(source, node), *_rewrites(source, node)]
        if node == test:
            rewrites.append(
                Rewrite("condition", source.syntax.negation.format(source.of(node)), 0.4)
            )
        for kind, text, weight in rewrites:
            yield Edit(source, kind, node, (replacing(node, text),), weight)
    yield from _repeated(source, statement)


def sign_edits(source: Source, statement: Node) -> Iterator[Edit]:
    """Yields edits that drop the sign of a value which is stored or returned."""
    for node in own_nodes(statement):
        holder = node.parent
        if holder is None or holder.type not in _KEEPS_A_VALUE or children(holder)[-1] != node:
            continue
        is_worked_out = node.type in BINARY and node.end_byte - node.start_byte <= _MAX_CHARACTERS
        if is_worked_out and source.kind_of(node) in NUMERIC:
            # In C, the right function depends on the type and needs a header.
            shape = "({0}) < 0 ? -({0}) : ({0})" if source.syntax.declares_types else "abs({0})"
            yield Edit(source, "sign", node, (replacing(node, shape.format(source.of(node))),), 0.7)


def _repeated(source: Source, statement: Node) -> Iterator[Edit]:
    """Yields edits that replace one variable, or one `and` or `or`, all through a statement."""
    uses = defaultdict[str, list[Node]](list)
    joiners = source.syntax.operators[1]
    for node in own_nodes(statement):
        sign = source.operator(node) if node.type in BINARY else None
        if source.variable(node) or (sign and source.of(sign) in joiners):
            uses[source.of(sign or node)].append(sign or node)
    for text, nodes in uses.items():
        kind, others = (
            ("operator", joiners) if text in joiners else ("variable", _like(source, nodes[0]))
        )
        for other in others:
            if other != text and len(nodes) > 1:
                changes = tuple(replacing(one, other) for one in nodes)
                yield Edit(source, kind, nodes[0], changes, 0.45)


def _like(source: Source, node: Node) -> list[str]:
    """Returns the variables that could stand where a variable or a number does."""
    own, kind = source.variable(node), source.kind_of(node)
    return [
        name
        for name, one in source.visible(node).items()
        if (own and one.type == own.type) or one.kind == ANY or one.kind == kind != ""
        if _may_be_set(source, one, node)
    ]


def _may_be_set(source: Source, variable: SourceVariable, node: Node) -> bool:
    """Says whether a variable can have a value at a node, or is given one there."""
    parent = node.parent
    if not variable.is_unset or source.of(parent).startswith("&"):
        return True
    if parent and parent.type in ASSIGNMENTS and parent.child_by_field_name("left") == node:
        return True
    between = source.text[variable.node.end_byte : node.start_byte]
    return re.search(rf"\b{re.escape(variable.name)}\b", between) is not None


def _rewrites(source: Source, node: Node) -> Iterator[Rewrite]:
    text, parts = source.of(node), children(node)
    if node.type in BINARY and len(parts) == 2:
        yield from _of_operation(source, node, *parts)
    elif node.type in ASSIGNMENTS and len(parts) == 2 and source.kind_of(parts[0]) in NUMERIC:
        left, right = map(source.of, parts)
        others = (one for one in _UPDATES if one != source.of(source.operator(node)))
        yield from (Rewrite("operator", f"{left} {one} {right}", 0.5) for one in others)
        is_same_kind = source.kind_of(parts[0]) == source.kind_of(parts[1])
        if is_same_kind and parts[1].type in ("identifier", *SUBSCRIPTS):
            yield Rewrite("order", f"{right} = {left}", 0.45)
    elif node.type == "update_expression":
        yield Rewrite("operator", text.translate(str.maketrans("+-", "-+")), 0.6)
    elif node.type in ("not_operator", "unary_expression", "unary_operator") and parts:
        yield Rewrite("operator", source.of(parts[0]), 0.5)
    elif node.type in ("true", "false"):
        other = "false" if node.type == "true" else "true"
        yield Rewrite("constant", other.title() if text.istitle() else other, 0.6)
    elif node.type in NUMBERS:
        yield from _of_number(source, text)
        statement = around(node, STATEMENTS)
        is_a_bound = statement is not None and statement.type in LOOPS and text not in ("0", "1")
        for name in _like(source, node):
            yield Rewrite("not-constant", name, 0.33)
            if is_a_bound:
                yield from (Rewrite("not-constant", f"({name} {sign} 1)", 0.3) for sign in "+-")
    elif node.type == "argument_list":
        for a, b in itertools.pairwise(parts):
            swapped = replacing(a, source.of(b)), replacing(b, source.of(a))
            if source.type_of(a) == source.type_of(b) and not {a.type, b.type} & STRINGS:
                yield Rewrite("order", source.changed(swapped, node), 0.55)
    elif node.type in SUBSCRIPTS and parts[0].type in SUBSCRIPTS:
        whole, row = source.of(children(parts[0])[0]), source.of(children(parts[0])[-1])
        indexes = (f"[{one.strip('[]')}]" for one in (source.of(parts[-1]), row))
        if "[" not in (row + source.of(parts[-1])).replace("][", "").strip("[]"):
            yield Rewrite("order", whole + "".join(indexes), 0.7)
    elif source.variable(node):
        yield from (Rewrite("variable", name, 0.45) for name in _like(source, node))
    if _may_be_off_by_one(source, node):
        is_whole = (
            node.type not in BINARY or node.parent is None or node.parent.type in _HOLDS_A_VALUE
        )
        weight = 0.55 if is_whole else 0.5
        if _ends_a_range(source, node):  # As common as < for <=.
            weight = 0.9
        yield from (Rewrite("bound", f"{text} {sign} 1", weight) for sign in "+-")


def _ends_a_range(source: Source, node: Node) -> bool:
    given = node.parent
    if given is None or given.type != "argument_list":
        return False
    return source.of(given.prev_sibling) == "range" and children(given)[:2][-1] == node


def _may_be_off_by_one(source: Source, node: Node) -> bool:
    parent = node.parent
    if parent is None or node.type in NUMBERS or node.type.endswith(("declarator", "slice")):
        return False
    is_compared = parent.type in BINARY and source.of(source.operator(parent)) in COMPARISONS
    is_target = (
        parent.type in (*ASSIGNMENTS, *SUBSCRIPTS, *DECLARATORS) and children(parent)[0] == node
    )
    is_a_value = is_compared or (parent.type in _HOLDS_A_VALUE and not is_target)
    return is_a_value and source.kind_of(node) in (WHOLE, ANY)


def _of_operation(source: Source, node: Node, left: Node, right: Node) -> Iterator[Rewrite]:
    a, b = source.of(left), source.of(right)
    sign = source.text[left.end_byte : right.start_byte].strip()
    kinds = {source.kind_of(left), source.kind_of(right)}
    is_numeric = kinds <= {*NUMERIC}
    for other in (one for one in COMPARISONS if sign in COMPARISONS and one != sign):
        pair = {sign, other}
        if is_numeric or pair == {"==", "!="} or sign not in ("==", "!="):
            if pair in _BOUNDARIES:
                weight = 1.0
            elif pair in _OPPOSITES:
                weight = 0.7
            else:
                weight = 0.55
            yield Rewrite("comparison", f"{a} {other} {b}", weight)
    for group in (group for group in source.syntax.operators if sign in group):
        is_arithmetic = "+" in group
        if is_arithmetic and not is_numeric:
            continue
        for other in (one for one in group if one != sign):
            if other != "%" or kinds <= {WHOLE, ANY}:
                yield Rewrite("operator", f"{a} {other} {b}", 0.55 if is_arithmetic else 0.8)
        is_by_one = b == "1" and sign in ("+", "-")
        if is_by_one:
            kind = "bound"
        elif is_arithmetic:
            kind = "term"
        else:
            kind = "condition"
        yield Rewrite(kind, a, 0.8 if is_by_one else 0.4)
        yield Rewrite(kind, b, 0.35)
        yield from _regrouped(source, sign, left, right)
    if is_numeric and sign in ("-", "/", "//", "%"):
        yield Rewrite("order", f"{b} {sign} {a}", 0.6)
    compared = source.of(source.operator(left)) if left.type in BINARY else ""
    lacks_a_side = right.type not in BINARY and source.kind_of(right) != TRUTH
    if sign in source.syntax.operators[1] and compared in ("==", "!=") and lacks_a_side:
        yield Rewrite("chain", f"{a} {sign} {source.of(children(left)[0])} {compared} {b}", 0.9)


def _regrouped(source: Source, sign: str, left: Node, right: Node) -> Iterator[Rewrite]:
    """Yields the operation with brackets where the writer may have meant them."""
    for inner in (one for one in (left, right) if one.type in BINARY and len(children(one)) == 2):
        other, (x, y) = source.of(source.operator(inner)), map(source.of, children(inner))
        if any(sign in group and other in group for group in source.syntax.operators):
            first, second = (
                f"{x} {other} ({y} {sign} {source.of(right)})",
                f"({source.of(left)} {sign} {x}) {other} {y}",
            )
            if "%" not in (sign, other):
                yield Rewrite("brackets", first if inner == left else second, 0.65)


def _of_number(source: Source, text: str) -> Iterator[Rewrite]:
    if text.isdigit() and len(text) < 10:
        number = int(text)
        near = {
            number + 1: 0.65,
            number - 1: 0.65,
            0: 0.5,
            1: 0.5,
            number * 10: 0.3,
            number // 10: 0.3,
        }
        for other, weight in near.items():
            yield Rewrite("constant", f"({other})" if other < 0 else str(other), weight)
    others = dict.fromkeys(source.of(one) for one in source.nodes if one.type in NUMBERS)
    for literal in [one for one in others if ("." in one) == ("." in text)][:4]:
        yield Rewrite("constant", literal, 0.25)
