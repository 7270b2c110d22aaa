"""Runs a suite with pytest, as languages/suites.py describes."""

import builtins
import fnmatch
import json
import os
import re
import sys
import unittest  # noqa: F401 Before a program's files can stand in its place.
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from .calls import MARK
from .running import FOLDER, Program

_MAX_MESSAGE = 2000
_GUARD = 'Put the code outside its functions under `if __name__ == "__main__":`.'


def suite_runner(setting: str) -> Program:
    options, first = json.loads(setting), int(sys.argv.pop())
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    flags = [
        "-p",
        "no:cacheprovider",
        "-p",
        "no:terminal",
        "--rootdir=.",
        "--confcutdir=.",
        "--continue-on-collection-errors",
    ]
    flags += ["-c", options["config"] or os.devnull, "-o", "addopts="]
    plugin = Reporter(options, first)

    def run_tests() -> None:
        status = pytest.main([*flags, *options["tests"]], [plugin])
        if not plugin.has_reached_the_program:
            raise RuntimeError(f"pytest ended with {status!r}")

    return run_tests


class Missing:
    """Stands for a name that the tests import and the program lacks, so that other tests can run."""

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        self()

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        pytest.fail(self._problem)  # No `except Exception` takes this for a right refusal.

    __eq__ = __ne__ = __bool__ = __iter__ = __len__ = __getitem__ = __call__
    __hash__ = object.__hash__


class Reporter:
    def __init__(self, options: dict[str, Any], first: int) -> None:
        self._options, self._first = options, first
        # Before pytest captures them.
        self._keyboard, self._screen = os.dup(0), os.dup(1)
        self._import, self._missing = builtins.__import__, dict[str, str]()
        self._failures: list[tuple[str, str, int]] = []
        self.has_reached_the_program = False

    def _tell(self, *event: object) -> None:
        data = f"{MARK}{json.dumps(event)}\n".encode()
        while data:
            data = data[os.write(self._screen, data) :]

    def _is_own(self, file: str) -> bool:
        return file.startswith(FOLDER) and file.removeprefix(FOLDER) not in self._options["files"]

    def _lenient_import(
        self, name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        try:
            module = self._import(name, scope, local, fromlist, level)
        except SystemExit:
            raise ImportError(f"{name}.py ends as soon as it is imported. {_GUARD}") from None
        except OSError as error:
            if "reading from stdin" not in str(error):
                raise
            raise ImportError(
                f"{name}.py reads input as soon as it is imported. {_GUARD}"
            ) from None
        importer = (scope or {}).get("__file__") or ""
        if importer.removeprefix(FOLDER) not in self._options["files"] or not self._is_own(
            getattr(module, "__file__", None) or ""
        ):
            return module
        lacking = [one for one in fromlist or () if one != "*" and not hasattr(module, one)]
        self._missing |= {one: f"There is no `{one}` in {name}.py." for one in lacking}
        stand_in = type(sys)(name)
        vars(stand_in).update(vars(module), **{one: Missing(self._missing[one]) for one in lacking})
        return stand_in if lacking else module

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Any:
        """A conftest.py may import the program, and fail by the program's fault."""
        self._tell("loading")
        try:
            return (yield)
        except Exception as error:
            cause = error.__cause__ or error
            why, file, line = self._describe(cause)
            if isinstance(cause, ImportError) or (file and self._is_own(FOLDER + file)):
                self.has_reached_the_program = True
                absent = cause.name if isinstance(cause, ModuleNotFoundError) else ""
                self._tell("broken", "", why, file, line, absent or "")
            raise

    def pytest_sessionstart(self) -> None:
        self.has_reached_the_program = True
        builtins.__import__ = self._lenient_import  # type: ignore[assignment]

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        builtins.__import__ = self._import
        patterns = self._options["select"] or ["*"]
        items[:] = [one for one in items if _is_named(one, patterns) and self._is_enabled(one)]
        self._tell("found", [_name(one) for one in items])
        del items[: self._first]

    def _is_enabled(self, item: Any) -> bool:
        """A skip that waits for the run could be the program's doing, and so earns nothing."""
        owners = (getattr(item, "function", None), getattr(item, "cls", None))
        marked: list[Any] = [one for one in owners if getattr(one, "__unittest_skip__", False)]
        if not self._options["run_disabled"]:
            skips = (one for one in item.iter_markers("skipif") if one.args[:1] == (True,))
            return not (marked or item.get_closest_marker("skip") or any(skips))
        for node in item.listchain():
            node.own_markers = [one for one in node.own_markers if one.name != "skip"]
        for one in marked:
            one.__unittest_skip__ = False
            if hasattr(one, "__wrapped__"):
                setattr(item.cls or item.module, item.originalname, one.__wrapped__)
                item._obj = None  # noqa: SLF001 (It has pytest look the function up again.)
        return True

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            cause = (
                error.__cause__
                if isinstance(error, node.CollectError) and error.__cause__
                else error
            )
            absent = cause.name if isinstance(cause, ModuleNotFoundError) else ""
            self._tell(
                "broken", node.nodeid.partition("::")[0], *self._describe(cause), absent or ""
            )

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Any:
        self._tell("next")
        os.read(self._keyboard, 1024)
        code = getattr(getattr(item, "function", None), "__code__", None)
        self._failures = [
            (self._missing[name], "", 0) for name in _names(code) if name in self._missing
        ]
        done = yield
        self._tell("result", *next(iter(self._failures), ()))
        return done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Any:
        report = yield
        if report.failed or (report.skipped and not hasattr(report, "wasxfail")):
            error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
            self._failures.append(self._describe(error))
        return report

    def _describe(self, error: BaseException) -> tuple[str, str, int]:
        """Returns an error's message, and the last line that it passed in the program, or else the tests."""
        places, trace = [("", 0)], error.__traceback__
        while trace:
            if (file := trace.tb_frame.f_code.co_filename).startswith(FOLDER):
                places.append((file, trace.tb_lineno))
            trace = trace.tb_next
        file, line = max(reversed(places), key=lambda place: self._is_own(place[0]))
        is_verdict = isinstance(error, AssertionError | pytest.fail.Exception) and str(error)
        message = str(error) if is_verdict else f"{type(error).__name__}: {error}"
        message = re.sub(r"\n *Use -v to get more diff|\n *(?=\n)", "", message)
        return message.replace(FOLDER, "")[:_MAX_MESSAGE], file.removeprefix(FOLDER), line

    def pytest_sessionfinish(self) -> None:
        self._tell("done")


def _name(item: Any) -> str:
    return str(item.nodeid.partition("::")[2].replace("::", ".") or Path(item.path).name)


def _is_named(item: Any, patterns: list[str]) -> bool:
    names = {_name(item), *_name(item).partition("[")[0].split("."), _name(item).partition("[")[0]}
    return any(name == one or fnmatch.fnmatchcase(name, one) for name in names for one in patterns)


def _names(code: Any) -> Iterator[str]:
    for one in getattr(code, "co_consts", ()):
        yield from _names(one)
    yield from getattr(code, "co_names", ())
