"""Edits that move a statement, or several in a row: out of a loop or branch, into one, or past another."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.source import Change, Edit, Source
from grader.source.tree import (
    BLOCKS,
    DECLARATIONS,
    FUNCTIONS,
    JUMPS,
    LOOPS,
    SIMPLE,
    STATEMENTS,
    above,
    around,
    children,
    is_in_sequence,
    walk,
)

_MAX_MOVED, _MAX_LEVELS = 4, 3
_MAX_CHARACTERS = 500


def move_edits(source: Source, first: Node) -> Iterator[Edit]:
    """Yields the moves of each run of statements that starts with this one."""
    siblings = siblings_of(first)
    at = siblings.index(first)
    for end in range(at + 1, min(at + _MAX_MOVED, len(siblings)) + 1):
        run = siblings[at:end]
        if not _is_movable(source, run):
            return
        before, after = siblings[:at], siblings[end:]
        for kind, weight, target, beside, is_after in _ways(source, run, before, after):
            code = source.syntax.code_of(source, run)
            added = source.syntax.inserting(source, code, beside, is_after)
            if added and _is_in_scope(source, run, added):
                gone = [source.syntax.removing(source, one) for one in run]
                # A compiled copy can leave out only simple statements.
                inner = (one for whole in run for one in walk(whole) if one.type in SIMPLE)
                stand_in = (*(source.syntax.removing(source, one) for one in inner), added)
                yield Edit(source, kind, first, (*gone, added), weight, stand_in, (run[-1], target))
        if not before:
            yield from _once_more(source, run)


def _once_more(source: Source, run: Sequence[Node]) -> Iterator[Edit]:
    """Yields a copy, after a loop, of the start of a branch that it takes at the end of each group."""
    branch, loop = around(run[0], STATEMENTS), around(run[0], LOOPS)
    if (
        not (branch and loop)
        or branch.type in LOOPS
        or run[-1].type in JUMPS
        or _leaves_a_loop(run)
    ):
        return
    added = source.syntax.inserting(source, source.syntax.code_of(source, run), loop, True)
    if added and _is_in_scope(source, run, added):
        yield Edit(source, "once-more", run[0], (added,), 0.6, (), (run[-1], loop))


def _ways(
    source: Source, run: Sequence[Node], before: Sequence[Node], after: Sequence[Node]
) -> Iterator[tuple[str, float, Node, Node, bool]]:
    """Yields each kind of move, its weight, the statement that it concerns, and where it goes."""
    first, is_alone = run[0], len(run) == 1 and run[0].type in SIMPLE
    jumps = run[-1].type in JUMPS
    # To move a block's end is only to change its indentation, or the place of a brace.
    slip = 0.75 if run[-1].type in SIMPLE or not source.syntax.declares_types else 0.6
    function = around(first, FUNCTIONS)
    outer = [
        one
        for one in above(first)
        if one.type in STATEMENTS and one.type != "elif_clause"
        if around(one, FUNCTIONS) == function
    ]
    for depth, one in enumerate(outer[:_MAX_LEVELS]):
        usual = 0.6 if one.type in LOOPS or not depth else 0.3
        is_last = not after and all(siblings_of(inner)[-1] == inner for inner in outer[:depth])
        is_end = is_last and bool(before or depth or jumps)
        if (is_alone or not after) and not (one.type in LOOPS and _leaves_a_loop(run)):
            yield "move-out", slip if is_end and usual > 0.3 else usual, one, one, True
        if (is_alone or not before) and not jumps:
            yield "move-out", usual * 0.8, one, one, False
    if before and (body := body_of(before[-1], last=True)):
        is_braced = is_in_sequence(body[-1])
        yield "move-in" if is_braced else "braces", slip, before[-1], body[-1], True
    if after and not jumps and (body := body_of(after[0])):
        yield "move-in", 0.6 if is_alone else 0.45, after[0], body[0], False
    for neighbours, is_after in (after[:1], True), (before[-1:], False):
        for one in neighbours:
            # A simple neighbour has the same move of its own.
            can_pass = is_alone or (len(run) == 1 and one.type not in SIMPLE)
            if can_pass and not jumps and one.type not in JUMPS:
                yield "place", 0.4, one, one, is_after


def _is_movable(source: Source, run: Sequence[Node]) -> bool:
    """Says whether statements may be moved. A compiled copy cannot count a moved loop's steps."""
    if run[-1].end_byte - run[0].start_byte > _MAX_CHARACTERS:
        return False
    if source.syntax.declares_types and (
        run[-1].type in DECLARATIONS or any(one.type in LOOPS for one in walk(run[-1]))
    ):
        return False
    is_empty = not children(run[-1]) and run[-1].type not in JUMPS
    return not is_empty and run[-1].type != "elif_clause"


def _leaves_a_loop(run: Sequence[Node]) -> bool:
    jumps = (
        one
        for whole in run
        for one in walk(whole)
        if one.type in ("break_statement", "continue_statement")
    )
    return any(around(one, LOOPS) == around(run[0], LOOPS) for one in jumps)


def _is_in_scope(source: Source, run: Sequence[Node], to: Change) -> bool:
    """Says whether the statements' variables are in scope where they would go.

    Each edit that does not compile costs all the others a second build.
    """
    if not source.syntax.declares_types:
        return True
    used = filter(None, (source.variable(one) for whole in run for one in walk(whole)))
    return all(
        max(one.node.end_byte, one.scope.start_byte + 1) <= to.start < one.scope.end_byte
        or one.scope.type == "class_body"
        or run[0].start_byte <= one.node.start_byte < run[-1].end_byte
        for one in used
    )


def body_of(statement: Node, last: bool = False) -> Sequence[Node]:
    """Returns the statements of a loop or a branch; with `last`, those of its last alternative."""
    others = statement.children_by_field_name("alternative") if last else []
    body = statement.child_by_field_name("body") or statement.child_by_field_name("consequence")
    if others:
        body = children(others[-1])[-1] if others[-1].type.endswith("_clause") else others[-1]
        if body.type == "if_statement":
            return body_of(body, last)
    if body is None:
        return []
    return children(body) if body.type in BLOCKS else [body]


def siblings_of(statement: Node) -> list[Node]:
    """Returns the statements of the block that holds one, or else that one alone."""
    parent = statement.parent
    if parent is None or parent.type in (*STATEMENTS, "else_clause"):
        return [statement]
    return [one for one in children(parent) if one.type in STATEMENTS]
