"""Merges people's marks into a student's result. It needs no spec, and can be done over.

An overridden item keeps the grader's own score and status beside the new ones. So each merge
first takes the earlier marks out, then applies the answers to questions, then the marks that
`hand_marks.py` derives, and totals again. Marks that conflict are listed, and hold the score.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.results.findings import Status
from grader.results.hand_marks import HandMark, HandMarks
from grader.results.items import answered
from grader.results.overrides import DRAFT, LATE, TERMS, Overrides, SavedComment
from grader.results.questions import answered_by_markers
from grader.results.stored import Comment, ItemResult, PartResult, StudentResult
from grader.results.total import tidy, totalled
from grader.text import listing, shorten


def with_marks(student: StudentResult, overrides: Overrides) -> StudentResult:
    """Returns the result with these marks and answers, in place of any that it had."""
    student = _with_answers(without_scores(student), overrides)
    marks = HandMarks(student, overrides)
    if not (entries := marks.entries):
        return student
    late, work = student.lateness, student.work
    if late and (waivers := _waivers(marks, LATE)):
        late = replace(
            late,
            percent=0,
            is_waived=True,
            waived_percent=late.percent,
            comment=_reason(marks, LATE),
            waived_by=waivers,
        )
    return totalled(
        replace(
            student,
            items=tuple(_marked(one, marks) for one in student.items),
            comment="\n".join(
                dict.fromkeys(one.comment for one in entries.values() if one.comment)
            ),
            comments=tuple(_comments(marks, work)),
            lateness=late,
            is_draft=student.is_draft and not _waivers(marks, DRAFT),
            accepted_by=_waivers(marks, DRAFT) if student.is_draft else "",
            conflicts=tuple(_conflicts(student.id, marks, overrides)),
            outdated=_outdated(marks, work),
        )
    )


def hand_marks(student: StudentResult, overrides: Overrides) -> HandMarks:
    """Returns the marks that lie behind a merged result."""
    return HandMarks(without_scores(student), overrides)


def without_marks(student: StudentResult) -> StudentResult:
    """Returns what the grader and the spec alone give."""
    return _with_answers(without_scores(student), Overrides())


def without_scores(student: StudentResult) -> StudentResult:
    """Returns the result with no marks of its own, but with markers' answers for the whole class."""
    late = student.lateness
    if late and late.is_waived:
        late = replace(
            late,
            percent=late.waived_percent,
            is_waived=False,
            waived_percent=0,
            comment="",
            waived_by="",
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
            accepted_by="",
            conflicts=(),
            outdated=(),
        )
    )


def _with_answers(student: StudentResult, overrides: Overrides) -> StudentResult:
    if not any(item.findings for item in student.items):
        return student
    answer = functools.partial(answered_by_markers, overrides)
    return totalled(replace(student, items=tuple(answered(one, answer) for one in student.items)))


def _names(files: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(PurePosixPath(file).stem for file in files))


def _waivers(marks: HandMarks, name: str) -> str:
    """Returns the names of those who waive a gate, a late penalty or a draft."""
    return _names(file for file, entry in marks.entries.items() if name in entry.waive)


def _reason(marks: HandMarks, name: str) -> str:
    """Returns the remarks on an item, without those on scores that were replaced."""
    standing = {one.file for one in marks.standing(name)}
    remarks = (
        entry.on(name).comment
        for file, entry in marks.entries.items()
        if file in standing or name not in entry.scores
    )
    return " ".join(dict.fromkeys(filter(None, remarks)))


def _outdated(marks: HandMarks, work: str) -> tuple[str, ...]:
    """Returns the files whose marks were given to other work, unless someone found that they hold."""
    checks = [entry for entry in marks.entries.values() if entry.checked == work]

    def was_checked(name: str, mark: HandMark) -> bool:
        return any(not one.holds or f"{name}: {mark.label}" in one.holds for one in checks)

    standing = [(name, mark) for name in marks.worth for mark in marks.standing(name)]
    stale = [
        mark.file
        for name, mark in standing
        if not mark.is_for(work) and not was_checked(name, mark)
    ]
    # Whoever has marked the new work has seen the old comments and waivers beside it.
    if not (checks or any(work in stamps for _, mark in standing for stamps in mark.works)):
        stale += [file for file, entry in marks.entries.items() if entry.work not in ("", work)]
    return tuple(dict.fromkeys(stale))


