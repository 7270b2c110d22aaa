"""Makes a submission of one student's files, and accounts for those that it leaves out.

Usually that is one program, with the files that it uses. With a workspace, the whole project is
taken, and only games need one file to be the program.
"""

import posixpath
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.documents import kind_of
from grader.intake.selection.candidates import (
    NoProgram,
    candidates_among,
    has_rival,
    named_program,
    no_source,
    only_program,
    refuse_unreadable_sources,
)
from grader.intake.selection.companions import Companions, gather_companions, outline_of, take_data
from grader.intake.selection.notebooks import open_notebooks, with_scripts
from grader.intake.selection.project import is_source, take_project
from grader.intake.tree import Entry, without_environments
from grader.languages import language_of, languages_of
from grader.languages.notebooks.cells import is_notebook
from grader.spec.model import Spec
from grader.spec.project_paths import is_named_as_test, is_submitted
from grader.submission import Ignored, SourceFile, Submission
from grader.text import decode, to_utf8

_SEE_PROBLEM = "see the problem with this submission"


def choose(
    student: str,
    entries: Sequence[Entry],
    spec: Spec,
    program: str | None = None,
    course: Mapping[str, bytes] = {},
) -> Submission:
    """Makes a submission of one student's files.

    `entries` are relative to the student's own folder. `program` is the instructor's choice.
    `course` has the files of the spec's workspace.
    """
    opened = open_notebooks(without_environments(entries), spec, program)
    if spec.workspace:
        chosen = _choose_project(student, opened.entries, spec, opened.program, course)
    else:
        chosen = _choose_program(student, opened.entries, spec, opened.program)
    return replace(chosen, path=opened.handed_in_as.get(chosen.path, chosen.path))


def _choose_program(
    student: str, entries: Sequence[Entry], spec: Spec, program: str | None
) -> Submission:
    entries = [_named_if_document(entry, spec) for entry in entries]
    usable = [entry for entry in entries if not entry.problem]
    sources = [entry for entry in usable if language_of(entry.path, languages_of(spec))]
    reasons = {entry.path: entry.problem or "not a source file" for entry in entries}
    try:
        tests = [
            entry
            for entry in sources
            if spec.is_own_test(entry.path) and entry.fits_as_source(spec)
        ]
        others = [entry for entry in sources if entry not in tests]
        is_a_test = any(entry.path == program for entry in tests) and bool(others)
        candidates = candidates_among(
            entries, others or tests[:1], spec, None if is_a_test else program
        )
        main = only_program(candidates, spec)
        taken = gather_companions(main, [entry for entry in usable if entry not in tests], spec)
        taken.paths |= {entry.path for entry in tests}
        own_tests = tuple(SourceFile(entry.parts[-1], entry.read()) for entry in tests)
    except InputError as error:
        reasons |= {entry.path: _SEE_PROBLEM for entry in sources}
        return _refused(student, error, reasons)
    reasons |= {entry.path: f"{main.path} is the program" for entry in sources} | taken.left_out
    review_flags = list(taken.review_flags)
    if program is None and spec.needs_main and has_rival(main, sources, spec):
        review_flags.append("Another file that starts a program was not graded.")
    return Submission(
        student,
        taken.sources,
        taken.programs,
        path=main.path,
        ignored=_ignored({path: why for path, why in reasons.items() if path not in taken.paths}),
        review_flag=" ".join(review_flags),
        spare=taken.spare,
        data=taken.data,
        tests=own_tests,
    )


def _choose_project(
    student: str,
    entries: Sequence[Entry],
    spec: Spec,
    program: str | None,
    course: Mapping[str, bytes],
) -> Submission:
    named = [_named_if_document(entry, spec) for entry in entries]
    # A document may be a project's data, but not under the name of a source.
    entries = [
        new if is_source(old.path, spec) else old for old, new in zip(entries, named, strict=True)
    ]
    reasons = {entry.path: entry.problem for entry in entries if entry.problem}
    try:
        if program is None:
            refuse_unreadable_sources(named, spec)
        else:
            named_program(named, program)
        taken = take_project([one for one in entries if not one.problem], spec, course, program)
        reasons |= taken.left_out
        taken = taken._replace(files=with_scripts(taken.files, spec))
        placed = [one._replace(parts=tuple(path.split("/"))) for path, one in taken.files.items()]
        tests = [one for one in placed if spec.is_own_test(one.path) and one.fits_as_source(spec)]
        sources = _own_sources([one for one in placed if one not in tests], spec) or tests[:1]
        if not sources:
            unused = [
                one._replace(problem=one.problem or reasons.get(one.path, "")) for one in named
            ]
            raise no_source(unused, spec)
        chosen = [one for one in sources if taken.files[one.path].path == program]
        built = _project_build(sources, chosen, placed, spec)
        project = tuple(SourceFile(one.path, one.read()) for one in placed)
    except InputError as error:
        reasons = {entry.path: _SEE_PROBLEM for entry in entries} | reasons
        return _refused(student, error, reasons)
    return Submission(
        student,
        built.sources,
        built.programs,
        path=taken.files[built.programs[0]].path,
        ignored=_ignored(reasons),
        review_flag=" ".join(taken.review_flags),
        spare=built.spare,
        data=built.data,
        tests=tuple(SourceFile(one.parts[-1], one.read()) for one in tests),
        project=project,
        handed_in_as=_handed_in_as(built, taken.files),
    )


