"""A private folder in which commands may build, start processes and run what they built."""

import contextlib
import os
import re
import stat
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.run import workspace_files
from grader.run.machine import Access, Machine
from grader.run.process import Launch, Process
from grader.run.tools import ToolResult
from grader.run.workspace_watch import CommandLimits, Log, Watch
from grader.spec.model import Limits
from grader.spec.project_paths import EMPTY_FOLDER
from grader.text import decode

_PROJECT, _HOME, _TEMPORARY = "project", "home", "tmp"
_LEAST_MEMORY_MB = 2048
_LEAST_PROCESSES = 512
_LEAST_DISK_MB = 512
_LEAST_OUTPUT_MB = 64
_LOG_BYTES = 1 << 20
_READ_BYTES = 128 << 20
_REFUSAL_NOTE = ".refused"
"""Where the launcher names a file that a command tried to make in /tmp."""
_TMP_ERROR = re.compile(
    r"(?<![\w./-])(/tmp/[\w./+-]{1,200}).{0,80}(?:Permission denied|No such file or directory)"
)


@dataclass(frozen=True)
class CommandResult(ToolResult):
    """How a command ended. `log` holds its output and errors as they came, less any middle."""

    text: str
    """The log for people to read, without the workspace's own path."""
    limit: str
    """The limit that stopped it, such as "2048 MB of memory"; empty if none did."""
    is_cut: bool
    """The middle of the log is left out."""
    closed_path: str = ""
    """A path in /tmp that it could not use, as it could have at home."""


def names_tmp(texts: Iterable[bytes]) -> bool:
    """Says whether any of these files or commands has a path in /tmp."""
    return any(re.search(rb"/tmp\b", text) for text in texts if b"/tmp" in text)


