"""Reads and writes in a folder that untrusted commands have used.

No link is followed and nothing but an ordinary file is opened, whatever they left there. Each step
goes from one open folder to the next, so that no path can be changed under us.
"""

import contextlib
import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from grader.errors import GraderError

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_MODE = 0o755


def read_file(top: Path, name: str, limit_bytes: int) -> bytes | None:
    """Returns what an ordinary file holds; None if there is none, or it is over the limit."""
    try:
        *folders, last = _parts(name)
        with _opened(top, folders) as folder:
            if not stat.S_ISREG(os.lstat(last, dir_fd=folder).st_mode):
                return None
            descriptor = os.open(last, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        with os.fdopen(descriptor, "rb") as file:
            size = os.fstat(descriptor).st_size
            return file.read(size) if size <= limit_bytes else None
    except (OSError, GraderError):
        return None


def write_file(top: Path, name: str, data: bytes, owner: int, time: float | None = None) -> None:
    """Writes a new file that may be run, in place of whatever is in its way."""
    *folders, last = _parts(name)
    with _opened(top, folders, makes_for=owner) as folder:
        _remove(folder, last)
        descriptor = os.open(last, os.O_WRONLY | os.O_CREAT | os.O_EXCL, dir_fd=folder)
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        _hand_over(descriptor, owner)
        if time is not None:
            os.utime(descriptor, (time, time))


def make_folder(top: Path, name: str, owner: int) -> None:
    with _opened(top, _parts(name), makes_for=owner):
        pass


def is_folder(top: Path, name: str) -> bool:
    """Says whether a name leads to a folder through no link."""
    try:
        with _opened(top, _parts(name)):
            return True
    except OSError:
        return False


def remove(top: Path, name: str) -> None:
    """Removes a file, a link or a whole folder, if it is there."""
    *folders, last = _parts(name)
    if not folders or is_folder(top, "/".join(folders)):
        with _opened(top, folders) as folder:
            _unlock(folder, ".")
            _remove(folder, last)


def entries(top: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Yields the name and status of everything below a folder, but for what is in a locked one."""
    waiting = [PurePosixPath()]
    while waiting:
        path = waiting.pop()
        # A running command may remove or replace anything.
        with (
            contextlib.suppress(OSError),
            _opened(top, path.parts) as folder,
            os.scandir(folder) as listing,
        ):
            for entry in listing:
                with contextlib.suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield str(path / entry.name), status
                    if stat.S_ISDIR(status.st_mode):
                        waiting.append(path / entry.name)


def _parts(name: str) -> tuple[str, ...]:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.parts:
        raise GraderError(f'"{name}" is no name of a file inside the workspace')
    return path.parts


@contextlib.contextmanager
def _opened(top: Path, parts: Sequence[str], makes_for: int | None = None) -> Iterator[int]:
    """Gives a folder's descriptor. With `makes_for`, folders are made as needed, for that user."""
    folder = os.open(top, _FOLDER)
    try:
        for part in parts:
            is_new = makes_for is not None and _make(folder, part)
            inner = os.open(part, _FOLDER, dir_fd=folder)
            os.close(folder)
            folder = inner
            if is_new:
                _hand_over(folder, makes_for or 0)
        yield folder
    finally:
        os.close(folder)


def _make(folder: int, name: str) -> bool:
    """Sees to it that a name is a folder that we can write in. Says whether it is a new one."""
    if _is_folder(folder, name):
        _unlock(folder, name)
        return False
    _remove(folder, name)
    os.mkdir(name, dir_fd=folder)
    return True


def _is_folder(folder: int, name: str) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(name, dir_fd=folder).st_mode)
    except FileNotFoundError:
        return False


def _unlock(folder: int, name: str) -> None:
    """Gives a folder's owner all rights to it. No command may be running."""
    mode = os.lstat(name, dir_fd=folder).st_mode
    if ~mode & stat.S_IRWXU:
        os.chmod(name, stat.S_IMODE(mode) | stat.S_IRWXU, dir_fd=folder)


def _hand_over(descriptor: int, owner: int) -> None:
    os.fchmod(descriptor, _MODE)
    if owner:
        os.fchown(descriptor, owner, owner)


def _remove(parent: int, name: str) -> None:
    """Removes a name. It holds one folder open and does not recurse, since folders may nest deeply."""
    folder, path = os.dup(parent), list[str]()
    waiting = [[name]]
    try:
        while path or waiting[0]:
            if not waiting[-1]:
                waiting.pop()
                folder = _step(folder, "..")
                os.rmdir(path.pop(), dir_fd=folder)
            elif _is_folder(folder, entry := waiting[-1].pop()):
                _unlock(folder, entry)
                folder = _step(folder, entry)
                path.append(entry)
                waiting.append(os.listdir(folder))  # noqa: PTH208
            else:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(entry, dir_fd=folder)
    finally:
        os.close(folder)


def _step(folder: int, name: str) -> int:
    """Opens a folder's neighbour, and closes the folder."""
    following = os.open(name, _FOLDER, dir_fd=folder)
    os.close(folder)
    return following
