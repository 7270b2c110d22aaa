"""Puts a spec's own text in place of each whole line that is one of the other listed wordings."""

import functools
import itertools
import re
from collections.abc import Mapping, Sequence

from grader.spec.meanings import VALUE

_BLANK = re.compile(r"\{(\w+)\}")


def restated(printed: str, listed: Mapping[str, Sequence[str]]) -> str:
    if not listed:
        return printed
    patterns = _patterns(tuple((text, tuple(others)) for text, others in listed.items()))
    *lines, last = printed.split("\n")
    ending = _restated(last, patterns)
    if ending != last:
        ending += "\n"  # An unfinished line may be the message and the prompt in one.
    return "".join(f"{_restated(line, patterns)}\n" for line in lines) + ending


def blanks_of(text: str) -> set[str]:
    return set(_BLANK.findall(_named(text)))


def _named(text: str) -> str:
    """Returns a text with a blank in place of each mark for a value, named by its turn."""
    numbers = itertools.count()
    return re.sub(VALUE, lambda _: f"{{value{next(numbers)}}}", text)


def _restated(line: str, patterns: Sequence[tuple[str, re.Pattern[str]]]) -> str:
    for text, pattern in patterns:
        if found := pattern.fullmatch(line):
            filled = found.expand(_BLANK.sub(r"\\g<\1>", text.replace("\\", "\\\\")))
            before, after = (
                one if re.search(r"\d", one) else "" for one in found.group("_before", "_after")
            )
            return before + filled + after
    return line


@functools.cache
def _patterns(listed: tuple[tuple[str, tuple[str, ...]], ...]) -> list[tuple[str, re.Pattern[str]]]:
    return [(_named(text), _pattern(_named(other))) for text, others in listed for other in others]


def _pattern(other: str) -> re.Pattern[str]:
    """Matches a whole line with these words, in any letter case and punctuation."""
    tokens = re.findall(r"\{\w+\}|[^\W_]+", other) or [other]
    parts = (
        rf"(?P<{one[1:-1]}>-?\w+(?:\.\d+)?)" if _BLANK.fullmatch(one) else re.escape(one)
        for one in tokens
    )
    # A number beside the words is kept, to be judged like any other.
    edge, body = r"[\W\d_]*?", r"[\W_]*?".join(parts)
    return re.compile(f"(?P<_before>{edge}){body}(?P<_after>{edge})", re.I)
