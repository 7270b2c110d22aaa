"""`suites`: the tests that a course already has, run by the course's own tools.

Once for a class, `plan` lists the tests that count. For each student, `planned_runs` runs them, and
this module adds their outcomes up to a verdict for each item.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from grader.checks.suites.courses_build import excuse_our_build, was_built_by_the_course
from grader.checks.suites.failures import failures_of
from grader.checks.suites.hiding.public_files import with_public_suite_files
from grader.checks.suites.hiding.shown_files import shown_files, split_of
from grader.checks.suites.plan import disabled_warning, plans_of
from grader.checks.suites.planned_runs import SuiteOutcome, run_plans
from grader.checks.suites.runner import Grading
from grader.checks.suites.runners.pytest.titles import without_hidden_names
from grader.checks.suites.runners.table import can_test, runner_for
from grader.checks.suites.running import Outcome
from grader.judge.check import (
    BuildReference,
    BuiltSubmission,
    Check,
    ClassContext,
    Needs,
    Remark,
    with_keys,
)
from grader.judge.engine_verdict import EngineVerdict
from grader.judge.packing import Packer, name_within
from grader.languages import languages_of
from grader.spec.assignment import Assignment
from grader.spec.consistency import item_problems
from grader.spec.document import Problems
from grader.spec.model import Recorded, Spec
from grader.spec.project_paths import is_pattern
from grader.spec.tests import Suite
from grader.submission import Submission
from grader.text import count, listing, some_of

_WITHHELD = "A hidden test could not be judged."


class Suites(Check):
    def problems(self) -> Problems:
        """Yields the mistakes in every suite, those that students' own tests can have too."""
        spec = self.spec
        for at, suite in enumerate(spec.suites):
            place = ("suites", at)
            yield from item_problems(spec, suite.item, (*place, "item"))
            others = [one for one in spec.tests if one.item == suite.item and one is not suite]
            is_alone = all(
                isinstance(one, Suite) and one.share and not (one.own_tests or suite.own_tests)
                for one in others
            )
            if suite.share and not is_alone:
                yield (
                    (*place, "share"),
                    f'with "share", only suites that all have it may decide "{suite.item}"',
                )
            if (suite.input or suite.expect) and suite.runner != "command":
                yield place, 'only "runner: command" takes "input" and "expect"'
            yield from runner_for(suite).problems(suite, self.assignment, place)
        is_setup_run = any(runner_for(suite).runs_setup for suite in spec.suites)
        if spec.setup and not is_setup_run:
            yield ("workspace", "setup"), f'"runner: {spec.suites[0].runner}" runs no "setup"'
        for language in languages_of(spec):
            own = {
                one.item
                for one in spec.tests
                if not isinstance(one, Suite) or can_test(one, language.test_runner, spec)
            }
            for item in {one.item for one in spec.suites} - own:
                yield (
                    ("suites",),
                    f'no suite decides "{item}" for a program in {language.title}; is "language" right?',
                )

    def with_public_titles(self, spec: Spec) -> Spec:
        return without_hidden_names(spec, self.assignment.files, self.assignment.workspace_files)

    def decides(self) -> Collection[str]:
        return [suite.item for suite in self.spec.suites if not suite.own_tests]

    def needs(self) -> Needs:
        each = [runner_for(suite).needs(suite, self.assignment) for suite in self.spec.suites]
        return Needs(
            reference=any(one.reference for one in each),
            commands=[name for one in each for name in one.commands],
            system_packages=list(dict.fromkeys(n for one in each for n in one.system_packages)),
        )

    def publish(
        self, copy: Assignment, recorded: Recorded, build_reference: BuildReference
    ) -> Assignment:
        """Leaves out hidden suites, and those that need the reference and the wrong programs."""
        copy = with_public_suite_files(copy, build_reference)
        public = (suite for suite in copy.spec.suites if not (suite.hidden or suite.own_tests))
        return with_keys(copy, suites=tuple(public))

    def pack(self, spec: Spec, packer: Packer) -> Spec:
        if spec.workspace:
            folder = name_within(spec.workspace.folder)
            if not packer.add_all(self.assignment.workspace_files):
                packer.files[f"{folder}/.keep"] = b""  # A copy holds no empty folder.
            spec = replace(spec, workspace=replace(spec.workspace, folder=folder))
        suites = (
            replace(suite, files=packer.add_all(suite.files), wrong=packer.add_all(suite.wrong))
            for suite in spec.suites
        )
        return replace(spec, suites=tuple(suites))

    def prepare(self, shared: ClassContext) -> None:
        shared.once(split_of)
        shared.once(plans_of)
        shared.once(shown_files)

    def remarks(self, shared: ClassContext) -> Sequence[Remark]:
        plans = shared.once(plans_of)
        errors = [Remark(f'"{one.suite.item}": {one.error}', True) for one in plans if one.error]
        return [*errors, *(Remark(text) for text in map(disabled_warning, plans) if text)]

    def judge_project(
        self, shared: ClassContext, work: BuiltSubmission, verdict: EngineVerdict
    ) -> None:
        if work.build is None:
            return
        has_failed_to_build = work.compiled is not None and not work.is_built
        plans = [
            plan
            for plan in shared.once(plans_of)
            if can_test(plan.suite, work.build.language.test_runner, self.spec)
            and (not has_failed_to_build or self._needs_no_build(plan.suite.item))
        ]
        for plan in plans:
            if warning := disabled_warning(plan):
                verdict.warn_author(warning)
        if in_part := [one.item for one in self.spec.suites if one.has_hidden_parts]:
            _note_hidden_parts(self.spec, in_part, verdict)
        by_item = defaultdict[str, list[SuiteOutcome]](list)
        with Grading(shared, work.build) as grading:
            for done in run_plans(plans, work.submission, grading):
                by_item[done.suite.item].append(done)
        outcomes = [one for done in by_item.values() for suite in done for one in suite.outcomes]
        has_earned = any(one.has_passed for one in outcomes)
        if has_failed_to_build and self.spec.workspace:
            has_earned |= was_built_by_the_course(self.spec, outcomes)
            excuse_our_build(self.spec, outcomes, by_item.keys(), verdict)
        if not all(one.has_passed for one in outcomes):
            _note_missing_files(self.spec, work.submission, verdict)
        # Where nothing works, the compiler's message says more than the tests' do.
        # But what the spec lacks, such as a jar, may be why our build failed too.
        for item, suites in by_item.items():
            if has_earned or not has_failed_to_build or any(one.error for one in suites):
                _record(verdict, item, suites, _in_all_parts(item, by_item))

    def _needs_no_build(self, check: str) -> bool:
        """Says whether an item can be earned by a project that we could not compile.

        A command with no workspace, such as a linter, is meant for the program that we built.
        """
        item_id = check.partition("/")[0]
        if any(item.rules for item in self.spec.rubric if item.id == item_id):
            return False
        tests = (one for one in self.spec.tests if (one.item or "").partition("/")[0] == item_id)
        return all(
            isinstance(one, Suite)
            and not one.own_tests
            and (self.spec.workspace or not one.command)
            for one in tests
        )


