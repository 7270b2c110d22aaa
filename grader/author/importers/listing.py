"""Has the runners list a draft's tests, so that an importer can give them points."""

import contextlib
import copy
from collections.abc import Sequence

from grader.author.importers.completing import complete
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.writing import staged
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.suites.layout import course_files
from grader.checks.suites.runner import ListedTest
from grader.checks.suites.runners.table import runner_for
from grader.errors import Error, SpecError
from grader.judge.check import ClassContext


def listed_tests(draft: Draft, course: Course) -> list[Sequence[ListedTest]]:
    """Returns the tests that each suite could select; none, where they cannot be listed yet."""
    whole = copy.deepcopy(draft)
    complete(whole, course)
    listed: list[Sequence[ListedTest]] = []
    with staged(whole) as assignment, run_folder() as scratch, contextlib.ExitStack() as closing:
        shared = ClassContext(assignment, own_machine(assignment, True), 0, scratch, closing)
        for suite in assignment.spec.suites:
            files = course_files(suite, assignment, assignment.files)
            try:
                listed.append(runner_for(suite).list_tests(suite, files, shared))
            except Error as error:
                listed.append(())
                if isinstance(error, SpecError) and str(error) not in draft.not_carried_over:
                    draft.not_carried_over.append(str(error))
    return listed
