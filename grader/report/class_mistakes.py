"""Groups a class by mistake, across items, under what there is to teach."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.report.mistakes import SYMPTOMS, Mistake, distinct_mistakes, is_of_suite, things_to_fix
from grader.report.places import code_at
from grader.report.topics import EDIT_TOPICS, topic_of_cause
from grader.results.findings import EDIT, Failure, Place
from grader.results.stored import StudentResult
from grader.text import some_of


class ClassMistake(NamedTuple):
    topic: str
    """What to teach: a skill, or else the title of the item."""
    text: str
    item: str
    """The items that it costs, in words."""
    students: list[StudentResult]
    example: Failure
    line: tuple[Place, str] | None
    """The example's first place, with its code."""


class _Occurrence(NamedTuple):
    """One student's mistake."""

    key: object
    """The same for like mistakes."""
    topic: str
    text: str
    mistake: Mistake
    student: StudentResult


def class_mistakes(students: Sequence[StudentResult]) -> list[ClassMistake]:
    """Returns the class's mistakes, commonest first.

    Where a student's failures may all be one mistake, only the commonest of them counts.
    """
    choices = [some for student in students for some in _choices(student)]
    totals = Counter(key for some in choices for key in {one.key for one in some})
    groups: dict[object, dict[str, _Occurrence]] = defaultdict(dict)
    for some in choices:
        seen = max(some, key=lambda one: totals[one.key])
        groups[seen.key].setdefault(seen.student.id, seen)
    mistakes = (_summed_up(list(found.values())) for found in groups.values())
    return sorted(mistakes, key=lambda mistake: -len(mistake.students))


def _choices(student: StudentResult) -> Iterator[list[_Occurrence]]:
    """Yields, for each mistake that a student is known to have made, the ways in which it shows."""
    unexplained: dict[str, list[_Occurrence]] = defaultdict(list)
    failed = [same for same in things_to_fix(student) if same[0].status != "skip"]
    for mistake in distinct_mistakes(failed):
        seen = _occurrence(mistake, student)
        if mistake.is_located or mistake.subject is None:
            yield [seen]
        else:
            unexplained[mistake.subject].append(seen)
    yield from unexplained.values()


def _occurrence(mistake: Mistake, student: StudentResult) -> _Occurrence:
    """Describes a mistake by its causes, by the kind of edit that mends it, or by its effect."""
    item, first = mistake.items[0], mistake.failures[0]
    is_listed = mistake.subject is not None
    own_topic = (
        f"Working through a test by hand: {item.title}" if is_listed else f'The rule "{item.title}"'
    )
    if first.hidden and not first.example:
        return _Occurrence(item.id, own_topic, "Fails only hidden tests.", mistake, student)
    where = item.id if mistake.subject is None else mistake.subject
    edits = (one.kind.removeprefix(EDIT) for one in first.places if one.kind.startswith(EDIT))
    edit_topic = EDIT_TOPICS.get(next(edits, ""))
    causes = {one.cause.id: one.cause.text for one in mistake.failures if one.cause}
    if named := {name: text for name, text in causes.items() if name not in SYMPTOMS}:
        key, text = frozenset(named), " ".join(named.values())
        if any(one.kind == "cause" for one in first.places):
            # The text of such a cause is itself a lesson.
            return _Occurrence(key, text, first.summary, mistake, student)
        topic = topic_of_cause(next(iter(named))) or own_topic
        return _Occurrence(key, topic, text, mistake, student)
    if edit_topic:
        return _Occurrence((where, edit_topic), edit_topic, first.summary, mistake, student)
    if causes:
        text = " ".join(causes.values())
        return _Occurrence((where, frozenset(causes)), own_topic, text, mistake, student)
    effect = first.summary.partition(" fails: ")[0] if is_of_suite(item, first) else first.summary
    return _Occurrence((item.id, effect), own_topic, first.summary, mistake, student)


def _summed_up(found: Sequence[_Occurrence]) -> ClassMistake:
    texts = Counter(one.text for one in found)
    most = max(texts.values())
    commonest = (one for one in found if texts[one.text] == most)
    shown = min(commonest, key=lambda one: one.mistake.failures[0].length)
    items = dict.fromkeys(item.id for one in found for item in one.mistake.items)
    example = shown.mistake.failures[0]
    return ClassMistake(
        shown.topic,
        shown.text if len(texts) == 1 else f"Mistakes like this one: {shown.text}",
        some_of(list(items)),
        [one.student for one in found],
        example,
        _faulty_code(example, shown.student),
    )


def _faulty_code(failure: Failure, student: StudentResult) -> tuple[Place, str] | None:
    if failure.faulty_line is None:
        return None
    place = failure.shown_places[0]
    code = code_at(place, student)
    return (place, code) if code else None
