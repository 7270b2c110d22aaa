"""Whose score a regrade changed, and why."""

from collections.abc import Iterator

from grader.results.stored import Results, ScoreChange, StudentResult


def find_changes(before: Results, after: Results) -> tuple[ScoreChange, ...]:
    earlier = {student.id: student for student in before.students}
    changes = []
    for new in after.students:
        old = earlier.pop(new.id, None)
        if old is None:
            changes.append(ScoreChange(new.id, None, new.score, "a new submission"))
        elif old.score != new.score:
            reasons = dict.fromkeys(_reasons(old, new, before.seed != after.seed))
            changes.append(
                ScoreChange(new.id, old.score, new.score, "; ".join(reasons) or "the gates changed")
            )
    changes += [
        ScoreChange(old.id, old.score, None, "no longer in the class") for old in earlier.values()
    ]
    return tuple(changes)


def _reasons(old: StudentResult, new: StudentResult, is_new_seed: bool) -> Iterator[str]:
    rerun = "a new seed" if is_new_seed else "the spec or the grader changed"
    if old.sources != new.sources:
        rerun = "the submission changed"
    earlier = {item.id: item for item in old.items}
    for item in new.items:
        was = earlier.pop(item.id, None)
        if was is None:
            yield f"{item.id} is a new item"
        elif was.is_waived != item.is_waived:
            yield f"{item.id} is {'waived' if item.is_waived else 'no longer waived'}"
        elif (was.score, was.status) == (item.score, item.status):
            continue
        elif item.is_overridden or was.is_overridden:
            yield f"{item.id}: {'an override' if item.is_overridden else 'its override was removed'}"
        elif item.findings and was.findings and old.sources == new.sources:
            yield f"{item.id}: from {was.status} to {item.status} (a question on its words)"
        elif was.max_score != item.max_score:
            yield f"{item.id} is now worth {item.max_score}"
        else:
            yield f"{item.id}: from {was.status} to {item.status} ({rerun})"
    yield from (f"{name} was dropped" for name in earlier)
    for text, before, after in (
        ("marks conflict", old.conflicts, new.conflicts),
        ("it is a draft", old.is_draft, new.is_draft),
    ):
        if bool(before) != bool(after):
            yield text if after else f"settled: {text}"
    if old.late_percent != new.late_percent:
        yield f"the late penalty went from {old.late_percent:g}% to {new.late_percent:g}%"
