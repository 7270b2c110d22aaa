"""Follows one part of a value back through all that only copied it, to the step that made it.

A step copied the part if something that it read already held it. That is told from the recorded
values, so it needs no knowledge of what a library call or a comprehension does.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.explain.history.dependencies import Dependencies, Write
from grader.explain.history.evaluation import Cell, Seen, inside
from grader.explain.history.wrong_part import Part, parts_of
from grader.languages.recording import Value

_MAX_HOPS, _MAX_SEARCHED = 60, 400
# Their result may equal an item of their argument only by chance.
_MEASURES = ("len", "size", "length", "strlen", "sum", "count", "index", "find", "range", "pow")


class Hop(NamedTuple):
    """A step that handled the part: it stored it, or returned it."""

    step: int
    write: Write | None = None
    cell: Cell | None = None
    """Where the write put the part."""


class Trail(NamedTuple):
    hops: Sequence[Hop]
    """From the step at which the part shows, back in time."""
    end: str
    """`made` if the last hop worked it out or has it as a constant; `given` if it came from the
    input or the test; `lost` if it could not be followed."""


class _Source(NamedTuple):
    """Something that a step read, with the part in it."""

    seen: Seen
    part: Part


def trail_of(run: Dependencies, step: int, seen: Seen, part: Part) -> Trail:
    """Follows a part of what an expression gave at a step."""
    hops, given = [Hop(step)], [seen]
    while len(hops) < _MAX_HOPS:
        step = hops[-1].step
        operands = [one for whole in given for one in _carried(run, step, whole)]
        if (source := _source_of(part, operands)) is None:
            is_read = run.statement(step).reads_input
            return Trail(hops, "given" if is_read else "made" if _is_known(given) else "lost")
        part, call = source.part, source.seen.call
        if call and call.returns is not None:
            hops.append(Hop(run.starts[call.returns]))
            given = [run.seen(hops[-1].step)]
            continue
        cell, value = _cell_of(source)
        write = run.last_write(cell, value, step) if cell else None
        if write is None:
            return Trail(hops, "given")
        hop, given = _behind(run, Hop(write.step, write, cell), part)
        hops.append(hop)
        if not given:
            break
    return Trail(hops, "lost")


def _behind(run: Dependencies, hop: Hop, part: Part) -> tuple[Hop, list[Seen]]:
    """Returns a write's hop, and the expressions from which it may have taken the part."""
    write = hop.write
    assert write is not None
    if write.kind == "argument":
        return hop, [run.argument_of(write) or run.seen(write.step)]
    if write.kind == "counter":
        loop = run.statement(write.step)
        start = run.last_run(loop.start, write.step)
        if start is None or loop.work.kind not in ("together", "other"):
            return hop, []
        return Hop(start), [run.seen(start)]
    if write.store is None:
        return hop, [run.seen(write.step)]
    return hop, [write.store, *(write.store.parts[0].parts[1:] if part.is_key else ())]


def _is_known(given: Sequence[Seen]) -> bool:
    """Says whether an expression is more than a variable or an item whose value was not recorded."""
    last = given[0].parts[-1] if given[0].expression.is_plain_store else given[0]
    return last.kind not in ("name", "item", "field") or last.value is not None


def _carried(run: Dependencies, step: int, seen: Seen) -> Iterator[Seen]:
    """Yields the variables and results that an expression may pass on unchanged, whole or in part."""
    word, parts = seen.expression.word, seen.parts
    if seen.call or (seen.cell and seen.value and not seen.is_fresh):
        yield seen
    elif calls := [one for one in run.calls(step) if one.function == word]:
        yield from (Seen(seen.expression, value=one.result, call=one) for one in calls)
    elif seen.kind in ("binary", "unary", "assignment") and word != "=":
        inner = (
            (one, part.kind not in ("name", "item", "field", "call", "method", "binary", "unary"))
            for part in parts
            for one in _carried(run, step, part)
        )
        # Lists and texts are joined, but numbers are used up.
        joins = word in ("+", "+=", "*", "|", "<<")
        yield from (one for one, is_listed in inner if joins and (is_listed or _joins(run, one)))
    elif word not in _MEASURES:
        rest = {"item": parts[:1], "choice": parts[1:], "assignment": parts[1:]}
        yield from (one for part in rest.get(seen.kind, parts) for one in _carried(run, step, part))


def _joins(run: Dependencies, seen: Seen) -> bool:
    quotes = '"' if run.outline.is_typed else "'\""
    return bool(seen.value and (seen.value.parts or seen.value.text[:1] in quotes))


def _source_of(part: Part, operands: Sequence[Seen]) -> _Source | None:
    """Returns the operand that holds the part, with as much as possible of what lies around it."""
    wholes = [(one, Part((one.value,))) for one in operands if one.value]
    sizes = range(len(part.labels), -1 if not part.is_key else 0, -1)
    for size in sizes:
        labels = part.labels[len(part.labels) - size :]
        for seen, whole in wholes:
            if found := _same_at(whole, labels, part):
                return _Source(seen, found)
    for seen, whole in wholes:
        if part.is_key and whole.text == part.text:
            return _Source(seen, whole)
    for depth, around in enumerate(part.values):
        for seen, whole in wholes:
            for inner in _within(whole):
                is_same = inner.text == around.text
                if is_same and (found := _same_at(inner, part.labels[depth:], part)):
                    return _Source(seen, found)
    # A piece that was cut from a text.
    piece = part.text[1:-1] if part.text[:1] in ("'", '"') else None
    for seen, whole in wholes:
        if piece and whole.text[:1] in ("'", '"') and piece in whole.text:
            return _Source(seen, whole)
    return None


def _same_at(whole: Part, labels: Sequence[str], part: Part) -> Part | None:
    found: Part | None = whole
    for label in labels:
        found = found and found.at(label)
    found = found and found._replace(is_key=part.is_key)
    return found if found and found.text == part.text else None


def _within(whole: Part) -> Iterator[Part]:
    """Yields the parts of a value, the outer ones first."""
    queue = [whole]
    for one in queue:
        yield one
        if len(queue) < _MAX_SEARCHED:
            inner = parts_of(one.values[-1])
            queue += [Part((*one.values, value), (*one.labels, label)) for label, value in inner]


def _cell_of(source: _Source) -> tuple[Cell | None, Value]:
    """Returns the innermost cell that holds the part, with its value."""
    cell, (values, labels, is_key) = source.seen.cell, source.part
    for at, label in enumerate(labels):
        if cell is None or not values[at].parts:
            return cell, values[at]
        cell = (*inside(cell, values[at]), label)
    # A key was stored with its entry, whatever has changed within that since.
    return cell, Value("") if is_key else values[-1]
