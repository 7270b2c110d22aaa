"""Reads a JUnit suite into pieces. A method's name is `name()`, and a field's or a class's `name`."""

import re
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from tree_sitter import Node

from grader.languages.java.grammar import GRAMMAR, TYPE_DECLARATIONS
from grader.languages.java.suites.source import (
    JavaSource,
    has_modifier,
    modifiers_of,
    name_of,
    simple_name,
    span_of,
)
from grader.languages.java.suites.written_tests import written_tests
from grader.languages.suite_pieces import (
    Piece,
    SuiteFile,
    SuiteText,
    Unreadable,
    WrittenTest,
    quoted,
)
from grader.source.tree import children, line_of, text_of, walk

_TEST = re.compile(r"\w*Test|TestFactory|TestTemplate|Theory")
_SET_UP = re.compile(r"(?:Before|After)\w*|setUp|tearDown")
_DECLARATIONS = ("field_declaration", "constant_declaration", "local_variable_declaration")
_DECLARERS = (
    "variable_declarator",
    "formal_parameter",
    "catch_formal_parameter",
    "enhanced_for_statement",
    "resource",
)
_CALLS = ("method_invocation", "object_creation_expression")
_LIST_MAKERS = ("of", "asList", "add", "put")
_UNCHANGING = re.compile(r"int|long|short|byte|char|boolean|float|double|String")


def read_suite(files: Mapping[str, bytes]) -> SuiteText:
    readers = [_JunitReader(name, data) for name, data in files.items() if name.endswith(".java")]
    classes = {name_of(node): node for one in readers for node in one.classes}
    pieces = {node: piece for one in readers for node, piece in one.pieces.items()}
    for piece in pieces.values():
        # A member of any other owner is the program's or a library's, whatever its name.
        owned = [name.partition(".") for name in piece.uses]
        piece.uses |= {member for owner, _, member in owned if owner in classes}
    tests = [
        test
        for one in readers
        for test in _tests_among(children(one.tree), "", (one.root,), classes, pieces)
    ]
    sources = [JavaSource(name, data) for name, data in files.items() if name.endswith(".java")]
    names = {test.name: test.names for test in written_tests(sources)}

    def is_selected(name: str, pattern: str) -> bool:
        return any(one == pattern or fnmatchcase(one, pattern) for one in names.get(name, [name]))

    return SuiteText({one.root.file: one.file for one in readers}, tests, is_selected)


