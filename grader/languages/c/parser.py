"""Reads preprocessed C with tree-sitter, and resolves typedefs."""

import functools
from collections.abc import Mapping

from tree_sitter import Language, Node, Parser

from grader.languages.c.old_c import missing_ints
from grader.languages.c.preprocessed import Preprocessed
from grader.languages.facts import (
    CType,
    Facts,
    Function,
    Scope,
    Spot,
    Subscript,
    Use,
    Variable,
    Where,
)
from grader.text import decode

_LAYERS = ("array", "pointer", "function")
_CONSTRUCTS = {
    "goto_statement": "goto",
    "for_statement": "for",
    "while_statement": "while",
    "do_statement": "do",
    "switch_statement": "switch",
    "conditional_expression": "ternary",
    "break_statement": "break",
    "continue_statement": "continue",
    "struct_specifier": "struct",
}
_LIBRARY_TYPES = {
    **dict.fromkeys(("int8_t", "uint8_t"), "char"),
    **{f"{sign}int{bits}_t": "int" for sign in ("", "u") for bits in (16, 32, 64)},
    **dict.fromkeys(("size_t", "BOOL", "DWORD", "WORD", "UINT"), "int"),
    "_Bool": "bool",
}


@functools.cache
def _parser() -> Parser:
    import tree_sitter_c

    return Parser(Language(tree_sitter_c.language()))


def c_tree(source: bytes) -> Node:
    return _parser().parse(source).root_node


def parse_c(unit: Preprocessed) -> Facts:
    text = unit.own_text
    if spots := missing_ints(text):
        unit.insert((spot, "int ") for spot in spots)
        text = unit.own_text
    reader = CReader(unit)
    reader.read(c_tree(text))
    return reader.facts


def text_of(node: Node | None) -> str:
    return decode(node.text or b"") if node else ""


