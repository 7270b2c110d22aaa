"""Games and their records as bytes, as every language's runtime reads and writes them."""

import array
import functools
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from grader.run.deferred import Deferred
from grader.run.transcript import Assign, Call, Ending, Game, Invoke, ending_of
from grader.run.watched import Exposed

_GAME = struct.Struct("Q8I")
_STEP = struct.Struct("2Iq")
_CALL = "2q6I"
_OUTCOME = struct.Struct("7I")
_SHAPE = struct.Struct("3I")
_MAX_NAMES = 32
_MAX_PART_BYTES = 1 << 24
_MAX_SHARED_OUTPUT_BYTES = 1 << 16
_PREFIX_BYTES = 5
_LEAKED, _READS_NOTHING_UNSET, _END_OF_BATCH = 8, 16, 0xFFFFFFFF
_FLAGGED_ENDINGS = {1: Ending.WAITING, 2: Ending.OUTPUT_LIMIT, 4: Ending.CUT_SHORT}
_WHOLE_GAME, _AFTER_SETUP, _ALONE, _WITH_ARGUMENTS, _PIPED = range(5)
_CALL_STEP, _ASSIGN_STEP, _STUB_STEP = range(3)
_ELEMENTS = {1: "b", 2: "h", 4: "i", 8: "q"}
_decode_outputs = msgspec.msgpack.Decoder(tuple[bytes, ...]).decode

Read = Callable[[int], bytes]


class Unsuited(Exception):
    """The program did something that only a terminal can judge."""


class Layout(msgspec.Struct, frozen=True):
    """A watched variable: how many elements it has, how many to a row, and their array code."""

    length: int
    row_length: int
    code: str

    @property
    def values(self) -> struct.Struct:
        return struct.Struct(f"{self.length}{self.code}")


class Names(NamedTuple):
    """What the runtime's indexes stand for. A variable that it cannot share has no layout."""

    functions: tuple[str, ...]
    variables: tuple[tuple[str, Layout | None], ...]

    @property
    def layouts(self) -> dict[str, Layout]:
        return {name: layout for name, layout in self.variables if layout}


class GameRecord(msgspec.Struct, frozen=True):
    ending: Ending
    code: int
    peak_bytes: int
    outputs: tuple[bytes, ...]
    calls: bytes
    report: bytes
    reads_nothing_unset: bool = False


