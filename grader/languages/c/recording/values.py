"""Reads values from the program's memory, and writes them as C does. No text holds an address."""

import ctypes
import functools
import itertools
import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.languages.c.recording.memory import Block, Memory, Row
from grader.languages.c.recording.shapes import SCALARS, Shape
from grader.languages.recording import FREED, MAX_PARTS, Value
from grader.text import decode

UNSET = Value("?", is_set=False)
UNREAD = Value("…")
_NULL, _ELSEWHERE = Value("NULL"), Value("(an address)")
_CHAR = Shape("char", 1, is_flat=True)
_ESCAPES = {0: r"\0", 9: r"\t", 10: r"\n", 13: r"\r", 92: r"\\"}
_MAX_TEXT, _MAX_LISTED = 80, 24
_MAX_LINKS = 30
_MAX_WHOLE_BYTES, _FIRST_ITEMS = 4096, 8
_ADDRESS = struct.Struct("Q")
# Where libstdc++ keeps a tree's root, and a node's children and item.
_ROOT, _LEFT, _RIGHT, _ITEM = 16, 16, 24, 32

Parts = Sequence[tuple[str, Value]]


class _Target(NamedTuple):
    """Where a pointer points: `left` items lie from there on, which is 0 outside an array."""

    path: str
    left: int = 0
    position: int = 0


