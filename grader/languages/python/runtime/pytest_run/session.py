"""Runs pytest on a course's tests, and tells the grader what comes of each.

`Collection` tells which tests there are. `Reporter` then runs each in a turn of its own. The other
plugins never talk to the grader: they put fields in a test's stash, which those two send.
"""

import builtins
import contextlib
import gc
import importlib
import io
import json
import os
import signal
import sys
import unittest  # noqa: F401 Before a program's files can stand in its place.
from collections.abc import Callable
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

import pytest

from ..channel import Channel
from ..running import FOLDER, Program
from .collection import Collection
from .errors import describe
from .explainer.plugin import Explainer
from .gradescope import Gradescope
from .guard.plugin import PytestGuard
from .missing_names import MissingNames
from .plan import RESULT, Fields, Plan, Wrapper
from .skips import Skips
from .special_failures import LIST_PLUGINS, SpecialFailures
from .stand_in import StandIns
from .unloadable import skipped

PLUGINS: list[Callable[[Plan], object]] = [
    Gradescope,
    MissingNames,
    Skips,
    StandIns,
    SpecialFailures,
    Explainer,
    PytestGuard,
]
"""Those that tell the grader things through `LISTED` and `RESULT`."""

_RECURSION_LIMIT = 1000
_INPUT = builtins.input


def suite_runner(plan_file: str) -> Program:
    plan = Plan(**json.loads(Path(plan_file).read_bytes()))
    Path(plan_file).unlink()
    for name in importlib.import_module("_pytest.config").default_plugins:
        importlib.import_module(f"_pytest.{name}")
    return lambda: _run_pytest(plan)


def _run_pytest(plan: Plan) -> None:
    channel = Channel(plan.key)
    _prepare_process()
    for folder in plan.folders:
        with contextlib.suppress(OSError):  # One of the course's files may have that name.
            Path(folder).mkdir(exist_ok=True)
    flags = ["-c", plan.config or os.devnull, "--rootdir=.", "--confcutdir=."]
    flags += ["--continue-on-collection-errors", "--maxfail=0", "--color=no", "--tb=no"]
    files = [one for one in plan.listed if one.endswith(".py")]
    plugins = [Collection(plan, channel), Reporter(plan, channel), *(one(plan) for one in PLUGINS)]
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        status = pytest.main([*flags, *files], plugins)
    said = errors.getvalue().replace(FOLDER, "").strip()
    if unknown := said.partition("unrecognized arguments: ")[2].partition("\n")[0]:
        said = f"pytest has no option {unknown}. {LIST_PLUGINS}"
    channel.tell("error", said or repr(status))


def _prepare_process() -> None:
    """Undoes what the runtime does for games, and readies the programs that a test may start."""
    sys.stdin, builtins.input = sys.__stdin__, _INPUT
    sys.setrecursionlimit(_RECURSION_LIMIT)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    temporary = os.environ["TMPDIR"]
    os.environ.update(HOME=temporary, USER="student")
    os.environ["PATH"] = f"{temporary}/bin:{os.environ['PATH']}"
    if Path("__init__.py").is_file():
        sys.meta_path.append(ProjectAsPackage())
    if Path("src").is_dir():  # As if the project were installed.
        sys.path.insert(1, f"{FOLDER}src")
        os.environ["PYTHONPATH"] += f":{FOLDER}src"


class ProjectAsPackage:
    """Finds the project's own folder as a package, though the sandbox hides the one above it."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        is_project = name == Path(FOLDER).name
        return spec_from_file_location(name, f"{FOLDER}__init__.py") if is_project else None


class Reporter:
    """Runs each test in a turn of its own, and tells its result."""

    def __init__(self, plan: Plan, channel: Channel) -> None:
        self._plan, self._channel = plan, channel
        self._album = None
        if plan.keeps_pictures:
            from ..drawing.pictures import open_album

            self._album = open_album()

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        """Collects garbage again, now that pytest has started, but never looks at what that made."""
        gc.freeze()
        gc.enable()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Wrapper:
        """Keeps the tests in this process, though the course's settings ask for workers."""
        if hasattr(config.option, "numprocesses"):
            config.option.numprocesses = 0
        return (yield)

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
        if self._album and call.when == "call":
            result["drawn"] = self._album.of_test()
        if "problem" not in result and not _is_as_marked(item, call, report):
            result |= self._failure(call, report)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, exitstatus: int) -> Wrapper:
        """Lets the grader end the process, since pytest's summary is for nobody."""
        if exitstatus not in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
            if exitstatus == pytest.ExitCode.INTERRUPTED:
                os._exit(0)  # The rest are run by a new start.
            self._channel.start_turn("done")
        elif not self._plan.is_listing:
            os._exit(0)
        return (yield)

    def _failure(self, call: Any, report: Any) -> Fields:
        error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
        fields = describe(error, self._plan)
        return fields | skipped(error, self._plan) if report.skipped else fields


def _is_as_marked(item: Any, call: Any, report: Any) -> bool:
    """Says whether a test has passed, or failed where the course has marked that it must."""
    if not (report.skipped and hasattr(report, "wasxfail")):
        return bool(report.passed)
    owners = (getattr(item, "function", None), getattr(item, "cls", None))
    if any(getattr(one, "__unittest_expecting_failure__", False) for one in owners):
        return True
    return not call.excinfo.errisinstance(pytest.xfail.Exception)
