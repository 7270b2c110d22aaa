"""What the rounds of a loop did with their items: which they passed over, let through or repeated."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.expressions import quoted_code
from grader.explain.history.outline import Statement, targets_of
from grader.explain.history.slicing import Fact
from grader.explain.suspects.branches import no_branch_words, none_holds
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.suspects.roles import relays_of
from grader.source.tree import items_of
from grader.text import listing, shorten

_MAX_RUNS, _MAX_LISTED, _ITEM_ROOM = 60, 6, 20
_MANY_RUNS = 8


def round_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None:
        return
    on_the_way = {inquiry.statement_of(one).number for one in inquiry.facts}
    relays = relays_of(inquiry)
    for one in inquiry.statements:
        if one.site.is_round:
            yield from _loop_signs(inquiry, run, one)
        elif one.is_test and inquiry.outline.innermost_loop(one) and one.number not in relays:
            body = inquiry.branch(one, True)
            if on_the_way & {one.number, *(inner.number for inner in body)} and body:
                yield from _filter_signs(inquiry, run, one, body)
                yield from _never_varies(inquiry, one, body[0])
                yield from _with_itself(inquiry, run, one)
    for fact in inquiry.facts:
        if fact.kind == "write" and inquiry.amounts.excess > 0:
            yield from _in_another_order(inquiry, run, fact)


def _loop_signs(inquiry: Inquiry, run: Dependencies, loop: Statement) -> Iterator[Sign]:
    # It cannot stop before the end of what it is given.
    takes_each = items_of(loop.node) and inquiry.outline[loop.start].work.word != "range"
    if takes_each:
        yield Sign("takes-each", loop)
    elif inquiry.amounts.is_cut_short and (steps := run.runs[loop.number]):
        last = run.steps[steps[-1]]
        prints = any(one.prints for one in inquiry.outline.within(loop))
        builds = not inquiry.failed.text and loop.function == run.statement(-1).function
        if last.outcome is False and (builds or (prints and last.printed in inquiry.gap)):
            text = "The answer is right as far as it goes, and more is due when this loop ends."
            text = text if run.rounds(steps[-1])[1:] else ""
            yield Sign("ends-early", loop, 1, Fact("loop", steps[-1]), text)


def _filter_signs(
    inquiry: Inquiry, run: Dependencies, test: Statement, body: list[Statement]
) -> Iterator[Sign]:
    """Finds a test that picks the items for a list, a text or a count that has too few or too many."""
    amounts, steps = inquiry.amounts, run.runs[test.number][:_MAX_RUNS]
    passed_over = {one: chain for one in steps if (chain := none_holds(inquiry, run, one))}
    let_through = [one for one in steps if run.steps[one].outcome]
    for step, chain in passed_over.items():
        if item := _item_among(inquiry, run, step, amounts.missing):
            text = f"{no_branch_words(run, chain)}, so no branch takes {item}."
            yield Sign("passed-over", test, 1, Fact("test", step), text)
            return
    adds = any(one.prints or one.work.kind == "method" for one in body)
    for step in let_through if adds else ():
        if item := _item_among(inquiry, run, step, amounts.extra):
            text = f"So it lets {item} through."
            yield Sign("let-through", test, 1, Fact("test", step), text)
            return
    counts = [
        one for one in body if any(part.word == "++" or _adds_one(one) for part in one.work.walk())
    ]
    some = list(passed_over) if amounts.excess < 0 else let_through
    if run.calls(steps[0]):  # A function decided.
        return
    if counts and amounts.excess and some and (items := _items_at(run, steps, some)):
        outcome, runs = ("false", "does not count") if amounts.excess < 0 else ("true", "counts")
        text = f"This test is {outcome} for {items}, so line {counts[0].line} {runs} "
        text += "that." if len(some) == 1 else "those."
        yield Sign("miscounts", test, 1, Fact("test", some[-1]), text, is_enough=True)


def _adds_one(statement: Statement) -> bool:
    work = statement.work
    if work.kind != "assignment" or not any(one.word in ("+", "+=") for one in work.walk()):
        return False
    target = work.parts[0]
    leaves = {one.code for one in work.parts[-1].walk() if not one.parts}
    return leaves - {one.code for one in target.walk()} == {"1"}


def _item_among(inquiry: Inquiry, run: Dependencies, step: int, items: frozenset[str]) -> str:
    """Returns the value of a round's item, if it is one of some."""
    loop, known = inquiry.outline.innermost_loop(run.statement(step)), run.frame(step).variables
    if not (items and loop):
        return ""
    values = [one.value for one in run.seen(step).walk() if one.kind == "item"]
    names = [one.code for one in targets_of(loop.work)]
    values += [known.get(one) for one in (names if values else [*names, *sorted(loop.counters)])]
    return next((one.text for one in values if one and one.text.strip("'\"") in items), "")


