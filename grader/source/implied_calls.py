"""Finds the methods that the language calls unasked, as `str(x)` does `x.__str__()`."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.source.calls import LIBRARY, CallSite
from grader.source.flow import Flow
from grader.source.grammar import Mark
from grader.source.values import Instance, LibraryObject, Value


def implied_calls(flow: Flow) -> Iterator[CallSite]:
    assigned = flow.program.assigned()
    for mark in flow.program.marked("implicit"):
        # The program may have a `print` or an `append` of its own.
        written = flow.resolver.calls.get(mark.node)
        if written and written.routines:
            continue
        name = mark.settings["method"]
        if mark.node in assigned:
            name = mark.settings.get("assigned", name)
        for receiver in dict.fromkeys(mark.all("object")):
            yield from _calls_on(flow, mark, name, receiver)


def _calls_on(flow: Flow, mark: Mark, name: str, receiver: Node) -> Iterator[CallSite]:
    objects = flow.values.of(receiver)
    if mark.has("arrow") or mark.has("each"):
        objects = flow.values.pointed_at(objects)
    if not objects:
        yield flow.resolver.implied_on_link(mark, name, receiver)
    for one in objects:
        if isinstance(one, Instance):
            method = name if one.of.methods(name) else mark.settings.get("otherwise", name)
            call = flow.resolver.implied(mark, method, {one})
            # A field that holds a list at one time and an object at another may be either here.
            if "items" not in mark.settings and any(map(_is_collection, objects)):
                call.choices = {choice | LIBRARY for choice in call.choices}
            yield call
    if for_items := mark.settings.get("items"):
        yield flow.resolver.implied(mark, for_items, _contents(flow, objects))


def _contents(flow: Flow, objects: set[Value]) -> set[Value]:
    """Returns what the collections among the objects hold, at any depth."""
    found: set[Value] = set()
    while objects := flow.values.items(filter(_is_collection, objects)) - found:
        found |= objects
    return found


def _is_collection(value: Value) -> bool:
    return isinstance(value, LibraryObject) and bool(value.type) and value.site is not None
