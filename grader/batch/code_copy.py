"""Finds the files that a spec's model or referee needs, so that a copy can have them all."""

import ast
import os
from collections.abc import Iterator
from importlib.machinery import SOURCE_SUFFIXES
from pathlib import Path

from grader.batch.examine import Examiner
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.spec_code.inputs import inputs_of
from grader.checks.table import checks_for
from grader.files import read_bytes
from grader.languages import languages_of
from grader.languages.prepare import reference_submission
from grader.spec.assignment import MAX_DATA_BYTES, Assignment
from grader.submission import SourceFile, Submission


def code_files(assignment: Assignment) -> dict[str, bytes]:
    """Returns the code and what it has read in its own folder, by their names in a copy."""
    root = root_of_copy(assignment)
    return {
        path.relative_to(root).as_posix(): read_bytes(path, MAX_DATA_BYTES)
        for path in needed_files(assignment)
        if path.is_relative_to(root) and path != assignment.path
    }


def name_in_copy(assignment: Assignment, code: str) -> str:
    return beside_spec(assignment, code).relative_to(root_of_copy(assignment)).as_posix()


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


def needed_files(assignment: Assignment) -> list[Path]:
    """Returns the files that the code has read, and those that it may yet import."""
    needed = list(dict.fromkeys(map(normalised, inputs_of(assignment.code_digest).files())))
    for path in needed:  # It grows, since a helper may have helpers.
        if path.suffix in SOURCE_SUFFIXES:
            needed += sorted(set(_relative_imports(path)).difference(needed))
    return needed


def _relative_imports(path: Path) -> Iterator[Path]:
    """Yields the files of each `from . import name` in this one, even where it has not yet run."""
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


def root_of_copy(assignment: Assignment) -> Path:
    """Returns the folder that a copy stands for: the spec's, unless its code lies elsewhere."""
    folder, spec = assignment.path.parent, assignment.spec
    homes = [beside_spec(assignment, one).parent for one in (spec.model, spec.referee) if one]
    is_within = all(home.is_relative_to(folder) for home in homes)
    return folder if is_within else Path(os.path.commonpath(homes))


def beside_spec(assignment: Assignment, name: str) -> Path:
    return normalised(assignment.path.parent / name)


def normalised(path: Path) -> Path:
    """Returns the absolute path without `..`. Links stay: a linked file belongs where its link is."""
    return Path(os.path.normpath(path.absolute()))
