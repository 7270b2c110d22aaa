"""Says what a failed assertion compared: the call, the student's value and the expected one."""

import ast
import copy
import os
import re
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import Any, NamedTuple

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from ..owners import OWN_BUILTINS, Line
from .origins import UNKNOWN, Origin, Scope, Written
from .spelling import MAX_VALUE, shortened, spell, spell_call
from .student_lines import (
    callee_line,
    constructor_line,
    is_raises,
    only_call,
    only_callee_line,
    return_line,
)

__builtins__ = OWN_BUILTINS

_BEFORE_DIFFERENCE = 60

# What is expected of the student's value: where it stands on the left, and where on the right.
_EXPECTATIONS = {
    "Eq": ("{}", "{}"),
    "Is": ("{}", "{}"),
    "Same": ("the very same object as {}",) * 2,
    "NotEq": ("anything but {}",) * 2,
    "IsNot": ("anything but {}",) * 2,
    "NotSame": ("another object than {}",) * 2,
    "Lt": ("less than {}", "more than {}"),
    "LtE": ("at most {}", "at least {}"),
    "Gt": ("more than {}", "less than {}"),
    "GtE": ("at least {}", "at most {}"),
    "In": ("something in {}", "something that contains {}"),
    "NotIn": ("something that is not in {}", "something without {}"),
    "Near": ("about {}",) * 2,
    "Items": ("the items of {}, in any order",) * 2,
    "Instance": ("a value of type {}", ""),
    "Matches": ("text that matches {}", ""),
}
_UNITTEST_PAIRS = {
    **dict.fromkeys(
        ["Equal", "ListEqual", "TupleEqual", "DictEqual", "SetEqual", "MultiLineEqual"], "Eq"
    ),
    **{name: name for name in ("Is", "IsNot", "In", "NotIn")},
    "SequenceEqual": "Eq",
    "NotEqual": "NotEq",
    "AlmostEqual": "Near",
    "CountEqual": "Items",
    "Less": "Lt",
    "LessEqual": "LtE",
    "Greater": "Gt",
    "GreaterEqual": "GtE",
    "IsInstance": "Instance",
    "Regex": "Matches",
}
_UNITTEST_SINGLES = {
    "True": "a true value",
    "False": "a false value",
    "IsNone": "None",
    "IsNotNone": "anything but None",
}


class Explanation(NamedTuple):
    """What is known of a failure. What is not known is empty."""

    call: str = ""
    actual: str = ""
    expected: str = ""
    place: Line | None = None
    note: str | None = None
    """The course's own words on the failure. None if the tool's message says more than we can."""


class _Compared(NamedTuple):
    relation: str
    """A key of `_EXPECTATIONS`; for a single value, what is expected of it."""
    operands: Sequence[ast.expr]
    values: Sequence[Any]
    note: str = ""


def explain(
    scope: Scope, error: BaseException, below: Sequence[FrameType], parameters: Mapping[str, str]
) -> Explanation:
    """Explains an error that came to a scope from the frames below it.

    `parameters` spell the test's parameters as they were before the program could change them.
    """
    statement = scope.path[-1]
    has_crashed = any(scope.owners.is_student_file(one.f_code.co_filename) for one in below)
    is_verdict = isinstance(error, AssertionError | pytest.fail.Exception) and not has_crashed
    if is_verdict and (compared := _compared(scope, error, below)):
        return _explain_comparison(scope, compared, parameters)
    wanted, holder = _expected_error(scope)
    call = only_call(scope, holder or statement)
    shown = spell_call(Written(scope, call), parameters) if call else ""
    place = (callee_line(Written(scope, call)) or constructor_line(scope, call)) if call else None
    if wanted and has_crashed:
        return Explanation(shown, f"raises {type(error).__name__}", f"raises {wanted}")
    if wanted and is_verdict and holder is statement and error.__context__ is None:
        return Explanation(shown, "no error", f"raises {wanted}", place)
    return Explanation(shown, place=place or only_callee_line(scope))


