"""What is odd in the values on the way to the wrong output."""

import re
from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import ORDERS, Seen
from grader.explain.history.outline import Statement
from grader.explain.history.slicing import Fact
from grader.explain.suspects.inquiry import Inquiry, Sign

_MAX_RUNS = 12


def value_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None:
        return
    for fact in inquiry.facts:
        yield from _lost(inquiry, run, fact)
        yield from _replaced(inquiry, run, fact)
        yield from _left_over(inquiry, run, fact)
        yield from _outlasts_the_call(inquiry, run, fact)
    for statement in inquiry.statements:
        if statement.is_test and not statement.site.is_round:
            yield from _ties(inquiry, run, statement)


def _ties(inquiry: Inquiry, run: Dependencies, test: Statement) -> Iterator[Sign]:
    """Finds a test of order whose two sides are equal, where `<` and `<=` part ways."""
    if not any(one.word in ORDERS for one in test.work.walk()):
        return
    tied = [step for step in run.runs[test.number][-_MAX_RUNS:] if _is_tied(run.seen(step))]
    # A tie in an earlier turn did no harm.
    if tied and run.steps[tied[0]].printed >= inquiry.failed.turn_start:
        yield Sign("tie", test, fact=Fact("test", tied[-1]))


def _is_tied(test: Seen) -> bool:
    orders = (one for one in test.walk() if one.kind == "binary" and one.expression.word in ORDERS)
    return any(_are_equal(*one.parts) for one in orders)


def _are_equal(left: Seen, right: Seen) -> bool:
    if left.truth is not None and right.truth is not None:
        return bool(left.plain == right.plain)
    return bool(left.value and left.value.is_set and left.value == right.value)


def _lost(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a write that replaced the number that was due, in the variable that was printed."""
    if fact.kind != "write" or not _is_passed_on(fact):
        return
    due_text, _ = inquiry.failed.differing
    due = re.search(r"-?\d+(\.\d+)?", due_text)
    for write in fact.writes:
        if due and write.before and write.before.text == due[0] and write.after != write.before:
            statement = inquiry.whole(run.statement(write.step))
            yield Sign("lost", statement, fact=Fact("write", write.step, writes=[write]))
            for guard in inquiry.outline.guards_of(statement):
                started = run.last_run(guard.site - 1, write.step)
                is_earlier = (
                    started is not None and run.steps[started].printed < inquiry.failed.turn_start
                )
                if not (inquiry.outline[guard.site].site.is_round and is_earlier):
                    yield Sign("lost", inquiry.outline[guard.site])


def _is_passed_on(fact: Fact) -> bool:
    """Says whether a fact's value is printed as it is."""
    later = fact.led_to
    while later and later.is_passing:
        later = later.led_to
    return later is not None and later.kind == "printed"


def _replaced(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a value that a loop works out in round after round, and drops unused."""
    store, outline = fact.writes[-1].store if fact.kind == "write" else None, inquiry.outline
    if not store or store.expression.word != "=" or store.parts[0].kind != "name":
        return
    name, statement = store.parts[0].label, run.statement(fact.step)
    if not any(one.kind in ("name", "call") for one in store.parts[-1].walk()):
        return
    if loop := outline.innermost_loop(statement):
        within = outline.within(loop)
        uses = sum(
            part.code == name for one in within for part in one.work.walk() if not part.parts
        )
        if uses == 1 and not any(one.jump and one.guard == statement.guard for one in within):
            text = f"Each time that it runs, what `{name}` held before is dropped."
            yield Sign("replaced", statement, text=text)


def _left_over(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a flag or a sum that each round of a loop works out and uses, but never sets afresh."""
    reader = run.statement(fact.step)
    if fact.kind not in ("printed", "test", "kept", "write") or reader.site.is_round:
        return
    for seen in (fact.focus or run.seen(fact.step)).walk():
        name = seen.expression.code
        if seen.kind != "name" or not seen.value or name in reader.changes:
            continue
        if loop := inquiry.outline.innermost_loop(reader):
            start = run.last_run(loop.number, fact.step)
            if start is None or not (inner := _gathering_loop(inquiry, loop, name, reader)):
                continue
            first, *later = (run.frame(one).variables.get(name) for one in run.rounds(start))
            if first and first.is_set and later and later[-1] and later[-1] != first:
                text = (
                    f"`{name}` is still {later[-1].text} from an earlier round of the loop on line "
                    f"{loop.line}, which never sets it back to {first.text}."
                )
                yield Sign("left-over", inner, text=text)


def _outlasts_the_call(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a recursion that adds to a `static` or a global, which an earlier one has added to."""
    statement, outline = run.statement(fact.step), inquiry.outline
    callers = outline.callers_of(statement)
    if fact.kind != "write" or all(one.function != statement.function for one in callers):
        return
    last = fact.writes[-1]
    cell = last.store.parts[0].cell if last.store else None
    if not (cell and isinstance(cell[0], tuple) and cell[0][0] == 0):
        return
    name = run.frame(last.step).function
    outermost = next(one for one in run.steps[last.step].stack if one.function == name)
    started = run.call(outermost.number).first
    own = next((one for one in fact.writes if one.step >= started), None)
    if own and own.before and fact.writes[0].step < started:
        text = f"The {own.before.text} is left over from an earlier call of `{name}`."
        yield Sign("left-over", statement, fact=Fact("write", own.step, writes=[own]), text=text)


def _gathering_loop(
    inquiry: Inquiry, outer: Statement, name: str, reader: Statement
) -> Statement | None:
    """Returns the loop before a reader that alone changes a variable within an outer loop."""
    outline = inquiry.outline
    writers = [one for one in outline.within(outer) if name in one.changes]
    loops = [
        [loop for loop in outline.loops_around(one) if outer.holds(loop) and loop is not outer]
        for one in writers
    ]
    if not loops or not all(some and some[-1] is loops[0][-1] for some in loops):
        return None
    inner = loops[0][-1]
    return inner if inner.number < reader.number and not inner.holds(reader) else None
