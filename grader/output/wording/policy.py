"""The one policy for a message in a program's own words, for transcripts and models alike.

Spacing, punctuation, letter case, prompts and the label before a right computed value never come
here: they are wording. Any other words may be the answer, so each reader of output gathers the
evidence below, and `decide` weighs it.
"""

import enum
import itertools
from collections.abc import Iterable
from typing import NamedTuple

from grader.text import words_in

CLAUSE_ENDS = ".!?,;"
"""Words beyond one of these marks are extra text. Words within them can turn a message round."""


class Decision(enum.Enum):
    WORDING = "wording"
    ELIMINATED = "wording, by elimination, unless the instructor says otherwise"
    WRONG = "a wrong answer"
    CANNOT_TELL = "cannot tell"


class OwnWords(NamedTuple):
    """What all of a program's games show about one text that it prints in place of a message."""

    is_another_message: bool
    """It is one of the spec's other messages, or is printed for one of them as well."""
    replaces_message: bool
    """It is printed wherever the message is due and nowhere else, and the message never is."""
    rivals_are_exact: bool
    """The messages that it could be taken for are all known, and each is printed where it is due."""
    may_be_turned_round: bool = False


def decide(words: OwnWords) -> Decision:
    """Says whether a text is wording, a wrong answer, or a question for the instructor."""
    if words.is_another_message:
        return Decision.WRONG
    if words.replaces_message and words.rivals_are_exact and not words.may_be_turned_round:
        return Decision.ELIMINATED
    return Decision.CANNOT_TELL


def may_be_turned_round(printed: str, due: str, rivals: Iterable[str]) -> bool:
    """Says whether a text is built as the opposite of a message often is.

    It is the message with something added ("not valid", "incorrect"), or it has what marks a rival
    ("Valid month", for "Invalid"). A right program may print such a text too, so it is only a reason to ask.
    """
    ours, wanted = words_in(printed), words_in(due)
    if wanted < ours:
        return True
    for own, lost in itertools.product(ours - wanted, wanted - ours):
        if min(len(own), len(lost)) > 1 and (own.endswith(lost) or lost.endswith(own)):
            return True
    for rival in map(words_in, rivals):
        marks = rival - wanted or rival
        if rival and marks <= ours:
            return True
    return False
