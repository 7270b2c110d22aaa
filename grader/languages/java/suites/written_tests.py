"""Reads from a suite's source which methods are tests, since it cannot be compiled without a program.

A test is a method, with all its parameters and repeats. JUnit itself finds and runs them later, and
a test on which the two disagree is left to the instructor.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.java.suites.source import (
    TYPES,
    JavaSource,
    annotations_of,
    has_modifier,
    members_of,
    name_of,
    simple_name,
)
from grader.source.tree import text_of, walk

TEST_MARKS = frozenset(
    ("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory")
)
_JUPITER = "org.junit.jupiter."
_THIS_SYSTEM = "MAC" if sys.platform == "darwin" else "LINUX"


class JunitTest(NamedTuple):
    id: str
    """`package.Class.Nested#method`."""
    name: str
    """`Class.Nested.method`."""
    names: frozenset[str]
    """All by which it can be selected."""
    version: int
    """Of the JUnit that runs it; 4 runs those of 3."""
    owner: str
    """The class that JUnit is asked to run, as the JVM names it."""
    path: str
    """The file of that class."""
    is_disabled: bool
    labels: frozenset[str] = frozenset()
    """Its tags, categories and display names."""
    grading: str = ""
    """The text of its `@GradedTest`, with which Gradescope's jh61b gives points."""


class _Declared(NamedTuple):
    """A type, a method or an annotation, in its file."""

    node: Node
    source: JavaSource


def written_tests(sources: Sequence[JavaSource]) -> list[JunitTest]:
    """Returns the tests, in the order in which they are written. Overloads are one test."""
    found: dict[str, JunitTest] = {}
    for test in _Reader(sources).tests():
        if test.id not in found or found[test.id].is_disabled:
            found[test.id] = test
    return list(found.values())


class _Reader:
    def __init__(self, sources: Sequence[JavaSource]) -> None:
        self._types: dict[str, _Declared] = {}
        """By the JVM's names for them."""
        for source in sources:
            for name, node in source.types.items():
                self._add(name, _Declared(node, source))

    def _add(self, name: str, kind: _Declared) -> None:
        self._types.setdefault(name, kind)
        for member in members_of(kind.node):
            if member.type in TYPES:
                self._add(f"{name}${name_of(member)}", _Declared(member, kind.source))

    def tests(self) -> Iterator[JunitTest]:
        for name, kind in self._types.items():
            is_outermost = name in kind.source.types
            if _is_concrete(kind.node) and (is_outermost or has_modifier(kind.node, "static")):
                yield from self._tests_in(name, [kind])

    def _tests_in(self, owner: str, nesting: Sequence[_Declared]) -> Iterator[JunitTest]:
        """Yields the tests of the last class in `nesting`, with those that it inherits and nests."""
        lineage, seen = self._lineage(nesting[-1]), set[tuple[str, ...]]()
        is_junit3 = any("TestCase" in _parents_of(one.node) for one in lineage)
        for kind in lineage:
            for node in members_of(kind.node):
                member = _Declared(node, kind.source)
                if node.type == "method_declaration" and _signature(node) not in seen:
                    version = self._version(member, is_junit3)
                    # In Jupiter, a method that overrides a test is one only if it is marked too.
                    if version or any(one.startswith(_JUPITER) for one in kind.source.imports):
                        seen.add(_signature(node))
                    if version == 5 or (version and len(nesting) == 1):
                        yield self._test(owner, nesting, member, version)
                elif self._is_nested(member) and member not in nesting:
                    yield from self._tests_in(owner, [*nesting, member])

    def _is_nested(self, member: _Declared) -> bool:
        if not _is_concrete(member.node) or has_modifier(member.node, "static"):
            return False
        return any(_mark_name(one) == "Nested" for one in self._marks(member))

    def _version(self, method: _Declared, is_junit3: bool) -> int:
        """Returns the version of JUnit for which a method is a test, or 0."""
        node = method.node
        is_void = text_of(node.child_by_field_name("type")) == "void"
        for mark in self._marks(method):
            if _mark_name(mark) in TEST_MARKS:
                if not _is_jupiter(mark):
                    return 4
                is_hidden = any(has_modifier(node, one) for one in ("private", "static"))
                return 5 if not is_hidden and is_void != (_mark_name(mark) == "TestFactory") else 0
        is_plain = is_void and has_modifier(node, "public") and len(_signature(node)) == 1
        return 4 if is_junit3 and is_plain and name_of(node).startswith("test") else 0

    def _test(
        self, owner: str, nesting: Sequence[_Declared], method: _Declared, version: int
    ) -> JunitTest:
        source, own_name = nesting[0].source, name_of(method.node)
        classes = [*simple_name(owner).split("$"), *(name_of(one.node) for one in nesting[1:])]
        parts = [*classes, own_name]
        names = {source.path}
        for end in range(1, len(parts) + 1):
            names |= {".".join(parts[start:end]) for start in range(end)}
            names.add(source.full_name(".".join(parts[:end])))
        for written in ".".join(classes), "$".join(classes), classes[-1]:
            for kind in written, source.full_name(written):
                names |= {kind, f"{kind}#{own_name}"}
        marks = [mark for one in (*nesting, method) for mark in self._marks(one)]
        inherited = [m for one in nesting for kind in self._lineage(one) for m in self._marks(kind)]
        labels = frozenset(label for mark in (*marks, *inherited) for label in _labels(mark))
        return JunitTest(
            f"{source.full_name('.'.join(classes))}#{own_name}",
            ".".join(parts),
            labels.union(names),
            version,
            owner,
            source.path,
            any(_disables(mark, version) for mark in marks),
            labels,
            "".join(text_of(mark.node) for mark in marks if _mark_name(mark) == "GradedTest"),
        )

    def _marks(self, marked: _Declared) -> list[_Declared]:
        """Returns its annotations, and those that the course's own annotations stand for."""
        marks = [_Declared(one, marked.source) for one in annotations_of(marked.node)]
        for mark in marks:
            if own := self._find(name_of(mark.node), mark.source):
                more = (_Declared(one, own.source) for one in annotations_of(own.node))
                marks += [one for one in more if one not in marks]
        return marks

    def _lineage(self, kind: _Declared) -> list[_Declared]:
        """Returns a class, and those of the course's that it extends or implements."""
        lineage = [kind]
        for one in lineage:
            parents = (self._find(name, one.source) for name in _parents_of(one.node))
            lineage += [parent for parent in parents if parent and parent not in lineage]
        return lineage

    def _find(self, name: str, source: JavaSource) -> _Declared | None:
        """Returns the course's type that a file means by a name."""
        name = simple_name(name)
        imported = [one for one in source.imports if simple_name(one) == name]
        ranked = [
            (kind.source is source, kind.source.package == source.package, full)
            for full, kind in self._types.items()
            if full.endswith(name)
            and name_of(kind.node) == name
            and (not imported or full.replace("$", ".") in imported)
        ]
        return self._types[max(ranked)[2]] if ranked else None