class _JunitReader:
    def __init__(self, name: str, data: bytes) -> None:
        self.tree = GRAMMAR.parse(data)
        nodes = list(walk(self.tree))
        if self.tree.has_error:
            raise Unreadable(f"{name}:{[line_of(one) for one in nodes if one.has_error][-1]}")
        self.classes = [one for one in nodes if one.type in TYPE_DECLARATIONS]
        self.pieces: dict[Node, Piece] = {}
        self._variables = _locals_of(self.tree)
        """To change anything else is an effect that any test may depend on."""
        self.root = Piece(name)
        for node in children(self.tree):
            self._read(node, self.root)
            if node.type in TYPE_DECLARATIONS:
                self.root.defines |= self.pieces[node].defines
        comments = (span_of(one) for one in nodes if one.type.endswith("comment"))
        self.file = SuiteFile(data, self.root, tuple(comments))

    def _piece(self, node: Node, parent: Piece, **more: Any) -> Piece:
        spans = (span_of(node),)
        self.pieces[node] = Piece(parent.file, parent, spans, line_of(node), **more)
        return self.pieces[node]

    def _read(self, node: Node, parent: Piece) -> None:
        piece, marks = self._piece(node, parent), _annotations(node)
        name, body = name_of(node), node.child_by_field_name("body")
        if node.type == "import_declaration":
            *path, last = re.findall(r"[\w$]+|\*", text_of(node))
            piece.defines = {last, f"{last}()"}
            piece.uses = {path[-1], last, f"{path[-1]}.{last}()"}
            piece.is_import = piece.may_matter = True
            piece.is_implicit = last == "*"
        elif node.type in ("class_declaration", "interface_declaration") and body:
            self._read_class(node, body, piece)
        elif node.type in _DECLARATIONS:
            self._read_declaration(node, piece)
            for one in piece.walk():  # Such as a @Rule.
                one.is_implicit = bool(marks)
        elif node.type in ("static_initializer", "block"):
            self._read_set_up(node, node if node.type == "block" else children(node)[0], piece)
        elif (
            node.type == "method_declaration"
            and body
            and any(map(_SET_UP.fullmatch, [name, *marks]))
        ):
            self._read_set_up(node, body, piece)
        elif node.type == "method_declaration":
            piece.defines, piece.uses = {f"{name}()"}, set(_uses(node, _locals_of(node)))
            piece.is_implicit = not _is_test(node) and (bool(marks) or body is None)
            if _is_test(node) and re.search(r"@[\w.]*MethodSource\b(?!\s*\()", text_of(node)):
                piece.uses.add(f"{name}()")  # Its parameters come from a method of its own name.
        else:
            piece.defines, piece.uses = {name} - {""}, set(_uses(node, _locals_of(node)))
            piece.is_implicit = node.type not in (*TYPE_DECLARATIONS, "annotation_type_declaration")

    def _read_class(self, node: Node, body: Node, piece: Piece) -> None:
        piece.defines, piece.uses = {name_of(node)}, set(_uses(node, skipped=[body]))
        has_tests = any(_is_test(one) or _annotations(one) for one in children(body))
        for member in children(body):
            self._read(member, piece)
            if not (
                has_tests
                or has_modifier(member, "static")
                or node.child_by_field_name("superclass")
            ):
                # An object's members are reached through variables, or by the program.
                for one in self.pieces[member].walk():
                    one.is_implicit = True
            elif member.type == "method_declaration" and not has_modifier(member, "static"):
                is_helper = not (_is_test(member) or has_modifier(member, "private"))
                self.pieces[member].may_matter = is_helper

    def _read_declaration(self, node: Node, piece: Piece) -> None:
        declarators = node.children_by_field_name("declarator")
        piece.uses = set(_uses(node, skipped=declarators))
        for one in declarators:
            name, touches = name_of(one), _touched_by(one)
            child = self._piece(
                one,
                piece,
                defines={name},
                uses=set(_uses(one, _locals_of(one) - {name})),
                is_listed=True,
                variable=name if node.type != "local_variable_declaration" else "",
                is_mutable=not _UNCHANGING.fullmatch(_field(node, "type")),
                touches=touches,
                may_matter=bool(touches),
            )
            piece.defines |= child.defines
            piece.may_matter |= child.may_matter

    def _read_set_up(self, node: Node, body: Node, piece: Piece) -> None:
        """Makes a piece of each statement, since one may make what only hidden tests use."""
        piece.is_implicit = True
        piece.uses = set() if node == body else set(_uses(node, skipped=[body]))
        for statement in children(body):
            child = self._piece(statement, piece, is_exposed=_may_act(statement))
            if statement.type in _DECLARATIONS:
                self._read_declaration(statement, child)
            else:
                child.uses = set(_uses(statement, _locals_of(statement)))
                outer = self._variables - _locals_of(statement)
                child.defines = set(_changed_by(statement)) & outer
                child.touches, child.may_matter = _touched_by(statement), True
        # Its own variables are not those of the same name elsewhere.
        declared = (one for one in children(body) if one.type in _DECLARATIONS)
        own = {
            name: f"{piece.place}.{name}" for one in declared for name in self.pieces[one].defines
        }
        for one in piece.walk():
            one.defines, one.uses, one.touches = (
                {own.get(name, name) for name in names}
                for names in (one.defines, one.uses, one.touches)
            )


