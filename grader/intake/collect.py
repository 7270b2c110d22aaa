"""Turns what the user points at into submissions, and accounts for every file."""

import contextlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.archive import CLASS_ROOM, is_archive, open_nested, read_archive
from grader.intake.attempts import Attempt, Tops, by_hand
from grader.intake.choose import choose
from grader.intake.documents import kind_of
from grader.intake.lms import SYSTEMS
from grader.intake.neighbours import entries_around
from grader.intake.roster import Roster
from grader.intake.times import last_commit_time
from grader.intake.tree import Entry, file_entry, is_clutter, read_folder
from grader.languages import suffixes_of
from grader.results.overrides import Overrides
from grader.spec.model import Spec
from grader.submission import Absentee, Ignored, Origin, Submission
from grader.text import decode_name, listing

_MAX_WRAPPERS = 3


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    unassigned: tuple[Ignored, ...] = ()
    """Files that belong to no student."""
    absent: tuple[Absentee, ...] = ()


def read_class(
    source: Path,
    spec: Spec,
    overrides: Overrides,
    roster: Roster | None = None,
    leave_out: Path | None = None,
) -> Intake:
    with _entries_of(source, leave_out) as entries:
        system, attempts, unassigned = _find_attempts(
            entries, spec, may_be_wrapped=source.is_file()
        )
        if not attempts:
            raise InputError(f"{source}: there are no submissions in it.")
        by_student: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in attempts:
            by_student[attempt.key].append(attempt)
        submissions = [
            _submission(system, own, spec, overrides.of(key).program)
            for key, own in sorted(by_student.items())
        ]
    if source.is_dir() and not system:
        submissions = _with_git(submissions, source, spec.deadline is not None)
    absent: tuple[Absentee, ...] = ()
    if roster is not None:
        submissions, absent = _match_roster(submissions, roster, spec.deadline is not None)
    overrides.check_students([*by_student, *(person.id for person in absent)])
    # Someone who handed in another way can still be given marks.
    marked = [person for person in absent if overrides.of(person.id).items]
    submissions += [
        Submission(p.id, problem="Nothing was handed in here.", name=p.name) for p in marked
    ]
    absent = tuple(person for person in absent if person not in marked)
    return Intake(tuple(submissions), tuple(unassigned), absent)