class CReader:
    constructs: Mapping[str, str] = _CONSTRUCTS

    def __init__(self, unit: Preprocessed) -> None:
        self.facts = Facts(includes=list(unit.includes))
        self._unit = unit
        self._typedefs: dict[str, CType] = {}

    def read(self, root: Node) -> None:
        # A stack, not recursion: a long chain of `else if` nests as deeply as it is long.
        stack = [(child, root, "") for child in reversed(root.named_children)]
        while stack:
            node, parent, inside = stack.pop()
            kind = node.type
            if self._read_name(node, parent, inside):
                continue
            if kind == "function_definition":
                inside = self._function(node) or inside
            elif kind == "type_definition":
                self._typedefs.update(self._declared(node))
            elif (
                kind in ("declaration", "field_declaration")
                and parent.type != "function_definition"
            ):
                scope: Scope = "local" if inside else "global"
                self.facts.variables += self._variables(
                    node, "member" if kind == "field_declaration" else scope
                )
            elif kind == "compound_literal_expression":
                self.facts.variables += self._variables(node.named_children[0], "local")
            elif kind == "subscript_expression" and not _is_row_of(node, parent):
                self._subscript(node, parent)
            elif kind in self.constructs:
                self.facts.constructs.append((self.constructs[kind], self._where(node)))
            stack += [(child, node, inside) for child in reversed(node.named_children)]

    def _read_name(self, node: Node, parent: Node, inside: str) -> bool:
        """Notes a name in an expression. False if the node is none, and must be read further."""
        if node.type == "identifier":
            self._use(node, parent, inside, text_of(node))
        return node.type == "identifier"

    def _where(self, node: Node) -> Where:
        return self._unit.origin(node.start_point[0])

    def _base(self, declaration: Node) -> CType:
        node = declaration.child_by_field_name("type")
        name = text_of(node)
        if node is None or node.type == "sized_type_specifier":
            return CType(next((word for word in ("char", "double") if word in name), "int"))
        if node.type.endswith("_specifier"):
            return CType(node.type.removesuffix("_specifier"))
        return self._typedefs.get(name) or CType(_LIBRARY_TYPES.get(name, name))

    def _declared(self, declaration: Node) -> list[tuple[str, CType]]:
        base = self._base(declaration)
        declarators = declaration.children_by_field_name("declarator")
        return [
            (text_of(name).rpartition("::")[2], CType(base.base, layers + base.layers))
            for name, layers, _ in map(unwrap, declarators)
        ]

    def _variables(self, declaration: Node, scope: Scope) -> list[Variable]:
        is_extern = any(child.text == b"extern" for child in declaration.children[:2])
        declarators = declaration.children_by_field_name("declarator")
        return [
            Variable(name, kind, scope, self._where(node), is_extern)
            for node, (name, kind) in zip(declarators, self._declared(declaration), strict=True)
            if kind.layers[:1] != ("function",) or scope == "parameter"
        ]

    def _function(self, node: Node) -> str:
        declarator, body = node.child_by_field_name("declarator"), node.child_by_field_name("body")
        listed = unwrap(declarator)[2] if declarator else None
        if listed is None or body is None:
            return ""
        name, kind = self._declared(node)[0]
        old_style = {
            variable.name: variable
            for child in node.named_children
            if child.type == "declaration"
            for variable in self._variables(child, "parameter")
        }
        parameters = []
        for child in listed.named_children:
            if child.type == "identifier":
                implied = Variable(text_of(child), CType("int"), "parameter", self._where(child))
                parameters.append(old_style.get(implied.name, implied))
            elif child.child_by_field_name("declarator"):
                parameters += self._variables(child, "parameter")
            elif text_of(child) != "void":
                # `f(playerNum)` with no type at all parses as a type with no name.
                named = child.named_child_count == 1 and child.children[0].type == "type_identifier"
                bare = text_of(child) if named and text_of(child) not in self._typedefs else ""
                parameters.append(Variable(bare, CType("int"), "parameter", self._where(child)))
        self.facts.variables += parameters
        inside_brace = Spot(body.start_point[0], body.start_point[1] + 1)
        returns = CType(kind.base, kind.layers[1:])
        self.facts.functions.append(
            Function(name, returns, tuple(parameters), self._where(node), inside_brace)
        )
        return name

    def _use(self, node: Node, parent: Node, inside: str, name: str) -> None:
        if parent.type == "enumerator" or parent.child_by_field_name("declarator") == node:
            return
        is_call, is_discarded, first = parent.type == "call_expression", False, ""
        if is_call:
            outer = parent.parent
            is_discarded = outer is not None and (
                outer.type == "expression_statement" or text_of(outer).startswith("(void)")
            )
            arguments = parent.named_children[-1].named_children
            first = text_of(arguments[0]) if arguments else ""
        spot = Spot(node.start_point[0], node.start_point[1])
        self.facts.uses.append(
            Use(name, self._where(node), spot, inside, is_call, is_discarded, first)
        )

    def _subscript(self, node: Node, parent: Node) -> None:
        array = node
        while array.type == "subscript_expression":
            array = array.named_children[0]
        is_write = parent.type == "update_expression" or (
            parent.type == "assignment_expression" and parent.child_by_field_name("left") == node
        )
        columns = range(node.start_point[1], node.end_point[1])
        self.facts.subscripts.append(
            Subscript(text_of(array), text_of(node), self._where(node), is_write, columns)
        )


def _is_row_of(subscript: Node, parent: Node) -> bool:
    return parent.type == subscript.type and parent.named_children[0] == subscript


def unwrap(declarator: Node) -> tuple[Node | None, tuple[str, ...], Node | None]:
    """A declarator's name, its layers from the name outwards, and its parameter list."""
    node: Node | None = declarator
    layers: list[str] = []
    parameters = None
    while node is not None and node.type.endswith("_declarator"):
        kind = node.type.removeprefix("abstract_").removesuffix("_declarator")
        if kind in _LAYERS:
            layers.insert(0, kind)
        parameters = node.child_by_field_name("parameters") or parameters
        wraps = kind in ("parenthesized", "attributed", "reference")
        node = (
            next(iter(node.named_children), None)
            if wraps
            else node.child_by_field_name("declarator")
        )
    return node, tuple(layers), parameters
