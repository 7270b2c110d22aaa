"""The same facts for Python, so that one spec's rules serve both languages."""

import ast
import warnings

from grader.languages.facts import (
    UNKNOWN,
    UNTYPED,
    CType,
    Facts,
    Function,
    Spot,
    Use,
    Variable,
    Where,
)
from grader.text import encoding_of

_CONSTRUCTS: dict[type[ast.AST], str] = {
    ast.For: "for",
    ast.While: "while",
    ast.Match: "switch",
    ast.IfExp: "ternary",
    ast.Break: "break",
    ast.Continue: "continue",
    ast.ClassDef: "struct",
}
_NO_SPOT = Spot(0, 0)


def python_tree(source: bytes) -> ast.Module | None:
    """None if it does not parse."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source.decode(encoding_of(source), "replace"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_python(source: bytes, file: str) -> Facts:
    facts, tree = Facts(), python_tree(source)
    stack: list[tuple[ast.AST, str]] = [(tree, "")] if tree else []
    while stack:
        node, inside = stack.pop()
        _note(node, inside, Where(file, getattr(node, "lineno", 0)), facts)
        inside = node.name if isinstance(node, ast.FunctionDef) else inside
        stack += [(child, inside) for child in reversed(list(ast.iter_child_nodes(node)))]
    return facts


def _note(node: ast.AST, inside: str, where: Where, facts: Facts) -> None:
    if isinstance(node, ast.FunctionDef):
        facts.functions.append(Function(node.name, CType(UNKNOWN), (), where, _NO_SPOT))
    elif isinstance(node, ast.Call) and (name := _called(node)):
        facts.uses.append(Use(name, where, _NO_SPOT, inside, True, False, ""))
    elif isinstance(node, ast.Import):
        facts.includes += [(alias.name, where) for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        facts.includes += [(f"{node.module or ''}.{alias.name}", where) for alias in node.names]
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        for target in (target for target in targets if isinstance(target, ast.Name)):
            facts.variables.append(
                Variable(target.id, _type(node.value), "local" if inside else "global", where)
            )
    elif type(node) in _CONSTRUCTS:
        facts.constructs.append((_CONSTRUCTS[type(node)], where))
    # A list need not have a name.
    if isinstance(node, ast.expr) and _depth(node):
        facts.variables.append(
            Variable("", CType(UNTYPED, ("array",) * _depth(node)), "local", where)
        )


def _called(node: ast.Call) -> str:
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", ""))


def _type(value: ast.expr | None) -> CType:
    is_filled_later = isinstance(value, ast.List) and not value.elts
    return (
        CType(UNTYPED, ("array",) * _depth(value))
        if _depth(value) and not is_filled_later
        else CType(UNKNOWN)
    )


def _depth(node: ast.expr | None) -> int:
    if isinstance(node, ast.List):
        return 1 + max(map(_depth, node.elts), default=0)
    if isinstance(node, ast.ListComp):
        return 1 + _depth(node.elt)
    if isinstance(node, ast.BinOp):
        return _depth(node.left) if isinstance(node.left, ast.List) else 0
    return int(isinstance(node, ast.Call) and _called(node) in ("list", "choices", "sorted"))
