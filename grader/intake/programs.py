"""Finds each of several programs among one student's files, by its name."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.selection.choose import choose
from grader.intake.selection.companions import outline_of
from grader.intake.tree import Entry, without_environments
from grader.languages import language_of, languages_of
from grader.languages.notebooks.cells import is_notebook
from grader.spec.model import Spec
from grader.spec.programs import PROJECT, parts_of, spec_of
from grader.spec.project_paths import ends_in
from grader.submission import Ignored, SourceFile, Submission
from grader.text import listing

# What an LMS or a browser adds to a name that it has seen before.
_COPY = re.compile(r"(?:-\d+|-[0-9a-f]{8}-[0-9a-f-]{27}| ?\(\d+\))(?=\.\w+$)")


def take_submission(
    student: str,
    entries: Sequence[Entry],
    spec: Spec,
    program: str | None = None,
    course: Mapping[str, bytes] = {},
) -> Submission:
    """Makes a submission as `choose` does, with a part for each program that the spec names.

    `program` then settles which file is meant, where several have a program's name.
    """
    if not spec.programs:
        return choose(student, entries, spec, program, course)
    entries = without_environments(entries)
    if problem := _unreadable_source(entries, spec):  # Any of the programs may use it.
        held = Submission(student, problem=problem, is_ambiguous=True)
        return joined(student, dict.fromkeys(parts_of(spec), held))
    parts = {}
    found = {name: _files_for(name, entries, spec, program) for name in spec.programs}
    named = {one[0].path: _due_name(one[0], name) for name, one in found.items() if len(one) == 1}
    helpers = _renamed_helpers([one for one in entries if one.path not in named], entries, spec)
    entries = [_with_name(one, (named | helpers).get(one.path)) for one in entries]
    for name in parts_of(spec):
        own = spec_of(name, spec)
        if name == PROJECT:
            parts[name] = choose(student, entries, own, None, course)
        elif len(found[name]) == 1:
            main = _with_name(found[name][0], named[found[name][0].path])
            usable = _without_other_programs(main, entries, own, set(named.values()))
            parts[name] = choose(student, usable, own, main.path, course)
        else:
            parts[name] = _not_found(student, name, found[name], entries)
    whole = joined(student, parts)
    used = {
        part.folder + one.name
        for part in parts.values()
        for one in (*part.files, *part.data, *part.project, *part.tests)
    } | {part.path for part in parts.values()}
    unused = [one for one in entries if one.path and one.path not in used]
    missing = [name for name in spec.programs if not found[name]]
    strays = [one.path for one in unused if missing and _starts(one, spec)]
    flag = f"{listing(missing)} not found, but {listing(strays)} may be meant." if strays else ""
    ignored = (Ignored(one.path, one.problem or "no program uses it") for one in unused)
    return replace(whole, ignored=tuple(ignored), review_flag=f"{whole.review_flag} {flag}".strip())


def joined(student: str, parts: Mapping[str, Submission]) -> Submission:
    """Returns the submission that has these parts. Its own files are for listing."""
    kept = {name: replace(one, id="", ignored=(), review_flag="") for name, one in parts.items()}
    whole = Submission(student, parts=kept)
    files = {}
    for key, part in parts.items():
        for file in part.files:
            name = whole.prefix_of(key) + file.name
            files[name] = SourceFile(name, file.data)
    mains = [whole.prefix_of(key) + one.programs[0] for key, one in parts.items() if one.programs]
    problems = dict.fromkeys(one.problem for one in parts.values())
    return replace(
        whole,
        files=tuple(files.values()),
        programs=tuple(dict.fromkeys(mains)),
        problem="" if mains else " ".join(problems),
        is_ambiguous=not mains and any(one.is_ambiguous for one in parts.values()),
        review_flag=" ".join(dict.fromkeys(filter(None, (p.review_flag for p in parts.values())))),
    )


def _unreadable_source(entries: Sequence[Entry], spec: Spec) -> str:
    """Returns a sentence on a source that cannot be read, as in a zip with a password."""
    for entry in entries:
        try:
            if _is_source(entry, spec):
                entry.read()
        except InputError as error:
            return f"{entry.path}: {error}."
    return ""


def _files_for(name: str, entries: Sequence[Entry], spec: Spec, chosen: str | None) -> list[Entry]:
    """Returns the files that may be a program: its sources, or else notebooks of that name."""
    language = language_of(name, languages_of(spec))
    suffixes = language.notebook_suffixes if language else ()
    names = (name, *(str(PurePosixPath(name).with_suffix(one)) for one in suffixes))
    return next(filter(None, (_candidates(one, entries, spec, chosen) for one in names)), [])


def _due_name(entry: Entry, program: str) -> str:
    """Returns the name that a program's file should have. A notebook stays one."""
    name = PurePosixPath(program)
    return name.stem + PurePosixPath(entry.path).suffix if is_notebook(entry.path) else name.name


