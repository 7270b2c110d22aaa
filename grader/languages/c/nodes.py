"""Reads C and C++ syntax trees byte for byte, for code that edits the source or compares names."""

import functools
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from grader.source.tree import children, walk


def raw_text(node: Node | None) -> str:
    """Returns a node's text with a character for each byte, so that it can be written back as is."""
    return node.text.decode("latin-1") if node and node.text else ""


def with_insertions(source: bytes, insertions: Iterable[tuple[int, str]]) -> bytes:
    """Returns the source with each piece of code, which may hold raw text, put in at its offset."""
    for offset, code in sorted(insertions, reverse=True):
        source = source[:offset] + code.encode("latin-1") + source[offset:]
    return source


@functools.lru_cache(maxsize=2)
def nodes_of(tree: Node) -> Sequence[Node]:
    """Returns a tree's nodes in order. They are kept, since each question goes through them all."""
    return list(walk(tree))


def callee_of(call: Node) -> str:
    return raw_text(call.child_by_field_name("function"))


def arguments_of(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return children(listed) if listed else []