def _comments(marks: HandMarks, work: str) -> Iterator[Comment]:
    is_checked = any(entry.checked == work for entry in marks.entries.values())
    places: dict[tuple[str, str, int], set[str]] = {}
    for entry in marks.entries.values():
        for given in entry.dated_comments:
            places.setdefault((given.id, given.file, given.line), set()).add(given.work)
    for (key, file, line), works in places.items():
        if (saved := marks.saved(key)) is None:
            continue
        mark = marks.agreed(saved.item) if saved.item in marks.worth else None
        yield Comment(
            key,
            saved.text,
            saved.item,
            tidy(saved.points),
            file,
            line,
            is_uncounted=bool(saved.points) and not (mark and key in mark.comments),
            is_outdated=works.isdisjoint({"", work}) and not is_checked,
        )


def _conflicts(student: str, marks: HandMarks, overrides: Overrides) -> Iterator[str]:
    entries = marks.entries
    for name, most in marks.worth.items():
        if marks.is_in_conflict(name):
            given = listing(list(dict.fromkeys(map(str, marks.standing(name)))))
            yield f'For "{name}", which is worth {most:g}, {given}.'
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
        elif _was_edited_unseen(student, key, marks, saved):
            comment = next(iter(saved.values()))
            text, points = shorten(comment.text, 60), comment.points
            yield (
                f'The comment "{text}" was changed to {points:+g} points by someone who had not '
                "seen it given here. Give it again to agree, or take it back."
            )


def _was_edited_unseen(
    student: str, key: str, marks: HandMarks, saved: Mapping[str, SavedComment]
) -> bool:
    """Says whether a comment was given at other points, on a copy that its editor did not have."""
    now = next(iter(saved.values()))
    if not now.round or any(student in one.covers for one in saved.values()):
        return False
    given = [one for entry in marks.entries.values() for one in entry.comments if one.id == key]
    if any(one.worth in ("", now.worth) for one in given):
        return False
    items = {now.item, *(one.worth.partition(" ")[2] for one in given)} & marks.worth.keys()
    return not all(any(one.is_typed for one in marks.standing(item)) for item in items)


def _marked(item: ItemResult, marks: HandMarks) -> ItemResult:
    parts = tuple(_marked_part(one, f"{item.id}/{one.id}", marks) for one in item.parts)
    waivers = _waivers(marks, item.id)
    item = replace(
        item,
        parts=parts,
        comment=_reason(marks, item.id),
        is_waived=bool(waivers),
        waived_by=waivers,
    )
    if mark := marks.agreed(item.id):
        score = mark.score
    elif any(one.is_overridden for one in parts) and all(one.score is not None for one in parts):
        score = sum(one.score or 0 for one in parts)
    else:
        return item
    is_accepted = score >= item.max_score > 0 or (item.is_manual and not item.gate)
    status: Status = "pass" if is_accepted else "fail"
    names = (item.id, *(f"{item.id}/{one.id}" for one in parts))
    files = [one.file for name in names for one in marks.standing(name)]
    for file, entry in marks.entries.items():
        if mark and any(given.id in mark.comments for given in entry.comments):
            files.append(file)
    is_open = any(one.status == "skip" and not one.is_overridden for one in parts)
    return replace(
        item,
        score=tidy(score),
        # A gate that is worth no points can only be waived.
        status=status if item.max_score or item.status == "error" else item.status,
        is_overridden=True,
        is_partly_marked=item.is_undecided and is_open and mark is None,
        automatic_score=item.score,
        automatic_status=item.status,
        automatic_detail=item.detail,
        detail="",
        marked_by=_names(files),
    )


def _marked_part(part: PartResult, name: str, marks: HandMarks) -> PartResult:
    part = replace(part, comment=_reason(marks, name))
    if (mark := marks.agreed(name)) is None:
        return part
    return replace(part, score=tidy(mark.score), is_overridden=True, automatic_score=part.score)


def _unmarked(item: ItemResult) -> ItemResult:
    parts = tuple(
        PartResult(
            p.id, p.title, p.status, p.automatic_score if p.is_overridden else p.score, p.max_score
        )
        for p in item.parts
    )
    item = replace(item, parts=parts, comment="", is_waived=False, waived_by="")
    if not item.is_overridden:
        return item
    return replace(
        item,
        score=item.automatic_score,
        status=item.automatic_status or _status_before(item),
        detail=item.automatic_detail,
        is_overridden=False,
        is_partly_marked=False,
        automatic_score=None,
        automatic_status=None,
        automatic_detail="",
        marked_by="",
    )


def _status_before(item: ItemResult) -> Status:
    """Returns the grader's status, which older results do not keep beside an override."""
    if item.automatic_score is None and not item.is_manual:
        return "error"
    if item.failures:
        return "fail"
    return "pass" if item.automatic_score == item.max_score and not item.blocked_by else "skip"
