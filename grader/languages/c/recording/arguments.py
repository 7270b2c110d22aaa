"""Makes a call's own code tell the runtime of the memory that it passes to the program."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from grader.languages.c.recording.declared import PLAIN, Types
from grader.languages.calls import CallCode
from grader.source.tree import around, is_in_sequence, text_of, walk

ALLOCATORS = frozenset({"malloc", "calloc", "realloc", "free", "strdup"})
_OPENING = b"void f() { "


def with_watched_arguments(call: CallCode, parse: Callable[[bytes], Node], is_c: bool) -> CallCode:
    def watched(code: str) -> str:
        data = _OPENING + code.encode()
        root = parse(data + b"\n; }")
        for at, text in sorted(() if root.has_error else _insertions(root, is_c), reverse=True):
            data = data[:at] + text.encode() + data[at:]
        return data.removeprefix(_OPENING).decode()

    return call._replace(setup=watched(f"{call.setup}\n;"), expression=watched(call.expression))


def _insertions(root: Node, is_c: bool) -> Iterator[tuple[int, str]]:
    types = Types(root, ())
    for node in walk(root):
        called = node.child_by_field_name("function")
        if called and text_of(called) in ALLOCATORS:
            yield called.start_byte, "grader_"
        elif node.type == "declaration" and is_in_sequence(node) and text_of(node).endswith(";"):
            for declarator in node.children_by_field_name("declarator"):
                if one := types.applied(declarator, PLAIN):
                    yield node.end_byte, f" grader_watched(&{one.name}, sizeof {one.name});"
        elif is_c and node.type == "compound_literal_expression" and _is_passed(node):
            yield node.start_byte, f"(*(__typeof__({text_of(node)}) *)grader_watched(&"
            yield node.end_byte, f", sizeof({text_of(node)})))"


def _is_passed(literal: Node) -> bool:
    """Whether it is among a call's arguments. Elsewhere it may have to stay a constant."""
    return around(literal, {"argument_list"}) is not None
