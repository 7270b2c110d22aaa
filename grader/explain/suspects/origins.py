"""What the trail of the wrong part says: which statement made it, and which only passed it on."""

import itertools
import re
from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies, Write
from grader.explain.history.evaluation import ORDERS, UNKNOWN, plain_of
from grader.explain.history.expressions import Expression
from grader.explain.history.outline import Statement
from grader.explain.history.slicing import Fact, Start
from grader.explain.history.telling import start_of_slice
from grader.explain.history.trail import Hop, Trail
from grader.explain.history.wrong_part import Mismatch
from grader.explain.probed import WrongTurn
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.turn_text import turn_text
from grader.output.differences import main_difference
from grader.run.transcript import Transcript
from grader.text import shorten

_ORDERING = ("sort", "sorted", "stable_sort", "qsort", "reverse", "reversed", "set")
_WORD = re.compile(r"[^ \n]+")
_WHOLE = re.compile(r"-?[0-9]{1,18}")
_MAX_RUNS, _ENOUGH_TESTS, _VALUE_ROOM = 50, 3, 48


def origin_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run, start = inquiry.failed.dependencies, start_of_slice(inquiry.failed)
    if run is None or start is None or start.mismatch is None:
        return
    yield from _input_loops(inquiry)
    yield from _shown_right(inquiry, run)
    if text := _same_excess(inquiry):
        yield from (Sign("made-it", one, 0, text=text) for one in inquiry.statements)
    if start.trail:
        yield from _only_shows(inquiry, run, start, start.trail)
    if start.mismatch.own_items:
        yield from _ordered(inquiry, run, start, start.mismatch)
    elif start.trail and start.trail.end == "made":
        yield from _made(inquiry, run, start.trail, start.mismatch)


def _input_loops(inquiry: Inquiry) -> Iterator[Sign]:
    """Clears a loop that only takes the input in, as it does in the tests that pass."""
    for loop in (one for one in inquiry.statements if one.site.is_round and inquiry.passing):
        within = inquiry.outline.within(loop)
        body = (one for one in within if one.node != loop.node and not one.reads_input)
        does_more = any(
            one.is_test or one.prints or any(part.kind == "binary" for part in one.work.walk())
            for one in body
        )
        if any(one.reads_input for one in within) and not does_more:
            yield Sign("carries", loop)


def _shown_right(inquiry: Inquiry, run: Dependencies) -> Iterator[Sign]:
    """Clears a loop if all that later steps take from it was printed, and right, on earlier lines."""
    if not (shown := inquiry.failed.text):
        return
    lines = zip(shown.due.split("\n"), shown.printed.split("\n"), strict=False)
    right_lines = itertools.takewhile(lambda pair: pair[0].split() == pair[1].split(), lines)
    wrong_line = shown.start + sum(len(printed) + 1 for _, printed in right_lines)
    outline = inquiry.outline
    for loop in (one for one in inquiry.statements if one.site.is_round):
        if outline.loops_around(loop) or not (rounds := run.runs[loop.number]):
            continue
        within = outline.within(loop)
        later = (one for one in inquiry.facts if one.step > rounds[-1])
        used = {name for one in later for name in run.statement(one.step).work.names()}
        taken = used & {name for one in within for name in one.changes} - loop.counters
        right = {
            name
            for one in inquiry.statements
            if one.prints and (steps := run.runs[one.number]) and steps[0] > rounds[-1]
            if run.steps[steps[-1]].printed < wrong_line and one.function == loop.function
            for name in one.work.names()
        }
        if taken and taken <= right:
            yield from (Sign("shown-right", one) for one in within)


