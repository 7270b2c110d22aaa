"""One student's work, held in memory so that the originals are never touched again."""

from msgspec import Struct


class SourceFile(Struct, frozen=True):
    name: str
    """Relative to the program's folder, with any renaming by an LMS undone."""
    data: bytes


class Ignored(Struct, frozen=True):
    """A file that was not graded."""

    path: str
    reason: str


class Submission(Struct, frozen=True):
    id: str
    files: tuple[SourceFile, ...] = ()
    """The program first, and then what it may include."""
    programs: tuple[str, ...] = ()
    """The files to compile. If there are none, `problem` says why."""
    problem: str = ""
    is_ambiguous: bool = False
    """The problem is for a person to settle, and is no reason for a zero."""
    is_renamed: bool = False
    """The file bears the student's id, so the name that it was handed in under is not known."""
    name: str = ""
    ignored: tuple[Ignored, ...] = ()
