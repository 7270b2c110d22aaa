"""Questions about a syntax tree that several finders ask."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.history.expressions import quoted_code
from grader.languages.source import Source, SourceVariable
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    DECLARATORS,
    FIELDS,
    FUNCTIONS,
    SUBSCRIPTS,
    around,
    bare,
    children,
    text_of,
    walk,
)

STORES = {*ASSIGNMENTS, *DECLARATORS}
PLACES = {"identifier", *SUBSCRIPTS, *FIELDS}
"""Expressions that name where a value is kept."""

_SIGNS = {"and": "&&", "or": "||"}


def quoted(node: Node) -> str:
    return quoted_code(text_of(bare(node)))


def sign_of(node: Node) -> str:
    """Returns the operator of an expression, with `and` and `or` as C writes them."""
    sign = " ".join(text_of(one) for one in node.children if not one.is_named)
    return _SIGNS.get(sign, sign)


def operands(node: Node, *signs: str) -> tuple[Node, Node] | None:
    """Returns the two sides of an operation, if its operator is one of the signs."""
    parts = children(node)
    if node.type in BINARY and len(parts) == 2 and sign_of(node) in signs:
        return parts[0], parts[1]
    return None


def is_address(node: Node) -> bool:
    return node.type == "pointer_expression" and sign_of(node) == "&"


def user_of(node: Node) -> Node:
    """Returns the node that takes an expression's value, past any brackets."""
    while node.parent and node.parent.type == "parenthesized_expression":
        node = node.parent
    return node.parent or node


def sides(store: Node) -> tuple[Node, Node] | None:
    """Returns the target and the value of an assignment, or of a declarator that has a value."""
    parts = children(store)
    if store.type not in STORES or len(parts) < 2:
        return None
    if store.type in DECLARATORS:
        value = store.child_by_field_name("value")
        return value and (next(one for one in walk(store) if one.type == "identifier"), value)
    return bare(parts[0]), parts[-1]


def called(node: Node) -> str:
    """Returns the name of the function or method that a node calls; empty if it is no call."""
    if node.type not in CALLS:
        return ""
    name = node.child_by_field_name("function") or node.child_by_field_name("name")
    return text_of(name).rpartition(".")[2].rpartition("::")[2].strip()


def receiver(call: Node) -> Node | None:
    function = call.child_by_field_name("function")
    if function and function.type in FIELDS:
        return children(function)[0]
    return call.child_by_field_name("object")


def arguments(call: Node) -> list[Node]:
    given = call.child_by_field_name("arguments")
    return children(given) if given else []


def index_of(subscript: Node) -> Node:
    index = children(subscript)[-1]
    return children(index)[0] if index.type == "subscript_argument_list" else index


def names_in(node: Node) -> set[str]:
    return {text_of(one) for one in walk(node) if one.type == "identifier"}


def root_of(node: Node) -> str:
    """Returns the first name in an expression, such as `a` for `&a[i]`."""
    return next((text_of(one) for one in walk(node) if one.type == "identifier"), "")


def is_target(node: Node) -> bool:
    """Says whether a plain `=` stores in it, so that its old value is not read."""
    user = user_of(node)
    pair = sides(user)
    return pair is not None and pair[0] == node and sign_of(user) == "="


def uses(source: Source, variable: SourceVariable) -> Iterator[Node]:
    for one in walk(variable.scope):
        if source.of(one) == variable.name and source.variable(one) == variable:
            yield one


def function_named(source: Source, name: str) -> Node | None:
    found = [one for one in source.functions if source.name_of(one) == name]
    return found[0] if len(found) == 1 else None


def parameters(source: Source, function: Node) -> list[SourceVariable]:
    return [one for one in source.variables if one.is_parameter and one.scope == function]


def destination_type(source: Source, node: Node) -> str:
    """Returns the declared type of what an expression is stored in, passed to or returned as."""
    user = user_of(node)
    if (pair := sides(user)) and bare(pair[1]) == bare(node):
        return type_of(source, pair[0])
    if user.type == "return_statement" and (function := around(user, FUNCTIONS)):
        return source.syntax.result_type(source, function)
    if user.parent and (function := function_named(source, called(user.parent))):
        pairs = zip(arguments(user.parent), parameters(source, function), strict=False)
        return next((one.type for given, one in pairs if bare(given) == bare(node)), "")
    return ""


def type_of(source: Source, node: Node) -> str:
    """Returns the declared type of a variable, an item, a field or a call; empty if not known."""
    node = bare(node)
    parts = children(node)
    if node.type == "identifier":
        found = source.visible(node).get(text_of(node))
        is_declared_here = (one for one in source.variables if one.node == node.parent)
        found = next(is_declared_here, found) if is_target(node) else found
        return found.type if found else ""
    if node.type in FIELDS:
        fields = (o for o in source.variables if o.scope.type.endswith(("_list", "class_body")))
        types = {one.type for one in fields if one.name == text_of(parts[-1])}
        return types.pop() if len(types) == 1 else ""
    if node.type in SUBSCRIPTS or (node.type == "pointer_expression" and sign_of(node) == "*"):
        whole = type_of(source, parts[0])
        item = whole.removesuffix("[]") if "[" in whole else whole.removesuffix("*")
        return item if item != whole else whole.partition("<")[2].removesuffix(">")
    if node.type == "pointer_expression":
        return (inner := type_of(source, parts[0])) and f"{inner}*"
    if node.type in CALLS:
        function = function_named(source, called(node))
        return source.syntax.result_type(source, function) if function else ""
    return source.type_of(node)