class Reader:
    """Turns memory into `Value`s. An array's items are read again only when their bytes change."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._identities = memory, itertools.count(1)
        self.work = 0
        """How many values it has read."""
        self._variable: object = None
        self._links_left = 0
        self._open: set[int] = set()

    def read(self, variable: object, address: int, shape: Shape) -> Value:
        """Returns a value, and notes the variable in each block that the value comes from."""
        self._variable, self._links_left = variable, _MAX_LINKS
        return self._at(address, shape)

    def _block_at(self, address: int) -> Block | None:
        if block := self._memory.block_at(address):
            block.readers.add(self._variable)
        return block

    def _at(self, address: int, shape: Shape) -> Value:
        block = self._block_at(address)
        return self._value(block, address - block.start, shape) if block else UNREAD

    def _address_at(self, address: int) -> int:
        block = self._block_at(address)
        if block is None or address - block.start + _ADDRESS.size > len(block.data):
            return 0
        return int(_ADDRESS.unpack_from(block.data, address - block.start)[0])

    def _value(self, block: Block, offset: int, shape: Shape) -> Value:
        self.work += 1
        form, item, address = shape.form, shape.item, block.start + offset
        if form == "array" and item:
            return self._array(block, offset, item, shape.size // (item.size or 1))
        if form == "struct":
            return self._struct(block, offset, shape)
        if form == "other" or offset + shape.size > len(block.data):
            return UNREAD
        if block.is_unset(offset, shape) and (form in SCALARS or form == "pointer"):
            return UNSET
        if form in SCALARS:
            return _scalar(form, bytes(block.data[offset : offset + shape.size]))
        if form == "pointer":
            return self._pointer(self._address_at(address), item)
        if form == "string":
            value = self._string(address)
        elif form == "vector" and item:
            value = self._vector(address, item)
        else:
            value = self._tree(address, shape)
        return value._replace(identity=self._identity(block, offset, form, shape.size))

    def _identity(self, block: Block, offset: int, form: str, size: int) -> int:
        if (key := (offset, form, size)) not in block.identities:
            block.identities[key] = next(self._identities)
        return block.identities[key]

    def _struct(self, block: Block, offset: int, shape: Shape) -> Value:
        identity = self._identity(block, offset, "struct", shape.size)
        if identity in self._open:
            return Value("{…}", identity=identity)
        self._open.add(identity)
        parts = tuple(
            (f".{name}", self._value(block, offset + at, field)) for name, at, field in shape.fields
        )
        self._open.remove(identity)
        return _whole(_braced(f"{name} = {one.text}" for name, one in parts), parts, identity)

    def _array(self, block: Block, offset: int, item: Shape, count: int) -> Value:
        """Returns an array. Of a large one, it has the first items and those that were written."""
        if not item.size:
            return UNREAD
        known = min(count, math.ceil((len(block.data) - offset) / item.size))
        if (row := block.rows.get((offset, item, count))) is None:
            row = block.rows[offset, item, count] = Row(offset, item.size, known)
            is_small = count <= MAX_PARTS and count * item.size <= _MAX_WHOLE_BYTES
            if is_small:
                row.stale.update(range(known))
            else:
                row.stale.update(range(min(known, _FIRST_ITEMS)))
                for span in block.changed(row.start, row.end):
                    row.stale.update(row.indexes(*span))
        if not item.is_flat:
            row.stale.update(row.parts)
        if row.value and not row.stale:
            return row.value
        # Reading an item may lead back to this array.
        stale, row.stale, size_before = sorted(row.stale), set(), len(row.parts)
        for at in stale:
            if at in row.parts or len(row.parts) < MAX_PARTS:
                row.parts[at] = f"[{at}]", self._value(block, offset + at * item.size, item)
        if len(row.parts) > size_before:
            row.parts = dict(sorted(row.parts.items()))
        text = _text_in(block, row) if item.form == "char" else None
        if row.value and row.value.is_set and stale[0] >= _MAX_LISTED and item.form != "char":
            text = row.value.text
        identity = self._identity(block, offset, "array", item.size)
        row.value = _whole(text or _listed(row, count), tuple(row.parts.values()), identity)
        return row.value

    def _pointer(self, address: int, item: Shape | None) -> Value:
        """Returns the array or the struct that it points to, or else `&x` with that as item 0."""
        if not address:
            return _NULL
        if item is None or not item.size:
            return _ELSEWHERE
        if (block := self._block_at(address)) is None:
            return FREED if address in self._memory.freed else self._literal(address, item)
        if not item.is_flat:
            if not self._links_left:
                return UNREAD
            self._links_left -= 1
        offset = address - block.start
        if block.shape is None and offset == 0:
            is_one = len(block.data) == item.size and item.form == "struct"
            block.shape = item if is_one else Shape("array", len(block.data), item)
        path, count, position = _target(block, offset, item)
        if count and not (position and item.form == "struct"):
            value = self._array(block, offset, item, count)
            is_named = position and block.name and item.form != "char"
            return value._replace(text=f"&{path}") if is_named else value
        value = self._value(block, offset, item)
        if item.form == "struct":
            return value
        text = f"&{path}" if block.name else _braced([value.text])
        return Value(text, (("[0]", value),), self._identity(block, offset, "array", item.size))

    def _literal(self, address: int, item: Shape) -> Value:
        """Returns the string literal at an address, if there is one."""
        if item.form != "char":
            return _ELSEWHERE
        for block in self._memory.constants:
            offset = address - block.start
            if 0 <= offset < len(block.data) and (end := block.data.find(0, offset)) >= 0:
                size = end + 1 - offset
                key = (offset, _CHAR, size)
                if key not in block.rows:
                    block.write(offset, bytes(block.data[offset : end + 1]), is_by_program=False)
                return self._array(block, offset, _CHAR, size)
        return _ELSEWHERE

    def _string(self, address: int) -> Value:
        start, length = self._address_at(address), self._address_at(address + _ADDRESS.size)
        if (block := self._block_at(start)) is None:
            return UNREAD
        data = bytes(block.data[start - block.start :][: min(length, MAX_PARTS)])
        self.work += len(data) // 8
        parts = tuple((f"[{at}]", _scalar("char", data[at : at + 1])) for at in range(len(data)))
        return Value(_quoted(data), parts)

    def _vector(self, address: int, item: Shape) -> Value:
        start, end = self._address_at(address), self._address_at(address + _ADDRESS.size)
        if start == end:
            return Value("{}")
        if (block := self._block_at(start)) is None or end < start or not self._links_left:
            return UNREAD
        count = (end - start) // item.size
        if block.shape is None or block.shape.size != end - start:
            block.shape = Shape("array", end - start, item)
            block.rows.clear()
        block.is_allocated = False  # A vector sets each of its items.
        if item.form == "struct" and not item.is_flat:
            self._links_left -= 1
        value = self._array(block, start - block.start, item, count)
        return Value(_braced(_texts(value.parts, count)), value.parts)

    def _tree(self, address: int, shape: Shape) -> Value:
        """Returns a set, or a map with its keys for indexes."""
        nodes = itertools.islice(self._nodes(self._address_at(address + _ROOT)), MAX_PARTS)
        if shape.item is None or not self._links_left:
            return UNREAD
        self._links_left -= 1
        items = [self._at(node + _ITEM, shape.item) for node in nodes]
        if not shape.is_map:
            return Value(_braced(one.text for one in items))
        pairs = [(one.parts[0][1].text, one.parts[1][1]) for one in items if len(one.parts) == 2]
        text = _braced(f"{{{key}, {value.text}}}" for key, value in pairs)
        return Value(text, tuple((f"[{key}]", value) for key, value in pairs))

    def _nodes(self, node: int) -> Iterator[int]:
        """Yields a tree's nodes in order."""
        above: list[int] = []
        while (node or above) and len(above) < MAX_PARTS:
            if node:
                above.append(node)
                node = self._address_at(node + _LEFT)
            else:
                if block := self._block_at(node := above.pop()):
                    block.is_allocated = False
                yield node
                node = self._address_at(node + _RIGHT)


