"""Compares text literally, forgiving only what the spec lists."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext

from grader.output.regex_example import ANYTHING, example_of
from grader.spec.script import PATTERN, unmarked
from grader.spec.tests import Compare, Forgivable
from grader.text import COLOUR_CODES

_NUMBER = re.compile(r"(-?(?:\d+\.?\d*(?<!\.)|\.\d+)(?:[eE][-+]?\d+)?)")
_CONTEXT = 6
_MOST_LINES_PAIRED = 1000
_PLACEHOLDER = "\N{LINEAR B SYLLABLE B008 A}"
_SPARE_DIGITS = 1000
# In the order applied: each may uncover work for those after it.
_FORGIVERS: dict[Forgivable, Callable[[str], str]] = {
    "colours": functools.partial(COLOUR_CODES.sub, ""),
    "carriage-returns": functools.partial(re.compile(r"(?<!\r)\r+\n").sub, "\n"),
    "case": str.casefold,
    "punctuation": functools.partial(re.compile(r"[^\w\s.-]|[.-](?!\d)").sub, ""),
    "spacing": lambda text: "\n".join(" ".join(line.split()) for line in text.split("\n")),
    "trailing-spaces": functools.partial(re.compile(r"(?<![ \t])[ \t]+\n").sub, "\n"),
    "blank-lines": functools.partial(re.compile(r"^[ \t]*\n", re.M).sub, ""),
}


def normalise(text: str, how: Compare, final: bool = False) -> str:
    """Returns text without what the spec forgives. `final` marks a program's last output."""
    forgive_end = final and "final-blank-lines" in how.forgive
    if forgive_end:
        text += "\n"
    for name, forgive in _FORGIVERS.items():
        if name in how.forgive:
            text = forgive(text)
    if final and "outer-space" in how.forgive:
        return text.strip()
    return text.rstrip("\n") if forgive_end else text


def same_text(actual: str, expected: str, how: Compare, final: bool = False) -> bool:
    if actual == expected:
        return True
    actual, expected = normalise(actual, how, final), normalise(expected, how, final)
    if not (how.tolerance or how.relative_tolerance):
        return actual == expected
    ours, theirs = _NUMBER.split(actual), _NUMBER.split(expected)
    pairs = zip(ours[1::2], theirs[1::2], strict=False)
    return ours[::2] == theirs[::2] and all(is_near(*pair, how) for pair in pairs)


def is_near(actual: str, expected: str, how: Compare) -> bool:
    """Says whether two numbers are one value, within the tolerance."""
    with exact_arithmetic(actual, expected) as context:
        ours, wanted = context.create_decimal(actual), context.create_decimal(expected)
        if not (ours.is_finite() and wanted.is_finite()):
            return actual == expected
        share = Decimal(str(how.relative_tolerance)) * abs(wanted)
        return abs(ours - wanted) <= max(Decimal(str(how.tolerance)), share)


def exact_arithmetic(*numbers: str) -> AbstractContextManager[Context]:
    """Keeps every digit of these numbers. With no traps, none is too large."""
    return localcontext(Context(prec=sum(map(len, numbers)) + _SPARE_DIGITS, traps=[]))


def fits_pattern(actual: str, expected: str, how: Compare, final: bool = False) -> bool:
    """Compares as `same_text` does, but each `{{...}}` in `expected` is a regular expression."""
    patterns, numbers = iter(PATTERN.findall(expected)), list[str]()
    has_tolerance = bool(how.tolerance or how.relative_tolerance)
    # Held as one letter meanwhile, so that forgiving case or spacing leaves a pattern alone.
    held, whole = normalise(PATTERN.sub(_PLACEHOLDER, expected), how, final), ""
    for number, text in enumerate(held.split(_PLACEHOLDER)):
        if number:
            whole += f"(?:{next(patterns)})"
        for at, piece in enumerate(_NUMBER.split(text) if has_tolerance else [text]):
            if at % 2:
                whole += f"(?P<_{len(numbers)}>(?<![\\d-]){_NUMBER.pattern[1:]}"
                numbers.append(piece)
            else:
                whole += re.escape(piece)
    regex = re.compile(whole, re.I if "case" in how.forgive else 0)
    # The line breaks that are forgiven at the end may be the ones that a pattern follows.
    breaks = held.count("\n") if final and "final-blank-lines" in how.forgive else 0
    text = normalise(actual, how, final)
    for found in (regex.fullmatch(text + "\n" * more) for more in range(min(breaks, 9) + 1)):
        if found and all(is_near(found[f"_{at}"], one, how) for at, one in enumerate(numbers)):
            return True
    return False


def without_patterns(expected: str, printed: str) -> str:
    """Returns one line of expected text, with each pattern replaced by a text that fits it.

    That is what was printed in its place, where that fits.
    """
    pieces = PATTERN.split(expected)
    for at in range(1, len(pieces), 2):
        before = re.escape(unmarked(pieces[at - 1])[-_CONTEXT:])
        after = re.escape(unmarked(pieces[at + 1])[:_CONTEXT])
        before, after = before and f"(?<={before})", after and f"(?={after})"
        own = f"(?:{pieces[at]})"
        tries = [one for one in (before + own + after, before + own, own + after) if one != own]
        found = next(filter(None, (re.search(one, printed) for one in tries)), None)
        pieces[at] = found[0] if found else example_of(pieces[at]) or ANYTHING
    return "".join(pieces)


def in_order_of(model: str, text: str, how: Compare, is_same: Callable[[str, str], bool]) -> str:
    """Returns `text` with its lines where their likes are in `model`, if any order will do.

    `is_same` takes a line of each, in that order. An unfinished last line stays last.
    """
    if not how.any_order:
        return text
    if model.endswith("\n") and not text.endswith("\n") and "final-blank-lines" in how.forgive:
        text += "\n"
    (*lines, last), wanted = text.split("\n"), model.split("\n")[:-1]
    places = defaultdict[str, list[int]](list)
    for at, line in reversed([*enumerate(lines)]):
        places[normalise(line + "\n", how)].append(at)
    found = [
        alike.pop() if (alike := places[normalise(one + "\n", how)]) else None for one in wanted
    ]
    left = sorted(at for alike in places.values() for at in alike)
    are_few_left = len(left) <= _MOST_LINES_PAIRED
    for number, one in enumerate(wanted):
        if are_few_left and found[number] is None:
            found[number] = next((at for at in left if is_same(one + "\n", lines[at] + "\n")), None)
            left = [at for at in left if at != found[number]]
    others = iter(left)
    order = [next(others, None) if at is None else at for at in found]
    return "\n".join([*(lines[at] for at in (*order, *others) if at is not None), last])
