"""A private folder in which commands may build, start processes and run what they built."""

import contextlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.run.machine import Access, Machine
from grader.run.tools import ToolResult
from grader.spec.model import Limits


class Workspace(contextlib.ExitStack):
    """The folder, with its files. It is removed on closing."""

    def __init__(
        self, machine: Machine, limits: Limits, scratch: Path, files: Mapping[str, bytes]
    ) -> None:
        super().__init__()
        self.machine, self.limits = machine, limits
        home = tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        self.folder = Path(self.enter_context(home)) / "project"
        self.folder.mkdir()
        for name, data in files.items():
            self.write(name, data)

    def write(self, name: str, data: bytes) -> None:
        """Writes a file, which may be run."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o755)

    def read(self, name: str) -> bytes | None:
        """Returns what a command left in a file, or None if there is no such ordinary file."""
        path = self.folder / name
        is_inside = path.resolve().is_relative_to(self.folder.resolve())
        return path.read_bytes() if is_inside and path.is_file() else None

    def run(self, arguments: Sequence[str], access: Access, cpu_seconds: float) -> ToolResult:
        """Runs a command to its end, in the folder. Its first word is a whole path."""
        return self.machine.start_tool(arguments, self.folder, access, cpu_seconds, False).result()
