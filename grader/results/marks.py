"""Merges people's marks into a student's result. It needs no spec, and can be done over."""

import functools
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.results.findings import Status
from grader.results.items import answered
from grader.results.overrides import DRAFT, LATE, TERMS, ItemOverride, Override, Overrides, standing
from grader.results.questions import answered_by_markers
from grader.results.stored import Comment, ItemResult, PartResult, StudentResult
from grader.results.total import tidy, totalled
from grader.text import listing, shorten

Entries = Mapping[str, Override]


def with_marks(student: StudentResult, overrides: Overrides) -> StudentResult:
    student = _with_answers(without_scores(student), overrides)
    entries = overrides.entries(student.id, student.origin.group)
    if not entries:
        return student
    comments = tuple(dict.fromkeys(_comments(entries, overrides)))
    waived = {name for one in entries.values() for name in one.waive}
    late, work = student.lateness, student.work
    if late and LATE in waived:
        reason = _reason(entries, LATE)
        late = replace(late, percent=0, is_waived=True, waived_percent=late.percent, comment=reason)
    is_checked = any(one.checked == work for one in entries.values())
    outdated = (n for n, one in entries.items() if one.work not in ("", work) and not is_checked)
    return totalled(
        replace(
            student,
            items=tuple(_marked(one, entries, comments, one.id in waived) for one in student.items),
            comment="\n".join(
                dict.fromkeys(one.comment for one in entries.values() if one.comment)
            ),
            comments=comments,
            lateness=late,
            is_draft=student.is_draft and DRAFT not in waived,
            conflicts=tuple(_conflicts(student, entries, overrides)),
            outdated=tuple(outdated),
        )
    )


def without_marks(student: StudentResult) -> StudentResult:
    """Returns what the grader and the spec alone give."""
    return _with_answers(without_scores(student), Overrides())


def without_scores(student: StudentResult) -> StudentResult:
    """Returns the result with no marks of its own, but with markers' answers for the whole class."""
    late = student.lateness
    if late and late.is_waived:
        late = replace(
            late, percent=late.waived_percent, is_waived=False, waived_percent=0, comment=""
        )
    is_held = student.has_error or student.is_draft or student.conflicts
    return totalled(
        replace(
            student,
            items=tuple(map(_unmarked, student.items)),
            comment="",
            comments=(),
            lateness=late,
            # Older results show an ambiguity only by having no score.
            is_ambiguous=student.is_ambiguous or (student.score is None and not is_held),
            is_draft=student.origin.is_draft,
            conflicts=(),
            outdated=(),
        )
    )


def _with_answers(student: StudentResult, overrides: Overrides) -> StudentResult:
    if not any(item.findings for item in student.items):
        return student
    answer = functools.partial(answered_by_markers, overrides)
    return totalled(replace(student, items=tuple(answered(one, answer) for one in student.items)))


def worth_of(student: StudentResult) -> dict[str, float]:
    """All that can be given a score, by the name that a mark uses."""
    parts = {f"{i.id}/{part.id}": part.max_score for i in student.items for part in i.parts}
    return {item.id: item.max_score for item in student.items} | parts


def scores_on(entries: Entries, name: str) -> dict[str, ItemOverride]:
    """By the label with which another mark replaces each."""
    given = ((file, one.on(name)) for file, one in entries.items())
    return {f"{file} gives {one.score:g}": one for file, one in given if one.score is not None}


def standing_on(entries: Entries, name: str) -> dict[str, ItemOverride]:
    scores = scores_on(entries, name)
    return standing(scores, {label: label for label in scores})


def agreed_score(entries: Entries, name: str, most: float) -> float | None:
    scores = {one.score or 0 for one in standing_on(entries, name).values()}
    return scores.pop() if len(scores) == 1 and max(scores) <= most else None


def _reason(entries: Entries, name: str) -> str:
    plain = (one.on(name) for one in entries.values() if name not in one.scores)
    marks = (*standing_on(entries, name).values(), *plain)
    return " ".join(dict.fromkeys(one.comment for one in marks if one.comment))


