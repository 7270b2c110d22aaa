"""`runner: ctest`. CTest's verdict stands, but for a test program that ended before its test did."""

import json
import re
import signal
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from grader.checks.suites.commands.early_ends import unfinished
from grader.checks.suites.commands.junit_xml import ReportedCase, cases_in
from grader.checks.suites.commands.lines import CommandLine
from grader.checks.suites.commands.messages import failed_assertion, failure_in_output, memory_error
from grader.checks.suites.commands.steps import BuiltProject, Step
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import PASSED, SKIPPED, ListedTest, SuiteRun, TestResult
from grader.checks.suites.runners.cpp import catch2, doctest_cpp, googletest
from grader.checks.suites.runners.cpp.test_program import Case, Report, TestProgram
from grader.errors import GraderError
from grader.output.endings import describe_signal
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite
from grader.text import decode

_DEFAULT = ("ctest", "--test-dir", "build")
_NAME = r'"[^"]*"|[^\s()]+'
_ADD_TEST = re.compile(rf"(?i)\badd_test\s*\(\s*(?:NAME\s+)?({_NAME})")
_PROPERTIES = re.compile(r"(?is)\bset_tests_properties\s*\(([^)]*?)\bPROPERTIES\b([^)]*)\)")
_DISCOVERED = {
    "gtest_discover_tests|gtest_add_tests": googletest.GoogleTest(),
    "catch_discover_tests": catch2.Catch2(),
    "doctest_discover_tests": doctest_cpp.DoctestCpp(),
}
_GOOGLETEST_FAILURE = re.compile(
    r"(?ms)^(?:\S+:\d+|unknown file): Failure\n.*?(?=^\[  FAILED|^\S+: Failure$|\Z)"
)
_SIGNALS = {
    "SEGFAULT": signal.SIGSEGV,
    "NUMERICAL": signal.SIGFPE,
    "Subprocess aborted": signal.SIGABRT,
}
_MAX_OUTPUT = "1000000"


class CTest(TestProgram):
    def command_of(self, suite: Suite) -> CommandLine:
        return suite.command or _DEFAULT

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        yield from super().problems(suite, assignment, place)
        if suite.run_disabled:
            yield (*place, "run_disabled"), "CTest cannot run a disabled test"

    def written_tests(self, course: CourseFiles) -> Iterable[Case]:
        text = _cmake_text(course)
        settings: dict[str, str] = {}
        for names, properties in _PROPERTIES.findall(text):
            for name in re.findall(_NAME, names):
                settings[name.strip('"')] = settings.get(name.strip('"'), "") + properties
        for name in (one.strip('"') for one in _ADD_TEST.findall(text) if "$" not in one):
            own = settings.get(name, "")
            labels = [one.strip('"') for one in re.findall(rf"LABELS\s+({_NAME})", own)]
            is_disabled = bool(re.search(r"(?i)\bDISABLED\s+(?:TRUE|ON|YES|1)\b", own))
            aliases = tuple(label for one in labels for label in one.split(";"))
            yield Case(name, ListedTest(name, name, aliases, is_disabled=is_disabled))
        for functions, runner in _DISCOVERED.items():
            if re.search(rf"(?i)\b(?:{functions})\s*\(", text):
                for case in runner.written_tests(course):
                    name = case.test.name.replace("DISABLED_", "")
                    if not case.test.is_optional:
                        yield Case(name, case.test._replace(id=name, name=name), case.start)

    def built_cases(self, run: SuiteRun, project: BuiltProject) -> tuple[Step, Sequence[Case]]:
        step = self.ask(["--show-only=json-v1"], run, project)
        try:
            printed = decode(step.result.log)
            tests = json.JSONDecoder().raw_decode(printed[printed.index("{") :])[0]["tests"]
            cases = [_case(one, number) for number, one in enumerate(tests, 1)]
        except (ValueError, LookupError, TypeError, RecursionError):
            return step, []
        if not run.grading.shared.assignment.has_reference and re.search(
            r"(?i)\badd_test\s*\(\s*(?:NAME\s+)?\S*\$", _cmake_text(run.course)
        ):
            raise GraderError(
                f'the suite of "{run.suite.item}" needs a "reference", since only a build shows its tests'
            )
        return step, cases

    def as_written(self, case: Case, written: Mapping[str, Case]) -> Case:
        """Puts the cases of a test with parameters or types under that test."""
        found = re.match(r"([\w/]+)\.([\w/]+)", case.name)
        name = googletest.listed_test(*found.groups()).id if found else ""
        if case.name not in written and name in written:
            case = case._replace(test=case.test._replace(id=name, name=name))
        return super().as_written(catch2.of_template(case, written), written)

    def arguments(self, cases: Sequence[Case], report: Path) -> Sequence[str]:
        # A file of names needs CMake 3.29, and one pattern for many names is too long for CTest.
        numbers = ",".join(str(case.number) for case in cases)
        sizes = [f"--test-output-size-{kind}" for kind in ("passed", "failed")]
        whole = [word for size in sizes for word in (size, _MAX_OUTPUT)]
        return ["-I", f"0,0,0,{numbers}", "--output-junit", str(report), *whole]

    def read(self, report: Report, run: SuiteRun, project: BuiltProject) -> Iterable[TestResult]:
        programs = {case.name: case.program for case in report.cases}
        for case in cases_in(report.root):
            result = _result(case, programs.get(case.name, ""), report.step.output, run, project)
            yield result._replace(id=case.name)


def _cmake_text(course: CourseFiles) -> str:
    own = (one for one in sorted(course.files) if PurePosixPath(one).name == "CMakeLists.txt")
    return re.sub(r"(?m)^\s*#.*", "", "\n".join(decode(course.files[path]) for path in own))


def _case(listed: Mapping[str, Any], number: int) -> Case:
    name = str(listed["name"])
    values = {one["name"]: one["value"] for one in listed.get("properties", ())}
    labels = tuple(map(str, values.get("LABELS", ())))
    test = ListedTest(name, name, labels, is_disabled=bool(values.get("DISABLED")))
    return Case(name, test, None, number, " ".join(listed.get("command", ())))


def _result(
    case: ReportedCase, program: str, printed: str, run: SuiteRun, project: BuiltProject
) -> TestResult:
    output = project.tidied(case.element.findtext("system-out", ""))
    if case.is_skipped:
        is_missing = "Unable to find executable" in output
        return TestResult("", f"Its program was not built.\n{output}") if is_missing else SKIPPED
    if not case.problems:
        return unfinished([program], output, run, project) or PASSED
    if known := memory_error(output, run) or failed_assertion(output, run):
        return known
    if failures := _GOOGLETEST_FAILURE.findall(output):
        return googletest.failure_in([one.strip() for one in failures], run)
    return failure_in_output(output, run) or TestResult("", f"{_ending(case, printed)}\n{output}")


def _ending(case: ReportedCase, printed: str) -> str:
    """Returns how a test failed. CTest prints that, and leaves it out of its report."""
    found = re.search(rf"(?m)^\s*\d+ - {re.escape(case.name)} \((.*?)\)", printed)
    said = found[1] if found else "Failed"
    if said in _SIGNALS:
        return f"The program crashed, with {describe_signal(_SIGNALS[said])}."
    return f"CTest says: {said}."
