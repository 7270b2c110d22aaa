"""Where two texts differ: lines are paired first, and then the words and signs within a pair.

Its time grows with the length of the texts, and not with its square.
"""

import difflib
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.text import shared_length, shorten

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|.", re.S)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_MAX_ALIGNED = 200
_QUOTED = 60


class Difference(NamedTuple):
    due: range
    printed: range


def differences(due: str, printed: str) -> list[Difference]:
    """Returns the differences in order. All that lies between them is the same in both texts."""
    found: list[Difference] = []
    due_at = printed_at = 0
    for one, other in _paired(_LINE.findall(due), _LINE.findall(printed)):
        parts: Iterable[tuple[bool, Sequence[str], Sequence[str]]] = [(True, [one], [other])]
        if one != other:
            parts = _aligned(_TOKEN.findall(one), _TOKEN.findall(other))
        for is_same, left, right in parts:
            spans = (
                range(due_at, due_at + sum(map(len, left))),
                range(printed_at, printed_at + sum(map(len, right))),
            )
            if not is_same:
                found.append(Difference(*spans))
            due_at, printed_at = spans[0].stop, spans[1].stop
    return found


def main_difference(due: str, printed: str, is_wording: bool = False) -> Difference | None:
    """Returns the first difference in a number, or else in a word, since those cost most."""

    def rank(one: Difference) -> int:
        left, right = (
            due[one.due.start : one.due.stop],
            printed[one.printed.start : one.printed.stop],
        )
        if is_wording:
            return bool(re.search(r"\d", left + right))
        patterns = (r"-?\d+(?:\.\d+)?|-$", r"\w+", r"\S+")
        for at, pattern in enumerate(patterns):
            if re.findall(pattern, left.lower()) != re.findall(pattern, right.lower()):
                return at
        return len(patterns)

    return min(differences(due, printed), key=rank, default=None)


def _paired(due: Sequence[str], printed: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Pairs lines that differ only in their spacing, and then others in the same place."""
    ours, theirs = (["".join(line.split()) for line in lines] for lines in (due, printed))
    if len(due) == len(printed) and sum(map(str.__eq__, ours, theirs)) * 2 > len(due) - 2:
        yield from zip(due, printed, strict=True)
        return
    a = b = 0
    for _, left, right in _aligned(ours, theirs):
        one, other = due[a : a + len(left)], printed[b : b + len(right)]
        a, b = a + len(left), b + len(right)
        if len(one) != len(other) and sum(map(len, (*one, *other))) <= 2 * _MAX_ALIGNED:
            yield "".join(one), "".join(other)  # A line break may be what is missing.
        else:
            yield from itertools.zip_longest(one, other, fillvalue="")


def _aligned(
    ours: Sequence[str], theirs: Sequence[str]
) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
    start = shared_length(ours, theirs)
    end = shared_length(ours[start:][::-1], theirs[start:][::-1])
    left, right = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    yield True, ours[:start], theirs[:start]
    if max(len(left), len(right)) <= _MAX_ALIGNED:
        for tag, a, b, c, d in difflib.SequenceMatcher(None, left, right, False).get_opcodes():
            yield tag == "equal", left[a:b], right[c:d]
    elif len(left) == len(right):
        yield from ((a == b, [a], [b]) for a, b in zip(left, right, strict=True))
    else:
        yield False, left, right
    yield True, ours[len(ours) - end :], theirs[len(theirs) - end :]


def both_values(due: str, printed: str, is_wording: bool = False) -> str:
    """Returns words such as `should print "6", but prints "3"`; none if the two would look alike."""
    if (found := main_difference(due, printed, is_wording)) is None:
        return ""
    ours, theirs = _line_around(due, found.due), _line_around(printed, found.printed)
    gone, added = (
        due[found.due.start : found.due.stop],
        printed[found.printed.start : found.printed.stop],
    )
    if not printed.strip() and due.strip():
        return f'should print "{ours}", but prints nothing'
    if (
        not added
        and ours
        and (gone.startswith("\n") or due[: found.due.start][-1:] in ("", "\n"))
        and ours not in printed.split("\n")[printed.count("\n", 0, found.printed.start) :][:1]
        and "\n" in gone
    ):
        return _if_moved(ours, due, printed) or f'should print "{ours}", but leaves that out'
    if not gone and theirs and "\n" in added and added.strip("\n").startswith(theirs):
        return _if_moved(theirs, due, printed) or f'prints "{theirs}", which it should not'
    if ours and theirs and ours.strip() != theirs.strip():
        return f'should print "{ours}", but prints "{theirs}"'
    return ""


def _if_moved(line: str, due: str, printed: str) -> str:
    """Returns words for a line that is printed as often as it is due, and else none."""
    is_moved = due.split("\n").count(line) == printed.split("\n").count(line) > 0
    return f'prints "{line}", but not where it is due' if is_moved else ""


def _line_around(text: str, span: range) -> str:
    """Returns the span's first line with text, or else its own line, cut to fit in a sentence."""
    own = text[span.start : span.stop]
    at = span.start + (len(own) - len(own.lstrip("\n")) if own.strip() else 0)
    start = text.rfind("\n", 0, at) + 1
    cut = max(start, at - _QUOTED // 2) if len(text[start:].partition("\n")[0]) > _QUOTED else start
    line = shorten(text[cut:].partition("\n")[0], _QUOTED)
    return f"…{line}" if cut > start else line
