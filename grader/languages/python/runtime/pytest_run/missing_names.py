"""Lets a file of tests load though the program lacks a name that it uses.

The file is first loaded as it is, since it may have a way of its own to do without the name.
"""

import dis
import functools
import importlib
import re
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from .plan import RESULT, Plan
from .stand_in import Anything

_GUARD = 'Put the code outside its functions under `if __name__ == "__main__":`.'
_NOT_IMPORTED = re.compile(r"cannot import name '(\w+)' from '([\w.]+)'")
_MAX_DEPTH = 4


class Missing(Anything):
    """Stands for a name that the program lacks, or for what the tests have made of it."""

    is_loading = False

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def _part(self, name: str = "") -> Anything:
        if not Missing.is_loading:
            pytest.fail(self._problem)  # No `except Exception` takes this for a right refusal.
        return self

    def __bool__(self, *others: object) -> bool:
        self._part()
        return False

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return (type("Missing", (), {"__new__": lambda *_, **__: self._part()}),)

    __eq__ = __ne__ = __contains__ = __bool__
    __hash__ = object.__hash__


class MissingNames:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._has_supplied = plan, False
        # No hook of pytest's lies around the loading of both a conftest.py and a file of tests.
        for name in ("_pytest.config", "_pytest.python"):
            users = vars(importlib.import_module(name))
            users["import_path"] = functools.partial(self._load, users["import_path"])

    def pytest_runtest_setup(self, item: Any) -> None:
        """Fails a test that uses a missing name, even if it never looks at the value."""
        if self._has_supplied:
            row = getattr(getattr(item, "callspec", None), "params", {})
            values = [*_globals_used(getattr(item, "function", None)), *row.values()]
            for missing in _missing_among(values, _MAX_DEPTH):
                item.stash[RESULT].setdefault("problem", vars(missing)["_problem"])

    def _load(self, import_path: Callable[..., Any], path: Any, **options: Any) -> Any:
        supplied: list[tuple[types.ModuleType, str]] = []
        Missing.is_loading = True
        try:
            while True:
                try:
                    return import_path(path, **options)
                except (Exception, SystemExit, KeyboardInterrupt) as error:
                    lacking = [one for one in self._lacking(error) if one[1] not in vars(one[0])]
                    if not lacking:
                        self._explain(error)
                        raise
                self._supply(lacking, path)
                supplied += lacking
        finally:
            Missing.is_loading = False
            for module, name in supplied:
                vars(module).pop(name, None)

    def _supply(self, lacking: list[tuple[types.ModuleType, str]], path: Any) -> None:
        self._has_supplied = True
        for module, name in lacking:
            file = Path(module.__file__ or "").name
            where = module.__name__ if file == "__init__.py" else file
            vars(module)[name] = Missing(f"There is no `{name}` in {where}.")
        for name, module in list(sys.modules.items()):
            if _file_of(module) == str(path):  # pytest's importlib mode keeps one that has failed.
                del sys.modules[name]

    def _lacking(self, error: BaseException | None) -> Iterator[tuple[types.ModuleType, str]]:
        """Yields the name for want of which the course's code failed, with its module."""
        if error is None or self._student_files(error):
            return
        modules, name = list[Any](), ""
        if isinstance(error, ImportError) and (found := _NOT_IMPORTED.match(str(error))):
            modules, name = [sys.modules.get(found[2])], found[1]
        elif isinstance(error, AttributeError):
            modules, name = [error.obj], error.name or ""
        elif isinstance(error, NameError):  # It may be meant to come with `import *`.
            modules, name = [*sys.modules.values()], error.name or ""
        own = [one for one in modules if name and self._plan.is_student_file(_file_of(one))]
        yield from ((module, name) for module in own)
        if not own:
            yield from self._lacking(error.__context__)

    def _explain(self, error: BaseException) -> None:
        """Raises a plainer error if the program ran when it was imported."""
        if not (files := self._student_files(error)):
            return
        if isinstance(error, SystemExit | KeyboardInterrupt):
            what = "ends"
        elif isinstance(error, OSError | EOFError) and "reading" in str(error):
            what = "reads input"
        else:
            return
        why = f"{Path(files[0]).name} {what} as soon as it is imported. {_GUARD}"
        raise ImportError(why).with_traceback(error.__traceback__) from None

    def _student_files(self, error: BaseException) -> list[str]:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
        return [file for file in files if self._plan.is_student_file(file)]


def _file_of(module: object) -> str:
    return str(vars(module).get("__file__") or "") if type(module) is types.ModuleType else ""


def _globals_used(function: Any) -> Iterator[object]:
    codes = [function.__code__] if hasattr(function, "__code__") else []
    for code in codes:
        codes += [one for one in code.co_consts if isinstance(one, types.CodeType)]
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL":
                value = function.__globals__.get(step.argval)
                if isinstance(value, Missing):
                    yield value


def _missing_among(values: Any, depth: int) -> Iterator[Missing]:
    for value in values:
        if isinstance(value, Missing):
            yield value
        elif depth and type(value) in (list, tuple, dict):
            yield from _missing_among(value.values() if type(value) is dict else value, depth - 1)
