"""Reads preprocessed C++ with tree-sitter: C's reader, and what C++ adds to it."""

import functools

from tree_sitter import Language, Node, Parser

from grader.languages.c.parser import CReader, text_of
from grader.languages.c.preprocessed import Preprocessed
from grader.languages.facts import CType, Facts

_SEQUENCES = ("vector", "array")
_WRAPPED_NAMES = {
    "qualified_identifier": "name",
    "template_function": "name",
    "template_method": "name",
    "field_expression": "field",
}


@functools.cache
def _parser() -> Parser:
    import tree_sitter_cpp

    return Parser(Language(tree_sitter_cpp.language()))


def cpp_tree(source: bytes) -> Node:
    return _parser().parse(source).root_node


def parse_cpp(unit: Preprocessed) -> Facts:
    reader = _Reader(unit)
    reader.read(cpp_tree(unit.own_text))
    return reader.facts


class _Reader(CReader):
    constructs = {**CReader.constructs, "for_range_loop": "for", "class_specifier": "struct"}

    def _read_name(self, node: Node, parent: Node, inside: str) -> bool:
        """`std::sort(...)` and `v.size()` are calls of `sort` and `size`."""
        if node.type == "alias_declaration" and (target := node.child_by_field_name("type")):
            self._typedefs[text_of(node.child_by_field_name("name"))] = self._base(target)
        is_called = (
            parent.type == "call_expression" and parent.child_by_field_name("function") == node
        )
        if is_called and node.type in _WRAPPED_NAMES:
            self._use(node, parent, inside, text_of(_innermost(node)))
            return node.type != "field_expression"
        return super()._read_name(node, parent, inside)

    def _base(self, declaration: Node) -> CType:
        """A vector or a std::array is an array of its elements."""
        kind = declaration.child_by_field_name("type")
        while kind and kind.type == "qualified_identifier":
            kind = kind.child_by_field_name("name")
        if kind is None or kind.type not in ("template_type", "type_identifier"):
            return super()._base(declaration)
        name, arguments = (
            text_of(kind.child_by_field_name("name") or kind),
            kind.child_by_field_name("arguments"),
        )
        if name in _SEQUENCES and arguments and arguments.named_children:
            element = self._base(arguments.named_children[0])
            return CType(element.base, ("array", *element.layers))
        return self._typedefs.get(name) or CType(name)


def _innermost(node: Node) -> Node:
    while node.type in _WRAPPED_NAMES and (
        inner := node.child_by_field_name(_WRAPPED_NAMES[node.type])
    ):
        node = inner
    return node
