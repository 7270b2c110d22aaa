"""Words for a line that may or may not mean what was due."""

import re

from grader.results.findings import Question
from grader.spec.meanings import NOTHING, VALUE, left_out
from grader.text import shorten

_MOST_VALUES_WITH_SPACES = 3
"""With more, there are too many ways to divide a line among them."""


def describe_question(question: Question, when: str, output: str, expected: str) -> str:
    """Returns a sentence that is true whatever the answer, and gives the student the exact words."""
    printed, due = _with_values(question.printed, output), _with_values(question.due, expected)
    if question.printed == left_out(question.due):
        what = f'should print "{due}", but it does not'
    elif question.due == NOTHING:
        what = f'also prints "{printed}", which is not expected'
    else:
        what = f'should print "{due}", not "{printed}"'
    if not when:
        return f"The program {what}."
    when = when.strip()
    return f"{when[0].upper()}{when[1:]}, the program {what}."


def _with_values(masked: str, text: str) -> str:
    """Returns the part of a text that a question's masked text stands for."""
    pieces = [*map(re.escape, re.split(f"[{VALUE}#]+", masked))]
    patterns = [r"\S{1,40}".join(pieces)]
    if len(pieces) <= _MOST_VALUES_WITH_SPACES + 1:
        # A value may be a list, or have spaces in it.
        with_commas = r"\S{1,40}(?:(?<=,) \S{1,40}){0,20}".join(pieces)
        patterns = [with_commas, r"\S.{0,80}?".join(pieces) + "(?m:$)"]
    found = (re.search(one, text) for one in patterns if len(masked) < 200)
    return shorten(next((one[0] for one in found if one), masked), 100)
