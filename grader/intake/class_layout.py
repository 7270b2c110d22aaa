"""Finds the level of a class's folder or archive at which each name is a student's.

A download may be wrapped in folders, so the search goes down as long as a folder has one child.
A class of one looks the same at first, and is told apart by what lies inside: the parts of a project.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from grader.errors import InputError
from grader.intake.archives.packing import is_named_as_packed
from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.lms import SYSTEMS
from grader.intake.plain_layout import plain_attempts
from grader.intake.tree import Entry, is_clutter, read_small
from grader.languages import language_for, suffixes_of
from grader.spec.model import Spec
from grader.submission import Ignored
from grader.text import some_of

_MAX_WRAPPERS = 3
_PROJECT_NAMES = ("src", "include", "lib", "test", "tests", "setup.py", "conftest.py")
_MAX_PROJECT_PARTS = 5
"""With more names than this, one `src/` among them does not make a level a project."""
_MAX_SKIMMED_FILES = 30
"""More sources than this are taken for a class, and are not read."""


class Layout(NamedTuple):
    system: str
    """The LMS that made it; empty if a person did."""
    attempts: list[Attempt]
    unassigned: list[Ignored]


def find_layout(
    entries: Sequence[Entry], spec: Spec, course: Mapping[str, bytes], is_archive: bool
) -> Layout:
    """Returns the attempts in a class. Raises `InputError` if it is a project with no student."""
    levels = _levels(entries)
    for depth, tops in enumerate(levels):
        for system, lms in SYSTEMS.items():
            left = dict(tops)
            attempts = lms.attempts(left, spec.file)
            # One name of the right shape may be chance; half of them is an export.
            if attempts and (len(_names(left)) * 2 <= len(_names(tops)) or lms.marker in tops):
                return Layout(system, attempts, _leftovers([*levels[:depth], left]))

    depth = _students_depth(levels, spec, course, is_archive)
    names = _names(levels[depth])
    left = {name: levels[depth][name] for name in names}
    attempts = plain_attempts(left, suffixes_of(spec))
    taken = set(names) - set(left)
    return Layout("", attempts, _leftovers(levels[: depth + 1], taken))


def _levels(entries: Sequence[Entry]) -> list[EntriesByTop]:
    """Returns the top, and then the inside of each folder that wraps all the rest."""
    levels = [_tops(entries)]
    while len(names := _names(levels[-1])) == 1 and len(levels) <= _MAX_WRAPPERS:
        levels.append(_tops(inside(levels[-1][names[0]], None)))
    return levels


def _students_depth(
    levels: Sequence[EntriesByTop], spec: Spec, course: Mapping[str, bytes], is_archive: bool
) -> int:
    """Returns the level that has the students: the innermost, or else the top."""
    innermost, suffixes = levels[-1], suffixes_of(spec)
    with_work = [
        name
        for name, entries in innermost.items()
        if any(e.path.lower().endswith(suffixes) or is_named_as_packed(e.path) for e in entries)
    ]
    known = _project_names(spec, course)
    parts = [name for name in with_work if name.lower() in known]
    if len(levels) == 1:
        has_folder = any(len(innermost[name][0].parts) > 1 for name in parts)
        if len(parts) > 1 and parts == with_work and has_folder:
            raise InputError(
                f"with {some_of(parts)} at its top, this is one project, and not a class. "
                "Put it into a folder named after its student, or use `grader check`."
            )
        return 0
    # In a folder, two versions in one student's subfolder are likelier than a class of two.
    if len(with_work) < (2 if is_archive else 3):
        return 0
    # Two folders that each hold a project are students', even with the course's own `src/` beside them.
    projects = [
        name
        for name in with_work
        if name not in parts
        and known.intersection(map(str.lower, _tops(inside(innermost[name], None))))
    ]
    if len(projects) > 1:
        return len(levels) - 1
    has_sources_folder = any(_has_sources_folder(tops, spec) for tops in levels[1:])
    is_one_project = (
        len(parts) * 2 >= len(with_work)
        or (has_sources_folder and len(with_work) <= _MAX_PROJECT_PARTS)
        or _sources_use_each_other(innermost, spec)
    )
    return 0 if is_one_project else len(levels) - 1


def _project_names(spec: Spec, course: Mapping[str, bytes]) -> set[str]:
    """Returns the names that are expected at the top of a project, in lower case."""
    paths = (*_PROJECT_NAMES, *course, *spec.submitted, *spec.programs, spec.file or "")
    return {path.partition("/")[0].lower() for path in paths}


def _has_sources_folder(tops: EntriesByTop, spec: Spec) -> bool:
    """Says whether a level has `src/`, or a file in the very folder that `submitted` gives."""
    paths = (entry.path for entries in tops.values() for entry in entries if len(entry.parts) > 1)
    return any(path.startswith("src/") or path in spec.submitted for path in paths)


def _sources_use_each_other(tops: EntriesByTop, spec: Spec) -> bool:
    """Says whether imports join most of a level's files and folders, as they never do students'."""
    suffixes = suffixes_of(spec)
    sources = [e for entries in tops.values() for e in entries if e.path.lower().endswith(suffixes)]
    if len(sources) > _MAX_SKIMMED_FILES:
        return False
    joined: set[str] = set()
    for source in sources:
        skimmer = language_for(source.path, spec).skimmer
        outline = skimmer.outline(read_small(source, spec.limits.source_kb << 10))
        # Suffixes are dropped, since `list.h` stands for `list.c`.
        used = {_stem(path) for path in outline.uses}
        for other in sources:
            if other.parts[0] != source.parts[0] and _stem(other.path) in used:
                joined |= {source.parts[0], other.parts[0]}
    return len(joined) * 2 > len({source.parts[0] for source in sources})


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0]


def _tops(entries: Sequence[Entry]) -> EntriesByTop:
    tops: EntriesByTop = defaultdict(list)
    for entry in entries:
        if entry.parts:
            tops[entry.parts[0]].append(entry)
    return dict(tops)


def _names(tops: EntriesByTop) -> list[str]:
    return [name for name in tops if not is_clutter(name)]


def _leftovers(levels: Sequence[EntriesByTop], taken: Collection[str] = ()) -> list[Ignored]:
    """Returns the clutter beside the wrapping folders, and whatever the layout did not take."""
    left: list[Entry] = []
    for tops in levels:
        for name, entries in tops.items():
            if is_clutter(name) or (tops is levels[-1] and name not in taken):
                left += entries
    reason = "it is not named as a student's work"
    return [Ignored(entry.path, entry.problem or reason) for entry in left]
