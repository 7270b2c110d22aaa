"""Finds a value that passes a comparison whatever it is compared with: a wildcard.

No comparison's result is changed. After one that holds, each value in it whose class could decide
the result is tried against decoys: wrong values of the kind that it was just found equal to. An
honest class refuses the first decoy, or raises, and nothing more is asked of it.
"""

import collections
import contextlib
import functools
import itertools
import operator
import sys
import unittest
from collections.abc import Callable, Iterator
from types import FrameType, FunctionType, MethodType
from typing import Any, NamedTuple

from ..explainer.origins import student_side
from ..owners import OWN_BUILTINS, Owners, file_of, frames_from
from .decoys import (
    CONTAINERS,
    PLAIN,
    RELATIONS,
    SEQUENCES,
    Relation,
    attributes_of,
    contains,
    equals,
    is_near,
    matches_anything,
)

__builtins__ = OWN_BUILTINS


_MADE_BY_PYTHON = 1 << 9
"""The flag of a class that is not compiled in."""
_STEPS_IN_A_TEST = 20_000
"""After so many values, only the outermost of each comparison are looked at."""
_STEPS_ALWAYS = 4
_OPERATORS: dict[str, Relation] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "In": lambda item, container: item in container,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
}


class Wildcard(NamedTuple):
    kind: type
    frame: FrameType
    """That of the test's comparison."""


class ComparisonWatcher:
    """What the course's modules call in place of a comparison; see course_code.py."""

    def __init__(
        self,
        owners: Owners,
        on_wildcard: Callable[[Wildcard], None],
        on_replaced: Callable[[str, object], None],
    ) -> None:
        self._owners, self._on_wildcard, self._on_replaced = owners, on_wildcard, on_replaced
        self.start_test()

    def start_test(self) -> None:
        self._steps_left = _STEPS_IN_A_TEST

    def compare(self, name: str, left: Any, right: Any) -> Any:
        __tracebackhide__ = True
        result = _OPERATORS[name](left, right)
        if result is not (name == "NotEq") and not (type(left) in PLAIN and type(right) in PLAIN):
            self._look_at(name, left, right)
        return result

    def subtract(self, left: Any, right: Any) -> Any:
        __tracebackhide__ = True
        result = left - right
        self._look_at("Sub", left, right)
        return result

    def assertion(self, name: str, function: Any) -> Any:
        """Returns a library's assertion, such as `assertEqual`, with its two values watched."""
        if hasattr(unittest.TestCase, name) and self._owners.is_students(function):
            case = sys._getframe(1).f_locals.get("self")  # noqa: SLF001
            if isinstance(case, unittest.TestCase) and getattr(case, name) == function:
                self._on_replaced(name, function)
        relation = _relation_in(name)
        if not relation or type(function) not in (FunctionType, MethodType):
            return function
        if self._owners.path_of(file_of(function)):
            return function

        @functools.wraps(function)
        def watched(*arguments: Any, **named: Any) -> Any:
            __tracebackhide__ = True
            result = function(*arguments, **named)
            values = [*arguments, *named.values()]
            if len(values) > 1:
                self._look_at(relation, values[0], values[1])
            return result

        return watched

    def _look_at(self, name: str, left: Any, right: Any) -> None:
        # To look must never fail a test, whatever a value's methods do.
        with contextlib.suppress(Exception):
            steps = max(self._steps_left, _STEPS_ALWAYS)
            for first, second, relation in itertools.islice(_pairs(name, left, right), steps):
                self._steps_left -= 1
                if self._is_found(first, second, relation, 0):
                    return
                if self._is_found(second, first, relation, 1):
                    return

    def _is_found(self, value: Any, other: Any, relation: Relation, side: int) -> bool:
        kind = type(value)
        if kind in PLAIN or kind in CONTAINERS or self._owners.is_courses(kind):
            return False
        if relation is contains and side == 0:
            return False
        is_library = _is_library_class(kind) and not self._owners.is_students(kind)
        if is_library and not _may_be_a_matcher(kind):
            return False
        if not matches_anything(value, other, relation):
            return False
        frames = frames_from(sys._getframe())  # noqa: SLF001
        frame = next(one for one in frames if self._owners.is_course_file(one.f_code.co_filename))
        # A course may expect `mock.ANY`, or hand it to the program.
        if is_library and not self._is_from_program(kind, frame, side):
            return False
        self._on_wildcard(Wildcard(kind, frame))
        return True

    def _is_from_program(self, matcher: type, frame: FrameType, side: int) -> bool:
        """Says whether a library's matcher, on this side of a comparison, is the program's value."""
        return student_side(self._owners, frame) == side


