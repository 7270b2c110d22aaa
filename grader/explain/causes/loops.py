"""Loops that cannot make all their rounds."""

import itertools
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.shapes import (
    names_in,
    quoted,
    user_of,
)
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
