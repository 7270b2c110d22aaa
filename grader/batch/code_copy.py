"""Finds the files that a spec's model or referee needs, and proves that a copy has them all.

Run as a program, it tries the copy in the folder that it is given.
"""

import ast
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import SOURCE_SUFFIXES
from pathlib import Path

from grader.batch.examine import Examiner
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.loading import load_spec
from grader.checks.spec_code.inputs import inputs_of
from grader.checks.table import checks_for
from grader.errors import Error, InputError
from grader.files import read_bytes, write_new_folder
from grader.languages import languages_of
from grader.languages.prepare import reference_submission
from grader.spec.assignment import MAX_DATA_BYTES, Assignment, named_files
from grader.spec.model import Spec
from grader.submission import SourceFile, Submission

_ADVICE = 'Keep it beside the code, and open it as Path(__file__).parent / "{}".'


def code_files(assignment: Assignment) -> dict[str, bytes]:
    """The code and what it has read in its own folder, by their names in a copy."""
    root = _root(assignment)
    return {
        path.relative_to(root).as_posix(): read_bytes(path, MAX_DATA_BYTES)
        for path in _needed(assignment)
        if path.is_relative_to(root) and path != assignment.path
    }


def name_in_copy(assignment: Assignment, code: str) -> str:
    return _beside(assignment, code).relative_to(_root(assignment)).as_posix()


def rehearse(assignment: Assignment) -> list[str]:
    """Grades a right program and a wrong one, so that the code reads what it reads only in play.

    Returns the grader errors that it met.
    """
    if not assignment.spec.code or assignment.is_bundled:
        return []
    programs = [reference_submission(assignment)] if assignment.has_reference else []
    for language in [one for one in languages_of(assignment.spec) if one.sample][:1]:
        name = f"Sample{language.suffixes[0]}"
        programs.append(Submission("sample", (SourceFile(name, language.sample),), (name,)))
    machine, checks = own_machine(assignment, sandbox=True), checks_for(assignment)
    with (
        run_folder() as scratch,
        Examiner(assignment, checks, machine, 0, scratch, gives_hints=False) as examiner,
    ):
        findings = [one for p in programs for one in examiner.examine(p).findings.values()]
    return list(dict.fromkeys(one.detail for one in findings if one.status == "error"))


def refuse_withheld(assignment: Assignment, shown: Spec) -> None:
    """Raises `InputError` if the code reads a file that students must not have."""
    spec = assignment.spec
    public = {name for _, name in named_files(shown)}
    names = (spec.reference, spec.recorded, *(name for _, name in named_files(spec)))
    needed = _needed(assignment)
    for name in names:
        if name and name not in public and _beside(assignment, name) in needed:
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
        # Another process, since this one holds the original's modules and `sys.path`.
        command = [sys.executable, "-m", __name__, str(copy), "load" if errors else "play"]
        tried = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    if tried.returncode:
        why = tried.stderr.strip().replace(f"{copy}{os.sep}", "")
        raise InputError(
            f"{assignment.path}: a copy of it would not work, so none was made:\n{why}"
        )


def _refuse_outside(assignment: Assignment) -> None:
    for path in inputs_of(assignment.code_digest).files():
        if not path.is_absolute():
            where = "in whatever folder the grader is run from"
        elif not _tidy(path).is_relative_to(_root(assignment)):
            where = "outside the spec's folder"
        else:
            continue
        raise InputError(
            f'{assignment.path}: {assignment.spec.code} reads "{path}", {where}, where a copy '
            f"would not find it. {_ADVICE.format(path.name)}"
        )


def _needed(assignment: Assignment) -> list[Path]:
    needed = list(dict.fromkeys(map(_tidy, inputs_of(assignment.code_digest).files())))
    for path in needed:  # It grows, since a helper may have helpers.
        if path.suffix in SOURCE_SUFFIXES:
            needed += sorted(set(_relative_imports(path)).difference(needed))
    return needed


def _relative_imports(path: Path) -> Iterator[Path]:
    """The files of each `from . import name` in this one, even where it has not yet run."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # It was read as data.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(path.parents):
            start = path.parents[node.level - 1]
            parts = node.module.split(".") if node.module else []
            modules = [start.joinpath(*parts[: end + 1]) for end in range(len(parts))]
            modules += [start.joinpath(*parts, one.name) for one in node.names]
            for module in modules:
                files = module.with_suffix(path.suffix), module / "__init__.py"
                yield from filter(Path.is_file, files)


def _root(assignment: Assignment) -> Path:
    """The folder that a copy stands for: the spec's, unless its code lies elsewhere."""
    folder, spec = assignment.path.parent, assignment.spec
    homes = [_beside(assignment, one).parent for one in (spec.model, spec.referee) if one]
    is_within = all(home.is_relative_to(folder) for home in homes)
    return folder if is_within else Path(os.path.commonpath(homes))


def _beside(assignment: Assignment, name: str) -> Path:
    return _tidy(assignment.path.parent / name)


def _tidy(path: Path) -> Path:
    """Without `..`, but with links left as they are: a linked file belongs where its link is."""
    return Path(os.path.normpath(path.absolute()))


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
