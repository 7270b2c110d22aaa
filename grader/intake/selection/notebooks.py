"""Takes a notebook for the Python source that it holds."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.intake.selection.companions import outline_of
from grader.intake.tree import Entry, entry_in_memory
from grader.languages import language_of, languages_of, suffixes_of
from grader.languages.notebooks.cells import (
    MAX_MEGABYTES,
    SUFFIX,
    is_notebook,
    read_cells,
    write_cells,
)
from grader.languages.notebooks.script import script_of, script_path
from grader.spec.model import Spec

_UNUSED = "a notebook, beside the source files that are graded"


class Opened(NamedTuple):
    entries: list[Entry]
    handed_in_as: Mapping[str, str]
    """For each script among them, the path of its notebook."""
    program: str | None
    """The file that is the program, if that is settled."""


def asks_for_notebooks(spec: Spec) -> bool:
    """Says whether a project's notebooks stay notebooks, for the course's tools to read."""
    return any(map(is_notebook, spec.submitted))


def open_notebooks(entries: Sequence[Entry], spec: Spec, program: str | None) -> Opened:
    """Puts a script in the place of each notebook that may be the work."""
    notebooks = [one for one in entries if is_notebook(one.path) and not one.problem]
    if not notebooks or SUFFIX not in suffixes_of(spec):
        return Opened([*entries], {}, program)
    if asks_for_notebooks(spec):
        cleared = [_read(one, one.path) if one in notebooks else one for one in entries]
        if {_stem(one.path) for one in cleared if not one.problem} >= _asked(spec):
            # All the work is there, so a stray notebook that is damaged holds nothing up.
            cleared = [
                e._replace(needs_a_person=False) if is_notebook(e.path) else e for e in cleared
            ]
        return Opened(cleared, {}, program)
    wanted = _wanted(notebooks, entries, spec, program)
    scripts = {one: _read(one, script_path(one.path, spec.build.packages)) for one in wanted}
    names = {new.path: old.path for old, new in scripts.items() if not new.problem}
    unused = {one: one._replace(problem=_UNUSED) for one in notebooks}
    opened = [scripts.get(one) or unused.get(one, one) for one in entries if one.path not in names]
    if program is None and is_notebook(spec.file or "") and len(names) == 1:
        program = next(iter(names))
    return Opened(opened, names, next((k for k, v in names.items() if v == program), program))


def with_scripts(placed: Mapping[str, Entry], spec: Spec) -> dict[str, Entry]:
    """Returns a project's files, with a script beside each notebook that it still has."""
    files = dict(placed)
    if not asks_for_notebooks(spec):
        return files
    for path in filter(is_notebook, placed):
        if (script := script_path(path, spec.build.packages)) not in spec.submitted:
            files[script] = _read(placed[path], script)._replace(parts=placed[path].parts)
    return files


def _wanted(
    notebooks: Sequence[Entry], entries: Sequence[Entry], spec: Spec, program: str | None
) -> list[Entry]:
    """Returns the notebooks to grade. One that lies beside a whole program is only its sketch."""
    if program is not None:
        return [one for one in notebooks if one.path == program]
    sources = [e for e in entries if not e.problem and language_of(e.path, languages_of(spec))]
    asked = _asked(spec)
    if is_notebook(spec.file or ""):
        return [one for one in notebooks if _stem(one.path) in asked] or [*notebooks]
    lacking = asked - {_stem(one.path) for one in sources}
    if named := [one for one in notebooks if _stem(one.path) in lacking]:
        return named
    if sources and (asked or not spec.needs_main or any(_starts(one, spec) for one in sources)):
        return []
    return [*notebooks]


def _asked(spec: Spec) -> set[str]:
    """Returns the stems of the files that a spec asks for."""
    return {_stem(one) for one in (*spec.submitted, spec.file) if one}


def _starts(source: Entry, spec: Spec) -> bool:
    try:
        return not source.fits_as_source(spec) or outline_of(source, spec).starts
    except InputError:
        return True


def _stem(path: str) -> str:
    return PurePosixPath(path).stem.lower()


def _read(entry: Entry, path: str) -> Entry:
    """Returns a notebook without its outputs, or its script, as the suffix of `path` says."""
    try:
        if entry.size > MAX_MEGABYTES << 20:
            raise InputError(
                f"it is larger than the limit of {MAX_MEGABYTES} MB; clear its outputs"
            )
        cells = [one._replace(attachments={}) for one in read_cells(entry.read())]
    except InputError as error:
        return entry._replace(problem=str(error), needs_a_person=True)
    data = write_cells(cells) if is_notebook(path) else script_of(entry.parts[-1], cells)
    return entry_in_memory(path, data)
