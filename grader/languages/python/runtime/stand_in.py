"""Stands in for the student's modules while a course's tests are listed."""

import importlib.machinery
import sys
import types
from collections.abc import Iterator
from typing import Any

from .suite_plan import Plan


class Anything:
    """A value of the student's, with which the top level of a file of tests may do what it likes."""

    def __init__(self, name: str) -> None:
        self.__name__ = self.__qualname__ = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Anything(name)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """Gives back a function or a class, as a decorator does."""
        is_decorator = len(arguments) == 1 and isinstance(arguments[0], types.FunctionType | type)
        return arguments[0] if is_decorator else Anything(self.__name__)

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __repr__(self) -> str:
        return self.__name__

    def _same(self, *others: object) -> "Anything":
        return self

    __getitem__ = __neg__ = __lt__ = __le__ = __gt__ = __ge__ = __or__ = __ror__ = _same
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _same
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _same


class StandIns:
    """Finds a stand-in for each module that the course's files import, and that is nowhere else."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def pytest_addoption(self) -> None:
        if self._plan.is_listing:
            sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        frame = sys._getframe(1)  # noqa: SLF001
        while frame.f_back and frame.f_globals["__name__"].startswith(
            ("importlib", "_grader", "_frozen")
        ):
            frame = frame.f_back
        is_standard = name.partition(".")[0] in sys.stdlib_module_names
        if is_standard or not self._plan.is_course_file(frame.f_code.co_filename):
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__getattr__ = Anything(module.__name__).__getattr__
