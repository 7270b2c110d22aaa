"""The program's memory, as far as the runtime watches it."""

import bisect
import re
from collections.abc import Iterator

from grader.languages.c.recording.shapes import Shape
from grader.languages.recording import Value

# What gcc and clang put into a variable that has no starting value; clang has a third for reals.
_PATTERNS = (b"\xfe", b"\xaa", b"\xff")
# The allocator keeps its own pointers at the start of a free block.
_LEFTOVER_BYTES = 16
_MARKED = re.compile(b"[^\0]+")


class Row:
    """The items of an array that have been read, and those that have changed since."""

    def __init__(self, start: int, item_bytes: int, count: int) -> None:
        self.start, self.item_bytes, self.end = start, item_bytes, start + item_bytes * count
        self.parts: dict[int, tuple[str, Value]] = {}
        self.stale: set[int] = set()
        self.value: Value | None = None

    def indexes(self, start: int, end: int) -> range:
        """Returns those of the items that lie in a span of the block."""
        first, last = max(start, self.start) - self.start, min(end, self.end) - 1 - self.start
        return range(first // self.item_bytes, last // self.item_bytes + 1)


class Block:
    """A variable, or what one call has allocated."""

    def __init__(self, start: int, data: bytearray, is_allocated: bool = False) -> None:
        self.start, self.data, self.is_allocated = start, data, is_allocated
        self.name, self.began_unset = "", False
        self.shape: Shape | None = None
        self.readers: set[object] = set()
        """The variables whose values were read from it."""
        self.rows: dict[tuple[int, Shape, int], Row] = {}
        self.identities: dict[tuple[int, str, int], int] = {}
        self._written = bytearray(len(data))
        self._changed = bytearray(len(data))

    def write(self, offset: int, data: bytes, is_by_program: bool) -> None:
        end = offset + len(data)
        self.data[offset:end] = data
        self._changed[offset:end] = marks = b"\1" * len(data)
        if is_by_program:
            self._written[offset:end] = marks
        for row in self.rows.values():
            if row.start < end and offset < row.end:
                row.stale.update(row.indexes(offset, end))

    def changed(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yields the spans that hold something other than what the block was filled with."""
        return (found.span() for found in _MARKED.finditer(self._changed, start, end))

    def is_unset(self, offset: int, shape: Shape) -> bool:
        """Whether nothing has surely been stored. A new block of zeros may have been given zeros."""
        end = offset + shape.size
        if not (self.began_unset or self.is_allocated) or any(self._written[offset:end]):
            return False
        data = self.data[offset:end]
        if self.is_allocated:
            return offset < _LEFTOVER_BYTES and any(data)
        patterns = _PATTERNS if shape.form == "real" else _PATTERNS[:2]
        return any(not data[:8].strip(pattern) for pattern in patterns)


class Memory:
    def __init__(self) -> None:
        self.constants: list[Block] = []
        self.freed: set[int] = set()
        self._starts: list[int] = []
        self._blocks: dict[int, Block] = {}

    def add(self, block: Block) -> None:
        bisect.insort(self._starts, block.start)
        self._blocks[block.start] = block
        self.freed.discard(block.start)

    def remove(self, start: int) -> Block:
        self._starts.remove(start)
        block = self._blocks.pop(start)
        if not block.name:
            self.freed.add(start)
        return block

    def block_at(self, address: int) -> Block | None:
        index = bisect.bisect(self._starts, address)
        block = self._blocks[self._starts[index - 1]] if index else None
        return block if block and address < block.start + len(block.data) else None
