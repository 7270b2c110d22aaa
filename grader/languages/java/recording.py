"""Writes the calls of runtime/Recorder.java into the copy of a program that can be recorded.

A condition is never wrapped in a call, since javac draws conclusions from it about variables and
patterns. The branch that it chooses says instead that it passed. As in Python, a lambda is a part of
the statement that calls it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.java.grammar import TYPE_DECLARATIONS
from grader.languages.probes import Recorder, Wrapping
from grader.languages.sites import Site
from grader.languages.source import Source
from grader.languages.value_log import read_events
from grader.source.tree import (
    FUNCTIONS,
    LOOPS,
    above,
    around,
    children,
    condition_of,
    heads_of,
    is_in_sequence,
    walk,
)

_R = "grader.Recorder."
_OWNERS = {*FUNCTIONS, "lambda_expression", "class_body"}
_ZEROS = {"boolean_type": "false", "integral_type": "0", "floating_point_type": "0"}


def recorder_for(sites: Sequence[Site]) -> Recorder:
    wrappings: dict[Source, list[Wrapping]] = {site.source: [] for site in sites}
    numbers = defaultdict[tuple[Source, Node | None], dict[Node, int]](dict)
    for number, site in enumerate(sites, 1):
        if not site.is_round:
            numbers[site.source, around(site.statement, _OWNERS)][site.statement] = number
    for (source, owner), own in numbers.items():
        if owner and owner.type in FUNCTIONS:
            wrappings[source] += _Method(source, owner, own).wrappings()
    return Recorder("", wrappings, read_events)


class _Method:
    def __init__(self, source: Source, node: Node, numbers: dict[Node, int]) -> None:
        self._source, self._node = source, node
        body = node.children[-1]
        # Nothing that uses `this` may come before a constructor's call of another.
        calls = [one for one in body.children if one.type == "explicit_constructor_invocation"]
        self._opening, self._closing = (calls or body.children)[0], body.children[-1]
        self._last = children(body)[-1]
        start = self._opening.end_byte
        self._numbers = {one: n for one, n in numbers.items() if one.start_byte >= start}
        self._locals = [one for one in source.variables if around(one.node, _OWNERS) == node]
        self._result = node.child_by_field_name("type")
        if source.of(self._result) == "void":
            self._result = None

    def wrappings(self) -> Iterator[Wrapping]:
        if not self._numbers:
            return
        yield from self._entering_and_leaving()
        for statement, number in self._numbers.items():
            yield from self._of_statement(statement, number)
        for node in walk(self._node):
            if node.type == "catch_clause" and around(node, _OWNERS) == self._node:
                yield Wrapping(node.children[-1].children[0], "", f"{_R}interrupted();")

    def _entering_and_leaving(self) -> Iterator[Wrapping]:
        source, node = self._source, self._node
        modifiers = [
            m.type for one in node.children if one.type == "modifiers" for m in one.children
        ]
        owner = "null" if "static" in modifiers else "this"
        types = (
            one.child_by_field_name("name") for one in source.nodes if one.type in TYPE_DECLARATIONS
        )
        # A compact source file's class is named after the file.
        names = " ".join([source.name.rpartition("/")[2].partition(".")[0], *map(source.of, types)])
        start = f' if ({_R}on) {_R}entered("{source.name_of(node)}", {owner}, "{names}");'
        result = "false, null"
        if self._result:
            declared = source.of(self._result) + source.of(node.child_by_field_name("dimensions"))
            zero = "null" if "[" in declared else _ZEROS.get(self._result.type, "null")
            start, result = f"{start} {declared} grader$result = {zero};", "true, grader$result"
        yield Wrapping(self._opening, "", f"{start} try {{ ")
        yield Wrapping(
            self._closing,
            f"}} catch (java.lang.Throwable grader$t) {{ {_R}threw(); throw grader$t; }}"
            f" finally {{ if ({_R}on) {_R}left({result}); }}",
        )
        # No step follows the last statement, to see what it did.
        if self._last.type.endswith("declaration"):
            yield Wrapping(self._last, "", self._seeing(self._last.end_byte))
        elif self._last.type != "return_statement":
            seeing = self._seeing(self._last.start_byte)
            yield Wrapping(self._last, "try { ", f" }} finally {{{seeing}}}")

    def _of_statement(self, statement: Node, number: int) -> Iterator[Wrapping]:
        whole = statement
        while whole.parent and whole.parent.type == "labeled_statement":
            whole = whole.parent
        heads = heads_of(statement)
        if statement.type in LOOPS:
            heads = statement.children_by_field_name("init")
        is_test = statement.type == "if_statement"
        probe = f"if ({self._step(number, is_test, statement.start_byte, heads)}); "
        after = ""
        if statement.type == "enhanced_for_statement":
            breaks = [n for one, n in self._numbers.items() if _breaks_out_of(one, statement)]
            unbroken = "".join(f"{_R}site() != {n} && " for n in breaks)
            ended = self._step(number + 1, True, statement.start_byte, [])
            after = f" if ({_R}on && {unbroken}{ended});"
        braces = ("", "") if is_in_sequence(whole) else ("{ ", " }")
        yield Wrapping(whole, braces[0] + probe, after + braces[1])
        if is_test and (chosen := statement.child_by_field_name("consequence")):
            yield Wrapping(chosen, f"{{ {_R}passed(); ", " }")
        elif statement.type in LOOPS:
            yield from self._of_loop(statement, number)
        elif statement.type == "return_statement" and self._result:
            yield Wrapping(children(statement)[0], " grader$result = (", ")")

    def _of_loop(self, loop: Node, number: int) -> Iterator[Wrapping]:
        test, body = condition_of(loop), loop.child_by_field_name("body")
        assert body
        if updates := loop.children_by_field_name("update"):
            step = self._step(number, False, updates[0].start_byte, updates)
            yield Wrapping(updates[0], f"{_R}idle({step}), ")
        start = ""
        if test and self._source.of(test) != "true":
            step = self._step(number + 1, True, test.start_byte, [test])
            yield Wrapping(test, f"({step} || true) && (", ")")
        else:
            at = body.start_byte if loop.type == "for_statement" else loop.start_byte
            start = f"if ({self._step(number + 1, True, at, [])}); "
        yield Wrapping(body, f"{{ {start}{_R}passed(); ", " }")

    def _step(self, number: int, is_test: bool, at: int, parts: Sequence[Node]) -> str:
        given = f"{number}, {str(is_test).lower()}, {self._variables(at, parts)}"
        return f"{_R}on && {_R}at({given})"

    def _seeing(self, at: int) -> str:
        return f" if ({_R}on) {_R}sees({self._variables(at, [])}); "

    def _variables(self, at: int, parts: Sequence[Node]) -> str:
        """Returns the names and values of those that can be read at a place, before `parts` run."""
        source = self._source
        assigned = {
            source.of(one.child_by_field_name("left"))
            for part in parts
            for one in walk(part)
            if one.type == "assignment_expression"
        }
        marks = {}
        for one in self._locals:
            is_item = one.node.type == "enhanced_for_statement"
            since = one.node.children[-1].start_byte if is_item else one.node.end_byte
            has_value = is_item or one.is_parameter or one.node.child_by_field_name("value")
            if since <= at < one.scope.end_byte and (has_value or one.is_unset):
                unset_mark = "=" if one.name in assigned else "?"
                marks[one.name] = "" if has_value else unset_mark
        for parameter in (self._node.child_by_field_name("parameters") or self._node).children:
            if parameter.type == "spread_parameter":
                marks[source.of(parameter.children[-1])] = ""
        names = " ".join(mark + name for name, mark in marks.items())
        return f'"{names}", new java.lang.Object[] {{{", ".join(marks)}}}'


def _breaks_out_of(statement: Node, loop: Node) -> bool:
    if statement.type != "break_statement" or loop not in above(statement):
        return False
    if not (labels := children(statement)):
        return around(statement, {*LOOPS, "switch_expression"}) == loop
    outer = (one for one in above(loop) if one.type == "labeled_statement")
    return any(one.children[0].text == labels[0].text for one in outer)
