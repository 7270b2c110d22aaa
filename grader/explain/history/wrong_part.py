"""Narrows a wrong value down to its first wrong letter, number, item or key."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.explain.history.evaluation import UNKNOWN, plain_of
from grader.languages.recording import Value
from grader.text import shared_length

_MAX_LETTERS = 200


class Part(NamedTuple):
    """A part of a value, with all that it lies in."""

    values: tuple[Value, ...]
    """The whole value first, and the part last."""
    labels: tuple[str, ...] = ()
    """What leads from each of those to the next."""
    is_key: bool = False
    """It is the last label that matters, and not what is stored under it."""

    @property
    def text(self) -> str:
        return self.labels[-1][1:-1] if self.is_key else self.values[-1].text

    def at(self, label: str) -> "Part | None":
        value = dict(parts_of(self.values[-1])).get(label)
        return value and Part((*self.values, value), (*self.labels, label))


class Mismatch(NamedTuple):
    """How a value differs from the one that is due."""

    part: Part | None = None
    """What is wrong in it, or extra. None if it only lacks something."""
    due: Any = UNKNOWN
    """What is due in place of that part, or is missing."""
    own_items: Sequence[object] = ()
    due_items: Sequence[object] = ()
    """Both are given only if they are the same items in another order."""


def parts_of(value: Value) -> Sequence[tuple[str, Value]]:
    """Returns a value's items or fields, or the letters of a string that was recorded whole."""
    if value.parts or value.text[:1] not in ("'", '"'):
        return value.parts
    letters = plain_of(value.text, False)
    if not isinstance(letters, str) or len(letters) < 2:
        return ()
    return [(f"[{at}]", Value(repr(one))) for at, one in enumerate(letters[:_MAX_LETTERS])]


def result_mismatch(part: Part, own: Any, due: Any) -> Mismatch:
    """Compares a result with the right one. `own` is the plain value of the part."""
    if isinstance(own, dict) and isinstance(due, dict):
        for key in own:
            inner = part.at(f"[{key!r}]")
            if inner and key not in due:
                return Mismatch(inner._replace(is_key=True))
            if inner and own[key] != due[key]:
                return result_mismatch(inner, own[key], due[key])
        return Mismatch(None, next((key for key in due if key not in own), UNKNOWN))
    if type(own) is not type(due) or not isinstance(own, list | tuple | str) or own == due:
        return Mismatch(part, due)
    at = shared_length(own, due)
    inner = part.at(f"[{at}]")
    if is_reordered(own, due):
        return Mismatch(inner, due[at], list(own), list(due))
    if len(own) < len(due) and _is_within(own, due):
        return Mismatch(None, due[at])
    if len(own) > len(due) and _is_within(due, own):
        return Mismatch(inner)
    if inner is None or (isinstance(own, str) and len(own) != len(due)):
        return Mismatch(part, due)
    return result_mismatch(inner, own[at], due[at])


def printed_mismatch(value: Value, printed: str, due: str, at: int) -> Mismatch:
    """Compares a printed value with the due text. The two texts are the same up to the offset `at`."""
    whole, plain = Part((value,)), plain_of(value.text, False)
    if isinstance(plain, str) and plain:
        starts = range(max(at - len(plain) + 1, 0), at + 1)
        start = next((one for one in starts if printed.startswith(plain, one)), None)
        # A word that has nothing in common with the due one is wrong as a whole.
        if start is not None and (start < at or len(plain) == 1 or " " in plain):
            return Mismatch(whole.at(f"[{at - start}]") or whole, due[at : at + 1] or UNKNOWN)
    start = at - len(re.split(r"[^\w.-]", printed[:at])[-1])
    word = re.match(r"-?\d+(\.\d+)?|\w+|\S", due[start:])
    if word is None or (value.parts and not isinstance(plain, str)):
        return Mismatch(whole)
    number = UNKNOWN if isinstance(plain, str) else plain_of(word[0], False)
    return Mismatch(whole, word[0] if number is UNKNOWN else number)


def is_reordered(own: Sequence[object], due: Sequence[object]) -> bool:
    """Says whether two rows have the same items, in another order."""
    return list(own) != list(due) and sorted(map(repr, own)) == sorted(map(repr, due))


def _is_within(some: Sequence[object], others: Sequence[object]) -> bool:
    """Says whether a row is another with some items left out."""
    rest = iter(others)
    return all(one in rest for one in some)
