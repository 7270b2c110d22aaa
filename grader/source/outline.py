"""A source file's part in a submission: whether it starts a program, and what files it uses."""

import ast
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.source.python_parser import python_tree
from grader.spec.languages import Language

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_TEST_LIBRARIES = {"unittest", "pytest"}


class Outline(NamedTuple):
    uses: frozenset[str]
    """How the paths of those files end, with or without a suffix."""
    starts: bool
    is_test: bool = False

    def mentions(self, path: str) -> bool:
        file = PurePosixPath("/", path)
        names = file, file.parent if file.stem == "__init__" else file.with_suffix("")
        return any(str(name).endswith(f"/{use}") for use in self.uses for name in names)


def outline(source: bytes, language: Language) -> Outline:
    if language.lexer == "python" and (tree := python_tree(source)):
        return _of_python(tree)
    text = source.decode(errors="replace")
    uses = re.findall(r"""["'</]([^"'<>/\n]+\.\w+)["'>]""", text)
    for names in re.findall(r"(?m)^ *(?:import|from|use) ([\w, ]+)", text):
        uses += re.findall(r"\w+", names)
    code = re.sub(rf'"(?:\\.|[^"\\\n])*"|{language.comments}', " ", text, flags=re.S)
    # A script that does not parse is still one that was meant to run.
    starts = language.lexer == "python" or re.search(language.entry_point, code.encode())
    return Outline(frozenset(uses), bool(starts))


def _of_python(tree: ast.Module) -> Outline:
    nodes, modules = list(ast.walk(tree)), []
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            modules += [f"{package}.{alias.name}".strip(".").split(".") for alias in node.names]
    uses = {"/".join(parts[:end]) for parts in modules for end in range(1, len(parts) + 1)}
    asserts = any(isinstance(node, ast.Assert) for node in nodes)
    is_test = (asserts or bool(uses & _TEST_LIBRARIES)) and not _reads_input(tree)
    return Outline(frozenset(uses), any(map(_acts, tree.body)), is_test)


def _acts(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return _reads_input(statement)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not (is_docstring or isinstance(statement, _DEFINITIONS))


def _reads_input(tree: ast.AST) -> bool:
    names = (getattr(node, "id", "") or getattr(node, "attr", "") for node in ast.walk(tree))
    return any(name in ("input", "stdin", "argv") for name in names)
