"""Gives one rubric item its status and points, from the findings on its checks."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from grader.results.findings import EDIT, Failure, Finding, Place, Status
from grader.results.questions import Answerer, settled, with_answers
from grader.results.stored import ItemResult, Points
from grader.results.total import tidy

_WORST_FIRST: tuple[Status, ...] = ("error", "fail", "skip", "pass")


def with_findings(item: ItemResult, findings: Sequence[Finding]) -> ItemResult:
    """Returns the item scored. It has a finding for each of its parts, or else just one."""
    has_questions = any(one.question for finding in findings for one in finding.failures)
    item = replace(item, findings=tuple(findings) if has_questions else ())
    findings = [settled(one) for one in findings]
    worst = min(findings, key=lambda finding: _WORST_FIRST.index(finding.status))
    parts = tuple(
        replace(part, status=finding.status, score=_points(finding, part.max_score))
        for part, finding in zip(item.parts, findings, strict=False)
    )
    score = _points(worst, item.max_score)
    if parts and score is not None:
        score = tidy(sum(part.score or 0 for part in parts))
    failures = _worth_showing([one for finding in findings for one in finding.failures])
    places = sorted(
        (p for one in failures for p in one.shown_places), key=lambda p: not p.kind.startswith(EDIT)
    )
    return replace(
        item,
        places=tuple(dict.fromkeys(Place(one.file, one.line) for one in places)),
        status=worst.status,
        score=score,
        parts=parts,
        is_undecided=any(finding.is_undecided for finding in findings),
        failures=failures,
        blocked_by=next((finding.blocked_by for finding in findings if finding.blocked_by), ""),
        detail="; ".join(dict.fromkeys(finding.detail for finding in findings if finding.detail)),
    )


def answered(item: ItemResult, answer: Answerer) -> ItemResult:
    """Returns the item scored afresh, with these answers to its questions."""
    if not item.findings:
        return item
    return with_findings(item, [with_answers(one, answer) for one in item.findings])


def _points(finding: Finding, worth: float) -> Points | None:
    if finding.status == "error":
        return None
    if finding.status == "pass" and finding.share <= 1:
        return tidy(worth)
    return tidy(math.floor(worth * finding.share * 100 + 1e-6) / 100)


def _worth_showing(failures: list[Failure]) -> tuple[Failure, ...]:
    """Returns one example of each cause: certain failures first, and then the shortest game."""
    distinct: dict[object, Failure] = {}
    for failure in sorted(
        failures, key=lambda one: (one.question is not None, one.length, not one.walkthrough)
    ):
        key = failure.question.key if failure.question else failure.cause or failure.mistake
        distinct.setdefault(key, failure)
    return tuple(distinct.values())
