"""Gives gradescope-utils' decorators, and Gradescope's folders, the meaning that they have there."""

import importlib.util
import math
import re
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..running import FOLDER
from .plan import LISTED, RESULT, Fields, Plan, Wrapper

SUBMISSION = ".submission"
"""The folder that holds the student's files alone, if the tests ask for it."""

_FILES_MODULE = "gradescope_utils.autograder_utils.files"
_FOLDERS = re.compile(rb"/autograder/(source|submission)\b(?![.-])")
_MARKS = (
    "__weight__",
    "__number__",
    "__visibility__",
    "__hide_errors__",
    "__tags__",
    "__leaderboard_column__",
)
_DETAILS = ("place", "test_start", "test_end", "comparison", "cause")


class Gradescope:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        for name in plan.course_files:
            if name.endswith((".py", ".sh")):
                _move_folders(Path(name))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        has_weights = any(_mark(item, "__weight__") is not None for item in items)
        for item in items:
            listed = item.stash[LISTED]
            if any(_mark(item, name) is not None for name in _MARKS):
                listed |= _listed(item, listed)
            if has_weights:
                listed["weight"] = _weight(item)
        if self._plan.is_listing:  # The tests are told in this order, but run in their own.
            files = [*dict.fromkeys(item.path for item in items)]
            items.sort(key=lambda item: (files.index(item.path), _number_order(item)))
        elif has_weights and all(_is_unittests(item) for item in items):
            # As unittest runs them. pytest takes classes in the order in which they are written.
            items.sort(key=lambda item: (item.path.parts, item.cls.__name__))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        """Forgets the score of an earlier test of the same function."""
        for layer in _layers(item):
            vars(layer).pop("__score__", None)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = yield
        result, error = item.stash[RESULT], call.excinfo and call.excinfo.value
        if isinstance(error, OSError) and str(error.filename).startswith("/autograder"):
            result["undecided"] = f"A test needs {error.filename}, which only Gradescope has."
        if call.when == "call" and not report.skipped:
            result |= _scored(item, result)
        if result.get("problem") and (message := _mark(item, "__hide_errors__")):
            result |= {**dict.fromkeys(_DETAILS), "problem": str(message)}
        return report


def _move_folders(file: Path) -> None:
    """Makes a course's file name this run's folders in place of Gradescope's."""
    folders = {b"source": FOLDER[:-1], b"submission": FOLDER + SUBMISSION}
    text = file.read_bytes()
    if _FOLDERS.search(text):
        file.write_bytes(_FOLDERS.sub(lambda found: folders[found[1]].encode(), text))
    if b"gradescope_utils" in text and importlib.util.find_spec("gradescope_utils"):
        files: Any = importlib.import_module(_FILES_MODULE)
        files.SUBMISSION_BASE = folders[b"submission"]
        files.check_submitted_files.__defaults__ = (files.SUBMISSION_BASE,)


def _is_unittests(item: Any) -> bool:
    return issubclass(getattr(item, "cls", None) or object, unittest.TestCase)


def _layers(item: Any) -> Iterator[Any]:
    """Yields a test's function, and each that it wraps."""
    layer = getattr(item, "function", None)
    while hasattr(layer, "__dict__"):
        yield layer
        layer = vars(layer).get("__wrapped__")


def _mark(item: Any, name: str) -> Any:
    """Returns what a decorator has noted on a test; None if it has no such decorator."""
    return next((vars(one)[name] for one in _layers(item) if name in vars(one)), None)


def _weight(item: Any) -> float:
    return 0 if _mark(item, "__leaderboard_column__") else float(_mark(item, "__weight__") or 0)


def _listed(item: Any, listed: Fields) -> Fields:
    number, tags = _mark(item, "__number__"), _mark(item, "__tags__") or ()
    title = (item.function.__doc__ or "").strip().partition("\n")[0].strip()
    _, bracket, row = item.name.partition("[")
    name = title + bracket + row if title else listed["name"]
    return {
        "name": f"{number}) {name}" if number else name,
        "aliases": [*listed["aliases"], listed["name"], *map(str, filter(None, [number, *tags]))],
        "is_hidden": _mark(item, "__visibility__") not in (None, "visible"),
    }


def _number_order(item: Any) -> list[float]:
    """Returns a key by which 1.2 comes before 1.10, and a test with no number last."""
    return [*map(float, re.findall(r"\d+", _mark(item, "__number__") or ""))] or [math.inf]


def _scored(item: Any, result: Fields) -> Fields:
    """Returns the score that a test gave itself. It stands even if the test then failed."""
    given, weight = _mark(item, "__score__"), _weight(item)
    if given is None or _mark(item, "__leaderboard_column__"):
        return {}
    try:
        score = float(given)
    except (TypeError, ValueError):
        score = math.nan
    if not math.isfinite(score):
        return {"undecided": "A test gave set_score something other than a number."}
    if math.isclose(score, weight):  # Ten tenths, added up, fall short of 1.
        score = weight
    if score >= weight or result.get("problem"):
        return {"score": score}
    return {"score": score, "problem": f"It scored {score:g} of {weight:g}."}
