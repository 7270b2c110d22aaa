"""Grades submissions: from the cache where it can, and on every core where it cannot."""

import datetime
import functools
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader.batch.cache import Cache
from grader.batch.examine import Compiled, failed_examination
from grader.batch.head_start import HeadStart
from grader.batch.machine import machine_warnings, tools_for
from grader.batch.programs import examiner_for
from grader.batch.scratch import run_folder
from grader.batch.settings import Settings
from grader.checks.spec_code.inputs import Fingerprints, inputs_of
from grader.report.names import report_names
from grader.results.attempts import best_of_each
from grader.results.findings import Examination
from grader.results.lateness import judge_lateness
from grader.results.overrides import Overrides
from grader.results.score import conceal, score_student
from grader.results.stored import FORMAT, GENERATOR, Results, Run, StudentResult
from grader.run.machine import Machine
from grader.spec.assignment import Assignment
from grader.submission import Intake, Submission

Progress = Callable[[StudentResult], None]


def grade_intake(
    assignment: Assignment,
    machine: Machine,
    intake: Intake,
    settings: Settings,
    progress: Progress = lambda student: None,
    overrides: Overrides | None = None,
    scored: Progress = lambda student: None,
    compiled: Compiled = lambda: None,
) -> Results:
    """Grades every submission.

    Without `overrides` it is a student's own check, to which no deadline applies.

    `scored` may be given a result before its failures are explained, if there are no workers.
    `compiled` is for a lone submission.
    """
    started, clock = datetime.datetime.now().astimezone(), time.monotonic()
    spec, submissions = assignment.spec, intake.submissions
    tools = tools_for(assignment, machine, submissions)
    cache = Cache(assignment, machine, settings.seed, settings.hints)
    ids = list(dict.fromkeys(submission.id for submission in submissions))
    reports = dict(zip(ids, report_names(ids), strict=True))
    students: dict[int, StudentResult] = {}
    spec_warnings: set[str] = set()

    def result(index: int, examination: Examination) -> StudentResult:
        if not settings.release_hidden:
            examination = conceal(examination, is_for_instructor=overrides is not None)
        submission, lateness = submissions[index], None
        if overrides and spec.deadline:
            due = overrides.term("due", submission.id, submission.origin.group)
            lateness = judge_lateness(spec.deadline, submission.origin, due)
        student = score_student(spec, submission, examination, reports[submission.id], lateness)
        if not overrides:
            return student
        from grader.results.marks import with_marks

        return with_marks(student, overrides)

    def record(index: int, examination: Examination) -> None:
        students[index] = result(index, examination)
        spec_warnings.update(examination.spec_warnings)
        progress(students[index])

    for index, submission in enumerate(submissions if settings.use_cache else ()):
        if (examination := cache.get(submission)) is not None:
            record(index, examination)
    from_cache = len(students)
    sharing: dict[object, list[int]] = {}
    for index, one in enumerate(submissions):
        if index not in students:  # A group's work is run once for all of its members.
            work = (
                one.origin.group,
                one.files,
                one.data,
                one.tests,
                one.project,
                one.problem,
                repr(one.parts),
            )
            sharing.setdefault(work if one.origin.group else index, []).append(index)
    sharers = list(sharing.values())
    todo = [first for first, *_ in sharers]
    for done, examination in _examine_all(
        assignment,
        machine,
        [submissions[i] for i in todo],
        settings,
        lambda at, one: scored(result(todo[at], one)),
        compiled,
    ):
        cache.put(submissions[todo[done]], examination)
        for index in sharers[done]:
            record(index, examination)
    cache.prune()
    run = Run(
        started=started.isoformat(timespec="seconds"),
        seconds=round(time.monotonic() - clock, 2),
        compiler="; ".join(one.version for one in tools.values() if one),
        sandbox=machine.has_sandbox,
        sanitizers=not any(one.lacks_sanitizers for one in tools.values() if one),
        from_cache=from_cache,
        warnings=(*machine_warnings(machine, tools), *sorted(spec_warnings)),
    )
    return Results(
        format=FORMAT,
        generator=GENERATOR,
        spec=spec.name,
        seed=settings.seed,
        students=best_of_each([students[index] for index in range(len(submissions))]),
        title=spec.title or spec.name,
        language=", ".join(spec.languages) or spec.language,
        spec_argument=spec.name,
        style=assignment.style,
        unassigned=intake.unassigned,
        absent=intake.absent,
        run=run,
    )


def check_own_work(assignment: Assignment, path: Path, settings: Settings) -> Results:
    with HeadStart(assignment, path, settings) as start:
        return finish_check(assignment, start, settings)


def finish_check(
    assignment: Assignment,
    start: HeadStart,
    settings: Settings,
    scored: Progress = lambda student: None,
) -> Results:
    machine, intake = start.ready_machine(), Intake((start.submission,))
    return grade_intake(
        assignment, machine, intake, settings, scored=scored, compiled=start.compiled
    )


def _examine_all(
    assignment: Assignment,
    machine: Machine,
    submissions: Sequence[Submission],
    settings: Settings,
    judged: Callable[[int, Examination], None],
    compiled: Compiled,
) -> Iterator[tuple[int, Examination]]:
    if not submissions:
        return
    if settings.scheduler:
        from grader.batch.cluster import examine_on_cluster

        yield from examine_on_cluster(
            settings.scheduler, assignment, machine, submissions, settings.seed, settings.hints
        )
        return
    with (
        run_folder() as scratch,
        examiner_for(assignment, machine, settings.seed, scratch, settings.hints) as examiner,
    ):
        inputs = inputs_of(assignment.code_digest)

        def work(submission: Submission) -> tuple[Examination, Fingerprints]:
            return examiner.examine(submission), inputs.read

        def lost(submission: Submission) -> tuple[Examination, Fingerprints]:
            reason = "the process grading it was killed, twice"
            return failed_examination(assignment.spec, reason), {}

        if settings.jobs is None:
            for at, submission in enumerate(submissions):
                yield at, examiner.examine(submission, functools.partial(judged, at), compiled)
        else:
            from grader.batch.pool import run_all

            for at, (examination, read) in run_all(work, submissions, settings.jobs, lost):
                inputs.adopt(read)
                yield at, examination
