"""Imports a spec's Python: its model, or its referee."""

import importlib
import sys
import traceback
import types
from pathlib import Path

from grader.errors import SpecError
from grader.spec.assignment import BUNDLED


def import_file(path: Path, digest: str) -> types.ModuleType:
    """Imports the file's folder as a package, so that it can be split into several files."""
    package = _package(digest)
    sys.modules.setdefault(package, types.ModuleType(package)).__path__ = [str(path.parent)]
    # Python trusts bytecode of the same size and second, which a quick edit can defeat.
    wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, BUNDLED not in path.parents
    try:
        return importlib.import_module(f"{package}.{path.stem}")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise SpecError(f"{path}:{line}: it cannot be loaded: {error}") from None
    finally:
        sys.dont_write_bytecode = wrote


def imported_files(digest: str) -> dict[str, bytes]:
    """The files of one spec that have been imported so far."""
    modules = (m for name, m in sys.modules.items() if name.startswith(f"{_package(digest)}."))
    return {path.name: path.read_bytes() for path in (Path(str(m.__file__)) for m in modules)}


def _package(digest: str) -> str:
    return f"_grader_spec_{digest[:16]}"
