"""Stands in for the student's modules while a course's tests are listed."""

import builtins
import importlib.machinery
import sys
import types
from collections.abc import Iterator
from typing import Any

from ..running import FOLDER
from .plan import Plan

_IMPORTERS = ("importlib", "_frozen_importlib", "_grader", "_pytest.outcomes")


class Anything:
    """A value of the student's, with which the top level of a file of tests may do what it likes."""

    def __init__(self, name: str = "") -> None:
        if name:  # pytest names a row of parameters after it.
            self.__name__ = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self._part(name)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """Gives back a function or a class, as a decorator does."""
        is_decorator = len(arguments) == 1 and isinstance(arguments[0], types.FunctionType | type)
        return arguments[0] if is_decorator else self._part()

    def __iter__(self) -> Iterator[Any]:
        self._combined()
        return iter(())

    def __len__(self) -> int:
        self._combined()
        return 0

    def __bool__(self) -> bool:
        return True

    def __contains__(self, value: object) -> bool:
        return True

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __repr__(self) -> str:
        return str(vars(self).get("__name__", "value"))

    def _part(self, name: str = "") -> "Anything":
        return Anything(name)

    def _combined(self, *others: object) -> "Anything":
        return self._part()

    __getitem__ = __neg__ = __lt__ = __le__ = __gt__ = __ge__ = __or__ = __ror__ = _combined
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _combined
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = _combined


def any_name(name: str) -> Any:
    """Serves as the `__getattr__` of a module that has every name."""
    if name == "__all__":
        importer = sys._getframe(1)  # noqa: SLF001
        taken = {*importer.f_globals, *vars(builtins)}
        return [
            one for one in importer.f_code.co_names if one not in taken and not _is_special(one)
        ]
    if _is_special(name):
        raise AttributeError(name)
    return Anything(name)


def _is_special(name: str) -> bool:
    """Says whether Python or pytest would act on a module's having this name."""
    return name.lower().startswith(("__", "pytest", "setup", "teardown", "collect_ignore"))


class StandIns:
    """Notes each module that the course's files import, and that is nowhere to be found.

    While the tests are listed, it supplies one.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        frame = sys._getframe(1)  # noqa: SLF001
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(_IMPORTERS):
            frame = frame.f_back
        is_in_a_library = any(not folder.startswith(FOLDER) for folder in path or ())
        if is_in_a_library or name in sys.stdlib_module_names:
            return None
        if not self._plan.is_course_file(frame.f_code.co_filename):
            return None
        self._plan.absent.append(name)
        if not self._plan.is_listing:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__getattr__ = any_name
