"""Turns findings into points."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from grader.results.findings import EDIT, Examination, Failure, Finding, Place, Status
from grader.results.stored import ItemResult, Lateness, Listing, PartResult, Points, StudentResult
from grader.results.total import tidy, totalled
from grader.spec.model import Item, Spec
from grader.submission import Submission
from grader.text import decode, to_utf8

_WORST_FIRST: tuple[Status, ...] = ("error", "fail", "skip", "pass")


def conceal(examination: Examination) -> Examination:
    """Done before anything is stored or shown, so that no report has a hidden game to leak."""
    stand_in = Failure("A hidden test failed. It is not shown.", hidden=True)
    findings = {
        check: replace(one, failures=tuple(stand_in if f.hidden else f for f in one.failures))
        for check, one in examination.findings.items()
    }
    return replace(examination, findings=findings)


def score_student(
    spec: Spec,
    submission: Submission,
    examination: Examination,
    report: str,
    lateness: Lateness | None,
) -> StudentResult:
    student = StudentResult(
        id=submission.id,
        name=submission.name,
        score=None,
        max_score=tidy(spec.max_score),
        report=report,
        items=tuple(
            _score_item(one, examination.findings, spec.withheld_checks) for one in spec.rubric
        ),
        path=submission.path,
        problem=submission.problem,
        concern=submission.concern,
        doubts=examination.concerns,
        lateness=lateness,
        origin=submission.origin,
        notes=examination.notes,
        diagnostics=examination.diagnostics,
        compiler_log=examination.compiler_log,
        sources=tuple(Listing(file.name, decode(to_utf8(file.data))) for file in submission.files),
        ignored=submission.ignored,
        is_ambiguous=submission.is_ambiguous,
        is_draft=submission.origin.is_draft,
    )
    return totalled(student)


def _points(finding: Finding, worth: float) -> Points | None:
    return (
        None
        if finding.status == "error"
        else tidy(
            worth
            if finding.status == "pass"
            else math.floor(worth * finding.share * 100 + 1e-6) / 100
        )
    )


def _worth_showing(failures: list[Failure]) -> tuple[Failure, ...]:
    """The shortest game first, and one example of each cause."""
    distinct: dict[object, Failure] = {}
    for failure in sorted(failures, key=lambda one: one.length):
        distinct.setdefault(failure.cause or failure.mistake, failure)
    return tuple(distinct.values())


def _score_item(
    item: Item, all_findings: Mapping[str, Finding], withheld: tuple[str, ...]
) -> ItemResult:
    blank = ItemResult(
        item.id, "skip", None, tidy(item.worth), item.title or item.id, item.gate, item.extra
    )
    if item.check == "manual":
        return replace(blank, is_manual=True, detail="Marked by a person, who has not done so yet.")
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
    failures = _worth_showing([one for finding in findings for one in finding.failures])
    places = sorted(
        (p for one in failures for p in one.shown_places), key=lambda p: not p.kind.startswith(EDIT)
    )
    return replace(
        blank,
        places=tuple(dict.fromkeys(Place(one.file, one.line) for one in places)),
        status=worst.status,
        score=score,
        parts=parts,
        is_manual=all(
            f.status == "pass" or c in withheld for c, f in zip(item.checks, findings, strict=True)
        )
        and worst.status == "skip",
        is_undecided=any(finding.is_undecided for finding in findings),
        failures=failures,
        blocked_by=next((finding.blocked_by for finding in findings if finding.blocked_by), ""),
        detail="; ".join(dict.fromkeys(finding.detail for finding in findings if finding.detail)),
    )
