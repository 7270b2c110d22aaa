"""Applies the instructor's answers to the questions in findings. No program is run again."""

import re
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from grader.results.findings import Failure, Finding, Question
from grader.results.overrides import Overrides
from grader.spec.meanings import VALUE, concealed, fingerprint
from grader.spec.model import Spec

SPEC = "the spec"

Answerer = Callable[[Question], Question]


def with_answers(finding: Finding, answer: Answerer) -> Finding:
    """Returns the finding with each of its questions as `answer` leaves it."""
    failures = tuple(
        replace(one, question=answer(one.question)) if one.question else one
        for one in finding.failures
    )
    return replace(finding, failures=failures)


def settled(finding: Finding) -> Finding:
    """Returns what a finding comes to, with the answers that its questions have."""
    if not any(one.question for one in finding.failures):
        return finding
    if not finding.is_undecided:
        # This is the wording item. Words that are a wrong answer cost their own item alone.
        left = tuple(one for one in finding.failures if _answer(one) != "wrong")
        return replace(finding, failures=left) if left else Finding("pass")
    if wrong := tuple(one for one in finding.failures if _answer(one) == "wrong"):
        return Finding("fail", wrong)
    if left := tuple(one for one in finding.failures if not _answer(one)):
        return replace(finding, failures=left, detail="")
    return Finding("pass", detail=finding.detail)


def answered_by_spec(spec: Spec, question: Question) -> Question:
    """Returns the question with the spec's answer, or else with what its listed words suggest."""
    printed = fingerprint(question.printed)
    for text, meaning in spec.meanings.items():
        if fingerprint(text) == printed and (answer := meaning.answer(question.due)):
            return replace(question, answer=answer, answered_by=(SPEC,))
    suggested = _suggested(question.printed, spec)
    return replace(question, suggested=suggested)


def answered_by_markers(overrides: Overrides, question: Question) -> Question:
    """Returns the question with the answer on which markers agree. The spec's own answer stands."""
    if SPEC in question.answered_by:
        return question
    meanings = overrides.meanings.get(fingerprint(question.printed), {})
    answers = {file: one.answer(question.due) for file, one in meanings.items()}
    given = {file: answer for file, answer in answers.items() if answer}
    agreed = set(given.values())
    return replace(
        question, answer=agreed.pop() if len(agreed) == 1 else "", answered_by=tuple(given)
    )


def concealed_question(question: Question, is_for_instructor: bool) -> Question:
    """Returns a hidden test's question without any text that could tell of the test."""
    shows_printed = is_for_instructor and not question.may_show_input
    shows_due = is_for_instructor and not question.is_due_hidden
    # The text of a question about a missing line holds the line.
    if not shows_printed or (question.due in question.printed and not shows_due):
        question = replace(question, printed=concealed(question.printed))
    return question if shows_due else replace(question, due=concealed(question.due))


def _answer(failure: Failure) -> str:
    return failure.question.outcome if failure.question else ""


def _suggested(printed: str, spec: Spec) -> str:
    """Returns the message whose listed words the line holds, if it holds those of just one."""
    listed: Mapping[str, tuple[str, ...]] = {
        re.sub(r"\{[^{}]*\}", VALUE, spec.wording.get(key, key)): others
        for key, others in spec.other_wording.items()
    }
    held = [due for due, others in listed.items() if any(_holds(printed, one) for one in others)]
    return held[0] if len(held) == 1 else ""


def _holds(line: str, other: str) -> bool:
    ours, theirs = (
        " ".join(re.findall(r"[^\W\d_]+", re.sub(r"\{\w+\}", " ", one.casefold())))
        for one in (line, other)
    )
    return bool(theirs) and f" {theirs} " in f" {ours} "
