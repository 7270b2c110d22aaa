"""Items that are swapped or moved along an array, and get lost, mixed up or put back."""

from collections.abc import Iterator

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import sides, sign_of
from grader.explain.history.evaluation import Seen
from grader.explain.history.outline import Statement
from grader.source.tree import ASSIGNMENTS, SUBSCRIPTS

_MAX_SWAPS = 200


def copy_spreads(run: Evidence) -> Iterator[Found]:
    for _, store in run.nodes(ASSIGNMENTS):
        pair = sides(store)
        if not pair or sign_of(store) != "=" or any(one.type not in SUBSCRIPTS for one in pair):
            continue
        for at in run.moments(store):
            loop, read = _own_loop(run, at.statement), at.seen(pair[1])
            if not (loop and read and read.cell and read.value):
                continue
            # Another store may be what the copy prepares for, as in a table of running totals.
            within = (one for one in run.statements if loop.holds(one))
            if sum(read.expression.root in one.changes for one in within) != 1:
                continue
            write = run.dependencies.last_write(read.cell, read.value, at.step)
            start = run.dependencies.last_run(loop.start, at.step)
            if not (write and write.before and write.before.is_set) or start is None:
                continue
            is_own = write.step > start and run.at(write.step).statement is at.statement
            if is_own and write.before.text != read.value.text:
                yield Found(
                    at,
                    f"An earlier round of the loop on line {loop.line} has overwritten the "
                    f"{write.before.text} in `{read.label}`. So this copies {read.value.text} again.",
                )


def swapped_back(run: Evidence) -> Iterator[Found]:
    for statement in run.statements:
        loops = run.dependencies.outline.loops_around(statement)
        steps = run.dependencies.runs[statement.number][:_MAX_SWAPS]
        stores = (one for one in statement.work.walk() if one.kind == "assignment")
        copies = any([part.kind for part in one.parts] == ["item", "item"] for one in stores)
        if not (copies and _own_loop(run, statement)):
            continue
        earlier: dict[object, tuple[Seen, Seen]] = {}
        for at in map(run.at, steps):
            if (items := _swapped(run, at)) is None:
                continue
            start = run.dependencies.last_run(loops[-1].start, at.step)
            one, other = items
            # The counters have crossed: the same two places, named the other way round.
            first = earlier.get((start, other.cell, one.cell))
            if first and first[0].value == one.value and _is_relevant(run, at):
                text = f"This swaps `{one.label}` and `{other.label}` for the second time"
                yield Found(at, f"{text}, which puts both back where they were.")
            earlier[start, one.cell, other.cell] = items


def _is_relevant(run: Evidence, at: Moment) -> bool:
    """Says whether the wrong output depends on either half of a swap."""
    after = run.next_step(at)
    return at.step in run.relevant or (after is not None and after.step in run.relevant)


def field_swapped(run: Evidence) -> Iterator[Found]:
    for statement in run.statements:
        work = statement.work
        if work.kind != "assignment" or any(one.kind != "field" for one in work.parts):
            continue
        for at in map(run.at, run.dependencies.runs[statement.number][:_MAX_SWAPS]):
            items = _swapped(run, at) if at.step < run.last_step else None
            if items is None or items[0].expression.root != items[1].expression.root:
                continue
            if left := _field_left_behind(run, at, items):
                records = " and ".join(f"`{one.parts[0].label}`" for one in items)
                text = f"This swaps the `{items[0].expression.word}` of {records}"
                yield Found(at, f"{text}, but each keeps its own `{left}`.")


def _field_left_behind(run: Evidence, at: Moment, items: tuple[Seen, Seen]) -> str:
    """Returns a field of two records that the wrong output reads, and that nothing nearby moves."""
    root, cells = items[0].expression.root, {one.parts[0].cell for one in items}
    beside = (
        one for one in run.statements if one.changes and one.node.parent == at.statement.node.parent
    )
    named = {part.word for one in beside for part in one.work.walk() if part.kind == "field"}
    read = (
        one
        for step in sorted(run.relevant)
        if step > at.step and run.at(step).statement.prints
        for one in run.dependencies.seen(step).walk()
        if one.kind == "field" and one.expression.root == root and one.parts[0].cell in cells
    )
    return next((one.expression.word for one in read if one.expression.word not in named), "")


def _swapped(run: Evidence, at: Moment) -> tuple[Seen, Seen] | None:
    """Returns the two places of a swap, given its step `a = b` or `a, b = b, a`."""
    seen = run.dependencies.seen(at.step)
    stores = list(seen.parts) if seen.kind == "together" else [seen]
    if not stores or any(one.kind != "assignment" or len(one.parts) != 2 for one in stores):
        return None
    one, other = stores[0].parts
    if stores[0].expression.word != "=" or one.kind != other.kind or not (one.cell and other.cell):
        return None
    if one.kind not in ("item", "field") or not (one.value and other.value and other.path):
        return None
    last = at if stores[1:] else run.next_step(at)
    if last is None or (following := run.dependencies.end(last.step) + 1) == len(run.steps):
        return None
    now = other.path.value_in(run.steps[following].stack)
    return (one, other) if now and now.text == one.value.text != other.value.text else None


def _own_loop(run: Evidence, statement: Statement) -> Statement | None:
    """Returns the loop that runs a statement in each round, with no test between them."""
    guard = statement.guard and run.dependencies.outline[statement.guard.site]
    return guard if guard and guard.site.is_round else None
