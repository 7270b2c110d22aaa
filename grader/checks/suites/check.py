"""`suites` with `runner: pytest` or `junit`: the tests that a course already has."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.checks.suites.files import files_of
from grader.checks.suites.hiding.public_files import with_public_suite_files
from grader.checks.suites.hiding.split import SuiteSplit, split_suites
from grader.checks.suites.running import TestResult, run_suite
from grader.errors import GraderError, without_quotes
from grader.judge.check import BuildReference, Check, ClassContext, Needs, RunContext, with_keys
from grader.judge.packing import Packer
from grader.languages import languages_of
from grader.languages.build import Build
from grader.results.findings import Failure
from grader.spec.assignment import Assignment
from grader.spec.consistency import item_problems
from grader.spec.document import Place, Problems
from grader.spec.model import Recorded, Spec
from grader.spec.tests import Suite
from grader.text import count, shorten


class Suites(Check):
    @staticmethod
    def applies_to(spec: Spec) -> bool:
        return bool(spec.suites)

    def problems(self) -> Problems:
        """Yields the mistakes in every suite, those that commands and students' tests can have too."""
        spec = self.spec
        for at, suite in enumerate(spec.suites):
            place = ("suites", at)
            yield from item_problems(spec, suite.item, (*place, "item"))
            if (suite.runner == "command") != bool(suite.command):
                yield place, '"command" goes with "runner: command", and the one needs the other'
            others = [one for one in spec.tests if one.item == suite.item and one is not suite]
            is_alone = all(
                isinstance(one, Suite) and one.share and not (one.own_tests or suite.own_tests)
                for one in others
            )
            if suite.share and (suite.command or not is_alone):
                yield (
                    (*place, "share"),
                    f'with "share", only test files that all have it may decide "{suite.item}"',
                )
            if suite.runner != "command":
                yield from self._test_problems(suite, place)
        for language in languages_of(spec):
            runners = ("command", language.test_runner)
            own = {
                one.item
                for one in spec.tests
                if not isinstance(one, Suite) or one.runner in runners
            }
            for item in {one.item for one in spec.suites} - own:
                yield (
                    ("suites",),
                    f'no suite decides "{item}" for a program in {language.title}; is "language" right?',
                )

    def _test_problems(self, suite: Suite, place: Place) -> Problems:
        files = files_of(suite, self.assignment).items()
        for language in (one for one in languages_of(self.spec) if one.test_runner == suite.runner):
            if not (suite.own_tests or any(language.count_tests(*one) for one in files)):
                yield (*place, "files"), '"files" holds no test'

    def decides(self) -> Collection[str]:
        return [suite.item for suite in self.spec.suites if not (suite.command or suite.own_tests)]

    def needs(self) -> Needs:
        runners = {suite.runner for suite in self.spec.suites}
        packages = (name for one in languages_of(self.spec) for name in one.packages_for(runners))
        return Needs(system_packages=list(packages))

    def publish(
        self, copy: Assignment, recorded: Recorded, build_reference: BuildReference
    ) -> Assignment:
        """Leaves out hidden suites, and those that need the reference and the wrong programs."""
        copy = with_public_suite_files(copy, build_reference)
        public = (suite for suite in copy.spec.suites if not (suite.hidden or suite.own_tests))
        return with_keys(copy, suites=tuple(public))

    def pack(self, spec: Spec, packer: Packer) -> Spec:
        suites = (
            replace(suite, files=packer.add_all(suite.files), wrong=packer.add_all(suite.wrong))
            for suite in spec.suites
        )
        return replace(spec, suites=tuple(suites))

    def prepare(self, shared: ClassContext) -> None:
        shared.once(split_of)

    def judge(self, play: RunContext) -> None:
        build, by_item = play.build, defaultdict[str, list[tuple[Suite, TestResult]]](list)
        for suite in self.spec.suites:
            if suite.runner == build.language.test_runner and not suite.own_tests:
                if not (results := self._run(play, suite)):
                    raise GraderError(
                        f'the suite of "{suite.item}" has no test to run; check "files" and "select"'
                    )
                by_item[suite.item] += [(suite, one) for one in results]
        for item, done in by_item.items():
            total = sum(one.weight for _, one in done)
            passed = sum(not one.problem for _, one in done)
            if not_imported := next((one for _, one in done if one.absent), None):
                absent = (
                    "a module"
                    if not_imported.is_private
                    else f'"{shorten(not_imported.absent, 60)}"'
                )
                why = (
                    f"Its tests cannot import {absent}. If that is the student's own module, "
                    'set "file"; if it is a package, list it under "build.packages".'
                )
                if all(one.absent for _, one in done if one.problem):
                    play.verdict.cannot_tell(item, why)
                    continue
                play.verdict.concern(why)
            play.verdict.passed(item, count(total, "test"))
            if failures := [_failure(build, one) for _, one in done if one.problem]:
                share = passed / total if done[0][0].share else 0
                play.verdict.fail_with(
                    item, failures, f"{passed:,} of {count(total, 'test')} passed", share
                )

    def _run(self, play: RunContext, suite: Suite) -> list[TestResult]:
        """Runs a suite, without the hidden tests' text if it is public.

        A program can read the files beside it, so what it says beside a hidden test is hidden.
        """
        split = play.shared.once(split_of)

        def with_whole_files(is_private: bool) -> list[TestResult]:
            with without_quotes(is_private):
                results = run_suite(play.build, suite, files_of(suite, self.assignment))
            return [one._replace(is_private=is_private) for one in results]

        if not split.affects(suite):
            return with_whole_files(suite.hidden)
        if split.refuses(suite):
            return [_by_name_alone(one, split) for one in with_whole_files(True)]
        results = run_suite(play.build, suite, files_of(suite, self.assignment, split))
        if results and not any(one.problem for one in results):
            return results
        # No point may be lost for want of something that went with the hidden tests.
        whole = with_whole_files(True)
        if _passed(whole) > _passed(results) or not results:
            return [_by_name_alone(one, split) for one in whole]
        return results


def _passed(results: Sequence[TestResult]) -> int:
    return sum(not one.problem for one in results)


def _by_name_alone(result: TestResult, split: SuiteSplit) -> TestResult:
    """Returns a result of a run beside hidden tests, with only a public test's written name shown."""
    names = (result.name, result.name.partition("[")[0])
    name = next((one for one in names if one in split.public_names), None)
    if not (name and result.problem):
        return result
    return TestResult(name, "Its message is not shown, as it runs beside hidden tests.")


def split_of(shared: ClassContext) -> SuiteSplit:
    return split_suites(shared.assignment)


def _failure(build: Build, result: TestResult) -> Failure:
    first, _, rest = result.problem.strip().partition("\n")
    is_file = result.name.endswith(build.language.suffixes)
    what = (
        f"The {count(result.weight, 'test')} in {result.name} cannot run"
        if is_file
        else f"{result.name} fails"
    )
    own = {stored: build.shown_names.get(stored, stored) for stored in build.stored_sources.files}
    own.setdefault(build.spec.file or "", build.sources.programs[0])
    file = next(
        (
            shown
            for stored, shown in own.items()
            if stored and f"/{stored}".endswith(f"/{result.file}")
        ),
        "",
    )
    place = f" ({result.file}, line {result.line})" if result.line and not file else ""
    return Failure(
        f"{what}{place}: {shorten(first, 300)}",
        file=file,
        line=result.line if file else 0,
        hidden=result.is_private,
        output=result.problem.strip() if len(first) > 300 else rest.strip("\n"),
    )
