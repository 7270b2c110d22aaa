"""Gradescope's JUnit tests, to which jh61b's `@GradedTest` gives names, points and visibility."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.author.importers.builds.java_project import without_comments
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.languages.literals import STRING
from grader.spec.tests import Suite
from grader.text import count

_GRADED = re.compile(rf"@GradedTest\b\s*(?:\(((?:{STRING}|[^()\"])*)\))?")
_KEY = re.compile(rf'(\w+)\s*=\s*((?:{STRING}|[^,"])+)')
_METHOD = re.compile(r"\bvoid\s+(\w+)\s*\(")
_LISTENER = re.compile(r"new GradedTestListenerJSON\b")
_NOT_PLAIN = re.compile(
    r"@(?:RunWith|Ignore|Disabled|ParameterizedTest|RepeatedTest)\b|\babstract\s+class\b"
)
_SECONDS = 20


class GradedTest(NamedTuple):
    file: str
    selector: str
    title: str
    points: float
    is_hidden: bool


def java_runners(course: Course) -> list[str]:
    """Returns the course's classes that have JUnit's results written for Gradescope."""
    sources = (one for one in course.find("*.java") if "jh61b/" not in one)
    return [one for one in sources if _LISTENER.search(without_comments(course.text(one)))]


def add_graded_tests(project: Course, runner: str, draft: Draft) -> list[str]:
    """Adds an item for each public test of the classes that a runner names. Returns their files."""
    named = set(re.findall(r"(\w+)\.class\b", without_comments(project.text(runner))))
    files = [one for one in project.find("*.java") if one != runner and _class_of(one) in named]
    tests = [test for path in files for test in _tests_in(project, path)]
    if not tests:
        raise project.error(runner, "this names no class with a @GradedTest")
    for test in (one for one in tests if not one.is_hidden):
        suite = Suite(
            item="", runner="junit", files=(test.file,), select=(test.selector,), seconds=_SECONDS
        )
        draft.add(test.title, test.points, suite)
    if hidden := [one for one in tests if one.is_hidden]:
        suite = Suite(
            item="",
            runner="junit",
            files=tuple(dict.fromkeys(one.file for one in hidden)),
            points={one.selector: one.points for one in hidden},
            seconds=_SECONDS,
            hidden=True,
        )
        draft.add("Hidden tests", 0, suite)
    draft.carried_over.append(
        f"{count(len(tests), 'test')}, {len(hidden)} of them hidden; the points of @GradedTest are kept."
    )
    return files


def _class_of(path: str) -> str:
    return posixpath.basename(path).removesuffix(".java")


def _tests_in(course: Course, path: str) -> Iterator[GradedTest]:
    code = without_comments(course.text(path))

    def line_of(found: re.Match[str]) -> int:
        return code.count("\n", 0, found.start()) + 1

    if unusual := _NOT_PLAIN.search(code):
        why = f"with {unusual[0]}, the text does not show what these tests are worth"
        raise course.error(path, why, line_of(unusual))
    for mark in _GRADED.finditer(code):
        keys = {name: value.strip() for name, value in _KEY.findall(mark[1] or "")}
        points = re.fullmatch(r"(\d+\.?\d*|\.\d+)[dDfF]?", keys.get("max_score", "1"))
        method, visibility = _METHOD.search(code, mark.end()), keys.get("visibility", '"visible"')
        if not (points and method and re.fullmatch(STRING, visibility)):
            why = "write this test's max_score as a number, and its visibility as a string"
            raise course.error(path, why, line_of(mark))
        name = keys.get("name", "")
        title = re.sub(r"\\(.)", r"\1", name[1:-1]) if re.fullmatch(STRING, name) else ""
        selector = f"{_class_of(path)}#{method[1]}"
        yield GradedTest(
            path, selector, title or method[1], float(points[1]), visibility != '"visible"'
        )
