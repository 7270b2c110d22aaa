"""One untrusted command under the launcher (launcher/launcher.c), which owns its cleanup."""

import contextlib
import fcntl
import os
import select
import socket
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from grader.errors import GraderError
from grader.run.usage import slowness

PLAIN_LAUNCHER = Path(__file__).resolve().with_name("plain_launcher.py")
_CHANNEL_FD = 3
_ABOVE_PASSED_FDS = 5


class Launch(Struct, frozen=True):
    """What to run and all that it may touch. A limit of 0 is no limit."""

    launcher: Path
    arguments: Sequence[str]
    folder: Path
    environment: Mapping[str, str]
    readable: Sequence[str] | None
    """None runs it without the sandbox. A path that ends in a slash may only be listed."""
    processes: int
    file_bytes: int
    data_bytes: int = 0
    cpu_seconds: int = 0
    user: int = 0
    """If not 0, root gives way to this user."""
    name: str = ""
    """Its `argv[0]`, if that is not its path."""
    workspace: Sequence[Path] = ()
    """The folders of its workspace, if it runs in one. The first is for temporary files."""
    has_own_tmp: bool = False
    """That folder is its /tmp too. The launcher fails where the kernel does not allow this."""


class Exit(NamedTuple):
    status: int
    peak_bytes: int
    cpu_seconds: float
    too_many_processes: bool


class Process:
    """A running command. On leaving it as a context manager, its whole process group is gone."""

    def __init__(
        self,
        command: Launch,
        stdio: tuple[int, int, int],
        extra_fd: int | None = None,
        terminal: bool = False,
    ) -> None:
        self.folder = command.folder
        self._exit: Exit | None = None
        self._unread = b""
        self._channel, theirs = socket.socketpair()
        passed = [*stdio, theirs.fileno()]
        if extra_fd is not None:
            passed.append(extra_fd)
        copies: list[int] = []
        try:
            # Copied upwards first, or placing one descriptor could overwrite the next.
            copies += (fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, _ABOVE_PASSED_FDS) for fd in passed)
            actions: list[tuple[int, ...]] = [
                (os.POSIX_SPAWN_DUP2, copy, target) for target, copy in enumerate(copies)
            ]
            if extra_fd is None:
                # A Mac refuses to close a descriptor that is not open.
                actions.append((os.POSIX_SPAWN_DUP2, copies[0], _CHANNEL_FD + 1))
                actions.append((os.POSIX_SPAWN_CLOSE, _CHANNEL_FD + 1))
            arguments = _launcher_arguments(command, terminal)
            self.launcher_pid = os.posix_spawn(
                arguments[0], arguments, command.environment, file_actions=actions
            )
        except OSError:
            self._channel.close()
            raise
        finally:
            theirs.close()
            for copy in copies:
                os.close(copy)
        try:
            self.pid = int(self._read("pid")[0])
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fileno(self) -> int:
        """Returns a descriptor that becomes readable once the command has ended."""
        return self._channel.fileno()

    def has_ended(self, within_seconds: float = 0) -> bool:
        if self._exit is not None or self._unread:
            return True
        return bool(select.select([self], [], [], within_seconds)[0])

    def stop(self) -> Exit:
        """Ends the command if it is still running, and says how it ended."""
        if self._exit is None:
            if not self.has_ended():
                with contextlib.suppress(OSError):
                    self._channel.send(b".")
            status, peak_kb, cpu_ms, crowded = map(int, self._read("end"))
            self._exit = Exit(status, peak_kb * 1024, cpu_ms / 1000 / slowness(), bool(crowded))
        return self._exit

    def close(self) -> None:
        if self._channel.fileno() >= 0:
            with contextlib.suppress(OSError):  # A forked worker may hold a copy of it.
                self._channel.shutdown(socket.SHUT_RDWR)
            self._channel.close()
            os.waitpid(self.launcher_pid, 0)

    def _read(self, expected: str) -> list[str]:
        while b"\n" not in self._unread and (more := self._channel.recv(4096)):
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        word, _, rest = line.decode(errors="replace").partition(" ")
        if word != expected:
            raise GraderError(f"a program could not be run: {rest or 'its launcher was killed'}")
        return rest.split()


def _launcher_arguments(command: Launch, terminal: bool) -> list[str]:
    arguments = [str(command.launcher), "-d", str(command.folder)]
    if command.launcher == PLAIN_LAUNCHER:
        arguments = [os.path.realpath(sys.executable), "-I", "-S", *arguments]
    if terminal:
        arguments.append("-t")
    arguments += ["-c", str(command.cpu_seconds * slowness()), "-f", str(command.file_bytes)]
    arguments += ["-m", str(command.data_bytes), "-p", str(command.processes)]
    arguments += ["-u", str(command.user)]
    if command.name:
        arguments += ["-a", command.name]
    for folder in command.workspace:
        arguments += ["-x", str(folder)]
    if command.readable is not None:
        arguments += ["-s", "-w", os.devnull, "-w", "/dev/tty"]
        if command.has_own_tmp:
            arguments.append("-T")
        if not command.workspace:
            arguments += ["-w", str(command.folder)]
        for path in command.readable:
            arguments += ["-l" if path.endswith("/") else "-r", path]
    return [*arguments, "--", *command.arguments]