def _tests_among(
    members: list[Node],
    prefix: str,
    above: tuple[Piece, ...],
    classes: Mapping[str, Node],
    pieces: Mapping[Node, Piece],
) -> Iterator[WrittenTest]:
    for node in (one for one in members if one in pieces):
        name, found = name_of(node), (*above, pieces[node])
        if node.type == "class_declaration" and not has_modifier(node, "abstract"):
            inherited = {
                (name_of(member), _field(member, "parameters")): member
                for one in reversed(list(_ancestry(node, classes)))
                for member in children(one.child_by_field_name("body") or one)
                if pieces.get(member) not in found
            }
            yield from _tests_among(
                [*inherited.values()], f"{prefix}{name}.", found, classes, pieces
            )
        elif _is_test(node):
            yield WrittenTest(prefix + name, found)


def _ancestry(node: Node, classes: Mapping[str, Node]) -> Iterator[Node]:
    yield node
    others = {name: one for name, one in classes.items() if one != node}
    for name in re.findall(r"[\w$]+", f"{_field(node, 'superclass')} {_field(node, 'interfaces')}"):
        if name in others:
            yield from _ancestry(others[name], others)


def _is_test(node: Node) -> bool:
    if node.type != "method_declaration":
        return False
    owner = node.parent.parent if node.parent else None
    is_junit3 = owner is not None and _field(owner, "superclass").endswith("TestCase")
    is_marked = any(map(_TEST.fullmatch, _annotations(node)))
    return is_marked or (is_junit3 and name_of(node).startswith("test"))


def _uses(node: Node, own: Collection[str] = (), skipped: Collection[Node] = ()) -> Iterator[str]:
    """Yields the names that a node uses. `own` are the local variables, which hide fields."""
    parts, name = children(node), node.child_by_field_name("name")
    if node in skipped:
        return
    if node.type == "type_identifier" or (node.type == "identifier" and text_of(node) not in own):
        yield text_of(node)
    elif node.type == "string_literal":
        yield quoted(text_of(node).strip('"'))
    elif node.type == "method_reference":
        yield f"{text_of(parts[-1])}()"
    elif node.type in ("method_invocation", "field_access"):
        name = name or node.child_by_field_name("field")
        owner = simple_name(_field(node, "object"))
        member = text_of(name) + ("()" if node.type == "method_invocation" else "")
        yield member if owner in ("", "this", "super") else f"{owner}.{member}"
    elif node.type.endswith("annotation"):
        name = None
        annotation = text_of(parts[0])
        if "Source" in annotation and not annotation.endswith(("CsvSource", "ValueSource")):
            for text in re.findall(r'"([^"]*)"', text_of(node)):
                for word in re.findall(r"\w+", text):
                    yield from (word, f"{word}()")
    for part in parts:
        if part != name:
            yield from _uses(part, own, skipped)


def _locals_of(node: Node) -> set[str]:
    return {name_of(one) for one in walk(node) if one.type in _DECLARERS}


def _changed_by(statement: Node) -> Iterator[str]:
    """Yields the variables that it sets, or on which it calls a method for the effect alone."""
    for node in walk(statement):
        target = ""
        if node.type == "assignment_expression":
            target = _field(node, "left")
        elif node.type == "expression_statement":
            target = _field(children(node)[0], "object")
        yield from re.findall(r"^(?:this\.)?([\w$]+)", target)


def _may_act(statement: Node) -> bool:
    """Says whether it calls a method that may do more than make a list, such as start a mock."""
    calls = (one for one in walk(statement) if one.type == "method_invocation")
    return any(name_of(one) not in _LIST_MAKERS for one in calls)


def _touched_by(node: Node) -> set[str]:
    return {name for one in walk(node) if one.type in _CALLS for name in _uses(one)}


def _annotations(node: Node) -> list[str]:
    """Returns a node's annotations, without packages, and without those that mean nothing to a run."""
    names = (simple_name(name_of(one)) for one in modifiers_of(node))
    return [name for name in names if name not in ("", "SuppressWarnings", "SafeVarargs")]


def _field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))