def read_names(read: Read, exposed: Exposed) -> Names:
    layouts = (
        Layout(size // element, row // element, _ELEMENTS[element])
        if size and element in _ELEMENTS
        else None
        for size, element, row in _SHAPE.iter_unpack(read(_MAX_NAMES * _SHAPE.size))
    )
    return Names(tuple(exposed.functions), tuple(zip(exposed.variables, layouts, strict=False)))


class Order(NamedTuple):
    """What a copy of the program with probes is to do in one game."""

    max_steps: int = 0
    edits: tuple[int, ...] = ()
    """The numbers of one or two to turn on."""
    sites: int = 0
    """How many it has, if a trace is wanted."""
    records: bool = False
    """Whether a recording is wanted in place of the trace. It is sent as the top bit of `sites`."""


def encode_game(game: Game, names: Names, order: Order = Order()) -> bytes:
    seed, draws = game.chance.seed % 2**64, game.chance.draws
    typed = "\n".join((*game.moves, "")).encode()
    start, steps = _WHOLE_GAME, b""
    if game.arguments or game.piped is not None:
        start, typed = (_WITH_ARGUMENTS, typed) if game.piped is None else (_PIPED, game.piped)
        steps = "".join(f"{argument}\0" for argument in game.arguments).encode()
    elif game.steps:
        start, steps = _ALONE if game.skip_main else _AFTER_SETUP, _encode_steps(game.steps, names)
    else:
        for stub in game.stubs:
            steps += _STEP.pack(_STUB_STEP, names.functions.index(stub.function), len(stub.results))
            steps += bytes(stub.results)
    edits, sizes = (*order.edits, 0, 0)[:2], (len(draws), len(typed), len(steps))
    sites = order.sites | order.records << 31
    head = _GAME.pack(seed, start, *sizes, *edits, order.max_steps, sites)
    return b"".join((head, array.array("I", draws), typed, steps))


# A referee asks the same of a whole class, and most of a class answers alike: hence these caches.
@functools.lru_cache(maxsize=32)
def _encode_steps(steps: Sequence[Invoke | Assign], names: Names) -> bytes:
    assignments = {}
    for index, (name, layout) in enumerate(names.variables):
        if layout:
            values = layout.values
            assignments[name] = _STEP.pack(_ASSIGN_STEP, index, values.size), values.pack
    encoded = bytearray()
    for step in steps:
        if isinstance(step, Assign):
            head, pack = assignments[step.variable]
            encoded += head + pack(*step.values)
        else:
            encoded += _STEP.pack(_CALL_STEP, names.functions.index(step.function), step.argument)
    return bytes(encoded)


def read_record(read: Read) -> GameRecord | float:
    """The next game's record; or, at the end of a batch, the seconds left of its budget."""
    outcome: tuple[int, ...] = _OUTCOME.unpack(read(_OUTCOME.size))
    status, flags, peak_kb, turns, output_bytes, call_bytes, report_bytes = outcome
    if flags == _END_OF_BATCH:
        return status / 1e6
    # The record lives in the student's process, where a wild write can reach it.
    if flags & _LEAKED or max(outcome[3:]) > _MAX_PART_BYTES:
        raise Unsuited
    try:
        outputs = _decode_outputs(read(_PREFIX_BYTES * (turns + 2) + output_bytes))
    except msgspec.DecodeError:
        raise Unsuited from None
    flagged = _FLAGGED_ENDINGS.get(flags & ~_READS_NOTHING_UNSET)
    ending, code = (flagged, 0) if flagged else ending_of(status)
    calls, report = (
        read(call_bytes) if call_bytes else b"",
        read(report_bytes) if report_bytes else b"",
    )
    reads_nothing_unset = bool(flags & _READS_NOTHING_UNSET)
    return GameRecord(ending, code, peak_kb * 1024, outputs, calls, report, reads_nothing_unset)


def decode_calls(game: Game, record: GameRecord, names: Names) -> Sequence[Call]:
    """Returns a game's watched calls, decoded only on use, since most are never looked at."""
    if not names.functions or len(record.calls) % _call_layout(names).size:
        raise Unsuited
    output = b"".join(record.outputs)
    is_worth_keeping = game.steps and len(output) <= _MAX_SHARED_OUTPUT_BYTES
    decode = _shared_calls if is_worth_keeping else _calls
    return Deferred(functools.partial(decode, record.calls, output, names))


@functools.lru_cache(maxsize=4)
def _call_layout(names: Names) -> struct.Struct:
    size = sum(layout.values.size for layout in names.layouts.values())
    return struct.Struct(f"={_CALL}{size}s{size}s")


def _calls(data: bytes, output: bytes, names: Names) -> tuple[Call, ...]:
    snapshot, functions = _snapshot_reader(names), names.functions
    return tuple([
        Call(
            functions[function % len(functions)], argument, bool(returned), result,
            output[start : end if returned else None], turn, last_turn,
            snapshot(before), snapshot(after if returned else before),
        )
        for argument, result, function, returned, turn, last_turn, start, end, before, after
        in _call_layout(names).iter_unpack(data)
    ])  # fmt: skip


_shared_calls = functools.lru_cache(maxsize=32)(_calls)


@functools.lru_cache(maxsize=4)
def _snapshot_reader(names: Names) -> Callable[[bytes], Mapping[str, tuple[int, ...]]]:
    parts, at = [], 0
    for name, layout in names.layouts.items():
        values = layout.values
        parts.append((name, values.unpack_from, at))
        at += values.size

    @functools.lru_cache(maxsize=(1 << 20) // max(at, 64))
    def read(data: bytes) -> Mapping[str, tuple[int, ...]]:
        return {name: unpack(data, start) for name, unpack, start in parts}

    return read
