"""Chooses among functions of one name, by the number and the types of a call's arguments."""

from collections.abc import Hashable, Sequence

from grader.source.facts import UNKNOWN, Type
from grader.source.scopes import Definitions, FileScope, Routine
from grader.source.types import last_of

_NUMBERS = ("int", "char", "bool", "float", "double")


def takes(routine: Routine, count: int) -> bool:
    return routine.required <= count and (routine.takes_more or count <= len(routine.parameters))


def fits_exactly(routine: Routine, arguments: Sequence[Type]) -> bool:
    wanted = [_identity(one.type) for one in routine.parameters[: len(arguments)]]
    is_known = all(one.base != UNKNOWN for one in arguments)
    return is_known and wanted == list(map(_identity, arguments))


def overloads_for(
    program: Definitions, routines: Sequence[Routine], arguments: Sequence[Type]
) -> list[Routine]:
    """Returns the functions that the call may mean. Only a type that is known rules one out."""
    counted = [one for one in routines if takes(one, len(arguments))]
    exact = [one for one in counted if fits_exactly(one, arguments)]
    fitting = exact or [one for one in counted if not _clashes(program, one, arguments)]
    return fitting if fitting or program.grammar.overloads_library else counted


def nearest(routines: Sequence[Routine], file: FileScope) -> list[Routine]:
    """Returns one function for each signature. An override wins, and so does a file's own."""
    kept: dict[Hashable, Routine] = {}
    for routine in routines:
        earlier = kept.setdefault(signature(routine), routine)
        if routine.file is file and earlier.file is not file and earlier.owner is routine.owner:
            kept[signature(routine)] = routine
    return list(kept.values())


def signature(routine: Routine) -> Hashable:
    return tuple(_identity(one.type) for one in routine.parameters)


def _identity(declared: Type) -> Hashable:
    return last_of(declared.name), len(declared.layers), bool(declared.list_name)


def _clashes(program: Definitions, routine: Routine, arguments: Sequence[Type]) -> bool:
    for parameter, argument in zip(routine.parameters, arguments, strict=False):
        wanted, given = _family(program, parameter.type), _family(program, argument)
        if wanted is None or given is None or wanted == given:
            continue
        if given == ("enum", 0) and wanted == ("number", 0):
            continue
        own_wanted = program.class_named(parameter.type.name)
        own_given = program.class_named(argument.name)
        if not (own_wanted and own_given and own_wanted in own_given.family):
            return True
    return False


def _family(program: Definitions, declared: Type) -> Hashable:
    """Returns a key shared by types that convert to each other; None where that is not known."""
    depth = len(declared.layers)
    if "function" in declared.layers:
        return None
    if declared.base == "char" and depth:
        return "text", depth - 1
    if declared.base in _NUMBERS:
        return "number", depth
    if declared.name in program.enums:
        return "enum", depth
    if declared.base in program.library.families:
        return program.library.families[declared.base], depth
    return program.class_named(declared.name)
