"""Takes the checks that have `@check50.hidden` out of check50's files, with what only they use."""

import ast
from collections.abc import Mapping
from typing import NamedTuple

from grader.checks.suites.hiding.cutting import cut
from grader.checks.suites.hiding.needs import NeededPieces, reached
from grader.errors import SpecError
from grader.languages import LANGUAGES
from grader.languages.suite_pieces import Piece, SuiteFile, Unreadable

_ADVICE = "write each hidden check as a function at the top of its file, under @check50.hidden"


class WrittenCheck(NamedTuple):
    name: str
    description: str
    piece: Piece
    is_hidden: bool
    message: str
    """What a hidden one says when it fails, if that is written out."""


class PublicChecks(NamedTuple):
    changed: dict[str, bytes]
    """What is left of each file that held something hidden."""
    kept: list[WrittenCheck]
    gone: list[WrittenCheck]
    """The hidden ones, and those that cannot run without one."""


def public_checks(files: Mapping[str, bytes]) -> PublicChecks:
    """Returns what students may have of the checks in these files. Raises `SpecError`."""
    clean = LANGUAGES["python"].clean
    code = {name: clean(data) for name, data in files.items() if name.endswith(".py")}
    code = {name: data for name, data in code.items() if b"check50" in data or b"import *" in data}
    if not any(b"hidden" in data for data in code.values()):
        return PublicChecks({}, [], [])
    from grader.languages.python.suites.pieces import read_suite  # Few specs need to wait for it.

    try:
        read = read_suite(code).files
    except Unreadable as place:
        raise SpecError(f"{place}: this does not parse, and may hold a hidden check") from None
    checks = [check for file in read.values() for check in _checks_in(file)]
    pieces = [piece for file in read.values() for piece in file.piece.walk()]
    hidden = {one.piece for one in checks if one.is_hidden}
    gone = [one for one in checks if not hidden.isdisjoint(reached(pieces, [one.piece]))]
    kept = [one for one in checks if one not in gone]
    roots = [*(file.piece for file in read.values()), *(one.piece for one in kept)]
    needs = NeededPieces(pieces, roots, [one.piece for one in gone])
    if needed := hidden & needs.kept:
        raise SpecError(f"{min(one.place for one in needed)}: other code needs this hidden check")
    changed = {
        name: cut(file, needs.kept, roots)
        for name, file in read.items()
        if not needs.secret.isdisjoint(file.piece.walk())
    }
    for name, data in (code | changed).items():
        tree = ast.parse(data)
        if any(_is_call_of("hidden", node, tree) for node in ast.walk(tree)):
            raise SpecError(f"{name}: its text does not show which checks are hidden; {_ADVICE}")
    return PublicChecks(changed, kept, gone)


def _checks_in(file: SuiteFile) -> list[WrittenCheck]:
    tree, checks = ast.parse(file.text), []
    for node, piece in zip(tree.body, file.piece.children, strict=True):
        if not isinstance(node, ast.FunctionDef):
            continue
        is_check, is_hidden = (
            any(_is_call_of(name, one, tree) for one in node.decorator_list)
            for name in ("check", "hidden")
        )
        if is_check:
            description = (ast.get_docstring(node) or node.name.replace("_", " ")).strip()
            title = description.partition("\n")[0]
            checks.append(WrittenCheck(node.name, title, piece, is_hidden, _message(node, tree)))
    return checks


def _message(check: ast.FunctionDef, tree: ast.Module) -> str:
    hiding = (one for one in check.decorator_list if _is_call_of("hidden", one, tree))
    nodes = (node for one in hiding for node in ast.walk(one))
    return next((str(one.value).strip() for one in nodes if isinstance(one, ast.Constant)), "")


def _is_call_of(function: str, node: ast.AST, tree: ast.Module) -> bool:
    """Says whether a node calls a function of this name, or one that was imported under it."""
    match node:
        case ast.Call(ast.Attribute(attr=name)):
            return name == function
        case ast.Call(ast.Name(name)):
            imports = (one for one in tree.body if isinstance(one, ast.ImportFrom))
            real = {alias.asname: alias.name for one in imports for alias in one.names}
            return real.get(name, name) == function
    return False
