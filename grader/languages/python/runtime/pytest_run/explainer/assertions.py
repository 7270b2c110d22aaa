"""Says what a failed assertion compared: the call, the student's value and the expected one."""

import ast
import copy
import os
import re
from collections.abc import Mapping, Sequence
from types import FrameType, FunctionType
from typing import Any, NamedTuple

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from ..owners import OWN_BUILTINS, Line, definition_of
from .origins import UNKNOWN, Origin, Scope, Written, tree_of

__builtins__ = OWN_BUILTINS

_MAX_VALUE, _MAX_ARGUMENT, _BEFORE_DIFFERENCE = 300, 80, 60
_CONSTANTS = (int, float, complex, bool, str, bytes, type(None), range)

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
    call = _only_call(scope, holder or statement)
    shown = _spelt(Written(scope, call), parameters) if call else ""
    place = (_definition(Written(scope, call)) or _constructor(scope, call)) if call else None
    if wanted and has_crashed:
        return Explanation(shown, f"raises {type(error).__name__}", f"raises {wanted}")
    if wanted and is_verdict and holder is statement and error.__context__ is None:
        return Explanation(shown, "no error", f"raises {wanted}", place)
    return Explanation(shown, place=place or _any_definition(scope))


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
        return Explanation(place=_any_definition(scope))
    written = Written(scope, operands[side]).resolved()
    place = _return_line(written, values[side]) or _definition(written) or _any_definition(scope)
    call = _spelt(written, parameters) if not isinstance(written.node, ast.Name) else ""
    if len(operands) == 1:
        # What a function such as `all` or `isinstance` gave says less than the tool's message.
        is_own = isinstance(written.node, ast.Call) and written.scope.program_function(written.node)
        if not is_own and relation.endswith(" value"):
            return Explanation(call, place=place)
        return Explanation(call, _cut(spell(values[0]), 0), relation, place, note)
    actual, other = values[side], values[1 - side]
    if relation in ("Is", "IsNot") and not (other is None or type(other) is bool):
        relation = "Same" if relation == "Is" else "NotSame"
    texts = [spell(actual), other.__name__ if type(other) is type else spell(other)]
    if not _EXPECTATIONS[relation][side] or (relation == "Eq" and texts[0] == texts[1]):
        return Explanation(call, place=place)
    same = len(os.path.commonprefix(texts))  # noqa: RUF071
    start = max(same - _BEFORE_DIFFERENCE, 0) if max(map(len, texts)) > _MAX_VALUE else 0
    expected = _EXPECTATIONS[relation][side].format(_cut(texts[1], start))
    return Explanation(call, _cut(texts[0], start), expected, place, note)


def spell(value: Any) -> str:
    """Returns a value's `repr`, without the addresses that differ from run to run."""
    try:
        return re.sub(r" at 0x[0-9a-f]+>", ">", repr(value))
    except Exception:  # The program's own `__repr__` may be faulty.
        return f"<{type(value).__name__} object>"


def _cut(text: str, start: int) -> str:
    end = start + _MAX_VALUE
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")


def _expected_error(scope: Scope) -> tuple[str, ast.stmt | None]:
    """Returns the error that the statements around the line expect, and the one that says so."""
    for statement in reversed(scope.path):
        calls = (
            [one.context_expr for one in statement.items] if isinstance(statement, ast.With) else []
        )
        calls += [statement.value] if isinstance(statement, ast.Expr) else []
        for call in calls:
            if isinstance(call, ast.Call) and call.args and _is_raises(call):
                value = scope.value_of(call.args[0])
                return value.__name__ if isinstance(value, type) else ast.unparse(
                    call.args[0]
                ), statement
    return "", None


def _is_raises(call: ast.Call) -> bool:
    name = ast.unparse(call.func).rpartition(".")[2]
    return name in ("raises", "assertRaises", "assertRaisesRegex")


def _program_calls(scope: Scope, node: ast.AST) -> list[ast.Call]:
    """Returns the outermost calls of the student's code in a node."""
    if isinstance(node, ast.Call):
        if _is_raises(node) and len(node.args) > 1:
            function, *arguments = node.args[2 if "Regex" in ast.unparse(node.func) else 1 :] or [
                node
            ]
            if function is not node:
                return _program_calls(scope, ast.Call(function, arguments, node.keywords))
        if scope.origin(node.func, scope.line) in (Origin.BUILT, Origin.PROGRAM):
            return [node]
    return [call for one in ast.iter_child_nodes(node) for call in _program_calls(scope, one)]


def _only_call(scope: Scope, statement: ast.stmt) -> ast.Call | None:
    calls = _program_calls(scope, statement)
    return calls[0] if len(calls) == 1 else None


