"""Phrases that every kind of report shares."""

import shlex

from grader.report.mistakes import distinct_mistakes, may_be_fewer, mistakes_in, things_to_fix
from grader.results.findings import Failure
from grader.results.stored import ItemResult, Points, Results, StudentResult
from grader.text import count, listing

STATUS_WORDS = {
    "pass": "Passed",
    "fail": "Failed",
    "skip": "Not checked",
    "undecided": "Cannot tell",
    "error": "Grader error",
    "marked": "Marked",
    "unmarked": "To be marked",
}
STATUS_SIGNS = {
    "pass": "✓",
    "fail": "✗",
    "skip": "○",
    "undecided": "?",
    "error": "!",
    "marked": "✎",
    "unmarked": "○",
}


OPEN_QUESTION = (
    "The grader cannot tell whether these words mean the same as those expected. "
    "Print the expected words to earn the item; otherwise it is for your instructor to decide."
)


def points(value: Points | None) -> str:
    return "?" if value is None else f"{value:g}"


def total(student: StudentResult) -> str:
    return f"{points(student.score)} / {points(student.max_score)}"


def item_points(item: ItemResult) -> str:
    if item.max_score:
        # An item that hidden tests decide later has not been lost.
        score = None if item.awaits_marking and not item.score else item.score
        share = f"{points(score)} / {points(item.max_score)}"
        return f"{share} extra" if item.extra else share
    if item.is_waived:
        return "waived"
    return "required" if item.gate else "advice"


def headline(student: StudentResult) -> str:
    if student.has_error:
        return "The grader failed on this submission. That is not your fault, and it is not a zero."
    if student.score is None:
        return f"{_why_no_score(student)} No score is given until that is settled."
    cancelled = ""
    if student.cancelled_marks:
        cancelled = f" That cancels the {points(student.cancelled_marks)} given by hand too."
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
    if undecided := [item for item in student.items if item.awaits_decision]:
        names = listing([f'"{item.id}"' for item in undecided])
        said.append(
            f"The grader cannot tell whether {names} {'is' if len(undecided) == 1 else 'are'} right, so those points are not earned yet."
        )
    faults = [same for same in things_to_fix(student) if any(item.is_required for item in same)]
    if undecided and not faults:
        return " ".join(said)
    said.append(_all_right(student) if student.passed else _how_much_to_fix(faults))
    return " ".join(said)


def _all_right(student: StudentResult) -> str:
    """Returns what can be said of work that has failed no required item."""
    if any(one.awaits_marking for one in student.items):
        if not any(one.is_required for one in student.items):
            return "Nothing here shows yet whether the program is right."
        return "Every required item that is marked so far passes."
    is_judged = any(
        one.is_manual and (one.score or 0) < one.max_score
        for one in student.items
        if one.is_overridden
    )
    if is_judged and all(one.is_manual for one in student.items):
        return "It was marked by hand."
    return "Every test passes." if is_judged else "Everything required is right."


def _why_no_score(student: StudentResult) -> str:
    if student.is_ambiguous or not (student.conflicts or student.is_draft):
        return student.problem
    if student.is_draft:
        return "This is a draft, and was never handed in."
    return "Your markers have yet to agree."


def _how_much_to_fix(things: list[list[ItemResult]]) -> str:
    """Counts the mistakes, and claims no number of them that is only a number of tests."""
    mistakes = distinct_mistakes(things)
    number = max(len(mistakes) + sum(not same[0].failures for same in things), 1)
    if may_be_fewer(mistakes):
        number = sum(max(len(mistakes_in([item])), 1) for same in things for item in same)
        return (
            f"{count(number, 'failure')}. One mistake can cause several, so start with the first."
        )
    at_least = "At least " if any(one.may_hide_more for one in mistakes) else ""
    return f"{at_least}{count(number, 'thing')} to fix."


def status_of(item: ItemResult) -> str:
    """Returns the word for an item's status. A person's mark neither passes nor fails."""
    if item.is_manual and not item.closes_gate:
        return "marked" if item.is_overridden else "unmarked"
    return "undecided" if item.status == "skip" and item.is_undecided else item.status


def is_open(item: ItemResult, failure: Failure) -> bool:
    """Says whether a failure is so far only a question, on which the item's points depend."""
    question = failure.question
    return item.awaits_decision and question is not None and not question.outcome


def why_unchecked(item: ItemResult) -> str:
    if item.status == "error":
        return f"The grader failed: {item.detail}"
    if item.blocked_by:
        return f'Could not be checked until "{item.blocked_by}" is fixed.'
    if any(is_open(item, failure) for failure in item.failures):
        return "Its words are not those expected, and may or may not mean the same."
    return item.detail


def can_be_replayed(failure: Failure) -> bool:
    return failure.example is not None and not (failure.example.is_call or failure.hidden)


def reproduce_command(
    results: Results, student: StudentResult, item: ItemResult, verb: str = "replay"
) -> str:
    """Returns a command that shows the failure, to be run in the folder of the student's file.

    There is none for hidden tests, which their copy lacks.
    """
    if item.failures and all(one.hidden for one in item.failures):
        return ""
    verb = verb if any(map(can_be_replayed, item.failures)) else "check"
    name = student.sources[0].name if student.sources else "."
    if any(one.example and one.example.program for one in item.failures):
        name = "."
    if results.is_own_check:
        name = student.path
    file = name if name and name.isprintable() else "."
    words = ["grader", verb, results.spec_argument, f"./{file}" if file.startswith("-") else file]
    seed = ["--seed", str(results.seed)] if results.seed else []
    return shlex.join([*words, "--item", item.id, *seed])
