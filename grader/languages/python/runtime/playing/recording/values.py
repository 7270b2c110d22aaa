"""Looks into a program's values without running any of its code, and defines them in the log.

A value is known by its number in the log, which languages/value_log.py reads. Equal values have the
same number, so a variable has changed if its number has.
"""

import collections
import enum
import itertools
import sys
import types
from collections.abc import Callable
from operator import is_
from typing import Any, NamedTuple

from ..leftovers import is_own_class

MAX_PARTS, MAX_LETTERS, MAX_NESTING, MAX_WHOLES = 200, 100, 40, 400
PLAIN = frozenset(map(id, (int, float, complex, bool, str, bytes, range, type(None))))
"""By `id`, since a student's metaclass may define a hash."""
PLAIN_MODULES = ("fractions", "decimal", "datetime")
HOLDERS: tuple[tuple[Any, str, tuple[str, str, str]], ...] = (
    (list, "items", ("[", "", "]")),
    (tuple, "items", ("(", "", ")")),
    (collections.OrderedDict, "entries", ("{", ": ", "}")),
    (dict, "entries", ("{", ": ", "}")),
    (set, "members", ("{", "", "}")),
    (frozenset, "members", ("frozenset({", "", "})")),
    (collections.deque, "items", ("deque([", "", "])")),
)
MORE = "…"


class Contents(NamedTuple):
    shape: str
    frame: tuple[str, str, str]
    size: int
    parts: list[Any]


class Known:
    """A list or an object as it was last seen. It is held, so that its `id` stays its own."""

    def __init__(self, value: object, identity: int) -> None:
        self.value, self.identity = value, identity
        self.is_open = False
        self.look = self.number = self.wholes = 0
        self.flat: Contents | None = None
        """Its contents, if none of them can change."""


class Values:
    """Numbers values. A look is one pass over the variables, and a whole is a value with parts."""

    def __init__(self, log: Callable[..., None]) -> None:
        self.log, self.numbers, self.known = log, dict[Any, int](), dict[int, Known]()
        self.readers: dict[int, tuple[type, Callable[[Any], Contents | str]]] = {}
        self.work = self.identities = self.wholes = self.cuts = 0
        self.look = 1

    def next_look(self) -> None:
        """Starts a new look at the values, and lets go of those that the program has dropped."""
        self.work += len(self.known) // 8
        for key, one in [(key, one) for key, one in self.known.items() if one.look != self.look]:
            if sys.getrefcount(one.value) <= 2:
                del self.known[key]
        self.look += 1

    def number_of(self, value: object) -> int:
        self.wholes = 0
        return self.described(value, 0)

    def defined(self, *entry: Any) -> int:
        if (number := self.numbers.get(entry)) is None:
            number = self.numbers[entry] = len(self.numbers)
            self.log(*entry)
        return number

    def described(self, value: Any, nesting: int) -> int:
        self.work += 1
        if id(type(value)) in PLAIN:
            return self.defined("p", plain_text(value))
        known = self.known.get(id(value))
        if known and known.look == self.look and self.wholes + known.wholes <= MAX_WHOLES:
            self.wholes += known.wholes
            return known.number
        if (known and known.is_open) or nesting >= MAX_NESTING or self.wholes >= MAX_WHOLES:
            self.cuts += 1
            return self.defined("p", MORE, known.identity if known and known.is_open else 0)
        if isinstance(contents := self.contents_of(value), str):
            return self.defined("p", contents)
        if known is None:
            # Equal tuples may or may not be one object, and nothing can be changed through them.
            is_fixed = issubclass(type(value), tuple | frozenset)
            if not is_fixed:
                self.identities += 1
            known = self.known[id(value)] = Known(value, 0 if is_fixed else self.identities)
        wholes, cuts = self.wholes, self.cuts
        self.wholes += 1
        self.work += 2 + len(contents.parts) // 16
        if not (known.flat and _are_same(known.flat, contents)):
            known.is_open, known.look = True, 0
            shape, frame, size, held = contents
            parts = tuple([
                self.defined("p", one) if shape == "fields" and at % 2 == 0
                else self.described(one, nesting + 1)
                for at, one in enumerate(held)
            ])  # fmt: skip
            known.is_open = False
            known.number = self.defined("w", shape, frame, known.identity, size, parts)
            is_flat = PLAIN.issuperset(map(id, map(type, contents.parts)))
            known.flat = contents if is_flat else None
        # Where something was left out, the description depends on the way by which it was reached.
        known.look, known.wholes = self.look if cuts == self.cuts else 0, self.wholes - wholes
        return known.number

    def contents_of(self, value: Any) -> Contents | str:
        """Returns a value's parts, or its text if it has none to show."""
        kind = type(value)
        if id(kind) not in self.readers:
            self.readers[id(kind)] = kind, _reader_for(kind)
        return self.readers[id(kind)][1](value)


