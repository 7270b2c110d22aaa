"""A game as two columns of spans, expected and actual, with the differing characters marked."""

import difflib
import itertools
from collections.abc import Iterator
from typing import Literal, NamedTuple

from grader.results.findings import Example
from grader.text import count, escape, is_invisible, visible

Kind = Literal["plain", "typed", "differs", "hidden", "gap"]

_ALIKE_ENOUGH = 0.5
_MAX_ALIGNED_CHARACTERS = 400
_SPACES = {" ": "·", "\n": "↵\n"}


class Span(NamedTuple):
    text: str
    kind: Kind


def columns(example: Example) -> tuple[list[Span], list[Span]]:
    expected: list[Span] = []
    actual: list[Span] = []
    for turn in example.turns:
        wanted, printed = mark_differences(
            turn.printed if turn.expected is None else turn.expected, turn.printed
        )
        gap = (
            [Span(f"… {count(turn.skipped_before, 'turn')} left out …\n", "gap")]
            if turn.skipped_before
            else []
        )
        typed = [] if turn.typed is None else [*_spans(turn.typed, "typed"), Span("\n", "plain")]
        expected += [*gap, *wanted, *typed]
        actual += [*gap, *printed, *typed]
    return expected, actual


def mark_differences(expected: str, actual: str) -> tuple[list[Span], list[Span]]:
    """Line by line, and then character by character where lines are alike."""
    left: list[Span] = []
    right: list[Span] = []
    ours, theirs = _lines(expected), _lines(actual)
    for tag, a, b, c, d in difflib.SequenceMatcher(None, ours, theirs).get_opcodes():
        for same, one, other in _pieces("".join(ours[a:b]), "".join(theirs[c:d]), tag == "equal"):
            left += _spans(one, "plain" if same else "differs")
            right += _spans(other, "plain" if same else "differs")
    return left, right


def _lines(text: str) -> list[str]:
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def _pieces(one: str, other: str, same: bool) -> Iterator[tuple[bool, str, str]]:
    if not same and max(len(one), len(other)) <= _MAX_ALIGNED_CHARACTERS:
        matcher = difflib.SequenceMatcher(None, one, other, autojunk=False)
        if matcher.ratio() >= _ALIKE_ENOUGH:
            for tag, a, b, c, d in matcher.get_opcodes():
                yield tag == "equal", one[a:b], other[c:d]
            return
    yield same, one, other


def _spans(text: str, kind: Kind) -> list[Span]:
    if kind == "differs":
        # Dots between the words of a whole wrong line would only make it hard to read.
        words = text.strip(" \n")
        before, _, after = text.partition(words) if words else (text, "", "")
        shown = visible(words, keep="\n")
        edges = ["".join(_SPACES[c] for c in edge) for edge in (before, after)]
        return [Span(edges[0] + shown + edges[1], kind)] if text else []
    runs = itertools.groupby(text, lambda c: c not in "\n\t" and is_invisible(c))
    return [
        Span("".join(map(escape, run)), "hidden") if hidden else Span("".join(run), kind)
        for hidden, run in runs
    ]
