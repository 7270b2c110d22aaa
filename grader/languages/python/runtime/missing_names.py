"""Lets a file of tests load though the program lacks a name that it imports."""

import builtins
from collections.abc import Iterator
from typing import Any

import pytest

from .suite_plan import RESULT, Plan

_GUARD = 'Put the code outside its functions under `if __name__ == "__main__":`.'


class Missing:
    """Stands for a name that the tests import and the program lacks, so that other tests can run."""

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        self()

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        pytest.fail(self._problem)  # No `except Exception` takes this for a right refusal.

    __eq__ = __ne__ = __bool__ = __iter__ = __len__ = __getitem__ = __call__
    __hash__ = object.__hash__


class MissingNames:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._import, self._missing = plan, builtins.__import__, dict[str, str]()

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        builtins.__import__ = self._lenient_import  # type: ignore[assignment]

    def pytest_collection_finish(self) -> None:
        builtins.__import__ = self._import

    def pytest_runtest_setup(self, item: Any) -> None:
        code = getattr(getattr(item, "function", None), "__code__", None)
        for name in _names(code) if self._missing else ():
            if name in self._missing:
                item.stash[RESULT].setdefault("problem", self._missing[name])

    def _lenient_import(
        self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if not self._plan.is_course_file((scope or {}).get("__file__") or ""):
            return self._import(name, scope, local, fromlist, level)
        try:
            module = self._import(name, scope, local, fromlist, level)
        except SystemExit:
            raise ImportError(f"{name}.py ends as soon as it is imported. {_GUARD}") from None
        except OSError as error:
            if "reading from stdin" not in str(error):
                raise
            why = f"{name}.py reads input as soon as it is imported. {_GUARD}"
            raise ImportError(why) from None
        if not self._plan.is_student_file(getattr(module, "__file__", None) or ""):
            return module
        lacking = [one for one in fromlist or () if one != "*" and not hasattr(module, one)]
        self._missing |= {one: f"There is no `{one}` in {name}.py." for one in lacking}
        stand_in = type(builtins)(name)
        vars(stand_in).update(vars(module), **{one: Missing(self._missing[one]) for one in lacking})
        return stand_in if lacking else module


def _names(code: Any) -> Iterator[str]:
    for one in getattr(code, "co_consts", ()):
        yield from _names(one)
    yield from getattr(code, "co_names", ())
