"""An autograder for interactive terminal programs.

The names in `__all__` here and in `grader.referee` are the public API, described in docs/api.md.
Every other module is private.
"""

import importlib

from grader._version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader._api import (
        Assignment,
        GraderError,
        InputError,
        ItemResult,
        Results,
        SpecError,
        StudentResult,
        check,
        grade,
        load_spec,
        read_results,
    )

__all__ = [
    "Assignment",
    "GraderError",
    "InputError",
    "ItemResult",
    "Results",
    "SpecError",
    "StudentResult",
    "__version__",
    "check",
    "grade",
    "load_spec",
    "read_results",
]


def __getattr__(name: str) -> object:
    """Loaded on first use: `grader --help`, and every run of pytest, import this package."""
    if name not in __all__:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(importlib.import_module("grader._api"), name)
