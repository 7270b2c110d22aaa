"""Words for a line that may or may not mean what was due."""

from grader.results.findings import Question
from grader.spec.meanings import NOTHING, VALUE, left_out
from grader.text import shorten


def describe_question(question: Question, when: str) -> str:
    """Returns a sentence that is true whatever the answer, and gives the student the exact words."""
    printed, due = shorten(question.printed, 100), shorten(question.due, 100)
    if question.printed == left_out(question.due):
        what = f'should print "{due}", but it does not'
    elif question.due == NOTHING:
        what = f'also prints "{printed}", which is not expected'
    else:
        what = f'should print "{due}", not "{printed}"'
    if VALUE in printed + due:
        what += f" ({VALUE} is a value)"
    if not when:
        return f"The program {what}."
    when = when.strip()
    return f"{when[0].upper()}{when[1:]}, the program {what}."