def _note_hidden_parts(spec: Spec, checks: Sequence[str], verdict: EngineVerdict) -> None:
    ids = {check.partition("/")[0] for check in checks}
    titles = some_of([f'"{item.title or item.id}"' for item in spec.rubric if item.id in ids])
    verdict.note(
        "hidden-parts",
        f"This copy lacks the hidden tests of {titles}. They run after you hand in, "
        "so your mark may differ from this one.",
    )


def _note_missing_files(spec: Spec, submission: Submission, verdict: EngineVerdict) -> None:
    paths = {one.name for one in submission.project}
    if missing := [path for path in spec.submitted if not is_pattern(path) and path not in paths]:
        verdict.note("missing-files", f"This was not among your files: {listing(missing)}.")


def _in_all_parts(check: str, by_item: Mapping[str, Sequence[SuiteOutcome]]) -> list[Outcome]:
    """Returns the outcomes of the whole item that a check is, or is a part of."""
    parts = (name for name in by_item if name.partition("/")[0] == check.partition("/")[0])
    return [one for name in parts for suite in by_item[name] for one in suite.outcomes]


def _record(
    verdict: EngineVerdict, item: str, suites: Sequence[SuiteOutcome], whole_item: Sequence[Outcome]
) -> None:
    """Gives an item its verdict, from all the suites that decide it."""
    if error := next((one.error for one in suites if one.error), None):
        verdict.error(item, error)
        return
    outcomes = [outcome for suite in suites for outcome in suite.outcomes]
    total = count(len(outcomes), "test")
    is_shared, failures = suites[0].suite.share, failures_of(outcomes, whole_item)
    undecided = next((one for one in outcomes if one.result.undecided), None)
    # Without `share`, one certain failure settles the item.
    if undecided and (is_shared or not failures):
        verdict.cannot_tell(item, _WITHHELD if undecided.is_hidden else undecided.result.undecided)
        return
    is_one_command = len(outcomes) == 1 and suites[0].suite.runner == "command"
    share = _share_earned(outcomes) if is_shared else 0
    verdict.passed(item, "" if is_one_command else total, share if share > 1 else 0)
    if failures:
        passed = sum(one.has_passed for one in outcomes)
        detail = "" if is_one_command else f"{passed:,} of {total} passed"
        verdict.fail_with(item, failures, detail, share)


def _share_earned(outcomes: Sequence[Outcome]) -> float:
    total = sum(one.test.weight for one in outcomes)
    return sum(one.earned for one in outcomes) / total if total else 0
