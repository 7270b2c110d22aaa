"""Works out what an importer has left unset in its draft."""

import dataclasses
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.author.importers import solution
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.hand_in import handed_in, language_among, programs_in
from grader.author.importers.python_packages import add_packages
from grader.languages import language_of
from grader.spec.project_paths import is_submitted
from grader.text import listing, some_of


def complete(draft: Draft, course: Course) -> None:
    """Fills in the language, the files that students write, the packages and the reference."""
    if draft.language is None and "languages" not in draft.keys:
        draft.language = (
            language_among([*draft.submitted, draft.keys.get("file") or ""])
            or language_among([*programs_in(course), *course.solution])
            or language_among(course.files)
        )
    if draft.workspace is not None:
        draft.workspace = {
            path: data
            for path, data in draft.workspace.items()
            if not any(part.startswith(".") for part in path.split("/")[:-1])
        }
        if not draft.submitted and not draft.keys.get("file"):
            draft.submit(handed_in(course, draft.language))
        _leave_out_answers(draft, course, draft.workspace)
    if draft.language == "python":
        add_packages(draft, course)
    if course.solution and not draft.reference:
        draft.reference = _reference(draft, course)
        if draft.workspace is not None and draft.submitted:
            absent = (one for one in solution.absent_classes(course) if one in draft.reference)
            draft.submit([one for one in absent if not is_submitted(one, students_paths(draft))])
        if tests := solution.tests_only_in(course.solution, course):
            draft.not_carried_over.append(
                f"Only the solution has {listing(tests)}. To use such tests, move them out of it."
            )


def students_paths(draft: Draft) -> list[str]:
    """Returns the paths and patterns of a hand-in, as a spec reads them."""
    paths = draft.submitted
    if not paths and draft.keys.get("file"):
        paths = [draft.keys["file"]]
    return [f"{one}*" if one.endswith("/") else one for one in paths]


def _leave_out_answers(draft: Draft, course: Course, workspace: dict[str, bytes]) -> None:
    used = " ".join(repr(one) for one in (*draft.suites, *draft.games, *draft.setup))
    answers = [
        path
        for path in solution.written_answers(course)
        if path in workspace and path not in used and not is_submitted(path, students_paths(draft))
    ]
    for path in answers:
        del workspace[path]
    if answers:
        draft.not_carried_over.append(f"{some_of(answers)}, which may give the answers away.")
    copies = [
        path
        for path in solution.other_copies(course, students_paths(draft), used)
        if path in workspace and not solution.is_named_as_solution(path)
    ]
    for path in copies:
        del workspace[path]
    if copies:
        draft.not_carried_over.append(
            f"{some_of(copies)}, since students write a file of that name. "
            "If that is your solution, give it as --reference."
        )


def _reference(draft: Draft, course: Course) -> dict[str, bytes]:
    files = solution.placed(course, students_paths(draft))
    if draft.workspace is not None:
        return files
    programs = [path for path in files if language_of(path)]
    wanted = [path for path in programs if path in students_paths(draft)]
    return {PurePosixPath(path).name: files[path] for path in (wanted or programs)[:1]}


def hide_solutions_in_use(draft: Draft, course: Course) -> None:
    """Hides the suites that compare with a solution, since a public one would hand it out."""
    given = [
        path
        for path in draft.workspace or ()
        if solution.is_named_as_solution(path) and not is_submitted(path, students_paths(draft))
    ]
    if not (given and draft.workspace):
        return
    if not draft.reference:
        solved = {solution.as_handed_in(path): draft.workspace[path] for path in given}
        draft.reference = _reference(draft, dataclasses.replace(course, solution=solved))
    names = [PurePosixPath(path).stem.encode() for path in given]
    for index, suite in enumerate(draft.suites):
        texts = [draft.workspace.get(path, b"") for path in suite.files]
        if any(name in text for name in names for text in texts):
            files = tuple(dict.fromkeys((*suite.files, *given)))
            draft.suites[index] = replace(suite, hidden=True, files=files)
    if any(set(given) <= set(suite.files) and suite.hidden for suite in draft.suites):
        draft.carried_over.append(
            f"The tests that use {listing(given)} are hidden, to keep it private."
        )
    else:
        draft.not_carried_over.append(
            f"Students would be given {listing(given)}, which the tests use. If that is your "
            "solution, list it under the files of a hidden suite before you publish."
        )
