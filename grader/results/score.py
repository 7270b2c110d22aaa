"""Turns findings into points."""

import functools
from collections.abc import Mapping

from msgspec.structs import replace

from grader.results.findings import MESSAGE, Examination, Failure, Finding
from grader.results.items import with_findings
from grader.results.questions import answered_by_spec, concealed_question, settled, with_answers
from grader.results.stored import ItemResult, Lateness, Listing, PartResult, StudentResult
from grader.results.total import tidy, totalled
from grader.spec.model import Item, Spec
from grader.submission import Submission
from grader.text import decode, to_utf8


def conceal(examination: Examination, is_for_instructor: bool) -> Examination:
    """Takes hidden tests out, before anything is stored or shown, so that no report can leak one.

    Their pictures are kept for the marking page alone.
    """

    def shown(failure: Failure) -> Failure:
        if not failure.hidden:
            return failure
        if failure.question is None:
            told = failure.cause if failure.cause and failure.cause.id.startswith(MESSAGE) else None
            return Failure("A hidden test failed. It is not shown.", told, hidden=True)
        return Failure(
            "In a hidden test, the program's words are not those expected. It is not shown.",
            hidden=True,
            question=concealed_question(failure.question, is_for_instructor),
        )

    findings = {
        check: replace(one, failures=tuple(map(shown, one.failures)))
        for check, one in examination.findings.items()
    }
    exhibits = tuple(
        replace(one, is_withheld=one.hidden)
        for one in examination.exhibits
        if is_for_instructor or not one.hidden
    )
    return replace(examination, findings=findings, exhibits=exhibits)


def score_student(
    spec: Spec,
    submission: Submission,
    examination: Examination,
    report: str,
    lateness: Lateness | None,
) -> StudentResult:
    moved = dict(submission.handed_in_as)
    student = StudentResult(
        id=submission.id,
        name=submission.name,
        score=None,
        max_score=tidy(spec.max_score),
        report=report,
        items=tuple(_score_item(one, examination.findings, spec) for one in spec.rubric),
        path=submission.path,
        problem=submission.problem,
        concern=submission.review_flag,
        doubts=examination.review_flags,
        lateness=lateness,
        origin=submission.origin,
        notes=examination.notes,
        diagnostics=examination.diagnostics,
        compiler_log=examination.compiler_log,
        sources=tuple(
            Listing(file.name, decode(to_utf8(file.data)), moved.get(file.name, ""))
            for file in submission.files
        ),
        ignored=submission.ignored,
        is_ambiguous=submission.is_ambiguous,
        is_draft=submission.origin.is_draft,
        exhibits=examination.exhibits,
    )
    return totalled(student)


def _score_item(item: Item, all_findings: Mapping[str, Finding], spec: Spec) -> ItemResult:
    blank = ItemResult(
        item.id, "skip", None, tidy(item.worth), item.title or item.id, item.gate, item.extra
    )
    if item.check == "manual":
        return replace(blank, is_manual=True, detail="Marked by a person, who has not done so yet.")
    answer = functools.partial(answered_by_spec, spec)
    findings = {check: with_answers(all_findings[check], answer) for check in item.checks}
    parts = (PartResult(p.id, p.title or p.id, "skip", None, tidy(p.points)) for p in item.parts)
    scored = with_findings(replace(blank, parts=tuple(parts)), list(findings.values()))
    lost = {check for check, finding in findings.items() if settled(finding).status != "pass"}
    is_withheld = scored.status == "skip" and lost <= set(spec.withheld_checks)
    return replace(scored, is_manual=is_withheld and not scored.is_undecided)
