"""Tells a source in which no function is written. It may pass a test by luck, and is no solution."""

import ast
import re

from tree_sitter import Node

from grader.languages import LANGUAGES, language_of
from grader.languages.python.grammar import python_tree
from grader.source.grammar import Grammar
from grader.source.tree import text_of

_NOTHING = (
    r"""-?[01](?:\.0*)?[fFdDlLuU]?|[Tt]rue|[Ff]alse|null|NULL|nullptr|None|EXIT_SUCCESS"""
    r"""|""|' ?'|'\\0'|\{\}|\[\]|\(\)|new [\w.]+(?:<[^()]*>)?(?:\(\)|\[0\])|[\w:]+<[^()]*>\(\)"""
)
"""The values that stand in for a result. Any other constant may be an answer."""
_PLACEHOLDER = re.compile(
    rf"""(?:return\s*(?:{_NOTHING})?|\(void\)\s*\w+|throw [\w :.]+\((?:"[^"]*")?\)|)\s*;"""
)


def is_unwritten(path: str, data: bytes) -> bool:
    language = LANGUAGES["cpp"] if path.endswith((".h", ".hpp")) else language_of(path)
    if language is None or language.grammar is None:
        return False
    if language.name != "python":
        return _has_only_placeholders(language.grammar, language.clean(data))
    if (tree := python_tree(language.clean(data))) is None:
        return False
    has_function = any(isinstance(one, ast.FunctionDef) for one in ast.walk(tree))
    return has_function and all(map(_only_declares, tree.body))


def _has_only_placeholders(grammar: Grammar, source: bytes) -> bool:
    root = grammar.parse(source)
    if root.has_error or re.search(rb"#\s*define\s+\w+\(", source):
        return False
    functions = (marks["function"] for marks in grammar.marks(root).values() if "function" in marks)
    return all(_is_placeholder(body) for one in functions for body in one.all("body"))


def _is_placeholder(body: Node) -> bool:
    statements = (text_of(one) for one in body.named_children if not one.is_extra)
    return text_of(body).startswith("{") and all(map(_PLACEHOLDER.fullmatch, statements))


def _only_declares(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Assign(value=ast.Constant()) | ast.AnnAssign(value=None | ast.Constant()):
            return True
        case ast.Expr(ast.Call(ast.Name(), [], [])):  # As in `main()`.
            return True
        case ast.ClassDef(body=body) | ast.If(ast.Compare(ast.Name("__name__")), body, []):
            return all(map(_only_declares, body))
        case ast.FunctionDef(body=body):
            return all(map(_does_no_work, body))
    return False


def _does_no_work(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.expr() as value):
            return bool(re.fullmatch(_NOTHING, ast.unparse(value)))
        case ast.Raise():
            return "NotImplemented" in ast.dump(statement)
    return False
