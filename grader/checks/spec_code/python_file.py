"""Imports a spec's Python: its model, or its referee."""

import importlib
import sys
import traceback
import types
from pathlib import Path

from grader.checks.spec_code.inputs import inputs_of, start_recording
from grader.errors import SpecError
from grader.spec.assignment import BUNDLED


def import_file(path: Path, digest: str) -> types.ModuleType:
    """Imports the file's folder as a package, so that it can be split into several files."""
    inputs, is_bundled = inputs_of(digest), BUNDLED in path.parents
    package = inputs.package
    inputs.note(str(path))
    if not is_bundled:  # Those read nothing but the Python beside them, which `digest` covers.
        start_recording()
    sys.modules.setdefault(package, types.ModuleType(package)).__path__ = [str(path.parent)]
    # Python trusts bytecode of the same size and second, which a quick edit can defeat.
    wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, not is_bundled
    try:
        return importlib.import_module(f"{package}.{path.stem}")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise SpecError(f"{path}:{line}: it cannot be loaded: {error}") from None
    finally:
        sys.dont_write_bytecode = wrote
