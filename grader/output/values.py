"""Compares a value that a call gave with the one that was due: the same, wrong, or cannot tell.

A linked list is as deep as it is long, so nothing here recurses. The comparing of two containers
is a generator, which yields each pair of items and is sent what came of them.
"""

import itertools
from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from grader.languages.values import NO_VALUE, UNKNOWN, Value
from grader.output.compare import exact_arithmetic
from grader.output.tables import rows_of, series_as
from grader.spec.tests import Compare

_NUMBERS = {"whole", "real", "single", "truth"}
_CONTAINERS = ("list", "tuple", "set", "map", "object", "table")
# Adding the same numbers in another order changes the last digits, and is no mistake.
_ROUNDING = {"real": Decimal("1e-9"), "single": Decimal("1e-5")}
_NEAR_ZERO = Decimal("0.001")
_PLAINLY_ALIKE = Decimal("1e-4")
_MAY_BE_ZERO = "the expected number is so small that it may be a rounded 0, and the two differ"
_PARTS_SORTED_BY = 30
_RECORDED_CUT = Value("other", "...")
"""Earlier releases recorded this both for a cycle and for all that lay too deep."""
_OTHER_CLASS = "its object is of another class than the expected one"
_OTHER_FIELDS = "its object has other fields than the expected one"

Place = frozenset[str]
"""The names of the fields, and the indexes of the lists, on the way to a part of a value."""


class ValueDifference(NamedTuple):
    actual: Value
    due: Value
    depth: int = 0
    """How many objects it is inside."""


class Comparison(NamedTuple):
    difference: ValueDifference | None = None
    """The first that is certain."""
    places: frozenset[Place] = frozenset()
    """Of all those that are certain."""
    why_undecided: str = ""
    """Why some part cannot be compared."""

    @property
    def is_same(self) -> bool:
        return self.difference is None and not self.why_undecided


_SAME = Comparison()
_Steps = Generator[tuple[Value, Value], Comparison, Comparison]


