"""A class file's constants, methods and instructions (JVM specification, chapters 4 and 6)."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from grader.text import decode

UTF8, CLASS, METHOD, INTERFACE_METHOD, NAME_AND_TYPE, HANDLE = 1, 7, 10, 11, 12, 15
INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC, NEW = 0xB6, 0xB7, 0xB8, 0xBB
TABLE_SWITCH, LOOKUP_SWITCH = 0xAA, 0xAB
PUBLIC, PRIVATE, STATIC, FINAL = 1, 2, 8, 16
WITH_ARGUMENTS = b"([Ljava/lang/String;)V"

_LONG, _DOUBLE = 5, 6
_CONSTANT_BYTES = {_LONG: 8, _DOUBLE: 8, HANDLE: 3} | dict.fromkeys((CLASS, 8, 16, 19, 20), 2)
_WIDE, _INCREMENT = 0xC4, 0x84
_OPERAND_BYTES = {
    **dict.fromkeys((0x10, 0x12, *range(0x15, 0x1A), *range(0x36, 0x3B), 0xA9, 0xBC), 1),
    **dict.fromkeys((0x11, 0x13, 0x14, _INCREMENT, *range(0x99, 0xA9), *range(0xB2, 0xB9)), 2),
    **dict.fromkeys((NEW, 0xBD, 0xC0, 0xC1, 0xC6, 0xC7), 2),
    0xC5: 3,
    **dict.fromkeys((0xB9, 0xBA, 0xC8, 0xC9), 4),
}


class Constant(NamedTuple):
    tag: int
    data: bytes

    @property
    def indexes(self) -> tuple[int, ...]:
        return struct.unpack(f">{len(self.data) // 2}H", self.data)


class Member(NamedTuple):
    """A method or a field."""

    flags: int
    name: bytes
    descriptor: bytes
    code: range
    """Where its instructions lie in `ClassFile.body`."""
    at: int
    """Where it starts there."""


class ClassFile:
    """A parsed class, whose constants can be changed and added, and instructions changed in place."""

    def __init__(self, data: bytes) -> None:
        self._head, at = data[:8], 10
        self.constants = [Constant(0, b"")]
        while len(self.constants) < int.from_bytes(data[8:10], "big"):
            tag, start = data[at], at + (3 if data[at] == UTF8 else 1)
            size = int.from_bytes(data[at + 1 : start], "big")
            at = start + (size if tag == UTF8 else _CONSTANT_BYTES.get(tag, 4))
            self.constants.append(Constant(tag, data[start:at]))
            if tag in (_LONG, _DOUBLE):  # These take two places.
                self.constants.append(Constant(0, b""))
        self.body = bytearray(data[at:])
        self.name = self.class_name(self.index_at(2))
        self._at = 8 + 2 * self.index_at(6)
        self.fields = self._members()
        self.methods = self._members()

    def __bytes__(self) -> bytes:
        constants = (
            struct.pack(">BH", tag, len(data)) + data if tag == UTF8 else bytes([tag]) + data
            for tag, data in self.constants
            if tag
        )
        return b"".join((self._head, struct.pack(">H", len(self.constants)), *constants, self.body))

    @property
    def dotted_name(self) -> str:
        """Its name as source writes it, with `$` before that of an inner class."""
        return decode(self.name).replace("/", ".")

    def text(self, index: int) -> bytes:
        return self.constants[index].data

    def class_name(self, index: int) -> bytes:
        return self.text(self.constants[index].indexes[0])

    def called(self) -> dict[int, tuple[bytes, ...]]:
        """Returns the class, name and descriptor of each method that it names, by its constant."""
        found = {}
        for index, constant in enumerate(self.constants):
            if constant.tag in (METHOD, INTERFACE_METHOD):
                owner, named = constant.indexes
                name_and_descriptor = map(self.text, self.constants[named].indexes)
                found[index] = (self.class_name(owner), *name_and_descriptor)
        return found

    def main_method(self) -> Member | None:
        """Returns the method at which Java 25 would start this class."""
        return self._open_method(b"main", WITH_ARGUMENTS) or self._open_method(b"main", b"()V")

    def has_plain_constructor(self) -> bool:
        return self._open_method(b"<init>", b"()V") is not None

    def _open_method(self, name: bytes, descriptor: bytes) -> Member | None:
        found = (one for one in self.methods if (one.name, one.descriptor) == (name, descriptor))
        return next((one for one in found if not one.flags & PRIVATE), None)

    def allow_subclasses(self) -> None:
        struct.pack_into(">H", self.body, 0, self.index_at(0) & ~FINAL)

    def set_flags(self, member: Member, flags: int) -> None:
        struct.pack_into(">H", self.body, member.at, flags)

    def index_at(self, at: int) -> int:
        return int.from_bytes(self.body[at : at + 2], "big")

    def add(self, tag: int, *parts: int | bytes) -> int:
        """Adds a constant, made of indexes or of texts that are added too. Returns its index."""
        self.constants.append(self.constant(tag, *parts))
        return len(self.constants) - 1

    def constant(self, tag: int, *parts: int | bytes) -> Constant:
        indexes = []
        for part in parts:
            if isinstance(part, bytes):
                self.constants.append(Constant(UTF8, part))
            indexes.append(len(self.constants) - 1 if isinstance(part, bytes) else part)
        return Constant(tag, struct.pack(f">{len(indexes)}H", *indexes))

    def instructions(self) -> Iterator[int]:
        """Yields where each instruction starts in `body`."""
        return (span.start for method in self.methods for span in self.instructions_of(method))

    def instructions_of(self, method: Member) -> Iterator[range]:
        """Yields where each of a method's instructions lies in `body`."""
        at = method.code.start
        while at < method.code.stop:
            end = self._next_instruction(at, method.code.start)
            yield range(at, end)
            at = end

    def _next_instruction(self, at: int, start: int) -> int:
        opcode = self.body[at]
        if opcode == _WIDE:
            return at + (6 if self.body[at + 1] == _INCREMENT else 4)
        if opcode not in (TABLE_SWITCH, LOOKUP_SWITCH):
            return at + 1 + _OPERAND_BYTES.get(opcode, 0)
        at += 4 - (at - start) % 4
        first, second = struct.unpack_from(">2i", self.body, at + 4)
        return int(at + (16 + 4 * (second - first) if opcode == TABLE_SWITCH else 8 + 8 * first))

    def _members(self) -> list[Member]:
        members = []
        for _ in range(self._take(">H")[0]):
            at, (flags, name, descriptor, attributes) = self._at, self._take(">4H")
            code = range(0)
            for _ in range(attributes):
                kind, size = self._take(">HI")
                if self.text(kind) == b"Code":
                    (length,) = struct.unpack_from(">I", self.body, self._at + 4)
                    code = range(self._at + 8, self._at + 8 + length)
                self._at += size
            members.append(Member(flags, self.text(name), self.text(descriptor), code, at))
        return members

    def _take(self, layout: str) -> tuple[int, ...]:
        self._at += struct.calcsize(layout)
        return struct.unpack_from(layout, self.body, self._at - struct.calcsize(layout))
