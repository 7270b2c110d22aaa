"""Loops that miss items, and lists that have two names."""

import itertools
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    STORES,
    arguments,
    called,
    index_of,
    operands,
    quoted,
    receiver,
    sides,
    sign_of,
)
from grader.explain.history.outline import Statement
from grader.languages.recording import MAX_PARTS, Value
from grader.source.tree import (
    BINARY,
    BLOCKS,
    CALLS,
    LOOPS,
    SUBSCRIPTS,
    bare,
    children,
    line_of,
    text_of,
    walk,
)

_REMOVALS = ("remove", "pop", "erase")


def list_shrinks(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes({*CALLS, "delete_statement"}):
        items = receiver(node) if called(node) in _REMOVALS else None
        if node.type == "delete_statement" and children(node)[0].type in SUBSCRIPTS:
            items = children(children(node)[0])[0]
        if items is None or items.type != "identifier":
            continue
        for at in run.earlier_moments(node):
            old, new = at.value(items), at.after(items)
            if not (old and new and len(new.parts) + 1 == len(old.parts) < MAX_PARTS):
                continue
            for loop in run.dependencies.outline.loops_around(at.statement):
                if effect := _effect_of_removal(run, at, loop, items, old, new):
                    text = f"Here {quoted(items)} shrinks from {old.text} to {new.text}"
                    yield Found(at, f"{text}, so the loop on line {loop.line} {effect}.")


def _effect_of_removal(
    run: Evidence, at: Moment, loop: Statement, items: Node, old: Value, new: Value
) -> str:
    """Says what a loop that moves on by one place then misses; nothing if it allows for the removal."""
    dependencies = run.dependencies
    this = dependencies.last_run(loop.number, at.step)
    later = dependencies.runs_between(loop.number, at.step, len(run.steps))
    following = next((o for o in later if dependencies.frame(o).number == run.frame_of(at)), None)
    if this is None or following is None or dependencies.rounds(following)[-2:-1] != [this]:
        return ""
    if not any(step >= at.step for step in run.bearing) or old.parts[0][0] != "[0]":
        return ""
    place = _place_of_round(run, this, items, old)
    if place is None or _place_of_round(run, following, items, old) != place + 1:
        return ""
    if place + 1 >= len(old.parts):
        return ""
    skipped = old.parts[place + 1][1]
    return f"skips {skipped.text}, which has moved up" if new.parts[place][1] == skipped else ""


def _place_of_round(run: Evidence, step: int, items: Node, value: Value) -> int | None:
    """Returns the place in a list that a round of a loop is at."""
    loop, frame = run.dependencies.statement(step).node, run.dependencies.frame(step)
    if over := loop.child_by_field_name("right") or loop.child_by_field_name("value"):
        over = arguments(over)[0] if called(over) == "enumerate" else over
        held = frame.variables.get(text_of(over))
        if held and held.identity == value.identity:
            return len(run.dependencies.rounds(step)) - 1
    indexes = {
        text_of(index_of(one)) if one.type in SUBSCRIPTS else text_of(arguments(one)[0])
        for one in walk(loop)
        if (one.type in SUBSCRIPTS or (called(one) in ("get", "at") and arguments(one)))
        and text_of(receiver(one) or children(one)[0]) == text_of(items)
    }
    statement = run.dependencies.statement(step)
    if statement.changes:  # A Python `for` sets its variable during the step.
        frame = run.steps[min(step + 1, len(run.steps) - 1)].stack[-1]
    own = statement.changes | statement.counters or indexes
    found = [frame.variables[one].text for one in indexes & own if one in frame.variables]
    return int(found[0]) if len(found) == 1 and found[0].isdigit() else None


def one_round(run: Evidence) -> Iterator[Found]:
    for _, loop in run.nodes(LOOPS):
        body = loop.child_by_field_name("body")
        exits = _exits(body) if body else []
        if not exits or any(one.type == "continue_statement" for one in walk(loop)):
            continue
        if text_of(loop.child_by_field_name("condition")).strip("()") in ("True", "true", "1"):
            continue
        over = loop.child_by_field_name("right")
        for at in run.earlier_moments(loop):
            first = run.dependencies.last_run(at.statement.number - 1, at.step)
            items = run.at(first).value(over) if over and first is not None else None
            if items and items.text[0] in "[(" and len(items.parts) < 2:
                continue
            last = at
            while last.statement.node not in exits and (following := run.next_step(last)):
                last = following
            if at.outcome and last.statement.node in exits and last.step in run.bearing:
                text = f"The loop on line {line_of(loop)} ends here, in its first round"
                yield Found(last, f"{text}. No way through its body leads to a second one.")


def _exits(node: Node) -> list[Node]:
    """Returns the jumps out of a loop in a statement, if every way through it ends in one."""
    if node.type in ("return_statement", "break_statement"):
        return [node]
    if node.type in (*BLOCKS, "else_clause"):
        return next(filter(None, map(_exits, children(node))), [])
    if node.type not in ("if_statement", "elif_clause"):
        return []
    others = node.children_by_field_name("alternative")
    if node.type == "if_statement" and (not others or others[-1].type == "elif_clause"):
        return []
    ways = [_exits(one) for one in (*node.children_by_field_name("consequence"), *others)]
    return [*itertools.chain(*ways)] if all(ways) else []


def counter_shared(run: Evidence) -> Iterator[Found]:
    for _, store in run.nodes({"assignment_expression"}):
        inner, target = store.parent, children(store)[0]
        if (
            inner is None
            or inner.type != "for_statement"
            or text_of(target) in text_of(children(store)[-1])
        ):
            continue
        for at in run.earlier_moments(store):
            for outer in run.dependencies.outline.loops_around(at.statement):
                later = run.dependencies.runs_between(outer.number, at.step, len(run.steps))
                if text_of(target) in outer.counters and later and (value := at.value(target)):
                    text = f"The loop on line {outer.line} counts with {quoted(target)} too"
                    yield Found(at, f"{text}, and loses its place, {value.text}, here.")


def list_shared(run: Evidence) -> Iterator[Found]:
    for _, store in run.nodes(STORES):
        pair = sides(store)
        if not pair or sign_of(store) != "=" or any(one.type != "identifier" for one in pair):
            continue
        for at in run.earlier_moments(store):
            value, copy = at.value(pair[1]), at.after(pair[0])
            if not (value and copy and value.identity and value.identity == copy.identity):
                continue
            if value.text[0] in "[{" and (change := _change_seen_by_other(run, at, pair, value)):
                yield Found(at, f"This gives one list two names. {change}")


def _change_seen_by_other(
    run: Evidence, start: Moment, pair: tuple[Node, Node], value: Value
) -> str:
    """Says where a change through one name of a list shows through the other, and matters."""
    names = {text_of(one) for one in pair}
    at: Moment | None = start
    while at := at and run.next_step(at):
        held = [run.dependencies.frame(at.step).variables.get(name) for name in names]
        if not all(one and one.identity == value.identity for one in held):
            break
        if len(through := names & at.statement.changes) != 1 or not (after := run.next_step(at)):
            continue
        [other] = names - through
        now = run.dependencies.frame(after.step).variables.get(other)
        if now and now != held[0] and (use := run.later_use(at, other)):
            line = at.statement.line
            return f"So line {line} changes `{other}` too, to {now.text}, and line {use.statement.line} uses that."
    return ""


def rows_shared(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes(BINARY):
        pair, store = operands(node, "*"), sides(node.parent or node)
        if not (pair and store and bare(pair[0]).type == "list"):
            continue
        for at in run.earlier_moments(node):
            table = at.after(store[0])
            rows = [one.identity for _, one in table.parts] if table else []
            use = run.later_use(at, text_of(store[0]))
            if not (table and use and len(rows) > 1 and rows[0] and len(set(rows)) == 1):
                continue
            held = (
                v
                for step in sorted(run.bearing)
                for v in run.dependencies.frame(step).variables.values()
            )
            for later in (one for one in held if one.identity == table.identity and one != table):
                if [one.identity for _, one in later.parts] == rows:
                    text = f"All {len(rows)} rows of {quoted(store[0])} are one list"
                    yield Found(at, f"{text}, so a change to one shows in each: {later.text}.")
