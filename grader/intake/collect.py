"""Turns what the user points at into submissions, and accounts for every file."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.intake.archives.archive import CLASS_LIMITS, read_archive
from grader.intake.archives.packing import HEADER_BYTES, is_named_as_packed
from grader.intake.attempts import Attempt
from grader.intake.class_layout import find_layout
from grader.intake.counted import counted_submissions
from grader.intake.documents import kind_of
from grader.intake.owners import Owner, find_owners
from grader.intake.roster import Roster
from grader.intake.times import last_commit_time
from grader.intake.tree import Entry, read_folder
from grader.results.overrides import Overrides
from grader.spec.model import Spec
from grader.submission import Absentee, Intake, Origin, Submission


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
        try:
            system, attempts, unassigned = find_layout(entries, spec, course, source.is_file())
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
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
    kind = kind_of("", file.read(HEADER_BYTES))
    if kind and kind.is_archive:
        raise InputError(f"{source}: this is {kind.problem}.")
    file.seek(0)
    try:
        return read_archive(file, source.name, CLASS_LIMITS)
    except InputError as error:
        raise InputError(f"{source}: refused: {error}") from None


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