def _compared(scope: Scope, error: BaseException, below: Sequence[FrameType]) -> _Compared | None:
    statement = scope.path[-1]
    if isinstance(statement, ast.Assert) and not below:
        note = re.split(r"(?m)^assert ", str(error))[0] if statement.msg else ""
        return _from_assert(scope, statement)._replace(note=note.strip())
    frames = [one for one in below if one.f_globals.get("__name__") == "unittest.case"]
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not (frames and isinstance(call, ast.Call)):
        return None
    code, names = frames[0].f_code, frames[0].f_locals
    name = code.co_name.removeprefix("assert")
    relation = _UNITTEST_PAIRS.get(name) or _UNITTEST_SINGLES.get(name)
    taken = code.co_varnames[1 : 3 if name in _UNITTEST_PAIRS else 2]
    if not relation or any(isinstance(one, ast.Starred) for one in call.args):
        return None
    given = dict(zip(code.co_varnames[1:], call.args, strict=False))
    given |= {one.arg: one.value for one in call.keywords if one.arg}
    if not given.keys() >= set(taken):
        return None
    # unittest puts its own words before the course's.
    note = str(error).rpartition(" : ")[2] if "msg" in given and " : " in str(error) else ""
    written = scope.value_of(given["msg"]) if "msg" in given else None
    note = written if isinstance(written, str) else note
    return _Compared(relation, [given[one] for one in taken], [names[one] for one in taken], note)


def _from_assert(scope: Scope, statement: ast.Assert) -> _Compared:
    """Finds the values in the variables in which pytest's rewritten assert has left them."""
    module = ast.Module([copy.deepcopy(statement)], [])
    rewrite_asserts(module, b"")
    check = next(one for one in module.body if isinstance(one, ast.If))
    steps = [one for one in module.body[: module.body.index(check)] if isinstance(one, ast.Assign)]
    test, last = statement.test, steps[-1].value if steps else None
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(last, ast.Compare):
        relation, operands = type(test.ops[0]).__name__, [test.left, test.comparators[0]]
        kept = [last.left, last.comparators[0]]
    elif isinstance(test, ast.UnaryOp) and isinstance(last, ast.UnaryOp):
        relation, operands, kept = "a false value", [test.operand], [last.operand]
        if not isinstance(test.op, ast.Not):
            return _Compared("", [test], [UNKNOWN])
    elif isinstance(check.test, ast.UnaryOp):
        relation, operands, kept = "a true value", [test], [check.test.operand]
    else:
        return _Compared("", [test], [UNKNOWN])
    values = [scope.value_of(one) for one in kept]
    values = [
        scope.value_of(operand) if value is UNKNOWN else value
        for operand, value in zip(operands, values, strict=True)
    ]
    return _Compared(relation, operands, values)


def _explain_comparison(
    scope: Scope, compared: _Compared, parameters: Mapping[str, str]
) -> Explanation:
    relation, operands, values, note = compared
    if len(operands) == 2:
        side = scope.student_side(operands)
    else:
        is_compound = isinstance(operands[0], ast.Compare | ast.BoolOp)
        is_programs = scope.origin(operands[0], scope.line) in (Origin.BUILT, Origin.PROGRAM)
        side = 0 if is_programs and not is_compound else None
    if side is None or any(one is UNKNOWN for one in values):
        return Explanation(place=only_callee_line(scope))
    written = Written(scope, operands[side]).resolved()
    place = return_line(written, values[side]) or callee_line(written) or only_callee_line(scope)
    call = spell_call(written, parameters) if not isinstance(written.node, ast.Name) else ""
    if len(operands) == 1:
        # What a function such as `all` or `isinstance` gave says less than the tool's message.
        is_own = isinstance(written.node, ast.Call) and written.scope.program_function(written.node)
        if not is_own and relation.endswith(" value"):
            return Explanation(call, place=place)
        return Explanation(call, shortened(spell(values[0]), 0), relation, place, note)
    actual, other = values[side], values[1 - side]
    if relation in ("Is", "IsNot") and not (other is None or type(other) is bool):
        relation = "Same" if relation == "Is" else "NotSame"
    texts = [spell(actual), other.__name__ if type(other) is type else spell(other)]
    if not _EXPECTATIONS[relation][side] or (relation == "Eq" and texts[0] == texts[1]):
        return Explanation(call, place=place)
    same = len(os.path.commonprefix(texts))  # noqa: RUF071
    start = max(same - _BEFORE_DIFFERENCE, 0) if max(map(len, texts)) > MAX_VALUE else 0
    expected = _EXPECTATIONS[relation][side].format(shortened(texts[1], start))
    return Explanation(call, shortened(texts[0], start), expected, place, note)


def _expected_error(scope: Scope) -> tuple[str, ast.stmt | None]:
    """Returns the error that the statements around the line expect, and the one that says so."""
    for statement in reversed(scope.path):
        calls = (
            [one.context_expr for one in statement.items] if isinstance(statement, ast.With) else []
        )
        calls += [statement.value] if isinstance(statement, ast.Expr) else []
        for call in calls:
            if isinstance(call, ast.Call) and call.args and is_raises(call):
                value = scope.value_of(call.args[0])
                name = value.__name__ if isinstance(value, type) else ast.unparse(call.args[0])
                return name, statement
    return "", None
