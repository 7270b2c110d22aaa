"""Imports pytest files that build and run a program in another language."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.hand_in import (
    handed_in,
    is_named_as_hidden,
    language_among,
    programs_in,
)
from grader.author.importers.python_packages import add_packages
from grader.spec.project_paths import MAKEFILES, is_named_as_test
from grader.spec.tests import Suite

_REPORT = "pytest-report.xml"
_SOURCE = re.compile(r"(?<![\w/}.-])(?:\./)?(\w[\w/-]*\.(?:c|cc|cpp|java))(?=[\"' ])")


def driven_language(course: Course, tests: Sequence[str]) -> str | None:
    """Returns the language of the programs that these tests run, unless it is Python."""
    others = [*programs_in(course), *course.solution, *_named(course, tests)]
    language = language_among(others)
    return None if language == "python" else language


def read(course: Course, tests: Sequence[str], language: str) -> Draft:
    draft = Draft(language=language, workspace=dict(course.files))
    draft.submit(handed_in(course, language))
    known = {PurePosixPath(path).name for path in (*course.files, *draft.submitted)}
    draft.submit(path for path in _named(course, tests) if PurePosixPath(path).name not in known)
    builds_itself = any(re.search(r"""["']make\b""", course.text(path)) for path in tests)
    if course.find(*MAKEFILES) and not builds_itself:
        draft.setup.append("make")
        draft.carried_over.append("make is run before the tests.")
    for path in tests:
        names = tuple(dict.fromkeys(_test_names(course.python(path))))
        command = ("{python}", "-m", "pytest", path, f"--junitxml={_REPORT}")
        suite = Suite(
            item="", runner="command", command=command, report=_REPORT, select=names, share=True
        )
        if is_named_as_hidden(path):
            suite = replace(suite, files=(path,), hidden=True)
            draft.carried_over.append(f"Hidden from students: {path}.")
        draft.add(PurePosixPath(path).stem, len(names), suite)
    add_packages(draft, course)
    draft.carried_over.append("Each test function earns a point.")
    return draft


def _named(course: Course, tests: Sequence[str]) -> list[str]:
    found = (one for path in tests for one in _SOURCE.findall(course.text(path)))
    return [one for one in found if not is_named_as_test(one)]


def _test_names(scope: ast.Module | ast.ClassDef) -> Iterator[str]:
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            yield from _test_names(node)
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            has_rows = any("parametrize" in ast.unparse(one) for one in node.decorator_list)
            yield f"{node.name}[[]*" if has_rows else node.name