def _only_shows(inquiry: Inquiry, run: Dependencies, start: Start, trail: Trail) -> Iterator[Sign]:
    """Clears the print of a variable or an item, if another step has made or moved that."""
    shown = start.facts[0]
    if shown.kind != "printed" or shown.focus is None:
        return
    is_plain = all(one.kind in ("name", "item", "field") for one in shown.focus.walk())
    stores = (one for one in trail.hops if one.write and one.write.store)
    if is_plain and any(not run.statement(one.step).reads_input for one in stores):
        yield Sign("carries", run.statement(shown.step))


def _made(inquiry: Inquiry, run: Dependencies, trail: Trail, mismatch: Mismatch) -> Iterator[Sign]:
    """Suspects the calculation that made a wrong value, and clears what then only let it through."""
    *copies, made = trail.hops
    maker = inquiry.whole(run.statement(made.step))
    work = made.write.store.expression if made.write and made.write.store else maker.work
    # That an answer of yes or no is wrong says nothing of the line that gave it.
    if isinstance(mismatch.due, bool) or not any(map(_calculates, work.walk())):
        return
    if _makes_the_due_value(run, made, mismatch) and len(copies) > 1:
        return  # It is the choice between its values that went wrong.
    # A count is wrong for how often it runs, which its tests and loops decide.
    if copies and not _counts(work) and _is_lined_up(inquiry):
        fact = next((one for one in inquiry.facts if one.step == made.step), None)
        is_sum = fact is not None and len(fact.writes) > 1
        shower = run.statement(copies[0].step)
        use = f"that line {shower.line} prints" if shower.prints else "in the result"
        value = shorten(mismatch.part.text, _VALUE_ROOM) if mismatch.part else "value"
        before = made.write and made.write.before
        # That it replaced the due value tells more, and `wasted.py` says so.
        was_due = before and plain_of(before.text, False) == mismatch.due and not is_sum
        text = _wrong_sign(mismatch) or ("" if was_due else f"The {value} {use} comes from here.")
        yield Sign("made-it", maker, 0.5 if is_sum else 1, fact, text)
    if mismatch.due is UNKNOWN:
        return  # Nothing is due in its place, so a test that let it through may be wrong.
    behind = {maker.number, *(one.site for one in inquiry.outline.guards_of(maker))}
    for statement in (inquiry.whole(run.statement(one.step)) for one in copies):
        for site in (statement.number, *(one.site for one in inquiry.outline.guards_of(statement))):
            if site not in behind:
                yield Sign("carries", inquiry.outline[site])


def _is_lined_up(inquiry: Inquiry) -> bool:
    """Says whether as many values are printed as are due. If not, the wrong one may be only astray."""
    shown = inquiry.failed.text
    if shown is None:
        return True
    is_cut_short = shown.due.startswith(shown.printed.rstrip()) and not _WHOLE.fullmatch(
        inquiry.failed.differing[0]
    )
    counts = {len(_WORD.findall(one)) for one in (shown.due, shown.printed)}
    return len(counts) == 1 and not is_cut_short


def _counts(work: Expression) -> bool:
    if work.kind != "assignment":
        return False
    target, *given = work.parts
    leaves = (one for part in given for one in part.walk() if not one.parts)
    return all(one.code in target.names() or one.code == "1" for one in leaves)


def _calculates(work: Expression) -> bool:
    is_update = work.kind == "assignment" and not work.is_plain_store
    return is_update or work.kind in ("binary", "unary", "call", "method")


def _makes_the_due_value(run: Dependencies, made: Hop, mismatch: Mismatch) -> bool:
    steps = run.runs[run.steps[made.step].site][-_MAX_RUNS:]
    stores = (one for step in steps for one in run.seen(step).walk() if one.kind == "assignment")
    return any(one.value and plain_of(one.value.text, False) == mismatch.due for one in stores)


def _wrong_sign(mismatch: Mismatch) -> str:
    own, due = plain_of(mismatch.part.text if mismatch.part else "", False), mismatch.due
    is_opposite = isinstance(due, int | float) and due and own == -due
    return f"That has the wrong sign: {due} is due." if is_opposite else ""


