"""Reads the types and declarators that a program writes."""

import re
from dataclasses import replace

from tree_sitter import Node

from grader.source.facts import UNKNOWN, Type
from grader.source.grammar import Library
from grader.source.tree import text_of

NO_TYPE = Type(UNKNOWN)
_LAYERS = ("array", "pointer", "function")
_TAGGED = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")
_QUALIFIERS = re.compile(r"\b(?:const|volatile|struct|class|typename)\b|\?\s*(?:extends|super)\b|&")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_GENERIC = re.compile(r"([^<\[]*)[<\[](.+)[>\]]((?:::|\.)\w+)?", re.S)
_ENDING = re.compile(r"(\*|\[\s*\]|\.\.\.)\s*$")
_SIZE_WORDS = {"signed", "unsigned", "short", "long"}
_MAX_NESTING = 20


class TypeReader:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.aliases: dict[str, Type] = {}

    def read(self, node: Node | None) -> Type:
        if node is not None and node.type in _TAGGED:
            return Type(node.type.removesuffix("_specifier"), name=tag_of(node))
        return self.named(text_of(node))

    def named(self, written: str, depth: int = 0) -> Type:
        text = _QUALIFIERS.sub(" ", written).strip()
        if not text or depth > _MAX_NESTING:
            return NO_TYPE
        if ending := _ENDING.search(text):
            inner = self.named(text[: ending.start()], depth + 1)
            return with_layers(inner, ("pointer" if ending[1] == "*" else "array",))
        generic = _GENERIC.fullmatch(text)
        if generic is None:
            return self._plain(path_of(text))
        if generic[3]:
            return NO_TYPE
        name = path_of(generic[1])
        arguments = [self.named(one, depth + 1) for one in _split(generic[2])]
        if last_of(name) in self._library.lists:
            return replace(
                with_layers(arguments[0], ("array",)), list_name=name, contents=arguments[0]
            )
        return replace(self._plain(name), contents=arguments[-1])

    def _plain(self, name: str) -> Type:
        words, last = name.split(), last_of(name)
        if name in self.aliases:
            return self.aliases[name]
        if _SIZE_WORDS.intersection(words):
            return Type(next((one for one in ("char", "double") if one in words), "int"), name=name)
        if last in self._library.lists:
            return Type(UNKNOWN, ("array",), list_name=name, contents=NO_TYPE)
        return Type(self._library.types.get(last, last), name=name)


def with_layers(inner: Type, layers: tuple[str, ...]) -> Type:
    return replace(inner, layers=layers + inner.layers) if layers else inner


def element_of(whole: Type) -> Type:
    """Returns the type of `whole[i]`."""
    if whole.list_name and whole.contents and len(whole.layers) == len(whole.contents.layers) + 1:
        return whole.contents
    return replace(whole, layers=whole.layers[1:]) if whole.layers else NO_TYPE


def path_of(written: str) -> str:
    """Returns a name without type arguments, with dots between its parts: `std.sort`."""
    count = 1
    while count and "<" in written:
        written, count = _TYPE_ARGUMENTS.subn("", written)
    return ".".join(" ".join(part.split()) for part in written.replace("::", ".").split("."))


def last_of(path: str) -> str:
    return path.rpartition(".")[2]


def tag_of(definition: Node) -> str:
    """Returns the name of a class or a struct. One without gets a name that no program can write."""
    name = last_of(path_of(text_of(definition.child_by_field_name("name"))))
    return name or f"({definition.id})"


def unwrap(declarator: Node | None) -> tuple[Node | None, tuple[str, ...], Node | None]:
    """Returns a declarator's name, its layers from the name outwards, and its parameter list."""
    node = declarator
    layers: list[str] = []
    parameters = None
    while node is not None and node.type.endswith("_declarator"):
        kind = node.type.removeprefix("abstract_").removesuffix("_declarator")
        if kind in _LAYERS:
            layers.insert(0, kind)
        parameters = node.child_by_field_name("parameters") or parameters
        if kind in ("parenthesized", "attributed", "reference", "variadic"):
            node = next(iter(node.named_children), None)
        else:
            node = node.child_by_field_name("declarator")
    return node, tuple(layers), parameters


def _split(arguments: str) -> list[str]:
    """Splits a list of type arguments at its own commas."""
    parts, depth = [""], 0
    for letter in arguments:
        if letter in "<[(":
            depth += 1
        elif letter in ">])":
            depth -= 1
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return parts
