"""Puts a spec's own text in place of each line that says it in one of the other listed ways."""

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
    """A line that holds two different messages, as instructions may, is neither."""
    meanings, left = set[str](), line
    for text, pattern in ways:
        if found := pattern.search(left):
            meanings.add(found.expand(_BLANK.sub(r"\\g<\1>", text.replace("\\", "\\\\"))))
            left = pattern.sub("\0", left)
    return meanings.pop() if len(meanings) == 1 else line


@functools.cache
def _ways(listed: tuple[tuple[str, tuple[str, ...]], ...]) -> list[tuple[str, re.Pattern[str]]]:
    """Longest first, so that "not correct" is not read as "correct"."""
    pairs = [(text, other) for text, others in listed for other in others]
    return [(text, _pattern(other)) for text, other in sorted(pairs, key=lambda p: -len(p[1]))]


def _pattern(other: str) -> re.Pattern[str]:
    tokens = re.findall(r"\{\w+\}|[^\W_]+", other) or [other]
    parts = (
        rf"(?P<{one[1:-1]}>-?\w+(?:\.\d+)?)" if _BLANK.fullmatch(one) else re.escape(one)
        for one in tokens
    )
    return re.compile(r"(?<!\w)" + r"[\W_]*?".join(parts) + r"(?!\w)", re.I)
