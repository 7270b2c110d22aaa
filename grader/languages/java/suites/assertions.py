"""Tells from a failed assertion's source which value was the student's, and what code gave it."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.java.suites.source import JavaSource, name_of
from grader.results.findings import Comparison
from grader.source.tree import around, line_of, text_of, walk
from grader.text import shorten

_PAIRS = re.compile(r"assert(?:Array|Iterable)?Equals|assertSame")
_SINGLES = {"assertTrue": ("false", "true"), "assertFalse": ("true", "false")}
_SAID = re.compile(r"expected(?: same)?: ?<(.*)> (?:but was|was not): ?<(.*)>$", re.S)
_HAMCREST = re.compile(r"Expected: (?:is )?(.*)\n +but: was (.*)", re.S)
_MAX_CALL = 200


def method_at(source: JavaSource, line: int) -> Node | None:
    """Returns the outermost method that holds a line."""
    holding = (one for one in source.methods if line_of(one) <= line <= one.end_point[0] + 1)
    return min(holding, key=lambda one: one.start_byte, default=None)


def compared_at(
    source: JavaSource, line: int, message: str, values: tuple[str, str] | None
) -> Comparison | None:
    """Returns what the assertion on a line compared. `values` are JUnit's expected and actual."""
    calls = _assertions_at(source, line)
    if len(calls) != 1:
        return None
    call, said = calls[0], _SAID.search(message) or _HAMCREST.search(message)
    expected, actual = values or (said.groups() if said else ("", ""))
    listed = call.child_by_field_name("arguments")
    given = [one for one in (listed.named_children if listed else ()) if not one.is_extra]
    is_jupiter = any(one.startswith("org.junit.jupiter") for one in source.imports)
    name = name_of(call)
    if name == "assertThat" and given:
        return Comparison(_code_of(given[max(len(given) - 2, 0)]), actual, expected)
    if name in _SINGLES and given:
        return Comparison(_code_of(given[0 if is_jupiter else -1]), *_SINGLES[name])
    if not _PAIRS.fullmatch(name) or len(given) < 2:
        return None
    if not is_jupiter and (len(given) == 4 or (len(given) == 3 and not _is_tolerance(given))):
        given = given[1:]  # JUnit 4 takes a message first.
    first, second = given[:2]
    if _is_constant(second) and not _is_constant(first):
        first, second, expected, actual = second, first, actual, expected
    if name in ("assertArrayEquals", "assertIterableEquals"):  # The values are one element's.
        expected = actual = ""
    return Comparison(_code_of(second), actual, expected)


def definition_of(call: str, students: Sequence[JavaSource]) -> tuple[str, int] | None:
    """Returns the file and line of the student's method that some code calls, if it calls just one."""
    names = set(re.findall(r"([\w$]+)\s*\(", call))
    found = [
        (source.path, line_of(method.child_by_field_name("name") or method))
        for source in students
        if names & source.words
        for method in source.methods
        if name_of(method) in names
    ]
    return found[0] if len(found) == 1 else None


def _assertions_at(source: JavaSource, line: int) -> list[Node]:
    method = method_at(source, line)
    if method is None:
        return []
    found = []
    for node in walk(method):
        if node.type == "method_invocation" and name_of(node).startswith("assert"):
            chain = [node]
            while (above := chain[-1].parent) and above.type == "method_invocation":
                chain.append(above)
            if line_of(node) <= line <= chain[-1].end_point[0] + 1:
                found.append(node)
    return [one for one in found if name_of(one) != "assertAll"]


def _is_tolerance(given: Sequence[Node]) -> bool:
    """Says whether the last of three arguments is a tolerance, so that the first is no message."""
    return not any(one.type == "string_literal" for one in walk(_value_of(given[0]))) and (
        given[2].type.endswith("_literal") or text_of(given[2]).isupper()
    )


def _is_constant(node: Node) -> bool:
    kinds = {one.type for one in walk(_value_of(node))}
    return not kinds & {"identifier", "object_creation_expression"}


def _code_of(node: Node) -> str:
    value = _value_of(node)
    is_call = value.type == "method_invocation"
    return shorten(re.sub(r"\s*\n\s*", " ", text_of(value if is_call else node)), _MAX_CALL)


def _value_of(node: Node) -> Node:
    """Returns what a local variable was set to, if that was only once; or else the node."""
    method = around(node, {"method_declaration"})
    if node.type != "identifier" or method is None:
        return node
    setters = [
        one
        for one in walk(method)
        if one.type in ("variable_declarator", "assignment_expression", "update_expression")
        and text_of(one.named_children[0]) == text_of(node)
    ]
    return (setters[0].child_by_field_name("value") if len(setters) == 1 else None) or node
