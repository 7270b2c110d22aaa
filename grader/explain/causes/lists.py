"""Lists that change under a loop, or under another name."""

from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    STORES,
    arguments,
    called,
    index_of,
    quoted,
    receiver,
    sides,
    sign_of,
)
from grader.explain.history.outline import Statement
from grader.languages.recording import MAX_PARTS, Value
from grader.source.tree import CALLS, SUBSCRIPTS, children, items_of, text_of, walk

_REMOVALS = ("remove", "pop", "erase")
_LAST_STEPS = 10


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
    """Says what a loop then does wrongly; nothing if it allows for the removal."""
    dependencies = run.dependencies
    this = dependencies.last_run(loop.number, at.step)
    later = dependencies.runs_between(loop.number, at.step, len(run.steps))
    following = next((o for o in later if dependencies.frame(o).number == run.frame_of(at)), None)
    if this is None or following is None or run.last_step < at.step or old.parts[0][0] != "[0]":
        return ""
    if _overshoots(run, loop, items):
        return "goes past its end: the range was worked out before"
    place = _place_of_round(run, this, items, old)
    if (
        place is None
        or place + 1 >= len(old.parts)
        or dependencies.rounds(following)[-2:-1] != [this]
    ):
        return ""
    moves_on = _place_of_round(run, following, items, old) == place + 1
    skipped = old.parts[place + 1][1]
    if moves_on and new.parts[place][1].text == skipped.text:
        return f"skips {skipped.text}, which has moved up"
    over = loop.node.child_by_field_name("right")
    return "has one round fewer" if text_of(over) == text_of(items) else ""


def _overshoots(run: Evidence, loop: Statement, items: Node) -> bool:
    """Says whether a loop over a list's first length stopped at an index that the list has lost."""
    if f"len({text_of(items)})" not in text_of(loop.node.child_by_field_name("right")):
        return False
    last = run.at(max(run.relevant))
    if not loop.holds(last.statement):
        return False
    for one in run.dependencies.seen(last.step).walk():
        if one.kind == "item" and one.parts[0].label == text_of(items):
            value, index = one.parts[0].value, one.parts[1].plain
            if value and isinstance(index, int) and index >= len(value.parts):
                return True
    return False


def _place_of_round(run: Evidence, step: int, items: Node, value: Value) -> int | None:
    """Returns the place in a list that a round of a loop is at."""
    loop, frame = run.dependencies.statement(step).node, run.dependencies.frame(step)
    if over := items_of(loop):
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
            change = f"So line {at.statement.line} changes `{other}` too, to {now.text}"
            return f"{change}, and line {use.statement.line} uses that."
    return ""


def rows_shared(run: Evidence) -> Iterator[Found]:
    for step in sorted(run.relevant, reverse=True)[:_LAST_STEPS]:
        for seen in run.dependencies.seen(step).walk():
            if seen.kind == "name" and seen.value and (row := _repeated_row(seen.value)):
                yield from _making_of(run, step, seen.value, row)


def _repeated_row(table: Value) -> Value | None:
    """Returns a list that stands in more than one place of another."""
    rows = Counter(one.identity for _, one in table.parts if one.text[:1] in ("[", "{"))
    return next((one for _, one in table.parts if one.identity and rows[one.identity] > 1), None)


def _making_of(run: Evidence, last: int, table: Value, row: Value) -> Iterator[Found]:
    """Yields the step that put a row into a second place, if the row has changed while in the table."""
    texts, made = set(), None
    for step in range(1, last + 1):
        for name, held in run.dependencies.frame(step).variables.items():
            if held.identity == table.identity:
                same = [one for _, one in held.parts if one.identity == row.identity]
                texts |= {one.text for one in same}
                if same[1:] and made is None:
                    made = run.at(run.dependencies.starts[step - 1]), name, len(same)
    if made and len(texts) > 1:
        at, name, places = made
        text = f"After this, {places} places of `{name}` hold one list, so a change to one shows in each"
        yield Found(at, f"{text}. Later `{name}` is {table.text}.")
