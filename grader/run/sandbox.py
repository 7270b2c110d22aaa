"""Which paths a confined command may read. The kernel side is launcher/confine.c."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

_PREFIX_FOLDERS = ("bin", "include", "lib", "lib32", "lib64", "libexec")
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_SYSTEM_FILES = (
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/dev/zero",
    "/dev/urandom",
    "/dev/random",
)
# Build tools' own data and settings, and what runtimes ask about the machine.
_WORKSPACE_PATTERNS = (
    "usr/share",
    "usr/local/share",
    "etc/alternatives",
    "etc/java*",
    "etc/fonts",
    "etc/maven",
    "etc/python3*",
    "etc/os-release",
    "etc/debian_version",
    "etc/mime.types",
    "proc/cpuinfo",
    "proc/meminfo",
    "proc/stat",
    "sys/devices/system/cpu",
)


def readable_paths(tools: Iterable[Path], private: Iterable[Path]) -> tuple[str, ...]:
    """The system's programs and libraries and those of `tools`, less anything `private`."""
    prefixes = {Path(prefix) for prefix in _SYSTEM_PREFIXES}
    folders: set[Path] = set()
    for tool in (tool.resolve() for tool in tools):
        if tool.parent.name == "bin" and tool.parent.parent != Path.home():
            prefixes.add(tool.parent.parent)
            # Toolchains such as conda's keep their C library in a folder named for the target.
            folders.update(tool.parent.parent.glob("*-linux-gnu"))
            folders.update(tool.parent.parent.glob("share/cmake*"))
        folders.add(tool)
    folders.update(prefix / name for prefix in prefixes for name in _PREFIX_FOLDERS)
    folders.update(map(Path, _SYSTEM_FILES))
    return _granted(folders, private)


@functools.cache
def workspace_paths(private: tuple[Path, ...]) -> tuple[str, ...]:
    """What build tools read besides programs and libraries, less anything `private`."""
    found = (path for pattern in _WORKSPACE_PATTERNS for path in Path("/").glob(pattern))
    return _granted(found, private)


def _granted(folders: Iterable[Path], private: Iterable[Path]) -> tuple[str, ...]:
    existing = {path.resolve() for path in folders if path.exists()}
    outermost = sorted(path for path in existing if existing.isdisjoint(path.parents))
    hidden = {path.resolve() for path in private}
    holders = {folder for path in hidden for folder in path.parents}
    return tuple(path for top in outermost for path in _without(top, hidden, holders))


def _without(path: Path, hidden: set[Path], holders: set[Path]) -> Iterator[str]:
    """Yields paths that cover this one but for what is hidden.

    Landlock only grants, so `holders`, the folders with something to hide, are granted child by child.
    """
    if path in hidden:
        return
    if path not in holders:
        yield str(path)
        return
    if path in Path(__file__).resolve().parents:
        yield f"{path}/"  # We are installed among Python's own modules, which it finds by listing.
    for child in sorted(path.iterdir()):
        if not child.is_symlink():
            yield from _without(child, hidden, holders)
