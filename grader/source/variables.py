"""A program's variables, each with its shape. Where none is declared, its values give it."""

from collections.abc import Iterator
from dataclasses import replace

from grader.source.facts import UNKNOWN, UNTYPED, Type, Variable
from grader.source.flow import Flow
from grader.source.global_state import GlobalState
from grader.source.scopes import Symbol
from grader.source.types import with_layers
from grader.source.values import LibraryName, LibraryObject, Value

_MAX_DIMENSIONS = 4


def declared_variable(symbol: Symbol) -> Variable:
    return Variable(symbol.name, symbol.type, symbol.storage, symbol.where, symbol.is_extern)


def variables_of(flow: Flow) -> Iterator[Variable]:
    program, state = flow.program, GlobalState(flow)
    for symbol in (one for one in program.symbols if one.is_listed):
        variable = declared_variable(symbol)
        if state.holds(symbol):
            variable = replace(variable, scope="global", is_global_state=True)
        if program.grammar.declares:
            declared = flow.resolver.types.of_variable(symbol)
            yield replace(variable, type=declared, may_be_deeper=declared.base == UNKNOWN)
        else:
            yield _shaped(flow, variable, flow.values.of(symbol))
    yield from _unnamed(flow)


def _unnamed(flow: Flow) -> Iterator[Variable]:
    """Yields the arrays that are made without a name."""
    program = flow.program
    for mark in program.marked("unnamed"):
        layers = ("array",) * mark.text("type").count("[")
        base = program.types.named(mark.text("type").partition("[")[0])
        if (whole := with_layers(base, layers)).dimensions:
            yield Variable("", whole, "local", program.where(mark.node))
    if program.grammar.declares:
        return
    # What a method such as `split` returns is not a list that the student chose to make.
    calls = flow.resolver.calls.values()
    makers = [
        c.mark for c in calls if c.is_library and not (c.receiver and not _is_module(c.objects))
    ]
    for mark in (*program.marked("collection"), *makers):
        unnamed = Variable("", Type(UNTYPED), "local", program.where(mark.node))
        made = {
            v
            for v in flow.values.of(mark.node)
            if isinstance(v, LibraryObject) and v.site == mark.node
        }
        if (variable := _shaped(flow, unnamed, {*made})).type.dimensions:
            yield variable


def _is_module(objects: set[Value]) -> bool:
    return any(isinstance(one, LibraryName) for one in objects)


def _shaped(flow: Flow, variable: Variable, held: set[Value]) -> Variable:
    seen: set[Value] = set()
    dimensions = 0
    while dimensions < _MAX_DIMENSIONS and (lists := _lists_among(flow, held) - seen):
        seen |= lists
        held = flow.values.items(lists)
        dimensions += 1
    is_unknown = not held or any(isinstance(one, LibraryObject) and not one.type for one in held)
    return replace(variable, type=Type(UNTYPED, ("array",) * dimensions), may_be_deeper=is_unknown)


def _lists_among(flow: Flow, values: set[Value]) -> set[Value]:
    lists = flow.program.library.lists
    return {one for one in values if isinstance(one, LibraryObject) and one.type in lists}
