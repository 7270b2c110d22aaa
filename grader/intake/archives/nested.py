"""Opens the archives among one student's files, whatever they are called."""

import io
from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.intake.archives import archive
from grader.intake.archives.archive import ArchiveLimits, read_archive
from grader.intake.archives.packing import is_archive, is_named_as_packed, is_packed
from grader.intake.documents import kind_of
from grader.intake.tree import Entry
from grader.languages import suffixes_of
from grader.spec.model import Spec

MAX_NESTING = 3


def open_nested(entries: Sequence[Entry], spec: Spec) -> list[Entry]:
    """Returns the entries with each archive opened as if it were a folder.

    A data file, a library or a document may be an archive inside. So one that is not named as an
    archive is opened only if it holds source files; and one with the suffix of some other kind of
    file only if there is no source file elsewhere.
    """
    suffixes = suffixes_of(spec)
    opened = _Opener(suffixes, tries_all=False).opened(entries, 1)
    if any(_is_source(entry, suffixes) for entry in opened):
        return opened
    return _Opener(suffixes, tries_all=True).opened(entries, 1)


class _Opener:
    def __init__(self, suffixes: tuple[str, ...], tries_all: bool) -> None:
        self._suffixes, self._tries_all = suffixes, tries_all
        self._limits = archive.STUDENT_LIMITS

    def opened(self, entries: Sequence[Entry], depth: int) -> list[Entry]:
        """Returns the entries with archives opened. The files that were never packed come first."""
        plain, unpacked = [], []
        for entry in entries:
            found = self._contents(entry, depth) if self._may_be_packed(entry) else None
            if found is None:
                plain.append(entry)
            else:
                unpacked += found
        return plain + unpacked

    def _may_be_packed(self, entry: Entry) -> bool:
        if entry.problem or not entry.parts:
            return False
        kind, suffix = kind_of(entry.path), PurePosixPath(entry.path).suffix.lower()
        is_likely = is_named_as_packed(entry.path) or bool(kind and kind.is_archive)
        return is_likely or self._tries_all or suffix in ("", *self._suffixes)

    def _contents(self, entry: Entry, depth: int) -> list[Entry] | None:
        """Returns what an archive holds, or None if it is to stay as it is."""
        name, limit = entry.parts[-1], archive.STUDENT_LIMITS.megabytes
        if entry.size > limit << 20:
            too_large = _refused(entry, f"it is larger than the limit of {limit} MB")
            return too_large if is_archive(name) else None
        try:
            data = entry.read()
        except InputError as error:
            return _refused(entry, str(error)) if is_archive(name) else None
        kind = kind_of("", data)
        if kind and kind.is_archive:
            return [entry._replace(problem=kind.problem, needs_a_person=True)]
        if not (is_archive(name) or is_packed(data)):
            return None
        if depth > MAX_NESTING:
            return _refused(entry, f"archives are nested more than {MAX_NESTING} deep")
        try:
            inner = read_archive(io.BytesIO(data), name, self._limits)
        except InputError as error:
            is_document = (named := kind_of(name)) and not named.is_archive
            return None if is_document else _refused(entry, str(error))
        megabytes = sum(one.size for one in inner) >> 20
        self._limits = ArchiveLimits(
            self._limits.files - len(inner), self._limits.megabytes - megabytes
        )
        found = self.opened(
            [one._replace(parts=entry.parts + one.parts) for one in inner], depth + 1
        )
        if is_archive(name):
            return found or [entry._replace(problem="the archive is empty")]
        is_wanted = any(one.needs_a_person or _is_source(one, self._suffixes) for one in found)
        return found if is_wanted else None


def _is_source(entry: Entry, suffixes: tuple[str, ...]) -> bool:
    return not entry.problem and entry.path.lower().endswith(suffixes)


def _refused(entry: Entry, why: str) -> list[Entry]:
    return [entry._replace(problem=f"refused: {why}", needs_a_person=True)]
