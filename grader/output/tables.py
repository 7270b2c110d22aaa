"""Reads a value of the kind `table`: a series, or a data frame."""

from collections.abc import Callable, Sequence

from grader.languages.values import Value
from grader.text import count


def series_as(kind: str, series: Value) -> Value:
    """Returns a series as a spec can write it out: a list of its values, or a map from its labels."""
    values, labels = series.items
    if kind != "map":
        return values
    pairs = zip(labels.items, values.items, strict=False)
    return Value("map", items=tuple(Value("tuple", items=pair) for pair in pairs))


def rows_of(table: Value) -> Value:
    """Returns a table's rows, each a list of its label and its cells with their columns' names."""
    columns = [
        [Value("tuple", items=(name, cell)) for cell in cells] for name, cells in _columns(table)
    ]
    rows = zip(table.items[1].items, *columns, strict=False)
    return Value("list", items=tuple(Value("list", items=row) for row in rows))


def table_difference(
    actual: Value, due: Value, wrong_part: Value, due_part: Value, show: Callable[[Value], str]
) -> str:
    """Returns a sentence on where two tables differ. The parts are the first that were unequal."""
    labels, due_labels = actual.items[1].items, due.items[1].items
    if len(labels) != len(due_labels):
        return f"It has {count(len(labels), 'row')} in place of {len(due_labels):,}."
    names, due_names = (
        Value("list", items=tuple(name for name, _ in _columns(one))) for one in (actual, due)
    )
    if actual.text == due.text and names != due_names:
        return f"Its columns are {show(names)} in place of {show(due_names)}."
    what = f"it has {show(wrong_part)} in place of {show(due_part)}."
    for name, cells in _columns(actual):
        column = f" of column {show(name)}" if actual.text == "DataFrame" else ""
        for label, cell in zip(labels, cells, strict=False):
            if cell is wrong_part:
                return f"In row {show(label)}{column}, {what}"
    if any(label is wrong_part for label in labels):
        return f"In its index, {what}"
    return "" if wrong_part is actual else f"In one place, {what}"


def _columns(table: Value) -> list[tuple[Value, Sequence[Value]]]:
    """Returns each column's name and cells. A series has one, with no name."""
    data = table.items[0]
    if table.text != "DataFrame":
        return [(Value("null"), data.items)]
    return [(one.items[0], one.items[1].items) for one in data.items if len(one.items) == 2]
