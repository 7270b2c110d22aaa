"""Reads the log of a recorded game from a runtime that can look into its own values: Python's or Java's.

The log is one JSON array of entries, each an array that starts with a letter. Values are numbered
from 0 as they are defined, and each is defined once, so a list that changes costs only its top level.
"""

from collections.abc import Iterator
from typing import Literal

import msgspec

from grader.languages.recording import (
    MAX_PARTS,
    Entered,
    Event,
    Left,
    Reached,
    Stored,
    Tested,
    Value,
)

_MAX_TEXT = 120
_MORE = "…"
_INDEXES = [f"[{at}]" for at in range(MAX_PARTS)]


class _Entry(msgspec.Struct, array_like=True, gc=False):
    pass


class _Plain(_Entry, tag="p"):
    text: str
    identity: int = 0
    is_set: bool = True


class _Whole(_Entry, tag="w"):
    """A value with parts. Of entries and fields, each key or name comes before its value."""

    shape: Literal["items", "members", "entries", "fields"]
    frame: tuple[str, str, str]
    """What is written before its parts, between a key and its value, and after them."""
    identity: int
    size: int
    parts: list[int]


class _Entered(_Entry, tag="e"):
    function: str


class _Stored(_Entry, tag="s"):
    depth: int
    name: str
    value: int | None


class _Reached(_Entry, tag="r"):
    site: int
    printed: int


class _Tested(_Entry, tag="t"):
    outcome: bool


class _Left(_Entry, tag="l"):
    returned: int | None
    printed: int


_DECODER = msgspec.json.Decoder(
    list[_Plain | _Whole | _Entered | _Stored | _Reached | _Tested | _Left]
)


def read_events(log: bytes) -> Iterator[Event]:
    values: list[Value] = []
    try:
        for one in _DECODER.decode(log):
            if isinstance(one, _Reached):
                yield Reached(one.site, one.printed)
            elif isinstance(one, _Stored):
                yield Stored(one.depth, one.name, None if one.value is None else values[one.value])
            elif isinstance(one, _Plain):
                values.append(Value(one.text, (), one.identity, one.is_set))
            elif isinstance(one, _Whole):
                values.append(_value_of(one, [values[at] for at in one.parts]))
            elif isinstance(one, _Tested):
                yield Tested(one.outcome)
            elif isinstance(one, _Entered):
                yield Entered(one.function)
            else:
                yield Left(None if one.returned is None else values[one.returned], one.printed)
    except (msgspec.DecodeError, IndexError) as error:
        raise ValueError(error) from None


def _value_of(whole: _Whole, values: list[Value]) -> Value:
    start, between, end = whole.frame
    if whole.shape in ("entries", "fields"):
        pairs = list(zip(values[::2], values[1::2], strict=True))
        label = "[{}]" if whole.shape == "entries" else ".{}"
        parts = tuple((label.format(key.text), value) for key, value in pairs)
        texts = [f"{key.text}{between}{value.text}" for key, value in pairs]
    elif whole.shape == "items":
        parts = tuple(zip(_INDEXES, values, strict=False))
        texts = [value.text for value in values]
    else:
        # A set has no order. A member is its own label, so that adding one changes one part.
        members = sorted(values, key=lambda value: (len(value.text), value.text))
        parts = tuple((f"{{{value.text}}}", value) for value in members)
        texts = [value.text for value in members]
    return Value(start + _joined(texts, whole.size) + end, parts, whole.identity)


def _joined(texts: list[str], size: int) -> str:
    shown, room = [], _MAX_TEXT
    for text in texts:
        if (room := room - len(text) - 2) < 0:
            break
        shown.append(text)
    if texts and not shown:
        return texts[0][:_MAX_TEXT].rstrip(f"{_MORE}, ") + _MORE
    return ", ".join([*shown, _MORE] if len(shown) < size else shown)
