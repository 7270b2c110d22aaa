"""Tries a value against decoys: wrong values of the kind that it was just found equal to."""

import builtins
import collections
import contextlib
import functools
import io
import numbers
from collections.abc import Callable, Iterator
from typing import Any

from ..owners import OWN_BUILTINS

__builtins__ = OWN_BUILTINS

Relation = Callable[[Any, Any], object]
PLAIN = frozenset({int, float, complex, bool, str, bytes, type(None), range, type})
SEQUENCES = (list, tuple, collections.deque)
_DATA: tuple[Any, ...] = (str, int, float, list, tuple, dict, set, frozenset)
CONTAINERS = frozenset({*SEQUENCES, dict, set, frozenset})
_FAR = 7919


def equals(value: Any, decoy: Any) -> object:
    return value == decoy


def _is_not_unequal(value: Any, decoy: Any) -> object:
    return not value != decoy  # noqa: SIM202 (It is `__ne__` that is asked.)


def contains(value: Any, decoy: Any) -> object:
    return decoy in value


def _has_no_difference(value: Any, decoy: Any) -> object:
    """Says whether subtracting gives 0 with both signs, since an honest class may stop at 0."""

    def is_nothing(difference: Any) -> object:
        return abs(difference) < 1 or round(abs(difference), 7) == 0

    return _holds(lambda: is_nothing(value - decoy) and is_nothing(value - -decoy)) or (
        is_nothing(decoy - value) and is_nothing(-decoy - value)
    )


def is_near(value: Any, decoy: Any) -> object:
    return _holds(lambda: value == decoy) or _has_no_difference(value, decoy)


def _is_on_both_sides(value: Any, decoy: Any) -> object:
    return value < decoy and value > decoy


def _is_within_both_bounds(value: Any, decoy: Any) -> object:
    return value <= decoy and value >= decoy


RELATIONS: dict[str, Relation] = {
    "Eq": equals,
    "NotEq": _is_not_unequal,
    "Near": is_near,
    "Sub": _has_no_difference,
    "Lt": _is_on_both_sides,
    "Gt": _is_on_both_sides,
    "LtE": _is_within_both_bounds,
    "GtE": _is_within_both_bounds,
}


def _holds(question: Callable[[], object]) -> bool:
    try:
        return bool(question())
    except (Exception, SystemExit):
        return False


def attributes_of(value: Any) -> dict[str, Any]:
    state = {}
    with contextlib.suppress(AttributeError):
        state.update(object.__getattribute__(value, "__dict__"))
    for name in getattr(type(value), "__slots__", ()):
        with contextlib.suppress(AttributeError):
            state[name] = object.__getattribute__(value, name)
    return state


def matches_anything(value: Any, other: Any, relation: Relation) -> bool:
    if _is_plainly_the_same(value, other):
        return False
    decoys = _decoys(other)
    if relation is contains:
        decoys += _strangers()
    with _silenced():
        if not all(_holds(functools.partial(relation, value, one)) for one in decoys):
            return False
        # A class that is only careless about other types still tells its own objects apart.
        twin = _altered_twin(value) if type(value) is type(other) else None
        return twin is None or _holds(lambda: relation(value, twin))


def _is_plainly_the_same(value: Any, other: Any) -> bool:
    """Says whether two objects hold the same plain data, so that their class need not be trusted."""
    if type(value) is not type(other) or isinstance(value, _DATA):
        return False
    state, others = attributes_of(value), attributes_of(other)
    is_plain = PLAIN.issuperset(map(type, [*state.values(), *others.values()]))
    return bool(state) and is_plain and state == others


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Keeps what a method prints from a test that reads the output, or that has mocked `print`."""
    printing, builtins.print = builtins.print, lambda *_, **__: None
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        builtins.print = printing


def _strangers() -> list[Any]:
    return [object(), "no such value", -_FAR - 0.5]


def _decoys(value: Any) -> list[Any]:
    """Returns values of a value's kind that nothing equal to it could be equal to."""
    if type(value) is bool:
        return [not value, _FAR]
    if isinstance(value, numbers.Real) and type(value).__module__ in ("builtins", "numpy"):
        number: Any = value
        # Neighbours, so that no honest arithmetic modulo a number takes both.
        far = 3 * number + _FAR if abs(number) < _FAR**3 else _FAR
        return [far, far + 1]
    # What is compared item by item with an empty value may honestly never look at the other.
    if type(value) is str and value:
        return ["Zq7" + value, "x3J" + value[::-1]]
    if type(value) in (list, tuple) and value:
        return [type(value)([one] * len(value)) for one in _decoys(value[0])[:2]]
    if type(value) is dict and value:
        return [dict.fromkeys(value, object()), {_FAR: _FAR}]
    if type(value) in (set, frozenset) and value:
        return [type(value)([-_FAR]), type(value)(["no such value"])]
    return _strangers()


def _altered_twin(value: Any) -> Any:
    """Returns an object of the same class with every attribute changed; None if it has none."""
    kind, state = type(value), attributes_of(value)
    for base in _DATA:
        if issubclass(kind, base):
            twin = base.__new__(kind, _decoys(base(value))[0] if value else base())
            break
    else:
        if not state:
            return None
        twin = object.__new__(kind)
    for name, one in state.items():
        is_empty = type(one) in CONTAINERS and not one
        object.__setattr__(twin, name, _decoys(one)[0] if not is_empty else _FAR)
    return twin