def _target(block: Block, offset: int, item: Shape) -> _Target:
    """Finds the part of a block that has an offset and is like the item."""
    shape, path = block.shape, block.name
    while shape and not (offset == 0 and shape.is_like(item)):
        if shape.form == "array" and shape.item and shape.item.size:
            position, offset = divmod(offset, shape.item.size)
            path = f"{path}[{position}]"
            if offset == 0 and shape.item.is_like(item):
                return _Target(path, max(shape.size // item.size - position, 0), position)
            shape = shape.item
        elif holders := [one for one in shape.fields if 0 <= offset - one[1] < one[2].size]:
            name, at, shape = holders[0]
            path, offset = f"{path}.{name}", offset - at
        else:
            break
    return _Target(path)


def _whole(text: str, parts: tuple[tuple[str, Value], ...], identity: int) -> Value:
    is_set = not parts or any(one.is_set for _, one in parts)
    return Value(text if is_set else UNSET.text, parts, identity, is_set)


def _listed(row: Row, count: int) -> str:
    """Returns an array's first items. Unset ones at its end are shown as one."""
    first = itertools.takewhile(row.parts.__contains__, range(_MAX_LISTED))
    texts = [row.parts[at][1].text for at in first]
    while texts[-2:] == [UNSET.text] * 2 and count > _FIRST_ITEMS:
        texts.pop()
    return _braced([*texts, "…"] if len(texts) < count else texts)


def _texts(parts: Parts, count: int) -> Iterator[str]:
    for at in range(count):
        if at >= len(parts) or parts[at][0] != f"[{at}]":
            yield "…"
            return
        yield parts[at][1].text


def _braced(texts: Iterable[str]) -> str:
    kept, room = list[str](), _MAX_TEXT
    for text in texts:
        if (room := room - len(text) - 2) < 0:
            kept.append("…" if kept else f"{text[: _MAX_TEXT - 3]}…")
            break
        kept.append(text)
    return f"{{{', '.join(kept)}}}"


def _text_in(block: Block, row: Row) -> str | None:
    """Returns the string in an array of char; None if it has no end, or holds small numbers."""
    end = block.data.find(0, row.start, row.end)
    if end < 0:
        return None
    data = bytes(block.data[row.start : end])
    has_unset = any(
        block.is_unset(row.start + at, _CHAR) for at in range(min(len(data), MAX_PARTS))
    )
    is_text = all(one >= 32 or one in _ESCAPES for one in data)
    return _quoted(data) if is_text and not has_unset else None


def _quoted(data: bytes) -> str:
    letters = decode(data[:_MAX_TEXT].replace(b"\\", b"\\\\").replace(b'"', b'\\"'))
    escapes = {code: _ESCAPES.get(code, f"\\x{code:02x}") for code in (*range(32), 127)}
    return f'"{letters.translate(escapes)}{"…" if len(data) > _MAX_TEXT else ""}"'


@functools.lru_cache(4096)
def _scalar(form: str, data: bytes) -> Value:
    if form == "real":
        return Value(_real(data))
    number = int.from_bytes(data, "little", signed=form != "unsigned")
    if form == "bool":
        return Value("true" if number else "false")
    if form == "char" and (number in _ESCAPES or 32 <= number < 127):
        letter = r"\'" if number == ord("'") else _ESCAPES.get(number, chr(number))
        return Value(f"'{letter}'")
    return Value(str(number))


def _real(data: bytes) -> str:
    """Returns the shortest text that gives the same number."""
    if len(data) != 4:
        kind = ctypes.c_double if len(data) == 8 else ctypes.c_longdouble
        return repr(kind.from_buffer_copy(data).value)
    (number,) = struct.unpack("f", data)
    shorter = (float(f"{number:.{digits}g}") for digits in range(6, 10))
    return repr(next((one for one in shorter if ctypes.c_float(one).value == number), number))
