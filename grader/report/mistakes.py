"""Tells which of a student's failures come from one mistake, as far as that is known."""

import re
from collections import Counter
from typing import NamedTuple

from grader.results.findings import EDIT, MESSAGE, Failure, Question
from grader.results.stored import ItemResult, StudentResult

SYMPTOMS = ("line-extra", "line-missing", "text-missing", "lines-reordered", "lines-shifted")
"""Causes that say what is wrong with the output, and little of why."""


class Mistake(NamedTuple):
    """Failures that count as one, and the items that they cost."""

    items: list[ItemResult]
    failures: list[Failure]

    @property
    def is_located(self) -> bool:
        return self.failures[0].faulty_line is not None

    @property
    def may_hide_more(self) -> bool:
        """Says whether its line is known, but no change there is proved to be all that it needs."""
        places = self.failures[0].places
        is_proved = any(one.kind.startswith(EDIT) for one in places)
        return self.is_located and not (is_proved and all(map(_hints_of, self.items[1:])))

    @property
    def subject(self) -> str | None:
        """Returns what its tests try: a function, a file or a whole program.

        Failures with one subject may come from one mistake. There is none where the item stands
        for one rule of the assignment, and not for some listed tests.
        """
        first = self.failures[0]
        if example := first.example:
            if example.is_call:
                return _function_in(example.setup.rpartition("\n")[2])
            return example.program if example.caption.startswith("Test: ") else None
        if not is_of_suite(self.items[0], first):
            return None
        return _function_in(first.comparison.call if first.comparison else "") or first.file


def things_to_fix(student: StudentResult) -> list[list[ItemResult]]:
    """Returns the failed items, grouped by the mistake that costs them.

    The first of a group has a line, and then a walkthrough, if any has.
    """
    groups: list[list[ItemResult]] = []
    group_of: dict[object, list[ItemResult]] = {}
    for item in student.to_fix:
        keys = _keys_of_item(item)
        group = next((group_of[key] for key in keys if key in group_of), None)
        if group is None:
            groups.append(group := [])
        group.append(item)
        for key in keys:
            group_of.setdefault(key, group)
    return [sorted(same, key=_what_it_lacks) for same in groups]


def mistakes_in(same: list[ItemResult]) -> list[Mistake]:
    """Divides one thing to fix by its faulty lines, and by the tests of a suite.

    An item's other failures count as one: rows, columns and diagonals can all fail for one reason.
    """
    item = same[0]
    shown = [one for one in item.failures if one.example or not one.hidden]
    groups: dict[object, list[Failure]] = {}
    for failure in shown or item.failures[:1]:
        is_apart = failure.faulty_line or is_of_suite(item, failure)
        groups.setdefault(failure.mistake if is_apart else None, []).append(failure)
    return [Mistake(same, failures) for failures in groups.values()]


def distinct_mistakes(things: list[list[ItemResult]]) -> list[Mistake]:
    """Returns the mistakes in all the things to fix. A faulty line that several share is one."""
    found: dict[object, Mistake] = {}
    for number, mistake in enumerate(one for same in things for one in mistakes_in(same)):
        key = mistake.failures[0].faulty_line or number
        if earlier := found.get(key):
            found[key] = earlier._replace(items=earlier.items + mistake.items)
        else:
            found[key] = mistake
    return list(found.values())


def may_be_fewer(mistakes: list[Mistake]) -> bool:
    """Says whether some of these may be one mistake, which nothing has shown."""
    subjects = Counter(one.subject for one in mistakes)
    return any(subjects[one.subject] > 1 for one in mistakes if _is_unexplained(one))


def has_same_mistake(item: ItemResult, first: ItemResult) -> bool:
    """Says whether an item is known to share the mistake of its group's first, and not only a line.

    One line can hold two mistakes, and two can end in one crash.
    """
    if _hints_of(item) or _hints_of(first):
        return _hints_of(item) == _hints_of(first)
    causes, first_causes = (
        {one.cause.id for one in some.failures if one.cause and not one.hidden}
        for some in (item, first)
    )
    return any(not one.startswith("crash-") for one in causes & first_causes - {*SYMPTOMS})


def shown_together(
    things: list[list[ItemResult]],
) -> list[tuple[list[ItemResult], list[ItemResult]]]:
    """Returns the things to tell in full, each with the items that only repeat its first place.

    Nothing has shown that those come from its mistake.
    """
    groups: dict[object, tuple[list[ItemResult], list[ItemResult]]] = {}
    for number, same in enumerate(things):
        key = _likely_place(same[0]) or number
        if key in groups:
            groups[key][1].extend(same)
        else:
            groups[key] = same, []
    return list(groups.values())


def _likely_place(item: ItemResult) -> tuple[str, int] | None:
    """Returns the first place of an item whose one failure is a listed test, with no known mistake."""
    if len(item.failures) != 1 or item.parts or item.awaits_decision:
        return None
    [failure] = item.failures
    is_listed = Mistake([item], [failure]).subject is not None and failure.example
    if not is_listed or failure.faulty_line or not failure.places:
        return None
    return failure.places[0].file, failure.places[0].line


def _hints_of(item: ItemResult) -> set[tuple[str, int, str]]:
    places = (place for one in item.failures[:1] for place in one.places)
    return {(one.file, one.line, one.kind) for one in places if one.kind.startswith(EDIT)}


def error_of_its_own(item: ItemResult, first: ItemResult) -> Failure | None:
    """Returns the error, such as an overrun, that an item adds to what the first of its group shows."""
    shown = {(one.file, one.line, one.cause) for one in first.failures}
    errors = (one for one in item.failures if one.line)
    return next((one for one in errors if (one.file, one.line, one.cause) not in shown), None)


def how_it_is_alike(first: ItemResult) -> str:
    """Says what other items share with the first of their group, if no mistake is known."""
    is_located = any(one.faulty_line for one in first.failures)
    return "goes wrong at the same line" if is_located else "fails in the same way"


def is_of_suite(item: ItemResult, failure: Failure) -> bool:
    """Says whether a failure is one of a suite's tests. Only a suite's failed item has a detail."""
    return bool(item.detail) and item.status == "fail" and failure.example is None


def _what_it_lacks(item: ItemResult) -> tuple[bool, bool]:
    return not item.places, not any(one.walkthrough for one in item.failures)


def _is_unexplained(mistake: Mistake) -> bool:
    return mistake.subject is not None and not mistake.is_located


def _keys_of_item(item: ItemResult) -> list[object]:
    """Returns keys of which any one, if another item has it too, shows that they share a mistake."""
    if item.failures and all(one.question and not one.question.outcome for one in item.failures):
        return [Question]  # To print the expected words mends all of these.
    shown = [one for one in item.failures if not one.hidden]
    if len({_key_of(one) for one in shown}) != 1:
        return []
    # An overrun's first place is its own line, and the hint that mends other items comes after it.
    hints = [(one.file, one.line) for one in shown[0].places if one.kind.startswith(EDIT)]
    return [_key_of(shown[0]), *hints[:1]]


def _key_of(failure: Failure) -> object:
    """Returns `Failure.mistake`, or else a key that one cause on one line shares."""
    cause, places = failure.cause, failure.shown_places
    if failure.faulty_line or not (cause and places):
        return failure.mistake
    if cause.id in SYMPTOMS or cause.id.startswith(MESSAGE):
        return failure.mistake
    return cause.id, places[0].file, places[0].line


def _function_in(code: str) -> str:
    """Returns the names that some code calls."""
    return " ".join(re.findall(r"(\w+)\s*\(", code))
