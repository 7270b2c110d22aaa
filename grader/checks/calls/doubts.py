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
    comparison: Comparison,
    values: Sequence[Value],
    own_classes: Collection[str],
    calls: Sequence[ScriptedCall],
) -> Comparison:
    """Leaves a difference from the reference undecided if it lies in what the student designed.

    `values` are the program's and the reference's. A field that holds a position says how the
    object's other fields are to be read, and programs choose that differently: a stack's `top` may
    be an index or a count, and the slots beyond it may hold anything. So such an object's fields
    have one meaning only if the spec gives it, by providing the class or by using them in a call.
    """
    if not comparison.difference:
        return comparison
    objects = (one for value in values for one in value.walk() if one.kind == "object")
    designed = (one for one in objects if one.text in own_classes and _holds_a_position(one))
    code = " ".join(f"{one.setup} {one.call} {one.returns}" for one in calls)
    named = set(re.findall(r"(?:\.|->)\s*(\w+)\b(?!\s*\()", code))
    open_fields = {field.text for one in designed for field in one.items} - named
    if any(open_fields.isdisjoint(place) for place in comparison.places):
        return comparison
    return Comparison(why_undecided=_OWN_FIELDS)


def _holds_a_position(value: Value) -> bool:
    """Says whether a number in an object may be a place in one of its arrays, or just outside it."""
    held = [one for field in value.items for one in field.items]
    lengths = [len(one.items) for one in held if one.kind == "list"]
    numbers = (float(one.text) for one in held if one.kind == "whole")
    return bool(lengths) and any(-1 <= number <= max(lengths) for number in numbers)
