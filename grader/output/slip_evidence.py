"""Holds the name of a slip in one output against the program's source and its other outputs.

One output can look like a slip by chance: a loop that drops characters seems to lack a comma, and
a wrong formula seems to lose a fraction. So a slip is named only if it lies in text that the
program has in quotes, or if every comparable output that is wrong shows the same slip.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.output.differences import differences
from grader.output.near_miss import NUMBER, name_slip, odd_lines
from grader.output.wording.fixed_text import FixedText
from grader.results.findings import Cause

_WORD = re.compile(r"[^\W\d_]+")
_MAX_OTHERS = 30
_PLAIN_FACTS = ("text-missing", "colour-codes", "trailing-spaces")
"""Slips that no chance can imitate."""
_IN_LETTERS = ("letter-case", "spelling")
_BETWEEN_WORDS = ("spacing-", "punctuation-", "several-slips")


class Output(NamedTuple):
    """What was printed and what was due, both without what the spec forgives."""

    printed: str
    due: str
    given: str = ""
    """All of the test's input."""


def confirmed_slip(shown: Output, others: Sequence[Output], fixed: FixedText) -> Cause | None:
    """Returns the slip in `shown`, if the evidence bears it out.

    `others` are the program's outputs at the same point of its public tests. A right one has
    `printed` equal to `due`.
    """
    slip = name_slip(shown.printed, shown.due)
    if slip is None or slip.id in _PLAIN_FACTS:
        return slip
    # A single letter in quotes is more often a bound or a value than a message.
    own_words = {word.lower() for word in fixed.words if len(word) > 1} - _words(shown.given)
    if slip.id in _IN_LETTERS:
        return slip if _is_mistyped(shown, others, own_words) else None
    if slip.id.startswith(_BETWEEN_WORDS):
        beside = _words_beside_differences(shown)
        if all(words & own_words for words in beside):
            return slip
        if any(words and not words & own_words for words in beside):
            return None
    if slip.id == "line-extra" and _are_never_due(shown, others, own_words):
        return slip
    if any(_contradicts(slip, shown, one) for one in others):
        return None
    wrong = [one for one in dict.fromkeys(others) if one.printed != one.due][:_MAX_OTHERS]
    return slip if all(_shows_too(slip, shown, one) for one in wrong) else None


def _shows_too(slip: Cause, shown: Output, other: Output) -> bool:
    """Says whether another wrong output has the same slip, and of the same characters."""
    its_slip = name_slip(other.printed, other.due)
    if its_slip is None or its_slip.id != slip.id:
        return False
    return not slip.id.startswith(_BETWEEN_WORDS) or _changes(other) == _changes(shown)


def _changes(output: Output) -> set[tuple[str, str]]:
    return {
        (output.due[due.start : due.stop], output.printed[printed.start : printed.stop])
        for due, printed in differences(output.due, output.printed)
    }


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _is_mistyped(shown: Output, others: Sequence[Output], own_words: set[str]) -> bool:
    """Says whether the wrong words are the program's own, in lines that are never the right ones."""
    wrong_lines = set(shown.printed.split("\n")) - set(shown.due.split("\n"))
    if any(wrong_lines & set(one.due.split("\n")) for one in others):
        return False
    pairs = zip(_WORD.findall(shown.printed), _WORD.findall(shown.due), strict=False)
    printed, due = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    # A program that has both words in quotes, as "valid" and "invalid", has chosen the wrong one.
    is_choice = printed.lower() != due.lower() and due.lower() in own_words
    return printed.lower() in own_words and not is_choice


def _words_beside_differences(shown: Output) -> list[set[str]]:
    """Returns, for each difference, the due words that it lies in or next to."""
    found = []
    for span, _ in differences(shown.due, shown.printed):
        before = re.findall(r"\w+", shown.due[max(span.start - 80, 0) : span.start])[-1:]
        after = re.findall(r"\w+", shown.due[span.stop : span.stop + 80])[:1]
        found.append(_words(" ".join([*before, shown.due[span.start : span.stop], *after])))
    return found


def _are_never_due(shown: Output, others: Sequence[Output], own_words: set[str]) -> bool:
    """Says whether the extra lines are the program's own text, which no test asks for."""
    due = {_shape(line) for one in (shown, *others) for line in one.due.split("\n")}
    extra = filter(str.strip, odd_lines(shown.printed, shown.due))
    return all(_words(line) & own_words and _shape(line) not in due for line in extra)


def _shape(text: str) -> str:
    return NUMBER.sub("#", text)


def _contradicts(slip: Cause, shown: Output, other: Output) -> bool:
    """Says whether another output is right in a way that this slip in a number would not allow."""
    if other.printed != other.due or _shape(other.due) != _shape(shown.due):
        return False
    numbers = (NUMBER.findall(text) for text in (shown.printed, shown.due, other.due))
    for printed, due, right in zip(*numbers, strict=False):
        if slip.id == "fraction-lost" and printed != due and right.partition(".")[2].strip("0"):
            return True
        if slip.id == "leading-zeros" and len(printed) < len(due) > len(right):
            return True
    return False
