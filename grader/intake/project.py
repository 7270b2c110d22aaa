"""Takes a student's whole project, for the course's own tools to build."""

from collections.abc import Sequence

from grader.intake.tree import Entry
from grader.spec.model import Spec
from grader.submission import SourceFile


def project_files(entries: Sequence[Entry], spec: Spec) -> tuple[SourceFile, ...]:
    """Returns the files of a project, if the spec has a workspace. Raises `InputError`."""
    if spec.workspace is None:
        return ()
    return tuple(SourceFile(entry.path, entry.read()) for entry in entries)
