"""Reads a pytest or unittest suite into pieces."""

import ast
import dataclasses
import fnmatch
import importlib.util
import io
import itertools
import re
import tokenize
import unittest
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from grader.languages.python.grammar import parse_quietly
from grader.languages.python.suites.names import (
    Function,
    NameScope,
    bound_by,
    imported_by,
    last_name,
    locals_of,
    may_act,
    stored_in,
)
from grader.languages.python.suites.parameters import fixtures_of, rows_of, words_quoted_in
from grader.languages.suite_pieces import (
    Piece,
    SuiteFile,
    SuiteText,
    Unreadable,
    WrittenTest,
    quoted,
)

_SET_UP = re.compile(
    r"(?:set[uU]p|tear[dD]own|asyncSetUp|asyncTearDown)(?:Class|Module|_class|_module|_method|_function)?"
)
_READ_BY_PYTEST = re.compile(r"__\w+__|pytest\w+|collect_ignore\w*")
_MAKES_TESTS = ("setattr", "globals", "exec")


def read_suite(files: Mapping[str, bytes]) -> SuiteText:
    readers = [_PytestReader(name, data) for name, data in files.items() if name.endswith(".py")]
    classes = {node.name: (one, node) for one in readers for node in one.classes}
    tests = [test for one in readers for test in one.tests(classes)]
    return SuiteText({one.root.file: one.file for one in readers}, tests, _is_selected)


def _is_selected(name: str, pattern: str) -> bool:
    """Says whether the pattern selects the test, as `is_selected` in checks/suites/plan.py decides."""
    plain = name.partition("[")[0]
    return any(
        one == pattern or fnmatch.fnmatchcase(one, pattern)
        for one in (name, plain, *plain.split("."))
    )


_Classes = Mapping[str, tuple["_PytestReader", ast.ClassDef]]


