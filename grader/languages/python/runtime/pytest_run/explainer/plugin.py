"""The plugin that adds to a failed test its call, its two values and a line of the student's."""

import contextlib
import inspect
import traceback
from typing import Any

import pytest

from ...running import FOLDER
from ..errors import describe
from ..owners import OWN_BUILTINS, Owners
from ..plan import RESULT, Fields, Plan, Wrapper
from .assertions import Explanation, explain
from .origins import scope_of
from .spelling import spell

__builtins__ = OWN_BUILTINS

_MAX_SENTENCE = 160
_MAX_NOTE = 2000
_MAX_PARTS = 40
_PLAIN = (int, float, complex, bool, str, bytes, type(None))


class Explainer:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._owners = plan, Owners(FOLDER, plan.course_files)
        self._parameters: dict[str, str] = {}
        self._given: dict[str, Any] = {}
        self._just_described: tuple[Fields, str] | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        """Spells the parameters before the program can change them."""
        given = item.callspec.params if hasattr(item, "callspec") else {}
        self._parameters = {name: spell(value) for name, value in given.items() if _is_small(value)}
        self._given = given

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = yield
        result, self._just_described = item.stash[RESULT], None
        if report.failed and call.excinfo and "problem" not in result:
            result |= describe(call.excinfo.value, self._plan)
            # A test that we cannot read still has the tool's own message.
            with contextlib.suppress(Exception):
                result |= self._explained(call.excinfo.value, item, result)
            self._just_described = result, result["problem"]
        return report

    def pytest_runtest_logreport(self, report: Any) -> None:
        """Says which subtest it was that failed."""
        context = getattr(report, "context", None)
        result, problem = self._just_described or ({}, "")
        # Another plugin may have hidden the message.
        if context and result.get("problem") == problem:
            parts = [context.msg, *(f"{name}={value}" for name, value in context.kwargs.items())]
            if label := ", ".join(filter(None, parts))[:_MAX_SENTENCE]:
                first, newline, rest = result["problem"].partition("\n")
                result["problem"] = f"{first} (Subtest: {label}){newline}{rest}"

    def _explained(self, error: BaseException, item: Any, known: Fields) -> Fields:
        stack = list(traceback.walk_tb(error.__traceback__))
        scope = scope_of(self._owners, stack)
        if scope is None or not scope.path:
            return {}
        frames = [frame for frame, _ in stack]
        below = frames[len(frames) - frames[::-1].index(scope.frame) :]
        # An indirect parameter is what a fixture is given, and not the test.
        parameters = {
            name: text
            for name, text in self._parameters.items()
            if item.funcargs.get(name) is self._given[name]
        }
        found = explain(scope, error, below, parameters)
        fields: Fields = {}
        if found.call or found.actual:
            fields["comparison"] = {
                "call": found.call,
                "actual": found.actual,
                "expected": found.expected,
            }
        if found.note is not None:
            fields["problem"] = f"{_sentence(found)}\n{found.note[:_MAX_NOTE]}".strip()
        raised = describe(error.__context__, self._plan) if error.__context__ else {}
        if place := known.get("place") or raised.get("place") or found.place:
            fields["place"] = place
        # A decorator's frames come before the test's own.
        code = getattr(inspect.unwrap(item.obj), "__code__", None)
        for frame, line in stack:
            if frame.f_code is code and self._owners.is_course_file(frame.f_code.co_filename):
                path = self._owners.path_of(frame.f_code.co_filename)
                start = frame.f_code.co_firstlineno
                return fields | {"test_start": (path, start), "test_end": (path, line)}
        return fields


def _sentence(found: Explanation) -> str:
    subject = found.call if 0 < len(found.call) <= _MAX_SENTENCE // 2 else "Your program"
    sentence = f"{subject} gives {found.actual}; the test expects {found.expected}."
    if len(sentence) <= _MAX_SENTENCE and "\n" not in sentence:
        return sentence
    return f"{subject} does not give what the test expects."


def _is_small(value: Any) -> bool:
    """Says whether a value is plain data of few parts."""
    waiting = [value]
    for _ in range(_MAX_PARTS):
        if not waiting:
            return True
        one = waiting.pop()
        if type(one) in (list, tuple, set, frozenset, dict) and len(one) < _MAX_PARTS:
            waiting += [*one, *one.values()] if type(one) is dict else one
        elif type(one) not in _PLAIN:
            return False
    return False
