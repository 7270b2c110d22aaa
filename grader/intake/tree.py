"""Lists the files of a folder without following links or opening anything odd."""

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.spec.model import Spec
from grader.text import decode_name

MAX_FILES = 500_000
MAX_FOLDER_DEPTH = 24

_CLUTTER = {
    "__macosx",
    "__pycache__",
    "node_modules",
    "cmakefiles",
    "thumbs.db",
    "desktop.ini",
    "site-packages",
}
_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_ENVIRONMENT_FOLDERS = ("bin", "Scripts", "lib", "Lib", "include", "Include")


class Entry(NamedTuple):
    parts: tuple[str, ...]
    size: int = 0
    read: Callable[[], bytes] = bytes
    problem: str = ""
    """Why it cannot be graded, if that is plain from the listing."""
    is_folder: bool = False
    """An empty folder, or one that was not entered."""
    needs_a_person: bool = False
    """The program may be inside it."""

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def fits_as_source(self, spec: Spec) -> bool:
        """Says whether it is within the spec's limit on the size of source."""
        return self.size <= spec.limits.source_kb << 10


def entry_in_memory(path: str, data: bytes) -> Entry:
    return Entry(tuple(path.split("/")), len(data), functools.partial(bytes, data))


def read_small(entry: Entry, limit_bytes: int) -> bytes:
    """Returns a file's bytes, or nothing if it is too large or cannot be read."""
    try:
        return entry.read() if entry.size <= limit_bytes else b""
    except InputError:
        return b""


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def without_environments(entries: Sequence[Entry]) -> list[Entry]:
    """Returns the entries with each virtual environment as one, which is never graded."""
    roots = {
        e.parts[:at] for e in entries for at, part in enumerate(e.parts) if part in _ENVIRONMENT
    }
    # One that was made in the project's own folder has the student's files beside its own.
    if () in roots:
        roots.remove(())
        roots.update((name,) for name in _ENVIRONMENT_FOLDERS)
    kept: dict[object, Entry] = {}
    for number, entry in enumerate(entries):
        prefixes = (entry.parts[:end] for end in range(1, len(entry.parts)))
        root = next((prefix for prefix in prefixes if prefix in roots), None)
        kept[root or number] = (
            Entry(root, problem="a virtual environment", is_folder=True) if root else entry
        )
    return list(kept.values())


def read_folder(folder: Path, leave_out: Path | None = None) -> list[Entry]:
    entries: list[Entry] = []
    for entry in _walk(folder, (), leave_out and leave_out.resolve()):
        entries.append(entry)
        if len(entries) > MAX_FILES:
            raise InputError(f"{folder}: holds more than the limit of {MAX_FILES:,} files")
    return entries


def file_entry(path: Path, parts: tuple[str, ...]) -> Entry:
    try:
        return Entry(parts, path.stat().st_size, functools.partial(_read, path))
    except OSError as error:
        return _unreadable(parts, error)


def _unreadable(parts: tuple[str, ...], error: OSError, is_folder: bool = False) -> Entry:
    problem = f"it cannot be read: {error.strerror}"
    return Entry(parts, problem=problem, is_folder=is_folder, needs_a_person=True)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None


def _walk(folder: Path, parts: tuple[str, ...], leave_out: Path | None) -> Iterator[Entry]:
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError as error:
        if not parts:
            raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
        yield _unreadable(parts, error, is_folder=True)
        return
    if parts and not children:
        yield Entry(parts, problem="the folder is empty", is_folder=True)
    for child in children:
        here = (*parts, decode_name(child.name))
        is_folder = child.is_dir(follow_symlinks=False) or os.path.isdir(child)  # noqa: PTH112
        if is_clutter(child.name):
            yield Entry(here, problem="a hidden or system file", is_folder=is_folder)
        elif child.is_symlink():
            yield Entry(
                here, problem="a symbolic link, which is never followed", is_folder=is_folder
            )
        elif is_folder and Path(child).resolve() == leave_out:
            continue
        elif is_folder and len(here) > MAX_FOLDER_DEPTH:
            yield Entry(here, problem=f"over {MAX_FOLDER_DEPTH} folders deep", is_folder=True)
        elif is_folder:
            yield from _walk(Path(child), here, leave_out)
        elif child.is_file():
            yield file_entry(Path(child), here)
        else:
            yield Entry(here, problem="not an ordinary file")
