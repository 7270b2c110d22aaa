"""Sets aside the top-level lines of a course's tests that need a real program, so that the rest can be listed."""

import ast
from collections.abc import Iterator, Sequence

STAND_IN = b"from _grader.pytest_run.stand_in import any_name as __getattr__\n"
"""A module that has every name."""

_ANYTHING = "__import__('_grader.pytest_run.stand_in', fromlist=['Anything']).Anything()"


def without_statement(source: bytes, line: int) -> bytes | None:
    """Returns a file without the statement or decorator at a line; None if there is none.

    Whatever the statement would have named is a stand-in.
    """
    tree = ast.parse(source)
    return ast.unparse(tree).encode() if _set_aside(tree.body, line) else None


def _set_aside(body: list[ast.stmt], line: int) -> bool:
    for at, statement in enumerate(body):
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            for decorator in statement.decorator_list:
                if _covers(decorator, line):
                    statement.decorator_list.remove(decorator)
                    return True
        if not _covers(statement, line):
            continue
        if any(_set_aside(inner, line) for inner in _bodies(statement)):
            return True
        names = [*dict.fromkeys(_names_bound(statement))]
        body[at] = ast.parse(" = ".join([*names, _ANYTHING])).body[0]
        return True
    return False


def _covers(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def _bodies(statement: ast.stmt) -> Sequence[list[ast.stmt]]:
    """Returns the blocks of a statement that are run when it is."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        return []
    blocks = [getattr(statement, name, []) for name in ("body", "orelse", "finalbody")]
    return [*blocks, *(handler.body for handler in getattr(statement, "handlers", ()))]


def _names_bound(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
