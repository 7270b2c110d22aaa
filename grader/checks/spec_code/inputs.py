"""Records which files a spec's Python reads: its helpers and its data, wherever they lie.

A model or a referee can open any file, so no list made beforehand would be whole, and the spec's
folder may hold the whole course. Python's audit events say what is opened, and the stack says by
whose code. A cached result is stored with this record, and is used only while the record holds.
"""

import functools
import hashlib
import importlib.util
import os
import site
import sys
import sysconfig
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.spec.assignment import BUNDLED, PACKAGE

Fingerprints = Mapping[str, str]
"""By path, as the code gave it: a relative one means another file in another working folder."""

_MISSING, _UNKNOWN = "missing", "unknown"
_READS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect", "ctypes.dlopen"})
_STARTS = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn"})
_ANOTHER_PROGRAM = "<another program>"

_by_digest: dict[str, "CodeInputs"] = {}
# These spare a search of every record, for each frame of each file that the process opens.
_by_package: dict[str, "CodeInputs"] = {}
_ever_read: set[str] = set()


class CodeInputs:
    """What one spec's code has read in this process, as it was when first read."""

    def __init__(self, digest: str) -> None:
        self.package = f"_grader_spec_{digest[:16]}"
        self.read: dict[str, str] = {}

    def note(self, path: str) -> None:
        if path not in self.read:
            self.read[path] = fingerprint(path)
            _ever_read.add(path)

    def adopt(self, read: Fingerprints) -> None:
        """Adds what the code read elsewhere: in a worker, or for a cached plan."""
        _ever_read.update(read)
        for path, found in read.items():
            if self.read.setdefault(path, found) != found:
                self.read[path] = _UNKNOWN

    def files(self) -> list[Path]:
        return [path for path in map(Path, sorted(self.read)) if path.is_file()]


def inputs_of(digest: str) -> CodeInputs:
    """Returns the record of the spec with this `code_digest`."""
    if digest not in _by_digest:
        inputs = _by_digest[digest] = CodeInputs(digest)
        _by_package[inputs.package] = inputs
    return _by_digest[digest]


def inputs_of_class(kind: type) -> CodeInputs:
    """Returns the record of the spec whose code defines a class, or else an empty one."""
    path = str(getattr(sys.modules.get(kind.__module__), "__file__", ""))
    return _owner(kind.__module__, path) or CodeInputs("")


def fingerprint(path: str) -> str:
    """Returns a digest of a file's content, or of a folder's names."""
    place = Path(path)
    try:
        if place.is_dir():
            content = repr(sorted(one.name for one in place.iterdir())).encode()
        elif place.is_file():
            content = place.read_bytes()
        else:
            return _MISSING
    except OSError:
        return _MISSING
    return hashlib.sha256(content).hexdigest()


def are_unchanged(read: Fingerprints) -> bool:
    return all(fingerprint(path) == found for path, found in read.items())


def forget_if_changed(digest: str) -> None:
    """Has the spec's code imported afresh, unless all that it has read is as it was."""
    inputs = inputs_of(digest)
    if inputs.read and are_unchanged(inputs.read):
        return
    for name, module in list(sys.modules.items()):
        package = name.partition(".")[0]
        # A helper found through `sys.path` has a name of its own, which any spec may import.
        path = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
        is_helper = package not in _by_package and _owner(name, str(path)) is not None
        if package == inputs.package or is_helper:
            del sys.modules[name]
    inputs.read.clear()
    importlib.invalidate_caches()


@functools.cache
def start_recording() -> None:
    _installed_folders()
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _READS and event not in _STARTS:
        return
    caller = sys._getframe().f_back  # noqa: SLF001 (Python documents it under this name.)
    if caller is None or (inputs := _acting_spec(caller)) is None:
        return
    if event in _STARTS:
        inputs.read[_ANOTHER_PROGRAM] = _UNKNOWN  # What that reads cannot be seen.
    elif path := _path_read(event, arguments, caller):
        inputs.note(path)


def _acting_spec(frame: types.FrameType | None) -> CodeInputs | None:
    """Returns the record of the spec whose code is nearer on the stack than any of the grader's own."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("grader."):
            return None
        if inputs := _owner(module, frame.f_code.co_filename):
            return inputs
        frame = frame.f_back
    return None


def _owner(module: str, path: str) -> CodeInputs | None:
    """Returns the record of the spec whose package holds a module, or else that read its file."""
    if inputs := _by_package.get(module.partition(".")[0]):
        return inputs
    if path not in _ever_read:
        return None
    return next((one for one in reversed(_by_digest.values()) if path in one.read), None)


def _path_read(event: str, arguments: tuple[Any, ...], caller: types.FrameType) -> str | None:
    """Returns the path that an event reads, unless it is a part of Python or of an installed package."""
    if not isinstance(arguments[0], str | bytes | os.PathLike):
        return None
    if event == "open" and arguments[2] & os.O_ACCMODE == os.O_WRONLY:
        return None
    path = os.fsdecode(arguments[0])
    if caller.f_code.co_filename.startswith("<frozen importlib"):
        # An import lists whole folders, and tries a module's bytecode in place of its source.
        if event != "open" or ".pyc." in Path(path).name:
            return None
        if ".cpython-" in path and path.endswith(".pyc"):
            path = importlib.util.source_from_cache(path)
    return None if path.startswith(_installed_folders()) else path


@functools.cache
def _installed_folders() -> tuple[str, ...]:
    own = (sysconfig.get_path(name) for name in ("stdlib", "platstdlib"))
    folders = (*own, *site.getsitepackages(), site.getusersitepackages(), PACKAGE, BUNDLED)
    return tuple(f"{folder}{os.sep}" for folder in folders)
