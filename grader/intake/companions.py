"""The files that go with a program: its headers and modules, other sources, and data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.intake.submission import SourceFile
from grader.intake.tree import Entry
from grader.source.outline import Outline, outline
from grader.spec.languages import language_of, languages_of
from grader.spec.model import Spec
from grader.text import to_utf8

MAX_DATA_FILES = 200
_UNUSED = "the program does not use it"


@dataclass
class Companions:
    sources: tuple[SourceFile, ...] = ()
    programs: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()
    data: tuple[SourceFile, ...] = ()
    paths: set[str] = field(default_factory=set)
    """Of all those, within the student's folder."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by path."""
    concerns: list[str] = field(default_factory=list)


def outline_of(entry: Entry, spec: Spec) -> Outline:
    languages = languages_of(spec)
    return outline(to_utf8(entry.read()), language_of(entry.path, languages) or languages[0])


def gather_companions(main: Entry, entries: Sequence[Entry], spec: Spec) -> Companions:
    """Files in or under the program's folder. Raises `InputError` if one cannot be read."""
    folder = main.parts[:-1]
    near = [e for e in entries if e is not main and e.parts[: len(folder)] == folder]
    taken = Companions(paths={main.path})
    _take_sources(main, near, spec, taken)
    text = b"\n".join(to_utf8(file.data) for file in taken.sources).decode(errors="replace")
    _take_data(len(folder), [e for e in near if e.path not in taken.paths], text, spec, taken)
    for entry in entries:
        if entry.parts[: len(folder)] != folder and _is_quoted(entry.parts[-1], text):
            taken.left_out[entry.path] = "it is outside the program's folder"
            taken.concerns.append(f"The program names {entry.path}, which is outside its folder.")
    return taken


def _take_sources(main: Entry, near: Sequence[Entry], spec: Spec, taken: Companions) -> None:
    languages, depth = languages_of(spec), len(main.parts) - 1
    language = language_of(main.path, languages) or languages[0]
    room = (spec.limits.source_kb << 10) - main.size
    left = [
        e for e in near if e.path.lower().endswith(language.suffixes + language.helper_suffixes)
    ]
    taken.left_out |= {entry.path: _UNUSED for entry in left}
    files: list[Entry] = []

    def take(entry: Entry) -> None:
        files.append(entry)
        used = outline(to_utf8(_read(entry)), language)
        for other in [one for one in left if used.mentions(one.path)]:
            if other in left and fits(other):
                take(other)

    def fits(entry: Entry) -> bool:
        nonlocal room
        left.remove(entry)
        if entry.size > room:
            taken.left_out[entry.path] = "it would pass the limit on source size"
            return False
        room -= entry.size
        return True

    take(main)
    # No line of C names the files that it is linked with.
    linked = []
    for entry in list(left) if spec.build.all_sources or language.compilers else ():
        is_unit = entry in left and language_of(entry.path, [language]) and entry.size <= room
        if is_unit and not (language.compilers and outline_of(entry, spec).starts) and fits(entry):
            linked.append("/".join(entry.parts[depth:]))
            take(entry)
    taken.sources = tuple(SourceFile("/".join(e.parts[depth:]), _read(e)) for e in files)
    taken.programs = (main.parts[-1], *(linked if spec.build.all_sources else ()))
    taken.spare = () if spec.build.all_sources else tuple(linked)
    taken.paths |= {entry.path for entry in files}


def _take_data(depth: int, near: Sequence[Entry], text: str, spec: Spec, taken: Companions) -> None:
    """Each game gets a copy, so a file is taken only if the source holds some part of its name."""
    # One left from a run at home must not stand in for what a game gives, or expects.
    games_own = {name for game in spec.games for name in (*game.files, *game.expect_files)}
    text += " ".join(part for game in spec.games for part in (game.transcript, *game.arguments))
    words, room = set(re.findall(r"[^\W\d_]+", text.casefold())), spec.limits.data_kb << 10
    for entry in sorted(near, key=lambda e: (e.parts[-1] not in text, e.size)):
        path = PurePosixPath(*entry.parts[depth:])
        stems = re.findall(r"[^\W\d_]+", str(path.with_suffix("")).casefold())
        if str(path) in games_own:
            taken.left_out[entry.path] = "the tests have a file of this name"
        elif not (path.name in text or words.intersection(stems) or _is_quoted(path.suffix, text)):
            taken.left_out.setdefault(entry.path, _UNUSED)
        elif entry.size <= room and len(taken.data) < MAX_DATA_FILES:
            room -= entry.size
            taken.data += (SourceFile(str(path), _read(entry)),)
            taken.paths |= {entry.path} - taken.left_out.keys()
        else:
            taken.left_out[entry.path] = "it would pass the limit on data files"
            if _is_quoted(path.name, text):
                taken.concerns.append(f"The program names {entry.path}, which is over the limit.")


def _is_quoted(ending: str, text: str) -> bool:
    return bool(ending) and any(ending + quote in text for quote in "\"'")


def _read(entry: Entry) -> bytes:
    try:
        return entry.read()
    except InputError as error:
        raise InputError(f"{entry.path}: {error}") from None
