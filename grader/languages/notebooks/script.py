"""A notebook as one Python file, which is what is built, read by rules and listed in reports.

A comment heads each cell, so a line of the file tells its cell and its line in that. The Python
runtime's `notebooks.py` reads those comments too.
"""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from grader.languages.notebooks.cells import NotebookCell

_TITLE = "# %% Notebook "
_HEADING = re.compile(r"# %% Cell (\d+)(?: \(.*\))?")
_BROKEN = re.compile(r"raise SyntaxError\(.*?\)  # In this cell: .*")


def script_path(path: str, packages: Collection[str] = ()) -> str:
    """Returns the path of a notebook's script. That of numpy.ipynb must not stand in for numpy."""
    file = PurePosixPath(path)
    taken = {*sys.stdlib_module_names, *(re.split(r"[^\w-]", one)[0] for one in packages)}
    return str(file.with_name(f"{file.stem}{'_notebook' if file.stem in taken else ''}.py"))


def script_of(name: str, cells: Sequence[NotebookCell]) -> bytes:
    """Returns the script of the notebook that has this file name."""
    lines, has_code = [_TITLE + " ".join(name.split())], False
    for number, cell in enumerate(cells, 1):
        about = ["" if cell.kind == "code" else "text", " ".join(cell.label.split())]
        note = ": ".join(filter(None, about))
        lines.append(f"# %% Cell {number} ({note})" if note else f"# %% Cell {number}")
        own = _code(cell.source, has_code) if cell.kind == "code" else _comments(cell.source)
        has_code = has_code or any(line.strip()[:1] not in "#" for line in own)
        lines += [f"{line} " if _HEADING.fullmatch(line) else line for line in own]
        lines.append("")
    return "\n".join(lines).replace("\0", " ").encode(errors="replace")


def script_line(cells: Sequence[NotebookCell], index: int, line: int) -> int:
    """Returns the number in the script of a line of the cell at `index`."""
    return 2 + line + sum(cell.source.count("\n") + 3 for cell in cells[:index])


def notebook_name(script: str) -> str:
    """Returns the name of the notebook from which a text was made; empty if it is no script."""
    return script.partition("\n")[0].removeprefix(_TITLE) if script.startswith(_TITLE) else ""


def line_name(text: str, line: int) -> str:
    """Returns `line 7`, or for a notebook's script `cell 3, line 2`."""
    above = text.split("\n")[: max(line - 1, 0)] if notebook_name(text) else []
    for distance, one in enumerate(reversed(above), 1):
        if heading := _HEADING.fullmatch(one):
            return f"cell {heading[1]}, line {distance}"
    return f"line {line}"


def unreadable_lines(script: str) -> Iterator[int]:
    """Yields the line of the mistake in each cell that Python cannot read."""
    lines = script.split("\n") if notebook_name(script) else []
    return (number for number, line in enumerate(lines, 1) if _BROKEN.fullmatch(line))


def _code(source: str, follows_code: bool) -> list[str]:
    """Returns a cell's lines. One that does not parse fails when it is reached, as in Jupyter."""
    from grader.languages.notebooks.magics import plain_python, syntax_error

    code = plain_python(source).code
    if follows_code:  # Python takes these only at the top of a file.
        code = re.sub(r"(?m)^from __future__ import [\w, ]+$", r"# \g<0>", code)
    if (error := syntax_error(f"pass\n{code}" if follows_code else code, flags=0)) is None:
        return code.split("\n")
    lines = _comments(source)
    at = min(max((error.lineno or 1) - follows_code, 1), len(lines)) - 1
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    lines[at] = f"raise SyntaxError({message!r})  # In this cell: {lines[at][2:].strip()}"
    return lines


def _comments(source: str) -> list[str]:
    return [f"# {line}".rstrip() for line in source.split("\n")]
