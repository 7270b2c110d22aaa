"""Lists zip and tar archives in memory. Nothing is ever unpacked to disk."""

import functools
import io
import lzma
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, NamedTuple

from grader.errors import InputError
from grader.intake.tree import MAX_FOLDER_DEPTH, Entry, is_clutter
from grader.text import decode_name

MAX_NESTING = 3
_MAX_TAR_HEADER_BYTES = 1 << 20
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar\.(?:gz|bz2|xz))$", re.I)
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


class Room(NamedTuple):
    files: int
    megabytes: int


CLASS_ROOM = Room(200_000, 4096)
STUDENT_ROOM = Room(5_000, 128)


class _Member(NamedTuple):
    name: str
    size: int
    read: Callable[[], bytes]
    problem: str


def is_archive(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name) if is_archive(name) else name.rpartition(".")[0] or name


def read_archive(file: IO[bytes], name: str, room: Room) -> list[Entry]:
    """Raises `InputError`, with a cause but no file name, from the listing alone."""
    entries: dict[tuple[str, ...] | int, Entry] = {}
    total = 0
    try:
        for count, member in enumerate(
            _zip(file) if name.lower().endswith(".zip") else _tar(file, room), 1
        ):
            total += member.size
            if count > room.files:
                raise InputError(f"it holds more than the limit of {room.files:,} files")
            if total > room.megabytes << 20:
                raise InputError(f"it unpacks to more than the limit of {room.megabytes:,} MB")
            entry = _entry(member)
            if entry.parts:
                entries[entry.parts if entry.is_folder else count] = entry
    except _DAMAGE:
        raise InputError("it is damaged, or is not an archive") from None
    parents = {entry.parts[:n] for entry in entries.values() for n in range(len(entry.parts))}
    return [entry for entry in entries.values() if not (entry.is_folder and entry.parts in parents)]


def open_nested(entries: Iterable[Entry]) -> list[Entry]:
    """One student's files, with their own archives opened as if they were folders."""
    opened, room = [], STUDENT_ROOM
    queue = [(entry, 1) for entry in entries]
    for entry, depth in queue:
        if entry.problem or not entry.parts or not is_archive(entry.parts[-1]):
            opened.append(entry)
            continue
        try:
            if depth > MAX_NESTING:
                raise InputError(f"archives are nested more than {MAX_NESTING} deep")
            if entry.size > STUDENT_ROOM.megabytes << 20:
                raise InputError(f"it is larger than the limit of {STUDENT_ROOM.megabytes} MB")
            inner = read_archive(io.BytesIO(entry.read()), entry.parts[-1], room)
        except InputError as error:
            opened.append(entry._replace(problem=f"refused: {error}", needs_a_person=True))
            continue
        room = Room(room.files - len(inner), room.megabytes - (sum(e.size for e in inner) >> 20))
        queue += [(one._replace(parts=entry.parts + one.parts), depth + 1) for one in inner]
        opened += [] if inner else [entry._replace(problem="the archive is empty")]
    return opened


def _entry(member: _Member) -> Entry:
    name = unicodedata.normalize("NFC", member.name).replace("\\", "/")
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        raise InputError(f'its entry "{name[:200]}" points outside the archive')
    if len(parts) > MAX_FOLDER_DEPTH:
        raise InputError(f"its folders are nested more than {MAX_FOLDER_DEPTH} deep")
    for depth, part in enumerate(parts, 1):
        if is_clutter(part):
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


def _tar(file: IO[bytes], room: Room) -> Iterator[_Member]:
    class Header(tarfile.TarInfo):
        def _proc_member(self, archive: tarfile.TarFile) -> Any:
            """tarfile's hook for subclasses. It reads a long name whole, before any listing."""
            if not self.isreg() and self.size > _MAX_TAR_HEADER_BYTES:
                raise InputError("a file's name or header is larger than the limit of 1 MB")
            if self.offset > (room.megabytes << 20) + room.files * tarfile.RECORDSIZE:
                raise InputError(f"it unpacks to more than the limit of {room.megabytes:,} MB")
            return super()._proc_member(archive)  # type: ignore[misc]

    archive = tarfile.open(fileobj=file, tarinfo=Header)  # noqa: SIM115

    def read(info: tarfile.TarInfo) -> bytes:
        return (archive.extractfile(info) or io.BytesIO()).read()

    for info in archive:
        name = decode_name(info.name) + ("/" if info.isdir() else "")
        problem = "" if info.isreg() else "a link or a device, which is never followed"
        yield _Member(name, info.size, functools.partial(read, info), problem)
