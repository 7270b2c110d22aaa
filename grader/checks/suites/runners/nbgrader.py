"""`runner: nbgrader`. Its other half is the Python runtime's `cells.py`.

The marks come from a run of the whole notebook, since a hidden test may change what later cells
see. All that a report says comes from a run with no hidden test and no solution in reach.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest, SourceLine, SuiteRun, TestResult, selected_by
from grader.checks.suites.runners.nbgrader_cells import (
    MergedCell,
    is_test,
    is_wholly_hidden,
    merged,
    points_of,
    read_source,
    released,
    without_secrets,
)
from grader.checks.suites.runners.python_turns import PythonRunner, run_in_python
from grader.checks.suites.runners.turns import Progress
from grader.errors import InputError
from grader.judge.check import ClassContext
from grader.languages.notebooks.cells import NotebookCell, is_notebook, read_cells, write_cells
from grader.languages.notebooks.magics import plain_python
from grader.languages.notebooks.script import script_line, script_path
from grader.results.findings import Excerpt
from grader.run.usage import slowness
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.project_paths import counterpart
from grader.spec.tests import Suite
from grader.text import shorten

SECONDS = 30
"""For each cell, as in nbgrader."""
_SECONDS_TO_STOP = 2
_MAX_LINES = 10
_HIDDEN = "One of its hidden tests does not pass. It is not shown."
_UNDECIDED = 'Its hidden tests cannot be judged; is each package under "build.packages"?'


class Nbgrader(PythonRunner):
    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        yield from super().problems(suite, assignment, place)
        notebooks, workspace = [*filter(is_notebook, suite.files)], assignment.spec.workspace
        place = (*place, "files")
        if len(notebooks) != 1:
            yield place, '"runner: nbgrader" takes one notebook under "files"'
            return
        name = notebooks[0]
        if workspace is None or counterpart(name, workspace.submitted) is None:
            yield place, f'list "{PurePosixPath(name).name}" under "submitted" in "workspace"'
        elif name.startswith(f"{workspace.folder}/"):
            yield place, f'programs can read all of "{workspace.folder}"; move {name} out of it'
        try:
            read_source(assignment.files[name])
        except InputError as error:
            yield place, f"{name}: {error}"

    def public_files(self, suite: Suite, assignment: Assignment) -> Mapping[str, bytes]:
        return {
            name: write_cells(map(released, read_source(assignment.files[name])))
            for name in filter(is_notebook, suite.files)
        }

    def public_suite(self, suite: Suite, assignment: Assignment) -> Suite:
        cells = read_source(assignment.files[next(filter(is_notebook, suite.files))])
        tests = {cell.label: cell for cell in filter(is_test, cells)}
        listed = (ListedTest(label, label) for label in tests)
        selected = [tests[test.id] for test in selected_by(suite, listed)]
        shown = tuple(cell.label for cell in selected if not is_wholly_hidden(cell))
        if any("BEGIN HIDDEN TESTS" in cell.source for cell in selected):
            suite = replace(suite, has_hidden_parts=True)
        if len(shown) == len(selected):
            return suite
        return replace(suite, select=shown) if shown else replace(suite, hidden=True)

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        name = next(filter(is_notebook, course.listed))
        cells = filter(is_test, read_source(course.files[name]))
        return [ListedTest(one.label, one.label, weight=points_of(one)) for one in cells]

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        tests, spec = run.tests or (), run.grading.shared.assignment.spec
        name = next(filter(is_notebook, run.course.listed))
        path = counterpart(name, spec.submitted) or name
        if path not in run.project.files:
            why = f"{path} was not handed in."
            return [TestResult(one.id, why, could_not_run=True) for one in tests]
        own = read_cells(run.project.files[path])
        whole = merged(read_source(run.course.files[name]), own)
        public = [
            one._replace(cell=without_secrets(one.cell)) if one.own_index is None else one
            for one in whole
        ]
        marks = _NotebookRun(run, path, own, whole).results(tests)
        failed = [test for test in tests if marks[test.id].problem or marks[test.id].undecided]
        if public == whole or not failed:
            return [*marks.values()]
        shown = _NotebookRun(run, path, own, public).results(failed)
        return [_told_as(one, shown[id_]) if id_ in shown else one for id_, one in marks.items()]


def _told_as(mark: TestResult, public: TestResult) -> TestResult:
    """Returns a test's mark, with only the words that its public part gives."""
    undecided = (public.undecided or _UNDECIDED) if mark.undecided else ""
    told = public if public.problem else TestResult(mark.id, _HIDDEN)
    return told._replace(score=mark.score, undecided=undecided)