def _are_same(one: Contents, other: Contents) -> bool:
    is_as_long = (one.size, len(one.parts)) == (other.size, len(other.parts))
    return is_as_long and all(map(is_, one.parts, other.parts))


def plain_text(value: Any) -> str:
    if type(value) is int and value.bit_length() > 3 * MAX_LETTERS:
        return f"<a number of {value.bit_length()} bits>"
    if type(value) in (str, bytes) and len(value) > MAX_LETTERS:
        return f"{value[:MAX_LETTERS]!r}{MORE} (length {len(value)})"
    return repr(value)


def _reader_for(kind: Any) -> Callable[[Any], Contents | str]:
    name, opaque = kind.__name__, f"<{kind.__name__}>"
    if any("__del__" in vars(one) for one in kind.__mro__):  # To hold it would put off its end.
        return lambda _: opaque
    if issubclass(kind, enum.Enum):
        return lambda value: f"{name}.{value._name_}"
    if issubclass(kind, tuple) and (fields := getattr(kind, "_fields", None)):
        return lambda value: _fields(name, [*zip(fields, tuple.__iter__(value), strict=False)])
    for holder, shape, frame in HOLDERS:
        if issubclass(kind, holder):
            return lambda value: _items(value, holder, shape, frame)
    if is_own_class(kind):
        members = [pair for one in kind.__mro__ for pair in vars(one).items()]
        slots = [pair for pair in members if type(pair[1]) is types.MemberDescriptorType]
        return lambda value: _fields(name, _attributes(value, slots))
    if kind.__module__ in PLAIN_MODULES:
        return lambda value: opaque if " at 0x" in (text := repr(value)) else text[:MAX_LETTERS]
    if kind.__module__ == "numpy" and hasattr(kind, "item") and not hasattr(kind, "__len__"):
        return lambda value: str(value)[:MAX_LETTERS]
    return lambda _: opaque


def _items(value: Any, holder: Any, shape: str, frame: tuple[str, str, str]) -> Contents:
    size = holder.__len__(value)
    if shape == "entries":
        # An OrderedDict hashes each key to walk itself.
        is_plain = size <= MAX_PARTS and PLAIN.issuperset(map(id, map(type, dict.keys(value))))
        pairs = itertools.islice((holder if is_plain else dict).items(value), MAX_PARTS)
        return Contents(shape, frame, size, [*itertools.chain.from_iterable(pairs)])
    parts = [*itertools.islice(holder.__iter__(value), MAX_PARTS)]
    if shape == "members":
        # Objects lie in a set by their addresses, which differ from run to run.
        parts = [one for one in parts if id(type(one)) in PLAIN or type(one) is tuple]
        frame = frame if size else (f"{holder.__name__}(", "", ")")
    elif holder is tuple and size == 1:
        frame = "(", "", ",)"
    return Contents(shape, frame, size, parts)


def _attributes(value: object, slots: list[tuple[str, Any]]) -> list[tuple[Any, object]]:
    found = []
    for name, slot in slots:
        try:
            found.append((name, slot.__get__(value)))
        except AttributeError:  # It has no value yet.
            continue
    if type(value).__dictoffset__:
        found += object.__getattribute__(value, "__dict__").items()
    return found


def _fields(name: str, fields: list[tuple[Any, object]]) -> Contents:
    named = [one for one in fields[:MAX_PARTS] if type(one[0]) is str]
    return Contents("fields", (f"{name}(", "=", ")"), len(fields), [*itertools.chain(*named)])
