"""Compares text literally, forgiving only what the spec lists."""

import functools
import re
from collections.abc import Callable

from grader.spec.model import Compare, Forgivable
from grader.text import COLOUR_CODES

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
    text += "\n" * forgive_end
    for name, forgive in _FORGIVERS.items():
        if name in how.forgive:
            text = forgive(text)
    return text.rstrip("\n") if forgive_end else text


def same_text(actual: str, expected: str, how: Compare, final: bool = False) -> bool:
    return actual == expected or normalise(actual, how, final) == normalise(expected, how, final)
