"""What came of a call, read from its transcript."""

from typing import NamedTuple

from grader.languages.values import Value, read_value
from grader.output.endings import call_title, describe_ending
from grader.run.call_marks import read_call
from grader.run.transcript import Ending, Transcript
from grader.spec.model import Limits
from grader.text import decode, shorten


class Raised(NamedTuple):
    message: str
    file: str
    line: int
    """0 if it never passed through the program's own code."""
    names: tuple[str, ...]
    """Its type's, and then those of the types that it is a kind of."""

    @property
    def title(self) -> str:
        return f"{self.names[0]}: {shorten(self.message, 200)}" if self.message else self.names[0]


class Answer(NamedTuple):
    """What came of a call. With neither a value nor an error, it never came back."""

    has_started: bool
    printed: tuple[str, ...]
    value: Value | None = None
    raised: Raised | None = None
    lacks: str = ""
    """A function that it needed, and that was never defined."""
    has_returned: bool = False


def read_answer(played: Transcript) -> Answer:
    has_started, printed, event, detail = read_call(played)
    answer = Answer(has_started, tuple(map(decode, printed)), has_returned=event == "returns")
    if event == "misses":
        return answer._replace(lacks=detail)
    if (value := read_value(detail)) is None or played.ending.is_abnormal:
        return answer
    facts = [one.text for one in value.items]
    if event == "raises" and len(facts) > 3 and facts[2].isdecimal():
        return answer._replace(
            raised=Raised(facts[0], facts[1], int(facts[2][:9]), tuple(facts[3:]))
        )
    return answer._replace(value=value) if answer.has_returned and has_started else answer


def why_no_answer(played: Transcript, answer: Answer, limits: Limits) -> str:
    """Returns a sentence on why a call gave no value."""
    title = call_title(played)
    if answer.lacks:
        return f"{title} needs `{shorten(answer.lacks, 80)}`, which is declared but never defined."
    if answer.has_returned and played.ending is Ending.OUTPUT_LIMIT:
        return f"{title} gives a value that is far larger than it should be."
    if answer.has_returned and read_value(read_call(played).detail) is None:
        return f"{title} gives a value that cannot be read, such as a pointer that points nowhere."
    if played.ending.is_abnormal:
        return describe_ending(played, limits)
    if played.ending is Ending.WAITING or played.paused:
        more = (
            "more input than is typed"
            if played.game.moves[1:]
            else "input, but nothing is typed here"
        )
        return f"{title} waits for {more}."
    return f"{title} ends the whole program, but should come back to its caller."
