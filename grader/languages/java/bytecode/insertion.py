"""Inserts instructions into a class's methods, and moves every offset that follows them."""

import bisect
import io
import struct
from collections.abc import Mapping

from grader.languages.java.bytecode.class_file import LOOKUP_SWITCH, TABLE_SWITCH, ClassFile, Member

# A switch is aligned to four bytes, so it needs no new padding after an insertion of this size.
INSERTION_BYTES = 4
# Beyond this, a jump may no longer fit its two bytes.
_MAX_METHOD_BYTES = 32767
_SHORT_JUMPS = (*range(0x99, 0xA9), 0xC6, 0xC7)
_LONG_JUMPS = (0xC8, 0xC9)
_CODE_HEAD = struct.Struct(">IHHI")
# The kinds of stack map frame, and of the types in one (JVM specification, 4.7.4).
_ONE_ITEM, _RESERVED, _LONG_ONE_ITEM, _LONG_SAME, _FULL = 64, 128, 247, 251, 255
_OBJECT, _UNINITIALIZED = 7, 8


def with_insertions(code: ClassFile, insertions: Mapping[int, bytes]) -> ClassFile:
    """Returns the class with each insertion after the instruction that starts there in `body`.

    An insertion may use one more place on the stack, and must leave the stack as it was. A method
    that would grow too long for its jumps is left as it is.
    """
    for method in reversed(code.methods):
        own = {at: one for at, one in insertions.items() if at in method.code}
        if own and len(method.code) + INSERTION_BYTES * len(own) <= _MAX_METHOD_BYTES:
            _Insertion(code, method, own).write()
    return ClassFile(bytes(code))


class _Insertion:
    """Rewrites one method's Code attribute."""

    def __init__(self, code: ClassFile, method: Member, insertions: Mapping[int, bytes]) -> None:
        self._code, self._method, self._insertions = code, method, insertions
        self._offsets = sorted(at - method.code.start for at in insertions)

    def write(self) -> None:
        body, start = self._code.body, self._method.code.start - _CODE_HEAD.size
        size, stack, variables, _ = _CODE_HEAD.unpack_from(body, start)
        end = start + 4 + size
        instructions = self._instructions()
        rest = instructions + self._tables(io.BytesIO(body[self._method.code.stop : end]))
        head = _CODE_HEAD.pack(8 + len(rest), stack + 1, variables, len(instructions))
        body[start:end] = head + rest

    def _moved(self, offset: int) -> int:
        return offset + INSERTION_BYTES * bisect.bisect_left(self._offsets, offset)

    def _instructions(self) -> bytes:
        written = bytearray()
        for span in self._code.instructions_of(self._method):
            instruction = self._code.body[span.start : span.stop]
            offset = span.start - self._method.code.start
            for at, layout in _jumps(instruction, offset):
                target = offset + struct.unpack_from(layout, instruction, at)[0]
                struct.pack_into(layout, instruction, at, self._moved(target) - self._moved(offset))
            written += instruction + self._insertions.get(span.start, b"")
        return bytes(written)

    def _tables(self, source: io.BytesIO) -> bytes:
        """Returns the exception handlers, and the attributes that follow them."""
        written = _shorts(count := _short(source))
        for _ in range(count):
            written += _shorts(*(self._moved(_short(source)) for _ in range(3))) + source.read(2)
        written += _shorts(count := _short(source))
        for _ in range(count):
            name, size = struct.unpack(">HI", source.read(6))
            table = self._table(self._code.text(name), io.BytesIO(source.read(size)))
            written += struct.pack(">HI", name, len(table)) + table
        return written

    def _table(self, name: bytes, source: io.BytesIO) -> bytes:
        written = _shorts(count := _short(source))
        if name == b"StackMapTable":
            written += self._frames(source, count)
        elif name == b"LineNumberTable":
            for _ in range(count):
                written += _shorts(self._moved(_short(source)), _short(source))
        elif name in (b"LocalVariableTable", b"LocalVariableTypeTable"):
            for _ in range(count):
                start, length = _short(source), _short(source)
                moved = self._moved(start)
                written += _shorts(moved, self._moved(start + length) - moved) + source.read(6)
        return written + source.read()

    def _frames(self, source: io.BytesIO, count: int) -> bytes:
        """Returns each frame in its long form, which has room for any distance from the last."""
        written, last = b"", -1
        for _ in range(count):
            (kind,) = source.read(1)
            if kind < _RESERVED:
                distance = kind % _ONE_ITEM
                kind = _LONG_SAME if kind < _ONE_ITEM else _LONG_ONE_ITEM
            else:
                distance = _short(source)
            offset = last + distance + 1
            written += bytes([kind]) + _shorts(self._moved(offset) - self._moved(last) - 1)
            last = offset
            if kind == _FULL:
                for _ in ("variables", "stack"):
                    written += _shorts(types := _short(source)) + self._types(source, types)
            else:
                written += self._types(source, 1 if kind == _LONG_ONE_ITEM else kind - _LONG_SAME)
        return written

    def _types(self, source: io.BytesIO, count: int) -> bytes:
        written = b""
        for _ in range(count):
            written += source.read(1)
            if written[-1] == _OBJECT:
                written += source.read(2)
            elif written[-1] == _UNINITIALIZED:
                written += _shorts(self._moved(_short(source)))
        return written


def _jumps(instruction: bytearray, offset: int) -> list[tuple[int, str]]:
    """Returns the place and the layout of each distance that the instruction may jump."""
    opcode, default = instruction[0], 4 - offset % 4
    if opcode in (TABLE_SWITCH, LOOKUP_SWITCH):
        cases = range(default + 12, len(instruction), 4 if opcode == TABLE_SWITCH else 8)
        return [(at, ">i") for at in (default, *cases)]
    if opcode in _LONG_JUMPS:
        return [(1, ">i")]
    return [(1, ">h")] if opcode in _SHORT_JUMPS else []


def _short(source: io.BytesIO) -> int:
    return int.from_bytes(source.read(2), "big")


def _shorts(*values: int) -> bytes:
    return struct.pack(f">{len(values)}H", *values)
