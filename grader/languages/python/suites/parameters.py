"""Reads a test's parameters from its text: which are fixtures, and the rows of `parametrize`."""

import ast
import re
from typing import Any

from grader.languages.python.suites.names import (
    Function,
    last_name,
)


def words_quoted_in(node: ast.AST) -> set[str]:
    texts = (one.value for one in ast.walk(node) if isinstance(one, ast.Constant))
    return {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text)}


def _parametrizers(node: Any) -> list[ast.Call]:
    calls = (one for one in node.decorator_list if isinstance(one, ast.Call))
    return [one for one in calls if last_name(one) == "parametrize" and len(one.args) > 1]


def fixtures_of(node: Function) -> set[str]:
    """Returns a test's arguments, but for those that `parametrize` gives."""
    direct = (c for c in _parametrizers(node) if all(one.arg != "indirect" for one in c.keywords))
    given = {name for call in direct for name in words_quoted_in(call.args[0])}
    return {one.arg for one in (*node.args.args, *node.args.kwonlyargs)} - given


def rows_of(test: Any, tree: ast.Module) -> dict[str, tuple[ast.expr, ...]]:
    """Returns each row of a test's parameters by its id; none, unless the text spells all ids out."""
    if len(calls := _parametrizers(test)) != 1:
        return {}
    table = _written_out(calls[0].args[1], tree)
    ids = next((one.value for one in calls[0].keywords if one.arg == "ids"), None)
    if not isinstance(table, ast.List):
        return {}
    rows: list[tuple[ast.expr, ...]] = [(row,) for row in table.elts]
    if ids is None:
        labels = [
            next((one.value for one in getattr(row, "keywords", ()) if one.arg == "id"), None)
            for row in table.elts
        ]
    elif isinstance(ids, ast.List) and len(ids.elts) == len(rows):
        labels, rows = [*ids.elts], list(zip(table.elts, ids.elts, strict=True))
    else:
        return {}
    named = {
        label.value: row
        for label, row in zip(labels, rows, strict=True)
        if isinstance(label, ast.Constant) and isinstance(label.value, str)
    }
    return named if len(named) == len(rows) else {}


def _written_out(table: ast.expr, tree: ast.Module) -> ast.expr:
    """Returns the value of a name that is set once, and used here alone."""
    if isinstance(table, ast.Name):
        mentions = [one for one in ast.walk(tree) if getattr(one, "id", "") == table.id]
        for one in tree.body:
            if isinstance(one, ast.Assign) and len(mentions) == 2 and one.targets[0] in mentions:
                return one.value
    return table
