"""Decides which of a student's files is the program.

The candidates are the file that the instructor names, or else those with the spec's name, or
else all sources. Of several, the program is the one that starts, is no test and is used by no
other. Where that leaves more than one, nothing is guessed: the submission goes to a person.
"""

from collections.abc import Sequence

from grader.errors import InputError
from grader.intake.selection.companions import outline_of
from grader.intake.selection.library import first_of_parts
from grader.intake.tree import Entry
from grader.languages import LANGUAGES, language_of, languages_of, suffixes_of
from grader.spec.model import Spec
from grader.text import listing, some_of

_MAX_NAMED = 5


class NoProgram(InputError):
    """Raised if no one file is the program. The text is a whole sentence."""

    def __init__(self, problem: str, is_ambiguous: bool = True) -> None:
        super().__init__(problem)
        self.is_ambiguous = is_ambiguous


def candidates_among(
    entries: Sequence[Entry], sources: Sequence[Entry], spec: Spec, program: str | None
) -> Sequence[Entry]:
    """Returns the files that could be the program, to judge by their names."""
    if program is not None:
        return named_program(entries, program)
    refuse_unreadable_sources(entries, spec)
    if not sources:
        raise no_source(entries, spec)
    named = [entry for entry in sources if entry.parts[-1] == spec.file]
    alike = [entry for entry in sources if entry.parts[-1].lower() == str(spec.file).lower()]
    return named or alike or sources


def named_program(entries: Sequence[Entry], program: str) -> list[Entry]:
    """Returns the file that the instructor has named. Raises `NoProgram` if it cannot be graded."""
    if chosen := [entry for entry in entries if entry.path == program and not entry.problem]:
        return chosen
    problem = next((e.problem for e in entries if e.path == program), "there is no such file")
    raise NoProgram(f'"{program}" is named as the program, but cannot be graded: {problem}.')


def refuse_unreadable_sources(entries: Sequence[Entry], spec: Spec) -> None:
    """Raises `NoProgram` if a file with a source's name needs a person to look at it."""
    for entry in entries:
        if entry.needs_a_person and entry.path.lower().endswith(suffixes_of(spec)):
            raise NoProgram(f"{entry.path}: {entry.problem}.")


def no_source(entries: Sequence[Entry], spec: Spec) -> NoProgram:
    """Returns the error for a hand-in without a source file."""
    if unread := [e.problem for e in entries if e.needs_a_person and not e.parts]:
        return NoProgram(f"The student's folder: {unread[0]}.")
    titles = listing([one.title for one in languages_of(spec)], "or")
    sent = [f"{e.path} ({e.problem})" if e.problem else e.path for e in entries if e.parts]
    handed_in = "Nothing was handed in."
    if sent:
        handed_in = f"What was handed in: {some_of(sent, _MAX_NAMED)}."
    needs_a_person = any(map(_may_hold_the_program, entries))
    return NoProgram(f"There is no {titles} source file. {handed_in}", needs_a_person)


def _may_hold_the_program(entry: Entry) -> bool:
    """Says whether a file is of no known kind, such as `main.c.txt` or a rare archive."""
    is_unknown = not (entry.problem or language_of(entry.path, LANGUAGES.values()))
    return entry.needs_a_person or (is_unknown and entry.size > 0)


def only_program(candidates: Sequence[Entry], spec: Spec) -> Entry:
    """Returns the one file that starts a program, is no test, and is used by no other.

    Copies count once.
    """
    small = [entry for entry in candidates if entry.fits_as_source(spec)]
    if not small:
        limit = f"the limit of {spec.limits.source_kb} KB"
        raise NoProgram(f"{candidates[0].path} is larger than {limit}.", is_ambiguous=False)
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
        names = some_of(sorted(entry.path for entry in programs), _MAX_NAMED)
        raise NoProgram(f"More than one file could be the program: {names}.")
    return programs[0]


def has_rival(main: Entry, sources: Sequence[Entry], spec: Spec) -> bool:
    others = (e for e in sources if e.fits_as_source(spec) and e.read() != main.read())
    outlines = ((entry.path, outline_of(entry, spec)) for entry in others)
    return any(one.starts and not one.is_test(path) for path, one in outlines)
