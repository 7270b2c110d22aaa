"""Picks the program from among one student's files, and accounts for all the others."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.intake.submission import Ignored, SourceFile, Submission
from grader.intake.tree import Entry
from grader.spec.languages import LANGUAGES
from grader.spec.model import Spec
from grader.text import listing, to_utf8

_MAX_NAMED = 5


def choose(
    student: str, entries: Sequence[Entry], spec: Spec, program: str | None = None
) -> Submission:
    """`entries` are relative to the student's own folder. `program` is the instructor's choice."""
    language = LANGUAGES[spec.language]
    reasons = {entry.path: entry.problem or "not a source file" for entry in entries}
    usable = [entry for entry in entries if not entry.problem]
    sources = [entry for entry in usable if _suffix(entry) in language.suffixes]
    named = [entry for entry in sources if entry.parts[-1] == spec.file]
    alike = [entry for entry in sources if entry.parts[-1].lower() == str(spec.file).lower()]
    candidates = (
        (named or alike or sources) if program is None else [e for e in usable if e.path == program]
    )

    def without_program(problem: str, is_ambiguous: bool = False) -> Submission:
        reasons.update({entry.path: "see the problem with this submission" for entry in candidates})
        return Submission(student, (), (), problem, is_ambiguous, ignored=_ignored(reasons))

    limit_bytes = spec.limits.source_kb << 10
    if program is not None and not candidates:
        return without_program(
            f'The overrides name "{program}" as the program, but there is no such file.', True
        )
    if not candidates:
        sent = [f"{e.path} ({e.problem})" if e.problem else e.path for e in entries if e.parts]
        handed_in = f"What was handed in: {_some(sent)}." if sent else "Nothing was handed in."
        return without_program(
            f"There is no {language.title} source file. {handed_in}",
            any(e.needs_a_person for e in entries),
        )
    if not (small := [entry for entry in candidates if entry.size <= limit_bytes]):
        return without_program(
            f"{candidates[0].path} is larger than the limit of {spec.limits.source_kb} KB."
        )
    try:
        programs = _distinct_programs(small, language.entry_point)
    except InputError as error:
        return without_program(f"{_some([entry.path for entry in small])}: {error}.", True)
    if len(programs) > 1:
        names = _some([entry.path for entry in programs.values()])
        return without_program(f"More than one file could be the program: {names}.", True)
    ((data, main),) = programs.items()
    reasons.update({entry.path: f"{main.path} is the program" for entry in sources})
    del reasons[main.path]
    files = [SourceFile(main.parts[-1], data)]
    helpers = [e for e in usable if _suffix(e) in language.suffixes + language.helper_suffixes]
    _add_included(files, main, helpers, reasons, limit_bytes)
    return Submission(
        student, tuple(files), (files[0].name,), path=main.path, ignored=_ignored(reasons)
    )


def _suffix(entry: Entry) -> str:
    return PurePosixPath(entry.path).suffix.lower()


def _some(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MAX_NAMED} more"] if len(names) > _MAX_NAMED else []
    return listing([*names[:_MAX_NAMED], *more])


def _ignored(reasons: dict[str, str]) -> tuple[Ignored, ...]:
    return tuple(Ignored(path, reason) for path, reason in reasons.items() if path)


def _distinct_programs(candidates: Sequence[Entry], entry_point: bytes) -> dict[bytes, Entry]:
    """Identical copies are one program, and a file with no entry point is none if another has it."""
    contents = {entry.read(): entry for entry in reversed(candidates)}
    starting = {data: e for data, e in contents.items() if re.search(entry_point, to_utf8(data))}
    return dict(sorted((starting or contents).items(), key=lambda one: one[1].path))


def _add_included(
    files: list[SourceFile],
    main: Entry,
    helpers: Sequence[Entry],
    reasons: dict[str, str],
    room: int,
) -> None:
    """Files in or under the program's folder that it, or one of them, mentions by name."""
    folder = main.parts[:-1]
    left = [
        entry for entry in helpers if entry is not main and entry.parts[: len(folder)] == folder
    ]
    reasons.update({e.path: "the program does not use it" for e in left if e.path in reasons})
    room -= main.size
    for file in files:
        text = to_utf8(file.data)
        for entry in list(left):
            if not re.search(rb'["</]' + re.escape(entry.parts[-1].encode()) + rb'[">]', text):
                continue
            left.remove(entry)
            if entry.size > room:
                reasons[entry.path] = "it would pass the limit on source size"
                continue
            room -= entry.size
            files.append(SourceFile("/".join(entry.parts[len(folder) :]), entry.read()))
            del reasons[entry.path]
