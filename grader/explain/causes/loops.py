"""Loops that cannot make all their rounds, or that forget what a round has found."""

import itertools
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    names_in,
    quoted,
    user_of,
)
from grader.explain.history.outline import Statement
from grader.source.tree import (
    BLOCKS,
    LOOPS,
    children,
    line_of,
    text_of,
    walk,
)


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
            first = run.dependencies.last_run(at.statement.start, at.step)
            items = run.at(first).value(over) if over and first is not None else None
            if items and items.text[0] in "[(" and len(items.parts) < 2:
                continue
            last = at
            while last.statement.node not in exits and (following := run.next_step(last)):
                last = following
            if at.outcome and last.statement.node in exits and last.step in run.relevant:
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
        target, start = children(store)[0], children(store)[-1]
        # An inner loop that goes on from the outer one's place may be meant to.
        if user_of(store).type != "for_statement" or text_of(target) in names_in(start):
            continue
        for at in run.earlier_moments(store):
            for outer in run.dependencies.outline.loops_around(at.statement):
                later = run.dependencies.runs_between(outer.number, at.step, len(run.steps))
                if text_of(target) in outer.counters and later and (value := at.value(target)):
                    text = f"The loop on line {outer.line} counts with {quoted(target)} too"
                    yield Found(at, f"{text}, and loses its place, {value.text}, here.")
            if (calling := _calling_loop(run, at, text_of(target))) and (value := at.value(target)):
                text = f"This call comes from the loop on line {calling.line}, which counts with"
                yield Found(
                    at,
                    f"{text} the same global {quoted(target)}. It loses its place, {value.text}, here.",
                )


def _calling_loop(run: Evidence, at: Moment, name: str) -> Statement | None:
    """Returns a loop that waits for a step's call, and whose counter is that global variable."""
    dependencies, stack = run.dependencies, run.steps[at.step].stack
    if name in stack[-1].variables or name not in stack[0].variables:
        return None
    for caller in (dependencies.callers.get(one.number) for one in reversed(stack)):
        if caller is None or name in dependencies.frame(caller).variables:
            continue
        for loop in dependencies.outline.loops_around(dependencies.statement(caller)):
            if name in loop.counters and run.relevant.intersection(dependencies.runs[loop.number]):
                return loop
    return None


def counter_not_moved(run: Evidence) -> Iterator[Found]:
    for loop in (one for one in run.statements if one.counters):
        update = loop.node.child_by_field_name("update")
        tested = loop.work.names()
        own = run.dependencies.outline[loop.start].changes & tested
        within = [one for one in run.dependencies.outline.within(loop) if one.number >= loop.number]
        changed = {name for one in within for name in one.changes | one.counters}
        # A call or a jump may be what ends it.
        has_way_out = any(
            one.jump or any(part.kind in ("call", "method") for part in one.work.walk())
            for one in within
            if not (one.prints or one.reads_input)
        )
        if not (update and own) or tested & changed or has_way_out:
            continue
        rounds = run.dependencies.runs[loop.number]
        if run.failed.played.ending.is_abnormal and rounds[1:] and run.steps[rounds[-2]].outcome:
            text = f"This loop tests `{min(own)}`, but its step is {quoted(update)}"
            yield Found(run.at(rounds[-2]), f"{text}. Nothing in it changes `{min(own)}`.")


def last_round_decides(run: Evidence) -> Iterator[Found]:
    dependencies = run.dependencies
    for last in (run.at(step) for step in sorted(run.relevant, reverse=True)):
        name, loop = (
            _flag_set_by(last.statement),
            dependencies.outline.innermost_loop(last.statement),
        )
        if not (name and loop) or last.statement.guard == (loop.number, True):
            continue
        within = dependencies.outline.within(loop)
        setters = [one for one in within if _flag_set_by(one) == name]
        others = (one for one in within if one not in setters)
        if any(one.jump or any(part.code == name for part in one.work.walk()) for one in others):
            continue
        test = dependencies.chosen_by(last.step)
        start = dependencies.last_run(loop.start, last.step)
        if test is None or start is None:
            continue
        # The other branch of the same test has said the opposite in an earlier round.
        for other in setters:
            is_opposite = other.guard == (run.steps[test].site, not run.steps[test].outcome)
            old, new = (one.work.parts[1].code for one in (other, last.statement))
            if is_opposite and old != new and dependencies.runs_between(other.number, start, test):
                yield Found(
                    last,
                    f"In an earlier round, line {other.line} set `{name}` to {old}. Here it "
                    f"becomes {new}, and nothing in the loop has looked at it in between.",
                )


def _flag_set_by(statement: Statement) -> str:
    """Returns the variable in which a statement stores a constant, if that is all it does."""
    work = statement.work
    return work.parts[0].code if work.sets_a_flag else ""
