"""Edits that make an inner loop start from the counter of the loop around it, or stop there."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.languages.source import Edit, Source, replacing
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    DECLARATORS,
    LOOPS,
    around,
    children,
    condition_of,
    walk,
)

_WEIGHT, _WEIGHT_OF_THE_NEXT = 0.6, 0.7
"""To start just after the outer counter, as a loop over pairs must, is what is most often missed."""


def outer_counter_edits(source: Source, loop: Node) -> Iterator[Edit]:
    outer = around(loop, LOOPS) if loop.type == "for_statement" else None
    if outer is None or (counter := _counter_of(source, outer)) is None:
        return
    start, end = _ends_of(source, loop)

    def edit(node: Node, text: str, weight: float) -> Edit:
        return Edit(source, "outer-counter", node, (replacing(node, text),), weight)

    for value, weight in (counter, _WEIGHT), (f"{counter} + 1", _WEIGHT_OF_THE_NEXT):
        if start:
            yield edit(start, value, weight)
        elif end and _range_of(source, loop):
            yield edit(end, f"{value}, {source.of(end)}", weight)
        if end:
            yield edit(end, value, _WEIGHT)


def _ends_of(source: Source, loop: Node) -> tuple[Node | None, Node | None]:
    """Returns the values at which a counting loop starts and ends, where it names them."""
    if arguments := _range_of(source, loop):
        return (arguments[0], arguments[1]) if arguments[1:] else (None, arguments[0])
    head = loop.child_by_field_name("initializer") or loop.child_by_field_name("init")
    stores = [one for one in walk(head) if one.type in (*ASSIGNMENTS, *DECLARATORS)] if head else []
    start, test = children(stores[0])[-1] if stores else None, condition_of(loop)
    if test and test.type in BINARY and children(test)[0].type == "identifier":
        return start, children(test)[-1]
    return start, None


def _range_of(source: Source, loop: Node) -> list[Node] | None:
    """Returns the arguments of the `range` that a loop goes through."""
    call = loop.child_by_field_name("right")
    if not (call and call.type in CALLS and source.of(call).startswith("range(")):
        return None
    return children(children(call)[-1])


def _counter_of(source: Source, loop: Node) -> str | None:
    named = loop.child_by_field_name("left" if _range_of(source, loop) else "update")
    names = (one for one in walk(named) if one.type == "identifier") if named else ()
    return next(map(source.of, names), None)
