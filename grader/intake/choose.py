"""Picks the program from among one student's files, and accounts for all the others.

The candidates are the file that the instructor names, or else those with the spec's name, or
else all sources. Of several, the program is the one that starts, is no test and is used by no
other. Where that leaves more than one, nothing is guessed: the submission goes to a person.
"""

from collections.abc import Sequence

from grader.errors import InputError
from grader.intake.companions import gather_companions, outline_of
from grader.intake.documents import kind_of
from grader.intake.library import first_of_parts
from grader.intake.project import project_files
from grader.intake.tree import Entry, without_environments
from grader.languages import LANGUAGES, language_of, languages_of
from grader.spec.model import Spec
from grader.submission import Ignored, SourceFile, Submission
from grader.text import listing

_MAX_NAMED = 5


class _NoProgram(Exception):
    def __init__(self, problem: str, is_ambiguous: bool = True) -> None:
        self.problem, self.is_ambiguous = problem, is_ambiguous


def choose(
    student: str, entries: Sequence[Entry], spec: Spec, program: str | None = None
) -> Submission:
    """Makes a submission of one student's files.

    `entries` are relative to the student's own folder. `program` is the instructor's choice.
    """
    entries = [_named_if_document(entry, spec) for entry in without_environments(entries)]
    usable = [entry for entry in entries if not entry.problem]
    sources = [entry for entry in usable if language_of(entry.path, languages_of(spec))]
    reasons = {entry.path: entry.problem or "not a source file" for entry in entries}
    try:
        tests = [
            entry for entry in sources if spec.is_own_test(entry.path) and _is_small(entry, spec)
        ]
        others = [entry for entry in sources if entry not in tests]
        is_a_test = any(entry.path == program for entry in tests) and bool(others)
        candidates = _candidates(entries, others or tests[:1], spec, None if is_a_test else program)
        main = _only_program(candidates, spec)
        taken = gather_companions(main, [entry for entry in usable if entry not in tests], spec)
        taken.paths |= {entry.path for entry in tests}
        own_tests = tuple(SourceFile(entry.parts[-1], entry.read()) for entry in tests)
        project = project_files(usable, spec)
    except (_NoProgram, InputError) as error:
        why = error if isinstance(error, _NoProgram) else _NoProgram(f"{error}.")
        reasons |= {entry.path: "see the problem with this submission" for entry in sources}
        return Submission(student, (), (), why.problem, why.is_ambiguous, ignored=_ignored(reasons))
    reasons |= {entry.path: f"{main.path} is the program" for entry in sources} | taken.left_out
    review_flags = list(taken.review_flags)
    if program is None and spec.needs_main and _has_rival(main, sources, spec):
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
        project=project,
    )


def _named_if_document(entry: Entry, spec: Spec) -> Entry:
    if entry.problem:
        return entry
    is_source = language_of(entry.path, languages_of(spec)) and _is_small(entry, spec)
    try:
        kind = kind_of(entry.path, entry.read() if is_source else b"")
    except InputError as error:
        return entry._replace(problem=str(error), needs_a_person=True)
    return entry._replace(problem=kind.problem, needs_a_person=kind.is_archive) if kind else entry


def _is_small(entry: Entry, spec: Spec) -> bool:
    return entry.size <= spec.limits.source_kb << 10


def _candidates(
    entries: Sequence[Entry], sources: Sequence[Entry], spec: Spec, program: str | None
) -> Sequence[Entry]:
    """Returns the files that could be the program, to judge by their names."""
    if program is not None:
        if chosen := [entry for entry in entries if entry.path == program and not entry.problem]:
            return chosen
        problem = next((e.problem for e in entries if e.path == program), "there is no such file")
        raise _NoProgram(f'"{program}" is named as the program, but cannot be graded: {problem}.')
    for entry in entries:
        if entry.needs_a_person and language_of(entry.path, languages_of(spec)):
            raise _NoProgram(f"{entry.path}: {entry.problem}.")
    if not sources:
        titles = listing([one.title for one in languages_of(spec)], "or")
        sent = [f"{e.path} ({e.problem})" if e.problem else e.path for e in entries if e.parts]
        handed_in = f"What was handed in: {_some(sent)}." if sent else "Nothing was handed in."
        if unread := [e.problem for e in entries if e.needs_a_person and not e.parts]:
            raise _NoProgram(f"The student's folder: {unread[0]}.")
        needs_a_person = any(map(_may_hold_the_program, entries))
        raise _NoProgram(f"There is no {titles} source file. {handed_in}", needs_a_person)
    named = [entry for entry in sources if entry.parts[-1] == spec.file]
    alike = [entry for entry in sources if entry.parts[-1].lower() == str(spec.file).lower()]
    return named or alike or sources


def _may_hold_the_program(entry: Entry) -> bool:
    """Says whether a file is of no known kind, such as `main.c.txt` or a rare archive."""
    is_unknown = not (entry.problem or language_of(entry.path, LANGUAGES.values()))
    return entry.needs_a_person or (is_unknown and entry.size > 0)


def _only_program(candidates: Sequence[Entry], spec: Spec) -> Entry:
    """Returns the one file that starts a program, is no test, and is used by no other.

    Copies count once.
    """
    small = [entry for entry in candidates if _is_small(entry, spec)]
    if not small:
        limit = f"the limit of {spec.limits.source_kb} KB"
        raise _NoProgram(f"{candidates[0].path} is larger than {limit}.", is_ambiguous=False)
    distinct = list({entry.read(): entry for entry in reversed(small)}.values())
    if len(distinct) == 1:
        return distinct[0]
    outlines = {entry: outline_of(entry, spec) for entry in distinct}
    tests = {entry for entry, one in outlines.items() if one.is_test(entry.path)}
    others = outlines.keys() - tests
    if not spec.needs_main:
        # An assertion alone does not make a test of a file.
        parts = [entry for entry in distinct if entry in others or "test" not in entry.path.lower()]
        return _only(first_of_parts(parts or distinct, spec))
    # A program may assert and read nothing, so it is taken for a test only if another can start.
    own = others if any(outlines[entry].starts for entry in others) else outlines.keys()
    unused = [e for e in own if not any(outlines[o].mentions(e.path) for o in own if o is not e)]
    programs = (
        [entry for entry in unused if outlines[entry].starts]
        or [entry for entry in own if outlines[entry].starts]
        or unused
        or list(own)
    )
    return _only(programs)


def _only(programs: Sequence[Entry]) -> Entry:
    if len(programs) > 1:
        names = _some(sorted(entry.path for entry in programs))
        raise _NoProgram(f"More than one file could be the program: {names}.")
    return programs[0]


def _has_rival(main: Entry, sources: Sequence[Entry], spec: Spec) -> bool:
    others = (e for e in sources if _is_small(e, spec) and e.read() != main.read())
    outlines = ((entry.path, outline_of(entry, spec)) for entry in others)
    return any(one.starts and not one.is_test(path) for path, one in outlines)


def _some(names: Sequence[str]) -> str:
    if len(names) <= _MAX_NAMED:
        return listing(names)
    return listing([*names[:_MAX_NAMED], f"{len(names) - _MAX_NAMED} more"])


def _ignored(reasons: dict[str, str]) -> tuple[Ignored, ...]:
    return tuple(Ignored(path, reason) for path, reason in reasons.items() if path)
