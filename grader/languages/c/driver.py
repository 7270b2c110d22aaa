"""Writes the driver of calls for C. It includes the program, so `static` names are in reach."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.calls import CallCode
from grader.languages.notation import Notation
from grader.source.tree import text_of
from grader.source.types import unwrap

_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include.*$")
_FIRST_STRUCT = 128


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


class DriverText:
    """Writes a driver. Each call and struct has a file name of its own, so that errors name it."""

    headers: Mapping[str, str] = {
        "string.h": r"str(?:n?len|n?cmp|n?cpy|n?cat|r?chr|str|dup)|mem(?:cmp|cpy|set)",
        "stdlib.h": r"[mc]alloc|free|abs|srand",
        "stdio.h": r"s?n?printf|puts|FILE|fopen",
        "math.h": r"fabs|sqrt|pow|isnan",
        "stdbool.h": r"bool|true|false",
        "limits.h": r"U?(?:INT|LONG)_M(?:AX|IN)",
        "stddef.h": r"NULL|size_t",
    }
    """Those that a call may need though the program does not, by the names that ask for them."""
    runtime_header = "answer.h"
    errors: Sequence[str] = (
        "implicit-function-declaration",
        "int-conversion",
        "incompatible-pointer-types",
    )

    def __init__(self, notation: Notation, folder: str) -> None:
        self.notation, self._folder = notation, folder

    def write(
        self,
        included: Mapping[str, Sequence[str]],
        defined: set[str],
        structs: Sequence[StructFields],
        calls: Mapping[int, CallCode],
    ) -> str:
        """Returns the driver. `included` has each file with the names that it must not take."""
        names = {name for call in calls.values() for name in call.names} - defined
        lines = [f'#include "{self._folder}/{self.runtime_header}"']
        for number, (file, renamed) in enumerate(included.items()):
            lines += [f"#define {name} grader_{name}_{number}" for name in renamed]
            lines += [f'#include "{file}"', *(f"#undef {name}" for name in renamed)]
        lines += [
            f"#include <{h}>"
            for h, uses in self.headers.items()
            if any(re.fullmatch(uses, n) for n in names)
        ]
        lines += dict.fromkeys(
            line for call in calls.values() for line in _INCLUDE.findall(call.setup)
        )
        lines += self.structs(structs)
        lines += [f'#pragma GCC diagnostic error "-W{name}"' for name in self.errors]
        for index, call in calls.items():
            lines += [f"#undef {name}" for name, _ in call.kinds]
            body = self.body(call._replace(setup=_INCLUDE.sub("", call.setup)), names)
            lines += [
                f'#line 1 "<call {index}>"',
                f"static void grader_call_{index}(void) {{ {body} }}",
            ]
        table = (
            f"grader_call_{at}" if at in calls else "0" for at in range(max(calls, default=0) + 1)
        )
        return "\n".join(
            [
                *lines,
                '#line 1 "<driver>"',
                f"void (*const grader_calls[])(void) = {{{', '.join(table)}}};",
                "",
            ]
        )

    def structs(self, structs: Sequence[StructFields]) -> Iterator[str]:
        kinds = (f"{one.type}: {_FIRST_STRUCT + at}," for at, one in enumerate(structs))
        for at, one in enumerate(structs):
            yield f'#line 1 "<struct {at}>"\ntypedef char grader_whole_{at}[sizeof({one.type})];'
        yield f"#define GRADER_STRUCTS {' '.join(kinds)}"
        for at, one in enumerate(structs):
            fields = " ".join(f"GRADER_FIELD({name})" for name in one.fields)
            yield f'#line 1 "<struct {at}>"'
            yield f"static void grader_struct_{at}(const void *grader_at) {{ const {one.type} *grader_it = grader_at; {fields} {one.other_members()} }}"
        table = "".join(f"grader_struct_{at}, " for at in range(len(structs)))
        yield f"void (*const grader_structs[])(const void *) = {{{table}0}};"

    def body(self, call: CallCode, library_names: set[str]) -> str:
        given, length = "", str(call.length)
        for name, kind in call.kinds:
            given += f"{self.notation.type_name(kind)} {name} = {_reader(kind)}; "
            if name == call.expression.strip() and kind.endswith("[]"):
                given, length = f"{given}long grader_given = grader_length; ", "grader_given"
        return f'{given}{call.setup}\n; grader_length = {length}; grader_mark("start"); GRADER_ANSWER(({call.expression}\n))'


def _reader(kind: str) -> str:
    base = kind.rstrip("[]").replace("truth", "int")
    if kind.endswith("[]"):
        return f'grader_list("{"[" * (kind.count("[") - 1)}{base[0]}")'
    return f"grader_{base if base in ('real', 'text') else 'whole'}()"


def structs_in(nodes: Iterable[Node]) -> Iterator[StructFields]:
    """Yields the named structs and classes among a file's top nodes, with their plain fields."""
    for node in nodes:
        if node.type in ("preproc_ifdef", "preproc_if"):
            yield from structs_in(node.named_children)
        kind = node.child_by_field_name("type") or node
        body = kind.child_by_field_name("body")
        if kind.type not in ("struct_specifier", "class_specifier") or body is None:
            continue
        aliases = (
            node.children_by_field_name("declarator") if node.type == "type_definition" else []
        )
        names = [text_of(one) for one in aliases if one.type == "type_identifier"]
        names += [f"struct {text_of(tag)}" for tag in [kind.child_by_field_name("name")] if tag]
        if names:
            yield _struct(names[0], kind, body)


def _struct(type_name: str, kind: Node, body: Node) -> StructFields:
    fields, bit_fields, is_partial = [], [], False
    for member in (one for one in body.named_children if one.type == "field_declaration"):
        marks = {one.type for one in member.children}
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
            elif "bitfield_clause" in marks:
                bit_fields.append(text_of(name))
            else:
                fields.append(text_of(name))
    clauses = (one for one in kind.named_children if one.type == "base_class_clause")
    bases = (one for clause in clauses for one in clause.named_children)
    names = tuple(text_of(one) for one in bases if one.type != "access_specifier")
    return StructFields(type_name, tuple(fields), tuple(bit_fields), names, is_partial)
