"""Gives doctests and cells the guard that pytest's tests have. Their code lies in no file."""

import ast
from collections.abc import Collection, Mapping
from pathlib import Path
from types import FrameType
from typing import Any

from ..pytest_run.guard.course_code import WATCHER, watched
from ..pytest_run.guard.objections import Guard
from ..pytest_run.guard.wildcards import ComparisonWatcher
from ..pytest_run.owners import Owners, code_of
from ..running import FOLDER
from .shared import Fields

EXAMPLES = "<doctest>"
"""Stands for the names under which doctest compiles examples."""


def with_watcher(tree: ast.AST) -> Any:
    """Returns the course's code with its comparisons watched."""
    return watched(tree, [one for one in ast.walk(tree) if isinstance(one, ast.Assert)])


class _Owners(Owners):
    """Also knows the `texts` of cells and examples, by the names under which they are compiled."""

    def __init__(self, own: Collection[str], texts: Mapping[str, str]) -> None:
        files = (str(one.relative_to(FOLDER)) for one in Path(FOLDER).rglob("*.py"))
        super().__init__(FOLDER, {*files, *texts} - {*own})
        self._texts = texts
        self.student_files = [*own]

    def _path_of(self, file: object) -> str:
        if isinstance(file, str) and file.startswith("<doctest "):
            return EXAMPLES
        return str(file) if file in self._texts else super()._path_of(file)

    def text_of(self, path: str) -> str:
        return self._texts.get(path) or super().text_of(path)

    def home_of(self, value: object) -> str:
        """Tells a class by its methods, as the course's and the student's share one module."""
        kind = value if issubclass(type(value), type) else type(value)
        codes = (code_of(one) for base in kind.__mro__ for one in vars(base).values())  # type: ignore[attr-defined]
        files = (code.co_filename for code in codes if code and self.path_of(code.co_filename))
        return next(files, "") or super().home_of(value)


class _Watcher(ComparisonWatcher):
    def _is_from_program(self, matcher: type, frame: FrameType, side: int) -> bool:
        """Says yes unless the course's code names the matcher's module, as to take `mock.ANY`."""
        return matcher.__module__.rpartition(".")[2] not in self._owners.course_words


class TurnGuard(Guard):
    """`own` names the student's files and cells. Make it before any of those runs."""

    def __init__(self, own: Collection[str], texts: Mapping[str, str]) -> None:
        super().__init__(_Owners(own, texts), _Watcher)
        self._assertions: Fields = {}
        self.scope = {WATCHER: self._watcher}
        """What code from `with_watcher` needs among its globals."""
        self.start()

    def keep_assertions(self, scope: Fields) -> None:
        """Notes the `assert...` functions that the course's cell has just defined or imported."""
        found = (
            (name, one)
            for name, one in scope.items()
            if name.startswith("assert") and callable(one)
        )
        self._assertions.update(one for one in found if not self._owners.is_students(one[1]))

    def restore_assertions(self, scope: Fields) -> None:
        scope.update(self._assertions)

    def start_test(self) -> None:
        self._objections = []
        self._watcher.start_test()

    def objection(self) -> Fields:
        """Returns why the test that has just passed earns nothing; empty if it earns its points."""
        self._end_test()
        result = Fields()
        self._judge(result, has_failed=False)
        return {name: one for name, one in result.items() if not name.startswith("test_")}