def _items_at(run: Dependencies, steps: Sequence[int], some: Sequence[int]) -> str:
    """Returns words such as "`a[i]` = 3 and 5", for the part of a test that varies most."""
    values = defaultdict[str, dict[int, str]](dict)
    for step in steps:
        parts = [one for one in run.seen(step).walk() if one.value and one.kind in ("item", "name")]
        indexes = {id(inner) for one in parts for part in one.parts for inner in part.walk()}
        for one in parts:
            if one.value and id(one) not in indexes:
                values[one.expression.code][step] = shorten(one.value.text, _ITEM_ROOM)
    varying = [code for code, at in values.items() if len(set(at.values())) > 1]
    if len(varying) != 1 or not set(some) <= values[varying[0]].keys():
        return ""
    texts = list(dict.fromkeys(values[varying[0]][step] for step in some))
    if len(texts) > _MAX_LISTED or len(steps) == _MAX_RUNS:
        texts = [*texts[:_MAX_LISTED], "perhaps more" if len(texts) <= _MAX_LISTED else "others"]
    return f"{quoted_code(varying[0])} = {listing(texts)}"


def _never_varies(inquiry: Inquiry, test: Statement, first: Statement) -> Iterator[Sign]:
    made, held = (
        sum(one.sites[at].times for one in inquiry.traces) for at in (test.number, first.start)
    )
    if made >= _MANY_RUNS and held in (0, made):
        times = inquiry.trace.sites[test.number].times
        outcome = "true" if held else "false"
        text = (
            f"The test as a whole is {outcome} each of the {times:,} times that it is made."
            if times > 2
            else ""
        )
        yield Sign("never-varies", test, text=text)


def _with_itself(inquiry: Inquiry, run: Dependencies, test: Statement) -> Iterator[Sign]:
    """Finds an inner loop that comes to the outer loop's item, and a test that takes it for another."""
    loops = inquiry.outline.loops_around(test)
    for step in run.runs[test.number][:_MAX_RUNS] if loops[1:] else ():
        seen = run.seen(step)
        if not (run.steps[step].outcome and seen.expression.word == "=="):
            continue
        left, right = seen.parts
        if left.cell and left.cell == right.cell and left.expression.code != right.expression.code:
            text = f"So line {test.line} compares {quoted_code(left.label)} with itself."
            if (own := run.last_run(loops[0].number, step)) is not None:
                yield Sign("with-itself", loops[0], 1, Fact("round", own), text)
            return


def _in_another_order(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a count in nested loops that is the due one if each set of counters is taken once."""
    store = run.statement(fact.step)
    loops = inquiry.outline.loops_around(store)
    names = [name for loop in reversed(loops) for name in _counters(inquiry, loop)]
    if len(loops) < 2 or len(names) != len(loops):
        return
    orders = defaultdict[tuple[str, ...], list[list[str]]](list)
    for step in run.runs[store.number]:
        values = [one.text for name in names if (one := run.frame(step).variables.get(name))]
        if values not in (alike := orders[tuple(sorted(values))]):
            alike.append(values)
    repeats = sum(len(one) - 1 for one in orders.values())
    if repeats == inquiry.amounts.excess:
        first, again = (", ".join(one) for one in next(o for o in orders.values() if o[1:])[:2])
        text = (
            f"Line {store.line} runs for {quoted_code(', '.join(names))} = {first} and again for "
            f"{again}: these loops come to the same values in every order. Counting each set once "
            "gives the number that is due."
        )
        yield Sign("every-order", loops[0], text=text, is_enough=True)


def _counters(inquiry: Inquiry, loop: Statement) -> list[str]:
    """Returns the variables that a loop moves on: in its head, or else in its body."""
    own = loop.counters or {one.code for one in targets_of(loop.work)}
    changed = {name for one in inquiry.branch(loop, True) for name in one.changes}
    return sorted(own or changed & loop.work.names())
