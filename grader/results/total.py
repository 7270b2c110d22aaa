"""A student's score, from their items, the gates and the deadline."""

from msgspec.structs import replace

from grader.results.stored import Points, StudentResult

_HUNDREDTH = 0.01


def tidy(points: float) -> Points:
    rounded = round(points, 4)
    return int(rounded) if rounded == int(rounded) else rounded


def totalled(student: StudentResult) -> StudentResult:
    # A gate that was only blocked opens with the item that blocked it.
    settled = {item.id for item in student.items if item.is_overridden or item.is_waived}
    items = tuple(
        replace(i, is_waived=True) if i.gate and i.blocked_by in settled else i
        for i in student.items
    )
    # With `out_of`, the items need not add up to the maximum. A smaller gap is from rounding.
    unlisted = student.max_score - sum(item.max_score for item in items if not item.extra)
    earned, percent = tidy(sum(item.score or 0 for item in items)), student.late_percent
    if abs(unlisted) >= _HUNDREDTH or all(item.score == item.max_score for item in items):
        earned = tidy(max(earned + unlisted, 0))
    score: Points | None = tidy(max(earned - student.max_score * percent / 100, 0))
    if percent == 100 or any(item.closes_gate for item in items):
        score = 0
    is_open = student.is_ambiguous and not all(i.is_overridden for i in items if i.max_score)
    if is_open or student.has_error or student.is_draft or student.conflicts:
        score = None
    return replace(
        student, items=items, score=score, earned=earned if score not in (None, earned) else None
    )
