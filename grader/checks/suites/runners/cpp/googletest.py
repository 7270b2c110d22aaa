"""`runner: googletest`. A test with parameters or types counts as one, which all must pass."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.checks.suites.commands.cpp_tests import macro_uses, starts_by_skipping
from grader.checks.suites.commands.junit_xml import cases_in
from grader.checks.suites.commands.messages import located
from grader.checks.suites.commands.steps import BuiltProject, Step
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import (
    PASSED,
    SKIPPED,
    ListedTest,
    SourceLine,
    SuiteRun,
    TestResult,
)
from grader.checks.suites.runners.cpp.comparisons import comparison_of
from grader.checks.suites.runners.cpp.test_program import (
    Case,
    Report,
    TestProgram,
    place_of,
    read_report,
    report_path,
)

_PLACE = re.compile(r"(?:(.+?):(\d{1,9})(?:: Failure)?|unknown file(?:: Failure)?)\n")
_SIDE = r"  (\S.*)(?:\n    Which is: (.*))?"
_EQUALITY = re.compile(rf"Expected equality of these values:\n{_SIDE}\n{_SIDE}")
_VALUE = re.compile(
    r"Value of: (.*)\n(?:  Actual: (.*)\nExpected: (.*)|Expected: (.*)\n  Actual: (.*))"
)


class GoogleTest(TestProgram):
    def written_tests(self, course: CourseFiles) -> Iterable[Case]:
        for use in macro_uses(course, "G?TEST|TEST_[FP]|GTEST_TEST(?:_F)?|TYPED_TEST(?:_P)?"):
            if len(use.arguments) == 2 and use.body:
                test = listed_test(*use.arguments)
                is_disabled = test.is_disabled or starts_by_skipping(use)
                yield Case(test.id, test._replace(is_disabled=is_disabled), use.start)

    def built_cases(self, run: SuiteRun, project: BuiltProject) -> tuple[Step, Sequence[Case]]:
        listing = ["--gtest_list_tests", f"--gtest_output=xml:{report_path(project)}"]
        step, report = self.ask(listing, run, project), read_report(project)
        if report is None:
            return step, []
        cases = []
        for element in report.iter("testsuite"):
            group = element.get("name", "")
            if group == "GoogleTestVerification":
                continue
            for case in element.iter("testcase"):
                name, start = case.get("name", ""), place_of(case, project, "file")
                cases.append(Case(f"{group}.{name}", listed_test(group, name), start))
        return step, cases

    def arguments(self, cases: Sequence[Case], report: Path) -> Sequence[str]:
        return [
            f"--gtest_filter={':'.join(case.name for case in cases)}",
            f"--gtest_output=xml:{report}",
            "--gtest_also_run_disabled_tests",
            "--gtest_color=no",
            "--gtest_print_time=0",
        ]

    def read(self, report: Report, run: SuiteRun, project: BuiltProject) -> Iterable[TestResult]:
        for case in cases_in(report.root):
            name = f"{case.group}.{case.name}"
            if case.problems:
                failures = [project.tidied(one.text or "") for one in case.element.iter("failure")]
                yield failure_in(failures, run)._replace(id=name)
            else:
                is_skipped = case.is_skipped or case.element.get("result") == "skipped"
                yield (SKIPPED if is_skipped else PASSED)._replace(id=name)


def listed_test(group: str, name: str) -> ListedTest:
    """Returns the test of a case such as `Small/Sums.Adds/0` or `Sums/0.Adds`: `Sums.Adds`."""
    is_disabled = bool(re.search(r"(?:^|[/.])DISABLED_", f"{group}.{name}"))
    parts = group.split("/")
    group = parts[0] if len(parts) == 2 and "/" not in name else parts[:2][-1]
    name = name.partition("/")[0]
    return ListedTest(f"{group}.{name}", f"{group}.{name}", (group, name), is_disabled=is_disabled)


def failure_in(failures: Sequence[str], run: SuiteRun) -> TestResult:
    """Returns the result for GoogleTest's messages, each of which starts with its place."""
    first = failures[0] if failures else ""
    place = _PLACE.match(first)
    text, comparison = first[place.end() if place else 0 :].strip() or "It failed.", None
    summary = " ".join(text.split())
    if found := _EQUALITY.match(text):
        code, values = (found[1], found[3]), (found[2] or found[1], found[4] or found[3])
        comparison = comparison_of(code, values)
        summary = f"{code[0]} == {code[1]} is false: {values[0]} against {values[1]}"
        if comparison:
            summary = f"{comparison.call} is {comparison.actual}, not {comparison.expected}"
    elif (found := _VALUE.match(text)) and found[2]:
        comparison = comparison_of((found[1], found[3]), (found[2], found[3]))
    is_all_said = found and found.end() == len(text) and len(failures) == 1
    rest = "" if is_all_said or failures == [summary] else "\n".join(failures)
    result = TestResult("", f"{summary}\n{rest}", comparison=comparison)
    return located(result, SourceLine(place[1], int(place[2])) if place and place[1] else None, run)
