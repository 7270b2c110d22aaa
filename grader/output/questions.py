"""Words for a line that may or may not mean what was due."""

import re

from grader.results.findings import Question
from grader.spec.meanings import NOTHING, VALUE, left_out
from grader.text import shorten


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
    pieces = map(re.escape, re.split(f"[{VALUE}#]+", masked))
    found = re.search(r"\S{1,40}".join(pieces), text) if len(masked) < 200 else None
    return shorten(found[0] if found else masked, 100)
