"""Turns what the user points at into submissions, and accounts for every file."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.intake.archive import CLASS_ROOM, read_archive
from grader.intake.attempts import Attempt, Tops, by_hand
from grader.intake.counted import counted_submissions
from grader.intake.documents import kind_of
from grader.intake.lms import SYSTEMS
from grader.intake.owners import Owner, find_owners
from grader.intake.packing import TELLING_BYTES, is_named_as_packed
from grader.intake.roster import Roster
from grader.intake.times import last_commit_time
from grader.intake.tree import Entry, is_clutter, read_folder
from grader.languages import suffixes_of
from grader.results.overrides import Overrides
from grader.spec.model import Spec
from grader.submission import Absentee, Ignored, Intake, Origin, Submission

_MAX_WRAPPERS = 3


def read_class(
    source: Path,
    spec: Spec,
    overrides: Overrides,
    roster: Roster | None = None,
    leave_out: Path | None = None,
    course: Mapping[str, bytes] = {},
) -> Intake:
    """Reads a class's folder or archive. `course` has the files of the spec's workspace."""
    with _entries_of(source, leave_out) as entries:
        system, attempts, unassigned = _find_attempts(
            entries, spec, may_be_wrapped=source.is_file()
        )
        if not attempts:
            raise InputError(f"{source}: there are no submissions in it.")
        for attempt in attempts:
            attempt.system = system
        if source.is_dir() and not system:
            _read_git(attempts, source, spec.deadline is not None or bool(spec.group_work))
        owners, missing = find_owners(attempts, roster, spec)
        overrides.check_names(
            [*(one.id for one in owners), *(one.id for one in missing)],
            {one.group for one in owners} - {""},
        )
        submissions = [
            one
            for owner in owners
            for one in counted_submissions(
                owner, _terms(owner, roster, spec), spec, overrides, course
            )
        ]
    # Someone who handed in another way can still be given marks.
    marked = {p.id for p in missing if any(one.items for one in overrides.entries(p.id).values())}
    submissions += [
        Submission(p.id, problem="Nothing was handed in here.", name=p.name)
        for p in missing
        if p.id in marked
    ]
    absent = tuple(Absentee(p.id, p.name) for p in missing if p.id not in marked)
    return Intake(tuple(submissions), tuple(unassigned), absent)


def _terms(owner: Owner, roster: Roster | None, spec: Spec) -> Origin:
    if not (roster and owner.person):
        return Origin(group=owner.group)
    due = roster.due_of(owner.person) if spec.deadline else None
    return Origin(group=owner.group, due=due, is_draft=roster.is_draft(owner.person))


@contextlib.contextmanager
def _entries_of(source: Path, leave_out: Path | None) -> Iterator[list[Entry]]:
    if source.is_dir():
        yield read_folder(source, leave_out)
        return
    with contextlib.ExitStack() as stack:
        try:
            entries = _archive_entries(source, stack)
        except OSError as error:
            raise InputError(f"{source}: refused: {error.strerror}") from None
        yield entries


def _archive_entries(source: Path, stack: contextlib.ExitStack) -> list[Entry]:
    # A workbook or a document is a zip inside, so a suffix of another kind is believed.
    if not source.is_file() or (source.suffix and not is_named_as_packed(source.name)):
        kind = kind_of(source.name) if source.is_file() else None
        why = (
            f"this is {kind.problem}" if kind else "there is no such folder, or zip or tar archive"
        )
        raise InputError(f"{source}: {why}.")
    file = stack.enter_context(source.open("rb"))
    kind = kind_of("", file.read(TELLING_BYTES))
    if kind and kind.is_archive:
        raise InputError(f"{source}: this is {kind.problem}.")
    file.seek(0)
    try:
        return read_archive(file, source.name, CLASS_ROOM)
    except InputError as error:
        raise InputError(f"{source}: refused: {error}") from None


def _find_attempts(
    entries: Sequence[Entry], spec: Spec, may_be_wrapped: bool
) -> tuple[str, list[Attempt], list[Ignored]]:
    """Looks for an LMS's layout at the top, and then inside any folder that wraps the whole."""
    suffixes = suffixes_of(spec)
    levels = [_tops(entries)]
    while len(names := _real(levels[-1])) == 1 and len(levels) <= _MAX_WRAPPERS:
        levels.append(_tops([e._replace(parts=e.parts[1:]) for e in levels[-1][names[0]]]))
    for depth, tops in enumerate(levels):
        for system, lms in SYSTEMS.items():
            left = dict(tops)
            attempts = lms.attempts(left, spec.file)
            # One name of the right shape may be chance; half of them is an export.
            if attempts and (len(_real(left)) * 2 <= len(_real(tops)) or lms.marker in tops):
                return system, attempts, _leftovers([*levels[:depth], left])
    holding_work = [
        name
        for name, inside in levels[-1].items()
        if any(e.path.lower().endswith(suffixes) or is_named_as_packed(e.path) for e in inside)
    ]
    # In a folder, two versions in one student's subfolder are likelier than a class of two.
    depth = len(levels) - 1 if len(holding_work) > (1 if may_be_wrapped else 2) else 0
    left = {name: levels[depth][name] for name in _real(levels[depth])}
    attempts = by_hand(left, suffixes)
    return (
        "",
        attempts,
        _leftovers(
            [*levels[:depth], levels[depth] | left], taken=set(_real(levels[depth])) - set(left)
        ),
    )


def _tops(entries: Sequence[Entry]) -> Tops:
    tops: Tops = defaultdict(list)
    for entry in entries:
        if entry.parts:
            tops[entry.parts[0]].append(entry)
    return dict(tops)


def _real(tops: Tops) -> list[str]:
    return [name for name in tops if not is_clutter(name)]


def _leftovers(levels: Sequence[Tops], taken: set[str] | None = None) -> list[Ignored]:
    """Returns the clutter beside the wrapping folders, and whatever the layout did not take."""
    left: list[Entry] = []
    for tops in levels:
        for name, entries in tops.items():
            if is_clutter(name) or (tops is levels[-1] and name not in (taken or ())):
                left += entries
    reason = "it is not named as a student's work"
    return [Ignored(entry.path, entry.problem or reason) for entry in left]


def _read_git(attempts: Sequence[Attempt], source: Path, with_times: bool) -> None:
    """Gives each git clone its student's login and, `with_times`, the time of its last commit.

    Clones are named ASSIGNMENT-LOGIN, with -1 added on a clash; both parts may hold hyphens.
    """
    clones = [one for one in attempts if os.path.isdir(source / one.key / ".git")]  # noqa: PTH112
    shared = os.path.commonprefix([one.key for one in clones]).rfind("-") + 1  # noqa: RUF071
    for one in clones:
        login = one.key[shared:]
        one.system, one.aliases = "git", tuple(dict.fromkeys((login, re.sub(r"-\d$", "", login))))
        one.time = last_commit_time(source / one.key) if with_times else None
