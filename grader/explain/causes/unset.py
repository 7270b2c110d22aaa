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
from grader.explain.history.evaluation import UNKNOWN
from grader.languages.source import Source
from grader.source.tree import (
    BRANCHES,
    DECLARATIONS,
    FIELDS,
    LOOPS,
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
        if not (run.is_relevant(node) and _is_only_read(source, node)):
            continue
        for at in run.earlier_moments(node):
            seen, whole = at.seen(node), at.value(children(node)[0])
            if not (seen and seen.value and whole) or seen.value.is_set:
                continue
            if not (run.played.ending.is_abnormal or run.bears_on_output(at)):
                continue
            stored = [int(label[1:-1]) for label, one in whole.parts if one.is_set]
            # With gaps, or with nothing stored, it may be a table that wants starting values.
            if not stored or stored != [*range(stored[0], stored[-1] + 1)]:
                break
            text = f"This reads `{seen.label}`, but only {_span(stored)} had been given a value"
            if type_of(source, node) == "char" and at.number(index_of(node)) == len(stored):
                text += ", and no '\\0' follows"
            yield Found(at, f"{text}.")


def place_not_filled(run: Evidence) -> Iterator[Found]:
    for node, found in _reads_of_unfilled(run):
        # A program may count on the 0 in such a place.
        others = (one for other in run.passing for one, _ in _reads_of_unfilled(other))
        if run.passing and node not in others:
            yield found
        return


def _reads_of_unfilled(run: Evidence) -> Iterator[tuple[Node, Found]]:
    """Yields reads of an array that only input is stored in, at a place that got none."""
    for source, node in run.nodes(SUBSCRIPTS):
        name = text_of(children(node)[0])
        stores = [one for one in run.statements if one.reads_input and name in one.work.names()]
        changing = (one for one in run.statements if one.node.type not in DECLARATIONS)
        if any(name in one.changes and one not in stores for one in changing):
            continue
        if not (stores and run.is_relevant(node) and _is_only_read(source, node)):
            continue
        runs = (step for one in stores for step in run.dependencies.runs[one.number])
        items = (one for step in runs for one in run.dependencies.seen(step).walk())
        filled = {o.parts[1].plain for o in items if o.kind == "item" and o.parts[0].label == name}
        if not filled or UNKNOWN in filled or filled != {*range(min(filled), max(filled) + 1)}:
            continue
        for at in run.all_moments(node):
            place, value = at.number(index_of(node)), at.value(node)
            if place is None or place in filled or not value or value.text not in ("0", "0.0"):
                continue
            if type_of(source, node) != "char" and (at.statement.prints or at.step in run.relevant):
                text = f"This reads `{name}[{place}]`, but the input went only into"
                yield node, Found(at, f"{text} {_span(sorted(filled))}.")


def _span(places: list[int]) -> str:
    return f"places {places[0]} to {places[-1]}" if places[1:] else f"place {places[0]}"


def _is_only_read(source: Source, item: Node) -> bool:
    """Says whether an item or a field of it is read, and by no statement that stores in it."""
    while user_of(item).type in FIELDS:
        item = user_of(item)
    # An array that is handed to a function, as to `scanf` or `strcpy`, may be there to be filled.
    if type_of(source, item).endswith("]") or sign_of(user_of(item)) == ">>":
        return False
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
            values = [children(one)[-1] for one in stores]
            is_chosen = len({*map(text_of, values)}) > 1 or any(
                one.type == "identifier" and not around(one, LOOPS) for one in values
            )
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
