"""What a call of the library does with the values that it is given."""

from tree_sitter import Node

from grader.source.calls import CallSite
from grader.source.scopes import Definitions, Routine
from grader.source.types import last_of
from grader.source.values import Instance, LibraryName, LibraryObject, Value, Values


def library_result(program: Definitions, values: Values, call: CallSite) -> set[Value]:
    """Returns what a library call gives: by default, a new object that holds what its inputs do."""
    library, name, site = program.library, name_of(call), call.mark.node
    operands = operands_of(program, call)
    given = values.of_all(operands)
    if name in library.storing and len(operands) > 1:
        stored = values.of(operands[-1])
        values.put_into(values.of(operands[0]), stored)
        return stored
    if name in library.changing and len(operands) > 1:
        values.put_into(values.of(operands[0]), values.items(values.of(operands[-1])))
    elements = values.items(given)
    for routine in handed_functions(program, values, call):
        for parameter in routine.parameters[-1:]:
            values.add(parameter, elements)
    if name in library.opaque:
        return set()
    if name in library.picking:
        # `max(a, b)` picks among its arguments, and `get(key, default)` may.
        return elements | {one for one in given if isinstance(one, Instance)}
    kind = library.results.get(name, name if call.mark.has("type") else "")
    if kind in library.types or kind.endswith("[]") or library.families.get(kind) == "text":
        return values.declared(program.types.named(kind), site)
    if name in library.pairing:
        places = [set[Value]()] * library.pairing[name]
        places += [values.items(values.of(one)) for one in operands]
        elements = {values.make_tuple((site, "row"), places)}
    elif operands and any(isinstance(one, Routine | LibraryName) for one in values.of(operands[0])):
        elements = set()  # What `map(f, xs)` holds is for `f` to say.
    elif not elements:
        elements = {one for one in given if isinstance(one, Instance) and program.grammar.declares}
    made = LibraryObject(kind, site)
    values.put_into([made], elements)
    return {made}


def name_of(call: CallSite) -> str:
    """Returns the library's own name for what is called, whatever alias the program gave it."""
    return min(map(last_of, call.paths), default=call.name)


def operands_of(program: Definitions, call: CallSite) -> list[Node]:
    """Returns the object, unless it is a module or a class, and then the arguments that have no keyword."""
    is_on_module = bool(call.objects) and all(isinstance(one, LibraryName) for one in call.objects)
    receiver = [call.receiver] if call.receiver and not is_on_module else []
    return [*receiver, *(one for one in call.arguments if not program.mark(one, "keyword"))]


def handed_functions(program: Definitions, values: Values, call: CallSite) -> list[Routine]:
    """Returns the program's functions that the library is given to call."""
    if not call.is_library or name_of(call) in program.library.storing:
        return []
    return [one for one in values.of_all(call.arguments) if isinstance(one, Routine)]
