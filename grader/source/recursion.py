"""Finds the calls by which a function reaches itself, directly or through others."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.source.calls import LIBRARY, Choice
from grader.source.facts import RecursiveCall
from grader.source.flow import Flow
from grader.source.implied_calls import implied_calls
from grader.source.library_calls import handed_functions
from grader.source.scopes import Routine
from grader.source.values import LibraryObject


class _Edge(NamedTuple):
    caller: Routine
    choice: Choice
    node: Node
    name: str


def recursive_calls(flow: Flow) -> list[RecursiveCall]:
    edges = _on_cycles(list(_edges(flow)))
    reaching = {one: _surely_reaching(one, edges) for one in {edge.caller for edge in edges}}
    certain = {edge for edge in edges if edge.choice <= reaching[edge.caller]} or _endless(edges)
    found = {
        RecursiveCall(edge.name, edge.caller.name, flow.program.where(edge.node), edge in certain)
        for edge in edges
    }
    return sorted(found, key=lambda one: (one.where, one.name, one.inside, one.is_certain))


def _edges(flow: Flow) -> Iterator[_Edge]:
    program, resolver = flow.program, flow.resolver
    calls = list(resolver.calls.values())
    calls += implied_calls(flow)
    properties = {one.name for one in program.routines.values() if one.mark.has("property")}
    assigned = program.assigned()
    for mark in program.marked("member"):
        if mark.text("name") in properties and mark.node not in assigned:
            calls.append(resolver.read_property(mark))
    for call in calls:
        caller = program.scope_of(call.mark.node).routine
        if caller is None:
            continue
        for choice in call.choices - {LIBRARY}:
            yield _Edge(caller, choice, call.mark.node, call.name)
        # `map(f, xs)` and `xs.forEach(f)` call `f`. `signal(n, f);` may only keep it for later.
        is_on_collection = any(isinstance(one, LibraryObject) and one.site for one in call.objects)
        is_kept = call.mark.has("discarded") and not is_on_collection
        for routine in handed_functions(program, flow.values, call):
            choice = frozenset([routine, None] if is_kept and routine.name else [routine])
            yield _Edge(caller, choice, call.mark.node, routine.name or call.name)


def _surely_reaching(goal: Routine, edges: Collection[_Edge]) -> set[Routine]:
    """Returns the functions that lead to the goal, whichever function each call turns out to mean."""
    found = {goal}
    while more := {edge.caller for edge in edges if edge.choice <= found} - found:
        found |= more
    return found


def _endless(edges: set[_Edge]) -> set[_Edge]:
    """Returns the calls that all lead to one of each other, so that some cycle exists, whichever it is."""
    while True:
        callers = {edge.caller for edge in edges}
        fewer = {edge for edge in edges if edge.choice <= callers}
        if fewer == edges:
            return edges
        edges = fewer


def _on_cycles(edges: Sequence[_Edge]) -> set[_Edge]:
    callees: dict[Routine | None, set[Routine | None]] = {}
    for edge in edges:
        callees.setdefault(edge.caller, set()).update(edge.choice)
    reached = {start: _reached(start, callees) for start in callees}
    return {
        edge for edge in edges if any(edge.caller in reached.get(one, ()) for one in edge.choice)
    }


def _reached(
    start: Routine | None, callees: dict[Routine | None, set[Routine | None]]
) -> set[Routine | None]:
    reached, waiting = {start}, [start]
    while waiting:
        new = callees.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
