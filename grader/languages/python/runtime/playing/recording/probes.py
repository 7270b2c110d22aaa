"""Puts calls of a `Steps` into the syntax tree of a program's file. No line changes its number."""

import ast
from typing import Any

NAME = "__grader__"
"""The built-in name of the `Steps`. Python does not mangle such a name inside a class."""


def call(method: str, *arguments: Any) -> ast.expr:
    given = [one if isinstance(one, ast.expr) else ast.Constant(one) for one in arguments]
    return ast.Call(ast.Attribute(ast.Name(NAME, ast.Load()), method, ast.Load()), given, [])


def tested(condition: ast.expr) -> ast.expr:
    """Returns a condition that logs its outcome. As in an `if`, each value is asked for its truth once."""
    return ast.IfExp(condition, call("tested", True), call("tested", False))


class Probes(ast.NodeTransformer):
    """`sites` has the number of the statement at each `line:column`."""

    def __init__(self, sites: dict[str, int]) -> None:
        self.sites = sites

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.Lambda):  # It has no statements, so it is a part of its caller's.
            return node
        self.generic_visit(node)
        if isinstance(node, ast.Module):
            node.body.append(ast.Expr(call("left")))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            start = int(ast.get_docstring(node, clean=False) is not None)
            body = [*node.body[start:], ast.Expr(call("returns", None))]
            node.body[start:] = [ast.Try(body, [], [], [ast.Expr(call("left"))])]
        elif isinstance(node, ast.Yield):
            node.value = call("yields", node.value)
        elif isinstance(node, ast.YieldFrom | ast.Await):
            node.value = call("hands_over", node.value)
        elif isinstance(node, ast.stmt):
            return self.probed(node)
        return node

    def probed(self, node: ast.stmt) -> list[ast.stmt]:
        if (site := self.sites.get(f"{node.lineno}:{node.col_offset}")) is None:
            return [node]
        probes = [call("at", site)]
        if isinstance(node, ast.If):
            node.test = tested(node.test)
        elif isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.Or(), [call("at", site + 1), tested(node.test)])
        elif isinstance(node, ast.For):
            node.iter = call("rounds", site + 1, node.iter)
        elif isinstance(node, ast.Return) and node.value:
            node.value = call("returns", node.value)
        elif isinstance(node, ast.Return):
            probes.append(call("returns", None))
        return [*(ast.copy_location(ast.Expr(one), node) for one in probes), node]
