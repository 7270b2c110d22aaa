"""The files that go with a program: its headers and modules, other sources, and data."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec import Struct, field

from grader.errors import InputError
from grader.intake.selection.library import called_in
from grader.intake.tree import Entry
from grader.languages import language_for, language_of
from grader.languages.skimmer import Outline
from grader.spec.model import Spec
from grader.submission import SourceFile
from grader.text import to_utf8

MAX_DATA_FILES = 200
_UNUSED = "the program does not use it"


class Companions(Struct):
    sources: tuple[SourceFile, ...] = ()
    programs: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()
    data: tuple[SourceFile, ...] = ()
    paths: set[str] = field(default_factory=set)
    """Of all those, within the student's folder."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by path."""
    review_flags: list[str] = field(default_factory=list)


def outline_of(entry: Entry, spec: Spec) -> Outline:
    return language_for(entry.path, spec).skimmer.outline(to_utf8(_read(entry)))


def gather_companions(main: Entry, entries: Sequence[Entry], spec: Spec) -> Companions:
    """Gathers the files that go with a program, in or under the project's folder.

    Raises `InputError` if one cannot be read.
    """
    depth = len(language_for(main.path, spec).skimmer.root(main.parts[:-1], to_utf8(_read(main))))
    inside = [e for e in entries if e is not main and e.parts[:depth] == main.parts[:depth]]
    inside.sort(key=lambda entry: -len(os.path.commonprefix([entry.parts[:-1], main.parts[:-1]])))  # noqa: RUF071
    taken = _Gatherer(main, inside, spec, depth).sources()
    text = b"\n".join(to_utf8(file.data) for file in taken.sources).decode(errors="replace")
    take_data(depth, [e for e in inside if e.path not in taken.paths], text, spec, taken)
    for entry in entries:
        if entry.parts[:depth] != main.parts[:depth] and _is_quoted(entry.parts[-1], text):
            taken.left_out[entry.path] = "it is outside the program's folder"
            taken.review_flags.append(
                f"The program names {entry.path}, which is outside its folder."
            )
    return taken


class _Gatherer:
    """Follows the source files that a program uses, within the limit on their size."""

    def __init__(self, main: Entry, inside: Sequence[Entry], spec: Spec, depth: int) -> None:
        self._main, self._spec, self._depth = main, spec, depth
        self._language = language = language_for(main.path, spec)
        self._left = [
            e
            for e in inside
            if e.path.lower().endswith(language.suffixes + language.helper_suffixes)
        ]
        self._room = spec.limits.source_kb << 10
        self._files: list[Entry] = []
        self._left_out = {entry.path: _UNUSED for entry in self._left}

    def sources(self) -> Companions:
        self._take(self._main)
        called = self._called_parts()
        takes_all = self._spec.build.all_sources or (
            self._is_open and not self._language.skimmer.links_sources
        )
        linked = [
            entry
            for entry in list(self._left)
            if (takes_all or self._language.skimmer.links_sources)
            and self._is_unit(entry)
            and self._take(entry)
        ]
        names = tuple(self._name(entry) for entry in linked)
        programs = (self._name(self._main), *called)
        if takes_all:
            programs += names
        return Companions(
            tuple(SourceFile(self._name(entry), _read(entry)) for entry in self._files),
            programs,
            () if takes_all else names,
            paths={entry.path for entry in self._files},
            left_out={
                p: why
                for p, why in self._left_out.items()
                if p not in {e.path for e in self._files}
            },
        )

    @property
    def _is_open(self) -> bool:
        """Says whether any file may be taken. A suite may use even one that can start a program."""
        return bool(self._spec.suites) and not self._spec.needs_main

    def _called_parts(self) -> list[str]:
        """Takes the files that have what is called, and that the program itself does not use."""
        if self._spec.needs_main or not self._spec.calls:
            return []
        names, known = [], {name for entry in self._files for name in called_in(entry, self._spec)}
        for entry in list(self._left):
            is_source = (
                entry in self._left
                and entry.size <= self._room
                and language_of(entry.path, [self._language])
            )
            if is_source and (own := called_in(entry, self._spec)) and not own & known:
                self._take(entry)
                names.append(self._name(entry))
                known |= own
        return names

    def _take(self, entry: Entry) -> bool:
        self._left = [one for one in self._left if one is not entry]
        if entry.size > self._room:
            self._left_out[entry.path] = "it would pass the limit on source size"
            return False
        self._room -= entry.size
        self._files.append(entry)
        outline = self._language.skimmer.outline(to_utf8(_read(entry)))
        while used := next((one for one in self._left if outline.mentions(one.path)), None):
            self._take(used)
        return True

    def _is_unit(self, entry: Entry) -> bool:
        """Says whether a file can be built together with the program."""
        if (
            entry not in self._left
            or entry.size > self._room
            or not language_of(entry.path, [self._language])
        ):
            return False
        outline = outline_of(entry, self._spec)
        if self._is_open:
            return not (outline.is_test(entry.path) and "test" in entry.path.lower())
        return not (self._language.skimmer.links_sources and outline.starts)

    def _name(self, entry: Entry) -> str:
        return "/".join(entry.parts[self._depth :])


def take_data(depth: int, near: Sequence[Entry], text: str, spec: Spec, taken: Companions) -> None:
    """Takes the data files of whose names the source holds some part.

    Others are left, since each game gets a copy.
    """
    # One left from a run at home must not stand in for what a game gives, or expects.
    games_own = {name for game in spec.games for name in (*game.files, *game.expect_files)}
    games_own |= {name for one in spec.generate for name in one.files}
    text += " ".join(part for game in spec.games for part in (game.transcript, *game.arguments))
    text += " ".join(call.setup + call.call for call in spec.calls)
    words, room = set(re.findall(r"[^\W\d_]+", text.casefold())), spec.limits.data_kb << 10
    for entry in sorted(near, key=lambda e: (e.parts[-1] not in text, e.size)):
        path = PurePosixPath(*entry.parts[depth:])
        stems = re.findall(r"[^\W\d_]+", str(path.with_suffix("")).casefold())
        if path.name in games_own:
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
                taken.review_flags.append(
                    f"The program names {entry.path}, which is over the limit."
                )


def _is_quoted(ending: str, text: str) -> bool:
    return bool(ending) and any(ending + quote in text for quote in "\"'")


def _read(entry: Entry) -> bytes:
    try:
        return entry.read()
    except InputError as error:
        raise InputError(f"{entry.path}: {error}") from None
