"""What Linux's /proc says about the processes of one group."""

import collections
import functools
import os
import signal
from typing import NamedTuple

# By processor: the calls that read a descriptor, and those that wait for one to be readable.
_READS, _POLLS = {
    "x86_64": ({0, 19}, {7, 23, 232, 270, 271, 281}),
    "aarch64": ({63, 65}, {22, 72, 73}),
}.get(os.uname().machine, (set[int](), set[int]()))
_CAP_SYS_PTRACE = 19
_EPOLL = {232, 281, 22}


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    is_busy: bool


def read(path: str) -> bytes:
    """Returns the start of a file; empty if the process has gone."""
    try:
        fd = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        return os.read(fd, 4096)
    except OSError:
        return b""
    finally:
        os.close(fd)


@functools.cache
def exists() -> bool:
    return bool(read("/proc/self/stat"))


def shows_waiting() -> bool:
    """Whether /proc shows a process's system call.

    It is tried on a child, since Yama can hide another process's calls while it shows our own.
    """
    if not (_READS and read("/proc/self/syscall")):
        return False
    child = os.posix_spawn("/bin/sleep", ["sleep", "9"], {})
    try:
        return bool(read(f"/proc/{child}/syscall"))
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def can_trace_others() -> bool:
    effective = read("/proc/self/status").partition(b"CapEff:")[2].split()[:1]
    return bool(effective and int(effective[0], 16) >> _CAP_SYS_PTRACE & 1)


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []


def members(group: int) -> list[int]:
    found = []
    for pid in map(int, filter(str.isdigit, _list("/proc"))):
        try:
            if os.getpgid(pid) == group:
                found.append(pid)
        except OSError:
            continue
    return found


def tasks(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{task}" for task in _list(f"/proc/{pid}/task")]


def _stat(folder: str) -> list[bytes]:
    return read(f"{folder}/stat").rpartition(b")")[2].split()


def is_busy(task: str) -> bool:
    """Whether it runs, or waits for a core or the disk: all things that load can prolong."""
    return _stat(task)[:1] in ([b"R"], [b"D"])


def usage(group: int) -> Usage | None:
    ticks, pages, busy, seen = 0, 0, False, False
    for pid in members(group):
        if fields := _stat(f"/proc/{pid}"):
            seen = True
            ticks += sum(map(int, fields[11:15]))
            pages += int(fields[21])
            busy = busy or any(map(is_busy, tasks(pid)))
    if not seen:
        return None
    return Usage(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGESIZE"), busy)


class ProcessUsage(NamedTuple):
    own_seconds: float
    reaped_seconds: float
    """The CPU time of the children that it has waited for."""
    memory_bytes: int
    is_busy: bool


def family_usage(ancestor: int, strangers: set[int]) -> dict[int, ProcessUsage]:
    """Returns the usage of a process and of each descendant, in whatever group or session.

    `strangers` is kept between calls, so that other processes are read only once.
    """
    alive = set(map(int, filter(str.isdigit, _list("/proc"))))
    strangers &= alive
    parents = {pid: int(found[1]) for pid in alive - strangers if (found := _stat(f"/proc/{pid}"))}
    children = collections.defaultdict(list)
    for pid, parent in parents.items():
        children[parent].append(pid)
        if pid != ancestor and (parent == 0 or parent in strangers):
            strangers.add(pid)
    tick, page = os.sysconf("SC_CLK_TCK"), os.sysconf("SC_PAGESIZE")
    family, usages = [ancestor], {}
    # Parents are read first, so that a child that is reaped meanwhile is not counted twice.
    for pid in family:
        family += children.pop(pid, ())
        if fields := _stat(f"/proc/{pid}"):
            user, system, reaped_user, reaped_system = (int(one) / tick for one in fields[11:15])
            busy = any(map(is_busy, tasks(pid)))
            memory = int(fields[21]) * page
            usages[pid] = ProcessUsage(user + system, reaped_user + reaped_system, memory, busy)
    return usages


def is_reading(task: str, terminal: str) -> bool:
    """Whether the task is asleep in a system call that waits for the terminal."""
    words = read(f"{task}/syscall").split()
    if len(words) < 3 or not words[0].isdigit():
        return False
    call, first, second = int(words[0]), int(words[1], 16), int(words[2], 16)
    if call in _POLLS:
        # With no descriptors, poll and select are only ways to sleep.
        return call in _EPOLL or bool(first and second)
    if call not in _READS:
        return False
    try:
        return os.readlink(f"{task}/fd/{first}") in (terminal, "/dev/tty")  # noqa: PTH115
    except OSError:
        return False
