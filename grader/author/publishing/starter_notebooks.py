"""Notebooks as starters: each opens in Jupyter, and has no marked solution or hidden test."""

from pathlib import PurePosixPath

from grader.checks.suites.runners.nbgrader_cells import read_source, released, without_secrets
from grader.errors import InputError, SpecError
from grader.languages.notebooks.cells import is_notebook, read_cells, write_cells
from grader.languages.notebooks.script import script_of
from grader.spec.assignment import Assignment
from grader.spec.project_paths import ends_in


def cleared(assignment: Assignment, path: str, data: bytes, keeps_outputs: bool) -> bytes:
    """Returns a starter as students may see it. Raises `SpecError` for a damaged notebook."""
    if not is_notebook(path):
        return data
    if not data.strip():
        return blank_starter(assignment, path)
    try:
        cells = read_cells(data)
        if any(without_secrets(one) != one for one in cells):
            return write_cells(map(released, cells))
    except InputError as error:
        raise SpecError(f"{assignment.path}: the starter {path}: {error}") from None
    return data if keeps_outputs else write_cells(cells)


def blank_starter(assignment: Assignment, path: str) -> bytes:
    """Returns a file with no work in it. nbgrader's notebook keeps its questions and public tests."""
    if not is_notebook(path):
        return b""
    copies = released_copies(assignment)
    alike = [name for name in copies if ends_in(name, path)]
    named = [name for name in copies if PurePosixPath(name).name == PurePosixPath(path).name]
    return next((copies[name] for name in alike or named), write_cells([]))


def released_copies(assignment: Assignment) -> dict[str, bytes]:
    """Returns the source notebooks of public suites as students get them, by their names."""
    suites = [one for one in assignment.spec.suites if one.runner == "nbgrader" and not one.hidden]
    names = dict.fromkeys(name for one in suites for name in one.files if is_notebook(name))
    return {name: write_cells(map(released, read_source(assignment.files[name]))) for name in names}


def script_or_text(path: str, data: bytes) -> bytes:
    """Returns a notebook's script, or the file itself if it cannot be read as a notebook."""
    try:
        return script_of(path, read_cells(data))
    except InputError:
        return data
