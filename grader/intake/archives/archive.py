"""Lists zip and tar archives, and compressed files, in memory. Nothing is ever unpacked to disk."""

import functools
import io
import lzma
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from grader.errors import InputError
from grader.intake.archives.packing import HEADER_BYTES, decompressor, is_tar, name_within
from grader.intake.tree import MAX_FOLDER_DEPTH, Entry, is_clutter
from grader.text import decode_name

_MAX_TAR_HEADER_BYTES = 1 << 20
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    RuntimeError,
)


class ArchiveLimits(NamedTuple):
    files: int
    megabytes: int


CLASS_LIMITS = ArchiveLimits(200_000, 4096)
STUDENT_LIMITS = ArchiveLimits(5_000, 128)


class _Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]
    problem: str


def read_archive(
    file: IO[bytes], name: str, limits: ArchiveLimits, keeps_hidden: bool = False
) -> list[Entry]:
    """Lists an archive's files.

    The listing alone may raise `InputError`, with a cause but no file name.
    """
    entries: dict[tuple[str, ...] | int, Entry] = {}
    total = 0
    try:
        for count, member in enumerate(_members(file, name, limits), 1):
            total += member.size
            if count > limits.files:
                raise InputError(f"it holds more than the limit of {limits.files:,} files")
            if total > limits.megabytes << 20:
                raise InputError(f"it unpacks to more than the limit of {limits.megabytes:,} MB")
            entry = _entry(member, keeps_hidden)
            if entry.parts:
                entries[entry.parts if entry.is_folder else count] = entry
    except _DAMAGE:
        raise InputError("it is damaged, or is not an archive") from None
    parents = {entry.parts[:n] for entry in entries.values() for n in range(len(entry.parts))}
    return [entry for entry in entries.values() if not (entry.is_folder and entry.parts in parents)]


def _members(file: IO[bytes], name: str, limits: ArchiveLimits) -> Iterator[_Member]:
    """Yields an archive's members. It goes by what the file is, whatever its name says."""
    start = file.read(HEADER_BYTES)
    file.seek(0)
    if decompress := decompressor(start):
        stream = decompress(file)
        if not is_tar(stream.read(HEADER_BYTES)):
            stream.seek(0)
            megabytes = min(limits.megabytes, STUDENT_LIMITS.megabytes)
            data = stream.read((megabytes << 20) + 1)
            if len(data) > megabytes << 20:
                raise InputError(f"it unpacks to more than the limit of {megabytes} MB")
            return iter([_Member(name_within(name, start), len(data), lambda: data, "")])
    elif not is_tar(start) and zipfile.is_zipfile(file):
        return _zip(file)
    file.seek(0)
    return _tar(file, limits)


def _entry(member: _Member, keeps_hidden: bool) -> Entry:
    name = unicodedata.normalize("NFC", member.name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        raise InputError(f'its entry "{name[:200]}" points outside the archive')
    if len(parts) > MAX_FOLDER_DEPTH:
        raise InputError(f"its folders are nested more than {MAX_FOLDER_DEPTH} deep")
    for depth, part in enumerate(parts, 1):
        if is_clutter(part) and not keeps_hidden:
            is_folder = depth < len(parts) or name.endswith("/")
            return Entry(parts[:depth], problem="a hidden or system file", is_folder=is_folder)
    if name.endswith("/"):
        return Entry(parts, problem="the folder is empty", is_folder=True)
    return Entry(parts, member.size, functools.partial(_guarded, member.read), member.problem)


def _guarded(read: Callable[[], bytes]) -> bytes:
    try:
        return read()
    except _DAMAGE:
        raise InputError("it is damaged, or locked with a password") from None


def _zip(file: IO[bytes]) -> Iterator[_Member]:
    archive = zipfile.ZipFile(file)

    def read(info: zipfile.ZipInfo) -> bytes:
        # By the size declared, since that is what the limits were checked against.
        with archive.open(info) as member:
            return member.read(info.file_size)

    for info in archive.infolist():
        name, is_link = info.filename, stat.S_ISLNK(info.external_attr >> 16)
        if not info.flag_bits & 0x800:
            # macOS and Linux write UTF-8 names without saying so.
            raw = name.encode("cp437", "replace")
            name = raw.decode() if raw.decode(errors="ignore").encode() == raw else name
        problem = "a symbolic link, which is never followed" if is_link else ""
        yield _Member(name, info.file_size, functools.partial(read, info), problem)


def _tar(file: IO[bytes], limits: ArchiveLimits) -> Iterator[_Member]:
    class Header(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> Any:
            """Refuses a huge header, which tarfile would read whole.

            This is its hook for subclasses.
            """
            if not self.isreg() and self.size > _MAX_TAR_HEADER_BYTES:
                raise InputError("a file's name or header is larger than the limit of 1 MB")
            if self.offset > (limits.megabytes << 20) + limits.files * tarfile.RECORDSIZE:
                raise InputError(f"it unpacks to more than the limit of {limits.megabytes:,} MB")
            return super()._proc_member(archive)  # type: ignore[misc]

    archive = tarfile.open(fileobj=file, tarinfo=Header)  # noqa: SIM115

    def read(info: tarfile.TarInfo) -> bytes:
        return (archive.extractfile(info) or io.BytesIO()).read()

    for info in archive:
        name = decode_name(info.name) + ("/" if info.isdir() else "")
        problem = "" if info.isreg() else "a link or a device, which is never followed"
        yield _Member(name, info.size, functools.partial(read, info), problem)
