"""Writes a value or a call as a report shows it."""

import ast
import copy
import re
from collections.abc import Mapping
from typing import Any

from ..owners import OWN_BUILTINS
from .origins import UNKNOWN, Written

__builtins__ = OWN_BUILTINS

MAX_VALUE = 300
_MAX_ARGUMENT = 80
_CONSTANTS = (int, float, complex, bool, str, bytes, type(None), range)


def spell(value: Any) -> str:
    """Returns a value's `repr`, without the addresses that differ from run to run."""
    try:
        return re.sub(r" at 0x[0-9a-f]+>", ">", repr(value))
    except Exception:  # The program's own `__repr__` may be faulty.
        return f"<{type(value).__name__} object>"


def shortened(text: str, start: int) -> str:
    end = start + MAX_VALUE
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")


def spell_call(written: Written, parameters: Mapping[str, str]) -> str:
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
    return shortened(ast.unparse(node), 0)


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
