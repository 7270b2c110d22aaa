"""An autograder for interactive terminal programs.

The names in `__all__` here, in `grader.model` and in `grader.referee` are the public API, described in docs/api.md.
Every other module is private.
"""

from grader._version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader._api import check, grade
    from grader.checks.loading import load_spec
    from grader.errors import Error, GraderError, InputError, SpecError
    from grader.results.stored import ItemResult, Results, StudentResult, read_results
    from grader.spec.assignment import Assignment

__all__ = [
    "Assignment", "Error", "GraderError", "InputError", "ItemResult", "Results", "SpecError",
    "StudentResult", "__version__", "check", "grade", "load_spec", "read_results",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Loads a public name on first use, so that `grader --help` and pytest start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    from grader import _api, errors
    from grader.results import stored

    return next(getattr(home, name) for home in (errors, stored, _api) if hasattr(home, name))


def __dir__() -> list[str]:
    return __all__
