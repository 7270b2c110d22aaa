"""Lists the variables and members that are declared with no starting value."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.c.nodes import nodes_of, raw_text
from grader.source.tree import around

_NAMES = ("identifier", "field_identifier")


class UnsetVariable(NamedTuple):
    """A variable or a member with no starting value."""

    name: str
    declarator: Node
    declaration: Node

    @property
    def type(self) -> str:
        return raw_text(self.declaration.child_by_field_name("type"))


@functools.lru_cache(maxsize=2)
def unset_locals(tree: Node) -> Sequence[UnsetVariable]:
    """Returns the local variables with no starting value, in order."""
    return [
        variable
        for node in nodes_of(tree)
        if node.type == "declaration" and around(node, {"compound_statement"})
        for variable in declared_without_value(node)
    ]


def declared_without_value(declaration: Node) -> Iterator[UnsetVariable]:
    storage = {raw_text(one) for one in declaration.children if "storage_class" in one.type}
    if storage - {"auto", "register"}:
        return
    for declarator in declaration.children_by_field_name("declarator"):
        following = declarator.next_sibling
        if following and following.type in ("=", "initializer_list"):
            continue
        inner: Node | None = declarator
        while inner and inner.type in ("pointer_declarator", "array_declarator"):
            inner = inner.child_by_field_name("declarator")
        if inner and inner.type in _NAMES:
            yield UnsetVariable(raw_text(inner), declarator, declaration)
