"""An nbgrader assignment: its source notebooks, and the files beside them."""

import ast
import contextlib
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from grader.author.importers.course import Course, read_course
from grader.author.importers.draft import Draft
from grader.author.importers.python_imports import imported_packages
from grader.checks.suites.runners import nbgrader_cells as marks
from grader.checks.suites.runners.nbgrader import SECONDS
from grader.errors import InputError
from grader.languages.notebooks.cells import NotebookCell, is_notebook, read_cells, write_cells
from grader.languages.notebooks.magics import plain_python
from grader.languages.notebooks.script import script_of
from grader.languages.pip_packages import pip_requirements
from grader.spec.tests import Suite
from grader.text import count, listing, to_utf8

_CONFIG = "nbgrader_config.py"
_SOURCE = "source"
_GRADED = re.compile(rb'"(?:grade|task)"\s*:\s*true')
_LATER_STEPS = {"release", "submitted", "autograded", "feedback"}
_OWN_FILES = (_CONFIG, "gradebook.db", "timestamp.txt", ".nbgrader.log")
_DELIMITERS = {
    "begin_solution_delimeter": "BEGIN SOLUTION",
    "end_solution_delimeter": "END SOLUTION",
    "begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "end_test_delimeter": "END HIDDEN TESTS",
    "begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "end_mark_scheme_delimeter": "END MARK SCHEME",
}
_AUTOTEST = re.compile(r"(?m)^\s*#+ *(?:HASHED +)?AUTOTEST\b")


def find(course: Course) -> list[str]:
    """Returns the notebooks that have graded cells: the instructor's, if there are several copies."""
    texts = {path: to_utf8(course.files[path]) for path in course.find("*.ipynb")}
    graded = [
        path for path, text in texts.items() if b'"nbgrader"' in text and _GRADED.search(text)
    ]
    return (
        [path for path in graded if _SOURCE in path.split("/")[:-1]]
        or [path for path in graded if _LATER_STEPS.isdisjoint(path.split("/")[:-1])]
        or [path for path in graded if "release" in path.split("/")[:-1]]
        or graded
    )


def read(course: Course) -> Draft:
    found, settings = find(course), _settings(course)
    folders = [*dict.fromkeys(str(PurePosixPath(path).parent) for path in found)]
    if len(folders) > 1:
        some = listing(folders[:5])
        raise course.error("", f"this holds several assignments, such as {some}; give one's folder")
    course = course.under(folders[0])
    graded = [PurePosixPath(path).name for path in found]
    notebooks = {path: _cells(course, path, settings) for path in graded}
    given = {path: _as_released(course, path) for path in course.files if _is_given(path)}
    starters = {path: write_cells(map(marks.released, one)) for path, one in notebooks.items()}
    draft = Draft(language="python", workspace=given | starters, submitted=graded)
    for path, cells in notebooks.items():
        _add_items(draft, path, cells, _seconds(settings), is_alone=len(graded) == 1)
    _describe(draft, [cell for cells in notebooks.values() for cell in cells], settings)
    draft.packages = _packages(course, notebooks)
    if all(map(_is_solved, notebooks.values())):
        draft.reference = {path: write_cells(cells) for path, cells in notebooks.items()}
    return draft


def _packages(course: Course, notebooks: Mapping[str, Sequence[NotebookCell]]) -> list[str]:
    scripts = {f"{path}.py": script_of(path, cells) for path, cells in notebooks.items()}
    imported = imported_packages(Course(course.root, {**course.files, **scripts}), [])
    return [*pip_requirements(imported)]


def _is_given(path: str) -> bool:
    parts = path.split("/")
    return parts[-1] not in _OWN_FILES and _LATER_STEPS.isdisjoint(parts[:-1])


def _as_released(course: Course, path: str) -> bytes:
    """Returns a file as students get it. Even a notebook that is not graded may hold solutions."""
    if not is_notebook(path):
        return course.files[path]
    try:
        return write_cells(map(marks.released, read_cells(course.files[path])))
    except InputError as error:
        raise course.error(path, str(error)) from None


