"""Says what a suspected statement did in the run. It never says that the statement is wrong."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.explain.history.outline import Statement
from grader.explain.history.slicing import Fact
from grader.explain.history.telling import place_of_fact
from grader.explain.places import last_values
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.results.findings import Place
from grader.text import count

SUSPECT = "suspect"


def place_of_statement(inquiry: Inquiry, statement: Statement, signs: Sequence[Sign]) -> Place:
    """Returns its place, in the words of the heaviest signs that have any."""
    fact = next((one.fact for one in signs if one.fact), None) or _last_test(inquiry, statement)
    if fact:
        # The slice knows what the step led to, which its sentence then says.
        same = (one for one in inquiry.facts if fact.kind == "test" and one.step == fact.step)
        place = place_of_fact(inquiry.failed, next(same, fact))
    else:
        text = _summed_up(inquiry, statement)
        place = inquiry.failed.subject.place(statement.site.source, statement.line, text)
    remark = next((one.text for one in signs if one.text), "")
    return replace(place, text=f"{place.text} {remark}".strip(), kind=SUSPECT)


def _last_test(inquiry: Inquiry, statement: Statement) -> Fact | None:
    run = inquiry.failed.dependencies
    if not (run and run.recording.is_whole and statement.is_test):
        return None
    if not (steps := run.runs[statement.number]):
        return None
    if not statement.site.is_round:
        return Fact("test", steps[-1])
    return Fact("loop" if run.steps[steps[-1]].outcome is False else "round", steps[-1])


def _summed_up(inquiry: Inquiry, statement: Statement) -> str:
    """Returns what the trace says of it, which is all that is known of a very long run."""
    subject, trace = inquiry.failed.subject, inquiry.trace
    times = trace.sites[statement.start].times
    values = last_values(subject, trace, statement.number)
    what = "This loop" if statement.site.is_round else "This line"
    text = f"{what} runs {'once' if times == 1 else count(times, 'time')} in this test"
    if values and times == 1 and not statement.site.is_round:
        return f"{text}, when {values}."
    return f"{text}. The last time, {values}." if values else f"{text}."
