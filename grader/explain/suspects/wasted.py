"""Values that the run worked out, and then overwrote or left before anything had read them."""

import re
from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies, Write
from grader.explain.history.evaluation import UNKNOWN, Cell, Seen, plain_of
from grader.explain.history.expressions import quoted_code
from grader.explain.history.slicing import Fact, Start, builds_on
from grader.explain.history.telling import start_of_slice
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.languages.recording import Value
from grader.text import listing

_WORD = re.compile(r"-?\w+(?:\.\d+)?")
_MAX_STEPS, _MAX_WRITES = 300, 40


def waste_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run, start = inquiry.failed.dependencies, start_of_slice(inquiry.failed)
    if run is None or start is None:
        return
    yield from _wiped(inquiry, run)
    yield from _overwritten(inquiry, run, start)
    yield from _never_used(inquiry, run, start)
    yield from _hole(inquiry, run, start)


def _wiped(inquiry: Inquiry, run: Dependencies) -> Iterator[Sign]:
    """Finds a constant that a loop stores over a sum or a count which nothing has read yet."""
    for write in (write for one in inquiry.facts if one.kind == "write" for write in one.writes):
        store, statement = write.store, run.statement(write.step)
        if not (store and store.expression.is_plain_store and write.before != write.after):
            continue
        target, loop = store.parts[0], inquiry.outline.innermost_loop(statement)
        if _names(write) or not (loop and target.cell and write.before):
            continue
        earlier = run.last_write(target.cell, write.before, write.step)
        if not (earlier and earlier.store and loop.holds(run.statement(earlier.step))):
            continue
        if not builds_on(earlier, target.cell, write.before):
            continue
        if earlier.step != write.step and _is_unread(run, target.cell, earlier.time, write.step):
            text = (
                f"The {write.before.text} that line {run.statement(earlier.step).line} stored "
                "there is lost before anything has used it."
            )
            yield Sign(
                "wiped", statement, fact=Fact("write", write.step, writes=[write]), text=text
            )


def _overwritten(inquiry: Inquiry, run: Dependencies, start: Start) -> Iterator[Sign]:
    """Finds the store that put the wrong value where the run had already put the due one."""
    if not (start.trail and start.mismatch) or start.mismatch.own_items:
        return
    due = inquiry.failed.text.due if inquiry.failed.text else inquiry.failed.due
    if start.mismatch.part and start.mismatch.part.text.strip("'\"") in _WORD.findall(due):
        return  # The wrong value is due too, so it may have been right to store it.
    for step, write, cell in start.trail.hops:
        if not (write and cell and write.store and write.before and write.before != write.after):
            continue
        earlier = run.last_write(cell, write.before, write.time)
        if plain_of(write.before.text, False) != start.mismatch.due or earlier is None:
            continue
        # A starting value, or one of a rising count, is the due one only by chance.
        is_start = earlier.store and not run.branch_of(earlier.step) and not _names(earlier)
        is_again = run.statement(step) is run.statement(earlier.step)
        if is_start or (is_again and builds_on(write, cell, None)):
            continue
        if len(cell) > 1 and not _is_unread(run, cell, earlier.time, step):
            continue  # It may only have been moved, as in a sort.
        text = f"Until then, {quoted_code(write.label)} held {write.before.text}, which is due."
        fact = Fact("write", step, writes=[write])
        yield Sign("overwritten", inquiry.whole(run.statement(step)), 1, fact, text)
        if (test := run.branch_of(step)) is not None:
            yield Sign("overwritten", run.statement(test), 1, Fact("test", test), text)
        return


def _names(write: Write) -> set[str]:
    """Returns the variables from which a stored value was worked out."""
    return write.store.parts[-1].expression.names() if write.store else set()


def _never_used(inquiry: Inquiry, run: Dependencies, start: Start) -> Iterator[Sign]:
    """Finds variables that end with just what is due, and that nothing reads."""
    due = start.mismatch.due if start.mismatch else UNKNOWN
    if due is UNKNOWN or not run.recording.is_whole:
        return
    frame, unread = run.frame(start.moment), list[tuple[object, Write]]()
    wanted = [due, *due] if isinstance(due, list | tuple) else [due]
    for name, value in frame.variables.items():
        plain, cell = plain_of(value.text, False), (run.outline.home_of(frame, name),)
        write = run.last_write(cell, value, start.moment) if plain in wanted else None
        # A loop's counter passes through many values, and is the due one only by chance.
        if not (write and _names(write)) or write.kind == "counter":
            continue
        if _is_unread(run, cell, write.time, len(run.steps)):
            unread.append((plain, write))
    held = [plain for plain, _ in unread]
    if unread and (due in held or all(one in held for one in wanted[1:])):
        last = max((write for _, write in unread), key=lambda write: write.time)
        said = [f"{quoted_code(one.label)} as {plain!r}" for plain, one in unread]
        text = f"That leaves {listing(said)}, which is due, but no later step uses it."
        fact = Fact("write", last.step, writes=[last])
        yield Sign("never-used", inquiry.whole(run.statement(last.step)), fact=fact, text=text)


def _hole(inquiry: Inquiry, run: Dependencies, start: Start) -> Iterator[Sign]:
    """Finds a line that stores twice in one place of an array, and never in the place that is shown."""
    seen = start.facts[0].focus
    while seen and seen.kind == "field":
        seen = seen.parts[0]
    if not (seen and seen.kind == "item" and seen.cell):
        return
    write = run.last_write(seen.cell, seen.value, start.moment)
    if write and (write.label != seen.expression.root or write.before):  # Not its declaration.
        return
    for site in inquiry.outline.storing.get("", ()):
        stored: list[Cell] = []
        for step in run.runs_between(site, 0, start.moment)[:_MAX_WRITES]:
            store = run.seen(step)
            cell = store.parts[0].cell if store.expression.is_plain_store else None
            if cell is None or cell[:-1] != seen.cell[:-1]:
                break
            if cell in stored:
                text = (
                    f"It has stored in {quoted_code(store.label)} before, and nothing is ever "
                    f"stored in {quoted_code(seen.label)}."
                )
                target = store.parts[0]
                own = Write(step, step, target.label, target.value, store.value, "store", store)
                fact = Fact("write", step, writes=[own])
                yield Sign("hole", inquiry.outline[site], fact=fact, text=text)
                break
            stored.append(cell)


def _is_unread(run: Dependencies, cell: Cell, after: int, before: int) -> bool:
    """Says whether it is certain that no step between two others read a cell."""
    if before - after > _MAX_STEPS:
        return False
    steps = {run.starts[one] for one in range(after + 1, before)}
    return not any(_may_read(run.seen(one), cell) for one in steps)


def _may_read(seen: Seen, cell: Cell) -> bool:
    if seen.expression.is_plain_store and seen.parts[0].cell:
        target, *given = seen.parts
        return any(_may_read(one, cell) for one in (*target.parts[1:], *given))
    if seen.cell is None:
        return any(_may_read(one, cell) for one in seen.parts)
    is_around = cell[: len(seen.cell)] == seen.cell or _leads_to(seen.value, cell[0])
    is_within = seen.cell[: len(cell)] == cell or seen.expression.root == _name_of(cell)
    return is_around or is_within or any(_may_read(one, cell) for one in seen.parts[1:])


def _leads_to(value: Value | None, identity: object) -> bool:
    if value is None or not isinstance(identity, int):
        return False
    return value.identity == identity or any(_leads_to(one, identity) for _, one in value.parts)


def _name_of(cell: Cell) -> str | None:
    return cell[0][1] if len(cell) == 1 and isinstance(cell[0], tuple) else None
