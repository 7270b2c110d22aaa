"""A program's variables, each with its shape. Where none is declared, its values give it."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.source.facts import UNKNOWN, UNTYPED, Type, Variable
from grader.source.flow import Flow
from grader.source.global_state import GlobalState
from grader.source.pointer_tables import PointerTables
from grader.source.scopes import Class, Symbol
from grader.source.types import with_layers
from grader.source.values import Instance, LibraryName, LibraryObject, Value

_MAX_DIMENSIONS = 4


def declared_variable(symbol: Symbol) -> Variable:
    return Variable(symbol.name, symbol.type, symbol.storage, symbol.where, symbol.is_extern)


def variables_of(flow: Flow) -> Iterator[Variable]:
    program, state, tables = flow.program, GlobalState(flow), PointerTables(flow)
    for symbol in (one for one in program.symbols if one.is_listed):
        variable = declared_variable(symbol)
        if state.holds(symbol):
            variable = replace(variable, scope="global", is_global_state=True)
        if program.grammar.declares:
            declared = flow.resolver.types.of_variable(symbol)
            variable = replace(variable, type=declared, may_be_deeper=declared.base == UNKNOWN)
            yield tables.with_use(variable, symbol)
        else:
            yield _shaped(flow, variable, flow.values.of(symbol))
    if not program.grammar.declares:
        yield from _fields(flow)
    yield from _unnamed(flow)


def _fields(flow: Flow) -> Iterator[Variable]:
    """Yields the fields that no class declares, each where a method first assigns to it."""
    program = flow.program
    seen: set[tuple[Class, str]] = set()
    for mark in program.marked("assignment"):
        member = program.mark(mark.part("target"), "member")
        owner = program.scope_of(mark.node).owner
        if not (member and owner) or (owner, name := member.text("name")) in seen:
            continue
        objects = flow.values.of(member.part("object"))
        is_own = any(isinstance(one, Instance) and one.of is owner for one in objects)
        if is_own and not owner.variable(name):
            seen.add((owner, name))
            field = Variable(name, Type(UNTYPED), "member", program.where(mark.node))
            yield _shaped(flow, field, flow.values.field(owner, name))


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
        one.mark
        for one in calls
        if one.is_library and (not one.receiver or _is_module(one.objects))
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
