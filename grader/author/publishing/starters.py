"""The files that a student starts from. Any that may be a solution is left empty.

Files that the spec names as its `starter` are handed out unless they pass every test or hold the
reference. A workspace's own files at the students' paths are in more doubt: they are emptied if they
earn more than empty files do, or are copies of the reference's.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.author.publishing.starter_notebooks import (
    blank_starter,
    cleared,
    released_copies,
    script_or_text,
)
from grader.author.publishing.starter_scores import (
    graded_items,
    is_tested_item,
    points_at_most,
    with_item_for_each_test,
)
from grader.errors import SpecError
from grader.files import read_bytes
from grader.languages import language_of, languages_of
from grader.languages.notebooks.cells import is_notebook
from grader.languages.notebooks.script import notebook_name
from grader.languages.unwritten import is_unwritten
from grader.results.stored import ItemResult
from grader.spec.assignment import MAX_DATA_BYTES, Assignment, private_names
from grader.spec.project_paths import is_built, is_named_as_test, is_pattern, is_submitted
from grader.spec.workspace import read_project
from grader.text import decode, listing, some_of, to_utf8

_TESTS_IN_THE_WORK = ("doctest", "nbgrader")
"""The runners whose files of tests have the names of those that students write."""


class Starters(NamedTuple):
    files: dict[str, bytes]
    """By their paths in a project."""
    remark: str = ""
    """What the instructor should know of those that may be a solution."""


def starters_of(assignment: Assignment) -> Starters:
    """Returns the starters, with an empty file for each that is lacking. Raises `SpecError`."""
    _refuse_unsorted_sources(assignment)
    if assignment.spec.starter:
        found = _named_starters(assignment)
    else:
        found = _without_solutions(assignment, _workspace_starters(assignment))
    notebooks = {PurePosixPath(path).stem for path in found.files if is_notebook(path)}
    empty = {
        path: blank_starter(assignment, path)
        for path in _lacking_paths(assignment, found.files)
        # An empty program would be graded in place of the notebook beside it.
        if not (language_of(path) and PurePosixPath(path).stem in notebooks)
    }
    return found._replace(files=empty | found.files)


def refuse_stray_solution(assignment: Assignment, copy: Mapping[str, bytes]) -> None:
    """Raises `SpecError` if a students' copy holds a source of the reference, under any name."""
    spec = assignment.spec
    if not spec.submitted:
        return
    secret = {
        _words(path, data): path
        for path, data in _solution(assignment).items()
        if is_submitted(path, spec.submitted, is_the_courses_too=True)
        if _may_answer(path, data)
    }
    released = released_copies(assignment)
    for name, data in copy.items():
        if name in released or not _may_answer(name, data):
            continue
        if path := secret.get(_words(name, data)):
            raise SpecError(
                f'{assignment.path}: "{name}" is the same as the reference\'s {path}, and students '
                "would get it. Move it out of the workspace's folder."
            )


def _refuse_unsorted_sources(assignment: Assignment) -> None:
    """Raises `SpecError` if a workspace has sources, and does not say which are to be written."""
    spec = assignment.spec
    sources = [
        path
        for path, data in assignment.course.items()
        if language_of(path, languages_of(spec))
        and _words(path, data)
        and not is_named_as_test(path)
    ]
    if sources and spec.workspace and not spec.submitted and not spec.file:
        raise SpecError(
            f"{assignment.path}: the course's {sources[0]} may be a starter, a solution or given "
            'code. List the files that students write under "submitted" in "workspace".'
        )


def _named_starters(assignment: Assignment) -> Starters:
    """Returns the files of the spec's `starter`. They may pass tests, as a program to be mended does."""
    name = assignment.spec.starter
    path = assignment.path.parent / str(name)
    if not path.exists():
        raise SpecError(f'{assignment.path}: there is no starter "{name}" beside the spec')
    if assignment.path.is_relative_to(path.resolve()):
        raise SpecError(f'{assignment.path}: the starter "{name}" holds the spec itself')
    if path.is_dir():
        files = _read_folder(assignment, path)
    else:
        place = next(
            (one for one in assignment.spec.submitted if PurePosixPath(one).name == path.name),
            path.name,
        )
        files = {place: read_bytes(path, MAX_DATA_BYTES)}
    # A folder of starters may be a whole project, with tests that are hidden in part.
    tests = {
        PurePosixPath(one).name
        for suite in assignment.spec.suites
        for one in suite.files
        if suite.hidden or suite.runner not in _TESTS_IN_THE_WORK
    }
    files = {
        place: cleared(assignment, place, data, keeps_outputs=True)
        for place, data in files.items()
        if place not in assignment.course and PurePosixPath(place).name not in tests
    }
    items = [one for one in graded_items(assignment, files) or () if not one.is_manual]
    is_tested = any(is_tested_item(assignment, one) for one in items)
    if is_tested and all(one.status == "pass" for one in items):
        raise SpecError(
            f'{assignment.path}: the starter "{name}" passes every test, so it is a solution'
        )
    solution = _sources_of(_solution(assignment))
    if solution and solution <= _sources_of(files):
        raise SpecError(f'{assignment.path}: the starter "{name}" holds the reference')
    return Starters(files, _earnings(assignment, files, items))


