"""Replays the log of runtime/recording.c, and gives the events of a recording."""

import dataclasses
import enum
import itertools
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from grader.languages.c.recording.declared import Type
from grader.languages.c.recording.memory import Block, Memory
from grader.languages.c.recording.shapes import Measurer, Shape
from grader.languages.c.recording.values import Reader
from grader.languages.recording import (
    Entered,
    Event,
    Left,
    Reached,
    Stopped,
    Stored,
    Tested,
    Value,
)

RESULT, THIS = "grader_outcome", "this"
_EVENT = struct.Struct("2I2Q")
_MAX_BLOCK_BYTES = 1 << 18
_MAX_WORK = 150_000

_Kind = enum.IntEnum(
    "_Kind",
    "ENTER STEP TESTED RESULT LEAVE VARIABLE DROP BLOCK ALLOCATED FREED HELD CHANGED CONSTANTS",
    start=0,
)
_HAVE_BYTES = {_Kind.VARIABLE, _Kind.HELD, _Kind.CHANGED, _Kind.CONSTANTS}


class Variable(NamedTuple):
    """A declaration that a probe names."""

    name: str
    type: Type
    measurer: Callable[[Callable[[str], int]], Measurer]
    begins_unset: bool


@dataclasses.dataclass(eq=False)
class _Live:
    """A variable of a running function, or a global."""

    name: str
    depth: int
    address: int
    shape: Shape
    order: int
    value: Value | None = None


class Replay:
    """Keeps the memory and the variables of one run. Only those whose bytes change are read again."""

    def __init__(self, variables: Sequence[Variable], functions: Sequence[str]) -> None:
        self._variables, self._functions = variables, functions
        self._memory = Memory()
        self._reader = Reader(self._memory)
        self._frames: list[list[_Live]] = [[]]
        self._stale: set[object] = set()
        self._shapes: dict[tuple[int, bytes], Shape] = {}
        self._results: dict[int, Value | None] = {}
        """By depth, those of the functions that are done but for their destructors."""
        self._order = itertools.count()

    def events(self, log: bytes) -> Iterator[Event]:
        """Raises `ValueError` if the program has written over the log."""
        at = 0
        try:
            while at < len(log) and self._reader.work < _MAX_WORK:
                kind, number, address, size = _EVENT.unpack_from(log, at)
                start = at + _EVENT.size
                at = start + size if kind in _HAVE_BYTES else start
                if kind >= _Kind.BLOCK:
                    self._change_memory(kind, number, address, size, log[start:at])
                elif kind == _Kind.VARIABLE:
                    self._declare(number, address, log[start:at])
                else:
                    yield from self._run(kind, number, size)
        except (struct.error, LookupError, RecursionError) as error:
            raise ValueError("the log is spoilt") from error
        if at < len(log):
            yield Stopped()

    def _run(self, kind: int, number: int, printed: int) -> Iterator[Event]:
        if kind == _Kind.STEP:
            yield from self._changes()
            yield Reached(number, printed)
        elif kind == _Kind.TESTED:
            yield Tested(bool(number))
        elif kind == _Kind.ENTER:
            self._frames.append([])
            yield Entered(self._functions[number])
        elif kind == _Kind.DROP:
            yield from self._drop(self._frames[-1].pop())
        elif kind == _Kind.RESULT:
            yield from self._changes()
            self._results[len(self._frames) - 1] = self._result() if number else None
        elif kind == _Kind.LEAVE:
            self._frames.pop()
            yield Left(self._results.pop(len(self._frames), None), printed)

    def _result(self) -> Value | None:
        for one in self._frames[-1]:
            if one.name == RESULT and one.shape.form != "other":
                return self._reader.read(None, one.address, one.shape)
        return None

    def _change_memory(self, kind: int, fill: int, address: int, size: int, data: bytes) -> None:
        memory = self._memory
        if kind == _Kind.CONSTANTS:
            memory.constants.append(Block(address, bytearray(data)))
        elif kind in (_Kind.BLOCK, _Kind.ALLOCATED) and size <= _MAX_BLOCK_BYTES:
            memory.add(Block(address, bytearray([fill]) * size, kind == _Kind.ALLOCATED))
        elif kind == _Kind.FREED:
            self._stale |= memory.remove(address).readers
        elif block := memory.block_at(address):
            block.write(address - block.start, data, is_by_program=kind == _Kind.CHANGED)
            self._stale |= block.readers
            block.readers.clear()

    def _declare(self, number: int, address: int, layout: bytes) -> None:
        variable = self._variables[number]
        if (shape := self._shapes.get((number, layout))) is None:
            numbers = [one for (one,) in struct.iter_unpack("Q", layout)][::-1]
            shape = variable.measurer(lambda _: numbers.pop()).shape(variable.type, "")
            self._shapes[number, layout] = shape
        block = self._memory.block_at(address)
        if block and block.start == address and block.shape is None:
            block.name, block.shape = variable.name, shape
            block.began_unset = variable.begins_unset
        # A member of `this` is named as a variable is.
        members = shape.fields if variable.name == THIS else []
        frame = self._frames[-1]
        for name, offset, part in [(variable.name, 0, shape), *members]:
            live = _Live(name, len(self._frames) - 1, address + offset, part, next(self._order))
            frame.append(live)
            self._stale.add(live)

    def _drop(self, gone: _Live) -> Iterator[Stored]:
        if gone.name != RESULT:
            yield Stored(gone.depth, gone.name, None)
        for one in self._frames[-1]:
            if one.name == gone.name:
                one.value = None
                self._stale.add(one)

    def _changes(self) -> Iterator[Stored]:
        stale, self._stale = [one for one in self._stale if isinstance(one, _Live)], set()
        for one in sorted(stale, key=lambda one: one.order):
            if self._is_shown(one):
                value = self._reader.read(one, one.address, one.shape)
                if value != one.value:
                    one.value = value
                    yield Stored(one.depth, one.name, value)

    def _is_shown(self, live: _Live) -> bool:
        """Whether it is still there, has a value that can be read, and is hidden by no other."""
        is_gone = live.depth >= len(self._frames) or live.depth in self._results
        if is_gone or live.name == RESULT or live.shape.form == "other":
            return False
        for one in reversed(self._frames[live.depth]):
            if one.name == live.name:
                return one is live
        return False
