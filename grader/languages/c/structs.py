"""Finds a program's structs and classes, and which of their members a driver of calls can print."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.source.tree import text_of
from grader.source.types import unwrap


class StructFields(NamedTuple):
    """A struct or a class of the program, with the members that a driver prints."""

    type: str
    fields: tuple[str, ...]
    bit_fields: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    is_partial: bool = False
    """It has a member that cannot be printed, such as a union with no name."""

    def other_members(self) -> str:
        """Returns statements that print all but its plain fields."""
        bits = (
            f'grader_bit_field("{name}", (long long)grader_it->{name});' for name in self.bit_fields
        )
        return " ".join([*bits, "grader_unread_field();" if self.is_partial else ""])


def structs_in(nodes: Iterable[Node]) -> Iterator[StructFields]:
    """Yields the named structs and classes among a file's top nodes, with their plain fields."""
    for node in nodes:
        if node.type in ("preproc_ifdef", "preproc_if"):
            yield from structs_in(node.named_children)
        kind = node.child_by_field_name("type") or node
        body = kind.child_by_field_name("body")
        if kind.type not in ("struct_specifier", "class_specifier") or body is None:
            continue
        if name := _type_name(node, kind):
            yield _struct(name, kind, body)


def _type_name(node: Node, kind: Node) -> str:
    """Returns how code names the struct `kind` that `node` defines: by a typedef, or by its tag."""
    if node.type == "type_definition":
        for alias in node.children_by_field_name("declarator"):
            if alias.type == "type_identifier":
                return text_of(alias)
    tag = kind.child_by_field_name("name")
    return f"struct {text_of(tag)}" if tag else ""


def _struct(type_name: str, kind: Node, body: Node) -> StructFields:
    fields, bit_fields, is_partial = [], [], False
    for member in (one for one in body.named_children if one.type == "field_declaration"):
        is_bit_field = any(one.type == "bitfield_clause" for one in member.children)
        if any(text_of(one) == "static" for one in member.children):
            continue
        declarators = member.children_by_field_name("declarator")
        inner = member.child_by_field_name("type") or member
        is_nameless = inner.child_by_field_name("name") is None and not declarators
        is_partial |= is_nameless and inner.type in ("union_specifier", "struct_specifier")
        for declarator in declarators:
            name, layers, _ = unwrap(declarator)
            if not (name and text_of(name)) or "function" in layers:
                continue
            if "[]" in text_of(declarator):
                is_partial = True
            elif is_bit_field:
                bit_fields.append(text_of(name))
            else:
                fields.append(text_of(name))
    clauses = (one for one in kind.named_children if one.type == "base_class_clause")
    bases = (one for clause in clauses for one in clause.named_children)
    names = tuple(text_of(one) for one in bases if one.type != "access_specifier")
    return StructFields(type_name, tuple(fields), tuple(bit_fields), names, is_partial)
