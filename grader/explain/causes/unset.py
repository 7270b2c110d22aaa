"""Why a place or a variable has no value when it is read."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.shapes import (
    STORES,
    index_of,
    is_address,
    is_target,
    sides,
    sign_of,
    type_of,
    user_of,
    uses,
)
from grader.source.tree import (
    BRANCHES,
    SUBSCRIPTS,
    above,
    around,
    children,
    line_of,
    text_of,
)
from grader.text import listing


def place_never_set(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(SUBSCRIPTS):
        if not (run.is_relevant(node) and _is_only_read(node)):
            continue
        for at in run.earlier_moments(node):
            seen, whole = at.seen(node), at.value(children(node)[0])
            if not (seen and seen.value and whole) or seen.value.is_set:
                continue
            stored = [int(label[1:-1]) for label, one in whole.parts if one.is_set]
            # With gaps, or with nothing stored, it may be a table that wants starting values.
            if not stored or stored != [*range(stored[0], stored[-1] + 1)]:
                break
            span = f"places {stored[0]} to {stored[-1]}" if stored[1:] else f"place {stored[0]}"
            text = f"This reads `{seen.label}`, but only {span} had been given a value"
            if type_of(source, node) == "char" and at.number(index_of(node)) == len(stored):
                text += ", and no '\\0' follows"
            yield Found(at, f"{text}.")


def _is_only_read(item: Node) -> bool:
    """Says whether an item's value is read, and by no statement that adds to it."""
    user, store = user_of(item), around(item, STORES)
    is_row = user.type in SUBSCRIPTS and children(user)[0] == item
    pair = sides(store) if store else None
    is_stored_in = user.type == "update_expression" or (pair and text_of(pair[0]) == text_of(item))
    return not (is_row or is_address(user) or is_stored_in)


def no_branch_sets(run: Evidence) -> Iterator[Found]:
    for source, read in run.nodes({"identifier"}):
        if not run.is_relevant(read) or (variable := source.variable(read)) is None:
            continue
        if not (variable.is_unset and variable.kind) or sign_of(user_of(read)) == "&":
            continue
        for at in run.moments(read):
            if is_target(read) or (value := at.value(read)) is None or value.is_set:
                continue
            stores = [user_of(one) for one in uses(source, variable) if is_target(one)]
            tests = [around(one, BRANCHES) for one in stores]
            # A flag that is only ever raised does want a starting value.
            is_chosen = len({text_of(children(one)[-1]) for one in stores}) > 1
            ran = {one.node for one in run.statements if one.node.type in BRANCHES}
            # If a loop never went round, no condition in it is to blame.
            if not any(one in ran for store in stores for one in above(store)):
                continue
            if is_chosen and all(one and one.end_byte <= read.start_byte for one in tests):
                lines = [str(one) for one in sorted(set(map(line_of, stores)))]
                where = f"{'lines' if lines[1:] else 'line'} {listing(lines)}"
                text = (
                    f"Line {at.statement.line} uses `{variable.name}`, which is set only on {where}"
                )
                yield Found(at, f"{text}. On this input, no condition leads there.", tests[0])
