"""Gives a turn a reader that knows its values, however rare they are."""

import contextlib
import functools
from collections.abc import Collection

from grader.checks.model.list_blanks import blank_for
from grader.checks.model.rare_values import RareValue, unreadable_values
from grader.checks.model.records import Outcome, Position, Step
from grader.checks.model.turns import TurnReader
from grader.errors import SpecError


def read_turn(
    reader: TurnReader,
    position: Position,
    move: str | None,
    output: bytes,
    outcome: Outcome,
    follows_printed: bool,
    extra: Collection[int] = (),
) -> Step:
    """Does what `reader.read` does, and reads again if the fault may be the reader's own."""
    step = reader.read(position, move, output, outcome, follows_printed, extra)
    if step.mismatches and (wider := _reader_for_step(reader, step)):
        return read_turn(wider, position, move, output, outcome, follows_printed, extra)
    return step


def reader_for_turn(
    reader: TurnReader, position: Position, move: str | None, output: bytes
) -> TurnReader:
    """Returns the reader, or one that also knows the values that are due in this turn."""
    with contextlib.suppress(SpecError):  # A wrong value may lead where the rules cannot follow.
        if wider := _reader_for_step(reader, reader.read(position, move, output, "either", True)):
            return reader_for_turn(wider, position, move, output)
    return reader


def _reader_for_step(reader: TurnReader, step: Step) -> TurnReader | None:
    values = unreadable_values(step.lines, reader.rules.messages, reader.matcher.blanks)
    return _reader_with(reader, values) if values else None


# The first reader is left as it is, or one student's verdict would depend on those before it.
@functools.lru_cache(maxsize=64)
def _reader_with(reader: TurnReader, values: frozenset[RareValue]) -> TurnReader:
    blanks = dict(reader.matcher.blanks)
    for name, blank, sample in values:
        how = reader.rules.messages[name].formats[blank]
        blanks[name, blank] = blank_for({*blanks[name, blank].samples, sample}, how)
    return TurnReader(reader.rules, reader.analysis, reader.matcher.with_blanks(blanks), reader.how)