class _NotebookRun:
    """One run of a student's notebook, from its first cell."""

    def __init__(
        self, run: SuiteRun, path: str, own: Sequence[NotebookCell], cells: Sequence[MergedCell]
    ) -> None:
        self._run, self._path, self._own = run, path, own
        self._script = script_path(path, run.grading.shared.assignment.spec.build.packages)
        self._cells = {
            f"<cell {at}>": one for at, one in enumerate(cells) if one.cell.kind == "code"
        }
        self._plain = {k: plain_python(v.cell.source, True) for k, v in self._cells.items()}
        self._seconds = run.suite.seconds or SECONDS

    def results(self, tests: Sequence[ListedTest]) -> dict[str, TestResult]:
        wanted = {test.id for test in tests}
        ids = {v.cell.label: k for k, v in self._cells.items() if v.cell.label in wanted}
        order = [*self._cells]
        order = order[: max(map(order.index, ids.values())) + 1]
        ran = self._execute(order)
        results = {}
        for test in tests:
            cell = ids[test.id]
            earlier = [ran[one] for one in order[: order.index(cell)]]
            results[test.id] = self._judged(test, ran[cell], earlier)
        return results

    def _execute(self, order: Sequence[str]) -> dict[str, TestResult]:
        course, project = self._run.course, self._run.project
        given = {
            k: v for k, v in course.files.items() if k not in filter(is_notebook, course.listed)
        }
        own = {name: data for name, data in project.files.items() if name != self._script}
        own_cells = [name for name, one in self._cells.items() if one.own_index is not None]

        def plan(progress: Progress) -> dict[str, object]:
            # A new start needs the cells before it again, but for those that ended the process.
            fatal = {name for name, one in progress.finished.items() if one.score is None}
            cells = [
                {
                    "id": k,
                    "code": self._plain[k].code,
                    "source": self._cells[k].cell.source,
                    "captured_as": self._plain[k].captured_as,
                    "is_test": is_test(self._cells[k].cell),
                }
                for k in order
                if k not in fatal
            ]
            seconds = self._seconds * slowness()
            return {
                "module": self._path,
                "cells": cells,
                "own": [*own_cells, *own],
                "seconds": seconds,
            }

        turns = [ListedTest(name, name) for name in order]
        code = [self._plain[name].code.encode() for name in order]
        seconds = self._seconds + _SECONDS_TO_STOP
        progress = run_in_python(self._run, "cells", (given, own), turns, plan, seconds, code)
        results = {one.id: one for one in progress.results()}
        return {k: results.get(k, TestResult(k, "The run ended before this cell.")) for k in order}

    def _judged(
        self, test: ListedTest, ran: TestResult, earlier: Sequence[TestResult]
    ) -> TestResult:
        """Returns a test's result, from its cell's and those of the cells before it."""
        result = ran._replace(id=test.id, score=None, test_end=None, place=self._placed(ran.place))
        if skipped := self._plain[ran.id].skipped:
            return TestResult(test.id, undecided=f"Only Jupyter can run `{shorten(skipped, 60)}`.")
        if not ran.problem:
            return _with_credit(result, ran.score or 0, test.weight)
        lacking = next((one.undecided for one in (*earlier, ran) if one.undecided), "")
        result = result._replace(
            undecided=lacking or self._unrun(earlier), excerpt=self._excerpt(ran)
        )
        if (cause := self._cause(ran, earlier)) is None:
            return result
        first = cause.problem.partition("\n")[0]
        problem = f"{ran.problem}, since an earlier cell failed: {first}"
        return result._replace(problem=problem, place=self._placed(cause.place))

    def _unrun(self, earlier: Sequence[TestResult]) -> str:
        """Returns why a failure decides nothing, if a line of the course's was left out before it."""
        given = (one.id for one in earlier if self._cells[one.id].own_index is None)
        line = next(filter(None, (self._plain[name].skipped for name in given)), "")
        return (
            f"It fails, and only Jupyter can run `{shorten(line, 60)}` before it." if line else ""
        )

    def _cause(self, ran: TestResult, earlier: Sequence[TestResult]) -> TestResult | None:
        """Returns the failed cell that would have defined a name that is missing."""
        if not (missing := re.fullmatch(r"NameError: name '(\w+)' is not defined", ran.problem)):
            return None
        name = missing[1]
        defines = re.compile(rf"\b(?:def|class|import|as) +{name}\b|\b{name} *[:=](?!=)")
        failed = (one for one in reversed(earlier) if one.problem)
        return next((one for one in failed if defines.search(self._plain[one.id].code)), None)

    def _placed(self, place: SourceLine | None) -> SourceLine | None:
        """Returns a place in a cell as a line of the notebook's script, which reports list."""
        if place is None or place.path not in self._cells:
            return place
        index = self._cells[place.path].own_index or 0
        return SourceLine(self._script, script_line(self._own, index, place.line))

    def _excerpt(self, ran: TestResult) -> Excerpt | None:
        if ran.test_end is None:
            return None
        cell, end = self._cells[ran.id].cell, ran.test_end.line
        first = max(end - _MAX_LINES + 1, 1)
        lines = tuple(shorten(one, 200) for one in cell.source.split("\n")[first - 1 : end])
        return Excerpt(f"the cell {cell.label} of {self._path}", first, lines, end)


def _with_credit(result: TestResult, value: float, points: float) -> TestResult:
    """Returns the result of a test that raised nothing. A number that it ends with is its score."""
    if value < 0 or value == points:
        return result
    if value > points:
        return result._replace(undecided=f"Its cell gives itself more than its {points:g} points.")
    return result._replace(problem=f"It earns {value:g} of {points:g}.", score=value)
