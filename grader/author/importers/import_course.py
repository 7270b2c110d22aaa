"""Moves a course in: chooses its importer, completes the draft, grades its solution, and reports on it."""

import dataclasses
import textwrap
from pathlib import Path
from typing import NamedTuple

from grader.author.comments import COMMENTS, GENERATING, SCHEMA_FILE
from grader.author.importers.choosing import FoundFormat, choose
from grader.author.importers.completing import complete, hide_solutions_in_use, students_paths
from grader.author.importers.course import Course, read_course
from grader.author.importers.draft import Draft
from grader.author.importers.formats import doctests, unit_tests
from grader.author.importers.hand_in import programs_in
from grader.author.importers.install_command import install_command
from grader.author.importers.solution import is_named_as_solution
from grader.author.importers.solution_check import settle_reference
from grader.author.importers.writing import spec_of, staged
from grader.author.schema import json_schema
from grader.errors import InputError
from grader.languages import languages_of
from grader.spec.model import Spec
from grader.spec.project_paths import is_submitted
from grader.spec.write import to_yaml
from grader.text import count, listing, some_of, visible


class ImportedCourse(NamedTuple):
    files: dict[str, bytes]
    """Those of the new spec's folder."""
    lines: list[str]
    """What to tell the instructor."""


def import_course(name: str, tests: Path, reference: Path | None) -> ImportedCourse:
    """Returns a spec for a course's tests, and writes nothing. Raises `InputError`."""
    course, (kind, *others) = choose(read_course(tests))
    if reference:
        course = _with_solution(course, reference)
    draft = kind.importer.read(course)
    if kind.importer.read is unit_tests.read_pytest and draft.language == "python":
        doctests.add_to(draft, course)
        others = [one for one in others if one.importer.read is not doctests.read]
    if not draft.rubric:
        raise course.error(
            kind.paths[0], " ".join(["there is no test in it.", *draft.not_carried_over])
        )
    if reference:
        draft.reference = {}
    complete(draft, course)
    if reference and not draft.reference:
        raise InputError(f"{reference}: this holds no program that students could hand in")
    hide_solutions_in_use(draft, course)
    with staged(draft) as assignment:
        install = install_command(assignment, draft.system_packages)
    lines = [
        _found(kind, assignment.spec),
        *draft.carried_over,
        *_handed_in(draft, course, assignment.spec),
    ]
    if others:
        kinds = listing([f"{one.importer.title} ({one.paths[0]})" for one in others])
        lines.append(f"Also here, and used only as far as those tests run them: {kinds}.")
    lines += settle_reference(draft, course, can_run="pip install" not in install)
    left = [*dict.fromkeys(draft.not_carried_over)]
    lines += [f"Not carried over: {one}" for one in left]
    if install:
        lines.append(f"To install what is missing, run: {install}")
    spec, files = spec_of(draft, name)
    text = to_yaml(spec, {**COMMENTS, "rubric": _comment(left)})
    if spec.reference and spec.games and not spec.workspace:
        text += GENERATING.format(item=spec.games[-1].item, piped="true")
    return ImportedCourse(
        {"spec.yaml": text.encode(), SCHEMA_FILE: json_schema().encode(), **files}, lines
    )


def _with_solution(course: Course, reference: Path) -> Course:
    """Returns the course with this solution, which it would hand out if that lay among its files."""
    top, files = course.root.resolve(), dict(course.files)
    if top in reference.resolve().parents:
        inside = reference.resolve().relative_to(top)
        files = {p: data for p, data in files.items() if not Path(p).is_relative_to(inside)}
    return dataclasses.replace(course, files=files, solution=read_course(reference).files)


def _found(kind: FoundFormat, spec: Spec) -> str:
    unit = "point" if spec.max_score == 1 else "points"
    size = f"{count(len(spec.rubric), 'item')}, {spec.max_score:g} {unit}"
    more = f" and {len(kind.paths) - 1} more" if len(kind.paths) > 1 else ""
    return f"Found {kind.importer.title} ({kind.paths[0]}{more}): {size}."


def _handed_in(draft: Draft, course: Course, spec: Spec) -> list[str]:
    """Returns which sources are the students' and which the course's, for the instructor to check."""
    paths = students_paths(draft)
    if not paths:
        titles = listing([one.title for one in languages_of(spec)], "or")
        return [f"Students hand in a program in {titles}."]
    sources = programs_in(Course(course.root, draft.workspace or {}), draft.language)
    given = [
        path
        for path in sources
        if not (is_submitted(path, paths, is_the_courses_too=True) or is_named_as_solution(path))
    ]
    said = f"Students hand in {some_of(paths)}."
    return [f"{said} They get your copy of {some_of(given)}." if given else said]


def _comment(left: list[str]) -> str:
    wrapped = (
        textwrap.fill(visible(one), 98, initial_indent="- ", subsequent_indent="  ") for one in left
    )
    return "\n".join(["Not carried over:", *wrapped]) if left else ""
