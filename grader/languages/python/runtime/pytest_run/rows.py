"""Names the tests that pytest has collected, and matches them with those that were listed.

pytest names a row of parameters after its values, which may be the student's. So a listed row's id
also says which of how many it is, as in `test_a.py::test_b[x]#2/5`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .plan import Fields

_ROW = re.compile(r"(.*)#(\d+)/(\d+)", re.S)


def function_id(node_id: str) -> str:
    file, separator, inside = node_id.partition("::")
    return file + separator + inside.partition("[")[0]


def rows_by_function(items: Sequence[Any]) -> dict[str, list[Any]]:
    rows = defaultdict[str, list[Any]](list)
    for item in items:
        rows[function_id(item.nodeid)].append(item)
    return rows


def listed(item: Any, rows: Sequence[Any]) -> Fields:
    """Returns a test's id and names. `rows` are all those of its function."""
    node_id = item.nodeid
    if _has_no_values(item):
        return named(function_id(node_id))
    if node_id == function_id(node_id):
        return named(node_id)
    return {**named(node_id), "id": f"{node_id}#{rows.index(item) + 1}/{len(rows)}"}


def named(node_id: str) -> Fields:
    file, _, inside = node_id.partition("::")
    function, bracket, row = inside.partition("[")
    parts = function.split("::")
    aliases = [node_id, *parts, ".".join(parts), parts[-1] + bracket + row, file, Path(file).name]
    aliases += ["::".join([file, *parts[: at + 1]]) for at in range(len(parts))]
    return {"id": node_id, "name": ".".join(parts) + bracket + row or file, "aliases": aliases}


def matching(test_id: str, rows: dict[str, list[Any]]) -> list[Any]:
    """Returns the items that decide a listed test: all its function's, if its own row is not there."""
    candidates = rows.get(function_id(test_id), [])
    if not (found := _ROW.fullmatch(test_id)):
        return candidates
    if len(candidates) == int(found[3]):
        return [candidates[int(found[2]) - 1]]
    return [item for item in candidates if item.nodeid == found[1]] or candidates


def _has_no_values(item: Any) -> bool:
    """Says whether an item is pytest's placeholder for an empty list of parameters."""
    reasons = (str(mark.kwargs.get("reason")) for mark in item.iter_markers("skip"))
    return any(reason.startswith("got empty parameter set") for reason in reasons)