def _candidates(name: str, entries: Sequence[Entry], spec: Spec, chosen: str | None) -> list[Entry]:
    """Returns the files that come nearest to a program's name. Copies count once."""
    others = [one.lower() for one in spec.programs if one != name]
    free = [
        entry
        for entry in entries
        if entry.problem != "an earlier upload"
        if ends_in(entry.path, name) or not any(ends_in(entry.path.lower(), o) for o in others)
    ]
    base = PurePosixPath(name).name.lower()
    is_only_one = not any(ends_in(one, base) for one in others)
    endings = [name.lower(), base] if is_only_one else [name.lower()]
    tiers = [
        [
            one
            for one in free
            if one.path == chosen and ends_in(_COPY.sub("", chosen or "").lower(), base)
        ],
        [one for one in free if one.path == name],
        [one for one in free if ends_in(one.path, name)],
        *([one for one in free if ends_in(one.path.lower(), end)] for end in endings),
        *(
            [one for one in free if ends_in(_COPY.sub("", one.path).lower(), end)]
            for end in endings
        ),
    ]
    nearest = next(filter(None, tiers), [])
    if len(nearest) > 1 and all(one.fits_as_source(spec) and not one.problem for one in nearest):
        return list({one.read(): one for one in reversed(nearest)}.values())
    return nearest


def _renamed_helpers(
    others: Sequence[Entry], entries: Sequence[Entry], spec: Spec
) -> dict[str, str]:
    """Returns, by path, the first name of each copy that a source uses by that name."""
    firsts = [_COPY.sub("", one.path) for one in entries]
    copies = [
        one
        for one in others
        if _COPY.search(one.path) and firsts.count(_COPY.sub("", one.path)) == 1
    ]
    outlines = [outline_of(one, spec) for one in entries if copies and _is_source(one, spec)]
    return {
        one.path: _COPY.sub("", one.parts[-1])
        for one in copies
        if any(outline.mentions(_COPY.sub("", one.path)) for outline in outlines)
        and not any(outline.mentions(one.path) for outline in outlines)
    }


def _with_name(entry: Entry, name: str | None) -> Entry:
    """Takes the mark of a copy off a file's name, since other files may use it by that name."""
    if name is None or entry.parts[-1].lower() == name.lower():
        return entry
    return entry._replace(parts=(*entry.parts[:-1], name))


def _without_other_programs(
    main: Entry, entries: Sequence[Entry], spec: Spec, names: set[str]
) -> list[Entry]:
    """Leaves out the programs that no other file uses, so that a broken one breaks no other."""
    lowered = {one.lower() for one in names}
    others = [
        e for e in entries if e.path != main.path and e.parts and e.parts[-1].lower() in lowered
    ]
    users = [outline_of(e, spec) for e in entries if e not in others and _is_source(e, spec)]
    while used := [e for e in others if any(one.mentions(e.path) for one in users)]:
        others = [e for e in others if e not in used]
        users = [outline_of(e, spec) for e in used if _is_source(e, spec)]
    return [e for e in entries if e not in others]


def _is_source(entry: Entry, spec: Spec) -> bool:
    is_usable = entry.fits_as_source(spec) and not entry.problem
    return is_usable and bool(language_of(entry.path, languages_of(spec)))


def _starts(entry: Entry, spec: Spec) -> bool:
    return _is_source(entry, spec) and outline_of(entry, spec).starts


def _not_found(
    student: str, name: str, candidates: Sequence[Entry], entries: Sequence[Entry]
) -> Submission:
    if candidates:
        names = listing(sorted(one.path for one in candidates))
        problem = f"More than one file could be {name}: {names}."
    elif closed := [one for one in entries if one.needs_a_person]:
        problem = f"{name} may be in {closed[0].path} ({closed[0].problem})."
    else:
        return Submission(student, problem=f"{name} was not handed in.")
    return Submission(student, problem=problem, is_ambiguous=True)
