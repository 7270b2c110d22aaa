"""Turns what a student points at into their submission."""

from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.choose import choose
from grader.intake.neighbours import entries_around
from grader.intake.tree import file_entry, read_folder
from grader.languages import suffixes_of
from grader.spec.model import Spec
from grader.submission import Submission
from grader.text import decode_name


def read_own_work(path: Path, spec: Spec, leave_out: Path | None = None) -> Submission:
    """Reads the work that `check` is given: a source file, or the folder that holds it."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    student, program = path.resolve().name if path.is_dir() else path.stem, None
    if path.is_dir():
        entries = read_folder(path, leave_out)
    elif path.name.lower().endswith(suffixes_of(spec)):
        entries = entries_around(path, spec, leave_out)
        program = entries[0].path
    else:
        entries = [file_entry(path, (decode_name(path.name),))]
    if program is None:
        # Imported late, so that a lone source file need not wait for the readers of archives.
        from grader.intake.nested import open_nested

        entries = open_nested(entries, spec)
    submission = choose(decode_name(student) or "student", entries, spec, program)
    own_path = decode_name(path.name) if program and submission.path else submission.path
    return replace(submission, ignored=(), review_flag="", path=own_path)
