"""The one policy for a message in a program's own words, for transcripts and models alike.

Spacing, punctuation, letter case, prompts and the label before a right computed value never come
here: they are wording. Any other words may be the answer, so each reader of output gathers the
evidence below, and `decide` weighs it.
"""

import enum
from typing import NamedTuple

CLAUSE_ENDS = ".!?,;"
"""Words beyond one of these marks are extra text. Words within them can turn a message round."""


class Decision(enum.Enum):
    WORDING = "wording"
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


def decide(words: OwnWords) -> Decision:
    """Says whether a text is wording, a wrong answer, or a question for the instructor."""
    if words.is_another_message:
        return Decision.WRONG
    if words.replaces_message and words.rivals_are_exact:
        return Decision.WORDING
    return Decision.CANNOT_TELL
