"""Turns what the user points at into submissions."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.choose import choose
from grader.intake.submission import Ignored, Submission
from grader.intake.tree import Entry, file_entry, is_clutter, read_folder
from grader.spec.model import Spec
from grader.text import decode_name


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    unassigned: tuple[Ignored, ...] = ()
    """Files that belong to no student."""


def read_class(source: Path, spec: Spec, leave_out: Path | None = None) -> Intake:
    if not source.is_dir():
        raise InputError(f"{source}: there is no such folder.")
    students: dict[str, list[Entry]] = defaultdict(list)
    unassigned, loose = [], set()
    for entry in read_folder(source, leave_out):
        if is_clutter(entry.parts[0]):
            unassigned.append(Ignored(entry.path, entry.problem))
        elif len(entry.parts) > 1 or entry.is_folder:
            students[entry.parts[0]].append(entry._replace(parts=entry.parts[1:]))
        else:
            students[PurePosixPath(entry.path).stem].append(entry)
            loose.add(PurePosixPath(entry.path).stem)
    if not students:
        raise InputError(f"{source}: there are no submissions in this folder.")
    chosen = (choose(student, entries, spec) for student, entries in sorted(students.items()))
    named = (replace(one, is_renamed=one.id in loose) for one in chosen)
    return Intake(tuple(named), tuple(unassigned))


def read_own_work(path: Path, spec: Spec) -> Submission:
    """For `check`: a source file, or the folder that holds it."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if path.is_dir():
        student, entries = path.resolve().name, read_folder(path)
    else:
        student, entries = path.stem, [file_entry(path, (decode_name(path.name),))]
    submission = choose(decode_name(student) or "student", entries, spec)
    return replace(submission, ignored=())
