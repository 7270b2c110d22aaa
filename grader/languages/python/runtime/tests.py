"""Runs pytest on a course's tests, and tells the grader what comes of each."""

import contextlib
import fnmatch
import importlib
import io
import json
import os
import re
import sys
import unittest  # noqa: F401 Before a program's files can stand in its place.
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from .explainer import Explainer
from .gradescope import Gradescope
from .guard import Guard
from .missing_names import MissingNames
from .running import FOLDER, Program
from .stand_in import StandIns
from .suite_errors import describe
from .suite_plan import LISTED, RESULT, Channel, Fields, Plan

PLUGINS: list[Callable[[Plan], object]] = [Gradescope, MissingNames, StandIns, Explainer, Guard]
"""Our plugins besides `Reporter`. They tell the grader things through `LISTED` and `RESULT`."""

_RECURSION_LIMIT = 1000
_HOLDS_TESTS = re.compile(rb"(?m)\bdef +test|\bTestCase\b|^\s*>>> ")

Wrapper = Generator[None, Any, Any]


def suite_runner(plan_file: str) -> Program:
    plan = Plan(**json.loads(Path(plan_file).read_bytes()))
    Path(plan_file).unlink()
    for name in importlib.import_module("_pytest.config").default_plugins:
        importlib.import_module(f"_pytest.{name}")
    return lambda: _run_pytest(plan)


def _run_pytest(plan: Plan) -> None:
    channel = Channel(plan.key)
    sys.stdin = sys.__stdin__
    sys.setrecursionlimit(_RECURSION_LIMIT)
    if Path("src").is_dir():  # As if the project were installed.
        sys.path.insert(1, f"{FOLDER}src")
    flags = ["-c", plan.config or os.devnull, "--rootdir=.", "--confcutdir=."]
    flags += ["--continue-on-collection-errors", "--maxfail=0", "--color=no", "--tb=no"]
    reporter = Reporter(plan, channel)
    plugins = [reporter, *(make(plan) for make in PLUGINS)]
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        status = pytest.main(
            [*flags, *(one for one in plan.listed if one.endswith(".py"))], plugins
        )
    if not reporter.has_finished:
        channel.tell("error", errors.getvalue().replace(FOLDER, "").strip() or repr(status))
    channel.tell("done")


class Reporter:
    def __init__(self, plan: Plan, channel: Channel) -> None:
        self._plan, self._channel = plan, channel
        self.has_finished = False

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        """Tells of a conftest.py that fails, as it may when it imports the program."""
        self._channel.tell("loading", "")
        try:
            return (yield)
        except Exception as error:
            if not isinstance(error, pytest.UsageError):
                self._tell_broken("", error.__cause__ or error)
                self.has_finished = True
            raise

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        plan, config = self._plan, session.config
        if plan.wanted is not None:
            config.args[:] = dict.fromkeys(one.partition("::")[0] for one in plan.wanted)
        elif plan.listed:
            config.args[:] = [one for one in plan.listed if _holds_tests(Path(one), config)]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        is_foreign = collection_path.is_file() and not self._plan.is_course_file(
            str(collection_path)
        )
        return is_foreign or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        if not isinstance(collector, pytest.File):
            return None
        if _scope(collector) in self._plan.broken:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        self._channel.start_turn("loading", _scope(collector))
        return None

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            is_wrapped = isinstance(error, node.CollectError) and error.__cause__
            self._tell_broken(_scope(node), error.__cause__ if is_wrapped else error)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        self._channel.tell("loading", "")
        for item in items:
            item.stash[LISTED] = _listed(item)
        yield
        plan = self._plan
        if plan.wanted is None:
            self._channel.tell("found", [item.stash[LISTED] for item in items])
        wanted = {item.nodeid for item in items} if plan.wanted is None else set(plan.wanted)
        wanted -= set(plan.finished)
        items[:] = [item for item in items if item.nodeid in wanted and not plan.is_listing]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self._channel.start_turn("next", item.nodeid)
        item.stash[RESULT] = {}
        done = yield
        self._channel.tell("result", {**item.stash[RESULT], "id": item.nodeid})
        return done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_call(self) -> Wrapper:
        """Makes a failure of what would end the whole session."""
        try:
            return (yield)
        except (KeyboardInterrupt, pytest.exit.Exception) as error:
            why = f"{type(error).__name__} was raised, and nothing caught it."
            raise pytest.fail.Exception(why).with_traceback(error.__traceback__) from None

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = yield
        result = item.stash[RESULT]
        has_failed = report.failed or (report.skipped and not hasattr(report, "wasxfail"))
        if has_failed and "problem" not in result:
            error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
            result |= describe(error, self._plan)
        return report

    def pytest_sessionfinish(self) -> None:
        self.has_finished = True

    def _tell_broken(self, scope: str, error: BaseException) -> None:
        self._channel.tell("broken", {**describe(error, self._plan), "id": scope})


def _holds_tests(path: Path, config: Any) -> bool:
    if path.name in ("conftest.py", "__init__.py") or path.suffix not in (".py", ".txt", ".rst"):
        return False
    is_named_so = any(fnmatch.fnmatch(path.name, one) for one in config.getini("python_files"))
    return is_named_so or bool(_HOLDS_TESTS.search(path.read_bytes()))


def _scope(collector: Any) -> str:
    """Returns how the ids of a collector's tests start."""
    if isinstance(collector, pytest.File | pytest.Class):
        return f"{collector.nodeid}::"
    return f"{collector.nodeid}/" if collector.nodeid not in ("", ".") else ""


def _listed(item: Any) -> Fields:
    file, _, inside = item.nodeid.partition("::")
    function, bracket, row = inside.partition("[")
    parts = function.split("::")
    aliases = [*parts, ".".join(parts), parts[-1] + bracket + row, file, Path(file).name]
    aliases += ["::".join([file, *parts[: at + 1]]) for at in range(len(parts))]
    name = ".".join(parts) + bracket + row
    return {"id": item.nodeid, "name": name or Path(file).name, "aliases": aliases}
