"""The plugin that words the failures which are no error or assertion in a test's own code."""

import errno
from typing import Any

import pytest
from _pytest.doctest import MultipleDoctestFailures

from ..running import FOLDER
from .errors import describe
from .plan import RESULT, Fields, Plan, Wrapper

LIST_PLUGINS = 'If a plugin of pytest gives that, list it under "build.packages".'


class SpecialFailures:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = yield
        if call.excinfo and "problem" not in item.stash[RESULT]:
            item.stash[RESULT] |= self._described(call.excinfo.value)
        return report

    def _described(self, error: BaseException) -> Fields:
        if isinstance(error, pytest.FixtureLookupError):
            return _undecided(f'A test needs the fixture "{error.argname}", which is not there.')
        if isinstance(error, pytest.fail.Exception) and "not natively supported" in str(error):
            return _undecided("A test is async, and nothing runs such tests.")
        if isinstance(error, OSError) and error.errno == errno.EFBIG:
            why = "The program printed without stopping, or wrote too large a file."
            return describe(error, self._plan) | {"problem": why}
        first = error.failures[0] if isinstance(error, MultipleDoctestFailures) else error
        return self._of_doctest(first) if type(first).__module__ == "doctest" else {}

    def _of_doctest(self, failure: Any) -> Fields:
        example, test = failure.example, failure.test
        if hasattr(failure, "exc_info"):
            fields = describe(failure.exc_info[1], self._plan)
        else:
            call, actual = example.source.strip(), failure.got.strip() or "nothing"
            expected = example.want.strip() or "nothing"
            fields = {
                "problem": f"{call} gives {actual}; the test expects {expected}.",
                "comparison": {"call": call, "actual": actual, "expected": expected},
            }
        line = (test.filename.removeprefix(FOLDER), (test.lineno or 0) + example.lineno + 1)
        return fields | {"test_start": line, "test_end": line}


def _undecided(why: str) -> Fields:
    return {"problem": why, "undecided": f"{why} {LIST_PLUGINS}"}
