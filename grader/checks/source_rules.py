"""Rules on the source code, checked against what the parser found."""

from collections.abc import Iterator

from grader.judge.faults import Fault
from grader.languages.facts import UNKNOWN, UNTYPED, CType, Facts, Variable, Where
from grader.results.findings import Cause
from grader.spec.model import Construct, Rules, Shape
from grader.text import closest

_NOWHERE = Where("", 0)
_DIMENSIONS = {1: "one", 2: "two", 3: "three"}


def breach(summary: str, where: Where = _NOWHERE, cause: Cause | None = None) -> Fault:
    """A fault against a rule, whose item the caller fills in."""
    return Fault("", summary=summary, cause=cause, file=where.file, line=where.line)


def check_rules(rules: Rules, facts: Facts) -> Iterator[Fault]:
    yield from _functions(rules, facts)
    yield from _variables(rules, facts)
    for use in facts.library_uses():
        if use.name in rules.ban_calls:
            yield breach(f"{use.name}() is not allowed in this assignment.", use.where)
    for header, where in facts.includes:
        for banned in rules.ban_headers:
            # A module is part of its package.
            if f"{header}.".startswith(f"{banned}."):
                yield breach(f"<{banned}> is not allowed in this assignment.", where)
    for construct in rules.ban_constructs:
        for where in _uses_of(construct, facts):
            yield breach(f'"{construct}" is not allowed in this assignment.', where)
    for construct in rules.require_constructs:
        if not _uses_of(construct, facts):
            yield breach(
                f'This assignment asks you to use "{construct}", and the program does not.'
            )


def _functions(rules: Rules, facts: Facts) -> Iterator[Fault]:
    defined = {function.name.lower(): function for function in facts.functions}
    for name in rules.require_functions:
        if facts.function(name) is not None:
            continue
        summary, near = f"There is no function {name}().", closest(name, defined)
        if near is None:
            yield breach(summary)
            continue
        close = defined[near]
        text = f"{close.name}() may be meant as it; the name must be exactly {name}."
        yield breach(summary, close.where, Cause("function-misnamed", text))


def _variables(rules: Rules, facts: Facts) -> Iterator[Fault]:
    for shape in rules.require_variables:
        if any(_fits(variable, shape) or _may_fit(variable, shape) for variable in facts.variables):
            continue
        named = [variable for variable in facts.variables if variable.name == shape.name]
        if not named:
            yield breach(f"The program should declare {_describe_shape(shape)}, and does not.")
            continue
        found = min(named, key=lambda variable: variable.scope != "global")
        scope = f"{found.scope} " if shape.scope else ""
        yield breach(
            f"There should be {_describe_shape(shape)}, but it is a {scope}{_describe(found.type)}.",
            found.where,
        )
    for shape in rules.ban_variables:
        for variable in facts.variables:
            if _fits(variable, shape):
                name = f'"{variable.name}"' if variable.name else "This"
                summary = f"{name} is a {_describe(variable.type)}, which is not allowed here."
                yield breach(summary, variable.where)


def _fits(variable: Variable, shape: Shape) -> bool:
    kind = variable.type
    scope = "local" if variable.scope == "parameter" else variable.scope
    return (
        shape.name in (None, variable.name)
        and shape.scope in (None, scope)
        and shape.dimensions in (None, kind.dimensions)
        and kind.dimensions >= (shape.min_dimensions or 0)
        and (shape.type is None or kind.element in (CType(shape.type), CType(UNTYPED)))
    )


def _may_fit(variable: Variable, shape: Shape) -> bool:
    """Where a variable's shape is known only at run time, the student has the benefit of the doubt."""
    return variable.type.base == UNKNOWN and shape.name == variable.name


def _describe(kind: CType) -> str:
    element = f"{kind.base} pointer" if kind.element.layers else kind.base
    if not kind.dimensions:
        return f"plain {element}"
    return f"{_DIMENSIONS.get(kind.dimensions, kind.dimensions)}-dimensional {element} array"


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


def _uses_of(construct: Construct, facts: Facts) -> list[Where]:
    if construct == "global-variable":
        return [variable.where for variable in facts.variables if variable.scope == "global"]
    if construct == "pointer":
        pointers = (v for v in facts.variables if "pointer" in v.type.layers)
        return [variable.where for variable in pointers if variable.name != "argv"]
    if construct == "recursion":
        return [
            use.where
            for use in facts.uses
            if use.is_call and _leads_to(use.name, use.inside, facts)
        ]
    return [where for name, where in facts.constructs if name == construct]


def _leads_to(start: str, goal: str, facts: Facts) -> bool:
    reached = {start}
    while (
        more := {use.name for use in facts.uses if use.is_call and use.inside in reached} - reached
    ):
        reached |= more
    return goal in reached
