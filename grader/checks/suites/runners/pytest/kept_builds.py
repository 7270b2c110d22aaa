"""Keeps what one test has built, for the tests that run after a new start in a fresh folder."""

import stat
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from grader.run.workspace_files import entries, read_file
from grader.spec.project_paths import is_built

_MAX_BYTES = 128 << 20
_CACHES = ("__pycache__", ".pytest_cache", "pytest-of-")


class KeptBuilds:
    """The files written by each test that built something, as they were between two tests.

    Nothing is kept of the test that was stopped, nor other tests' data: no teardown has run, and
    such leftovers could fail the next tests.
    """

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._folder: Path | None = None
        self._seen: dict[str, tuple[int, int, int]] = {}

    def look(self, folder: Path) -> None:
        """Takes in what has changed in the tests' folder. Call it before each test."""
        found = {
            name: status
            for name, status in entries(folder)
            if stat.S_ISREG(status.st_mode)
            if not any(part.startswith(_CACHES) for part in name.split("/"))
        }
        seen = {name: (one.st_ino, one.st_size, one.st_mtime_ns) for name, one in found.items()}
        if folder == self._folder:
            changed = sorted(name for name in seen if seen[name] != self._seen.get(name))
            programs = (name for name in changed if found[name].st_mode & stat.S_IXUSR)
            is_a_build = any(map(is_built, changed)) or any(
                name not in self._seen or is_built(name, read_file(folder, name, _MAX_BYTES) or b"")
                for name in programs
            )
            self.files = {name: data for name, data in self.files.items() if name in seen}
            for name in changed:
                if is_a_build or name in self.files:
                    self._keep(folder, name)
        self._folder, self._seen = folder, seen

    def laid_over(self, given: Mapping[str, bytes]) -> dict[str, bytes]:
        """Returns the files for a new start. What was built comes last, so `make` finds it newest."""
        folders = {str(one) for name in given for one in PurePosixPath(name).parents}
        fitting = {
            name: data
            for name, data in self.files.items()
            if name not in folders
            if not any(str(one) in given for one in PurePosixPath(name).parents)
        }
        return {**given, **fitting}

    def _keep(self, folder: Path, name: str) -> None:
        self.files.pop(name, None)
        room = _MAX_BYTES - sum(map(len, self.files.values()))
        if (data := read_file(folder, name, room)) is not None:
            self.files[name] = data
