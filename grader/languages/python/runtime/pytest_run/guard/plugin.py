"""The plugin by which points are earned only by a test that ran, and passed on its own terms."""

import sys
import traceback
import unittest.case
from typing import Any

import pytest

from ...running import FOLDER
from ..errors import describe
from ..owners import OWN_BUILTINS, Owners
from ..plan import RESULT, Plan, Wrapper
from .objections import Guard
from .wildcards import ComparisonWatcher

__builtins__ = OWN_BUILTINS


class PytestGuard(Guard):
    def __init__(self, plan: Plan) -> None:
        super().__init__(Owners(FOLDER, plan.course_files), ComparisonWatcher)
        self._plan = plan
        self._made_by_program: set[str] = set()
        """Tests that the course has wrapped in a decorator of the student's."""

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        self._note_early_stops()
        self.start()
        return (yield)

    def _note_early_stops(self) -> None:
        """Notes two exceptions when the program makes them, since unittest swallows them."""

        def noting(error: BaseException, *arguments: object) -> None:
            Exception.__init__(error, *arguments)
            frame = sys._getframe(1)  # noqa: SLF001
            if self._owners.is_student_file(frame.f_code.co_filename):
                why = "Your program cuts the test short, and so it earns nothing."
                self._objections.append({"problem": why, "place": self._owners.line_of(frame)})

        for kind in (unittest.SkipTest, vars(unittest.case).get("_ShouldStop")):
            if kind:
                kind.__init__ = noting  # type: ignore[method-assign]

    def library_shadowed(self, name: str, path: str) -> None:
        if not self._plan.expects_module(name):
            self._doubts.append(
                f"The tests import the student's {path} in place of the library of that name. "
                'If they are meant to, name it in "file" or "workspace.submitted".'
            )

    def pytest_plugin_registered(self, plugin: object, manager: Any) -> None:
        """Takes away the hooks of a plugin that is the student's."""
        if self._owners.is_students(plugin) and manager.get_name(plugin):
            manager.unregister(plugin)

    def pytest_collection_finish(self, session: Any) -> None:
        self._made_by_program = {one.nodeid for one in session.items if self._runs_program(one)}
        self._review_changes()

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Wrapper:
        self._watcher.start_test()
        if self._runs_program(item) and item.nodeid not in self._made_by_program:
            self._found_replaced(item.name, item.obj)
        try:
            return (yield)
        finally:
            self._end_test()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = yield
        result, error = item.stash[RESULT], call.excinfo.value if call.excinfo else None
        if isinstance(error, pytest.xfail.Exception) and self._is_raised_in_project(error):
            why = "It was given up with `pytest.xfail`, and so earns nothing."
            self._objections.append(describe(error, self._plan) | {"problem": why})
        if call.when == "teardown":
            self._judge(result, has_failed=report.failed)
        return report

    def _runs_program(self, item: Any) -> bool:
        """Says whether a test's function is itself the student's."""
        return self._owners.is_students(getattr(item, "obj", None))

    def _is_raised_in_project(self, error: BaseException) -> bool:
        frames = traceback.walk_tb(error.__traceback__)
        return any(self._owners.path_of(frame.f_code.co_filename) for frame, _ in frames)
