"""A Python file's part in a submission, from its syntax tree."""

import ast

from grader.languages.skimmer import Outline

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_TEST_LIBRARIES = {"unittest", "pytest"}


def outline_of_tree(tree: ast.Module) -> Outline:
    nodes, modules = list(ast.walk(tree)), []
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            modules += [f"{package}.{alias.name}".strip(".").split(".") for alias in node.names]
    uses = {"/".join(parts[:end]) for parts in modules for end in range(1, len(parts) + 1)}
    asserts = any(isinstance(node, ast.Assert) for node in nodes)
    is_checking = asserts or bool(uses & _TEST_LIBRARIES)
    return Outline(frozenset(uses), any(map(_acts, tree.body)), _reads_input(tree), is_checking)


def _acts(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return _reads_input(statement)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not (is_docstring or isinstance(statement, _DEFINITIONS))


def _reads_input(tree: ast.AST) -> bool:
    names = (getattr(node, "id", "") or getattr(node, "attr", "") for node in ast.walk(tree))
    return any(name in ("input", "stdin", "argv") for name in names)
