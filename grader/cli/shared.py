"""What several commands do alike."""

import contextlib
import functools
from argparse import Namespace
from collections.abc import Iterator

from grader.batch.examine import compiled_work
from grader.batch.grading import check_own_work
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.transcripts.cases import game_of
from grader.cli import DONE, FOUND_FAULTS, GRADER_FAILED
from grader.cli.settings import settings_from
from grader.errors import InputError
from grader.intake.own_work import read_own_work
from grader.judge.retries import RunVariant, variant_that_gave
from grader.languages.build import Build
from grader.report.terminal import tell
from grader.results.findings import Example, Failure
from grader.results.stored import Results, StudentResult, only_student
from grader.run.options import PlayOptions
from grader.spec.assignment import Assignment
from grader.spec.model import Spec
from grader.text import suggest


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
def own_program(
    assignment: Assignment, arguments: Namespace, example: Example | None = None
) -> Iterator[tuple[Build, PlayOptions]]:
    """Builds the student's program, to be played in the variant that gave `example`."""
    submission = read_own_work(arguments.path, assignment.spec, assignment.path.parent)
    if not submission.programs:
        raise InputError(f"{arguments.path}: {submission.problem}")
    machine = own_machine(assignment, not arguments.no_sandbox)
    with run_folder() as scratch, contextlib.ExitStack() as builds:
        compile_copy = functools.partial(compiled_work, assignment, machine, scratch, builds)
        if not (work := compile_copy(submission)).is_built:
            raise InputError(f"{submission.path} does not compile; `grader check` says why.")
        game = example and game_of(example, assignment)
        variant = (
            variant_that_gave(example, game, work, compile_copy)
            if example and game
            else RunVariant(work)
        )
        if variant.patched_mistake:
            tell(
                f"This is the copy that was graded, without this mistake: {variant.patched_mistake.summary}"
            )
        yield variant.build, variant.options
