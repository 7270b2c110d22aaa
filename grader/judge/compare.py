"""Compares text literally, forgiving only what the spec lists."""

import functools
import re
from collections.abc import Callable

from grader.spec.model import Compare, Forgivable
from grader.spec.script import PATTERN
from grader.text import COLOUR_CODES

_NUMBER = re.compile(r"(-?(?:\d+\.?\d*(?<!\.)|\.\d+)(?:[eE][-+]?\d+)?)")
_PLACEHOLDER = "\N{LINEAR B SYLLABLE B008 A}"
# In the order applied: each may uncover work for those after it.
_FORGIVERS: dict[Forgivable, Callable[[str], str]] = {
    "colours": functools.partial(COLOUR_CODES.sub, ""),
    "carriage-returns": functools.partial(re.compile(r"(?<!\r)\r+\n").sub, "\n"),
    "case": str.casefold,
    "punctuation": functools.partial(re.compile(r"[^\w\s.-]|[.-](?!\d)").sub, ""),
    "spacing": lambda text: "\n".join(" ".join(line.split()) for line in text.split("\n")),
    "trailing-spaces": functools.partial(re.compile(r"(?<! ) +\n").sub, "\n"),
    "blank-lines": functools.partial(re.compile(r"^[ \t]*\n", re.M).sub, ""),
}


def normalise(text: str, how: Compare, final: bool = False) -> str:
    """`final` marks the last thing that a program prints before it ends."""
    forgive_end = final and "final-blank-lines" in how.forgive
    if forgive_end:
        text += "\n"
    for name, forgive in _FORGIVERS.items():
        if name in how.forgive:
            text = forgive(text)
    return text.rstrip("\n") if forgive_end else text


def same_text(actual: str, expected: str, how: Compare, final: bool = False) -> bool:
    if actual == expected:
        return True
    actual, expected = normalise(actual, how, final), normalise(expected, how, final)
    if not (how.tolerance or how.relative_tolerance):
        return actual == expected
    ours, theirs = _NUMBER.split(actual), _NUMBER.split(expected)
    pairs = zip(ours[1::2], theirs[1::2], strict=False)
    return ours[::2] == theirs[::2] and all(_is_near(*pair, how) for pair in pairs)


def _is_near(actual: str, expected: str, how: Compare) -> bool:
    wanted = float(expected)
    allowed = max(how.tolerance, how.relative_tolerance * abs(wanted))
    # The margin keeps 0.1 and 0.11 within 0.01, which binary fractions alone would not.
    return actual == expected or abs(float(actual) - wanted) <= allowed * (1 + 1e-9)


def fits_pattern(actual: str, expected: str, how: Compare, final: bool = False) -> bool:
    """As `same_text`, but each `{{...}}` in `expected` is a regular expression."""
    # Held as one letter meanwhile, so that forgiving case or spacing leaves a pattern alone.
    pieces = normalise(PATTERN.sub(_PLACEHOLDER, expected), how, final).split(_PLACEHOLDER)
    patterns = [*(f"(?:{pattern})" for pattern in PATTERN.findall(expected)), ""]
    whole = "".join(
        re.escape(text) + pattern for text, pattern in zip(pieces, patterns, strict=True)
    )
    flags = re.I if "case" in how.forgive else 0
    return bool(re.fullmatch(whole, normalise(actual, how, final), flags))
