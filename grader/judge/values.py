"""Compares a value that a call gave with the one that was due."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from grader.languages.values import Value
from grader.spec.tests import Compare

_NUMBERS = {"whole", "real", "single", "truth"}
# Adding the same numbers in another order changes the last digits, and is no mistake.
_ROUNDING = {"real": 1e-9, "single": 1e-5}
_MOST_PAIRED = 300


@dataclass(frozen=True)
class ValueComparer:
    how: Compare
    numbers_are_truths: bool = False
    """Any number but 0 is true, and a character is its code."""

    def is_same(self, actual: Value, due: Value, any_order: bool = False) -> bool:
        """`any_order` is for a list's own items, and not for the lists within it."""
        kinds = {actual.kind, due.kind}
        if kinds <= {"text", "character"} or kinds == {"other"}:
            return actual.text == due.text
        if kinds <= _NUMBERS or (self.numbers_are_truths and kinds <= {*_NUMBERS, "character"}):
            return self._is_same_number(actual, due)
        if kinds <= {"null", "nothing"}:
            return True
        if (actual.kind, due.kind) == ("text", "braces") and self.numbers_are_truths:
            actual = Value("list", items=tuple(Value("character", one) for one in actual.text))
        is_container = actual.kind in ("list", "tuple", "set", "map", "object")
        return (
            is_container
            and due.kind in (actual.kind, "braces")
            and self._has_same_items(actual, due, any_order)
        )

    def _is_same_number(self, actual: Value, due: Value) -> bool:
        ours, theirs = (
            str(ord(one.text[:1] or "\0")) if one.kind == "character" else one.text
            for one in (actual, due)
        )
        if due.kind == "truth" and self.numbers_are_truths:
            return (ours != "0") == (theirs != "0")
        if not (rounding := max(_ROUNDING.get(one.kind, 0) for one in (actual, due))):
            return ours == theirs
        a, b = float(ours), float(theirs)
        if not (math.isfinite(a) and math.isfinite(b)):
            return repr(a) == repr(b)
        allowed = max(self.how.tolerance, abs(b) * self.how.relative_tolerance)
        return abs(a - b) <= allowed + rounding * max(abs(b), 0.001)

    def _has_same_items(self, actual: Value, due: Value, any_order: bool) -> bool:
        ours, theirs = actual.items, due.items
        if actual.kind == "object":
            if actual.text and due.text and actual.text != due.text:
                return False
            ours, theirs = _lined_up(ours, theirs, is_literal=due.kind == "braces")
        if len(ours) != len(theirs):
            return False
        if actual.kind in ("set", "map") or (any_order and actual.kind != "object"):
            return self._pair_off(ours, theirs)
        return all(map(self.is_same, ours, theirs))

    def _pair_off(self, ours: Sequence[Value], theirs: Sequence[Value]) -> bool:
        if all(map(self.is_same, sorted(ours), sorted(theirs))):
            return True
        left = list(ours)
        for due in theirs if len(theirs) <= _MOST_PAIRED else ():
            if (
                at := next((at for at, one in enumerate(left) if self.is_same(one, due)), None)
            ) is None:
                return False
            del left[at]
        return not left


def _lined_up(
    fields: Sequence[Value], due: Sequence[Value], is_literal: bool
) -> tuple[tuple[Value, ...], tuple[Value, ...]]:
    """The values of an object's fields and those due: by name where that can be, or else in order."""
    named = {one.text: one.items[0] for one in fields if one.kind == "field"}
    wanted = [one.text for one in due if one.kind == "field"]
    is_by_name = wanted and len(wanted) == len(due) and (is_literal or {*wanted} == named.keys())
    ours = [named.get(name, Value("opaque")) for name in wanted] if is_by_name else named.values()
    return tuple(ours), tuple(one.items[0] if one.kind == "field" else one for one in due)
