"""Phrases that every kind of report shares."""

import shlex

from grader.judge.results import ItemResult, Points, Results, StudentResult
from grader.text import count, listing

STATUS_WORDS = {"pass": "Passed", "fail": "Failed", "skip": "Not checked", "error": "Grader error"}
STATUS_SIGNS = {"pass": "✓", "fail": "✗", "skip": "○", "error": "!"}


def points(value: Points | None) -> str:
    return "?" if value is None else f"{value:g}"


def item_points(item: ItemResult) -> str:
    if not item.max_score:
        return "required" if item.gate else "advice"
    return f"{points(item.score)} / {points(item.max_score)}" + " extra" * item.extra


def headline(student: StudentResult) -> str:
    if student.has_error:
        return "The grader failed on this submission. That is not your fault, and it is not a zero."
    if student.score is None:
        return f"{student.problem} No score is given until that is settled."
    gates = [item for item in student.items if item.gate and item.status == "fail"]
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
    if student.passed:
        return f"{bonus}Everything required is right."
    return (
        f"{bonus}{count(max(sum(item.is_required for item in student.to_fix), 1), 'thing')} to fix."
    )


def why_unchecked(item: ItemResult) -> str:
    if item.status == "error":
        return f"The grader failed: {item.detail}"
    if item.blocked_by:
        return f'Could not be checked until "{item.blocked_by}" is fixed.'
    return item.detail


def reproduce_command(results: Results, student: StudentResult, item: ItemResult) -> str:
    """To be run in the folder that holds the student's file."""
    verb = "replay" if any(failure.example for failure in item.failures) else "check"
    name = student.sources[0].name if student.sources else "."
    file = name if name.isprintable() else "."
    words = ["grader", verb, results.spec_argument, f"./{file}" if file.startswith("-") else file]
    seed = ["--seed", str(results.seed)] if results.seed else []
    return shlex.join([*words, "--item", item.id, *seed])
