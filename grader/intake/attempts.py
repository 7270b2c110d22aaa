"""One hand-in, as a class's folder or an LMS's export holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from grader.errors import InputError
from grader.intake import documents
from grader.intake.archives.archive import STUDENT_ROOM
from grader.intake.archives.packing import is_archive, is_named_as_packed, is_packed, without_suffix
from grader.intake.tree import Entry


@dataclass
class Attempt:
    """One hand-in. Its entries are relative to it, under the names that the student gave them."""

    key: str
    entries: list[Entry] = field(default_factory=list)
    name: str = ""
    aliases: tuple[str, ...] = ()
    time: datetime | None = None
    zone_hint: str = ""
    marked_late: bool = False
    return_name: str = ""
    """What a feedback file must be called for the LMS to take it back."""
    loose_file: str = ""
    """A file that stands for its student, and so has lost its own name."""
    system: str = ""
    group: str = ""
    review_flag: str = ""


Tops = dict[str, list[Entry]]
"""Entries by their first part. Whatever finds attempts in them removes those that it accounts for."""


def inside(entries: Sequence[Entry], flat_name: str | None) -> list[Entry]:
    """Returns a folder's contents; or, where the layout is flat, the one file under its own name."""
    return [
        e._replace(parts=(flat_name, *e.parts[1:]) if flat_name else e.parts[1:]) for e in entries
    ]


def read_small(entry: Entry, limit_bytes: int) -> bytes:
    """Returns a file's bytes, or nothing if it is too large or cannot be read."""
    try:
        return entry.read() if entry.size <= limit_bytes else b""
    except InputError:
        return b""


def by_hand(tops: Tops, suffixes: Sequence[str]) -> list[Attempt]:
    """Finds the attempts where each student has a subfolder, an archive or a file."""
    loose = {
        top for top, (first, *_) in tops.items() if len(first.parts) == 1 and not first.is_folder
    }
    is_flat = any(top.lower().endswith(tuple(suffixes)) for top in loose)
    attempts: dict[str, Attempt] = {}
    for top in list(tops):
        # Among folders, a stray sheet or note is the instructor's. A document may be a student's.
        is_work = is_named_as_packed(top) or top.lower().endswith((*suffixes, *documents.SUFFIXES))
        is_instructors = top.lower().endswith((".csv", ".xls", ".xlsx", ".json", ".yaml", ".md"))
        is_instructors |= without_suffix(top).lower() in ("readme", "makefile", "license")
        is_stray = top in loose and not is_work
        if is_stray and (is_instructors or not (is_flat or _is_an_archive_inside(tops[top][0]))):
            continue
        key = name = top
        if top in loose:
            # ada.c.gz stands for ada.c.
            is_compressed = is_named_as_packed(top) and not is_archive(top)
            if is_compressed and without_suffix(top).lower().endswith((*suffixes, ".zip")):
                name = without_suffix(top)
            key = without_suffix(name)
        attempt = attempts.setdefault(key, Attempt(key))
        attempt.entries += inside(tops.pop(top), top if top in loose else None)
        if top in loose and name.lower().endswith(tuple(suffixes)):
            attempt.loose_file = name
    return list(attempts.values())


def _is_an_archive_inside(entry: Entry) -> bool:
    """Says whether a file with no suffix is an archive, to judge by its bytes."""
    data = b"" if "." in entry.path else read_small(entry, STUDENT_ROOM.megabytes << 20)
    kind = documents.kind_of("", data)
    return is_packed(data) or bool(kind and kind.is_archive)
