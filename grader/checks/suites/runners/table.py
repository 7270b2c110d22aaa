"""The table of runners."""

import functools
import importlib

from grader.checks.suites.runner import SuiteRunner
from grader.spec.tests import Suite

RUNNERS = {
    "pytest": "pytest.Pytest",
    "junit": "junit.Junit",
    "command": "command.Command",
    "ctest": "ctest.CTest",
    "googletest": "googletest.GoogleTest",
    "catch2": "catch2.Catch2",
    "doctest-cpp": "doctest_cpp.DoctestCpp",
}
"""By a suite's `runner`: the module in this folder, and its class. Each is loaded when first used."""


def runner_for(suite: Suite) -> SuiteRunner:
    return _load(suite.runner)


@functools.cache
def _load(name: str) -> SuiteRunner:
    module, _, kind = RUNNERS[name].partition(".")
    runner: SuiteRunner = getattr(importlib.import_module(f"{__package__}.{module}"), kind)()
    return runner
