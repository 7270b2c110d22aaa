"""`runner: check50`: CS50's check50 runs its checks, offline, on the student's files alone.

The course's files lie apart from the project, as a check takes what it needs with `check50.include`.
"""

import os
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.checks.suites.commands.messages import abnormal_end
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import (
    CutTests,
    ListedTest,
    SuiteRun,
    SuiteRunner,
    TestResult,
    selected_by,
)
from grader.checks.suites.runners.check50.hiding import PublicChecks, WrittenCheck, public_checks
from grader.checks.suites.runners.check50.report import (
    needs_first,
    result_of,
)
from grader.checks.suites.runners.check50.session import configs_among, open_session, tools_of
from grader.errors import SpecError
from grader.judge.check import ClassContext, Needs
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite
from grader.text import listing

_SECONDS = 60
"""What check50 gives a check by default."""


class Check50(SuiteRunner):
    runs_setup = False

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        spec = assignment.spec
        for key in ("command", "report", "setup", "own_tests"):
            if getattr(suite, key):
                yield (
                    (*place, key),
                    f'"runner: check50" leaves all to its checks, and has no "{key}"',
                )
        if not any(re.match(r"(?i)check50(?![\w-])", one) for one in spec.build.packages):
            yield place, 'add "check50" to "build.packages"'
        if len(configs_among(suite.files) or configs_among(assignment.workspace_files)) != 1:
            yield place, 'list the one ".cs50.yml" of these checks under "files"'

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        names = (
            one for one in (*assignment.workspace_files, *suite.files) if one in assignment.files
        )
        tools = tools_of({name: assignment.files[name] for name in names})
        return Needs(commands=tools, system_packages=tools)

    def public_files(self, suite: Suite, assignment: Assignment) -> Mapping[str, bytes]:
        return _public_checks(suite, assignment).changed

    def public_suite(self, suite: Suite, assignment: Assignment) -> Suite:
        checks = _public_checks(suite, assignment)
        if not _selected(checks.gone, suite):
            return suite
        if not (shown := _selected(checks.kept, suite)):
            return replace(suite, hidden=True)
        return replace(suite, select=shown if suite.select else (), has_hidden_parts=True)

    def cut_tests(self, suite: Suite, assignment: Assignment) -> CutTests:
        changed, kept, gone = _public_checks(suite, assignment)
        messages = [needs_first(one.description) for one in (*kept, *gone)]
        messages += [one.message for one in gone]
        return CutTests(changed, [one.name for one in gone], messages)

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        with open_session(course, {}, shared) as session:
            session.check_for_libcs50()
            step, report = session.start("list", (), _SECONDS)
        if not report.checks:
            why = report.error.value if report.error else step.output[-300:] or "it finds no check"
            raise SpecError(f"check50 cannot load the checks: {why}")
        return [
            ListedTest(name, title.strip().partition("\n")[0] or name)
            for name, title in report.checks
        ]

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        names = [test.id for test in run.tests or ()]
        return _run_checks(run, names, may_retry=True)


def _public_checks(suite: Suite, assignment: Assignment) -> PublicChecks:
    names = (*assignment.workspace_files, *suite.files)
    return public_checks({name: assignment.files[name] for name in names})


def _selected(checks: Sequence[WrittenCheck], suite: Suite) -> tuple[str, ...]:
    tests = (ListedTest(check.name, check.description) for check in checks)
    return tuple(test.id for test in selected_by(suite, tests))


def _run_checks(run: SuiteRun, names: Sequence[str], may_retry: bool) -> list[TestResult]:
    with open_session(run.course, run.project.files, run.grading.shared) as session:
        step, report = session.start("run", names, (run.suite.seconds or _SECONDS) * len(names))
        session.check_the_machine(report.results)
        doubt = session.doubt(step)
    if report.error and report.error.type == "MissingFilesError":
        missing = listing([*map(str, report.error.data.get("files", ()))])
        return [
            TestResult(one, f"{missing} was not handed in.", could_not_run=True) for one in names
        ]
    checks = {one.name: one for one in report.results}
    if not checks and len(names) > 1:  # What ends check50 itself must cost only its own check.
        return [one for name in names for one in _run_checks(run, [name], may_retry)]
    if not checks:
        why = abnormal_end(step) or "The program ended check50 before the check had finished."
        is_ours = report.error and report.error.type != "BrokenProcessPool"
        undecided = f"check50 failed: {report.error.value}" if report.error and is_ours else doubt
        return [TestResult(names[0], why, undecided=undecided)]
    results = {name: result_of(name, checks, step, run) for name in names if name in checks}
    # check50 waits by the clock, so on a busy machine a right program can be late.
    is_busy = os.getloadavg()[0] > (os.cpu_count() or 1)
    if may_retry and is_busy and any(one.has_timed_out for one in checks.values()):
        late = [
            name for name in results if checks[name].has_timed_out or checks[name].passed is None
        ]
        results |= {one.id: one for one in _run_checks(run, late or names, may_retry=False)}
    return [
        one._replace(undecided=one.undecided or doubt) if one.problem else one
        for one in results.values()
    ]