class Workspace(contextlib.ExitStack):
    """The folder, with its files. It is removed on closing.

    Commands may write in `folder`, `home` and `temporary`, and leave links or FIFOs there. So go
    through these methods, whose names are relative to `folder` or whole paths in any of the three.
    """

    def __init__(
        self, machine: Machine, limits: Limits, scratch: Path, files: Mapping[str, bytes]
    ) -> None:
        super().__init__()
        self.machine, self.limits = machine, limits
        self.has_own_tmp = False
        """Its commands find `temporary` at /tmp too."""
        self._top = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self.callback(workspace_files.remove, self._top.parent, self._top.name)
        self.folder = self._top / _PROJECT
        self.home = self._top / _HOME
        self.temporary = self._top / _TEMPORARY
        if machine.user:  # That user must be able to pass through to it.
            for folder in (scratch, self._top):
                folder.chmod(folder.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)
        for name in (_PROJECT, _HOME, _TEMPORARY):
            workspace_files.make_folder(self._top, name, machine.user)
        # One time for all, or the order of writing would decide what `make` does.
        written = int(time.time()) - 1
        for name, data in files.items():
            workspace_files.write_file(self._top, self._inside(name), data, machine.user, written)
            if name.endswith(f"/{EMPTY_FOLDER}"):
                self.remove(name)

    def try_own_tmp(self) -> None:
        """Gives later commands a /tmp of their own, if the kernel lets users make mounts.

        The workspace's three folders then look like three disks, so ask only where it is needed.
        """
        self.has_own_tmp = self.machine.has_sandbox
        try:
            self.has_own_tmp &= self.run(["/bin/sh", "-c", ":"], self.machine.access(), 5).succeeded
        except GraderError:
            self.has_own_tmp = False

    def write(self, name: str | Path, data: bytes) -> None:
        """Writes a file, which may be run, in place of whatever has its name."""
        workspace_files.write_file(self._top, self._inside(name), data, self.machine.user)

    def make_folder(self, name: str | Path) -> None:
        workspace_files.make_folder(self._top, self._inside(name), self.machine.user)

    def remove(self, name: str | Path) -> None:
        """Removes a file or a whole folder, if it is there."""
        workspace_files.remove(self._top, self._inside(name))

    def read(self, name: str | Path, limit_bytes: int = _READ_BYTES) -> bytes | None:
        """Returns what a command left in a file; None if it is no ordinary file, or too large."""
        return workspace_files.read_file(self._top, self._inside(name), limit_bytes)

    def names(self) -> list[str]:
        """Returns the names of the ordinary files in `folder` and below, sorted."""
        found = workspace_files.entries(self.folder)
        return sorted(name for name, status in found if stat.S_ISREG(status.st_mode))

    def without_paths(self, text: str) -> str:
        """Returns a text without this workspace's path, which is another in each run."""
        for path, shown in (
            (f"{self.folder}/", ""),
            (self.folder, "."),
            (self.home, "~"),
            (self._top, ""),
        ):
            text = text.replace(str(path), shown)
        return text

    def run(
        self,
        arguments: Sequence[str],
        access: Access,
        cpu_seconds: float,
        *,
        environment: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        folder: str = ".",
        wall_seconds: float | None = None,
        memory_mb: int | None = None,
        log_bytes: int = _LOG_BYTES,
    ) -> CommandResult:
        """Runs a command to its end, in the project or a folder of it. Nothing outlives it.

        Its first word is a path; `GraderError` is raised if that cannot be started. It may sleep
        for `wall_seconds`, by default as long as it may compute. Of its log, the first and the
        last half of `log_bytes` are kept.
        """
        if not workspace_files.is_folder(self._top, self._inside(folder)):
            raise GraderError(f'the workspace has no folder "{folder}"')
        limits = CommandLimits(
            cpu_seconds=cpu_seconds,
            wall_seconds=wall_seconds or max(cpu_seconds, self.limits.wall_seconds),
            memory_mb=memory_mb or max(self.limits.memory_mb, _LEAST_MEMORY_MB),
            processes=max(self.limits.processes, _LEAST_PROCESSES),
            disk_mb=max(self.limits.file_kb >> 10, _LEAST_DISK_MB),
            output_mb=max(self.limits.output_kb >> 10, _LEAST_OUTPUT_MB),
        )
        own = {"HOME": str(self.home), "TMPDIR": str(self.temporary), "USER": "student"}
        own["GIT_CONFIG_NOSYSTEM"] = "1"  # Git gives up on settings that it may not read.
        readable = (*access.readable, *self.machine.workspace_paths())
        command = Launch(
            launcher=self.machine.launcher,
            arguments=arguments,
            folder=self.folder / folder,
            environment={**access.environment, **own, **(environment or {})},
            readable=readable if self.machine.has_sandbox else None,
            user=self.machine.user,
            processes=limits.processes,
            file_bytes=limits.disk_mb << 20,
            cpu_seconds=2 * int(cpu_seconds) + 5,
            workspace=(self.temporary, self.home, self.folder),
            has_own_tmp=self.has_own_tmp,
        )
        with contextlib.ExitStack() as stack:
            ours, theirs = os.pipe()
            stack.callback(os.close, ours)
            stack.callback(os.close, theirs)
            given = stack.enter_context(tempfile.NamedTemporaryFile(dir=self._top))
            given.write(stdin)
            given.flush()
            reading = stack.enter_context(Path(given.name).open("rb")).fileno()
            if self.machine.user:  # Or it could not open /dev/stdin and /dev/stdout.
                for descriptor in (reading, theirs):
                    os.fchown(descriptor, self.machine.user, self.machine.user)
            process = stack.enter_context(Process(command, (reading, theirs, theirs)))
            log = Log(ours, log_bytes)
            ending, code = Watch(process, log, self._top, limits).wait()
        text = self.without_paths(decode(log.kept()))
        limit, closed = limits.describe(ending), self._closed_path(log.kept(), has_failed=code != 0)
        return CommandResult(ending, code, log.kept(), text, limit, log.is_cut, closed)

    def _closed_path(self, log: bytes, has_failed: bool) -> str:
        """Returns a path in /tmp that the sandbox kept from the last command, if there is one."""
        if note := self.read(self.temporary / _REFUSAL_NOTE):
            self.remove(self.temporary / _REFUSAL_NOTE)
            return decode(note[:200])
        if not (has_failed and self.machine.has_sandbox) or self.has_own_tmp:
            return ""
        # The launcher does not see such calls as mkdir and stat.
        paths = (Path(path) for path in _TMP_ERROR.findall(decode(log)))
        return next((str(one) for one in paths if not one.is_relative_to(self._top.parent)), "")

    def _inside(self, name: str | Path) -> str:
        """Returns a name as seen from the folder that holds the three."""
        path = self.folder / name
        return str(path.relative_to(self._top) if path.is_relative_to(self._top) else path)
