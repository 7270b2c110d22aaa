"""Runs the planned tests on one program, and shows nothing that it said with hidden files in reach.

Hidden tests run with all the course's files, and nothing of their output is shown. Public tests run
without the hidden ones, and again beside them if that could gain a point. If their run had files in
reach that students do not get, it gives only the marks: the words come from one more run without those.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from grader.checks.suites.hiding.shown_files import published_files, shown_files, split_of
from grader.checks.suites.hiding.suite_split import SuiteSplit
from grader.checks.suites.plan import SuitePlan, settings_of
from grader.checks.suites.runner import Grading, ListedTest, TestResult
from grader.checks.suites.running import Outcome, run_tests
from grader.errors import GraderError, without_quotes
from grader.spec.tests import Suite
from grader.submission import Submission

_NOT_SHOWN = "Its message is not shown, as it runs beside hidden tests."


class SuiteOutcome(NamedTuple):
    suite: Suite
    outcomes: Sequence[Outcome] = ()
    error: str = ""


def run_plans(
    plans: Sequence[SuitePlan], submission: Submission, grading: Grading
) -> list[SuiteOutcome]:
    """Runs each tool once for all the suites that have the same settings, in the spec's order."""
    groups: dict[str, list[SuitePlan]] = {}
    for plan in plans:
        groups.setdefault(repr(settings_of(plan.suite)), []).append(plan)
    done = []
    for group in groups.values():
        done += [SuiteOutcome(plan.suite, error=plan.error) for plan in group if plan.error]
        runnable = [plan for plan in group if not plan.error]
        tests = list({test.id: test for plan in runnable for test in plan.tests}.values())
        try:
            by_id = _run_group(group[0].suite, tests, submission, grading)
        except GraderError as error:
            done += [SuiteOutcome(plan.suite, error=str(error)) for plan in runnable]
            continue
        done += [
            SuiteOutcome(one.suite, [by_id[test.id] for test in one.tests]) for one in runnable
        ]
    return done


def _run_group(
    suite: Suite, tests: Sequence[ListedTest], submission: Submission, grading: Grading
) -> dict[str, Outcome]:
    hidden = [test for test in tests if suite.hidden or test.is_hidden]
    public = [test for test in tests if not (suite.hidden or test.is_hidden)]
    outcomes = _run_public(suite, public, submission, grading) if public else []
    if hidden:
        whole = grading.shared.assignment.files
        outcomes += run_tests(suite, hidden, whole, submission, grading, is_private=True)
    return {one.test.id: one for one in outcomes}


def _run_public(
    suite: Suite, tests: Sequence[ListedTest], submission: Submission, grading: Grading
) -> list[Outcome]:
    """Runs public tests. A program can read the files beside it, so its words are shown only from
    a run with nothing that may be hidden.
    """
    shared = grading.shared
    split, shown, whole = shared.once(split_of), shared.once(shown_files), shared.assignment.files

    def beside_hidden_tests() -> list[Outcome]:
        outcomes = run_tests(suite, tests, whole, submission, grading, is_private=True)
        return [_by_name_alone(one, split) for one in outcomes]

    if split.refuses(suite):
        return beside_hidden_tests()
    left = split.left_of(whole)
    is_safe = shown.is_all_of(left, suite, shared.assignment)
    with without_quotes(not is_safe):
        outcomes = run_tests(suite, tests, left, submission, grading, is_private=False)
    if split.affects(suite) and not all(one.has_passed for one in outcomes):
        # No point may be lost for want of something that went with the hidden tests.
        beside = beside_hidden_tests()
        if _count_passed(beside) > _count_passed(outcomes):
            return beside
    return outcomes if is_safe else _in_public_words(suite, outcomes, submission, grading)


def _in_public_words(
    suite: Suite, marks: Sequence[Outcome], submission: Submission, grading: Grading
) -> list[Outcome]:
    """Returns outcomes with their marks, and with the words of a run on files that students get."""
    shown = grading.shared.once(shown_files)
    tests = [one.test for one in marks if one.test.id not in shown.cuts.tests]
    told = [one for one in marks if one.test in tests]
    if not grading.keeps_pictures:
        told = [one for one in told if not one.has_passed]

    def run_with(files: Mapping[str, bytes] | None) -> dict[str, Outcome]:
        if files is None or not told:
            return {}
        try:
            outcomes = run_tests(suite, tests, files, submission, grading, is_private=False)
        except GraderError:  # It lacks a file, which must not cost the marks.
            return {}
        return {one.test.id: one for one in outcomes}

    fewest = run_with(shown.certain)
    # If a test goes otherwise here, it may only be for want of a file.
    words = {
        one.test.id: fewest[one.test.id]
        for one in told
        if one.test.id in fewest and fewest[one.test.id].result == one.result
    }
    if len(words) < len(told):
        published = grading.shared.once(published_files)
        words = (fewest if published == shown.certain else run_with(published)) | words
    harmless = {*shown.cuts.messages, *(one.result.problem.strip() for one in words.values())}
    return [_told_as(one, words.get(one.test.id), harmless) for one in marks]


def _told_as(mark: Outcome, public: Outcome | None, harmless: Collection[str]) -> Outcome:
    """Returns a test's mark with the words of its public run, or else with harmless ones."""
    result = mark.result
    if public and public.has_passed == mark.has_passed:
        undecided = result.undecided and (public.result.undecided or _NOT_SHOWN)
        problem = public.result.problem or (result.problem and _NOT_SHOWN)
        told = public.result._replace(problem=problem, score=result.score, undecided=undecided)
        return public._replace(result=told)
    is_harmless = not result.problem or result.problem.strip() in harmless
    bare = TestResult(
        result.id,
        result.problem if is_harmless else _NOT_SHOWN,
        result.score,
        result.undecided and _NOT_SHOWN,
        could_not_run=result.could_not_run and is_harmless,
    )
    return mark._replace(result=bare)


def _count_passed(outcomes: Sequence[Outcome]) -> int:
    return sum(one.has_passed for one in outcomes)


def _by_name_alone(outcome: Outcome, split: SuiteSplit) -> Outcome:
    """Returns an outcome from beside hidden tests, with only a public test's written name shown."""
    test, result = outcome.test, outcome.result
    names = (test.name, test.name.partition("[")[0], *test.aliases)
    name = next((one for one in names if one in split.public_names), None)
    if not (name and result.problem):
        return outcome
    bare = TestResult(result.id, _NOT_SHOWN, result.score, result.undecided and _NOT_SHOWN)
    return Outcome(test._replace(name=name), bare, outcome.run, is_hidden=False)
