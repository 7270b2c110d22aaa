"""Grades and builds a student's own program, for `play` and `replay`."""

import contextlib
import functools
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.batch.examine import compiled_work
from grader.batch.grading import check_own_work
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.loading import vetted
from grader.checks.transcripts.cases import game_of
from grader.cli.own_spec import read_own_assignment
from grader.cli.settings import settings_from
from grader.cli.shared import check_item_name
from grader.errors import InputError
from grader.intake.own_work import read_own_work
from grader.judge.retries import RunVariant, variant_that_gave
from grader.languages.build import Build
from grader.report.terminal import tell
from grader.results.findings import Example, Failure
from grader.results.stored import StudentResult, only_student
from grader.run.options import PlayOptions
from grader.spec.assignment import Assignment, find_spec
from grader.spec.document import Document
from grader.submission import Submission
from grader.text import listing


def load_own_spec(name: str) -> Assignment:
    document = Document(find_spec(name))
    return vetted(read_own_assignment(document), document)


def find_failures(
    assignment: Assignment, arguments: Namespace
) -> tuple[StudentResult, list[Failure]]:
    check_item_name(assignment.spec, arguments.item)
    student = only_student(check_own_work(assignment, arguments.path, settings_from(arguments)))
    items = (item for item in student.to_fix if arguments.item in (None, item.id))
    return student, [failure for item in items for failure in item.failures]


def _program_at(path: Path, submission: Submission) -> str:
    """Returns the name of the one among several programs that a path means."""
    for name, part in submission.parts.items():
        if name and part.programs and PurePosixPath(part.path).name == path.name:
            return name
    raise InputError(
        f"{path}: give the file of one program: {listing([*filter(None, submission.parts)], 'or')}."
    )


@contextlib.contextmanager
def own_program(
    assignment: Assignment, arguments: Namespace, example: Example | None = None
) -> Iterator[tuple[Build, PlayOptions]]:
    """Builds the student's program, to be played in the variant that gave `example`."""
    submission = read_own_work(
        arguments.path, assignment.spec, assignment.path.parent, assignment.course
    )
    if assignment.spec.programs:
        name = example.program if example else _program_at(arguments.path, submission)
        assignment, submission = assignment.for_program(name), submission.parts[name]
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
