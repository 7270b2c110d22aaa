"""`suites` with `own_tests`: the student's tests must pass on the reference, and fail each wrong program.

Their tests can read the program that they are run on, so nothing that they say is shown.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.checks.suites.layout import CourseFiles, course_files, project_of
from grader.checks.suites.runner import Grading, SuiteRun, TestResult
from grader.checks.suites.runners.table import runner_for
from grader.errors import SpecError, without_quotes
from grader.judge.check import Check, ClassContext, Needs, RunContext
from grader.languages import language_for
from grader.languages.build import Build
from grader.languages.prepare import build_reference, prepare_build, reference_submission
from grader.results.findings import Failure
from grader.spec.document import Problems
from grader.spec.tests import Suite
from grader.text import count, decode


class OwnTests(Check):
    def problems(self) -> Problems:
        for at, suite in enumerate(self.spec.suites):
            if bool(suite.own_tests) != bool(suite.wrong):
                yield ("suites", at), '"own_tests" goes with "wrong", and the one needs the other'
            elif suite.own_tests and not self.assignment.has_reference:
                yield ("suites", at), '"own_tests" needs a "reference" file that exists'
            elif (
                suite.own_tests
                and language_for(str(self.spec.reference), self.spec).test_runner != suite.runner
            ):
                yield ("suites", at, "runner"), f"{suite.runner} cannot test the reference"

    def decides(self) -> Collection[str]:
        return [suite.item for suite in self.spec.suites if suite.own_tests]

    def needs(self) -> Needs:
        return Needs(reference=any(suite.own_tests for suite in self.spec.suites))

    def prepare(self, shared: ClassContext) -> None:
        shared.once(_programs)

    def judge(self, play: RunContext) -> None:
        for suite in self.spec.suites:
            if suite.own_tests:
                with without_quotes():
                    self._judge(play, suite)

    def _judge(self, play: RunContext, suite: Suite) -> None:
        programs, only_this = play.shared.once(_programs), replace(self.spec, suites=(suite,))
        tests = {
            one.name: one.data for one in play.submission.tests if only_this.is_own_test(one.name)
        }
        given = course_files(suite, self.assignment, self.assignment.files)
        course = CourseFiles({**tests, **given.files}, [*tests], given.shared_folder)
        on_right = _run_on(programs[None], suite, course, play.shared) if tests else []
        wrong = count(len(suite.wrong), "wrong program")
        play.verdict.passed(suite.item, f"{count(len(on_right), 'test')}, on {wrong}")
        if failures := [*_on_the_reference(on_right, tests, suite)]:
            play.verdict.fail_with(suite.item, failures)
            return
        missed = [
            name
            for name in suite.wrong
            if not any(one.problem for one in _run_on(programs[name], suite, course, play.shared))
        ]
        failures = [
            Failure(
                f'Your tests all pass on the wrong program "{_title(name, suite)}".',
                hidden=suite.hidden,
            )
            for name in missed
        ]
        if missed:
            caught = len(suite.wrong) - len(missed)
            play.verdict.fail_with(
                suite.item,
                failures,
                f"{caught} of {wrong} caught",
                caught / len(suite.wrong) if suite.share else 0.0,
            )


def _run_on(
    program: Build, suite: Suite, course: CourseFiles, shared: ClassContext
) -> Sequence[TestResult]:
    """Runs all of a student's tests on one of the course's programs.

    A result's `id` is the test's own name, or the path of a file that cannot be loaded.
    """
    project = project_of(reference_submission(shared.assignment), program, course)
    with Grading(shared, program) as grading:
        run = SuiteRun(replace(suite, share=False), course, project, None, True, grading)
        return runner_for(suite).run(run)


def _programs(shared: ClassContext) -> dict[str | None, Build]:
    """Builds the wrong programs, by name, and the reference, under None. Raises `SpecError`."""
    assignment, keep = shared.assignment, shared.closing.enter_context
    builds: dict[str | None, Build] = {
        None: keep(build_reference(assignment, shared.machine, shared.scratch))
    }
    for name in dict.fromkeys(name for suite in assignment.spec.suites for name in suite.wrong):
        wrong = reference_submission(assignment, assignment.files[name])
        builds[name] = keep(prepare_build(assignment, shared.machine, wrong, shared.scratch))
        if not builds[name].compile().succeeded:
            raise SpecError(
                f"{name}: this wrong program does not compile, so any test would catch it"
            )
    return builds


def _on_the_reference(
    results: Sequence[TestResult], tests: Mapping[str, bytes], suite: Suite
) -> Iterator[Failure]:
    if not results:
        yield Failure(f"There is no test in a file that is named like {suite.own_tests}.")
    words = {word for source in tests.values() for word in re.findall(r"\w+", decode(source))}
    for one in results:
        if not one.problem:
            continue
        name = re.split(r"[.:#]", re.split(r"[\[(]", one.id)[0])[-1]
        if one.id in tests:
            yield Failure(
                f"{one.id} cannot be loaded with a right program. Does it use a name that the handout does not give?"
            )
        else:
            which = f"Your test {name}" if name in words else "One of your tests"
            yield Failure(f"{which} fails on a right program.")


def _title(name: str, suite: Suite) -> str:
    """Returns a wrong program's file name; or its folder's, where several files have that name."""
    path = PurePosixPath(name)
    stems = [PurePosixPath(one).stem for one in suite.wrong]
    return path.stem if stems.count(path.stem) == 1 else path.parent.name
