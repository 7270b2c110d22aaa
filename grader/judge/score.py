"""Turns findings into points."""

from collections.abc import Mapping

from grader.intake.submission import Submission
from grader.judge.findings import Examination, Failure, Finding, Status
from grader.judge.results import ItemResult, Listing, PartResult, Points, StudentResult
from grader.spec.model import Item, Spec
from grader.text import decode, to_utf8

_WORST_FIRST: tuple[Status, ...] = ("error", "fail", "skip", "pass")


def tidy(points: float) -> Points:
    rounded = round(points, 4)
    return int(rounded) if rounded == int(rounded) else rounded


def score_student(
    spec: Spec, submission: Submission, examination: Examination, report: str
) -> StudentResult:
    items = tuple(_score_item(item, examination.findings) for item in spec.rubric)
    earned = tidy(sum(item.score or 0 for item in items))
    score: Points | None = earned
    if any(item.gate and item.status != "pass" for item in items):
        score = 0
    if submission.is_ambiguous or any(item.status == "error" for item in items):
        score = None
    return StudentResult(
        id=submission.id,
        name=submission.name,
        score=score,
        max_score=tidy(spec.max_score),
        earned=earned if score not in (None, earned) else None,
        report=report,
        items=items,
        problem=submission.problem,
        notes=examination.notes,
        diagnostics=examination.diagnostics,
        compiler_log=examination.compiler_log,
        sources=tuple(Listing(file.name, decode(to_utf8(file.data))) for file in submission.files),
        ignored=submission.ignored,
    )


def _points(finding: Finding, worth: float) -> Points | None:
    return None if finding.status == "error" else tidy(worth * (finding.status == "pass"))


def _worth_showing(failures: list[Failure]) -> tuple[Failure, ...]:
    """The shortest game first, and one example of each cause."""
    distinct: dict[object, Failure] = {}
    for failure in sorted(failures, key=lambda one: one.length):
        distinct.setdefault(failure.cause or (failure.summary, failure.line), failure)
    return tuple(distinct.values())


def _score_item(item: Item, all_findings: Mapping[str, Finding]) -> ItemResult:
    findings = [all_findings[check] for check in item.checks]
    worst = min(findings, key=lambda finding: _WORST_FIRST.index(finding.status))
    parts = tuple(
        PartResult(
            part.id, part.title or part.id, f.status, _points(f, part.points), tidy(part.points)
        )
        for part, f in zip(item.parts, findings, strict=False)
    )
    score = _points(worst, item.worth)
    if parts and score is not None:
        score = tidy(sum(part.score or 0 for part in parts))
    details = dict.fromkeys(finding.detail for finding in findings if finding.detail)
    return ItemResult(
        id=item.id,
        title=item.title or item.id,
        status=worst.status,
        score=score,
        max_score=tidy(item.worth),
        gate=item.gate,
        extra=item.extra,
        parts=parts,
        failures=_worth_showing([one for finding in findings for one in finding.failures]),
        blocked_by=next((finding.blocked_by for finding in findings if finding.blocked_by), ""),
        detail="; ".join(details),
    )
