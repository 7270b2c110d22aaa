"""Finds the top of a student's project, and gives each file the path that the course expects.

The top is the folder in which the most files have the paths that the spec asks for. A file that is still
lacking is then looked for elsewhere by its name, since uploads lose folders and an LMS adds numbers. The
sources beside a file that is moved go with it.
"""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.intake.archives.packing import is_archive
from grader.intake.tree import Entry
from grader.languages import language_for
from grader.spec.model import Spec
from grader.spec.project_paths import is_named_as_test, is_pattern, is_submitted
from grader.text import listing, to_utf8

Folder = tuple[str, ...]
_COPY_NUMBER = re.compile(r"(?: ?\(\d+\)|-\d+| \d+| - copy| copy)+$")
_SOURCE_FOLDERS = ("src", "include")


class Placer:
    """Lays out one hand-in. Raises `InputError` where that would take a guess."""

    def __init__(
        self,
        spec: Spec,
        course: Mapping[str, bytes],
        is_source: Callable[[str], bool],
        program: str | None,
    ) -> None:
        """`program` is the file that a person has named, which settles any doubt."""
        self._program = program
        self._spec, self._course, self._is_source = spec, course, is_source
        self._submitted = spec.submitted
        self._editable = spec.editable

    def top(self, entries: Sequence[Entry]) -> Folder:
        """Returns the folder in which the most files have the paths that the course knows."""
        sources = [one for one in entries if self._is_source(one.path)] or entries
        sources = [one for one in sources if one.path == self._program] or sources
        folders = sorted({one.parts[:end] for one in sources for end in range(len(one.parts))})
        inside = {folder: _under(folder, entries) for folder in folders}
        own = {top: [p for p in files if self._is_expected(p)] for top, files in inside.items()}
        # A README is as likely to lie outside the project.
        given = {
            top: sum(path in self._course and not path.endswith(".md") for path in files)
            for top, files in inside.items()
        }
        counts = {top: len(paths) for top, paths in own.items()} if any(own.values()) else given
        if not any(counts.values()):
            return self._inside_wrappers(sources)
        most = max(counts.values())
        best = [top for top in folders if counts[top] == most]
        shared = _shared(best)
        first = max(best, key=lambda top: (given[top], -len(top)))
        if first == shared:
            return first
        for other in best:
            for path in own[first] or filter(self._is_source, inside[first]):
                one, rival = inside[first][path], inside[other].get(path)
                if rival and rival.read() != one.read():
                    raise _rivals(path, [one, rival])
        return first if all(own[top] == own[first] for top in best) else shared

    def placed(self, entries: Sequence[Entry], top: Folder) -> dict[str, Entry]:
        """Returns the project's files by path. Each keeps the `parts` that it was handed in under."""
        files = _under(top, entries)
        literal = [path for path in self._submitted if not is_pattern(path)]
        settled = {one for path, one in files.items() if path in literal or path in self._course}
        given = {(PurePosixPath(path).name, len(data)) for path, data in self._course.items()}
        # A flat upload may hold the course's own files too, which belong elsewhere.
        settled |= {one for one in entries if one.size and (one.parts[-1], one.size) in given}
        loose = [one for one in entries if one not in settled]
        moves: dict[Entry, str] = {}
        for path in (path for path in literal if path not in files):
            if found := self._meant_for(path, [one for one in loose if one not in moves], literal):
                moves[found] = path
        for path in (path for path in self._editable if path not in files):
            alike = [one for one in entries if one.parts[-1] == PurePosixPath(path).name]
            if len(alike) == 1 and not any(
                files.get(p) is alike[0] for p in (*literal, *self._course)
            ):
                moves[alike[0]] = path
        sources = {
            path: one
            for path, one in files.items()
            if one not in settled and self._is_source(path) and not is_named_as_test(path)
        }
        # An earlier version of a file must not be built beside the one that was chosen.
        stems = {PurePosixPath(path).stem.lower() for path in literal}
        versions = [
            one for one in sources.values() if _COPY_NUMBER.search(PurePosixPath(one.path).stem)
        ]
        passed_over = {one for one in versions if one not in moves and _plain_stem(one) in stems}
        files = {path: one for path, one in files.items() if one not in passed_over}
        sources = {path: one for path, one in sources.items() if one not in passed_over}
        moves |= _following(moves, [one for one in sources.values() if one not in moves])
        for pattern in filter(is_pattern, self._submitted):
            if not any(fnmatchcase(p, pattern) for p in files if p not in self._course):
                moves = self._into(pattern, sources) | moves
        stay = {path: one for path, one in files.items() if one not in moves}
        return {self._proper_path(path, one): one for one, path in moves.items()} | stay

    def _proper_path(self, path: str, moved: Entry) -> str:
        """Returns a moved file's path, with its package's folders unless `submitted` says otherwise."""
        if path in self._submitted or not self._is_source(path):
            return path
        proper = language_for(path, self._spec).skimmer.proper_path(path, to_utf8(moved.read()))
        leaves = is_submitted(path, self._submitted) and not is_submitted(proper, self._submitted)
        return path if leaves else proper

    def _is_expected(self, path: str) -> bool:
        """Says whether `submitted` gives a file's folder. A pattern such as `*.py` gives none."""
        exact = [one for one in self._submitted if not is_pattern(one.partition("/")[0])]
        return is_submitted(path, exact)

    def _inside_wrappers(self, sources: Sequence[Entry]) -> Folder:
        """Returns the folder that holds all the sources, or that above their package."""
        shared = _shared([one.parts[:-1] for one in sources])
        for depth, name in enumerate(shared):
            children = {PurePosixPath(one.parts[depth + 1]).stem for one in sources}
            use = rf"\b{re.escape(name)}(?:[/.]| import )(?:{'|'.join(map(re.escape, children))})\b"
            is_used = any(map(re.compile(os.fsencode(use)).search, self._course.values()))
            is_package = "__init__" in children and not is_archive(name)
            if is_used or is_package or name in _SOURCE_FOLDERS:
                return shared[:depth]
        return shared

    def _meant_for(self, path: str, loose: Sequence[Entry], literal: Sequence[str]) -> Entry | None:
        """Returns the file that has a path's name; or that name with what an LMS adds; or else the
        only source of its kind, where only one is asked for.
        """
        wanted = PurePosixPath(path)
        namesakes = [one for one in literal if PurePosixPath(one).name == wanted.name]
        if len(namesakes) > 1:
            return next((one for one in loose if one.path.endswith(f"/{path}")), None)
        names = {PurePosixPath(one).name for one in (*literal, *self._course)} - {wanted.name}
        alike = [
            one
            for one in loose
            if PurePosixPath(one.path).suffix.lower() == wanted.suffix.lower()
            if one.parts[-1] not in names
        ]
        is_alone = [PurePosixPath(one).suffix for one in literal].count(wanted.suffix) == 1
        others = [one for one in alike if not is_named_as_test(one.parts[-1])]
        others = [one for one in others if one.path == self._program and is_alone] or others
        found = (
            [one for one in alike if one.parts[-1] == wanted.name]
            or [one for one in alike if _plain_stem(one) == wanted.stem.lower()]
            or [one for one in others if _plain_stem(one).endswith(f"_{wanted.stem.lower()}")]
            or (others if is_alone and len(others) == 1 and self._is_source(path) else [])
        )
        found = [one for one in found if one.path == self._program] or found
        if len({one.read() for one in found}) > 1:
            raise _rivals(path, found)
        return found[0] if found else None

    def _into(self, pattern: str, sources: Mapping[str, Entry]) -> dict[Entry, str]:
        """Returns paths in a pattern's folder for the sources that no pattern has a place for."""
        folder, moves = re.split(r"[*?\[]", pattern)[0].rpartition("/")[0], {}
        for path, one in sources.items():
            parts, skimmer = tuple(path.split("/")), language_for(path, self._spec).skimmer
            root = skimmer.root(parts[:-1], to_utf8(one.read()))
            target = "/".join((folder, *parts[len(root) :]))
            if folder and fnmatchcase(target, pattern) and not is_submitted(path, self._submitted):
                moves[one] = target
        return moves


def _following(moves: Mapping[Entry, str], others: Sequence[Entry]) -> dict[Entry, str]:
    """Returns paths for the sources that lay beside a file that has moved, since it may use them."""
    followers = {}
    for one in others:
        beside = [path for moved, path in moves.items() if moved.parts[:-1] == one.parts[:-1]]
        alike = [path for path in beside if path.endswith(PurePosixPath(one.path).suffix)]
        if beside:
            followers[one] = str(PurePosixPath((alike or beside)[0]).with_name(one.parts[-1]))
    return followers


def _under(folder: Folder, entries: Sequence[Entry]) -> dict[str, Entry]:
    depth = len(folder)
    return {"/".join(one.parts[depth:]): one for one in entries if one.parts[:depth] == folder}


def _shared(folders: Sequence[Folder]) -> Folder:
    return tuple(os.path.commonprefix(folders))  # noqa: RUF071


def _plain_stem(entry: Entry) -> str:
    return _COPY_NUMBER.sub("", PurePosixPath(entry.path).stem.lower())


def _rivals(path: str, entries: Sequence[Entry]) -> InputError:
    return InputError(
        f"More than one file could be {path}: {listing(sorted(e.path for e in entries))}"
    )
