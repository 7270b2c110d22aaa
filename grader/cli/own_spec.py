"""Finds and reads the spec for a student's own check."""

import os
from argparse import Namespace
from pathlib import Path

from grader.batch.machine import own_machine
from grader.errors import GraderError, InputError
from grader.languages import language_of
from grader.run.machine import system_compiler
from grader.spec.assignment import Assignment, bundled_names, read_assignment
from grader.spec.copies import STARTER_SPEC, starter_around
from grader.spec.document import Document


def fill_in(arguments: Namespace) -> None:
    """Gives `check`, `replay` and `play` their spec and path, where those were left out."""
    # A platform must be told its spec, since a student could plant one.
    is_platform = any(getattr(arguments, flag, None) for flag in ("gradescope", "classroom50"))
    if arguments.path is None and not is_platform and not _may_be_a_spec(arguments.spec):
        path = Path(arguments.spec or ".")
        if top := starter_around(path):
            arguments.spec = os.path.relpath(top / STARTER_SPEC)
            arguments.path = Path(os.path.relpath(top)) if path.is_dir() else path
    if arguments.spec is None:
        raise InputError(
            f"Name the assignment, as in `grader {arguments.command} SPEC`. Only a student in a "
            "starter repository can leave it out."
        )
    if language_of(arguments.spec) and Path(arguments.spec).is_file():
        raise InputError(
            f"{arguments.spec} is a program. Name the assignment before it, as in "
            f"`grader {arguments.command} SPEC {arguments.spec}`."
        )
    arguments.path = arguments.path or Path()


def read_own_assignment(document: Document) -> Assignment:
    """Reads a spec. A reference that this machine cannot compile is left aside, if tests can do without."""
    assignment = read_assignment(document)
    spec = assignment.spec
    language = language_of(str(spec.reference)) if assignment.has_reference else None
    is_asked = spec.generate or any(call.needs_reference for call in spec.calls)
    is_recorded = spec.recorded and (assignment.path.parent / spec.recorded).is_file()
    if language and (is_recorded or not is_asked) and not _has_c_compiler():
        try:
            language.tools(own_machine(assignment, sandbox=False), spec)
        except GraderError:
            return read_assignment(document, with_reference=False)
    return assignment


def _has_c_compiler() -> bool:
    try:
        return bool(system_compiler())
    except InputError:
        return False


def _may_be_a_spec(word: str | None) -> bool:
    if word is None:
        return False
    path = Path(word)
    if word.lower() in bundled_names() or not path.exists():
        return True
    if path.is_dir():
        return (path / "spec.yaml").is_file() or (path / "spec.yml").is_file()
    return path.suffix.lower() in ("", ".yaml", ".yml", ".json")
