"""Keeps the fields that a student designed from being judged by the reference's."""

import re
from collections.abc import Collection, Sequence

from grader.languages.values import Value
from grader.output.values import Comparison
from grader.spec.tests import ScriptedCall

_OWN_FIELDS = (
    "its object differs from the reference's, but only in fields that the spec does not name, "
    "and that may mean something else in this program"
)


def without_own_fields(
    comparison: Comparison,
    values: Sequence[Value],
    own_classes: Collection[str],
    calls: Sequence[ScriptedCall],
) -> Comparison:
    """Leaves a difference from the reference undecided if it lies in what the student designed.

    `values` are the program's and the reference's. A stack's `top` may be an index or a count, its
    items may lie in either order, and a list's `head` may be a sentinel. No value shows which was
    meant, so a field has one meaning only if the spec provides its class, or uses it in a call.

    The nodes of a list or a tree that a call returns as they are, with no object around them, are
    the answer itself. So they are compared whole.
    """
    if not comparison.difference:
        return comparison
    objects = [one for value in values for one in value.walk() if one.kind == "object"]
    nodes = {one.text for one in objects if _links_to_its_own_kind(one)}
    designed = (one for one in objects if one.text in own_classes and one.text not in nodes)
    code = " ".join(f"{one.setup} {one.call} {one.returns}" for one in calls)
    named = set(re.findall(r"(?:\.|->)\s*(\w+)\b(?!\s*\()", code))
    open_fields = {field.text for one in designed for field in one.items} - named
    if any(open_fields.isdisjoint(place) for place in comparison.places):
        return comparison
    return Comparison(why_undecided=_OWN_FIELDS)


def _links_to_its_own_kind(value: Value) -> bool:
    held = (one for field in value.items for one in field.items)
    return any(one.kind == "object" and one.text == value.text for one in held)
