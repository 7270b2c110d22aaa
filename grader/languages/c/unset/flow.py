"""Follows one variable through its scope, up to where it is surely set."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.c.nodes import callee_of, raw_text
from grader.languages.c.unset.variables import UnsetVariable
from grader.languages.source import kind_of_type
from grader.source.tree import JUMPS, around, children, walk

_SCOPES = {"compound_statement", "for_statement", "if_statement", "switch_statement"}
_LOOPS = ("while_statement", "for_statement", "for_range_loop")
_LEAVE_A_ROUND = ("break_statement", "continue_statement")
# Each part of these is always reached, and in the order in which it is written.
_IN_ORDER = (
    *("compound_statement", "expression_statement", "declaration", "init_declarator"),
    *("parenthesized_expression", "comma_expression", "unary_expression"),
    *("condition_clause", "else_clause", "labeled_statement"),
)


class VariableFlow:
    def __init__(self, variable: UnsetVariable, is_set_by_input: bool) -> None:
        """With `is_set_by_input`, each `scanf` or `cin >>` into the variable is taken to succeed."""
        self._variable, self._is_set_by_input = variable, is_set_by_input
        self._name = variable.name.encode("latin-1")
        self._is_used_unset = False

    def may_use_it_unset(self) -> bool:
        scope = around(self._variable.declaration, _SCOPES)
        try:
            self._sets(scope)
        except RecursionError:
            return True
        return self._is_used_unset

    def _sets(self, node: Node | None) -> bool:
        """Whether every way through the node sets it. Notes each use that may come before that."""
        if node is None or node.end_byte <= self._variable.declarator.end_byte:
            return False
        if self._name not in (node.text or b""):
            return False
        field = node.child_by_field_name
        if node.type == "identifier":
            self._is_used_unset |= node.text == self._name
            return False
        if self._is_target_of(node):
            if node.type == "assignment_expression":
                self._sets(field("right"))
            return True
        if node.type == "assignment_expression":
            return self._sets(field("right")) or self._sets(field("left"))
        if node.type == "binary_expression":
            is_optional = raw_text(field("operator")) in ("&&", "||", "and", "or")
            return self._sets(field("left")) or (self._sets(field("right")) and not is_optional)
        if node.type == "if_statement":
            if self._sets(field("condition")):
                return True
            branches = field("consequence"), field("alternative")
            outcomes = [self._sets(one) or _leaves(one) for one in branches]
            return all(outcomes)
        if node.type in _LOOPS:
            if self._sets(field("initializer")) or self._sets(field("condition")):
                return True
            for name in ("right", "body", "update"):
                self._sets(field(name))
            return False
        if node.type == "do_statement":
            can_leave = any(one.type in _LEAVE_A_ROUND for one in walk(node))
            is_set = self._sets(field("body")) and not can_leave
            return is_set or (self._sets(field("condition")) and not can_leave)
        if node.type == "case_statement":
            self._one_sets(children(node))
            return False  # Another case may be taken.
        if node.type in _IN_ORDER:
            return self._one_sets(children(node))
        for part in children(node):
            self._sets(part)
        return False

    def _one_sets(self, parts: Sequence[Node]) -> bool:
        """Whether one of these parts sets it. Those after that one are not looked at."""
        return any(map(self._sets, parts))

    def _is_target_of(self, node: Node) -> bool:
        """Whether the node is an assignment to it, or a reading of it from the standard input."""
        name, field = self._variable.name, node.child_by_field_name
        if node.type == "assignment_expression":
            return raw_text(field("left")) == name and raw_text(field("operator")) == "="
        is_scalar = self._variable.declarator.type == "identifier"
        if not (self._is_set_by_input and is_scalar and kind_of_type(self._variable.type)):
            return False
        if node.type == "call_expression" and callee_of(node) == "scanf":
            return re.search(rf",\s*&\s*{re.escape(name)}\s*[,)]", raw_text(node)) is not None
        is_extraction = node.type == "binary_expression" and raw_text(field("right")) == name
        return is_extraction and bool(
            re.fullmatch(r"(?:std::)?cin(?:\s*>>\s*\w+)+", raw_text(node))
        )


def _leaves(branch: Node | None) -> bool:
    """Whether a branch ends in a jump, and so never reaches the statement after its `if`."""
    while branch and branch.type in ("compound_statement", "else_clause") and children(branch):
        branch = children(branch)[-1]
    return branch is not None and branch.type in JUMPS
