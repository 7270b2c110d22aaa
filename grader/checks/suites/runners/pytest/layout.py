"""The folder in which pytest runs: the student's files, the course's, and what pytest is told of them."""

import os
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.checks.suites.layout import CourseFiles, Project
from grader.checks.suites.runners.python_process import without_clashes
from grader.languages import language_for
from grader.spec.model import Spec
from grader.text import to_utf8

_CONFIGS = {
    "pytest.toml": rb"",
    ".pytest.toml": rb"",
    "pytest.ini": rb"",
    ".pytest.ini": rb"",
    "pyproject.toml": rb"(?m)^\s*(?:\[\s*)?(?:tool\.)?pytest\b[.\]]",
    "tox.ini": rb"(?m)^\[pytest\]",
    "setup.cfg": rb"(?m)^\[tool:pytest\]",
}
"""In the order in which pytest tries them, each with what it must hold to count."""
_TIMEOUT_MARK = re.compile(rb"mark\.timeout\(\s*(?:timeout\s*=\s*)?(\d+(?:\.\d+)?)")
_TIMEOUT_SETTING = re.compile(rb"""\btimeout[ ="',]+(\d+(?:\.\d+)?)""")
_MAX_TIMEOUT = 60
_STEERS_PYTEST = re.compile(r"__init__\.py|(?:.*/)?(?:conftest\.py|[^/]*-info/entry_points\.txt)")
_READS_SUBMISSION = re.compile(rb"/autograder/submission\b|check_submitted_files")
_SUBMISSION = ".submission"
"""Where the runtime's `gradescope.py` has tests look for the student's files alone."""


class PytestLayout(NamedTuple):
    files: Mapping[str, bytes]
    program: str
    """The path of the student's main file."""
    originals: Mapping[str, str]
    """For each copy of a student's file, the path of that file."""
    settings: Mapping[str, object]
    """Those fields of the runtime's `Plan` that describe the folder."""
    timeout: float
    """The longest that the course gives a test through pytest-timeout; 0 if it sets none."""


def lay_out(course: CourseFiles, project: Project, spec: Spec, program: str = "") -> PytestLayout:
    """Returns the folder for one project. Of the student's files, none may configure pytest."""
    clean = language_for("test.py", spec).clean
    given = {
        name: clean(data) if name.endswith(".py") else _clean_config(name, data)
        for name, data in course.files.items()
    }
    own = {
        name: clean(data) if name.endswith(".py") else data
        for name, data in project.files.items()
        if not _STEERS_PYTEST.fullmatch(name)
    }
    config, originals = _config(course, given), {}
    if top := course.shared_folder:
        originals = {f"{top}/{name}": name for name in own if not name.startswith(f"{top}/")}
        originals = {copy: name for copy, name in originals.items() if _may_copy(name)}
        own = {**{copy: own[name] for copy, name in originals.items()}, **own}
        copies = {name.removeprefix(f"{top}/"): data for name, data in given.items()}
        given = {**{name: data for name, data in copies.items() if _may_copy(name)}, **given}
    if any(_READS_SUBMISSION.search(data) for data in given.values()):
        handed_in = {f"{_SUBMISSION}/{name}": name for name in project.files if name in own}
        own |= {copy: own[name] for copy, name in handed_in.items()}
        originals |= handed_in
    files = without_clashes(given, own)
    settings = {
        "course_files": [*given],
        "listed": [name for name in course.listed if name in given],
        "config": config,
        "expected": [*filter(None, [spec.file]), *spec.submitted],
    }
    return PytestLayout(
        files, program or spec.file or "program.py", originals, settings, _timeout(given)
    )


def _timeout(files: Mapping[str, bytes]) -> float:
    found = [0.0]
    for name, data in files.items():
        if name.endswith(".py"):
            found += map(float, _TIMEOUT_MARK.findall(data))
        elif PurePosixPath(name).name in _CONFIGS:
            found += map(float, _TIMEOUT_SETTING.findall(data))
    return min(max(found), _MAX_TIMEOUT)


def _may_copy(name: str) -> bool:
    """Says whether a file means the same in a second place."""
    return name not in ("__init__.py", "conftest.py")


def _clean_config(name: str, data: bytes) -> bytes:
    is_config = PurePosixPath(name).name in _CONFIGS
    return to_utf8(data).removeprefix(b"\xef\xbb\xbf") if is_config else data


def _config(course: CourseFiles, files: Mapping[str, bytes]) -> str:
    """Returns the course's file that pytest would take its settings from; empty if there is none."""
    tests = [name for name in course.listed if name.endswith(".py")]
    common = PurePosixPath(*os.path.commonprefix([name.split("/")[:-1] for name in tests]))  # noqa: RUF071
    for folder in (common, *common.parents):
        for name, section in _CONFIGS.items():
            path = str(folder / name)
            if path in files and re.search(section, files[path]):
                return path
    return ""
