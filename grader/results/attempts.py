"""Chooses each student's best attempt, where the spec grades several."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from grader.results.stored import StudentResult
from grader.results.total import totalled


def best_of_each(attempts: Sequence[StudentResult]) -> tuple[StudentResult, ...]:
    """Returns each student's best attempt.

    It goes by the grader's own score, so that marking cannot change which attempt is being
    marked.
    """
    by_student: dict[str, list[StudentResult]] = {}
    for one in attempts:
        by_student.setdefault(one.id, []).append(one)
    return tuple(_best(own) if own[1:] else own[0] for own in by_student.values())


def _best(attempts: Sequence[StudentResult]) -> StudentResult:
    best = max(attempts, key=_at_most)
    if not any(item.questions for item in best.items):
        return best
    others = max(_at_most(one) for one in attempts if one is not best)
    return replace(best, other_attempt=min(others, best.max_score))


def _at_most(attempt: StudentResult) -> float:
    """Returns what an attempt scores if all that is undecided goes its way."""
    from grader.results.marks import without_scores

    attempt = without_scores(attempt)
    items = (
        replace(item, status="pass", score=item.max_score) if item.awaits_decision else item
        for item in attempt.items
    )
    score = totalled(replace(attempt, items=tuple(items))).score
    return math.inf if score is None else score  # It might be the best, so it is waited for.
