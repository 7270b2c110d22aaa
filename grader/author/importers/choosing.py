"""Chooses the importer for a course, and the folder that is its assignment.

A format with a file at a fixed place, such as `pom.xml`, shows where the assignment's top is. Loose
tests do not, so the folders below are searched first: one that holds them all is the assignment, and
several such folders are refused. Last, the tests are looked for beside the solution.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.author.importers.course import Course
from grader.author.importers.hand_in import is_source, programs_in
from grader.author.importers.solution import with_solution_apart
from grader.author.importers.table import IMPORTERS, Importer
from grader.errors import InputError
from grader.spec.project_paths import is_named_as_test
from grader.text import listing, some_of

_MAX_DEPTH = 3


class FoundFormat(NamedTuple):
    importer: Importer
    paths: Sequence[str]
    """The files that show it."""


def choose(whole: Course) -> tuple[Course, list[FoundFormat]]:
    """Returns the assignment with its solution apart, and its kinds of tests, the best first."""
    course, kinds = _read(whole)
    if kinds and not kinds[0].importer.is_at_any_depth:
        return course, kinds
    inner = _assignments_in(course, _MAX_DEPTH)
    inside = tuple(f"{folder}/" for folder in inner)
    if inner and (not kinds or all(path.startswith(inside) for path in kinds[0].paths)):
        if len(inner) > 1:
            raise InputError(_several(whole, inner))
        if not kinds or all(path.startswith(inside) for path in programs_in(course)):
            one, its_kinds = choose(whole.under(inner[0]))
            if one.solution or not course.solution or not kinds:
                return one, its_kinds
    if not kinds and course.solution:  # The tests may lie with the solution alone.
        programs = programs_in(Course(course.root, course.solution))
        rest = {path: data for path, data in course.solution.items() if path not in programs}
        beside_starters = replace(course, files={**rest, **course.files})
        if programs_in(course) and (its_kinds := _kinds(beside_starters)):
            return beside_starters, its_kinds
        tops = dict.fromkeys(
            path.partition("/")[0] for path in whole.files if path not in course.files
        )
        for top in tops:
            if its_kinds := _kinds(whole.under(top)):
                return whole.under(top), its_kinds
        course, kinds = whole, _kinds(whole)
    if not kinds:
        titles = listing([one.title for one in IMPORTERS], "or")
        place = whole.root if whole.is_whole_folder else whole.root / next(iter(whole.files))
        raise InputError(
            f"{place}: there is no test here. The grader can read {titles}. "
            "Input has a name like 1.in, in.1.txt or input_001.txt."
        )
    return course, kinds


def _read(whole: Course) -> tuple[Course, list[FoundFormat]]:
    course = with_solution_apart(whole)
    return course, _kinds(course)


def _kinds(course: Course) -> list[FoundFormat]:
    return [FoundFormat(one, paths) for one in IMPORTERS if (paths := one.find(course))]


def _assignments_in(course: Course, depth: int) -> list[str]:
    """Returns the folders that hold tests of their own, and are not just a part of a project."""
    found = []
    folders = dict.fromkeys(path.partition("/")[0] for path in course.files if "/" in path)
    for folder in folders:
        if folder.startswith(".") or is_named_as_test(folder) or _is_code(folder, course):
            continue
        inner, kinds = _read(course.under(folder))
        if kinds and not kinds[0].importer.is_at_any_depth:
            found.append(folder)
        elif depth and (deeper := _assignments_in(inner, depth - 1)):
            found += [f"{folder}/{one}" for one in deeper]
        elif kinds and _stands_alone(inner, kinds[0]):
            found.append(folder)
    return found


def _stands_alone(course: Course, kind: FoundFormat) -> bool:
    has_test_folder = all(is_named_as_test(path.rpartition("/")[0]) for path in kind.paths)
    return bool(has_test_folder or programs_in(course) or course.solution or course.find("readme*"))


def _is_code(folder: str, course: Course) -> bool:
    """Says whether sources know a folder by its name, as they do a package."""
    named = re.compile(rf"(?m)^\s*(?:from|import|package)\s+{re.escape(folder)}[.;]")
    sources = filter(is_source, course.files)
    return folder == "src" or any(named.search(course.text(path)) for path in sources)


def _several(course: Course, folders: Sequence[str]) -> str:
    is_a_zip = not course.root.is_dir()
    return (
        f"{course.root}: this holds {len(folders)} assignments: "
        f"{some_of(folders)}. "
        + ("Unpack it, and move" if is_a_zip else "Move")
        + f" each in by itself, as with --tests {folders[0] if is_a_zip else course.root / folders[0]}"
    )
