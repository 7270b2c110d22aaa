"""Reads the cells of a Jupyter notebook, and writes one that holds nothing else."""

import json
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from grader.errors import InputError
from grader.text import decode, to_utf8

SUFFIX = ".ipynb"
MAX_MEGABYTES = 64
"""With its outputs, which count against no other limit."""
_MAX_CELLS = 5_000
_ADVICE = "Open it in Jupyter, and save it again"


class NotebookCell(NamedTuple):
    kind: str
    """`code`, `markdown` or `raw`."""
    source: str
    nbgrader: Mapping[str, Any] = {}
    """That part of its metadata."""
    attachments: Mapping[str, Any] = {}
    """The pictures that its text shows, by name."""

    @property
    def label(self) -> str:
        """Returns the name that nbgrader knows it by; empty if it has none."""
        return str(self.nbgrader.get("grade_id") or "")


def is_notebook(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def read_cells(data: bytes) -> list[NotebookCell]:
    """Returns a Python notebook's cells. Raises `InputError`, whose message names no file."""
    import nbformat  # It takes as long to import as a small program takes to grade.

    text = decode(to_utf8(data)).removeprefix("\ufeff")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        cells = [_cell(one) for one in notebook.cells]
        language = str(notebook.metadata.get("kernelspec", {}).get("language") or "python")
    except Exception as error:  # nbformat fails in many ways on what it does not expect.
        raise InputError(_why_unreadable(text, error)) from None
    if not language.lower().startswith(("python", "ipython")):
        raise InputError(f"it is a notebook in {language[:20]}, and only Python's are read")
    if len(cells) > _MAX_CELLS:
        raise InputError(f"it has more than the limit of {_MAX_CELLS:,} cells")
    return cells


def write_cells(cells: Iterable[NotebookCell]) -> bytes:
    """Returns a notebook with these cells, and no outputs."""
    written = []
    for cell in cells:
        metadata = {"nbgrader": cell.nbgrader} if cell.nbgrader else {}
        outputs: dict[str, object] = {"execution_count": None, "outputs": []}
        shown = {
            k: v for k, v in cell.attachments.items() if quote(k) in quote(unquote(cell.source))
        }
        written.append(
            {"cell_type": cell.kind, "metadata": metadata, "source": cell.source.splitlines(True)}
            | (outputs if cell.kind == "code" else {})
            | ({"attachments": shown} if shown else {})
        )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": written, "metadata": {"kernelspec": kernel}}
    text = json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 4}, indent=1, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def _cell(node: Any) -> NotebookCell:
    source = node.get("source", "").replace("\r\n", "\n").replace("\r", "\n")
    marks = node.get("metadata", {}).get("nbgrader")
    return NotebookCell(
        str(node.cell_type),
        source.encode(errors="replace").decode(),
        dict(marks) if isinstance(marks, dict) else {},
        dict(node.get("attachments") or {}),
    )


def _why_unreadable(text: str, error: Exception) -> str:
    if not text.strip():
        return "it is empty, and so no notebook"
    if "\n<<<<<<< " in text:
        line = text[: text.index("\n<<<<<<< ")].count("\n") + 2
        return f"it is a damaged notebook: line {line} has the marks of a merge conflict"
    if isinstance(cause := error.__cause__, json.JSONDecodeError):
        return f"it is a damaged notebook, or none: line {cause.lineno} is not JSON. {_ADVICE}"
    return f"it does not hold cells as a notebook does. {_ADVICE}"
