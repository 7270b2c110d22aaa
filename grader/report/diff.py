"""A game as two columns of spans, expected and actual, with the differing characters marked."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from grader.output.differences import Difference, differences
from grader.results.findings import Comparison, Example, Turn
from grader.text import count, escape, is_invisible, shared_length, visible

Kind = Literal["plain", "typed", "differs", "hidden", "gap"]

_MAX_LINES = 30
_SPACES = {" ": "·", "\n": "↵\n"}
# Each matches at a character that is forgiven.
_FORGIVEN_SPACING = {
    "trailing-spaces": re.compile(r"[ \t]+\r?(\n|\Z)"),
    "carriage-returns": re.compile(r"\r\n"),
    "final-blank-lines": re.compile(r"\n+\Z"),
    "outer-space": re.compile(r"\s+\Z"),
    "blank-lines": re.compile(r"^\n", re.MULTILINE),
    "spacing": re.compile(r"(?<=\s)[ \t]|[ \t](\s|\Z)"),
}


class Span(NamedTuple):
    text: str
    kind: Kind


class Columns(NamedTuple):
    before: list[Span]
    """The turns before the first wrong one. Their words are the program's, and may not be right."""
    expected: list[Span]
    actual: list[Span]


def columns(example: Example) -> Columns:
    turns = example.turns
    wrong = next((at for at, turn in enumerate(turns) if turn.expected is not None), 0)
    _, before = _side_by_side(turns[:wrong], ())
    return Columns(before, *_side_by_side(turns[wrong:], example.forgiven))


def _side_by_side(
    turns: Sequence[Turn], forgiven: Collection[str]
) -> tuple[list[Span], list[Span]]:
    expected: list[Span] = []
    actual: list[Span] = []
    for turn in turns:
        wanted, printed = mark_differences(
            turn.printed if turn.expected is None else turn.expected, turn.printed, forgiven
        )
        gap = _gap(turn.skipped_before, "turn")
        typed = [] if turn.typed is None else [*_spans(turn.typed, "typed"), Span("\n", "plain")]
        expected += [*gap, *_folded(wanted), *typed]
        actual += [*gap, *_folded(printed), *typed]
    return expected, actual


def comparison_rows(comparison: Comparison, whose: str = "Your") -> list[tuple[str, list[Span]]]:
    """Returns what is known of a failed assertion, each part with its label.

    Differences are marked only between values that are mostly alike, since the expected one may be
    told in words.
    """
    expected, actual = comparison.expected, comparison.actual
    sides = _spans(expected, "plain"), _spans(actual, "plain")
    if expected and actual and expected[0] == actual[0] and not expected[0].isalpha():
        marked = mark_differences(expected, actual)
        alike = sum(len(span.text) for span in marked[0] if span.kind == "plain")
        sides = marked if 2 * alike > len(expected) else sides
    rows = [
        ("The call", _spans(comparison.call, "plain")),
        ("Expected", sides[0]),
        (f"{whose} value", sides[1]),
    ]
    return [(label, spans) for label, spans in rows if spans]


def mark_differences(
    expected: str, actual: str, forgiven: Collection[str] = ()
) -> tuple[list[Span], list[Span]]:
    left: list[Span] = []
    right: list[Span] = []
    a = b = 0
    found = _place_by_place(expected, actual) or differences(expected, actual)
    costly = [
        Difference(
            _without_forgiven(expected, due, forgiven), _without_forgiven(actual, printed, forgiven)
        )
        for due, printed in found
    ]
    # If nothing else differs, the spacing did cost something in this turn.
    for due, printed in [one for one in costly if one.due or one.printed] or found:
        one, other = expected[due.start : due.stop], actual[printed.start : printed.stop]
        start, end = _shared_letters(one, other)
        left += _spans(expected[a : due.start + start], "plain")
        left += _spans(one[start : len(one) - end], "differs")
        right += _spans(actual[b : printed.start + start], "plain")
        right += _spans(other[start : len(other) - end], "differs")
        a, b = due.stop - end, printed.stop - end
    return left + _spans(expected[a:], "plain"), right + _spans(actual[b:], "plain")


def _place_by_place(expected: str, actual: str) -> list[Difference]:
    """Returns the differences of two texts with one layout that differ in several numbers, and in no word.

    To line up equal numbers from different places would mark right ones, and miss wrong ones.
    """
    ours, theirs = (re.split(r"(\s+)", one.rstrip()) for one in (expected, actual))
    if len(ours) != len(theirs) or sum(map(str.__ne__, ours[::2], theirs[::2])) < 2:
        return []
    ends = (one[len(one.rstrip()) :] for one in (expected, actual))
    found: list[Difference] = []
    a = b = 0
    for one, other in [*zip(ours, theirs, strict=True), tuple(ends)]:
        if one != other:
            is_spacing = not (one + other).strip()
            if is_spacing and a + len(one) < len(expected) and one.count("\n") != other.count("\n"):
                return []
            if not (is_spacing or (re.search(r"\d", one) and re.search(r"\d", other))):
                return []
            found += [
                Difference(range(a + due.start, a + due.stop), range(b + own.start, b + own.stop))
                for due, own in differences(one, other)
            ]
        a, b = a + len(one), b + len(other)
    return found


def _without_forgiven(text: str, span: range, forgiven: Collection[str]) -> range:
    """Returns a span without the spacing at its ends that costs nothing."""
    patterns = [pattern for name, pattern in _FORGIVEN_SPACING.items() if name in forgiven]
    start, stop = span.start, span.stop
    while start < stop and any(one.match(text, stop - 1) for one in patterns):
        stop -= 1
    if "outer-space" in forgiven:
        start = min(max(start, len(text) - len(text.lstrip())), stop)
    return range(start, stop)


def _shared_letters(one: str, other: str) -> tuple[int, int]:
    """Counts the letters that two spellings of a word share at the start and at the end.

    A number is wrong as a whole.
    """
    start = shared_length(one, other)
    end = shared_length(one[start:][::-1], other[start:][::-1])
    is_alike = 2 * (start + end) >= max(len(one), len(other)) and not re.search(r"\d", one + other)
    return (start, end) if is_alike else (0, 0)


def _folded(spans: list[Span]) -> list[Span]:
    """Returns a turn's lines around its first difference, if it has more than a page shows well."""
    lines: list[list[Span]] = [[]]
    for text, kind in spans:
        for piece in re.findall(r"[^\n]*\n|[^\n]+", text):
            lines[-1].append(Span(piece, kind))
            if piece.endswith("\n"):
                lines.append([])
    if len(lines) <= _MAX_LINES + 5:
        return spans
    first = next((at for at, line in enumerate(lines) if any(s.kind == "differs" for s in line)), 0)
    start = max(first - _MAX_LINES // 3, 0)
    shown = itertools.chain(*lines[start : start + _MAX_LINES])
    return [*_gap(start, "line"), *shown, *_gap(len(lines) - start - _MAX_LINES, "line")]


def _gap(left_out: int, noun: str) -> list[Span]:
    if left_out <= 0:
        return []
    return [Span(f"… {count(left_out, noun)} left out …\n", "gap")]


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
