"""Folders of our own compiled files, made once and kept in the cache."""

from __future__ import annotations

import contextlib
import fcntl
import functools
import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError, InputError
from grader.files import check_room
from grader.text import listing

if TYPE_CHECKING:
    from subprocess import CompletedProcess

_CHECKSUM = "checksum"
_MAX_WAIT_SECONDS, _POLL_SECONDS = 30, 0.02


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    folder = Path(os.environ.get("GRADER_CACHE") or Path(base, "grader")).absolute()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    # A shared temporary folder is safe to run programs from only if it is ours alone.
    folder = Path(tempfile.gettempdir(), f"grader-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise InputError(
            f"{folder} belongs to another user; set GRADER_CACHE to a folder of yours."
        )
    return folder


@functools.cache
def engine_stamp() -> str:
    """Returns a stamp that changes with the grader's own files, without reading them."""
    stamps, folders = [], [str(Path(__file__).parent.parent)]
    for folder in folders:
        for entry in os.scandir(folder):
            if not entry.is_dir():
                stamps.append((entry.path, (stat := entry.stat()).st_size, stat.st_ctime_ns))
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return hashlib.sha256(repr(sorted(stamps)).encode()).hexdigest()


def find_tool(title: str, variable: str, names: Sequence[str]) -> str:
    """The path of the tool that the variable names, or else of the first that is installed."""
    chosen = os.environ.get(variable)
    candidates = [chosen] if chosen else names
    for name in candidates:
        if path := shutil.which(name):
            return str(Path(path).absolute())
    if chosen:
        raise InputError(f'{variable} names "{chosen}", which is not installed.')
    raise InputError(f"No {title} was found: install {listing(names[:2], 'or')}.")


def prebuilt(
    name: str,
    tools: Iterable[str],
    sources: Iterable[Path],
    make: Callable[[Path], None],
    again: bool = False,
) -> Path:
    """Returns the folder that `make` fills for these very tools and sources, made anew if damaged."""
    stamps = [(tool, (stat := Path(tool).stat()).st_size, stat.st_mtime) for tool in tools]
    identity = hashlib.sha256(
        repr(stamps).encode() + b"".join(map(Path.read_bytes, sorted(sources)))
    )
    folder = cache_folder() / f"{name}-{identity.hexdigest()[:16]}"
    if _is_whole(folder) and not again:
        return folder
    with _one_at_a_time(folder):
        if again or not _is_whole(folder):
            _make_whole(folder, make, again)
    return folder


@contextlib.contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    """Waits while another process makes the folder, so that workers do not all make the same.

    This only saves work. So it gives up on a process that was stopped, and on a disk without locks.
    """
    path, deadline = Path(f"{folder}.lock"), time.monotonic() + _MAX_WAIT_SECONDS
    with contextlib.ExitStack() as closing:
        with contextlib.suppress(OSError):
            lock = closing.enter_context(path.open("ab"))
            while not _try_to_lock(lock.fileno()) and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            # Closing is not enough, since a process that was forked meanwhile has it open too.
            closing.callback(fcntl.flock, lock, fcntl.LOCK_UN)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                path.unlink()


def _try_to_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _make_whole(folder: Path, make: Callable[[Path], None], again: bool) -> None:
    # Made aside and renamed, so that graders starting together never see half of it.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (work := Path(scratch, "work")).mkdir()
        make(work)
        # On a full disk, what a tool can do may have been taken for what it cannot.
        check_room(work)
        (work / _CHECKSUM).write_bytes(_checksum(work))
        with contextlib.suppress(OSError):
            if folder.exists() and (again or not _is_whole(folder)):
                folder.rename(Path(scratch, "old"))
            work.rename(folder)
    if not _is_whole(folder):
        raise GraderError(f"{folder} is damaged and cannot be replaced; delete it")


def run_trusted(command: Sequence[str], scratch: Path, text: str = "") -> CompletedProcess[str]:
    """Runs a tool on our own files, outside the sandbox."""
    import subprocess  # Only the first run on a machine needs it.

    environment = {**os.environ, "TMPDIR": str(scratch)}
    return subprocess.run(
        command,
        input=text,
        capture_output=True,
        text=True,
        errors="replace",
        env=environment,
        cwd=scratch,
    )


def build_trusted(command: Sequence[str], scratch: Path) -> None:
    """Runs a tool on our own files, and raises `GraderError` if it fails."""
    if (done := run_trusted(command, scratch)).returncode:
        lines = (done.stderr + done.stdout).splitlines()
        if re.search(r"^(?:xcode-select|xcrun): ", done.stderr, re.M):
            raise InputError(
                "Apple's command-line tools are missing: run `xcode-select --install`."
            )
        problem = next((line for line in lines if "error" in line.lower()), " ".join(lines[:1]))
        raise GraderError(f"{command[0]} cannot build a simple program: {problem}")


def _is_whole(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    return False


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.name != _CHECKSUM:
            digest.update(repr((path.name, os.access(path, os.X_OK))).encode() + path.read_bytes())
    return digest.digest()