def _workspace_starters(assignment: Assignment) -> dict[str, bytes]:
    spec = assignment.spec
    if spec.workspace is None:
        return {}
    files = _read_folder(assignment, assignment.path.parent / spec.workspace.folder)
    hidden = {name for suite in spec.suites if suite.hidden for name in suite.files}
    course = assignment.course
    return {
        path: cleared(assignment, path, data, keeps_outputs=False)
        for path, data in files.items()
        if is_submitted(path, spec.submitted, is_the_courses_too=True)
        if path not in course and f"{spec.workspace.folder}/{path}" not in hidden
    }


def _read_folder(assignment: Assignment, folder: Path) -> dict[str, bytes]:
    """Returns a folder's files, but for those that are private or were built."""
    home, spec = assignment.path.parent, assignment.spec
    apart = [(home / name).resolve() for name in private_names(spec)]
    files = read_project(folder, apart)
    return {path: data for path, data in files.items() if not is_built(path, data)}


def _without_solutions(assignment: Assignment, files: dict[str, bytes]) -> Starters:
    """Returns a workspace's starters. Nobody has vouched for them, so any doubt empties them."""
    written = [path for path, data in files.items() if _words(path, data)]
    if not written:
        return Starters(files)
    apart = with_item_for_each_test(assignment)
    blanks = {path: blank_starter(assignment, path) for path in written}
    doubted = {path: blanks[path] for path in written if not is_unwritten(path, files[path])}
    solution = _sources_of(_solution(assignment))
    copied = [path for path in written if _words(path, files[path]) in solution]
    passed = points_at_most(apart, files) if doubted else 0
    if passed is None:
        emptied, why = [*doubted], "could not be graded, and so may be a solution"
    elif passed and passed > (points_at_most(apart, files | doubted) or 0):
        emptied, why = [*doubted], "would pass some tests, and so may hold part of a solution"
    else:
        emptied, why = copied, "would give the reference away"
        # Beside stubs, and passing nothing, it is finished code that the course gives.
        if emptied and assignment.spec.tests and _sources_of(files) - solution:
            return Starters(files, f"Handed out as it is in the reference: {listing(emptied)}.")
    empty = [path for path in emptied if not _words(path, blanks[path])]
    folder = assignment.spec.workspace.folder if assignment.spec.workspace else ""
    advice = f'If students are meant to start from it, add "starter: {folder}" to the spec.'
    remark = f"Left empty: the course's {listing(empty)} {why}. {advice}" if empty else ""
    return Starters(files | {path: blanks[path] for path in emptied}, remark)


def _earnings(
    assignment: Assignment, files: Mapping[str, bytes], items: Sequence[ItemResult]
) -> str:
    """Returns what starters earn from the tests as they are; nothing if they earn nothing."""
    tested = [one for one in items if is_tested_item(assignment, one)]
    if not (earning := [one for one in tested if one.score]):
        return ""
    written = some_of([path for path, data in files.items() if _words(path, data)] or [*files])
    earned, most = sum(one.score or 0 for one in earning), sum(one.max_score for one in tested)
    names = some_of([f'"{one.id}"' for one in earning])
    return (
        f"As handed out, the work in {written} earns {earned:g} of the tests' {most:g} points, "
        f"for {names}. See that it holds no answer."
    )


def _solution(assignment: Assignment) -> dict[str, bytes]:
    """Returns the reference's files, by their paths in a project."""
    if project := assignment.reference_project:
        return {one.name: one.data for one in project.project or project.files}
    name = str(assignment.spec.reference)
    return {PurePosixPath(name).name: assignment.files[name]} if assignment.has_reference else {}


def _sources_of(files: Mapping[str, bytes]) -> set[tuple[bytes, ...]]:
    """Returns the words of each source."""
    return {_words(path, data) for path, data in files.items() if _may_answer(path, data)}


def _may_answer(path: str, data: bytes) -> bool:
    """Says whether a file is a source with words in it. A header or a package's mark is no answer."""
    is_source = language_of(path) or is_notebook(path)
    return bool(is_source and _words(path, data) and PurePosixPath(path).name != "__init__.py")


def _words(path: str, data: bytes) -> tuple[bytes, ...]:
    """Returns a file's words. A notebook has the same ones as its script, whatever its name."""
    text = to_utf8(data)
    if is_notebook(path):
        text = script_or_text(path, text)
    return tuple((text.partition(b"\n")[2] if notebook_name(decode(text)) else text).split())


def _lacking_paths(assignment: Assignment, starters: Mapping[str, bytes]) -> list[str]:
    """Returns the paths that a student must write, and for which there is no starter."""
    spec, languages = assignment.spec, languages_of(assignment.spec)
    paths = [one for one in spec.submitted if not is_pattern(one)]
    names = {PurePosixPath(one).name for one in (*paths, *starters)}
    paths += [one for one in spec.programs if PurePosixPath(one).name not in names]
    solution = [path for path in _solution(assignment) if language_of(path, languages)]
    if not starters:
        paths += [path for path in solution if is_submitted(path, spec.submitted)]
    if paths or starters:
        return paths
    if spec.file:
        return [spec.file]
    # An empty file in one language would be a rival to their work in another.
    if len(languages) > 1:
        return []
    if solution and (spec.calls or spec.suites):  # The tests may use its name.
        return solution
    return [] if spec.workspace else [languages[0].usual_stem + languages[0].suffixes[0]]
