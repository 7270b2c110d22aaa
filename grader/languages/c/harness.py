"""Lets a referee watch and call a C program's functions, `static` ones included.

Only the preprocessed copy is changed. A watched function gets one statement at its top, which does
nothing at a terminal; and a table of addresses for runtime/calls.c goes at the end of the file.
"""

from collections.abc import Sequence

from grader.languages.c.preprocessed import Preprocessed
from grader.run.watched import Exposed, Signature
from grader.source.facts import Facts, Function, Spot, Type, Variable
from grader.spec.model import Harness

_PRELUDE = """\
# 1 "<harness>" 3
int grader_enter(int, long, int);
long grader_stand_in(int);
void grader_leave(long), grader_expose_function(int, long (*)(long));
void grader_expose_variable(int, void *, unsigned, unsigned, unsigned);
"""
_PAUSES = ("getch", "_getch", "getche", "_getche")


def instrument(
    unit: Preprocessed, facts: Facts, wanted: Harness, exposed: Exposed, pauses: bool
) -> bytes:
    """Returns the text to compile. What it exposes is added to `exposed`."""
    insertions = _pauses(facts) if pauses else []
    wrappers, table = [], []
    shared = [v for v in facts.variables if v.name in wanted.variables and _can_expose(v, exposed)]
    for name in (*wanted.functions, *wanted.setup):
        function = facts.function(name)
        if function is None or name in exposed.functions or not _can_watch(function):
            continue
        index = len(exposed.functions)
        given = [_variable_for(parameter, shared) for parameter in function.parameters]
        signature = exposed.functions[name] = _signature(function, given)
        insertions.append((function.body, _watch(function, index, name in wanted.setup)))
        if signature.can_be_called:
            arguments = (f"(void *) {one.name}" if one else "argument" for one in given)
            call = f"{name}({', '.join(arguments)})"
            wrappers.append(
                f"static long grader_call_{index}(long argument) {{ {call}; return 0; }}"
            )
            table.append(f"grader_expose_function({index}, grader_call_{index});")
    for variable in facts.variables:
        if variable.name in wanted.variables and _can_expose(variable, exposed):
            table.append(_variable_entry(variable, len(exposed.variables)))
            exposed.variables.append(variable.name)
    if not insertions and not table:
        return unit.whole_text()
    unit.insert(insertions)
    start = (
        f"__attribute__((constructor(101))) static void grader_table(void) {{ {' '.join(table)} }}"
    )
    ending = "\n".join(["", '# 1 "<harness>" 3', *wrappers, start, ""])
    first_line, rest = unit.whole_text().split(b"\n", 1)
    return b"\n".join([first_line, _PRELUDE.encode() + first_line, rest]) + ending.encode()


def _variable_entry(variable: Variable, index: int) -> str:
    """Returns the statement that tells the runtime a variable's address and shape."""
    name, depth = variable.name, variable.type.dimensions
    element = name + "[0]" * depth
    row = f"{name}[0]" if depth > 1 else name
    sizes = f"sizeof {name}, sizeof {element}, sizeof {row}"
    return f"grader_expose_variable({index}, &{name}, {sizes});"


def _pauses(facts: Facts) -> list[tuple[Spot, str]]:
    """Returns insertions that skip each `getch()` whose key is thrown away, since it is a pause."""
    return [
        (use.spot, "(void) sizeof ")
        for use in facts.library_uses
        if use.name in _PAUSES and use.is_discarded
    ]


def _can_watch(function: Function) -> bool:
    named = all(parameter.name for parameter in function.parameters)
    return named and (function.returns.is_integer or function.returns == Type("void"))


def _can_expose(variable: Variable, exposed: Exposed) -> bool:
    is_defined_here = variable.scope == "global" and not variable.is_extern
    is_new = variable.name not in exposed.variables
    return is_defined_here and is_new and variable.type.element.is_integer


def _variable_for(parameter: Variable, shared: Sequence[Variable]) -> Variable | None:
    """Returns the one watched array that this parameter could be meant for."""
    kind = parameter.type
    fitting = {
        v.name: v for v in shared if v.type.dimensions and kind.layers and v.type.base == kind.base
    }
    return next(iter(fitting.values())) if len(fitting) == 1 else None


def _signature(function: Function, given: Sequence[Variable | None]) -> Signature:
    types = [p.type for p, variable in zip(function.parameters, given, strict=True) if not variable]
    can_be_called = len(types) <= 1 and all(kind.is_integer for kind in types)
    return Signature(len(types), function.returns.is_integer, can_be_called)


def _watch(function: Function, index: int, is_setup: bool) -> str:
    """Returns the statement for a function's top, by which the runtime records or replaces a call."""
    call = f"{function.name}({', '.join(parameter.name for parameter in function.parameters)})"
    first = next((p.name for p in function.parameters if p.type.is_integer), "0")
    enter = f"int grader_how = grader_enter({index}, {first}, {int(is_setup)});"
    if function.returns.is_integer:
        result = f"long grader_result = grader_how == 1 ? {call} : grader_stand_in({index});"
        body = f"{result} grader_leave(grader_result); return grader_result;"
    else:
        body = f"if (grader_how == 1) {{ {call}; }} grader_leave(0); return;"
    return f" {{ {enter} if (grader_how) {{ {body} }} }} "
