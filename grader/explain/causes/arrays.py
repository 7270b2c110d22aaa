"""Indexes that an array does not have, and sizes that are not its own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    called,
    function_named,
    index_of,
    is_address,
    is_target,
    operands,
    quoted,
    root_of,
    sign_of,
    type_of,
    user_of,
)
from grader.languages.recording import MAX_PARTS, Frame, Value
from grader.languages.source import SourceVariable
from grader.source.tree import (
    BINARY,
    CALLS,
    FUNCTIONS,
    SUBSCRIPTS,
    around,
    bare,
    children,
    text_of,
    walk,
)

_SIZE = re.compile(r"(\w+)\s*([-+]\s*\d+)?")


class _Overrun(NamedTuple):
    at: Moment
    node: Node
    array: Value
    place: int
    size: int
    is_store: bool


def index_outside(run: Evidence) -> Iterator[Found]:
    overruns = sorted(_overruns(run), key=lambda one: one.at.step)
    stored = {(one.array.identity, one.place) for one in overruns if one.is_store}
    for one in overruns:
        # A value that is stored just outside an array is often read back whole.
        if one.is_store and not _does_harm(run, one):
            continue
        if not one.is_store and (one.array.identity, one.place) in stored:
            continue
        if not (one.is_store or run.played.ending.is_abnormal or run.bears_on_output(one.at)):
            continue
        verb = "stores in" if one.is_store else "reads"
        has = f"places 0 to {one.size - 1}" if one.size else "no places"
        text = f"Here {quoted(one.node)} {verb} place {one.place}"
        yield Found(one.at, f"{text}, but {quoted(children(one.node)[0])} has {has}.")


def _overruns(run: Evidence) -> Iterator[_Overrun]:
    for _, node in run.nodes(SUBSCRIPTS):
        user, array = user_of(node), children(node)[0]
        is_scanned = is_address(user) and called(around(user, CALLS) or user) == "scanf"
        is_store = is_target(node) or is_scanned or sign_of(user) == ">>"
        if not is_store and (is_address(user) or not run.is_relevant(node)):
            continue
        for at in run.earlier_moments(node):
            place, value = at.number(index_of(node)), at.value(array)
            size = _size_of(run, at, array)
            if value and isinstance(place, int) and size is not None and not 0 <= place < size:
                yield _Overrun(at, node, value, place, size, is_store)


def _does_harm(run: Evidence, store: _Overrun) -> bool:
    """Says whether a store led to a crash, spoilt a variable, or was meant for a place that is missed."""
    at, name = store.at, root_of(store.node)
    if run.failed.played.ending.is_abnormal or run.failed.recording is None:
        return True
    if run.changed_by(at) - at.statement.changes:
        return True
    if _is_lost(run, store):
        return True
    if sum(name in one.changes for one in run.statements) > 1:
        return False
    reads = (one for step in run.relevant for one in run.dependencies.seen(step).walk())
    items = (one for one in reads if one.kind == "item" and one.value and not one.value.is_set)
    wholes = (one.parts[0].value for one in items)
    return any(one and one.identity == store.array.identity for one in wholes)


def _is_lost(run: Evidence, store: _Overrun) -> bool:
    """Says whether a store is far outside an array that matters, as none is in tests that pass."""
    if store.place == store.size or not run.later_use(store.at, root_of(store.node)):
        return False
    others = (one.node for other in run.passing for one in _overruns(other))
    return bool(run.passing) and store.node not in others


def _size_of(run: Evidence, at: Moment, array: Node) -> int | None:
    """Returns the size of an array or a vector, under whichever name it is reached."""
    if (value := at.value(array)) is None:
        return None
    recorded = len(value.parts) if len(value.parts) < MAX_PARTS and value.text != "…" else None
    if re.match(r"(std::)?vector<.*>$", type_of(at.source, array)):
        return recorded
    depth = 0
    while array.type in SUBSCRIPTS:
        array, depth = children(array)[0], depth + 1
    if (owner := _owner_of(run, at, array)) is None:
        return None
    variable, frame = owner
    layers = (one for one in walk(variable.node) if one.type == "array_declarator")
    sizes = [text_of(one.child_by_field_name("size")) for one in layers][::-1]
    if depth >= len(sizes):
        return None
    if not sizes[depth]:  # Its starting values give its size.
        return recorded
    if (size := _SIZE.fullmatch(sizes[depth])) is None:
        return None
    more = int((size[2] or "0").replace(" ", ""))
    constant = run.dependencies.outline.constants.get(size[1], size[1])
    if constant.isdigit():
        return int(constant) + more
    # A large array is recorded in part, and the variable that gave its size may have changed since.
    held = frame.variables.get(size[1])
    return recorded if held and recorded and held.text == str(recorded - more) else None


def _owner_of(run: Evidence, at: Moment, array: Node) -> tuple[SourceVariable, Frame] | None:
    """Returns the declaration of the array that a name leads to, and the call that has it."""
    value, source = at.value(array), at.source
    if not (value and value.identity):
        return None
    for frame in run.steps[at.step].stack:
        names = [name for name, one in frame.variables.items() if one.identity == value.identity]
        function = function_named(source, frame.function)
        found = [
            one
            for one in source.variables
            if one.name in names
            and one.type.endswith("[]")
            and not one.is_parameter
            and around(one.node, FUNCTIONS) == function
        ]
        if len(found) == 1:
            return found[0], frame
    return None


def size_of_parameter(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, "/")
        if not pair or any(bare(one).type != "sizeof_expression" for one in pair):
            continue
        name = text_of(bare(pair[0])).removeprefix("sizeof").strip(" ()")
        variable = source.visible(node).get(name)
        if variable and variable.is_parameter and variable.type.endswith("*"):
            for at in run.moments(node):
                yield Found(
                    at,
                    f"Here {quoted(pair[0])} is the size of a pointer, however long `{name}` is.",
                )
