"""Rules on the source code, checked against the facts that were read from it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.faults import Fault
from grader.results.findings import Cause
from grader.source.facts import UNKNOWN, UNTYPED, Facts, Type, Variable, Where
from grader.source.types import last_of
from grader.spec.model import Construct, Rules, Shape
from grader.text import closest

_NOWHERE = Where("", 0)
_DIMENSIONS = {1: "one", 2: "two", 3: "three"}
_SIGNS = {"ternary": "?", "pointer": "*"}


class Undecided(NamedTuple):
    """A place where the source does not show whether a rule is kept."""

    why: str
    where: Where


Outcomes = Iterator[Fault | Undecided]


def breach(summary: str, where: Where = _NOWHERE, cause: Cause | None = None) -> Fault:
    """Returns a fault against a rule. The caller fills in its item."""
    return Fault("", summary=summary, cause=cause, file=where.file, line=where.line)


def check_rules(rules: Rules, facts: Facts) -> Outcomes:
    """Yields each breach of the rules, and each place where the source does not tell."""
    for name in rules.require_functions:
        yield from _require_function(name, facts)
    for shape in rules.require_variables:
        yield from _require_variable(shape, facts)
    for shape in rules.ban_variables:
        yield from _ban_variable(shape, facts)
    yield from _ban_calls(rules.ban_calls, facts)
    for header, where in facts.includes:
        for banned in rules.ban_headers:
            # A module is part of its package.
            if f"{header}.".startswith(f"{banned}."):
                yield breach(f"<{banned}> is not allowed in this assignment.", where)
    for construct in rules.ban_constructs:
        breaches = [
            breach(f'"{construct}" is not allowed in this assignment{detail}.', where)
            for where, detail in _uses_of(construct, facts)
        ]
        yield from breaches or _undecided_on(construct, facts)
    for construct in rules.require_constructs:
        if not _uses_of(construct, facts):
            if undecided := _undecided_on(construct, facts):
                yield from undecided
            else:
                yield breach(
                    f'This assignment asks you to use "{construct}", and the program does not.'
                )


def _require_function(name: str, facts: Facts) -> Outcomes:
    if facts.function(name) is not None:
        return
    defined = {function.name.lower(): function for function in facts.functions}
    summary, near = f"There is no function {name}().", closest(name, defined)
    if undecided := _unread([name], facts):
        yield from undecided
    elif near is None:
        yield breach(summary)
    else:
        close = defined[near]
        text = f"{close.name}() may be meant as it; the name must be exactly {name}."
        yield breach(summary, close.where, Cause("function-misnamed", text))


def _ban_calls(names: Collection[str], facts: Facts) -> Outcomes:
    for use in facts.library_uses:
        for name in names:
            if _is_among(name, use.paths):
                yield breach(f"{name}() is not allowed in this assignment.", use.where)
            elif _is_among(name, use.possible_paths):
                why = (
                    f"The source does not show whether this {use.name}() is the library's {name}()."
                )
                yield Undecided(why, use.where)


def _is_among(name: str, paths: Collection[str]) -> bool:
    """Returns whether a path ends in the name: `sort` and `Arrays.sort` both name
    `java.util.Arrays.sort`.
    """
    ending = "." + name.replace("::", ".")
    return any(f".{path}".endswith(ending) for path in paths)


def _require_variable(shape: Shape, facts: Facts) -> Outcomes:
    if any(_fits(variable, shape, is_ban=False) for variable in facts.variables):
        return
    pointers = _pointers_used_as(shape, facts)
    if any(not one.may_be_text for one in pointers):
        return
    wanted = _describe_shape(shape)
    named = [variable for variable in facts.variables if variable.name == shape.name]
    candidates = named if shape.name else _indexed_as(shape, facts)
    undecided = [
        Undecided(
            f'The source does not show whether "{variable.name}" is {wanted}.', variable.where
        )
        for variable in (*pointers, *(one for one in candidates if _may_fit(one, shape)))
    ]
    if undecided := undecided or _unread([shape.name or "["], facts):
        yield from undecided
    elif not named:
        yield breach(f"The program should declare {wanted}, and does not.")
    else:
        found = min(named, key=lambda variable: variable.scope != "global")
        scope = f"{found.scope} " if shape.scope else ""
        summary = f"There should be {wanted}, but it is a {scope}{_describe(found.type)}."
        yield breach(summary, found.where)


def _pointers_used_as(shape: Shape, facts: Facts) -> list[Variable]:
    """Returns the variables that have the shape by how their pointers are indexed."""
    used = (replace(one, type=one.used_as) for one in facts.variables if one.used_as)
    return [one for one in used if _fits(one, shape, is_ban=False)]


def _indexed_as(shape: Shape, facts: Facts) -> list[Variable]:
    """Returns the variables that get as many indexes as an array of this shape takes."""
    depth = shape.dimensions or shape.min_dimensions
    names = {last_of(one.array) for one in facts.subscripts if depth and one.depth >= depth}
    return [variable for variable in facts.variables if variable.name in names]


def _ban_variable(shape: Shape, facts: Facts) -> Outcomes:
    fitting = [variable for variable in facts.variables if _fits(variable, shape, is_ban=True)]
    named_places = {variable.where for variable in fitting if variable.name}
    for variable in sorted(fitting, key=lambda one: one.where):
        if variable.name or variable.where not in named_places:
            name = f'"{variable.name}"' if variable.name else "This"
            scope = "global " if shape.scope == "global" else ""
            summary = f"{name} is a {scope}{_describe(variable.type)}, which is not allowed here."
            yield breach(summary, variable.where)
    # A ban on all arrays asks for pointers. One on tables may or may not mean those too.
    if not fitting and (shape.dimensions or shape.min_dimensions or 0) > 1:
        for one in _pointers_used_as(shape, facts):
            if not one.may_be_text:
                why = f'"{one.name}" is made of pointers, but is used as a {_describe(one.type)}.'
                yield Undecided(why, one.where)
    yield from _unread([shape.name or "["], facts)


def _fits(variable: Variable, shape: Shape, is_ban: bool) -> bool:
    """Returns whether the variable has the shape.

    Where types are not declared, a list is of any type, and a plain variable of none that is
    banned.
    """
    kind = variable.type
    if is_ban and shape.scope == "global" and not variable.is_global_state:
        return False
    if kind.base == UNTYPED:
        has_type = shape.type is None or kind.dimensions > 0 or not is_ban
    else:
        has_type = shape.type is None or kind.element == Type(shape.type)
    is_unseen = variable.may_be_deeper and not kind.dimensions and is_ban
    return (
        has_type
        and _is_in_place(variable, shape)
        and (shape.dimensions is None or (shape.dimensions == kind.dimensions and not is_unseen))
        and kind.dimensions >= (shape.min_dimensions or 0)
    )


def _may_fit(variable: Variable, shape: Shape) -> bool:
    has_room = shape.dimensions is None or shape.dimensions >= variable.type.dimensions
    return variable.may_be_deeper and has_room and _is_in_place(variable, shape)


def _is_in_place(variable: Variable, shape: Shape) -> bool:
    scope = "local" if variable.scope == "parameter" else variable.scope
    return shape.name in (None, variable.name) and shape.scope in (None, scope)


def _describe(kind: Type) -> str:
    if kind.base in (UNTYPED, UNKNOWN):
        element, plain = "", "variable"
    else:
        plain = f"{kind.base} pointer" if kind.element.layers else kind.base
        element = f"{plain} "
    if not kind.dimensions:
        return f"plain {plain}"
    return f"{_DIMENSIONS.get(kind.dimensions, kind.dimensions)}-dimensional {element}array"


def _describe_shape(shape: Shape) -> str:
    dimensions = shape.dimensions or shape.min_dimensions
    words = [
        shape.scope,
        dimensions and f"{_DIMENSIONS.get(dimensions, dimensions)}-dimensional",
        shape.type,
        "array" if dimensions else "variable",
        shape.name and f"named {shape.name}",
    ]
    return "a " + " ".join(word for word in words if word)


def _uses_of(construct: Construct, facts: Facts) -> list[tuple[Where, str]]:
    """Returns each place that uses the construct, with what a sentence on it should add."""
    if construct == "global-variable":
        shared = (variable for variable in facts.variables if variable.is_global_state)
        return [(one.where, f': "{one.name}" is a global variable') for one in shared]
    if construct == "pointer":
        return [(one.where, "") for one in facts.variables if "pointer" in one.type.layers]
    if construct == "recursion":
        calls = (call for call in facts.recursive_calls if call.is_certain)
        return [(one.where, f": this call leads back to {_function(one.inside)}") for one in calls]
    return [(where, "") for name, where in facts.constructs if name == construct]


def _undecided_on(construct: Construct, facts: Facts) -> list[Undecided]:
    if construct != "recursion":
        return _unread([_SIGNS.get(construct, construct)], facts)
    undecided = [
        Undecided(
            f"The source does not show which {call.name}() this calls, so it may be recursion.",
            call.where,
        )
        for call in facts.recursive_calls
        if not call.is_certain
    ]
    return undecided + _unread([function.name for function in facts.functions], facts)


def _function(name: str) -> str:
    return f"{name}()" if name.isidentifier() else "the function that it is in"


def _unread(words: Collection[str], facts: Facts) -> list[Undecided]:
    """Returns the places where one of these words lies in code that the parser could not follow."""
    return [
        Undecided(f'The grader could not read the code around "{word}".', where)
        for word, where in facts.unread
        if word in words
    ]
