"""A value that a call gave, or should give, in a form that no language owns."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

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
)
NO_VALUE = ("nothing", "null")
CONTAINERS = ("list", "tuple", "set", "map", "object", "field", "braces")


class Value(NamedTuple):
    """Drivers print it as the JSON `[kind, text, [items]]`.

    `nothing` is what a void function gives, and `single` a real of single precision. A map's items
    are pairs, and an object's are fields, each with its name as `text`. `other` is known by its text
    alone, and `opaque` not at all. `braces` is a literal that may stand for any container.
    """

    kind: str
    text: str = ""
    items: tuple["Value", ...] = ()

    def walk(self) -> Iterator["Value"]:
        yield self
        for item in self.items:
            yield from item.walk()


def read_value(text: str) -> Value | None:
    """None if it is garbled. It was printed within the student's process."""

    def convert(kind: str, text: str = "", items: Any = ()) -> Value:
        if kind not in ATOMS + CONTAINERS or (kind == "field" and len(items) != 1):
            raise ValueError
        if kind in ("whole", "real", "single", "truth"):
            float(text)
        return Value(
            kind, text.encode(errors="replace").decode(), tuple(convert(*one) for one in items)
        )

    try:
        return convert(*json.loads(text, strict=False))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None


def write_value(value: Value) -> str:
    def brief(one: Value) -> list[object]:
        return [one.kind, one.text, *([[*map(brief, one.items)]] if one.items else [])]

    return json.dumps(brief(value), separators=(",", ":"))


def value_of(plain: object) -> Value:
    """For what `ast.literal_eval` gives. Raises ValueError for any other kind."""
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
