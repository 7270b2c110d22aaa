"""Decides which of a student's attempts counts, and makes a submission of it."""

import fnmatch
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.errors import InputError
from grader.intake.archives.nested import open_nested
from grader.intake.attempts import Attempt
from grader.intake.lms import SYSTEMS
from grader.intake.owners import Owner
from grader.intake.programs import joined, take_submission
from grader.intake.tree import without_environments
from grader.languages.notebooks.cells import is_notebook
from grader.results.lateness import judge_lateness
from grader.results.overrides import Overrides
from grader.spec.model import Spec
from grader.submission import Ignored, Origin, Submission
from grader.text import count

_COUNTS = {"latest": "the latest program", "best": "the best", "last-on-time": "the last on time"}


def counted_submissions(
    owner: Owner, own: Origin, spec: Spec, overrides: Overrides, course: Mapping[str, bytes]
) -> list[Submission]:
    """Returns the attempt that counts; or where the best does, each candidate, the latest first.

    `own` has what holds for the student whatever the attempt.
    """
    program = overrides.term("program", owner.id, owner.group)
    rule = overrides.term("attempt", owner.id, owner.group) or spec.attempt
    attempts = sorted(owner.attempts, key=lambda one: one.time.timestamp() if one.time else 0)
    attempts.reverse()
    submissions = [
        _submission(owner, one, own, spec, program, _COUNTS.get(rule, f"attempt {rule}"), course)
        for one in attempts
    ]
    if rule.isdecimal():
        if int(rule) > len(submissions):
            raise InputError(
                f'"attempt" is {rule} for "{owner.id}", who has {count(len(submissions), "attempt")}.'
            )
        return [submissions[-int(rule)]]
    if rule == "best":
        return [one for one in submissions if one.programs or one.is_ambiguous] or submissions[:1]
    versions = {tuple(file.data for file in one.files) for one in submissions if one.programs}
    if len(versions) > 1 and not all(one.time for one in attempts):
        problem = f"There are {len(submissions)} attempts, and it is not known which came last."
        return [replace(submissions[0], problem=problem, is_ambiguous=True)]
    if rule == "last-on-time" and spec.deadline:
        due = overrides.term("due", owner.id, owner.group)
        on_time = [
            one for one in submissions if not judge_lateness(spec.deadline, one.origin, due).days
        ]
        usable = [one for one in submissions if one.programs] or submissions
        submissions = on_time if any(one.programs for one in on_time) else usable[-1:]
    return [_latest(submissions, spec, program is not None)]


def _latest(submissions: Sequence[Submission], spec: Spec, is_named: bool) -> Submission:
    latest, system = submissions[0], submissions[0].origin.system
    is_split = system in SYSTEMS and SYSTEMS[system].splits_attempts
    if spec.programs and is_split:
        return _latest_of_each(submissions)
    holding = next((one for one in submissions if _holds_the_program(one, spec)), latest)
    if holding is latest or is_named or is_split:
        return holding
    if latest.programs:
        return latest
    problem = f"The latest attempt has no program, but an earlier one has {holding.path}."
    return replace(latest, problem=problem, is_ambiguous=True)


def _latest_of_each(submissions: Sequence[Submission]) -> Submission:
    """Takes each program from the latest attempt that has it."""
    latest = next((one for one in submissions if one.programs), submissions[0])
    parts = {}
    for name, part in latest.parts.items():
        versions = (one.parts[name] for one in submissions)
        parts[name] = next((one for one in versions if one.programs or one.is_ambiguous), part)
    whole = joined(latest.id, parts)
    used = {one.path for one in parts.values()} - {one.path for one in latest.parts.values()}
    ignored = tuple(one for one in latest.ignored if one.path not in used)
    return replace(
        latest, parts=whole.parts, files=whole.files, programs=whole.programs, ignored=ignored
    )


def _submission(
    owner: Owner,
    attempt: Attempt,
    own: Origin,
    spec: Spec,
    program: str | None,
    counts: str,
    course: Mapping[str, bytes],
) -> Submission:
    entries = open_nested(attempt.entries, spec)
    submission = take_submission(owner.id, entries, spec, program, course)
    closed = [entry for entry in without_environments(entries) if entry.needs_a_person]
    is_certain = (
        bool(spec.programs)
        or program is not None
        or (spec.file and _holds_the_program(submission, spec))
    )
    if spec.submitted:
        paths = [one.name for one in submission.project]
        is_certain = is_certain or all(fnmatch.filter(paths, one) for one in spec.submitted)
    if closed and submission.programs and not is_certain:
        problem = f"The program may be {submission.path}, or be in {closed[0].path} ({closed[0].problem})."
        submission = replace(submission, problem=problem, is_ambiguous=True)
    others = [
        Ignored(entry.path, f"from another attempt ({_day(one.time)}); {counts} counts")
        for one in owner.attempts
        if one is not attempt
        for entry in one.entries
    ]
    origin = replace(
        own,
        system=attempt.system,
        aliases=attempt.aliases if attempt.key == owner.id else (),
        submitted=attempt.time,
        zone_hint=attempt.zone_hint,
        marked_late=attempt.marked_late,
        return_name=attempt.return_name,
    )
    is_moved = bool(submission.project) or is_notebook(submission.path)
    return replace(
        submission,
        name=owner.name or attempt.name,
        origin=origin,
        is_renamed=submission.programs == (attempt.loose_file,)
        or (is_moved and submission.path == attempt.loose_file),
        ignored=(*submission.ignored, *others),
        review_flag=" ".join(
            filter(None, (submission.review_flag, attempt.review_flag, owner.review_flag))
        ),
    )


def _holds_the_program(submission: Submission, spec: Spec) -> bool:
    names = (PurePosixPath(one).name.lower() for one in (*submission.programs[:1], submission.path))
    return bool(submission.programs) and (spec.file is None or spec.file.lower() in names)


def _day(time: datetime | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M") if time else "time unknown"
