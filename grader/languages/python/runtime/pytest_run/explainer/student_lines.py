"""Finds the student's function that a test has called, and the line of it to show."""

import ast
from types import FunctionType
from typing import Any

from ..owners import OWN_BUILTINS, Line, definition_of
from .origins import Origin, Scope, Written, tree_of

__builtins__ = OWN_BUILTINS


def is_raises(call: ast.Call) -> bool:
    name = ast.unparse(call.func).rpartition(".")[2]
    return name in ("raises", "assertRaises", "assertRaisesRegex")


def _program_calls(scope: Scope, node: ast.AST) -> list[ast.Call]:
    """Returns the outermost calls of the student's code in a node."""
    if isinstance(node, ast.Call):
        if is_raises(node) and len(node.args) > 1:
            start = 2 if "Regex" in ast.unparse(node.func) else 1
            if len(node.args) > start:
                function, *arguments = node.args[start:]
                return _program_calls(scope, ast.Call(function, arguments, node.keywords))
        if scope.origin(node.func, scope.line) in (Origin.BUILT, Origin.PROGRAM):
            return [node]
    return [call for one in ast.iter_child_nodes(node) for call in _program_calls(scope, one)]


def only_call(scope: Scope, statement: ast.stmt) -> ast.Call | None:
    calls = _program_calls(scope, statement)
    return calls[0] if len(calls) == 1 else None


def _function_node(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    for node in ast.walk(tree_of(code.co_filename)):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(one.lineno for one in node.decorator_list)])
            if first_line == code.co_firstlineno:
                return node
    return None


def callee_line(written: Written) -> Line | None:
    """Returns the `def` of the student's function, if an expression calls just one."""
    scope = written.scope
    found = map(scope.program_function, _program_calls(scope, written.node))
    functions = {one for one in found if one}
    if len(functions) != 1:
        return None
    function = functions.pop()
    node, code = _function_node(function), function.__code__
    return scope.owners.path_of(code.co_filename), node.lineno if node else code.co_firstlineno


def constructor_line(scope: Scope, call: ast.Call) -> Line | None:
    """Returns the `__init__` of the student's class, if that is what a call names."""
    made = scope.value_of(call.func)
    return (
        definition_of(scope.owners, vars(made).get("__init__")) if isinstance(made, type) else None
    )


def only_callee_line(scope: Scope) -> Line | None:
    """Returns the `def` of the student's function, if the test has so far called just one."""
    body = scope.function.body if scope.function else []
    so_far: Any = ast.Module([one for one in body if one.lineno <= scope.line], [])
    return callee_line(Written(scope, so_far))


def return_line(written: Written, value: Any) -> Line | None:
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
