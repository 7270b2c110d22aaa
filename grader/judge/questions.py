"""Adds the questions that a program's own words raise to its findings."""

from collections.abc import Mapping, Sequence

from grader.results.findings import Failure, Finding
from grader.spec.model import Spec


def with_questions(
    found: Mapping[str, Finding], questions: Mapping[str, Sequence[Failure]], spec: Spec
) -> dict[str, Finding]:
    """Leaves undecided each check that would pass but for its questions, and charges the wording.

    Other words are not the spec's, so they cost the wording item unless they prove a wrong answer.
    """
    findings, wording = dict(found), spec.checked_by("wording")
    open_questions: set[tuple[str, str]] = set()
    for check in findings.keys() - set(wording):
        if findings[check].status == "pass" and (failures := _questions_on(check, questions)):
            findings[check] = Finding(
                "skip", failures, detail=findings[check].detail, is_undecided=True
            )
            open_questions.update(one.question.key for one in failures if one.question)
    for check in wording:
        failures = tuple(
            one
            for one in _questions_on(check, questions)
            if one.question
            and (one.question.replaces_message or one.question.key in open_questions)
        )
        if failures and findings[check].status != "error":
            findings[check] = Finding("fail", (*findings[check].failures, *failures))
    return findings


def _questions_on(check: str, questions: Mapping[str, Sequence[Failure]]) -> tuple[Failure, ...]:
    """Returns the simplest example of each question on a check, on its item, or on a part of it."""
    failures = [
        failure
        for name, some in questions.items()
        if name == check or name.startswith(f"{check}/") or check.startswith(f"{name}/")
        for failure in some
    ]
    distinct: dict[object, Failure] = {}
    for one in sorted(failures, key=lambda one: (one.hidden, one.length)):
        distinct.setdefault(one.question and one.question.key, one)
    return tuple(distinct.values())
