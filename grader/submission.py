"""One student's work, held in memory so that the originals are never touched again."""

import unicodedata
from datetime import datetime

from msgspec import Struct
from msgspec.structs import force_setattr


class SourceFile(Struct, frozen=True):
    name: str
    """Relative to the program's folder, with any renaming by an LMS undone."""
    data: bytes


class Ignored(Struct, frozen=True):
    """A file that was not graded."""

    path: str
    reason: str


class Absentee(Struct, frozen=True):
    """Someone on the roster who handed in nothing."""

    id: str
    name: str


class Origin(Struct, frozen=True, omit_defaults=True):
    """What the LMS, the roster or git says about a submission."""

    system: str = ""
    aliases: tuple[str, ...] = ()
    submitted: datetime | None = None
    zone_hint: str = ""
    marked_late: bool = False
    return_name: str = ""
    group: str = ""
    """Those who handed this in together."""
    due: datetime | None = None
    """The student's own deadline, as the LMS has it."""
    is_draft: bool = False

    def __post_init__(self) -> None:
        # Marks are kept under the group's name, and systems write its accents in two ways.
        force_setattr(self, "group", unicodedata.normalize("NFC", self.group))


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
    origin: Origin = Origin()
    review_flag: str = ""
    """For the instructor alone."""
    path: str = ""
    """The program, relative to the student's own folder."""
    spare: tuple[str, ...] = ()
    """Those of `files` to compile as well if the program cannot be linked without them."""
    data: tuple[SourceFile, ...] = ()
    """Other files that it may open."""
    tests: tuple[SourceFile, ...] = ()
    """The student's own, where the spec asks for some."""
    project: tuple[SourceFile, ...] = ()
    """Where the spec has a workspace: all their own files, by their paths from the project's top."""
    handed_in_as: tuple[tuple[str, str], ...] = ()
    """For `files` that were moved: where each was handed in, from the program's folder there."""
    parts: dict[str, "Submission"] = {}
    """Where the spec names several programs: each of them, by that name. `files` then lists them all."""

    @property
    def mains(self) -> tuple[str, ...]:
        """Returns the source file of each program."""
        return self.programs if self.parts else self.programs[:1]

    @property
    def folder(self) -> str:
        """Returns what comes before the names of its files, in the student's own folder."""
        return (
            self.path.removesuffix(self.programs[0]) if self.programs and not self.project else ""
        )

    def prefix_of(self, part: str) -> str:
        """Returns what `files` has before the names of a part's files: its folder, if those differ."""
        folders = {one.folder for one in self.parts.values() if one.programs}
        return self.parts[part].folder if len(folders) > 1 else ""


class Intake(Struct, frozen=True):
    submissions: tuple[Submission, ...]
    """Of several with one id, the best counts."""
    unassigned: tuple[Ignored, ...] = ()
    """Files that belong to no student."""
    absent: tuple[Absentee, ...] = ()
