"""Phrases that every kind of report shares."""

import shlex

from grader.judge.results import ItemResult, Points, Results, StudentResult
from grader.text import count, listing

STATUS_WORDS = {"pass": "Passed", "fail": "Failed", "skip": "Not checked", "error": "Grader error"}
STATUS_SIGNS = {"pass": "✓", "fail": "✗", "skip": "○", "error": "!"}


def points(value: Points | None) -> str:
    return "?" if value is None else f"{value:g}"


def total(student: StudentResult) -> str:
    return f"{points(student.score)} / {points(student.max_score)}"


def item_points(item: ItemResult) -> str:
    if not item.max_score:
        return "waived" if item.is_waived else "required" if item.gate else "advice"
    return f"{points(item.score)} / {points(item.max_score)}" + " extra" * item.extra


def headline(student: StudentResult) -> str:
    if student.has_error:
        return "The grader failed on this submission. That is not your fault, and it is not a zero."
    if student.score is None:
        return f"{student.problem} No score is given until that is settled."
    gates = [item for item in student.items if item.closes_gate and item.status == "fail"]
    if gates and any(
        item.status == "skip" for item in student.items if item.blocked_by == gates[-1].id
    ):
        return "Nothing could be tested, so the score is 0. Start with the first item below."
    if gates:
        names = listing([f'"{item.title}"' for item in gates])
        otherwise = f" Otherwise it would be {points(student.earned)}." if student.earned else ""
        return f"The score is 0 because {names} is required.{otherwise}"
    extra = sum(item.score or 0 for item in student.items if item.extra)
    bonus = f"The score includes {points(extra)} for extra credit. " * bool(extra)
    if waiting := sum(item.max_score for item in student.items if item.awaits_marking):
        bonus += f"Items worth {points(waiting)} are marked later. "
    if student.late_percent:
        bonus += f"Before the late penalty the score was {points(student.earned or 0)}. "
    if student.passed:
        return f"{bonus}Everything required is right."
    return (
        f"{bonus}{count(max(sum(item.is_required for item in student.to_fix), 1), 'thing')} to fix."
    )


def from_instructor(student: StudentResult) -> list[tuple[str, str]]:
    """Comments, overrides and the deadline, each with a label."""
    said = [("Comment", student.comment)] if student.comment else []
    for item in student.items:
        words = ["This requirement is waived."] * item.is_waived
        if item.is_overridden and not item.is_manual:
            words += [
                f"Your instructor changed the score from {points(item.automatic_score)} to {points(item.score)}."
            ]
        said += [(item.id, " ".join([*words, item.comment]).strip())] * bool(words or item.comment)
    if (late := student.lateness) and (late.days or late.is_extended):
        due = f"{'Your extended deadline' if late.is_extended else 'The deadline'} was {late.due}."
        cost = (
            f"That costs {late.percent:g}% of the maximum."
            if late.percent
            else "That costs nothing."
        )
        cost = "That is past the cut-off." if late.percent == 100 else cost
        when = f" It came in at {late.submitted}, {count(late.days, 'day')} late. {cost}"
        said.append(("Deadline", due + when * bool(late.days)))
    return said


def why_unchecked(item: ItemResult) -> str:
    if item.status == "error":
        return f"The grader failed: {item.detail}"
    if item.blocked_by:
        return f'Could not be checked until "{item.blocked_by}" is fixed.'
    return item.detail


def reproduce_command(
    results: Results, student: StudentResult, item: ItemResult, verb: str = "replay"
) -> str:
    """To be run in the folder that holds the student's file."""
    verb = verb if any(failure.example for failure in item.failures) else "check"
    name = (
        student.path
        if results.is_own_check
        else student.sources[0].name
        if student.sources
        else "."
    )
    file = name if name and name.isprintable() else "."
    words = ["grader", verb, results.spec_argument, f"./{file}" if file.startswith("-") else file]
    seed = ["--seed", str(results.seed)] if results.seed else []
    return shlex.join([*words, "--item", item.id, *seed])
