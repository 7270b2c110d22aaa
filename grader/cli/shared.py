"""What several commands do alike."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator

from grader.batch.grading import Settings, check_own_work
from grader.batch.machine import own_workshop
from grader.batch.scratch import run_folder
from grader.cli import DONE, FOUND_FAULTS, GRADER_FAILED
from grader.errors import InputError
from grader.intake.collect import read_own_work
from grader.intake.submission import Submission
from grader.judge.findings import Example, Failure
from grader.judge.late_replies import mend
from grader.judge.readings import read_as_in
from grader.judge.results import Results, StudentResult, only_student
from grader.judge.trials import game_of
from grader.report.terminal import tell
from grader.run.build import Build
from grader.run.prepare import prepare_build
from grader.spec.load import Assignment
from grader.spec.model import Spec
from grader.text import suggest


def settings_from(arguments: Namespace, jobs: int | None = None) -> Settings:
    released = getattr(arguments, "release_hidden", False)
    return Settings(
        arguments.seed, jobs, not arguments.no_cache, not arguments.no_sandbox, released
    )


def exit_code(results: Results, min_score: float | None, passed: bool) -> int:
    if any(student.has_error for student in results.students):
        return GRADER_FAILED
    if min_score is not None:
        passed = all((student.score or 0) >= min_score for student in results.students)
    return DONE if passed else FOUND_FAULTS


def check_item_name(spec: Spec, name: str | None) -> None:
    names = [item.id for item in spec.rubric]
    if name is not None and name not in names:
        raise InputError(f'{spec.name} has no item "{name}"{suggest(name, names)}')


def find_failures(
    assignment: Assignment, arguments: Namespace
) -> tuple[StudentResult, list[Failure]]:
    check_item_name(assignment.spec, arguments.item)
    student = only_student(check_own_work(assignment, arguments.path, settings_from(arguments)))
    items = (item for item in student.to_fix if arguments.item in (None, item.id))
    return student, [failure for item in items for failure in item.failures]


@contextlib.contextmanager
def own_build(
    assignment: Assignment, arguments: Namespace, example: Example | None = None
) -> Iterator[Build]:
    """The student's program, built and read in the way that gave `example`."""
    submission = read_own_work(arguments.path, assignment.spec, assignment.path.parent)
    if not submission.programs:
        raise InputError(f"{arguments.path}: {submission.problem}")
    workshop = own_workshop(assignment, not arguments.no_sandbox)
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(run_folder())

        def built(version: Submission) -> Build:
            build = stack.enter_context(prepare_build(assignment, workshop, version, scratch))
            if not build.compile().succeeded:
                raise InputError(f"{submission.path} does not compile; `grader check` says why.")
            return build

        build, game = built(submission), example and game_of(example, assignment)
        if example and game and not read_as_in(build, game, example):
            other = built(mend(submission))
            if read_as_in(other, game, example):
                tell("This is the copy that was graded, in which scanf does not wait for more.")
                build = other
        yield build
