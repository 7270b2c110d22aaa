"""Grades a course's own solution, and tells finished work from a starter by its score."""

import dataclasses
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.author.importers.completing import students_paths
from grader.author.importers.course import Course, text_of
from grader.author.importers.draft import Draft
from grader.author.importers.hand_in import programs_in
from grader.author.importers.stubs import has_stub
from grader.author.importers.writing import staged
from grader.batch.grading import grade_intake
from grader.batch.machine import own_machine
from grader.batch.pool import default_jobs
from grader.batch.scratch import run_folder
from grader.batch.settings import Settings
from grader.checks.suites.commands.tool_runner import NEEDS_MORE
from grader.errors import Error
from grader.files import write_new_folder
from grader.intake.own_work import read_own_work
from grader.languages import language_of
from grader.languages.prepare import reference_submission
from grader.report import wording
from grader.results.stored import ItemResult
from grader.spec.project_paths import is_submitted
from grader.submission import Intake
from grader.text import shorten, some_of

_LONG_SECONDS = 180


class GradedWork(NamedTuple):
    items: tuple[ItemResult, ...] = ()
    """Those that the grader decides."""
    problem: str = ""
    """Why it could not be graded."""
    out_of: float | None = None

    @property
    def missed(self) -> list[ItemResult]:
        return [item for item in self.items if item.status != "pass"]

    @property
    def is_full(self) -> bool:
        return bool(self.items) and not self.missed

    @property
    def is_mostly_wrong(self) -> bool:
        """Says whether it fails for half of the points or more. What is undecided does not count."""
        failed = [item for item in self.items if item.status == "fail" or item.blocked_by]
        lost = sum(item.max_score - (item.score or 0) for item in failed)
        return bool(failed) and 2 * lost >= sum(item.max_score for item in self.items)

    @property
    def score(self) -> str:
        earned = sum(item.score or 0 for item in self.items)
        listed = sum(item.max_score for item in self.items if not item.extra)
        if self.out_of and any(item.closes_gate for item in self.items):
            earned = 0
        elif self.out_of:
            earned = max(earned + self.out_of - listed, 0)
        return f"{earned:g} / {self.out_of or listed:g}"

    @property
    def why(self) -> str:
        if self.problem or not self.missed:
            return self.problem
        first = self.missed[0]
        cause = first.failures[0].summary if first.failures else wording.why_unchecked(first)
        return f'"{first.title or first.id}": {shorten(" ".join(cause.split()), 200)}'


def settle_reference(draft: Draft, course: Course, can_run: bool) -> list[str]:
    """Settles the draft's reference, and returns what to say of it.

    Work that may be finished is taken out of the workspace, where it would be handed out.
    """
    work = _in_place(draft, course)
    if draft.reference:
        if draft.workspace is not None and work and _may_be_finished(draft, work, can_run):
            _withhold(draft, work)
        elif _has_gaps(work) and work != draft.reference:
            _name_as_starter(draft, work)
        if not can_run:
            return ["The solution is the reference. It was not tried, since something is missing."]
        return [_of_solution(_with_time_enough(draft))]
    if not work:
        return ["There is no solution, so nothing shows yet that full marks can be had."]
    names = some_of([*work])
    has_gaps = _has_gaps(work)
    with_it = dataclasses.replace(draft, reference=work)
    graded = GradedWork(problem="something is missing")
    if can_run and not has_gaps:
        graded = _with_time_enough(with_it)
    if (
        can_run
        and not graded.is_full
        and (has_gaps or graded.problem or not graded.is_mostly_wrong)
    ):
        graded = _graded(draft, work)
    if graded.is_full and has_gaps:
        _withhold(draft, work)
        return [
            f"The work in {names} scores {graded.score}, though part of it seems unwritten, so it "
            "is left out of the spec. If it is a starter, the tests check too little; if it is "
            "your solution, give it as --reference."
        ]
    if graded.is_full:
        draft.reference = work
        _withhold(draft, work)
        return [f"The work in {names} scores {graded.score}, so it is the reference, kept private."]
    said = f"scores {graded.score}" if graded.items else f"could not be graded ({graded.problem})"
    if graded.is_mostly_wrong and not (has_gaps or students_paths(draft)):
        return [f"{names} {said}, so it is no solution, and is not used."]
    if graded.is_mostly_wrong or has_gaps:
        _name_as_starter(draft, work)
        return [f"The work in {names} {said}, and is taken for a starter. There is no solution."]
    _withhold(draft, work)
    return [
        f"The work in {names} {said}. It may be nearly finished, so it is left out of the spec.",
        *([f"It misses {graded.why}"] if graded.items else []),
    ]


