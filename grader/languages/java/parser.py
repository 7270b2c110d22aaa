"""Reads Java with tree-sitter. A static field is a global variable, and a list is an array."""

import functools
import re

from tree_sitter import Language, Node, Parser

from grader.languages.facts import (
    UNKNOWN,
    CType,
    Facts,
    Function,
    Scope,
    Spot,
    Use,
    Variable,
    Where,
)
from grader.text import decode

_CONSTRUCTS = {
    "for_statement": "for",
    "enhanced_for_statement": "for",
    "while_statement": "while",
    "do_statement": "do",
    "switch_expression": "switch",
    "ternary_expression": "ternary",
    "break_statement": "break",
    "continue_statement": "continue",
    "record_declaration": "struct",
}
_TYPES = {
    **dict.fromkeys(("long", "short", "Integer", "Long", "Short"), "int"),
    **dict.fromkeys(("byte", "Byte", "Character"), "char"),
    **dict.fromkeys(("boolean", "Boolean"), "bool"),
    "Double": "double",
    "Float": "float",
    "var": UNKNOWN,
}
_LISTS = ("ArrayList", "List", "LinkedList", "Vector")
_METHODS = ("method_declaration", "constructor_declaration")


@functools.cache
def _parser() -> Parser:
    import tree_sitter_java

    return Parser(Language(tree_sitter_java.language()))


def java_tree(source: bytes) -> Node:
    return _parser().parse(source).root_node


def public_type(source: bytes) -> str:
    """The name of the file's public class, if it has one."""
    types = (one for one in java_tree(source).named_children if _has(one, "public"))
    return next((_field(one, "name") for one in types if one.type not in _METHODS), "")


def method_bodies(source: bytes) -> list[tuple[range, range]]:
    """The lines and the bytes of each method's body, but for methods within methods."""
    found, stack = [], [java_tree(source)]
    while stack:
        node = stack.pop()
        if node.type == "method_declaration" and (body := node.child_by_field_name("body")):
            found.append(
                (range(body.start_point[0] + 1, body.end_point[0] + 2), range(*body.byte_range))
            )
        else:
            stack += node.named_children
    return found


def parse_java(source: bytes, file: str) -> Facts:
    reader = _Reader(file)
    reader.read(java_tree(source))
    return reader.facts


class _Reader:
    def __init__(self, file: str) -> None:
        self.facts, self._file = Facts(), file
        self._packages = ["java.lang"]
        self._class = ""

    def read(self, root: Node) -> None:
        # A stack, not recursion: a long chain of `else if` nests as deeply as it is long.
        stack = [(root, "")]
        while stack:
            node, inside = stack.pop()
            kind = node.type
            if kind == "import_declaration":
                self._import(node)
                continue
            if kind in _METHODS:
                inside = self._method(node)
            elif kind == "class_declaration":
                self._class = _field(node, "name")
            elif kind in ("local_variable_declaration", "field_declaration"):
                self._declaration(node)
            elif kind in ("method_invocation", "method_reference", "object_creation_expression"):
                self._call(node, inside)
            elif kind in _CONSTRUCTS:
                self.facts.constructs.append((_CONSTRUCTS[kind], self._where(node)))
            self._library_name(node)
            stack += [(child, inside) for child in reversed(node.named_children)]

    def _where(self, node: Node) -> Where:
        return Where(self._file, node.start_point[0] + 1)

    def _import(self, node: Node) -> None:
        name = _text(node.named_children[0])
        self._packages += [name] if node.named_children[-1].type == "asterisk" else []
        self.facts.includes.append((name, self._where(node)))

    def _library_name(self, node: Node) -> None:
        """A class that is named in full, or through `import ....*`, counts as imported."""
        names = []
        if node.type in ("scoped_type_identifier", "field_access"):
            names = re.findall(r"^javax?(?:\.[a-z]\w*)+\.[A-Z]\w*$", _text(node))
        elif node.type in ("type_identifier", "identifier") and _text(node)[0].isupper():
            names = [f"{package}.{_text(node)}" for package in self._packages]
        self.facts.includes += [(name, self._where(node)) for name in names]

    def _method(self, node: Node) -> str:
        listed = node.child_by_field_name("parameters")
        parameters = tuple(
            self._variable(one, one, "parameter")
            for one in (listed.named_children if listed else ())
            if one.type == "formal_parameter"
        )
        name = _field(node, "name")
        # That main takes an array is Java's doing, and not the student's.
        self.facts.variables += parameters if name != "main" else ()
        returns = _type(node.child_by_field_name("type"))
        self.facts.functions.append(
            Function(name, returns, parameters, self._where(node), Spot(0, 0))
        )
        return name

    def _declaration(self, node: Node) -> None:
        scope: Scope = "local" if node.type == "local_variable_declaration" else "member"
        for declarator in node.children_by_field_name("declarator"):
            variable = self._variable(node, declarator, "global" if _has(node, "static") else scope)
            # Such a field is Java's #define.
            is_plain = not variable.type.layers and variable.type.base in (
                *_TYPES.values(),
                "String",
            )
            if not (variable.scope == "global" and _has(node, "final") and is_plain):
                self.facts.variables.append(variable)

    def _variable(self, declaration: Node, declarator: Node, scope: Scope) -> Variable:
        kind = _type(declaration.child_by_field_name("type"))
        layers = ("array",) * _field(declarator, "dimensions").count("[") + kind.layers
        return Variable(
            _field(declarator, "name"), CType(kind.base, layers), scope, self._where(declarator)
        )

    def _call(self, node: Node, inside: str) -> None:
        """`Arrays.sort(a)` is a call of `sort`, and of `Arrays.sort`."""
        if node.type == "method_reference":
            owner, name = _text(node.children[0]), _text(node.children[-1])
        else:
            owner = _field(node, "object")
            name = _field(node, "name") or _field(node, "type").partition("<")[0].rpartition(".")[2]
        names = [name, f"{owner.rpartition('.')[2]}.{name}"] if owner else [name]
        # A method of another object is not the one that calls it, even if they are namesakes.
        is_elsewhere = name == inside and owner not in ("", "this", self._class)
        self.facts.uses += [
            Use(one, self._where(node), Spot(0, 0), "" if is_elsewhere else inside, True, False, "")
            for one in names
        ]


def _type(node: Node | None) -> CType:
    if node and node.type == "array_type":
        element = _type(node.child_by_field_name("element"))
        return CType(
            element.base, ("array",) * _field(node, "dimensions").count("[") + element.layers
        )
    name = _text(node).partition("<")[0].rpartition(".")[2]
    if node and name in _LISTS:
        given = node.named_children[-1].named_children if node.type == "generic_type" else []
        element = _type(given[0]) if given else CType(UNKNOWN)
        return CType(element.base, ("array", *element.layers))
    return CType(_TYPES.get(name, name))


def _has(node: Node, modifier: str) -> bool:
    lists = (child for child in node.children[:1] if child.type == "modifiers")
    return any(word.type == modifier for one in lists for word in one.children)


def _field(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _text(node: Node | None) -> str:
    return decode(node.text or b"") if node else ""
