"""Has pytest collect the course's tests, and tells the grader which there are."""

import fnmatch
import re
import sys
import unittest
from pathlib import Path
from typing import Any

import pytest

from ..channel import Channel
from . import rows, unloadable
from .plan import LISTED, Fields, Plan, Wrapper

_HOLDS_TESTS = re.compile(rb"\bdef +test|\bTestCase\b")
_SKIPS = (pytest.skip.Exception, unittest.SkipTest)


class Collection:
    def __init__(self, plan: Plan, channel: Channel) -> None:
        self._plan, self._channel = plan, channel
        self._by_text: list[Fields] = []

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        """Tells of a conftest.py that fails, as it may when it imports the program."""
        for name in self._plan.expected:  # It may be called like a module that pytest has used.
            if "/" not in name and name.endswith(".py"):
                sys.modules.pop(name.removesuffix(".py"), None)
        self._channel.start_turn("loading", "")
        try:
            return (yield)
        except pytest.UsageError:
            raise
        except (Exception, *_SKIPS) as error:
            self._tell_broken("", error.__cause__ or error)
            self._channel.start_turn("done")
            raise

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        plan, config = self._plan, session.config
        if plan.wanted is not None:
            files = dict.fromkeys(one.partition("::")[0] for one in plan.wanted)
            config.args[:] = [one for one in files if one in plan.course_files]
        elif plan.listed:
            files = dict.fromkeys(one for one in plan.listed if _holds_tests(Path(one), config))
            config.args[:] = files or [one for one in plan.listed if one.endswith((".txt", ".rst"))]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        is_foreign = not self._plan.is_course_file(str(collection_path))
        return (is_foreign and collection_path.is_file()) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        """Loads each file in a turn of its own, but none that has ended an earlier start."""
        scope = _scope(collector)
        if scope in self._plan.broken:
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        if isinstance(collector, pytest.File):
            self._channel.start_turn("loading", scope)
        if isinstance(collector, pytest.Module):
            self._watch_for_a_skip(collector)
        return None

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            is_wrapped = isinstance(error, node.CollectError) and error.__cause__
            self._tell_broken(_scope(node), error.__cause__ if is_wrapped else error)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Wrapper:
        plan = self._plan
        self._channel.tell("loading", "")
        if plan.wanted is None:
            items[:] = [item for item in items if not plan.is_student_file(_imported_from(item))]
        by_function = rows.rows_by_function(items)
        for item in items:
            siblings = by_function[rows.function_id(item.nodeid)]
            item.stash[LISTED] = rows.listed(item, siblings)
        yield
        if plan.is_listing:
            found = [*(item.stash[LISTED] for item in items), *self._by_text]
            items.clear()
        elif plan.wanted is None:
            found = [{"id": item.nodeid, "name": ""} for item in items]
        else:
            decides: dict[Any, list[str]] = {}
            for test in plan.wanted:
                for item in rows.matching(test, by_function):
                    decides.setdefault(item, []).append(test)
            items[:] = [item for item in items if item in decides]
            found = [{"id": item.nodeid, "name": "", "aliases": decides[item]} for item in items]
        self._channel.tell("found", found)
        finished = set(plan.finished)
        items[:] = [item for item in items if item.nodeid not in finished]

    def _watch_for_a_skip(self, module: Any) -> None:
        """Tells of a file that skips itself, whose error pytest gives to no hook."""
        collect = module.collect

        def watched() -> Any:
            try:
                return collect()
            except _SKIPS as error:
                self._tell_broken(_scope(module), error)
                raise

        module.collect = watched

    def _tell_broken(self, scope: str, error: BaseException) -> None:
        plan, is_skip = self._plan, isinstance(error, _SKIPS)
        result = unloadable.skipped(error, plan) if is_skip else unloadable.failure(error, plan)
        if not plan.is_listing:
            self._channel.tell("broken", {**result, "id": scope})
            return
        tests = [*unloadable.tests_by_text(scope, plan)]
        if is_skip and unloadable.is_skipped_for_all(error, plan):
            if not plan.run_disabled:
                self._by_text += [{**test, "is_disabled": True} for test in tests]
        elif not (is_skip or unloadable.may_be_the_stand_ins(error, plan)):
            why = result.get("undecided") or result["problem"]
            if scope and tests:
                why = f"{scope.partition('::')[0]} cannot be loaded: {why}"
                self._by_text += [{**test, "error": why} for test in tests]
            else:
                self._channel.tell("broken", {"id": scope, "problem": why})
        elif line := unloadable.top_level_line(error, plan):
            self._channel.tell(
                "broken", {"id": scope, "problem": result["problem"], "test_end": line}
            )
        else:
            self._by_text += tests


def _holds_tests(path: Path, config: Any) -> bool:
    if path.suffix != ".py":
        patterns = config.getoption("doctestglob", None) or ["test*.txt"]
        return any(fnmatch.fnmatch(path.name, one) for one in patterns)
    if path.name in ("conftest.py", "__init__.py"):
        return False
    is_named_so = any(fnmatch.fnmatch(path.name, one) for one in config.getini("python_files"))
    source = path.read_bytes()
    has_doctests = config.getoption("doctestmodules", False) and b">>> " in source
    return is_named_so or has_doctests or bool(_HOLDS_TESTS.search(source))


def _imported_from(item: Any) -> str:
    """Returns the file that defines a test or its class. A program's `test_prime` is no test."""
    owner: Any = getattr(item, "cls", None) or getattr(item, "function", None)
    if getattr(owner, "__name__", None) not in rows.function_id(item.nodeid).split("::"):
        return ""
    return str(getattr(sys.modules.get(owner.__module__), "__file__", None) or "")


def _scope(collector: Any) -> str:
    """Returns how the ids of a collector's tests start."""
    if isinstance(collector, pytest.File | pytest.Class):
        return f"{collector.nodeid}::"
    return f"{collector.nodeid}/" if collector.nodeid not in ("", ".") else ""
