"""A value that a call gave, or should give, in a form that no language owns."""

import functools
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

ATOMS = (
    "nothing",
    "null",
    "truth",
    "whole",
    "real",
    "single",
    "character",
    "text",
    "other",
    "opaque",
    "unread",
    "cycle",
)
UNKNOWN = ("opaque", "unread")
NO_VALUE = ("nothing", "null")
CONTAINERS = ("list", "tuple", "set", "map", "object", "field", "braces", "table")
# The start of a value, with the bracket before its items if it has one; or the end of those.
_TOKEN = re.compile(r""",?\["(\w+)"(?:,"([^"\\]*(?:\\.[^"\\]*)*)")?(?:(,\[)|\])|\]\]""", re.S)


class Value(NamedTuple):
    """A value of any kind, which drivers print as the JSON `[kind, text, [items]]`.

    `nothing` is what a void function gives, and `single` a real of single precision. A map's items
    are pairs, and an object's are fields, each with its name as `text`. `other` is known by its
    text alone. `opaque` is a thing such as a function, which is no plain value, and `unread` one
    that the driver could not look into. A `cycle` leads back to a container that it is in, and its
    `text` is how many objects back that is. `braces` is a literal that may stand for any container.
    A `table` has its class's name as `text`, and two lists: its values, or a pair of a name and
    values for each column; and the labels of its rows.

    A linked list is as deep as it is long. So do not recurse on a value, as `==` and `json` do.
    """

    kind: str
    text: str = ""
    items: tuple["Value", ...] = ()

    def walk(self) -> Iterator["Value"]:
        stack = [self]
        while stack:
            yield (value := stack.pop())
            stack += reversed(value.items)

    def has_objects(self) -> bool:
        return any(one.kind == "object" for one in self.walk())

    def clipped(self, depth: int) -> "Value":
        """Returns it with dots for whatever lies deeper than this, so that it can be shown."""
        if self.items and depth <= 0 and self.kind not in ("field", "table"):
            return Value("other", "...")
        return self._replace(items=tuple(one.clipped(depth - 1) for one in self.items))


@functools.lru_cache(8)  # A call is reviewed several times, and its value may be megabytes.
def read_value(text: str) -> Value | None:
    """Returns the value that a driver printed; None if the student's process has garbled it."""
    stack: list[tuple[str, str, list[Value]]] = [("", "", [])]
    at, text = 0, text.strip()
    try:
        while found := _TOKEN.match(text, at):
            at, (kind, quoted, has_items) = found.end(), found.groups("")
            if kind:
                stack.append((kind, _unquoted(quoted), []))
            if not has_items:
                value = _checked(*stack.pop())
                stack[-1][2].append(value)
    except ValueError:
        return None
    is_whole = at == len(text) and len(stack) == len(stack[0][2]) == 1
    return stack[0][2][0] if is_whole else None


def _unquoted(text: str) -> str:
    if "\\" not in text:
        return text
    return str(json.loads(f'"{text}"', strict=False)).encode(errors="replace").decode()


def _checked(kind: str, text: str, items: list[Value]) -> Value:
    """Returns the value. Raises ValueError if no driver would have printed it."""
    if kind not in ATOMS + CONTAINERS or (kind == "field" and len(items) != 1):
        raise ValueError
    if kind == "table" and [one.kind for one in items] != ["list", "list"]:
        raise ValueError
    if kind in ("whole", "real", "single", "truth"):
        float(text)
    return Value(kind, text, tuple(items))


def write_value(value: Value) -> str:
    parts: list[str] = []
    stack: list[Value | None] = [value]
    while stack:
        if (one := stack.pop()) is None:
            parts.append("]]")
            continue
        comma = "," if parts and parts[-1].endswith("]") else ""
        parts.append(f'{comma}["{one.kind}",{json.dumps(one.text)}{",[" if one.items else "]"}')
        if one.items:
            stack += [None, *reversed(one.items)]
    return "".join(parts)


def value_of(plain: object) -> Value:
    """Returns what `ast.literal_eval` gave as a value. Raises ValueError for any other kind."""
    if plain is None:
        return Value("null")
    if isinstance(plain, bool):
        return Value("truth", str(int(plain)))
    if isinstance(plain, int | float):
        return Value("whole" if isinstance(plain, int) else "real", repr(plain))
    if isinstance(plain, str):
        return Value("text", plain)
    if isinstance(plain, dict):
        return Value("map", items=tuple(map(value_of, plain.items())))
    if isinstance(plain, list | tuple | set):
        items = map(value_of, plain)
        return Value(
            type(plain).__name__, items=tuple(sorted(items) if isinstance(plain, set) else items)
        )
    raise ValueError(plain)