class _PytestReader:
    def __init__(self, name: str, data: bytes) -> None:
        try:
            text = importlib.util.decode_source(data)
            self._tree = parse_quietly(text)
        except (SyntaxError, ValueError) as error:
            raise Unreadable(f"{name}:{getattr(error, 'lineno', None) or 1}") from None
        self._text, self._lines = text.encode(), text.split("\n")
        self._starts = [0, *itertools.accumulate(len(one.encode()) + 1 for one in self._lines)]
        nodes, path = list(ast.walk(self._tree)), PurePosixPath(name)
        module = path.parent.name if path.stem == "__init__" else path.stem
        self.classes = [one for one in nodes if isinstance(one, ast.ClassDef)]
        self._is_conftest = module == "conftest"
        # The student's program may import a module that holds no tests.
        self._is_library = not (self._is_conftest or any(map(_is_test, nodes)))
        self.root = Piece(
            name,
            defines={f"file:{module}", quoted(module), quoted(name)},
            is_implicit=self._is_conftest or path.stem == "__init__",
            may_matter=self._is_library,
            is_exposed=self._is_library,
        )
        self.piece_of_node: dict[ast.AST, Piece] = {}
        self.rows_of_test = {
            one: rows for one in nodes if _is_test(one) and (rows := rows_of(one, self._tree))
        }
        self._row_nodes = {
            node for rows in self.rows_of_test.values() for row in rows.values() for node in row
        }
        aliases = (one for one in nodes if isinstance(one, ast.alias))
        scope = NameScope(
            module,
            {one.asname: one.name.rpartition(".")[2] for one in aliases if one.asname},
            [name for one in nodes if (name := _starred_by(one))],
            stored_in(self._tree.body),
        )
        for statement in self._tree.body:
            self._read(statement, self.root, scope)
        for rows in self.rows_of_test.values():
            for row in rows.values():
                self._read_row(row, scope)
        self.file = SuiteFile(self._text, self.root, tuple(self._comments(text)))

    def _comments(self, text: str) -> Iterator[range]:
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                start = self._starts[line - 1] + len(self._lines[line - 1][:column].encode())
                yield range(start, start + len(token.string.encode()))

    def _span(self, node: Any) -> range:
        start = self._starts[node.lineno - 1] + node.col_offset
        for first in getattr(node, "decorator_list", ())[:1]:
            start = self._text.rindex(b"@", 0, self._span(first).start)
        end = self._starts[node.end_lineno - 1] + node.end_col_offset
        semicolon = re.compile(rb" *; *").match(self._text, end)
        return range(start, semicolon.end() if semicolon else end)

    def _piece(self, node: Any, parent: Piece, **more: Any) -> Piece:
        self.piece_of_node[node] = Piece(
            parent.file, parent, (self._span(node),), node.lineno, **more
        )
        return self.piece_of_node[node]

    def _read(
        self, node: ast.stmt, parent: Piece, scope: NameScope, in_set_up: bool = False
    ) -> None:
        piece = self._piece(node, parent, is_exposed=parent.is_exposed)
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._read_import(node, piece, scope)
        elif isinstance(node, ast.ClassDef):
            self._read_class(node, piece, scope)
        elif isinstance(node, Function):
            self._read_function(node, piece, scope)
        else:
            self._read_statement(node, piece, scope, in_set_up)
        names = {name.rpartition(".")[2] for name in piece.defines}
        if not (in_set_up or piece.is_import):
            is_member = parent is not self.root
            piece.is_implicit |= any(
                _READ_BY_PYTEST.fullmatch(name) or (is_member and hasattr(unittest.TestCase, name))
                for name in names
            )
        piece.may_matter |= piece.is_exposed

    def _read_import(
        self, node: ast.Import | ast.ImportFrom, piece: Piece, scope: NameScope
    ) -> None:
        piece.is_import = piece.may_matter = True
        for alias in node.names:
            name = bound_by(alias)
            piece.defines |= (own := {scope.own(name), f"@{name}"})
            self._piece(
                alias,
                piece,
                defines=own,
                uses=imported_by(node, alias),
                is_import=True,
                is_listed=True,
                may_matter=True,
                is_implicit=name == "*",
            )
        piece.is_implicit = node.names[0].name == "*"

    def _read_class(self, node: ast.ClassDef, piece: Piece, scope: NameScope) -> None:
        piece.defines = {scope.own(node.name)}
        is_of_tests = any(map(_is_test, ast.walk(node))) or any(
            "Test" in name for name in (node.name, *map(last_name, node.bases))
        )
        if not is_of_tests and (node.bases or node.decorator_list):
            piece.uses = set(scope.uses(node))  # The fields of an enum or a dataclass go together.
            return
        piece.uses, piece.filler = set(scope.uses(node, node.body)), b"pass"
        named = {one.name for one in node.body if isinstance(one, Function | ast.ClassDef)}
        inner = scope.within(named | stored_in(node.body), "self" if is_of_tests else "*")
        for member in node.body:
            self._read(member, piece, inner)
        if not is_of_tests:  # One of these may be handed to the program.
            for one in piece.children:
                one.is_exposed = one.may_matter = True

    def _read_function(self, node: Function, piece: Piece, scope: NameScope) -> None:
        piece.defines = {scope.own(node.name)}
        fixture = next((one for one in node.decorator_list if last_name(one) == "fixture"), None)
        options = {one.arg: one.value for one in getattr(fixture, "keywords", ())}
        if fixture:
            name = getattr(options.get("name"), "value", node.name)
            piece.defines |= {f"@{name}", quoted(name)}
        if fixture or _is_test(node):
            piece.uses = {f"@{name}" for name in fixtures_of(node)}
        piece.makes_tests = node.name == "pytest_generate_tests"
        if piece.makes_tests:  # It names the parameters that it gives.
            piece.uses |= {f"@{name}" for name in words_quoted_in(node)}
        is_automatic = getattr(options.get("autouse"), "value", False)
        if not (is_automatic or _SET_UP.fullmatch(node.name)):
            piece.uses |= set(scope.uses(node, self._row_nodes))
            return
        piece.uses |= set(scope.uses(node, node.body))
        piece.is_implicit, piece.filler = True, b"pass"
        inner = dataclasses.replace(scope, nearer={})
        for statement in node.body:
            self._read(statement, piece, inner.within(locals_of(node), piece.place), True)

    def _read_statement(
        self, node: ast.stmt, piece: Piece, scope: NameScope, in_set_up: bool
    ) -> None:
        parts = list(ast.walk(node))
        calls = [one for one in parts if isinstance(one, ast.Call)]
        piece.uses = set(scope.uses(node, self._row_nodes))
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            piece.may_matter = True  # To a student who runs the file, and never to pytest.
            return
        piece.defines = scope.changed_by(node)
        piece.touches = scope.touched_by(node)
        value = getattr(node, "value", None)
        is_docstring = isinstance(node, ast.Expr) and isinstance(value, ast.Constant)
        variable = _variable_set_by(node)
        is_plain = bool(variable and piece.defines)
        piece.may_matter = bool(calls) or not (is_plain or is_docstring)
        piece.is_implicit = (
            any(isinstance(one, ast.Yield | ast.Return) for one in parts) and in_set_up
        )
        if is_plain and not piece.defines & piece.uses:
            piece.variable = variable
            piece.is_mutable = not isinstance(value, ast.Constant)
        # What a set-up starts, such as a mock, is there for every test.
        piece.is_exposed |= in_set_up and any(map(may_act, calls))
        piece.makes_tests = not in_set_up and (
            any(map(_is_test, parts[1:])) or any(last_name(c) in _MAKES_TESTS for c in calls)
        )

    def _read_row(self, row: Sequence[ast.expr], scope: NameScope) -> None:
        start = self._span(row[0]).start
        *_, parent = (one for one in self.root.walk() if one.spans and start in one.spans[0])
        piece = self._piece(row[0], parent, uses=set(scope.uses(row[0])), is_listed=True)
        piece.spans = tuple(map(self._span, row))

    def tests(self, classes: _Classes) -> Iterator[WrittenTest]:
        if not self._is_conftest:
            members = [(self, one) for one in self._tree.body]
            yield from _PytestReader._tests_among(members, "", (self.root,), classes)

    @staticmethod
    def _tests_among(
        members: Sequence[tuple["_PytestReader", ast.stmt]],
        prefix: str,
        above: tuple[Piece, ...],
        classes: _Classes,
    ) -> Iterator[WrittenTest]:
        for reader, node in members:
            if (piece := reader.piece_of_node.get(node)) is None:
                continue
            pieces = (*above, piece)
            if isinstance(node, ast.ClassDef):
                line = list(_ancestry(reader, node, classes))
                bases = (last_name(base) for _, one in line for base in one.bases)
                if node.name.startswith("Test") or any(b.endswith("TestCase") for b in bases):
                    inherited = {
                        getattr(member, "name", member): (owner, member)
                        for owner, one in reversed(line)
                        for member in one.body
                    }
                    yield from _PytestReader._tests_among(
                        [*inherited.values()], f"{prefix}{node.name}.", pieces, classes
                    )
            elif isinstance(node, Function) and _is_test(node):
                name, rows = prefix + node.name, reader.rows_of_test.get(node, {})
                for case, row in rows.items():
                    yield WrittenTest(f"{name}[{case}]", (*pieces, reader.piece_of_node[row[0]]))
                if not rows:
                    yield WrittenTest(name, pieces, bool(node.args.args))
            elif piece.variable.startswith("test") and _may_make_a_function(node):
                yield WrittenTest(prefix + piece.variable, pieces)


def _variable_set_by(node: ast.stmt) -> str:
    match node:
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return ast.unparse(target) if isinstance(target, ast.Name | ast.Attribute) else ""
    return ""


def _may_make_a_function(node: ast.stmt) -> bool:
    """Says whether it may make a test: `test_big = make_test(7001)` does, `test_data = load()` not."""
    value = getattr(node, "value", None)
    is_made = isinstance(value, ast.Call) and "test" in last_name(value)
    return is_made or isinstance(value, ast.Lambda)


def _ancestry(
    reader: _PytestReader, node: ast.ClassDef, classes: _Classes
) -> Iterator[tuple[_PytestReader, ast.ClassDef]]:
    yield reader, node
    others = {name: one for name, one in classes.items() if name != node.name}
    for base in map(last_name, node.bases):
        if base in others:
            yield from _ancestry(*others[base], others)


def _is_test(node: ast.AST) -> bool:
    return (
        isinstance(node, Function)
        and node.name.startswith("test")
        and "fixture" not in map(last_name, node.decorator_list)
    )


def _starred_by(node: ast.AST) -> str:
    """Returns the module from which it imports every name, if it does."""
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return (node.module or "").rpartition(".")[2]
    return ""
