"""Ways through a tree-sitter syntax tree, and the names of its nodes.

The tree-sitter grammars of our languages use no name in two senses, so one set of names serves all.
"""

from collections.abc import Iterator

from tree_sitter import Node

from grader.text import decode

FUNCTIONS = {"function_definition", "method_declaration", "constructor_declaration"}
BLOCKS = {"compound_statement", "block", "constructor_body", "module"}
SEQUENCES = {*BLOCKS, "case_statement", "switch_block_statement_group"}
DECLARATIONS = {"declaration", "local_variable_declaration"}
JUMPS = {f"{word}_statement" for word in ("return", "break", "continue", "throw", "raise")}
SIMPLE = {*JUMPS, *(f"{word}_statement" for word in ("expression", "pass", "assert", "delete"))}
LOOPS = {"for_range_loop", *(f"{w}_statement" for w in ("while", "do", "for", "enhanced_for"))}
BRANCHES = {"if_statement", "elif_clause", "switch_statement", "switch_expression"}
STATEMENTS = {*SIMPLE, *DECLARATIONS, *LOOPS, *BRANCHES, "with_statement"}
BINARY = {"binary_expression", "binary_operator", "boolean_operator", "comparison_operator"}
ASSIGNMENTS = {"assignment_expression", "assignment", "augmented_assignment"}
DECLARATORS = {"init_declarator", "variable_declarator"}
CALLS = {"call_expression", "method_invocation", "call"}
SUBSCRIPTS = {"subscript_expression", "array_access", "subscript"}
FIELDS = {"field_expression", "attribute", "field_access"}
NUMBERS = {
    "number_literal",
    "integer",
    "float",
    "decimal_integer_literal",
    "decimal_floating_point_literal",
}
LETTERS = {"char_literal", "character_literal"}
STRINGS = {"string_literal", "string"}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

_BRACKETS = ("parenthesized_expression", "condition_clause")


def text_of(node: Node | None) -> str:
    return decode(node.text or b"") if node else ""


def walk(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.named_children)


def above(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def around(node: Node, types: set[str]) -> Node | None:
    """Returns the nearest node above this one that is of one of the types."""
    return next((one for one in above(node) if one.type in types), None)


def bare(node: Node) -> Node:
    """Returns the expression without the brackets around it."""
    while node.type in _BRACKETS and len(parts := children(node)) == 1:
        node = parts[0]
    return node


def children(node: Node) -> list[Node]:
    return [one for one in node.named_children if not one.type.endswith("comment")]


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def is_in_sequence(statement: Node) -> bool:
    return statement.parent is not None and statement.parent.type in SEQUENCES


def condition_of(statement: Node) -> Node | None:
    """Returns the condition of an `if` or a loop, unless it declares something."""
    found = None if "switch" in statement.type else statement.child_by_field_name("condition")
    found = found and bare(found)
    return None if found is None or found.type in (*_BRACKETS, *DECLARATIONS) else found


def heads_of(statement: Node) -> list[Node]:
    """Returns the parts that are the statement's own, and not those of the statements within it."""
    if statement.type in SIMPLE or statement.type in DECLARATIONS:
        return children(statement)
    bodies = [statement.children_by_field_name(f) for f in ("body", "consequence", "alternative")]
    return [one for one in children(statement) if not any(one in some for some in bodies)]


def own_nodes(statement: Node) -> Iterator[Node]:
    """Yields every node of a statement, but for those of the statements within it."""
    for head in heads_of(statement):
        yield from walk(head)


def items_of(loop: Node) -> Node | None:
    """Returns what a loop goes through, if it takes each item in turn."""
    return loop.child_by_field_name("right") or loop.child_by_field_name("value")