@dataclass(frozen=True)
class ValueComparer:
    how: Compare
    numbers_are_truths: bool = False
    """Any number but 0 is true, and a character is its code."""
    defined: Collection[str] = ()
    """The names that the program defines. It may have another name for any other class."""
    is_due_exact: bool = False
    """It was written out, so a tiny real such as 1.6e-19 is meant, and is no rounded 0."""
    doubts_tiny: bool = False
    """Two tiny reals that differ are undecided, where else they would both count as a rounded 0."""

    def compare(self, actual: Value, due: Value, any_order: bool = False) -> Comparison:
        """Compares two values. `any_order` is for a list's own items, not for lists within it."""
        if (result := self._compare_atoms(actual, due)) is not None:
            return result
        # The pair is kept with its result, so that no other can be given its ids.
        known: dict[tuple[int, int], tuple[Comparison, Value, Value]] = {}
        stack = [(self._compare_containers(actual, due, any_order), actual, due)]
        while True:
            steps = stack[-1][0]
            try:
                ours, theirs = next(steps) if result is None else steps.send(result)
            except StopIteration as stop:
                finished: Comparison = stop.value
                _, ours, theirs = stack.pop()
                if not stack:
                    return finished
                result, known[id(ours), id(theirs)] = finished, (finished, ours, theirs)
                continue
            if (id(ours), id(theirs)) in known:
                result = known[id(ours), id(theirs)][0]
            elif (result := self._compare_atoms(ours, theirs)) is None:
                stack.append((self._compare_containers(ours, theirs, False), ours, theirs))

    def _compare_atoms(self, actual: Value, due: Value) -> Comparison | None:
        """Compares two values at once, or returns None if their items must be compared."""
        kinds = {actual.kind, due.kind}
        if due.kind in UNKNOWN:
            return Comparison(
                why_undecided=f"the expected value holds {due.text}, which cannot be compared"
            )
        if actual.kind == "unread" and due.kind not in NO_VALUE:
            return Comparison(
                why_undecided=f"its value holds {actual.text}, which cannot be compared"
            )
        if due == _RECORDED_CUT:
            cut = Comparison(why_undecided="only a part of the expected value was recorded")
            return _SAME if actual.kind == "cycle" else cut
        if (actual.kind, due.kind) == ("object", "other"):
            return Comparison(why_undecided=_OTHER_CLASS)
        if actual.kind in _CONTAINERS and due.kind in (actual.kind, "braces"):
            return None
        if (actual.kind, actual.text) == ("table", "Series") and due.kind in ("list", "map"):
            return None
        if (actual.kind, due.kind) == ("text", "braces") and self.numbers_are_truths:
            return None
        if kinds <= {"text", "character"} or kinds in ({"other"}, {"cycle"}):
            is_same = actual.text == due.text
        elif kinds <= _NUMBERS or (self.numbers_are_truths and kinds <= {*_NUMBERS, "character"}):
            is_same = self._is_same_number(actual, due, _NEAR_ZERO)
            if is_same and self.doubts_tiny and not self._is_same_number(actual, due, None):
                return Comparison(why_undecided=_MAY_BE_ZERO)
        else:
            is_same = kinds <= {*NO_VALUE}
        return _SAME if is_same else _wrong(actual, due)

    def _is_same_number(self, actual: Value, due: Value, near_zero: Decimal | None) -> bool:
        """Compares two numbers. Without `near_zero`, only 0 itself is taken for 0."""
        ours, theirs = (
            str(ord(one.text[:1] or "\0")) if one.kind == "character" else one.text
            for one in (actual, due)
        )
        if due.kind == "truth" and self.numbers_are_truths:
            return (ours != "0") == (theirs != "0")
        rounding = max(_ROUNDING.get(one.kind, Decimal(0)) for one in (actual, due))
        if ours == theirs or not rounding:
            return ours == theirs
        with exact_arithmetic(ours, theirs) as context:
            a, b = context.create_decimal(ours), context.create_decimal(theirs)
            if not (a.is_finite() and b.is_finite()):
                return a == b or (a.is_nan() and b.is_nan())
            share = abs(b) * Decimal(self.how.relative_tolerance)
            allowed = max(Decimal(self.how.tolerance), share)
            if near_zero is None:
                return not b or abs(a - b) <= allowed + _PLAINLY_ALIKE * abs(b)
            size = abs(b) if b and self.is_due_exact else max(abs(b), near_zero)
            return abs(a - b) <= allowed + rounding * size

    def _compare_containers(self, actual: Value, due: Value, any_order: bool) -> _Steps:
        if actual.kind == "object":
            return (yield from self._compare_objects(actual, due))
        if actual.kind == "table":
            if actual.text != due.text and due.kind == "table":
                return _wrong(actual, due)
            if due.kind != "table":
                actual = series_as(due.kind, actual)
            elif any_order:
                actual, due = rows_of(actual), rows_of(due)
        ours = actual.items
        if actual.kind == "text":
            ours = tuple(Value("character", one) for one in actual.text)
        if len(ours) != len(due.items):
            return _wrong(actual, due)
        if actual.kind in ("set", "map") or any_order:
            return (yield from _pair_off(ours, due.items)) or _wrong(actual, due)
        results = []
        for at, pair in enumerate(zip(ours, due.items, strict=True)):
            if not (result := (yield pair)).is_same:
                results.append(_within(str(at), result, is_field=False))
        return _joined(results)

    def _compare_objects(self, actual: Value, due: Value) -> _Steps:
        is_other_class = actual.text and due.text and actual.text != due.text
        if is_other_class and due.text in self.defined:
            return _wrong(actual, due)
        if due.items and not actual.items:
            return _wrong(actual, due)
        if due.kind == "braces" and not (due.items and _are_fields(due.items)):
            return (yield from _compare_with_unnamed(actual, due))
        result = yield from _compare_fields(actual, due)
        if is_other_class and result.is_same:
            return Comparison(why_undecided=_OTHER_CLASS)
        return result


