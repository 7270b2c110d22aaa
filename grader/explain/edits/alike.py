"""Edits that mend one slip in each place where it was made, such as `<` for `<=` in every branch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.languages.source import Change, Edit
from grader.source.tree import BINARY, FUNCTIONS, STATEMENTS, around, walk

_BOUNDARIES = ("<", "<=", ">", ">=")
_REPEATED = ("address", "assignment", "division", "equals", "chain", "case")


def alike_edits(edits: Iterable[Edit]) -> Iterator[Edit]:
    """Joins those edits of a statement, and of a function, that undo the same slip."""
    groups = defaultdict[object, list[Edit]](list)
    for edit in edits:
        if (slip := _slip_of(edit)) and (statement := around(edit.node, STATEMENTS)):
            groups[edit.source, slip, statement].append(edit)
            if edit.kind != "comparison" or statement.type in ("if_statement", "elif_clause"):
                groups[edit.source, slip, around(statement, FUNCTIONS), _shape_of(edit)].append(
                    edit
                )
    for group in groups.values():
        changes: list[Change] = []
        for change in sorted({change for one in group for change in one.changes}):
            if not changes or changes[-1].end <= change.start:
                changes.append(change)
        if len(changes) > 1:
            nodes = sorted((one.node for one in group), key=lambda one: one.start_byte)
            yield group[0]._replace(
                node=nodes[0], changes=tuple(changes), weight=0.9, related=tuple(nodes[1:])
            )


def _shape_of(edit: Edit) -> tuple[str, ...]:
    """Returns what comparisons in different statements must share, to count as one slip."""
    if edit.kind != "comparison":
        return ()
    return tuple(sorted(one.type for one in walk(edit.node)))


def _slip_of(edit: Edit) -> str:
    if edit.kind in _REPEATED:
        return edit.kind
    if edit.kind != "comparison" or edit.node.type not in BINARY:
        return ""
    sign = edit.source.of(edit.source.operator(edit.node))
    if sign not in _BOUNDARIES or edit.weight < 1:
        return ""
    return "takes in the bound" if "=" in sign else "leaves out the bound"
