"""Proves that a copy of a spec has all that its model or referee needs, and nothing secret.

Run as a program, it tries the copy in the folder that it is given.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from grader.batch.code_copy import beside_spec, needed_files, normalised, rehearse, root_of_copy
from grader.batch.scratch import run_folder
from grader.checks.loading import load_spec
from grader.checks.spec_code.inputs import inputs_of
from grader.errors import Error, InputError
from grader.files import write_new_folder
from grader.spec.assignment import Assignment, named_files
from grader.spec.model import Spec

_ADVICE = 'Keep it beside the code, and open it as Path(__file__).parent / "{}".'


def refuse_withheld(assignment: Assignment, shown: Spec) -> None:
    """Raises `InputError` if the code reads a file that students must not have."""
    spec = assignment.spec
    public = {name for _, name in named_files(shown)}
    names = (spec.reference, spec.recorded, *(name for _, name in named_files(spec)))
    needed = needed_files(assignment)
    for name in names:
        if name and name not in public and beside_spec(assignment, name) in needed:
            raise InputError(
                f'{assignment.path}: {spec.code} reads "{name}", which students must not have. '
                "Move what the code needs into a file of its own."
            )


def prove_copy(assignment: Assignment, files: Mapping[str, bytes], errors: list[str]) -> None:
    """Raises `InputError` unless the copy works by itself.

    `errors` are those of the original's rehearsal. If it had any, as for want of a compiler, the
    copy need only load.
    """
    _refuse_outside(assignment)
    with run_folder() as scratch:
        copy = scratch / "copy"
        write_new_folder(copy, files)
        how = "load" if errors else "play"
        problem = _try_apart(copy, how) if assignment.spec.code else _try_copy(str(copy), how)
    if problem is not None:
        why = problem.strip().replace(f"{copy}{os.sep}", "")
        raise InputError(
            f"{assignment.path}: a copy of it would not work, so none was made:\n{why}"
        )


def _try_apart(copy: Path, how: str) -> str | None:
    """Tries the copy in another process, since this one holds the original's modules and `sys.path`."""
    command = [sys.executable, "-m", __name__, str(copy), how]
    tried = subprocess.run(command, cwd=copy.parent, capture_output=True, text=True, check=False)
    return tried.stderr if tried.returncode else None


def _refuse_outside(assignment: Assignment) -> None:
    for path in inputs_of(assignment.code_digest).files():
        if not path.is_absolute():
            where = "in whatever folder the grader is run from"
        elif not normalised(path).is_relative_to(root_of_copy(assignment)):
            where = "outside the spec's folder"
        else:
            continue
        raise InputError(
            f'{assignment.path}: {assignment.spec.code} reads "{path}", {where}, where a copy '
            f"would not find it. {_ADVICE.format(path.name)}"
        )


def _try_copy(folder: str, how: str) -> str | None:
    """Returns what is wrong with the copy."""
    try:
        assignment = load_spec(folder)
        errors = rehearse(assignment) if how == "play" else []
        _refuse_outside(assignment)
    except Error as error:
        return str(error)
    return "\n".join(errors) or None


if __name__ == "__main__":
    sys.exit(_try_copy(*sys.argv[1:]))
