"""Picks the program from among one student's files, and accounts for all the others."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.intake.submission import Ignored, SourceFile, Submission
from grader.intake.tree import Entry
from grader.spec.languages import Language, language_of, languages_of
from grader.spec.model import Spec
from grader.text import listing, to_utf8

_MAX_NAMED = 5


def choose(
    student: str, entries: Sequence[Entry], spec: Spec, program: str | None = None
) -> Submission:
    """`entries` are relative to the student's own folder. `program` is the instructor's choice."""
    languages = languages_of(spec)
    reasons = {entry.path: entry.problem or "not a source file" for entry in entries}
    usable = [entry for entry in entries if not entry.problem]
    sources = [entry for entry in usable if language_of(entry.path, languages)]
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
            f"There is no {listing([one.title for one in languages], 'or')} source file. {handed_in}",
            any(e.needs_a_person or _suffix(e) in (".rar", ".7z") for e in entries),
        )
    if not (small := [entry for entry in candidates if entry.size <= limit_bytes]):
        return without_program(
            f"{candidates[0].path} is larger than the limit of {spec.limits.source_kb} KB."
        )
    try:
        programs = _distinct_programs(small, languages)
    except InputError as error:
        return without_program(f"{_some([entry.path for entry in small])}: {error}.", True)
    if len(programs) > 1:
        names = _some([entry.path for entry in programs.values()])
        return without_program(f"More than one file could be the program: {names}.", True)
    ((data, main),) = programs.items()
    reasons.update({entry.path: f"{main.path} is the program" for entry in sources})
    del reasons[main.path]
    files = [SourceFile(main.parts[-1], data)]
    language = language_of(main.path, languages) or languages[0]
    helpers = [e for e in usable if _suffix(e) in language.suffixes + language.helper_suffixes]
    _add_included(files, main, helpers, reasons, limit_bytes, spec.build.all_sources)
    built = [
        file for file in files[1:] if spec.build.all_sources and language_of(file.name, [language])
    ]
    rivals = [
        e.path for e in sources if e.path in reasons and _is_a_program(e, language, limit_bytes)
    ]
    return Submission(
        student,
        tuple(files),
        tuple(file.name for file in (files[0], *built)),
        path=main.path,
        ignored=_ignored(reasons),
        concern="Another file with a main() was not graded." if rivals and program is None else "",
    )


def _is_a_program(entry: Entry, language: Language, limit_bytes: int) -> bool:
    try:
        return entry.size <= limit_bytes and bool(
            re.search(language.entry_point, to_utf8(entry.read()))
        )
    except InputError:
        return False


def _mentions(text: bytes, entry: Entry) -> bool:
    name = PurePosixPath(entry.path)
    included, imported = (re.escape(part.encode()) for part in (name.name, name.stem))
    return bool(
        re.search(
            rb'(?m)["</]%s[">]|^ *(?:import|from) (?:\w+, *)*%s\b' % (included, imported), text
        )
    )


def _suffix(entry: Entry) -> str:
    return PurePosixPath(entry.path).suffix.lower()


def _some(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MAX_NAMED} more"] if len(names) > _MAX_NAMED else []
    return listing([*names[:_MAX_NAMED], *more])


def _ignored(reasons: dict[str, str]) -> tuple[Ignored, ...]:
    return tuple(Ignored(path, reason) for path, reason in reasons.items() if path)


def _distinct_programs(
    candidates: Sequence[Entry], languages: Sequence[Language]
) -> dict[bytes, Entry]:
    """Identical copies are one program, and a file with no entry point is none if another has it."""
    contents = {entry.read(): entry for entry in reversed(candidates)}
    texts = {data: to_utf8(data) for data in contents}
    starting = {
        data: entry
        for data, entry in contents.items()
        if re.search((language_of(entry.path, languages) or languages[0]).entry_point, texts[data])
    }
    # A script needs no entry point, but one that another imports is not the program.
    starting = starting or {
        data: entry
        for data, entry in contents.items()
        if not any(_mentions(text, entry) for other, text in texts.items() if other != data)
    }
    return dict(sorted((starting or contents).items(), key=lambda one: one[1].path))


def _add_included(
    files: list[SourceFile],
    main: Entry,
    helpers: Sequence[Entry],
    reasons: dict[str, str],
    room: int,
    take_all: bool,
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
            if not (take_all or _mentions(text, entry)):
                continue
            left.remove(entry)
            if entry.size > room:
                reasons[entry.path] = "it would pass the limit on source size"
                continue
            room -= entry.size
            files.append(SourceFile("/".join(entry.parts[len(folder) :]), entry.read()))
            del reasons[entry.path]