def _same_excess(inquiry: Inquiry) -> str:
    """Says by how much a printed number is wrong, if that is the same in several failing tests."""
    excesses = [_excess(*test) for test in _wrong_turns(inquiry)]
    own = _excess(inquiry.failed.played, inquiry.failed.wrong)
    if not own or len(excesses) < _ENOUGH_TESTS or set(excesses) != {own}:
        return ""
    how = "high" if own > 0 else "low"
    return f"The number that is printed is {abs(own)} too {how}, in other tests too."


def _wrong_turns(inquiry: Inquiry) -> list[tuple[Transcript, WrongTurn]]:
    return [(one.played, next(iter(one.wrong.values()))) for one in inquiry.tests if one.wrong]


def _excess(played: Transcript, wrong: WrongTurn) -> int | None:
    """Returns by how much the wrong whole number of a test is too high."""
    shown = turn_text(played, wrong)
    found = shown and main_difference(shown.due, shown.printed)
    due, own = shown.differing(found) if shown and found else ("", "")
    return int(own) - int(due) if _WHOLE.fullmatch(due) and _WHOLE.fullmatch(own) else None


def _ordered(
    inquiry: Inquiry, run: Dependencies, start: Start, mismatch: Mismatch
) -> Iterator[Sign]:
    """Suspects what last put the items in order: a library call, or else a comparison of two."""
    is_opposite = list(mismatch.own_items) == list(reversed(mismatch.due_items))
    how = "the opposite" if is_opposite and len(mismatch.own_items) > 2 else "another"
    text = f"The right items come out, but in {how} order."
    yield from (Sign("ordered", one, 0, text=text) for one in inquiry.statements)
    last = {
        one.number: steps[-1]
        for one in inquiry.statements
        if (steps := run.runs_between(one.start, 0, start.moment + 1))
    }
    for site in sorted(last, key=lambda site: -last[site]):
        statement = inquiry.outline[site]
        if _calls_for_order(run, last[site]):
            yield Sign("ordered", statement, fact=_change_at(inquiry, run, last[site]), text=text)
            return
        if _compares_items(statement):
            for one in (statement, *inquiry.outline.loops_around(statement)):
                yield Sign("ordered", one, 0.5, text=text)
            return
    # Nothing sorts them, so their order is that in which they were put in their places.
    if start.trail and start.trail.end == "given":
        stores = (one for one in start.trail.hops if one.write and one.write.kind != "argument")
        if (hop := next(stores, None)) and not run.statement(hop.step).reads_input:
            step = hop.step
            # A helper such as `swap` moves what its caller's loop tells it to.
            if not inquiry.outline.loops_around(run.statement(step)):
                step = run.callers.get(run.frame(step).number, step)
            statement = inquiry.whole(run.statement(step))
            for one in (statement, *inquiry.outline.loops_around(statement)):
                yield Sign("ordered", one, 0.3, text=text)


def _calls_for_order(run: Dependencies, step: int) -> bool:
    return any(
        one.expression.word in _ORDERING and not one.call
        if one.kind in ("call", "method")
        else one.kind == "item" and one.label.endswith("::-1]")
        for one in run.seen(step).walk()
    )


def _compares_items(test: Statement) -> bool:
    orders = (one for one in test.work.walk() if one.kind == "binary" and one.word in ORDERS)
    return test.is_test and any(part.kind == "item" for one in orders for part in one.walk())


def _change_at(inquiry: Inquiry, run: Dependencies, step: int) -> Fact | None:
    """Returns what a step did to the variable that it names first."""
    known = next((one for one in inquiry.facts if one.step == step), None)
    seen = next((one for one in run.seen(step).walk() if one.path), None)
    after = seen and seen.path and seen.path.value_in(run.recording.stack_after(run.end(step)))
    if known or not (seen and after):
        return known
    return Fact("write", step, writes=[Write(step, run.end(step), seen.label, seen.value, after)])