def _spelt(written: Written, parameters: Mapping[str, str]) -> str:
    """Returns an expression's code, with values in place of the names that calls are given."""
    node = copy.deepcopy(written.node)

    def given(argument: ast.expr) -> ast.expr:
        if isinstance(argument, ast.Starred):
            return ast.Starred(given(argument.value))
        line = getattr(written.node, "lineno", written.scope.line)
        text = _spelt_argument(Written(written.scope, argument), line, parameters)
        return ast.Name(text) if 0 < len(text) <= _MAX_ARGUMENT else argument

    for call in [one for one in ast.walk(node) if isinstance(one, ast.Call)]:
        call.args = [given(one) for one in call.args]
        for keyword in call.keywords:
            keyword.value = given(keyword.value)
    return _cut(ast.unparse(node), 0)


def _spelt_argument(written: Written, line: int, parameters: Mapping[str, str]) -> str:
    """Returns the value that a name had at a call's line; empty if it may have changed since."""
    scope, node = written
    if not isinstance(node, ast.Name) or scope.is_rebound(node.id, line):
        return ""
    value = scope.value_of(node)
    if _is_constant(value) and not scope.is_comprehension_variable(node.id):
        return spell(value)
    if scope.is_used_before(node.id, line):
        return ""
    if (literal := scope.assigned(node.id)) and scope.value_of(literal) is not UNKNOWN:
        return "" if isinstance(literal, ast.Name | ast.Attribute) else ast.unparse(literal)
    if scope.is_rebound(node.id, 0):
        return ""
    if scope.caller is None:
        return parameters.get(node.id, "")
    argument = scope.argument_for(node.id)
    if isinstance(argument, ast.List | ast.Dict | ast.Set | ast.Tuple):
        return ast.unparse(argument)
    line = scope.caller.line
    return _spelt_argument(Written(scope.caller, argument), line, parameters) if argument else ""


def _is_constant(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return len(value) < _MAX_ARGUMENT and all(map(_is_constant, value))
    return type(value) in _CONSTANTS


def _function_node(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    for node in ast.walk(tree_of(code.co_filename)):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(one.lineno for one in node.decorator_list)])
            if first_line == code.co_firstlineno:
                return node
    return None


def _definition(written: Written) -> Line | None:
    """Returns the `def` of the student's function, if an expression calls just one."""
    scope = written.scope
    found = map(scope.program_function, _program_calls(scope, written.node))
    functions = {one for one in found if one}
    if len(functions) != 1:
        return None
    function = functions.pop()
    node, code = _function_node(function), function.__code__
    return scope.owners.path_of(code.co_filename), node.lineno if node else code.co_firstlineno


def _constructor(scope: Scope, call: ast.Call) -> Line | None:
    """Returns the `__init__` of the student's class, if that is what a call names."""
    made = scope.value_of(call.func)
    return (
        definition_of(scope.owners, vars(made).get("__init__")) if isinstance(made, type) else None
    )


def _any_definition(scope: Scope) -> Line | None:
    """Returns the `def` of the student's function, if the test has so far called just one."""
    body = scope.function.body if scope.function else []
    so_far: Any = ast.Module([one for one in body if one.lineno <= scope.line], [])
    return _definition(Written(scope, so_far))


def _return_line(written: Written, value: Any) -> Line | None:
    """Returns the `return` that gave a call's value, if only one can have."""
    scope, call = written
    function = scope.program_function(call) if isinstance(call, ast.Call) else None
    node = _function_node(function) if function else None
    if function is None or node is None or node.decorator_list:
        return None
    own = _own_nodes(node)
    if any(isinstance(one, ast.Yield | ast.YieldFrom) for one in own):
        return None
    if value is None and not isinstance(node.body[-1], ast.Return):
        return None
    possible = [one for one in own if isinstance(one, ast.Return) and _may_give(one, value)]
    path = scope.owners.path_of(function.__code__.co_filename)
    return (path, possible[0].lineno) if len(possible) == 1 else None


def _own_nodes(node: ast.AST) -> list[ast.AST]:
    """Returns the nodes of a function, without those of the functions inside it."""
    inner = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
    children = [one for one in ast.iter_child_nodes(node) if not isinstance(one, inner)]
    return [*children, *(below for one in children for below in _own_nodes(one))]


def _may_give(statement: ast.Return, value: Any) -> bool:
    try:
        literal = ast.literal_eval(statement.value) if statement.value else None
    except (ValueError, TypeError):
        return True
    return type(literal) is type(value) and bool(literal == value)
