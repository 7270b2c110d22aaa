"""Tells a slip in wording from a wrong answer, where a spec has no referee to do so."""

import difflib
import re
from collections.abc import Collection, Iterable
from decimal import Decimal

from grader.judge.compare import normalise
from grader.spec.model import Compare

_TYPO_SIMILARITY = 0.8
_MAX_LINES = 200
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LOOSEST = Compare(forgive=("colours", "case", "punctuation", "spacing", "blank-lines"))


def phrases_in(texts: Iterable[str]) -> set[str]:
    """The words of each line, without its values."""
    lines = {line for text in texts for line in text.split("\n")}
    return {phrase for line in lines if (phrase := re.sub(r"[\W\d_]+", "", line[:200]).casefold())}


def is_wording_slip(actual: str, expected: str, final: bool, phrases: Collection[str]) -> bool:
    """A line that is like none of the assignment's `phrases`, such as a title, answers nothing."""
    lines = actual.split("\n")
    if _is_reworded(actual, expected, final):
        return True
    if max(len(lines), expected.count("\n")) > _MAX_LINES:
        return False
    known = [*phrases, *phrases_in([expected])]

    def is_foreign(line: str) -> bool:
        return any(
            not difflib.get_close_matches(phrase, known, 1, _TYPO_SIMILARITY)
            for phrase in phrases_in([line])
        )

    rest = "\n".join(line for line in lines if not is_foreign(line))
    return rest != actual and _same_but_for_typos(rest, expected)


def _is_reworded(actual: str, expected: str, final: bool) -> bool:
    """The same numbers and, but for typing mistakes, the same words. A prompt may say anything."""
    if _same_but_for_typos(actual, expected):
        return True
    if final:
        return False
    answer, lines = expected.rpartition("\n")[0], actual.rstrip("\n").split("\n")
    # The last line may be dropped as the prompt only if it stands where a prompt does.
    kept = [lines] if actual.endswith("\n") and answer else [lines, lines[:-1]]
    return any(_same_but_for_typos("\n".join(one), answer) for one in kept)


def _same_but_for_typos(actual: str, expected: str) -> bool:
    if _values(actual) != _values(expected) or _drawing(actual) != _drawing(expected):
        return False
    ours, theirs = (normalise(_NUMBER.sub("0", t), _LOOSEST).split() for t in (actual, expected))
    pairs = zip(ours, theirs, strict=False)
    return "".join(ours) == "".join(theirs) or (
        len(ours) == len(theirs) and all(map(_is_typo, pairs))
    )


def _values(text: str) -> list[Decimal]:
    """20.5 and 20.50 are one value, worded in two ways."""
    return list(map(Decimal, _NUMBER.findall(text)))


def _drawing(text: str) -> list[str]:
    """In lines with no words, the spaces and the punctuation are the answer itself."""
    return [
        line.rstrip() for line in text.split("\n") if line.strip() and not re.search(r"\w", line)
    ]


def _is_typo(pair: tuple[str, str]) -> bool:
    ours, theirs = pair
    return (
        ours[0] == theirs[0]
        and difflib.SequenceMatcher(None, ours, theirs).ratio() >= _TYPO_SIMILARITY
    )
