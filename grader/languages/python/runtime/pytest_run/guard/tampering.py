"""Notices when the functions that decide a test have been replaced, and puts them back."""

import builtins
import inspect
import itertools
import operator
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from ..owners import OWN_BUILTINS

__builtins__ = OWN_BUILTINS

_ABSENT = object()
_code = operator.attrgetter("__code__")

_JUDGES = (
    "builtins math operator json doctest numpy.testing pytest unittest unittest.case "
    "unittest.mock pluggy._hooks "
    "pluggy._callers pluggy._manager pluggy._result _pytest.runner _pytest.reports _pytest.python "
    "_pytest.unittest _pytest.python_api _pytest.approx _pytest.raises _pytest.recwarn "
    "_pytest.outcomes _pytest.nodes _pytest.skipping _pytest.subtests _pytest.capture"
)
"""The modules through which a test is run, judged and reported."""


class Change(NamedTuple):
    """An attribute of a module or a class, or a function's code, that is not what it was."""

    owner: Any
    name: str
    old: Any
    new: Any

    @property
    def title(self) -> str:
        if self.owner is sys.modules:
            return self.name
        if type(self.owner) is FunctionType:
            return self.owner.__qualname__
        return f"{self.owner.__name__}.{self.name}"

    @property
    def is_builtin(self) -> bool:
        return self.owner is builtins

    def undo(self) -> None:
        if self.owner is sys.modules:
            sys.modules[self.name] = self.old
        elif self.old is _ABSENT:
            delattr(self.owner, self.name)
        else:
            setattr(self.owner, self.name, self.old)


class Snapshot:
    """The attributes of some modules and of their classes, as they were when last accepted."""

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._owners: list[Any] = []
        self._saved: list[dict[str, Any]] = []
        self._functions: list[FunctionType] = []
        self._codes: list[CodeType] = []
        self._views: list[Any] = []
        self._values: list[Any] = []
        package = __name__.partition(".")[0]
        ours = [name for name in sys.modules if name.startswith(f"{package}.")]
        for name in (*_JUDGES.split(), *ours):
            if name in sys.modules:
                self.watch(sys.modules[name])

    def watch(self, module: ModuleType) -> None:
        if sys.modules.get(module.__name__) is module:
            self._modules[module.__name__] = module
        classes = [
            one
            for one in vars(module).values()
            if issubclass(type(one), type) and one.__module__ == module.__name__ != "builtins"
        ]
        for owner in (module, *classes):
            self._owners.append(owner)
            self._saved.append(dict(vars(owner)))
            self._views.append(vars(owner).values())
            self._values += self._saved[-1].values()
            functions = [one for one in self._saved[-1].values() if type(one) is FunctionType]
            self._functions += functions
            self._codes += map(_code, functions)

    def changes(self) -> list[Change]:
        """Returns what has changed. Call `accept` after undoing those that may not stay."""
        found: list[Change] = []
        values = itertools.chain.from_iterable(self._views)
        is_same_size = sum(map(len, self._views)) == len(self._values)
        if not (is_same_size and all(map(operator.is_, values, self._values))):
            for at, owner in enumerate(self._owners):
                if not _are_same(self._views[at], self._saved[at].values()):
                    found += _changes_in(owner, self._saved[at])
            if not found:
                self.accept()
        if list(map(_code, self._functions)) != self._codes:
            found += [
                Change(one, "__code__", code, one.__code__)
                for one, code in zip(self._functions, self._codes, strict=True)
                if one.__code__ is not code
            ]
        found += [
            Change(sys.modules, name, module, sys.modules[name])
            for name, module in self._modules.items()
            if sys.modules.get(name, module) is not module
        ]
        return found

    def accept(self) -> None:
        self._saved = [dict(vars(owner)) for owner in self._owners]
        self._values = list(itertools.chain.from_iterable(self._views))
        self._codes = list(map(_code, self._functions))
        self._modules = {name: sys.modules.get(name, one) for name, one in self._modules.items()}


def _are_same(ones: Any, others: Any) -> bool:
    """Compares by identity, which no value can fake."""
    return len(ones) == len(others) and all(map(operator.is_, ones, others))


def _changes_in(owner: Any, saved: dict[str, Any]) -> Iterator[Change]:
    """Yields the functions, classes and modules that were replaced or hidden. Data may change."""
    for name, new in list(vars(owner).items()):
        old = saved.get(name, _ABSENT)
        if new is old:
            continue
        hidden = old
        if old is _ABSENT:
            bases = inspect.getmro(owner)[1:] if isinstance(owner, type) else [builtins]
            hidden = next((vars(one)[name] for one in bases if name in vars(one)), None)
        if callable(hidden) or type(hidden) in (ModuleType, property, classmethod):
            yield Change(owner, name, old, new)