def _cells(course: Course, path: str, settings: Mapping[str, Any]) -> list[NotebookCell]:
    """Returns a notebook's cells, with the usual delimiters in place of the course's own."""
    try:
        cells = read_cells(course.files[path])
        for key, usual in _DELIMITERS.items():
            if (own := settings.get(key)) and isinstance(own, str):
                line = re.compile(rf"(?m)^([ \t]*).*{re.escape(own.strip())}.*")
                cells = [
                    one._replace(source=line.sub(rf"\1### {usual}", one.source)) for one in cells
                ]
        return marks.read_source(write_cells(cells))
    except InputError as error:
        raise course.error(path, str(error)) from None


def _add_items(
    draft: Draft, path: str, cells: Sequence[NotebookCell], seconds: float | None, is_alone: bool
) -> None:
    tests = draft.carry(f"{_SOURCE}/{path}", write_cells(cells))
    for cell in cells:
        name = cell.label if is_alone else f"{PurePosixPath(path).stem}-{cell.label}"
        if marks.is_for_a_person(cell):
            draft.add(name, marks.points_of(cell), check="manual")
        elif marks.is_test(cell) and (why := _why_not_run(cell)):
            draft.add_manual(name, marks.points_of(cell), why)
        elif marks.is_test(cell):
            suite = Suite(
                item="",
                runner="nbgrader",
                files=(tests,),
                select=(cell.label,),
                share=True,
                seconds=seconds,
            )
            draft.add(name, marks.points_of(cell), suite)


def _why_not_run(cell: NotebookCell) -> str:
    if _AUTOTEST.search(cell.source):
        return "nbgrader writes its AUTOTEST lines out; give what `nbgrader generate_assignment --source_with_tests` makes"
    skipped = plain_python(cell.source, uses_files=True).skipped
    return f"only Jupyter can run `{skipped[:60]}`" if skipped else ""


def _is_solved(cells: Sequence[NotebookCell]) -> bool:
    answers = [one for one in cells if marks.is_answer(one) and one.kind == "code"]
    return not answers or not any(map(marks.is_untouched, answers))


def _describe(draft: Draft, cells: Sequence[NotebookCell], settings: Mapping[str, Any]) -> None:
    tests = [*filter(marks.is_test, cells)]
    hidden = sum(marks.without_secrets(one) != one for one in tests)
    by_hand = count(sum(map(marks.is_for_a_person, cells)), "cell")
    draft.carried_over.append(
        f"{count(len(tests), 'test cell')}, {hidden} with hidden tests, and {by_hand} to mark by hand."
    )
    if not hidden and any("checksum" in one.nbgrader for one in tests):
        draft.not_carried_over.append(
            "This is the students' version, so it lacks any hidden tests."
        )
    if settings.get("header") or settings.get("footer"):
        draft.not_carried_over.append(
            f"The header and footer of {_CONFIG} are not added to the starter."
        )


def _seconds(settings: Mapping[str, Any]) -> float | None:
    timeout = settings.get("timeout", SECONDS)
    if timeout == SECONDS:
        return None
    return min(timeout, 3600) if isinstance(timeout, int | float) and timeout > 0 else 3600


def _settings(course: Course) -> dict[str, Any]:
    """Returns what the course's configuration sets to plain values, by the last part of each name."""
    folder = course.root.resolve()
    above = folder.parent.parent / _CONFIG
    if not course.find(f"**/{_CONFIG}") and folder.parent.name == _SOURCE and above.is_file():
        course = read_course(above)
    settings = {}
    if paths := course.find(f"**/{_CONFIG}"):
        for node in course.python(min(paths, key=len)).body:
            match node:
                case ast.Assign(targets=[ast.Attribute(value=ast.Attribute(attr=owner), attr=key)]):
                    if owner.startswith(("Execute", "Clear", "IncludeHeaderFooter")):
                        with contextlib.suppress(ValueError, TypeError):
                            settings[key] = ast.literal_eval(node.value)
    return settings
