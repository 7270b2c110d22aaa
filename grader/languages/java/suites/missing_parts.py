"""Takes out of a suite what does not compile with a program, so that the other tests can run."""

import json
import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from grader.languages.java.messages import JavacError
from grader.languages.java.suites.source import (
    TYPES,
    JavaSource,
    annotations_of,
    name_of,
    simple_name,
    span_of,
)
from grader.languages.java.suites.written_tests import TEST_MARKS
from grader.source.tree import above, around, text_of, walk

_STAND_IN = b"{ throw new grader_junit.Watch.Missing(%s); }"
_WITH_BODIES = {"method_declaration", "constructor_declaration"}
_HOLDERS = {"program", "class_body", "interface_body"}
_FIELDS = ("field_declaration", "constant_declaration")
_LOCALS = ("variable_declarator", "formal_parameter", "enhanced_for_statement")
_SETS_OR_CALLS = re.compile(r"(?:this\s*\.\s*)?([\w$]+)\s*[=.]")


def without_errors(
    source: JavaSource, errors: Sequence[tuple[JavacError, str]], removed: dict[str, str]
) -> JavaSource:
    """Returns the source without the parts that have these errors, each given with its reason.

    A method's body is made to fail. Anything else is removed, along with what names it: the name
    could come to mean something else. `removed` gains the reasons, by those names.
    """
    changes: dict[Node, bytes] = {}
    waiting = [(_node_at(source, error), reason) for error, reason in errors]
    uses = _uses_in(source)
    for node, reason in waiting:
        part = _part_for(node)
        if part in changes:
            continue
        is_body = part.type in ("block", "constructor_body")
        changes[part] = _STAND_IN % json.dumps(reason).encode() if is_body else b""
        for name in _names_of(part):
            removed.setdefault(name, reason)
            waiting += [(one, reason) for one in uses.get(name, ()) if _may_mean(one, part)]
    return source.replaced((span_of(part), new) for part, new in changes.items())


def _node_at(source: JavaSource, error: JavacError) -> Node:
    lines = source.data.split(b"\n")
    before = b"".join(lines[error.line - 1 : error.line]).decode()[: error.column].encode()
    at = sum(len(line) + 1 for line in lines[: error.line - 1]) + len(before)
    return source.tree.descendant_for_byte_range(at, at + 1) or source.tree


def _uses_in(source: JavaSource) -> Mapping[str, list[Node]]:
    """Returns the places of each name, but for those where it is some other object's member."""
    uses: dict[str, list[Node]] = {}
    for node in walk(source.tree):
        if node.type in ("identifier", "type_identifier"):
            before = node.prev_sibling
            if before is None or before.type != "." or text_of(before.prev_sibling) == "this":
                uses.setdefault(text_of(node), []).append(node)
    return uses


def _may_mean(use: Node, part: Node) -> bool:
    """Says whether a name may stand for what a part declares or sets."""
    if part.type == "method_declaration":
        return False  # Javac tells it from its overloads.
    if part.type not in (*_FIELDS, "expression_statement"):
        return True
    owner = around(part, _HOLDERS)
    if use.next_sibling and use.next_sibling.type in ("argument_list", "formal_parameters"):
        return False
    method = around(use, _WITH_BODIES)
    declared = (name_of(one) for one in (walk(method) if method else ()) if one.type in _LOCALS)
    return any(one == owner for one in above(use)) and text_of(use) not in declared


def _part_for(node: Node) -> Node:
    """Returns the least that must go with a node, if no test is to pass for want of it."""
    chain = [node, *above(node)]
    bodies = [
        one
        for one in chain
        if one.parent
        and one.parent.type in _WITH_BODIES
        and one == one.parent.child_by_field_name("body")
        and b"grader_junit.Watch.Missing" not in (one.text or b"")
    ]
    if bodies:
        statement = chain[max(chain.index(bodies[-1]) - 1, 0)]
        return statement if _field_set_up_by(statement) else bodies[-1]
    for one in chain:
        if one.parent and one.parent.type in _HOLDERS and _can_go(one):
            return one
    return chain[-1]


def _field_set_up_by(statement: Node) -> str:
    """Returns the field that a line of a set-up makes or fills, such as `till = new Till();`.

    Such a line goes with the field and its users, so that the other tests keep their set-up.
    """
    method = statement.parent.parent if statement.parent else None
    if statement.type != "expression_statement" or method is None or method.parent is None:
        return ""
    marks = (simple_name(name_of(one)) for one in annotations_of(method))
    if name_of(method) != "setUp" and not any(one.startswith("Before") for one in marks):
        return ""
    start = _SETS_OR_CALLS.match(text_of(statement))
    fields = (one for one in method.parent.children if one.type in _FIELDS)
    return start[1] if start and any(start[1] in _names_of(one) for one in fields) else ""


def _can_go(member: Node) -> bool:
    """Says whether a member acts only where it is named, unlike a set-up or a rule."""
    if member.type in TYPES or member.type == "import_declaration":
        return True
    marks = {simple_name(name_of(one)) for one in annotations_of(member)} - {"SuppressWarnings"}
    is_member = member.type == "method_declaration" or member.type in _FIELDS
    return is_member and (not marks or bool(marks & TEST_MARKS))


def _names_of(part: Node) -> list[str]:
    if part.type == "import_declaration":
        return [simple_name(text_of(part).rstrip("; "))]
    if part.type in _FIELDS:
        return [name_of(one) for one in part.children_by_field_name("declarator")]
    if part.type == "expression_statement":
        return [_field_set_up_by(part)]
    if part.type == "program":
        return [name_of(one) for one in part.named_children if one.type in TYPES]
    return [name_of(part)] if name_of(part) else []
