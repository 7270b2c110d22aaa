"""Words for what people said and set: comments, marks, waivers and deadlines."""

from collections.abc import Iterable, Sequence

from grader.report.wording import points
from grader.results.stored import Comment, ItemResult, Lateness, StudentResult
from grader.text import count, listing


def from_instructor(student: StudentResult) -> list[tuple[str, str]]:
    """Returns the comments, the overrides and the deadline, each with a label."""
    said = [("Comment", student.comment), *((item.id, _on_item(item)) for item in student.items)]
    said += [
        (place_of(student, one) or "Comment", with_points(one, is_first))
        for one, is_first in counted_once(student.comments)
    ]
    if (late := student.lateness) and (late.days or late.is_extended):
        said.append(("Deadline", _on_deadline(late)))
    return [(label, text) for label, text in said if text]


def _on_item(item: ItemResult) -> str:
    words = ["This requirement is waived."] if item.is_waived else []
    if item.is_overridden and not item.is_manual:
        before, after = points(item.automatic_score), points(item.score)
        words.append(f"Your instructor changed the score from {before} to {after}.")
    return " ".join([*words, *_reasons(item)])


def _reasons(item: ItemResult) -> list[str]:
    parts = (f"{one.title}: {one.comment}" for one in item.parts if one.comment)
    return [*filter(None, [item.comment]), *parts]


def counted_once(comments: Sequence[Comment]) -> list[tuple[Comment, bool]]:
    """Returns each comment, and whether its points are shown there."""
    firsts = {one.id: one for one in reversed(comments)}
    return [(one, firsts[one.id] is one and not one.is_uncounted) for one in comments]


def with_points(comment: Comment, is_counted: bool = True) -> str:
    if comment.points and is_counted:
        return f"{comment.text} ({comment.points:+g} on {comment.item})"
    return comment.text


def place_of(student: StudentResult, comment: Comment) -> str:
    name = f"{comment.file}, line" if len(student.sources) > 1 else "Line"
    return f"{name} {comment.line}" if comment.line else ""


def by_hand(student: StudentResult) -> list[str]:
    """Lists for the instructor each thing that a person set, with who and why."""
    said = []
    for item in student.items:
        comments = {
            one.id: with_points(one)
            for one in student.comments
            if one.item == item.id and one.points and not one.is_uncounted
        }
        what = []
        if item.is_waived:
            what.append(f"waived{_by(item.waived_by)}")
        if item.is_overridden:
            before = "" if item.is_manual else f", from {points(item.automatic_score)}"
            score = f"{points(item.score)} / {points(item.max_score)}"
            what.append(f"{score}{before}{_by(item.marked_by)}")
        if what:
            said.append(
                " ".join([f"{item.id}: {', '.join(what)}.", *_reasons(item), *comments.values()])
            )
    if (late := student.lateness) and late.is_waived:
        said.append(f"late: waived{_by(late.waived_by)}. {late.comment}".strip())
    if student.origin.is_draft and not student.is_draft:
        said.append(f"draft: accepted{_by(student.accepted_by)}.")
    if student.cancelled_marks:
        said.append(f"A gate cancels these {points(student.cancelled_marks)}.")
    return said


def _by(markers: str) -> str:
    return f" ({markers})" if markers else ""


def waits_for(student: StudentResult) -> str:
    """Returns why a score is not final, or needs a second look."""
    reasons = {
        "a grader error": student.has_error,
        "an ambiguity": student.is_ambiguous and student.score is None,
        "a draft": student.is_draft,
        "a conflict": bool(student.conflicts),
        "a look at replaced work": bool(student.outdated),
        **{f"a mark for {item.id}": item.awaits_marking for item in student.items},
        **{f"a decision on {item.id}": item.awaits_decision for item in student.items},
        "grading again, since another attempt may now be better": student.is_outscored,
    }
    return listing([reason for reason, holds in reasons.items() if holds])


def by_return_name(students: Iterable[StudentResult]) -> dict[str, list[StudentResult]]:
    """Returns the readers of each file that goes back to the LMS. A group's members share one."""
    readers: dict[str, list[StudentResult]] = {}
    for student in students:
        if student.origin.return_name:
            readers.setdefault(student.origin.return_name, []).append(student)
    return readers


def shares_a_report(members: Sequence[StudentResult]) -> bool:
    """Says whether one report would be true for each member of a group."""
    shown = [(one.score, one.items, one.comment, one.comments, one.late_percent) for one in members]
    return all(one == shown[0] for one in shown)


def _on_deadline(late: Lateness) -> str:
    due = f"{'Your extended deadline' if late.is_extended else 'The deadline'} was {late.due}."
    if not late.days:
        return due
    costs = {0.0: "That costs nothing.", 100.0: "That is past the cut-off."}
    cost = costs.get(late.percent, f"That costs {late.percent:g}% of the maximum.")
    return f"{due} It came in at {late.submitted}, {count(late.days, 'day')} late. {cost} {late.comment}".strip()
