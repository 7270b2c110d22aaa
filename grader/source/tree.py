"""Ways through a tree-sitter syntax tree."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.text import decode


def text_of(node: Node | None) -> str:
    return decode(node.text or b"") if node else ""


def walk(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.named_children)


def children(node: Node) -> list[Node]:
    return [one for one in node.named_children if not one.type.endswith("comment")]
