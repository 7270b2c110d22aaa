"""What a loop starts from and never improves on, and what it gathers last and never uses."""

from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import ORDERS
from grader.explain.history.expressions import Expression
from grader.explain.history.outline import Statement
from grader.explain.history.slicing import Fact
from grader.explain.suspects.inquiry import Inquiry, Sign


def loop_end_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None:
        return
    for fact in inquiry.facts:
        if fact.kind == "kept" and fact.target:
            yield from _never_beaten(inquiry, run, fact, fact.target)
        if fact.kind == "loop":
            yield from _last_group(inquiry, run, fact)


def _never_beaten(
    inquiry: Inquiry, run: Dependencies, fact: Fact, store: Statement
) -> Iterator[Sign]:
    """Finds a search for the least or the greatest that ends with the 0 from which it started."""
    test, work = run.seen(fact.step), store.work
    if test.expression.word not in ORDERS or work.word != "=":
        return
    if {one.expression.code for one in test.parts} != {one.code for one in work.parts}:
        return
    best = next(one for one in test.parts if one.expression.code == work.parts[0].code)
    write = run.last_write(best.cell, best.value, fact.step) if best.cell else None
    if not (write and write.store and inquiry.outline.loops_around(store)):
        return
    first = write.store.parts[-1]
    is_beaten = run.runs_between(store.number, write.step, len(run.steps))
    if first.kind == "literal" and first.plain == 0 and not is_beaten:
        text = f"No value passes the test on line {run.statement(fact.step).line}, so it stays 0."
        start = Fact("write", write.step, writes=[write])
        yield Sign("never-beaten", inquiry.whole(run.statement(write.step)), 1, start, text)


def _last_group(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a count that a loop uses only as it starts it afresh, so that the last one is lost."""
    loop, statements = run.statement(fact.step), inquiry.outline.statements.values()
    within = [one for one in inquiry.outline.within(loop) if one.number > loop.number]
    after = [one for one in statements if one.number > loop.number and not loop.holds(one)]
    start = run.last_run(loop.start, fact.step) or 0
    for reset in (one for one in within if one.guard and _is_reset(one.work)):
        name = reset.work.parts[0].code
        users = [one for one in within if name in one.work.names() and name not in one.changes]
        adders = [one for one in within if name in one.changes and not _is_reset(one.work)]
        is_used_after = any(
            name in one.work.names() for one in after if one.function == loop.function
        )
        # A counter that an inner loop tests gathers nothing.
        if is_used_after or not (users and adders) or any(one.site.is_round for one in users):
            continue
        guards = (set(inquiry.outline.guards_of(one)) for one in users)
        if reset.guard == (loop.number, True) or not all(reset.guard in some for some in guards):
            continue
        added = _last_run_of(run, adders, start, fact.step)
        used = _last_run_of(run, [reset], start, fact.step)
        if added > used and (value := run.frame(fact.step).variables.get(name)):
            text = (
                f"When it ends, `{name}` is {value.text}, and that is never used: line "
                f"{users[0].line} does not run again."
            )
            yield Sign("last-group", loop, 1, fact, text)


def _last_run_of(run: Dependencies, statements: list[Statement], start: int, end: int) -> int:
    steps = (at for one in statements for at in run.runs_between(one.number, start, end))
    return max(steps, default=0)


def _is_reset(work: Expression) -> bool:
    """Says whether it stores in a variable a value that depends on none."""
    return work.is_plain_store and work.parts[0].kind == "name" and not work.parts[-1].names()