def _is_concrete(node: Node) -> bool:
    is_class = node.type in ("class_declaration", "record_declaration")
    return is_class and not (has_modifier(node, "abstract") or has_modifier(node, "private"))


def _parents_of(node: Node) -> list[str]:
    lists = ("superclass", "super_interfaces", "extends_interfaces")
    written = " ".join(text_of(one) for one in node.children if one.type in lists)
    while (shorter := re.sub(r"<[^<>]*>", "", written)) != written:
        written = shorter
    return [simple_name(one) for one in re.findall(r"[\w$.]+", written)]


def _signature(method: Node) -> tuple[str, ...]:
    listed = method.child_by_field_name("parameters")
    types = (one.child_by_field_name("type") for one in (listed.named_children if listed else ()))
    return (name_of(method), *(text_of(one) for one in types if one))


def _mark_name(mark: _Declared) -> str:
    return simple_name(name_of(mark.node))


def _is_jupiter(mark: _Declared) -> bool:
    if _mark_name(mark) != "Test":
        return _mark_name(mark) != "Theory"
    for name in (name_of(mark.node), *mark.source.imports):
        if name.endswith(".Test"):
            return name.startswith(_JUPITER)
    return f"{_JUPITER}api.*" in mark.source.imports


def _disables(mark: _Declared, version: int) -> bool:
    name, systems = _mark_name(mark), re.findall(r"\b[A-Z]{3,}\b", text_of(mark.node))
    if name in ("EnabledOnOs", "DisabledOnOs") and systems:
        return (_THIS_SYSTEM in systems) == (name == "DisabledOnOs")
    return name == ("Disabled" if version == 5 else "Ignore")


def _labels(mark: _Declared) -> list[str]:
    """Returns the tags, the categories or the display name that an annotation gives."""
    if _mark_name(mark) == "Category":
        return re.findall(r"(\w+)\s*\.\s*class", text_of(mark.node))
    if _mark_name(mark) not in ("Tag", "Tags", "DisplayName"):
        return []
    literals = (one for one in walk(mark.node) if one.type == "string_literal")
    return [re.sub(r"\\([\"'\\])", r"\1", text_of(one)[1:-1]) for one in literals]
