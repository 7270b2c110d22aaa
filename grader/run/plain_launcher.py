"""The launcher for a machine with no C compiler. It has the limits, but no sandbox.

It takes the options of launcher/launcher.c, and speaks as that does. It is run as a script for each
command, so it imports little, and nothing of the grader.

Nothing stops a command from leaving its group here. So the launcher adopts every orphan, counts
all its descendants now and then, and ends them all. Without /proc, it can end only the group.
"""

import contextlib
import ctypes
import fcntl
import os
import resource
import select
import signal
import sys
import termios
import time

_CHANNEL, _EXTRA_FD, _FIRST_UNUSED_FD = 3, 4, 5
_STACK_BYTES = 64 << 20
_COUNT_SECONDS = 0.02
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _ADDR_NO_RANDOMIZE = 1, 36, 0x40000
_IS_LINUX = sys.platform == "linux"
_LIBC = ctypes.CDLL(None)

Options = dict[str, str]


def main(arguments: list[str]) -> None:
    options, command = _parse(arguments)
    os.setsid()
    os.closerange(_FIRST_UNUSED_FD, 1024)
    os.set_inheritable(_CHANNEL, False)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    if "-x" in options:
        os.umask(0o022)
    if "-t" in options:
        fcntl.ioctl(1, termios.TIOCSCTTY, 0)
    if _IS_LINUX:
        _LIBC.prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    if (pid := os.fork()) == 0:
        _become(command, options)
    with contextlib.suppress(OSError):  # The command may have got there first.
        os.setpgid(pid, pid)
    with contextlib.suppress(OSError):
        os.close(_EXTRA_FD)
    _say(f"pid {pid}")
    family = _Family(pid)
    try:
        is_crowded = _supervise(family, int(options["-p"]))
    finally:
        family.end()
    _say(f"end {family.ending} {int(is_crowded)}")
    if "-t" in options:
        # A Mac takes a terminal away, with any unread output, when its session's leader ends.
        with contextlib.suppress(OSError, termios.error):
            while os.read(_CHANNEL, 1):
                pass
            termios.tcflush(1, termios.TCOFLUSH)


def _parse(arguments: list[str]) -> tuple[Options, list[str]]:
    options, words = {}, iter(arguments)
    while (flag := next(words)) != "--":
        if flag == "-s":
            raise OSError("the sandbox needs a C compiler")
        options[flag] = "" if flag in ("-t", "-T") else next(words)
    return options, list(words)


def _say(line: str) -> None:
    with contextlib.suppress(OSError):  # The grader may be gone.
        os.write(_CHANNEL, os.fsencode(f"{line}\n"))


def _become(command: list[str], options: Options) -> None:
    os.setpgid(0, 0)
    if "-t" in options:
        os.tcsetpgrp(1, os.getpid())
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    os.chdir(options["-d"])
    if user := int(options["-u"]):
        os.chown(".", user, user)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    if _IS_LINUX:
        _LIBC.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        _LIBC.personality(ctypes.c_ulong(_ADDR_NO_RANDOMIZE))
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_STACK, _STACK_BYTES)
    _limit(resource.RLIMIT_NOFILE, 1024 if "-x" in options else 256)
    kinds = {"-c": resource.RLIMIT_CPU, "-f": resource.RLIMIT_FSIZE, "-m": resource.RLIMIT_DATA}
    for flag, kind in kinds.items():
        if value := int(options[flag]):
            _limit(kind, value)
    os.execv(command[0], [options.get("-a", command[0]), *command[1:]])


def _limit(kind: int, value: int) -> None:
    if (most := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
        value = min(value, most)
    with contextlib.suppress(ValueError, OSError):  # A Mac refuses some, which the watchdog holds.
        resource.setrlimit(kind, (value, value))


class _Family:
    """The command, and all that it has started."""

    def __init__(self, command: int) -> None:
        self._command = command
        self._strangers: set[int] = set()
        self.ending = ""
        """Once the command has ended: its status, peak memory in KB and CPU time in ms."""

    def reap(self) -> bool:
        """Collects the children that have ended, and returns whether any is left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            if pid == self._command:
                peak_kb = usage.ru_maxrss if _IS_LINUX else usage.ru_maxrss // 1024
                self.ending = f"{status} {peak_kb} {int(1000 * (usage.ru_utime + usage.ru_stime))}"

    def threads(self) -> dict[int, int]:
        """Returns how many threads each descendant has. Other processes are read only once."""
        names = os.listdir("/proc") if os.access("/proc/self/stat", os.R_OK) else []  # noqa: PTH208
        alive = {int(name) for name in names if name.isdigit()}
        self._strangers &= alive
        children: dict[int, dict[int, int]] = {}
        for pid in sorted(alive - self._strangers - {os.getpid()}):
            with contextlib.suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as file:  # noqa: PTH123
                fields = file.read().rpartition(b")")[2].split()
                parent, threads = int(fields[1]), int(fields[17])
                if parent in (0, os.getppid()) or parent in self._strangers:
                    self._strangers.add(pid)
                children.setdefault(parent, {})[pid] = threads
        found, queue = dict[int, int](), [os.getpid()]
        for pid in queue:
            found |= children.get(pid, {})
            queue += children.pop(pid, {})
        return found

    def end(self) -> None:
        _kill(-self._command)
        while self.reap():
            if not self.ending:
                _kill(self._command)
            for pid in self.threads():
                _kill(-pid)
                _kill(pid)
            time.sleep(0.001)


def _kill(target: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(target, signal.SIGKILL)


def _supervise(family: _Family, most_threads: int) -> bool:
    """Waits for the command's end or the grader's word. Returns whether it started too much."""
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda number, frame: None)
    while family.reap() and not family.ending:
        ready = select.select([_CHANNEL, woken], [], [], _COUNT_SECONDS)[0]
        if _CHANNEL in ready:
            break
        if ready:
            os.read(woken, 4096)
        if most_threads and sum(family.threads().values()) > most_threads:
            return True
    return False


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as error:
        _say(f"error {error}")
        os._exit(127)
    os._exit(0)
