"""Says whether a whole program may use anything before it is set."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.c.nodes import nodes_of, raw_text
from grader.languages.c.unset.constructors import Classes
from grader.languages.c.unset.flow import VariableFlow
from grader.languages.c.unset.variables import UnsetVariable, unset_locals
from grader.languages.source import REAL, WHOLE, kind_of_type
from grader.source.tree import above, around, children

_ALLOCATORS = re.compile(rb"\b(?:(?:m|re|aligned_)alloc(?:array)?|posix_memalign|alloca|new)\b")
_NUMBER_FITS = {WHOLE: re.compile(rb"[-+]?\d+"), REAL: re.compile(rb"[-+]?\d+(?:\.\d*)?")}


class GivenInput(NamedTuple):
    """What the tests give a program to read."""

    words: Collection[bytes]
    fewest_words: float
    """In any input that comes to an end."""


def may_use_unset(trees: Sequence[Node], given: GivenInput) -> bool:
    """Whether a program, whose files are these trees, may use anything before it is set."""
    nodes = [node for tree in trees for node in nodes_of(tree)]
    macros = b" ".join(node.text or b"" for node in nodes if node.type == "preproc_arg")
    if any(tree.has_error for tree in trees) or _ALLOCATORS.search(macros):
        return True
    if any(map(_allocates, nodes)):
        return True
    classes = Classes(nodes)
    if classes.has_incomplete_constructor:
        return True
    variables = [one for tree in trees for one in unset_locals(tree) if not classes.sets(one)]
    can_skip = any(map(_may_skip_code, nodes))
    for variable in variables:
        if can_skip or re.search(rb"\b%s\b" % re.escape(variable.name.encode("latin-1")), macros):
            return True
        has_input = given.fewest_words >= len(variables) and _can_hold_all(variable, given.words)
        if VariableFlow(variable, is_set_by_input=has_input).may_use_it_unset():
            return True
    return False


def _can_hold_all(variable: UnsetVariable, words: Collection[bytes]) -> bool:
    """Whether reading any of these words into the variable succeeds."""
    number = _NUMBER_FITS.get(kind_of_type(variable.type))
    return number is None or all(map(number.fullmatch, words))


def is_all_that_can_be_unset(variables: Collection[UnsetVariable], tree: Node) -> bool:
    """Whether preprocessed C sets all else on its stack before using it, whatever it reads."""
    if tree.has_error or any(map(_is_beyond_following, nodes_of(tree))):
        return False
    others = (one for one in unset_locals(tree) if one not in variables)
    return not any(VariableFlow(one, is_set_by_input=False).may_use_it_unset() for one in others)


def _is_beyond_following(node: Node) -> bool:
    """Whether the node may leave something unset in a way that `VariableFlow` does not see."""
    if node.type in ("parenthesized_declarator", "attributed_declarator"):
        return around(node, {"compound_statement"}) is not None
    if node.type == "identifier":
        return raw_text(node).removeprefix("__builtin_") == "alloca"
    return _may_skip_code(node)


def _may_skip_code(node: Node) -> bool:
    """Whether the node is a `goto`, other than one back to a label in a block around it, which only loops."""
    if node.type != "goto_statement":
        return False
    label = raw_text(node.child_by_field_name("label"))
    for block in above(node):
        if block.type in ("function_definition", "lambda_expression"):
            break
        if block.type != "compound_statement":
            continue
        for one in children(block):
            if one.type == "labeled_statement" and label == raw_text(one.children[0]):
                return one.start_byte > node.start_byte
    return True


def _allocates(node: Node) -> bool:
    if node.type == "identifier":
        return bool(_ALLOCATORS.fullmatch(node.text or b""))
    return node.type == "new_expression"
