"""Imports pytest, unittest and JUnit files that come with no points: a test earns one."""

import dataclasses
import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.formats import subprocess_tests
from grader.author.importers.hand_in import handed_in, is_named_as_hidden, programs_in
from grader.author.importers.listing import listed_tests
from grader.errors import InputError
from grader.languages import LANGUAGES, language_of
from grader.languages.java.suites.source import JavaSource
from grader.source.tree import line_of, walk
from grader.spec.project_paths import is_named_as_test
from grader.spec.tests import Suite
from grader.text import count, listing

_FRAMEWORK = re.compile(r"(?m)^(?:import|from) (?:pytest|unittest)\b")


def find_pytest(course: Course) -> list[str]:
    tests = [*_counts(course, "python")]
    return [*tests, *course.find("pytest.ini", "conftest.py")] if tests else []


def find_junit(course: Course) -> list[str]:
    return [*_counts(course, "java")]


def read_pytest(course: Course) -> Draft:
    tests = [*_counts(course, "python")]
    for path in (*tests, *course.find("**/conftest.py")):
        course.python(path)
    language = subprocess_tests.driven_language(course, tests)
    if language and not handed_in(course, "python", tests):
        return subprocess_tests.read(course, tests, language)
    return _read(course, "python")


def read_junit(course: Course) -> Draft:
    for path in _counts(course, "java"):
        tree = JavaSource(path, course.text(path).rstrip("\x1a").encode()).tree
        if errors := [line_of(node) for node in walk(tree) if node.is_error or node.is_missing]:
            raise course.error(path, "this is not Java", errors[0])
    return _read(course, "java")


def _counts(course: Course, name: str) -> dict[str, int]:
    """Returns the files of tests, each with as many as its text shows."""
    language = LANGUAGES[name]
    counts = {
        path: number
        for path, data in course.files.items()
        if language_of(path, [language])
        and not path.startswith(".")
        and (number := language.count_tests(path, data) or _junit3_count(course.text(path)))
    }
    named = {path: number for path, number in counts.items() if is_named_as_test(path)}
    if name != "python" or not course.is_whole_folder:
        return counts
    # A program may have a function whose name starts with "test".
    return named or {
        path: number
        for path, number in counts.items()
        if is_named_as_test(course.root.name) or _FRAMEWORK.search(course.text(path))
    }


def _junit3_count(text: str) -> int:
    return len(re.findall(r"\bvoid\s+test", text)) if "junit.framework" in text else 0


def _read(course: Course, language: str) -> Draft:
    folder = course.root.resolve().name
    is_of_tests = is_named_as_test(folder) and not programs_in(course, language)
    if course.is_whole_folder and (is_of_tests or (folder == "src" and course.find("test/*"))):
        # Tests may import one another, or open their data, by their folder's name.
        moved = {f"{folder}/{path}": data for path, data in course.files.items()}
        course = dataclasses.replace(course, files=moved)
    counts, draft = _counts(course, language), Draft(language=language)
    submitted = handed_in(course, language, counts)
    is_project = not _are_tests_alone(course, language, submitted)
    top, support = "", list[str]()
    if is_project:
        draft.workspace = dict(course.files)
        draft.submit(submitted or [f"*{LANGUAGES[language].suffixes[0]}"])
    else:
        top = "" if all("/" in path for path in course.files) else "tests/"
        for path, data in course.files.items():
            draft.carry(top + path, data)
        support = [top + path for path in course.files if path not in counts]
        draft.keys["file"] = submitted[0] if submitted and language == "python" else None
    common = os.path.commonpath([posixpath.dirname(path) for path in counts])
    runner: Any = LANGUAGES[language].test_runner
    for path, number in counts.items():
        name = str(PurePosixPath(path).relative_to(common).with_suffix(""))
        files, is_hidden = (top + path, *support), is_named_as_hidden(path)
        suite = Suite(item="", runner=runner, files=files, share=True, hidden=is_hidden)
        draft.add(name, number, suite)
    _count_points(draft, course, [*counts])
    if hidden := [suite.files[0] for suite in draft.suites if suite.hidden]:
        draft.carried_over.append(f"Hidden from students: {listing(hidden)}.")
    return draft


def _are_tests_alone(course: Course, language: str, submitted: Sequence[str]) -> bool:
    """Says whether the course is one folder of tests for one program, which needs no workspace."""
    tops = {path.partition("/")[0] if "/" in path else "" for path in course.files}
    is_one_program = len(submitted) <= 1 and len(course.solution) <= 1
    has_more = programs_in(course, language) or course.find("*.jar", "**/src/test/*")
    is_in_a_package = language == "python" and any("/" in path for path in submitted)
    return len(tops) == 1 and is_one_program and not (has_more or is_in_a_package)


def _count_points(draft: Draft, course: Course, paths: Sequence[str]) -> None:
    """Makes each item worth what its tests weigh. One that cannot be listed keeps its points."""
    rows = [*zip(paths, draft.rubric, draft.suites, listed_tests(draft, course), strict=True)]
    draft.rubric, draft.suites = [], []
    for path, item, suite, tests in rows:
        enabled = [test for test in tests if not test.is_disabled]
        if disabled := len(tests) - len(enabled):
            draft.not_carried_over.append(
                f"{path} has {count(disabled, 'disabled test')}, with no points. "
                "A suite with run_disabled: true runs them."
            )
        if enabled or not tests:
            points = sum(test.weight for test in enabled) if tests else item.points
            draft.rubric.append(replace(item, points=points))
            draft.suites.append(suite)
    if not draft.suites:
        raise InputError("The course has disabled all of these tests, so none could earn a point.")
    draft.carried_over.append("Each test earns a point, unless it states its weight.")
