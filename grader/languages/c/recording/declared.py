"""The types that a program declares, as far as the source shows them. The compiler knows the rest."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from grader.source.tree import around, children, text_of, walk

RECORDS = {"struct_specifier", "class_specifier"}
_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")
_NUMBERS = ("primitive_type", "sized_type_specifier", "enum_specifier")
_MAX_ALIASES = 20

Form = Literal["plain", "unknown", "void", "array", "pointer", "struct", "vector", "tree"]


@dataclasses.dataclass(frozen=True, eq=False)
class Type:
    """A `plain` type is a number or a string. An `unknown` one may be, but may also have no size."""

    form: Form
    item: "Type | None" = None
    """What it holds or points to."""
    definition: Node | None = None
    """A struct's."""
    pair: tuple["Type", ...] = ()
    """The two types of a struct that is a `std::pair`."""


PLAIN, UNKNOWN, VOID = Type("plain"), Type("unknown"), Type("void")


class Declared(NamedTuple):
    name: str
    type: Type
    is_reference: bool = False


class Types:
    """Finds what the names of types mean in one file, which may have included any of the headers."""

    def __init__(self, own: Node, headers: Iterable[Node]) -> None:
        self._named = defaultdict[str, list[tuple[Node, bool]]](list)
        for root in (*headers, own):
            for node in walk(root):
                for name in _names_defined_by(node):
                    self._named[name].append((node, root is own))

    def declared(self, declaration: Node, at: int) -> Iterator[tuple[Node, Declared]]:
        """Yields each declarator that names data, with its type as it is known at an offset."""
        base = self.of(declaration.child_by_field_name("type"), at)
        for declarator in declaration.children_by_field_name("declarator"):
            if found := self.applied(declarator, base):
                yield declarator, found

    def applied(self, declarator: Node, base: Type) -> Declared | None:
        """Returns what a declarator makes of a type; None for a function, or if it has no name."""
        node: Node | None = declarator
        is_reference = is_function = False
        while node and node.type not in _NAMES:
            if node.type == "pointer_declarator":
                base, is_function = Type("pointer", VOID if is_function else base), False
            elif node.type == "array_declarator":
                base = Type("array", base)
            elif node.type == "function_declarator":
                is_function = not self._has_arguments(node)
            elif node.type == "reference_declarator":
                is_reference = True
            elif node.type not in ("init_declarator", "parenthesized_declarator"):
                return None
            node = node.child_by_field_name("declarator") or next(iter(children(node)), None)
        return Declared(text_of(node), base, is_reference) if node and not is_function else None

    def _has_arguments(self, declarator: Node) -> bool:
        """Whether it is C++'s `v(n)` in a function, which the parser takes for a prototype."""
        listed = declarator.child_by_field_name("parameters")
        given = children(listed) if listed else []
        kinds = [one.child_by_field_name("type") for one in given]
        is_local = declarator.parent and declarator.parent.type == "declaration"
        return bool(given and is_local and around(declarator, {"compound_statement"})) and all(
            kind and kind.type == "type_identifier" and text_of(kind) not in self._named
            for kind in kinds
        )

    def of(self, node: Node | None, at: int, aliases: int = 0) -> Type:
        """Returns the type that a specifier names."""
        if node is None or aliases > _MAX_ALIASES:
            return UNKNOWN
        name = node.child_by_field_name("name")
        if node.type in _NUMBERS:
            return VOID if text_of(node) == "void" else PLAIN
        if node.type in RECORDS and node.child_by_field_name("body"):
            return Type("struct", definition=node)
        if node.type in RECORDS:
            return self.named(f"struct {text_of(name)}", at, aliases)
        if node.type == "qualified_identifier":
            return self.of(name, at, aliases)
        if node.type == "type_descriptor":
            base = self.of(node.child_by_field_name("type"), at, aliases)
            layers = text_of(node.child_by_field_name("declarator")).strip()
            return {"": base, "*": Type("pointer", base)}.get(layers, UNKNOWN)
        if node.type == "template_type" and (listed := node.child_by_field_name("arguments")):
            given = [self.of(one, at, aliases) for one in children(listed)]
            own = self.named(text_of(name), at, aliases)
            return own if own.definition else _from_library(text_of(name), given)
        return self.named(text_of(node), at, aliases)

    def named(self, name: str, at: int, aliases: int = 0) -> Type:
        known = [one for one, is_own in self._named.get(name, ()) if not is_own or _sees(at, one)]
        if not known:
            if name.startswith("struct ") or f"struct {name}" not in self._named:
                return PLAIN if name == "string" else UNKNOWN
            return self.named(f"struct {name}", at, aliases)
        if (node := known[-1]).type in RECORDS:
            return Type("struct", definition=node)
        if node.type == "preproc_def":
            return VOID if text_of(node.child_by_field_name("value")).strip() == "void" else PLAIN
        base = self.of(node.child_by_field_name("type"), at, aliases + 1)
        if node.type == "alias_declaration":
            return base
        aliased = (self.applied(one, base) for one in node.children_by_field_name("declarator"))
        return next((one.type for one in aliased if one and one.name == name), UNKNOWN)

    def fields(self, struct: Type, at: int, depth: int = 0) -> list[Declared]:
        """Returns those that have an offset and a size, a base class's first."""
        if struct.definition is None:
            return [*map(Declared, ("first", "second"), struct.pair)]
        found: dict[str, Declared] = {}
        clauses = (one for one in struct.definition.children if one.type == "base_class_clause")
        for clause in clauses:
            if "virtual" not in text_of(clause) and depth < _MAX_ALIASES:
                for base in children(clause):
                    inherited = self.fields(self.of(base, at), at, depth + 1)
                    found |= {one.name: one for one in inherited}
        body = struct.definition.child_by_field_name("body")
        for member in children(body) if body else ():
            is_special = any(
                one.type == "bitfield_clause" or text_of(one) == "static" for one in member.children
            )
            if member.type == "field_declaration" and not is_special:
                for declarator, field in self.declared(member, at):
                    if not field.is_reference and "[]" not in text_of(declarator):
                        found[field.name] = field
        return list(found.values())


def _from_library(name: str, given: list[Type]) -> Type:
    if name == "pair" and len(given) == 2:
        return Type("struct", pair=tuple(given))
    if name in ("map", "multimap") and len(given) >= 2:
        return Type("tree", Type("struct", pair=tuple(given[:2])), pair=tuple(given[:2]))
    if name in ("set", "multiset", "vector") and given:
        return Type("vector" if name == "vector" else "tree", given[0])
    return UNKNOWN


def _names_defined_by(node: Node) -> Iterator[str]:
    if node.type in RECORDS and node.child_by_field_name("body"):
        yield f"struct {text_of(node.child_by_field_name('name'))}"
    elif node.type in ("alias_declaration", "preproc_def"):
        yield text_of(node.child_by_field_name("name"))
    elif node.type == "type_definition":
        for declarator in node.children_by_field_name("declarator"):
            yield next((text_of(one) for one in walk(declarator) if one.type in _NAMES), "")


def _sees(at: int, definition: Node) -> bool:
    """Says whether a definition is in scope at an offset."""
    block = around(definition, {"compound_statement"})
    return definition.start_byte <= at and (block is None or at < block.end_byte)