def _handed_in_as(built: Companions, taken: Mapping[str, Entry]) -> tuple[tuple[str, str], ...]:
    """Returns the paths from the program's folder that are not the same in the project."""
    main, moved = built.programs[0], []
    for name in (one.name for one in built.sources):
        real = posixpath.relpath(f"/{taken[name].path}", f"/{taken[main].path}/..")
        if real != posixpath.relpath(f"/{name}", f"/{main}/.."):
            moved.append((name, real))
    return tuple(moved)


def _own_sources(placed: Sequence[Entry], spec: Spec) -> list[Entry]:
    """Returns the files of a project that a report lists, with those that are asked for first.

    Tests that nobody asked for are not among them, nor is a library that is too large to read.
    """
    asked = [one for one in placed if is_submitted(one.path, spec.submitted)]
    code = [one for one in placed if is_source(one.path, spec) and not is_notebook(one.path)]
    sources = [one for one in code if one.path in spec.submitted or not _is_a_test(one, spec)]
    sources = [one for one in sources if one.fits_as_source(spec)] or sources or code or asked
    return sorted(sources, key=lambda one: (one.parts[-1] != spec.file, one not in asked))


def _is_a_test(entry: Entry, spec: Spec) -> bool:
    return is_named_as_test(entry.path) and (
        len(entry.parts) > 1 or outline_of(entry, spec).is_test(entry.path)
    )


def _project_build(
    sources: Sequence[Entry], chosen: Sequence[Entry], placed: Sequence[Entry], spec: Spec
) -> Companions:
    """Returns what our own compiler gets of a project, for the items that no suite decides."""
    units = [one for one in sources if language_of(one.path, languages_of(spec))] or [*sources]
    main = (chosen or units)[0]
    if spec.needs_main and not chosen:
        main = only_program(candidates_among((), units, spec, None), spec)
    language = language_of(main.path, languages_of(spec))
    others = [
        one
        for one in units
        if one is not main and language_of(one.path, languages_of(spec)) is language
    ]
    is_run = spec.needs_main or bool(spec.calls)
    if is_run and language and language.skimmer.links_sources:
        others = [one for one in others if not outline_of(one, spec).starts]
    names = tuple(one.path for one in others)
    files = tuple(SourceFile(one.path, one.read()) for one in dict.fromkeys([main, *sources]))
    if spec.needs_main and not spec.build.all_sources:
        built = Companions(files, (main.path,), spare=names)
    else:
        built = Companions(files, (main.path, *names))
    if is_run:
        text = "\n".join(decode(to_utf8(one.data)) for one in files)
        take_data(0, [one for one in placed if one not in sources], text, spec, built)
    return built


def _named_if_document(entry: Entry, spec: Spec) -> Entry:
    if entry.problem:
        return entry
    is_source = language_of(entry.path, languages_of(spec)) and entry.fits_as_source(spec)
    try:
        kind = kind_of(entry.path, entry.read() if is_source else b"")
    except InputError as error:
        return entry._replace(problem=str(error), needs_a_person=True)
    return entry._replace(problem=kind.problem, needs_a_person=kind.is_archive) if kind else entry


def _refused(student: str, error: InputError, reasons: dict[str, str]) -> Submission:
    """Returns a submission with no program, and with the error as its problem."""
    why = error if isinstance(error, NoProgram) else NoProgram(f"{error}.")
    return Submission(student, (), (), str(why), why.is_ambiguous, ignored=_ignored(reasons))


def _ignored(reasons: dict[str, str]) -> tuple[Ignored, ...]:
    return tuple(Ignored(path, reason) for path, reason in reasons.items() if path)
