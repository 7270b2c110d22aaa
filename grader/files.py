"""Reading users' files with clear errors, and writing ours whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from grader.errors import GraderError, InputError
from grader.text import to_utf8

PARTIAL_SUFFIX = ".grader-partial"
SIGNATURE = "terminal-grader"
"""Stands near the top of the files that we write, so that no other file is ever replaced."""
_HEAD_BYTES = 512
_LEAST_ROOM_MB = 4
_LEAST_INODES = 100


def read_bytes(path: Path, limit_bytes: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not a file")
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit_bytes
            data = b"" if too_large else file.read()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if too_large:
        raise InputError(f"{path}: larger than the limit of {limit_bytes // 1024:,} KB")
    return data


def read_text(path: Path, limit_bytes: int) -> str:
    """Reads a text file in any Unicode encoding, and gives it LF line ends."""
    data = to_utf8(read_bytes(path, limit_bytes))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: byte 0x{data[error.start]:02x} is not UTF-8, so the file's encoding "
            "is unknown; save it as UTF-8"
        ) from None


def write_whole(path: Path, content: bytes | str, is_durable: bool = False) -> None:
    """Replaces `path` in one step, so that no reader and no crash finds it half-written.

    What `is_durable` outlasts a power cut too, at the cost of waiting for the disk.
    """
    data = content.encode() if isinstance(content, str) else content
    partial = path.with_name(f".{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            if is_durable:
                _sync(partial)
            partial.replace(path)
            if is_durable:
                with contextlib.suppress(OSError):  # Some network drives cannot do so for a folder.
                    _sync(path.parent)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def check_room(folder: Path) -> None:
    """Raises if the disk is nearly full.

    A tool that runs out of room may have none left to say so.
    """
    disk = os.statvfs(folder)
    is_full = disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_ROOM_MB << 20
    if is_full or (disk.f_files and disk.f_favail < _LEAST_INODES):
        place = next(one for one in (folder, *folder.parents) if os.path.ismount(one))
        raise GraderError(
            f"the disk at {place} is full; free {_LEAST_ROOM_MB} MB or more, or point TMPDIR and "
            "GRADER_CACHE elsewhere"
        )


def read_head(path: Path) -> bytes:
    """Returns the start of a file, or nothing if it cannot be read."""
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError:
        return b""


def check_replaceable(path: Path) -> None:
    if path.is_dir() or (path.is_file() and not _is_ours_or_empty(read_head(path))):
        raise InputError(
            f"{path}: grader did not write this, and will not replace it; move it first"
        )


def _is_ours_or_empty(head: bytes) -> bool:
    return not head or SIGNATURE.encode() in head


def check_is_new(folder: Path) -> None:
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise InputError(f"{folder}: this already exists and is not empty; choose a new folder")


def write_new_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes all of the files, or leaves none of them."""
    check_is_new(folder)
    was_there = folder.exists()
    try:
        for name, content in files.items():
            write_whole(folder / name, content)
    except BaseException:
        for made in [*folder.iterdir()] if was_there else [folder]:
            if made.is_file():
                made.unlink()
            else:
                shutil.rmtree(made, ignore_errors=True)
        raise
