"""Turns what a student points at into their submission."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError, SpecError
from grader.intake.neighbours import entries_around, project_around
from grader.intake.programs import take_submission
from grader.intake.selection.project import is_source
from grader.intake.tree import entry_in_memory, file_entry, read_folder
from grader.languages import suffixes_of
from grader.spec.assignment import Assignment
from grader.spec.model import Spec
from grader.submission import Submission
from grader.text import decode_name


def read_own_work(
    path: Path, spec: Spec, leave_out: Path | None = None, course: Mapping[str, bytes] = {}
) -> Submission:
    """Reads the work that `check` is given: a source file, or the folder that holds it.

    `course` has the files of the spec's workspace.
    """
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    student, program = path.resolve().name if path.is_dir() else path.stem, None
    if path.is_dir():
        entries = read_folder(path, leave_out)
    elif spec.workspace and is_source(path.name, spec):
        entries = project_around(path, spec, leave_out)
        program = entries[0].path
    elif path.name.lower().endswith(suffixes_of(spec)):
        entries = entries_around(path, spec, leave_out)
        program = entries[0].path
    else:
        entries = [file_entry(path, (decode_name(path.name),))]
    if program is None:
        # Imported late, so that a lone source file need not wait for the readers of archives.
        from grader.intake.archives.nested import open_nested

        entries = open_nested(entries, spec)
    submission = take_submission(decode_name(student) or "student", entries, spec, program, course)
    own_path = decode_name(path.name) if program and submission.programs else submission.path
    return replace(submission, ignored=(), review_flag="", path=own_path)


def reference_project(assignment: Assignment) -> Submission | None:
    """Returns the reference of a spec with a workspace, as if it were handed in. Raises `SpecError`."""
    if not assignment.reference_files:
        return None
    spec, entries = assignment.spec, []
    for name in assignment.reference_files:
        path = (
            Path(name).name if name == spec.reference else name.removeprefix(f"{spec.reference}/")
        )
        data = assignment.files[name]
        entries.append(entry_in_memory(path, data))
    submission = take_submission("reference", entries, spec, course=assignment.course)
    if submission.problem:
        raise SpecError(
            f'{assignment.path}: the reference "{spec.reference}": {submission.problem}'
        )
    asked = [one.program for one in spec.generate]
    asked += [one.program for one in spec.calls if one.needs_reference]
    for name, part in submission.parts.items():
        if part.problem and name in asked:
            raise SpecError(f'{assignment.path}: the reference "{spec.reference}": {part.problem}')
    return replace(submission, is_renamed=True, ignored=())
