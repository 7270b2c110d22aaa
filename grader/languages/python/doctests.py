"""Finds the doctests in a file's text, without running it."""

import ast
import doctest
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.languages.python.grammar import parse_quietly
from grader.text import decode, to_utf8

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Docstring(NamedTuple):
    name: str
    """Such as `Account.deposit`. That of a module or a text file is the file's."""
    text: str
    examples: Sequence[doctest.Example]

    @property
    def is_skipped(self) -> bool:
        return all(one.options.get(doctest.SKIP) for one in self.examples)


def docstrings_in(path: str, data: bytes) -> list[Docstring]:
    """Returns those that have examples. Raises `InputError`, which names the file and the line."""
    text, name = decode(to_utf8(data)), PurePosixPath(path).name
    written = {name: (text, 1)}
    if path.endswith(".py"):
        tree = _parsed(path, text)
        written = {name: (ast.get_docstring(tree, clean=False) or "", 1), **dict(_walk(tree, ""))}
    found = []
    for subject, (docstring, line) in written.items():
        try:
            examples = doctest.DocTestParser().get_examples(docstring, subject)
        except ValueError as error:
            raise InputError(f"{path}:{line}: doctest cannot read this: {error}") from None
        if examples:
            found.append(Docstring(subject, docstring, examples))
    return found


def definitions(node: ast.AST) -> Iterator[Definition]:
    """Yields what a module or a class defines when it is imported."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Definition):
            accessors = (getattr(one, "attr", "") for one in child.decorator_list)
            if not {"setter", "deleter"}.intersection(accessors):
                yield child
        elif isinstance(child, ast.stmt) and not _is_for_main(child):
            yield from definitions(child)


def _is_for_main(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__main__" in ast.unparse(statement.test)


def _walk(node: ast.AST, prefix: str) -> Iterator[tuple[str, tuple[str, int]]]:
    for one in definitions(node):
        yield prefix + one.name, (ast.get_docstring(one, clean=False) or "", one.lineno)
        if isinstance(one, ast.ClassDef):
            yield from _walk(one, f"{prefix}{one.name}.")


def _parsed(path: str, text: str) -> ast.Module:
    try:
        return parse_quietly(text)
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: this is not Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{path}: this is not Python") from None
