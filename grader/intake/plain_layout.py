"""Finds the attempts in a class that no LMS has laid out."""

from collections.abc import Sequence

from grader.intake import documents
from grader.intake.archives.archive import STUDENT_LIMITS
from grader.intake.archives.packing import is_archive, is_named_as_packed, is_packed, without_suffix
from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.tree import Entry, read_small


def plain_attempts(tops: EntriesByTop, suffixes: Sequence[str]) -> list[Attempt]:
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
    data = b"" if "." in entry.path else read_small(entry, STUDENT_LIMITS.megabytes << 20)
    kind = documents.kind_of("", data)
    return is_packed(data) or bool(kind and kind.is_archive)
