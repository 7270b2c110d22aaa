"""A source file of a suite or of the program that it tests: what it declares, and changes to it."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from tree_sitter import Node

from grader.languages.java.grammar import GRAMMAR
from grader.source.tree import text_of, walk

TYPES = frozenset(
    f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")
)


@dataclass(frozen=True)
class JavaSource:
    path: str
    data: bytes

    @functools.cached_property
    def tree(self) -> Node:
        return GRAMMAR.parse(self.data)

    @functools.cached_property
    def package(self) -> str:
        for node in self.tree.named_children:
            if node.type == "package_declaration":
                return "".join(text_of(node.named_children[-1]).split())
        return ""

    @functools.cached_property
    def imports(self) -> list[str]:
        """Each as written, such as `org.junit.*`, without `static`."""
        nodes = (one for one in self.tree.named_children if one.type == "import_declaration")
        return [re.sub(r"^import\s+(static\s)?|[\s;]", "", text_of(one)) for one in nodes]

    @functools.cached_property
    def types(self) -> dict[str, Node]:
        """Its outermost types, by their full names."""
        nodes = (one for one in self.tree.named_children if one.type in TYPES)
        return {self.full_name(name_of(one)): one for one in nodes}

    @functools.cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[\w$]+", self.data.decode()))

    @functools.cached_property
    def methods(self) -> list[Node]:
        return [one for one in walk(self.tree) if one.type == "method_declaration"]

    def full_name(self, name: str) -> str:
        return f"{self.package}.{name}" if self.package else name

    def replaced(self, changes: Iterable[tuple[range, bytes]]) -> "JavaSource":
        """Returns it with spans replaced, and every line still at its number.

        A span that lies within another is passed over.
        """
        parts, at = [], 0
        for span, new in sorted(changes, key=lambda one: (one[0].start, -one[0].stop)):
            if span.start >= at:
                lines = b"\n" * self.data.count(b"\n", span.start, span.stop)
                parts += [self.data[at : span.start], new, lines]
                at = span.stop
        return JavaSource(self.path, b"".join([*parts, self.data[at:]])) if parts else self


def name_of(node: Node) -> str:
    return text_of(node.child_by_field_name("name"))


def span_of(node: Node) -> range:
    return range(*node.byte_range)


def members_of(owner: Node) -> list[Node]:
    body = owner.child_by_field_name("body")
    return body.named_children if body else []


def modifiers_of(node: Node) -> list[Node]:
    return [word for one in node.children[:1] if one.type == "modifiers" for word in one.children]


def has_modifier(node: Node, word: str) -> bool:
    return any(one.type == word for one in modifiers_of(node))


def annotations_of(node: Node) -> list[Node]:
    return [one for one in modifiers_of(node) if one.type.endswith("annotation")]


def simple_name(name: str) -> str:
    return name.rpartition(".")[2]
