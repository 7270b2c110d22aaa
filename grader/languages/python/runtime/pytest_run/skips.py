"""Finds the tests that a course has disabled for every student.

A skip that may depend on the student's work is left out while the tests are listed. So its test
counts, and earns nothing where it is skipped. `skip_causes` then tells whose doing that was.
"""

import ast
import inspect
import sys
import traceback
import types
import unittest
from collections.abc import Iterator
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from .conditions import Conditions, called_name, course_file
from .plan import LISTED, Plan
from .skip_causes import reads_program_at

_SKIPS = ("skip", "skipTest", "xfail", "SkipTest")
_SET_UPS = ("setUpClass", "setup_class", "setUp", "setup_method")
_PLAIN = (int, float, str, bytes, bool, type(None))
_NO_ROWS = "got empty parameter set"


class Skips:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._conditions = plan, Conditions(plan)
        # Where the student's work decides that a test may fail, it has to pass.
        self._leave_out_marks(("skip", "skipif", "xfail") if plan.is_listing else ("xfail",))
        self._watch_decorators()
        if plan.run_disabled:
            vars(unittest)["skip"] = _without_effect

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if self._plan.run_disabled:
            for node in {node for item in items for node in item.listchain()}:
                node.own_markers = [one for one in node.own_markers if one.name != "skip"]
        if self._plan.wanted is None:
            for item in items:
                item.stash[LISTED]["is_disabled"] = self._is_disabled(item)
            # With `run_disabled`, what is still disabled cannot run here.
            if self._plan.run_disabled or not self._plan.is_listing:
                items[:] = [item for item in items if not item.stash[LISTED]["is_disabled"]]

    def _leave_out_marks(self, names: tuple[str, ...]) -> None:
        with_args, add_marker = pytest.MarkDecorator.with_args, pytest.Item.add_marker

        def fixed_with_args(mark: Any, *arguments: Any, **named: Any) -> Any:
            if mark.name in names and not self._is_caller_fixed():
                return pytest.mark.filterwarnings  # With no arguments, it does nothing.
            # pytest words the reason itself for a condition that is written as text.
            if mark.name == "skipif" and arguments and arguments[0] is not False:
                self._note_reason(named.get("reason", f"condition: {arguments[0]}"))
            return with_args(mark, *arguments, **named)

        def add_fixed_marker(item: Any, marker: Any, append: bool = True) -> None:
            if getattr(marker, "name", marker) not in names or self._is_caller_fixed():
                add_marker(item, marker, append)

        pytest.MarkDecorator.with_args = fixed_with_args  # type: ignore[method-assign, assignment]
        pytest.Item.add_marker = add_fixed_marker  # type: ignore[method-assign, assignment]

    def _watch_decorators(self) -> None:
        skip = unittest.skip

        def fixed_skip(reason: Any) -> Any:
            if self._plan.is_listing and not self._is_caller_fixed():
                return _without_effect(reason)
            self._note_reason(reason)
            return skip(reason)

        vars(unittest)["skip"] = vars(unittest.case)["skip"] = fixed_skip

    def _note_reason(self, reason: Any) -> None:
        """Notes whether a decorator's condition reads the program, since its skip has no traceback."""
        plan, text = self._plan, str(reason)
        for frame, line in traceback.walk_stack(sys._getframe()):  # noqa: SLF001
            if plan.is_course_file(path := frame.f_code.co_filename):
                are_others_so = plan.skip_reasons.get(text, True)
                plan.skip_reasons[text] = are_others_so and reads_program_at(path, line, plan)
                return

    def _is_caller_fixed(self) -> bool:
        for frame, line in traceback.walk_stack(sys._getframe()):  # noqa: SLF001
            path = frame.f_code.co_filename
            if self._plan.is_student_file(path):
                return False
            if self._plan.is_course_file(path) and not self._conditions.is_fixed_at(path, line):
                return False
        return True

    def _is_disabled(self, item: Any) -> bool:
        if skip := evaluate_skip_marks(item):
            return not (skip.reason.startswith(_NO_ROWS) and self._plan.has_stand_ins)
        # A test that may fail and may pass says nothing about a program.
        if (xfail := evaluate_xfail_marks(item)) and not (
            xfail.run and (xfail.strict or xfail.raises)
        ):
            return True
        owners = (getattr(item, "function", None), getattr(item, "cls", None))
        if any(getattr(one, "__unittest_skip__", False) for one in owners):
            return True
        row = getattr(getattr(item, "callspec", None), "params", {})
        known: dict[str, Any] = {
            name: value for name, value in row.items() if isinstance(value, _PLAIN)
        }
        known |= dict.fromkeys(("config", "pytestconfig"), item.config)
        known["request"] = types.SimpleNamespace(config=item.config)
        return any(self._always_skips(one, known) for one in _functions_of(item))

    def _always_skips(self, function: Any, known: dict[str, Any]) -> bool:
        """Says whether a function of the course's skips the test, whatever the program does."""
        function = inspect.unwrap(getattr(function, "__func__", function))
        code = getattr(function, "__code__", None)
        if code is None or not self._plan.is_course_file(code.co_filename):
            return False
        if code.co_filename.endswith(".py") and not set(code.co_names).isdisjoint(_SKIPS):
            for node in ast.walk(course_file(code.co_filename).tree):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    first = min(one.lineno for one in (node, *node.decorator_list))
                    if first == code.co_firstlineno:
                        given = {name: known[name] for name in code.co_varnames if name in known}
                        return self._reaches_skip(node.body, function, given)
        return False

    def _reaches_skip(self, body: list[ast.stmt], function: Any, known: dict[str, Any]) -> bool:
        file = course_file(function.__code__.co_filename)
        for statement in body:
            if isinstance(statement, ast.If) and self._conditions.is_fixed(
                statement.test, file, known
            ):
                try:
                    test = compile(ast.Expression(statement.test), file.path, "eval")
                    holds = eval(test, {**function.__globals__, **known})
                except Exception:  # It needs a local variable.
                    return False
                if self._reaches_skip(
                    statement.body if holds else statement.orelse, function, known
                ):
                    return True
            elif isinstance(statement, ast.Expr | ast.Raise):
                action = statement.value if isinstance(statement, ast.Expr) else statement.exc
                if _is_skip(action):
                    return True
            if any(isinstance(one, ast.Return | ast.Yield) for one in ast.walk(statement)):
                return False
        return False


def _is_skip(action: ast.expr | None) -> bool:
    """Says whether an expression skips a test. A program may have a `skip` of its own."""
    if called_name(action) in ("skipTest", "SkipTest"):
        return True
    return isinstance(action, ast.Call) and ast.unparse(action.func) in (
        "pytest.skip",
        "pytest.xfail",
    )


def _without_effect(reason: Any) -> Any:
    """Stands for `unittest.skip`, which may be given a test in place of a reason."""
    return reason if callable(reason) else lambda test: test


def _functions_of(item: Any) -> Iterator[Any]:
    """Yields a test's function, and those that are run before it."""
    yield getattr(item, "function", None)
    yield from (getattr(getattr(item, "cls", None), name, None) for name in _SET_UPS)
    fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    yield from (definitions[-1].func for definitions in fixtures.values() if definitions)