def _compare_fields(actual: Value, due: Value) -> _Steps:
    """Compares fields by name. Those that the program named itself are tried in order."""
    ours, theirs = _fields(actual), _fields(due)
    if due.kind == "braces" and not theirs.keys() <= ours.keys():
        return _wrong(actual, due)
    results = []
    for name in (name for name in theirs if name in ours):
        results.append(_within(name, (yield ours[name], theirs[name])))
    spare = [one for name, one in ours.items() if name not in theirs]
    lacking = [one for name, one in theirs.items() if name not in ours]
    if len(spare) < len(lacking) or (spare and not theirs):
        results.append(Comparison(why_undecided=_OTHER_FIELDS))
    for pair in zip(spare, lacking, strict=False):
        if not (yield pair).is_same:
            results.append(Comparison(why_undecided=_OTHER_FIELDS))
    return _joined(results)


def _compare_with_unnamed(actual: Value, due: Value) -> _Steps:
    """Compares with a literal such as `{1, NULL}`, which cannot know a student's order of fields."""
    ours = _fields(actual)
    theirs = [one.items[0] if one.kind == "field" else one for one in due.items]
    in_order = _wrong(actual, due)
    if len(ours) == len(theirs):
        results = []
        for (name, field), one in zip(ours.items(), theirs, strict=True):
            results.append(_within(name, (yield field, one)))
        in_order = _joined(results)
    if in_order.difference and theirs and (yield from _pair_off([*ours.values()], theirs)):
        return Comparison(why_undecided="it has the expected values, but in other fields")
    return in_order


def _pair_off(
    ours: Sequence[Value], theirs: Sequence[Value]
) -> Generator[tuple[Value, Value], Comparison, Comparison | None]:
    """Finds each of `theirs` a partner of its own, in any order. None if one has none."""
    # Sorted alike, a right value has each partner at the end of those that are left.
    left, results = sorted(ours, key=_order)[::-1], []
    for due in sorted(theirs, key=_order):
        partner = None
        for at in reversed(range(len(left))):
            result = yield left[at], due
            if result.is_same or (partner is None and result.difference is None):
                partner = at, result
            if result.is_same or (partner and due.kind in UNKNOWN):
                break
        if partner is None:
            return None
        del left[partner[0]]
        results.append(partner[1])
    return _joined(results)


def _order(value: Value) -> list[tuple[float, str]]:
    """Returns a key by which values that are the same sort alike, whatever their kinds."""
    parts = itertools.islice(value.walk(), _PARTS_SORTED_BY)
    return [
        (float(one.text), "") if one.kind in _NUMBERS else (0, one.text)
        for one in parts
        if not one.items
    ]


def _are_fields(items: Sequence[Value]) -> bool:
    return all(one.kind == "field" for one in items)


def _fields(value: Value) -> dict[str, Value]:
    """Returns the fields by name. Java may repeat an inherited name, so repeats are marked."""
    fields: dict[str, Value] = {}
    for one in (one for one in value.items if one.kind == "field"):
        name = one.text
        while name in fields:
            name += "'"
        fields[name] = one.items[0]
    return fields


def _wrong(actual: Value, due: Value) -> Comparison:
    return Comparison(ValueDifference(actual, due), frozenset([Place()]))


def _within(step: str, result: Comparison, is_field: bool = True) -> Comparison:
    """Returns what came of a part, as its container sees it."""
    if result.difference is None:
        return result
    depth = result.difference.depth + 1 if is_field else result.difference.depth
    return result._replace(
        difference=result.difference._replace(depth=depth),
        places=frozenset(place | {step} for place in result.places),
    )


def _joined(results: Sequence[Comparison]) -> Comparison:
    return Comparison(
        next((one.difference for one in results if one.difference), None),
        frozenset(place for one in results for place in one.places),
        next((one.why_undecided for one in results if one.why_undecided), ""),
    )
