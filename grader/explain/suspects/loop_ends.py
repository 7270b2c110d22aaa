"""What a loop starts from and never improves on, what it uses up, and what it gathers last in vain."""

from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import ORDERS, deciding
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
        if fact.kind == "write":
            yield from _used_up(inquiry, run, fact)
            yield from _starts_again(inquiry, run, fact)


def _never_beaten(
    inquiry: Inquiry, run: Dependencies, fact: Fact, store: Statement
) -> Iterator[Sign]:
    """Finds a search for the least or the greatest that ends with the 0 from which it started."""
    test, work = deciding(run.seen(fact.step), False), store.work
    if test.expression.word not in ORDERS or work.word != "=":
        return
    if {one.expression.code for one in test.parts} != {one.code for one in work.parts}:
        return
    # Of a longer test, no other part may be what keeps a value out.
    deciders = {deciding(run.seen(one), False).expression.code for one in fact.repeats}
    if deciders != {test.expression.code}:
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


def _used_up(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a step that uses a given number after a loop has worked it down to 0."""
    first, last = fact.writes[0], fact.writes[-1]
    loop, name = inquiry.outline.innermost_loop(run.statement(fact.step)), last.label
    if not (loop and name in loop.work.names() and last.after and last.after.text == "0"):
        return
    start = run.last_run(loop.start, first.step)
    given = None if start is None else run.frame(start).variables.get(name)
    if not (given and given.is_set and given.text != "0") or name in loop.counters:
        return
    frame = run.frame(last.step).number
    for step in sorted(one.step for one in inquiry.facts if one.step > last.step):
        reader = run.statement(step)
        if run.frame(step).number != frame or loop.holds(reader):
            continue
        if name in reader.work.names() and run.frame(step).variables.get(name) == last.after:
            text = (
                f"Here `{name}` is no longer {given.text}: the loop on line {loop.line} has worked "
                "it down to 0."
            )
            yield Sign("used-up", inquiry.whole(reader), 1, Fact("test", step), text, True)
            return


def _starts_again(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a best value so far that each round starts afresh, so that none is ever compared with."""
    reset, outline = run.statement(fact.step), inquiry.outline
    loop, write = outline.innermost_loop(reset), fact.writes[-1]
    if not (loop and write.store and _is_reset(write.store.expression)):
        return
    if reset.guard != (loop.number, True) or len(run.runs[reset.number]) < 2:
        return
    name, later = write.label, [one for one in outline.within(loop) if one.number > reset.number]
    users = [one for one in later if name in one.work.names()]
    if len(users) != 2 or any(outline.innermost_loop(one) is not loop for one in users):
        return
    test, store = users
    is_search = any(one.word in ORDERS for one in test.work.walk()) and not test.site.is_round
    if is_search and store.guard == (test.number, True) and name in store.changes:
        text = (
            f"Each round of the loop on line {loop.line} does that, so line {test.line} never "
            f"sees what line {store.line} has stored."
        )
        yield Sign("starts-again", reset, 1, fact, text)


def _last_run_of(run: Dependencies, statements: list[Statement], start: int, end: int) -> int:
    steps = (at for one in statements for at in run.runs_between(one.number, start, end))
    return max(steps, default=0)


def _is_reset(work: Expression) -> bool:
    """Says whether it stores in a variable a value that depends on none."""
    return work.is_plain_store and work.parts[0].kind == "name" and not work.parts[-1].names()
