"""Phrases that every kind of report shares."""

import shlex
from collections.abc import Sequence

from grader.results.findings import Failure
from grader.results.stored import Comment, ItemResult, Lateness, Points, Results, StudentResult
from grader.text import count, listing

STATUS_WORDS = {
    "pass": "Passed",
    "fail": "Failed",
    "skip": "Not checked",
    "error": "Grader error",
    "marked": "Marked",
    "unmarked": "To be marked",
}
STATUS_SIGNS = {"pass": "✓", "fail": "✗", "skip": "○", "error": "!", "marked": "✎", "unmarked": "○"}


def points(value: Points | None) -> str:
    return "?" if value is None else f"{value:g}"


def total(student: StudentResult) -> str:
    return f"{points(student.score)} / {points(student.max_score)}"


def item_points(item: ItemResult) -> str:
    if item.max_score:
        share = f"{points(item.score)} / {points(item.max_score)}"
        return f"{share} extra" if item.extra else share
    if item.is_waived:
        return "waived"
    return "required" if item.gate else "advice"


def headline(student: StudentResult) -> str:
    if student.has_error:
        return "The grader failed on this submission. That is not your fault, and it is not a zero."
    if student.score is None:
        why = (
            student.problem
            if student.is_ambiguous or not (student.conflicts or student.is_draft)
            else "This is a draft, and was never handed in."
            if student.is_draft
            else "Your markers have yet to agree."
        )
        return f"{why} No score is given until that is settled."
    cancelled = f" That cancels the {points(student.cancelled_marks)} given by hand too." * bool(
        student.cancelled_marks
    )
    gates = [item for item in student.items if item.closes_gate and item.status == "fail"]
    if gates and any(
        item.status == "skip" for item in student.items if item.blocked_by == gates[-1].id
    ):
        return f"Nothing could be tested, so the score is 0.{cancelled} Start with the first item below."
    if gates:
        names = listing([f'"{item.title}"' for item in gates])
        otherwise = f" Otherwise it would be {points(student.earned)}." if student.earned else ""
        return f"The score is 0 because {names} is required.{otherwise}{cancelled}"
    said = []
    if extra := sum(item.score or 0 for item in student.items if item.extra):
        said.append(f"The score includes {points(extra)} for extra credit.")
    if waiting := sum(
        item.max_score - (item.score or 0) for item in student.items if item.awaits_marking
    ):
        said.append(f"Items worth {points(waiting)} are marked later.")
    if student.late_percent:
        said.append(f"Before the late penalty the score was {points(student.earned or 0)}.")
    faults = max(sum(any(item.is_required for item in same) for same in things_to_fix(student)), 1)
    is_judged = any(
        one.is_manual and (one.score or 0) < one.max_score
        for one in student.items
        if one.is_overridden
    )
    right = "Every test passes." if is_judged else "Everything required is right."
    said.append(right if student.passed else f"{count(faults, 'thing')} to fix.")
    return " ".join(said)


def things_to_fix(student: StudentResult) -> list[list[ItemResult]]:
    """The failed items, with those together that one mistake costs. The first of each has a line, if any has."""
    groups: dict[object, list[ItemResult]] = {}
    for item in student.to_fix:
        mistakes = {one.mistake for one in item.failures if not one.hidden}
        groups.setdefault(mistakes.pop() if len(mistakes) == 1 else item.id, []).append(item)
    return [sorted(same, key=lambda item: not item.places) for same in groups.values()]


def from_instructor(student: StudentResult) -> list[tuple[str, str]]:
    """Comments, overrides and the deadline, each with a label."""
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
    """Each, and whether its points are shown there."""
    firsts = {one.id: one for one in reversed(comments)}
    return [(one, firsts[one.id] is one) for one in comments]


def with_points(comment: Comment, is_counted: bool = True) -> str:
    return comment.text + f" ({comment.points:+g} on {comment.item})" * bool(
        comment.points and is_counted
    )


def place_of(student: StudentResult, comment: Comment) -> str:
    name = f"{comment.file}, line" if len(student.sources) > 1 else "Line"
    return f"{name} {comment.line}" if comment.line else ""


def status_of(item: ItemResult) -> str:
    """A person's mark is no test, to pass or fail."""
    if item.is_manual and not item.closes_gate:
        return "marked" if item.is_overridden else "unmarked"
    return item.status


def by_hand(student: StudentResult) -> list[str]:
    """For the instructor: each thing that a person set, with who and why."""
    said = []
    for item in student.items:
        comments = {
            one.id: with_points(one)
            for one in student.comments
            if one.item == item.id and one.points
        }
        what = ["waived"] * item.is_waived
        if item.is_overridden:
            before = "" if item.is_manual else f", from {points(item.automatic_score)}"
            what.append(f"{points(item.score)} / {points(item.max_score)}{before}")
        if what:
            who = f" ({item.marked_by})" * bool(item.marked_by)
            said.append(
                " ".join(
                    [f"{item.id}: {', '.join(what)}{who}.", *_reasons(item), *comments.values()]
                )
            )
    if student.lateness and student.lateness.is_waived:
        said.append(f"late: waived. {student.lateness.comment}".strip())
    if student.origin.is_draft and not student.is_draft:
        said.append("draft: accepted.")
    if student.cancelled_marks:
        said.append(f"A gate cancels these {points(student.cancelled_marks)}.")
    return said


def waits_for(student: StudentResult) -> str:
    """Why a score is not final, or needs a second look."""
    reasons = {
        "a grader error": student.has_error,
        "an ambiguity": student.is_ambiguous and student.score is None,
        "a draft": student.is_draft,
        "a conflict": bool(student.conflicts),
        "a look at replaced work": bool(student.outdated),
        **{f"a mark for {item.id}": item.awaits_marking for item in student.items},
    }
    return listing([reason for reason, holds in reasons.items() if holds])


def shares_a_report(members: Sequence[StudentResult]) -> bool:
    """Whether one report would be true for each of a group."""
    shown = [(one.score, one.items, one.comment, one.comments, one.late_percent) for one in members]
    return all(one == shown[0] for one in shown)


def _on_deadline(late: Lateness) -> str:
    due = f"{'Your extended deadline' if late.is_extended else 'The deadline'} was {late.due}."
    if not late.days:
        return due
    costs = {0.0: "That costs nothing.", 100.0: "That is past the cut-off."}
    cost = costs.get(late.percent, f"That costs {late.percent:g}% of the maximum.")
    return f"{due} It came in at {late.submitted}, {count(late.days, 'day')} late. {cost} {late.comment}".strip()


def why_unchecked(item: ItemResult) -> str:
    if item.status == "error":
        return f"The grader failed: {item.detail}"
    if item.blocked_by:
        return f'Could not be checked until "{item.blocked_by}" is fixed.'
    return item.detail


def can_be_replayed(failure: Failure) -> bool:
    return failure.example is not None and not (failure.example.is_call or failure.hidden)


def reproduce_command(
    results: Results, student: StudentResult, item: ItemResult, verb: str = "replay"
) -> str:
    """To be run in the folder that holds the student's file. Their copy lacks hidden tests."""
    if item.failures and all(one.hidden for one in item.failures):
        return ""
    verb = verb if any(map(can_be_replayed, item.failures)) else "check"
    name = student.sources[0].name if student.sources else "."
    if results.is_own_check:
        name = student.path
    file = name if name and name.isprintable() else "."
    words = ["grader", verb, results.spec_argument, f"./{file}" if file.startswith("-") else file]
    seed = ["--seed", str(results.seed)] if results.seed else []
    return shlex.join([*words, "--item", item.id, *seed])
