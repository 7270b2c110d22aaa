"""The table of runners."""

import functools
import importlib

from grader.checks.suites.runner import SuiteRunner
from grader.languages import languages_of
from grader.spec.model import Spec
from grader.spec.tests import Suite

RUNNERS = {
    "pytest": "pytest.runner.Pytest",
    "junit": "junit.runner.Junit",
    "doctest": "doctest_python.Doctest",
    "nbgrader": "nbgrader.Nbgrader",
    "command": "command.Command",
    "ctest": "cpp.ctest.CTest",
    "googletest": "cpp.googletest.GoogleTest",
    "catch2": "cpp.catch2.Catch2",
    "doctest-cpp": "cpp.doctest_cpp.DoctestCpp",
    "check50": "check50.runner.Check50",
}
"""By a suite's `runner`: the module under this folder, and its class. Each is loaded when first used."""


def runner_for(suite: Suite) -> SuiteRunner:
    return _load(suite.runner)


def can_test(suite: Suite, language_runner: str, spec: Spec) -> bool:
    """Says whether a suite tests a program in a language that has this `test_runner`.

    Where no student writes Python, pytest's tests start the program that a project builds.
    """
    if suite.runner == "pytest" and not takes_python(spec):
        return bool(spec.workspace or suite.setup)
    return runner_for(suite).takes(language_runner)


def takes_python(spec: Spec) -> bool:
    """Says whether a student may write the program in Python."""
    return any(one.test_runner == "pytest" for one in languages_of(spec))


@functools.cache
def _load(name: str) -> SuiteRunner:
    module, _, kind = RUNNERS[name].rpartition(".")
    runner: SuiteRunner = getattr(importlib.import_module(f"{__package__}.{module}"), kind)()
    return runner