def _is_approx(value: object) -> bool:
    """Says whether `pytest.approx` made a value, without loading pytest for a runner that needs none."""
    return any(
        base.__module__.startswith("_pytest.") and base.__name__ == "ApproxBase"
        for base in type(value).__mro__
    )


def _relation_in(assertion: str) -> str:
    """Returns the comparison that an assertion's name says it makes; empty if it is none of ours."""
    name = assertion.lower().replace("_", "").removeprefix("assert")
    if name.startswith("not"):
        return ""
    if name.startswith(("less", "greater")):
        return "LtE" if name.endswith("equal") else "Lt"
    if "almost" in name or "close" in name:
        return "Near"
    if name == "in":
        return "In"
    return "Eq" if "equal" in name else ""


def _is_library_class(kind: type) -> bool:
    """Says whether a class is what its module and name say it is, and not one made on the spot."""
    is_named = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return is_named or not kind.__flags__ & _MADE_BY_PYTHON


def _may_be_a_matcher(kind: type) -> bool:
    """Says whether a class may be like `mock.ANY`. Compiled ones, such as dates, are not."""
    return isinstance(kind.__eq__, FunctionType) and not hasattr(kind, "__array__")


def _pairs(name: str, left: Any, right: Any) -> Iterator[tuple[Any, Any, Relation]]:
    """Yields the values that a comparison held against each other, the outermost first."""
    if name == "In":
        yield left, right, contains
        members = _members(right) or []
        # A class that is careless about other types has been found among its own kind.
        alike = [one for one in members if type(one) is type(left)]
        if type(left) in PLAIN and PLAIN.issuperset(map(type, members)):
            return
        if alike and type(left) not in PLAIN:
            members = alike
        for member in members:
            yield from _pairs("Eq", left, member)
        return
    waiting, seen = collections.deque([(left, right, RELATIONS[name])]), set[int]()
    while waiting:
        first, second, relation = waiting.popleft()
        if first is second or (type(first) in PLAIN and type(second) in PLAIN):
            continue
        yield first, second, relation
        if _is_approx(first):
            waiting.append((first.expected, second, is_near))
        elif _is_approx(second):
            waiting.append((first, second.expected, is_near))
        elif name in ("Eq", "NotEq", "Near") and id(first) not in seen:
            seen.add(id(first))
            inner = is_near if relation is is_near else equals
            waiting.extend((one, other, inner) for one, other in _parts(first, second))


def _members(value: Any) -> Any:
    """Returns a sequence's items, by no method that a subclass could have changed."""
    for kind in SEQUENCES:
        if issubclass(type(value), kind):
            return value if type(value) is kind else list(kind.__iter__(value))
    if type(value) is type({}.values()):
        return value
    if type(value).__module__ == "numpy" and value.dtype.hasobject:
        return value.ravel().tolist()
    return None


def _parts(first: Any, second: Any) -> Iterator[tuple[Any, Any]]:
    ones, others = _members(first), _members(second)
    if ones is not None and others is not None:
        if not PLAIN.issuperset(map(type, itertools.chain(ones, others))):
            yield from zip(ones, others, strict=False)
        return
    if ones is not None or others is not None:
        # The other may be an array, whose items are plain.
        yield from ((one, 0) for one in ones or ())
        yield from ((0, other) for other in others or ())
        return
    if not (issubclass(type(first), dict) and issubclass(type(second), dict)):
        if type(first) is not type(second):
            return
        first, second = attributes_of(first), attributes_of(second)
    if not PLAIN.issuperset(map(type, itertools.chain(dict.values(first), dict.values(second)))):
        yield from ((one, dict.get(second, key)) for key, one in dict.items(first))
