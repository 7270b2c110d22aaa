"""Gathers the reasons why a test that passed may earn nothing, whatever runs the test.

What the program changes while it is imported is put back, so the tests judge it as they should. What
cannot be put back in time fails the test if the program surely did it, and otherwise leaves the test
to the instructor.
"""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

from ..owners import OWN_BUILTINS, Owners, definition_of
from .course_code import ProjectFinder
from .tampering import Change, Snapshot
from .wildcards import ComparisonWatcher, Wildcard

__builtins__ = OWN_BUILTINS

Fields = dict[str, Any]

_INPUT_AND_OUTPUT = ("print", "input", "open", "_")
"""Built-ins that decide no comparison, and that a program and a test may both want to replace."""


class Guard:
    def __init__(self, owners: Owners, watcher: type[ComparisonWatcher]) -> None:
        self._owners = owners
        self._watcher = watcher(owners, self._found_wildcard, self._found_replaced)
        self._objections: list[Fields] = []
        self._doubts: list[str] = []
        """These hold for every test from now on."""
        self._imports_under_way = 0

    def start(self) -> None:
        """Starts to watch. No code of the course's or the student's may have run yet."""
        # It is slow to load, and must be loaded before the program.
        if "mock" in self._owners.course_words:
            importlib.import_module("unittest.mock")
        self._snapshot = Snapshot()
        sys.meta_path.insert(0, ProjectFinder(self._owners, self._watcher, self))

    @contextlib.contextmanager
    def importing_program(self) -> Iterator[None]:
        if not self._imports_under_way:
            self._review_changes()
        self._imports_under_way += 1
        try:
            yield
        finally:
            self._imports_under_way -= 1
            if not self._imports_under_way:
                self._undo_changes()

    def course_module_loaded(self, module: ModuleType) -> None:
        # `from program import *` may have brought a stand-in for the test's own tools.
        for name in ("pytest", "unittest"):
            if self._owners.is_students(vars(module).get(name)):
                self._doubts.append(f"The program gives the tests a `{name}` of its own.")
        self._snapshot.watch(module)

    def library_shadowed(self, name: str, path: str) -> None:
        """Does nothing, for runners that do not know which modules the student is to write."""

    def _undo_changes(self) -> None:
        """Undoes what the program has changed. It keeps its own built-ins for itself."""
        changes = self._snapshot.changes()
        for change in changes:
            if self._owners.is_courses(change.new) or _is_harmless(change):
                continue
            change.undo()
            if change.is_builtin:
                for module in list(sys.modules.values()):
                    if self._owners.is_students(module):
                        _give_privately(vars(module), change.name, change.new)
        if changes:
            self._snapshot.accept()

    def _review_changes(self) -> None:
        """Objects to what the program has changed while the course's code was running too."""
        changes = self._snapshot.changes()
        for change in (one for one in changes if not _is_harmless(one)):
            if self._is_programs(change.new) and not self._is_courses_choice(change):
                change.undo()
                if change.is_builtin:  # A program may have a reason of its own for this.
                    self._doubt(
                        f"The program replaces `{change.name}`, which the tests may rely on."
                    )
                else:
                    self._found_replaced(change.title, change.new)
            elif self._may_be_programs(change):
                change.undo()
                self._doubt(f"`{change.title}` was replaced, perhaps by the program.")
        if changes:
            self._snapshot.accept()

    def _is_programs(self, value: object) -> bool:
        if isinstance(value, CodeType):
            return self._owners.is_student_file(value.co_filename)
        return self._owners.is_students(value)

    def _is_courses_choice(self, change: Change) -> bool:
        """Says whether it is the course's code that can have put a student's value in a place."""
        if isinstance(change.new, CodeType) or change.name.startswith("test"):
            return False
        if isinstance(change.owner, ModuleType) and self._owners.is_courses(change.owner):
            return change.name not in self._owners.student_sets
        return change.name in self._owners.course_sets

    def _may_be_programs(self, change: Change) -> bool:
        """Says whether a library's function or a mock is in a place that only the program sets."""
        owners = self._owners
        if owners.is_courses(change.new) or change.name in owners.course_sets:
            return False
        return change.name in owners.student_sets

    def _found_replaced(self, name: str, new: object) -> None:
        why = f"Your program replaces `{name}`, which is part of the tests, so this earns nothing."
        self._objections.append({"problem": why, "place": definition_of(self._owners, new)})

    def _found_wildcard(self, found: Wildcard) -> None:
        name, code = found.kind.__name__, found.frame.f_code
        is_students = self._owners.is_students(found.kind)
        if is_students and name in self._owners.course_words:
            self._doubt(
                f"A test passes only as far as the program's `{name}` says so, "
                "and that also matches values that it should not."
            )
            return
        path, line = self._owners.line_of(found.frame)
        methods = (definition_of(self._owners, one) for one in vars(found.kind).values())
        self._objections.append(
            {
                "problem": f"Your program gives a value of type {name} that matches wrong answers "
                "as well as the right one, so this earns nothing.",
                "place": definition_of(self._owners, found.kind.__eq__)
                or next(filter(None, methods), None),
                "test_start": (path, code.co_firstlineno),
                "test_end": (path, line),
            }
        )

    def _doubt(self, why: str) -> None:
        self._objections.append({"undecided": why})

    def _end_test(self) -> None:
        self._review_changes()
        if self._owners.is_students(sys.gettrace()):
            sys.settrace(None)
            self._doubt("The program traces the tests, and so could steer them.")

    def _judge(self, result: Fields, has_failed: bool) -> None:
        """Withholds the points of a test that would otherwise earn some."""
        found = [*self._objections, *({"undecided": one} for one in self._doubts)]
        self._objections = []
        has_failed = has_failed or "problem" in result
        if found and (result.get("score") or not has_failed):
            result.pop("score", None)
            result |= next((one for one in found if "problem" in one), found[0])


def _give_privately(scope: dict[str, Any], name: str, value: object) -> None:
    """Gives a module a global that `import *` does not pass on."""
    scope.setdefault("__all__", [one for one in scope if not one.startswith("_")])
    scope.setdefault(name, value)


def _is_harmless(change: Change) -> bool:
    return change.is_builtin and change.name in _INPUT_AND_OUTPUT