def _has_gaps(work: Mapping[str, bytes]) -> bool:
    return any(has_stub(path, text_of(data)) for path, data in work.items())


def _may_be_finished(draft: Draft, work: Mapping[str, bytes], can_run: bool) -> bool:
    """Says whether what stands in place of the starters is another copy of the solution."""
    if all(draft.reference.get(path) == data for path, data in work.items()):
        return True
    return can_run and not _has_gaps(work) and _graded(draft, work).is_full


def _of_solution(graded: GradedWork) -> str:
    if graded.problem:
        return f"The solution could not be graded: {graded.problem}"
    if not graded.items:
        return "The solution is the reference, kept private."
    if graded.is_full:
        return f"The solution scores {graded.score}. It is the reference, kept private."
    return f"The solution scores only {graded.score}. Mend that before you grade. It misses {graded.why}"


def _in_place(draft: Draft, course: Course) -> dict[str, bytes]:
    """Returns the course's files that lie where a student's would."""
    paths, files = students_paths(draft), draft.workspace or course.files
    work = {p: data for p, data in files.items() if is_submitted(p, paths, is_the_courses_too=True)}
    if draft.workspace is not None:
        return work
    programs = [path for path in work or programs_in(course) if language_of(path)]
    if len(programs) != 1:
        return {}
    return {PurePosixPath(programs[0]).name: files[programs[0]]}


def _name_as_starter(draft: Draft, work: Mapping[str, bytes]) -> None:
    """Keeps the starter of a spec that has no workspace to hold it."""
    if draft.workspace is None and "starter" not in draft.keys:
        for name, data in work.items():
            draft.keys["starter"] = draft.carry(f"starter/{name}", data)


def _withhold(draft: Draft, work: Mapping[str, bytes]) -> None:
    if draft.workspace is not None:
        draft.workspace = {p: data for p, data in draft.workspace.items() if p not in work}


def _with_time_enough(draft: Draft) -> GradedWork:
    """Grades the reference. Its commands get more time if that is all that keeps it from full marks."""
    graded = _graded(draft)
    longer = [
        replace(one, seconds=_LONG_SECONDS) if one.runner == "command" and not one.seconds else one
        for one in draft.suites
    ]
    if NEEDS_MORE not in graded.problem or longer == draft.suites:
        return graded
    again = _graded(dataclasses.replace(draft, suites=longer))
    if not again.is_full:
        return graded
    draft.suites[:] = longer
    draft.carried_over.append(f"The solution is slow, so each command may take {_LONG_SECONDS} s.")
    return again


def _graded(draft: Draft, work: Mapping[str, bytes] | None = None) -> GradedWork:
    """Grades these files as a student's; with none, the draft's reference."""
    try:
        with staged(draft) as assignment, run_folder() as scratch:
            if work is None:
                submission = reference_submission(assignment)
            else:
                write_new_folder(scratch / "work", work)
                course = assignment.course
                submission = read_own_work(scratch / "work", assignment.spec, course=course)
            settings = Settings(0, default_jobs(), release_hidden=True, hints=False)
            machine = own_machine(assignment, sandbox=True)
            student = grade_intake(assignment, machine, Intake((submission,)), settings).students[0]
    except Error as error:
        return GradedWork(problem=str(error))
    items = tuple(item for item in student.items if item.is_undecided or not item.awaits_marking)
    if errors := [item for item in items if item.status == "error"]:
        return GradedWork(problem=student.problem or wording.why_unchecked(errors[0]))
    return GradedWork(items, out_of=draft.keys.get("out_of"))
