"""Edits that make an inner loop start from the counter of the loop around it, or stop there."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.languages.source import Edit, Source, replacing
from grader.source.tree import BINARY, CALLS, LOOPS, NUMBERS, around, children, condition_of, walk

_WEIGHT = 0.6


def outer_counter_edits(source: Source, loop: Node) -> Iterator[Edit]:
    outer = around(loop, LOOPS) if loop.type == "for_statement" else None
    if outer is None or (counter := _counter_of(source, outer)) is None:
        return
    values = counter, f"{counter} + 1"
    if (arguments := _range_of(source, loop)) is not None:
        changes = [replacing(one, value) for one in arguments[:2] for value in values]
        if len(arguments) == 1:
            (end,) = arguments
            changes += [replacing(end, f"{value}, {source.of(end)}") for value in values]
        head = loop.child_by_field_name("right")
        yield from (Edit(source, "outer-counter", head or loop, (one,), _WEIGHT) for one in changes)
        return
    start, test = _start_of(loop), condition_of(loop)
    ends = [one for one in walk(start) if one.type in NUMBERS][:1] if start else []
    if test and test.type in BINARY and children(test)[0].type == "identifier":
        ends.append(children(test)[-1])
    for end in ends:
        for value in values:
            yield Edit(source, "outer-counter", end, (replacing(end, value),), _WEIGHT)


def _start_of(loop: Node) -> Node | None:
    return loop.child_by_field_name("initializer") or loop.child_by_field_name("init")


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
