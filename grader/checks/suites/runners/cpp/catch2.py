"""`runner: catch2`, for versions 2 and 3. Sections, and the types of a template, count as their test."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from grader.checks.suites.commands.cpp_tests import macro_uses, starts_by_skipping, string_in
from grader.checks.suites.commands.junit_xml import parse_xml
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
from grader.checks.suites.runners.cpp.assertions import failure_of_case, has_crashed
from grader.checks.suites.runners.cpp.test_program import Case, Report, TestProgram
from grader.text import decode

_MACROS = (
    r"(?:CATCH_)?(?:(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?TEST_CASE(?:_METHOD|_PERSISTENT_FIXTURE)?(?:_SIG)?"
    r"|SCENARIO(?:_METHOD)?|METHOD_AS_TEST_CASE|REGISTER_TEST_CASE)"
)
_ALL = "*,[.]"
_NAME_AND_PLACE = re.compile(r'(?m)^(?:"(#.*)"|(.*))\t@(.*):(\d{1,9})$')


class Catch2(TestProgram):
    def written_tests(self, course: CourseFiles) -> Iterable[Case]:
        for use in macro_uses(course, _MACROS):
            texts = [string_in(one) for one in use.arguments if one.startswith('"')]
            if texts:
                name = f"Scenario: {texts[0]}" if "SCENARIO" in use.macro else texts[0]
                test = _listed_test(name.strip(), "".join(texts[1:2]))
                yield Case(
                    test.id,
                    test._replace(is_disabled=starts_by_skipping(use)),
                    use.start,
                )

    def built_cases(self, run: SuiteRun, project: BuiltProject) -> tuple[Step, Sequence[Case]]:
        step = self.ask([_ALL, "--list-tests", "--reporter", "xml"], run, project)
        printed = decode(step.result.log)
        listing = re.search(r"(?s)<MatchingTests>.*</MatchingTests>", printed)
        if listing and (root := parse_xml(listing[0].encode(errors="replace"))) is not None:
            return step, [_case(one, project) for one in root.iter("TestCase")]
        if "Matching test cases:" not in printed:
            return step, []
        # Version 2 lists in text, and wraps the names where it gives the tags.
        entries = re.split(r"\n  (?=\S)", printed.rpartition("Matching test cases:")[2])[1:]
        tags = ["".join(re.findall(r"(?m)^ {6}(.*)", entry)) for entry in entries]
        step = self.ask([_ALL, "--list-test-names-only", "--verbosity", "high"], run, project)
        named = _NAME_AND_PLACE.findall(decode(step.result.log))
        cases = []
        for (quoted, plain, path, line), own_tags in zip(named, tags, strict=False):
            name, start = (quoted or plain).strip(), SourceLine(project.tidied(path), int(line))
            cases.append(Case(name, _listed_test(name, own_tags), start))
        return step, cases

    def as_written(self, case: Case, written: Mapping[str, Case]) -> Case:
        return super().as_written(of_template(case, written), written)

    def arguments(self, cases: Sequence[Case], report: Path) -> Sequence[str]:
        names = (re.sub(r"^[-e]|[^\w ]", r"\\\g<0>", case.name, flags=re.A) for case in cases)
        choice = ["--order", "decl", "--rng-seed", "1"]  # Version 3 would pick its own.
        return [",".join(names), "--reporter", "xml", "--out", str(report), *choice]

    def read(self, report: Report, run: SuiteRun, project: BuiltProject) -> Iterable[TestResult]:
        for case in report.root.iter("TestCase"):
            name, verdict = case.get("name", "").strip(), case.find("OverallResult")
            if verdict is None or has_crashed(case):
                continue
            if verdict.get("success") != "true":
                yield failure_of_case(case, run, project)._replace(id=name)
            else:
                result = PASSED if case.find(".//Skip") is None else SKIPPED
                yield result._replace(id=name)


def of_template(case: Case, written: Mapping[str, Case]) -> Case:
    """Returns a case such as `sums - int` under the test that is written, which is `sums`."""
    names = [name for name in written if case.name.startswith(f"{name} - ")]
    if case.test.id in written or not names:
        return case
    name = max(names, key=len)
    return case._replace(test=case.test._replace(id=name, name=name))


def _case(element: Element, project: BuiltProject) -> Case:
    name, line = element.findtext("Name", "").strip(), element.findtext("SourceInfo/Line", "")
    path = project.tidied(element.findtext("SourceInfo/File", ""))
    start = SourceLine(path, int(line)) if re.fullmatch(r"\d{1,9}", line) else None
    return Case(name, _listed_test(name, element.findtext("Tags", "")), start)


def _listed_test(name: str, tags: str) -> ListedTest:
    written = re.findall(r"\[([^\]]*)\]", tags)
    is_hidden = any(tag.startswith((".", "!hide", "!benchmark")) for tag in written)
    forms = [form for tag in written for form in (tag, tag.lower(), tag.removeprefix(".")) if form]
    return ListedTest(name, name, tuple(f"[{form}]" for form in forms), is_optional=is_hidden)
