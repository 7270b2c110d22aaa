"""`runner: doctest-cpp`. Subcases, and the types of a template, count as their test."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from grader.checks.suites.commands.cpp_tests import MacroUse, macro_uses, string_in
from grader.checks.suites.commands.steps import BuiltProject, Step
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest, SuiteRun, TestResult
from grader.checks.suites.runners.cpp.assertions import failure_of_case, has_crashed
from grader.checks.suites.runners.cpp.test_program import (
    Case,
    Report,
    TestProgram,
    place_of,
    read_report,
    report_path,
)

_MACROS = (
    r"(?:DOCTEST_)?(?:(?:TEST_CASE|SCENARIO)(?:_FIXTURE|_CLASS|_TEMPLATE(?:_DEFINE)?)?"
    r"|TEST_SUITE(?:_BEGIN|_END)?)"
)
_SKIP = re.compile(r"\bskip\s*\(\s*(?:true|1)?\s*\)")
_BETWEEN = "\t"
"""Parts a suite's name from a test's, in an id."""
_SCENARIO = "Scenario: "


class DoctestCpp(TestProgram):
    def written_tests(self, course: CourseFiles) -> Iterable[Case]:
        blocks: list[MacroUse] = []
        begun: dict[str, str] = {}
        for use in macro_uses(course, _MACROS):
            title = next((one for one in use.arguments if one.startswith('"')), "")
            if use.macro.endswith("TEST_SUITE"):
                blocks.append(use)
            elif "TEST_SUITE" in use.macro:
                begun[use.start.path] = title
            elif title:
                around = [
                    one.arguments[0]
                    for one in blocks
                    if one.start.path == use.start.path and use.span.start in one.span
                ]
                group = around[-1] if around else begun.get(use.start.path, "")
                if own := re.search(r"test_suite\s*\((.*)", title, re.S):
                    group = own[1]
                name = (_SCENARIO if "SCENARIO" in use.macro else "") + string_in(title)
                test = _listed_test(string_in(group), name, bool(_SKIP.search(title + group)))
                yield Case(test.id, test, use.start)

    def built_cases(self, run: SuiteRun, project: BuiltProject) -> tuple[Step, Sequence[Case]]:
        listing = ["--list-test-cases", *_reporting(report_path(project))]
        step, report = self.ask(listing, run, project), read_report(project)
        if report is None:
            return step, []
        cases = []
        for one in report.iter("TestCase"):
            group, name = one.get("testsuite", ""), one.get("name", "")
            test = _listed_test(group, name, one.get("skipped") == "true")
            cases.append(Case(test.id, test, place_of(one, project)))
        return step, cases

    def as_written(self, case: Case, written: Mapping[str, Case]) -> Case:
        """Puts a case such as `sums<int>` under the test that is written, which is `sums`."""
        names = [name for name in written if case.name.startswith(f"{name}<")]
        test_id = max(names, key=len) if names and case.name not in written else case.name
        # The sources decide what is skipped, since `skip(...)` can ask the student's code.
        return case._replace(test=written[test_id].test) if test_id in written else case

    def arguments(self, cases: Sequence[Case], report: Path) -> Sequence[str]:
        parts = [case.name.rpartition(_BETWEEN) for case in cases]
        names = ",".join(_pattern(name) for _, _, name in parts)
        groups = [_pattern(group) for group, _, _ in parts]
        within = [f"--test-suite={','.join(groups)}"] if all(groups) else []
        return [f"--test-case={names}", *within, "--case-sensitive", *_reporting(report)]

    def read(self, report: Report, run: SuiteRun, project: BuiltProject) -> Iterable[TestResult]:
        for group in report.root.iter("TestSuite"):
            for case in group.iter("TestCase"):
                name = _listed_test(group.get("name", ""), case.get("name", ""), False).id
                verdict = case.find("OverallResultsAsserts")
                if verdict is None or has_crashed(case):
                    continue
                if _has_passed(case, verdict):
                    yield TestResult(name)
                else:
                    yield failure_of_case(case, run, project)._replace(id=name)


def _has_passed(case: Element, verdict: Element) -> bool:
    if said := verdict.get("test_case_success"):
        return said == "true"
    return verdict.get("failures") == "0" and case.find(".//Exception") is None  # Before 2.4.7.


def _reporting(report: Path) -> list[str]:
    return ["--reporters=xml", f"--out={report}", "--no-skip", "--no-colors"]


def _pattern(name: str) -> str:
    """Returns a filter for a name. Not every version can escape a comma, but `?` stands for one."""
    return re.sub(r"[,*\\]", "?", name).replace(_SCENARIO, f"*{_SCENARIO}")  # It is indented.


def _listed_test(group: str, name: str, is_disabled: bool) -> ListedTest:
    name = name.lstrip() if _SCENARIO in name else name
    test_id = f"{group}{_BETWEEN}{name}" if group else name
    return ListedTest(test_id, name, (group,) if group else (), is_disabled=is_disabled)
