"""While a class is graded: the files that a program may have in reach, if its words are to be shown."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from grader.checks.suites.hiding.public_data import UnnamedFiles
from grader.checks.suites.hiding.public_files import own_cuts_of
from grader.checks.suites.hiding.split import split_suites
from grader.checks.suites.hiding.suite_split import SuiteSplit
from grader.checks.suites.hiding.trials import public_suites, unneeded_files
from grader.checks.suites.layout import course_files
from grader.checks.suites.plan import marked_in, plans_of
from grader.checks.suites.runner import CutTests
from grader.checks.suites.runners.table import runner_for
from grader.errors import GraderError, SpecError
from grader.judge.check import ClassContext
from grader.languages.prepare import build_reference
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite


class ShownFiles(NamedTuple):
    certain: Mapping[str, bytes] | None
    """What the text alone shows to be public; None if what is hidden cannot be cut out."""
    cuts: CutTests = CutTests()
    unnamed: UnnamedFiles | None = None

    def is_all_of(self, files: Mapping[str, bytes], suite: Suite, assignment: Assignment) -> bool:
        """Says whether a suite that runs with these files has only public ones in reach."""
        if self.certain is None:
            return False
        given, public = (course_files(suite, assignment, one) for one in (files, self.certain))
        return given == public


def split_of(shared: ClassContext) -> SuiteSplit:
    return split_suites(shared.assignment, marked_in(shared.once(plans_of)))


def shown_files(shared: ClassContext) -> ShownFiles:
    assignment = shared.assignment
    suites, left = assignment.spec.suites, shared.once(split_of).left_of(assignment.files)
    try:
        each = [runner_for(one).cut_tests(one, assignment) for one in suites]
        public, own_cuts = public_suites(assignment), own_cuts_of(assignment)
    except SpecError:
        return ShownFiles(None)
    cuts = CutTests(
        {name: data for one in each for name, data in one.files.items() if name in left},
        {test for one in each for test in one.tests},
        {message for one in each for message in one.messages},
    )
    # A students' copy says that it had hidden parts, and has none.
    has_secrets = public != list(suites) or any(one.hidden for one in suites)
    if not (has_secrets or cuts.files or marked_in(shared.once(plans_of))):
        return ShownFiles(left)
    unnamed = UnnamedFiles(assignment, left | {k: v for k, v in own_cuts.items() if k in left})
    return ShownFiles(unnamed.without({**left, **cuts.files}, unnamed.names), cuts, unnamed)


def published_files(shared: ClassContext) -> Mapping[str, bytes] | None:
    """Returns the files that `publish` would hand out; None if it cannot tell what programs need.

    That takes runs of the reference, so it is asked only once a test has gone otherwise without them.
    """
    assignment, (certain, _, unnamed) = shared.assignment, shared.once(shown_files)
    if certain is None or unnamed is None:
        return certain
    if unnamed.names and not assignment.has_reference:
        return None  # A right program may need one, and its lack would give a false hint.
    build = functools.partial(build_reference, assignment, shared.machine, shared.scratch)
    try:
        unneeded = unneeded_files(assignment, unnamed, build)
    except (SpecError, GraderError):
        return None
    return {**certain, **{k: unnamed.left[k] for k in unnamed.names if k not in unneeded}}
