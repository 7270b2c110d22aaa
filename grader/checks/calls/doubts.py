"""Differences from an expected value that may be no mistake, by what the spec's other calls show."""

import re
from collections.abc import Collection, Sequence

from grader.checks.calls.driver import CallCase
from grader.checks.calls.played import PlayedCalls
from grader.languages.values import Value
from grader.output.values import Comparison, has_ordinary_number
from grader.spec.tests import ScriptedCall

_OWN_FIELDS = (
    "its object differs from the reference's, but only in fields that the spec does not name, "
    "and that may mean something else in this program"
)


def gives_ordinary_numbers(calls: PlayedCalls, case: CallCase) -> bool:
    """Says whether the function is also tested on results beside which a tiny one is a rounded 0."""
    function = case.call.call.partition("(")[0]
    others = (one for one, _ in calls.played if one.call.call.partition("(")[0] == function)
    return any(due and has_ordinary_number(due) for due in map(calls.due, others))


def without_own_fields(
    comparison: Comparison, due: Value, own_classes: Collection[str], calls: Sequence[ScriptedCall]
) -> Comparison:
    """Leaves a difference from the reference undecided if it lies in what the student designed.

    A stack's `top` may be an index or a count. A field has one meaning only if the spec gives it
    one, by providing the class or by using the field in a call. The fields of a point or of a
    list's node leave no such choice, so this is only for objects that keep items in an array.
    """
    is_own = any(_is_collection(one) and one.text in own_classes for one in due.walk())
    if not (comparison.difference and is_own):
        return comparison
    code = " ".join(f"{one.setup} {one.call} {one.returns}" for one in calls)
    named = set(re.findall(r"(?:\.|->)\s*(\w+)\b(?!\s*\()", code))
    if any(all(step.isdecimal() or step in named for step in one) for one in comparison.places):
        return comparison
    return Comparison(why_undecided=_OWN_FIELDS)


def _is_collection(value: Value) -> bool:
    """Says whether a value is an object with both an array and a number, as a stack or a queue is."""
    if value.kind != "object":
        return False
    kinds = {held.kind for field in value.items for held in field.items}
    return {"list", "whole"} <= kinds