def _comments(entries: Entries, overrides: Overrides) -> Iterator[Comment]:
    for given in (given for one in entries.values() for given in one.comments):
        for saved in list(overrides.comments.get(given.id, {}).values())[:1]:
            yield Comment(
                given.id, saved.text, saved.item, tidy(saved.points), given.file, given.line
            )


def _conflicts(student: StudentResult, entries: Entries, overrides: Overrides) -> Iterator[str]:
    for name, most in worth_of(student).items():
        if (scores := standing_on(entries, name)) and agreed_score(entries, name, most) is None:
            yield f'For "{name}", which is worth {most:g}, {listing(list(scores))}.'
    for term in TERMS:
        values = {file: getattr(one, term) for file, one in entries.items() if getattr(one, term)}
        if len(set(values.values())) > 1:
            yield f'For "{term}", {listing([f"{file} gives {one}" for file, one in values.items()])}.'
    for key in dict.fromkeys(given.id for one in entries.values() for given in one.comments):
        saved = overrides.comments.get(key, {})
        if len({one.stamp for one in saved.values()}) > 1:
            text = shorten(next(iter(saved.values())).text, 60)
            yield f'The comment "{text}" differs in {listing(list(saved))}. Edit it to settle that.'
        elif not saved:
            yield f'The comment "{key}" is given, but no file says what it is.'


def _marked(
    item: ItemResult, entries: Entries, comments: tuple[Comment, ...], is_waived: bool
) -> ItemResult:
    parts = tuple(_marked_part(one, f"{item.id}/{one.id}", entries) for one in item.parts)
    item = replace(item, parts=parts, comment=_reason(entries, item.id), is_waived=is_waived)
    score = agreed_score(entries, item.id, item.max_score)
    points = {one.id: one.points for one in comments if one.item == item.id and one.points}
    if score is None and not item.is_manual:
        if any(one.is_overridden for one in parts) and all(one.score is not None for one in parts):
            score = sum(one.score or 0 for one in parts)
        elif points:
            score = item.score
    if score is None:
        return item
    score = min(max(score + sum(points.values()), 0), item.max_score)
    is_accepted = score >= item.max_score > 0 or (item.is_manual and not item.gate)
    status: Status = "pass" if is_accepted else "fail"
    names = (item.id, *(f"{item.id}/{one.id}" for one in parts))
    files = [label.rpartition(" gives ")[0] for n in names for label in standing_on(entries, n)]
    files += [file for file, one in entries.items() if any(c.id in points for c in one.comments)]
    return replace(
        item,
        score=tidy(score),
        # A gate that is worth no points can only be waived.
        status=status if item.max_score or item.status == "error" else item.status,
        is_overridden=True,
        automatic_score=item.score,
        automatic_status=item.status,
        automatic_detail=item.detail,
        detail="",
        marked_by=", ".join(dict.fromkeys(PurePosixPath(file).stem for file in files)),
    )


def _marked_part(part: PartResult, name: str, entries: Entries) -> PartResult:
    score = agreed_score(entries, name, part.max_score)
    part = replace(part, comment=_reason(entries, name))
    if score is None:
        return part
    return replace(part, score=tidy(score), is_overridden=True, automatic_score=part.score)


def _unmarked(item: ItemResult) -> ItemResult:
    parts = tuple(
        PartResult(
            p.id, p.title, p.status, p.automatic_score if p.is_overridden else p.score, p.max_score
        )
        for p in item.parts
    )
    item = replace(item, parts=parts, comment="", is_waived=False)
    if not item.is_overridden:
        return item
    return replace(
        item,
        score=item.automatic_score,
        status=item.automatic_status or _status_before(item),
        detail=item.automatic_detail,
        is_overridden=False,
        automatic_score=None,
        automatic_status=None,
        automatic_detail="",
        marked_by="",
    )


def _status_before(item: ItemResult) -> Status:
    """Older results keep only the score that an override replaced."""
    if item.automatic_score is None and not item.is_manual:
        return "error"
    if item.failures:
        return "fail"
    return "pass" if item.automatic_score == item.max_score and not item.blocked_by else "skip"
