"""Loads a spec's `referee.py`, and says what it defines."""

import importlib
import sys
import traceback
import types
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import SpecError
from grader.spec.assignment import BUNDLED, Assignment


class Referee(NamedTuple):
    """What it leaves out is None, or empty."""

    judge: Callable[..., None] | None
    expected_outputs: Callable[..., Sequence[str]] | None
    chance_for: Callable[..., Any] | None
    checks: Sequence[str]
    wording: Mapping[str, Sequence[str]]
    switches: Sequence[str]
    package: str

    def files(self) -> dict[str, bytes]:
        """Its own file, and those that it has imported."""
        modules = (m for name, m in sys.modules.items() if name.startswith(f"{self.package}."))
        return {path.name: path.read_bytes() for path in (Path(str(m.__file__)) for m in modules)}


def referee_of(assignment: Assignment) -> Referee | None:
    if assignment.spec.referee is None:
        return None
    module = _import_referee(
        assignment.path.parent / assignment.spec.referee, assignment.referee_digest
    )
    return Referee(
        getattr(module, "judge", None),
        getattr(module, "expected_outputs", None),
        getattr(module, "chance_for", None),
        getattr(module, "CHECKS", ()),
        getattr(module, "WORDING", {}),
        getattr(module, "SWITCHES", ()),
        str(module.__package__),
    )


def _import_referee(path: Path, digest: str) -> types.ModuleType:
    """Imports the referee's folder as a package, so that it can be split into several files."""
    package = f"_grader_referee_{digest[:16]}"
    sys.modules.setdefault(package, types.ModuleType(package)).__path__ = [str(path.parent)]
    # Python trusts bytecode of the same size and second, which a quick edit can defeat.
    wrote, sys.dont_write_bytecode = sys.dont_write_bytecode, BUNDLED not in path.parents
    try:
        return importlib.import_module(f"{package}.{path.stem}")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise SpecError(f"{path}:{line}: the referee cannot be loaded: {error}") from None
    finally:
        sys.dont_write_bytecode = wrote
