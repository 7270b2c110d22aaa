"""`runner: doctest`. Its other half is the Python runtime's `examples.py`.

The examples come from the course's copy of a file, and run in the student's. A docstring is a test.
"""

import doctest
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest, SuiteRun, TestResult
from grader.checks.suites.runners.python_turns import PythonRunner, run_in_python
from grader.checks.suites.runners.turns import Progress
from grader.errors import InputError
from grader.judge.check import ClassContext
from grader.languages.python.doctests import Docstring, docstrings_in
from grader.results.findings import Excerpt
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.project_paths import counterpart
from grader.spec.tests import Suite
from grader.text import shorten, suggest

_MAX_LINES = 12


class Doctest(PythonRunner):
    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        yield from super().problems(suite, assignment, place)
        known = doctest.OPTIONFLAGS_BY_NAME
        for name in (name for name in suite.options if name not in known):
            yield (*place, "options"), f'doctest has no option "{name}"{suggest(name, known)}'
        workspace = assignment.spec.workspace
        for name in suite.files:
            if workspace and name.removeprefix(f"{workspace.folder}/") in workspace.submitted:
                why = (
                    f'{name} is a starter, and so unused; list a copy outside "{workspace.folder}"'
                )
                yield (*place, "files"), why
            try:
                docstrings_in(name, assignment.files[name])
            except InputError as error:
                yield (*place, "files"), str(error)

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        return [
            ListedTest(f"{path}::{one.name}", one.name, [path], is_disabled=one.is_skipped)
            for path in course.listed
            for one in docstrings_in(path, course.files[path])
        ]

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        return [result for path in run.course.listed for result in _run_file(run, path)]


def _run_file(run: SuiteRun, path: str) -> Iterator[TestResult]:
    written = {f"{path}::{one.name}": one for one in docstrings_in(path, run.course.files[path])}
    if not (tests := [test for test in run.tests or () if test.id in written]):
        return
    own = {**_displaced(run), **run.project.files}
    module = _module_for(path, [*own], run) if path.endswith(".py") else ""
    if module is None:
        why = f"{PurePosixPath(path).name} was not handed in."
        yield from (TestResult(test.id, why, could_not_run=True) for test in tests)
        return
    listed = [name for name in run.course.listed if docstrings_in(name, run.course.files[name])]
    given = {name: data for name, data in run.course.files.items() if name not in listed}

    def plan(progress: Progress) -> dict[str, object]:
        left = [
            {"id": one.id, "text": written[one.id].text, "subject": one.name}
            for one in progress.remaining
        ]
        return {"module": module, "tests": left, "own": [*own], "options": run.suite.options}

    # At home, an example finds the file by the name that the course gave it.
    if module and "/" not in module:
        own = {PurePosixPath(path).name: own[module], **own}
    seconds = run.suite.seconds or run.grading.shared.assignment.spec.limits.cpu_seconds
    for result in run_in_python(run, "examples", (given, own), tests, plan, seconds).results():
        line = result.test_end.line if result.test_end else 0
        yield result._replace(test_end=None, excerpt=_excerpt(written[result.id], line))


def _displaced(run: SuiteRun) -> dict[str, bytes]:
    """Returns the student's files that have the very paths of the course's copies."""
    sources = run.grading.build.sources
    return {name: sources.files[name] for name in run.course.listed if name in sources.files}


def _module_for(path: str, own: Sequence[str], run: SuiteRun) -> str | None:
    """Returns the student's version of the course's file."""
    if found := counterpart(path, own):
        return found
    spec = run.grading.shared.assignment.spec
    if spec.submitted:
        return None
    return run.grading.build.sources.programs[0]


def _excerpt(docstring: Docstring, line: int) -> Excerpt | None:
    """Returns the examples up to the one that starts at a line of the docstring."""
    lines, failed = list[str](), 0
    for example in (one for one in docstring.examples if one.lineno < line):
        first, *more = example.source.splitlines()
        failed = len(lines) + 1
        lines += [f">>> {first}", *(f"... {one}" for one in more), *example.want.splitlines()]
    if not lines:
        return None
    start = max(failed - _MAX_LINES // 2, 0)
    shown = tuple(shorten(one, 200) for one in lines[start : start + _MAX_LINES])
    return Excerpt(f"the examples for {docstring.name}", start + 1, shown, failed)