def read_own_work(path: Path, spec: Spec, leave_out: Path | None = None) -> Submission:
    """For `check`: a source file, or the folder that holds it."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    student, program = path.resolve().name if path.is_dir() else path.stem, None
    if path.is_dir():
        entries = read_folder(path, leave_out)
    elif path.name.lower().endswith(suffixes_of(spec)):
        entries = entries_around(path, spec, leave_out)
        program = entries[0].path
    else:
        entries = [file_entry(path, (decode_name(path.name),))]
    submission = choose(decode_name(student) or "student", open_nested(entries), spec, program)
    own_path = decode_name(path.name) if program and submission.path else submission.path
    return replace(submission, ignored=(), concern="", path=own_path)


@contextlib.contextmanager
def _entries_of(source: Path, leave_out: Path | None) -> Iterator[list[Entry]]:
    if source.is_dir():
        yield read_folder(source, leave_out)
        return
    if source.is_file() and (kind := kind_of(source.name)):
        raise InputError(f"{source}: this is {kind.problem}.")
    if not (source.is_file() and is_archive(source.name)):
        raise InputError(f"{source}: there is no such folder, or zip or tar archive.")
    with contextlib.ExitStack() as stack:
        try:
            entries = read_archive(stack.enter_context(source.open("rb")), source.name, CLASS_ROOM)
        except (InputError, OSError) as error:
            raise InputError(f"{source}: refused: {getattr(error, 'strerror', error)}") from None
        yield entries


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
        if any(e.path.lower().endswith(suffixes) or is_archive(e.path) for e in inside)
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
    """Clutter beside the wrapping folders, and whatever the layout did not take."""
    return [
        Ignored(entry.path, entry.problem or "it is not named as a student's work")
        for tops in levels
        for name, entries in tops.items()
        if is_clutter(name) or (tops is levels[-1] and name not in (taken or ()))
        for entry in entries
    ]


def _submission(
    system: str, attempts: list[Attempt], spec: Spec, program: str | None
) -> Submission:
    """The latest attempt counts."""
    attempts.sort(key=lambda attempt: attempt.time.timestamp() if attempt.time else 0, reverse=True)
    chosen = ((one, choose(one.key, open_nested(one.entries), spec, program)) for one in attempts)
    counted, submission = next(chosen)
    if not _holds_the_program(submission, spec):
        earlier = next((pair for pair in chosen if _holds_the_program(pair[1], spec)), None)
        is_split = system in SYSTEMS and SYSTEMS[system].splits_attempts
        if earlier and (is_split or program is not None):
            counted, submission = earlier
        elif earlier and not submission.programs:
            problem = (
                f"The latest attempt has no program, but an earlier one has {earlier[1].path}."
            )
            submission = replace(submission, problem=problem, is_ambiguous=True)
    others = [
        Ignored(
            entry.path, f"from another attempt ({_day(attempt.time)}); the latest program counts"
        )
        for attempt in attempts
        if attempt is not counted
        for entry in attempt.entries
    ]
    origin = Origin(
        system,
        counted.aliases,
        counted.time,
        counted.zone_hint,
        counted.marked_late,
        counted.return_name,
    )
    return replace(
        submission,
        name=counted.name,
        origin=origin,
        is_renamed=submission.programs == (counted.loose_file,),
        ignored=(*submission.ignored, *others),
    )


def _holds_the_program(submission: Submission, spec: Spec) -> bool:
    return bool(submission.programs) and (
        spec.file is None or spec.file.lower() == PurePosixPath(submission.programs[0]).name.lower()
    )


def _day(time: datetime | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M") if time else "time unknown"


def _with_git(submissions: list[Submission], source: Path, with_times: bool) -> list[Submission]:
    """Clones are named ASSIGNMENT-LOGIN, with -1 added on a clash; both parts may hold hyphens."""
    clones = {one.id for one in submissions if os.path.isdir(source / one.id / ".git")}  # noqa: PTH112
    shared = os.path.commonprefix(list(clones)).rfind("-") + 1  # noqa: RUF071

    def origin(name: str) -> Origin:
        logins = dict.fromkeys((name[shared:], re.sub(r"-\d$", "", name[shared:])))
        return Origin("git", tuple(logins), last_commit_time(source / name) if with_times else None)

    return [replace(one, origin=origin(one.id)) if one.id in clones else one for one in submissions]


def _match_roster(
    submissions: Sequence[Submission], roster: Roster, with_times: bool
) -> tuple[list[Submission], tuple[Absentee, ...]]:
    found = [roster.find(one.id, one.name, one.origin) for one in submissions]
    claims = Counter(person.line for people in found for person in people)
    matched = []
    for submission, people in zip(submissions, found, strict=True):
        if len(people) == 1 and claims[people[0].line] == 1:
            origin = submission.origin
            if with_times and origin.submitted is None:
                origin = replace(origin, submitted=roster.time_of(people[0]))
            matched.append(
                replace(submission, name=people[0].name or submission.name, origin=origin)
            )
        elif people:
            lines = listing([str(person.line) for person in people])
            concern = f"This work and the roster's line {lines} do not match one to one."
            matched.append(_with_concern(submission, concern))
        else:
            matched.append(_with_concern(submission, "This work matches no one on the roster."))
    return matched, tuple(Absentee(p.id, p.name) for p in roster.people if p.line not in claims)


def _with_concern(submission: Submission, concern: str) -> Submission:
    return replace(submission, concern=f"{submission.concern} {concern}".lstrip())
