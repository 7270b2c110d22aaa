"""Puts a spec's own text in place of each whole line that is one of the other listed ways."""

import functools
import re
from collections.abc import Mapping, Sequence

_BLANK = re.compile(r"\{(\w+)\}")


def restated(printed: str, listed: Mapping[str, Sequence[str]]) -> str:
    if not listed:
        return printed
    ways = _ways(tuple((text, tuple(others)) for text, others in listed.items()))
    *lines, last = printed.split("\n")
    # An unfinished line may be the message and the prompt in one.
    return "".join(f"{_restated(line, ways)}\n" for line in lines) + (
        last if (text := _restated(last, ways)) == last else f"{text}\n"
    )


def blanks_of(text: str) -> set[str]:
    return set(_BLANK.findall(text))


def _restated(line: str, ways: Sequence[tuple[str, re.Pattern[str]]]) -> str:
    for text, pattern in ways:
        if found := pattern.fullmatch(line):
            return found.expand(_BLANK.sub(r"\\g<\1>", text.replace("\\", "\\\\")))
    return line


@functools.cache
def _ways(listed: tuple[tuple[str, tuple[str, ...]], ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [(text, _pattern(other)) for text, others in listed for other in others]


def _pattern(other: str) -> re.Pattern[str]:
    """Matches a whole line with these words, in any letter case and punctuation."""
    tokens = re.findall(r"\{\w+\}|[^\W_]+", other) or [other]
    parts = (
        rf"(?P<{one[1:-1]}>-?\w+(?:\.\d+)?)" if _BLANK.fullmatch(one) else re.escape(one)
        for one in tokens
    )
    # Beside a text that has no value of its own, a number cannot be a second answer.
    edge = r"[\W_]*?" if re.search(r"[\d{]", other) else r"[\W\d_]*?"
    return re.compile(edge + r"[\W_]*?".join(parts) + edge, re.I)
