"""Collects the files of a copy of a spec."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.spec.tests import FileFrom, Files


def name_within(name: str) -> str:
    """Returns the path that a file or a folder has in a copy."""
    return Path(*(part for part in Path(name).parts if part not in ("..", "/"))).as_posix()


class Packer:
    """Takes files into the copy, and gives their names there."""

    def __init__(self, available: Mapping[str, bytes]) -> None:
        self._available = available
        self.files: dict[str, bytes] = {}

    def add(self, name: str | None) -> str | None:
        """Adds a file, if there is one. A file from outside the spec's folder moves into it."""
        if name is None or name not in self._available:
            return None
        inside = name_within(name)
        self.files[inside] = self._available[name]
        return inside

    def add_all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(self.add, names)))

    def add_test_files(self, files: Files) -> Files:
        """Adds those of a test's files whose text is not in the spec itself."""
        return {
            name: file if isinstance(file, str) else FileFrom(path=str(self.add(file.path)))
            for name, file in files.items()
        }
