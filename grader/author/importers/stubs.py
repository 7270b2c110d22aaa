"""Tells a starter by its text. That is only a first guess: finished work is told by its score."""

import ast
import re

from grader.author.importers.python_imports import tree_of

_BRACED_STUB = re.compile(
    r"\)[\w\s,]{0,80}\{\s*"
    r"(?:§\s*(?:return\s*[-\w\".']*\s*;\s*§?\s*)?|return\s*[-\w\".']*\s*;\s*§\s*"
    r"|§?\s*throw new Unsupported[^;]*;\s*)\}"
)


def has_stub(path: str, text: str) -> bool:
    """Says whether a source has no code, or a function whose body is still to be written."""
    if path.lower().endswith(".py"):
        return _has_python_stub(text)
    marked = re.sub(r"(?://.*\s*|/\*(?s:.*?)\*/\s*)+", "§", text)
    return not marked.strip("§ \n") or bool(_BRACED_STUB.search(marked))


def _has_python_stub(text: str) -> bool:
    tree = tree_of(text)
    functions = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef) and not node.decorator_list
    ]
    lines = text.split("\n")

    def is_stub(function: ast.FunctionDef) -> bool:
        body = [one for one in function.body if not _does_nothing(one)]
        if not body:
            return function.name != "__init__"
        if len(body) > 1:
            return False
        if isinstance(body[0], ast.Raise):
            return "NotImplemented" in ast.dump(body[0])
        has_comment = any("#" in line for line in lines[function.lineno : function.end_lineno])
        is_fixed = isinstance(body[0], ast.Return) and isinstance(body[0].value, ast.Constant)
        return is_fixed and has_comment

    return all(map(_does_nothing, tree.body)) or any(map(is_stub, functions))


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)
