"""Says what a suspected statement did in the run. It never says that the statement is wrong."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.explain.history.outline import Statement
from grader.explain.history.slicing import Fact
from grader.explain.history.telling import place_of_fact
from grader.explain.places import last_values
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.results.findings import Place
from grader.text import count, decode, shorten

SUSPECT = "suspect"
_QUOTED = 60


def place_of_statement(inquiry: Inquiry, statement: Statement, signs: Sequence[Sign]) -> Place:
    """Returns its place, in the words of the heaviest signs that have any."""
    telling = next((one for one in signs if one.text), Sign("", statement))
    facts = (one.fact for one in (telling, *signs) if one.fact)
    if statement.is_test and not telling.fact:
        facts = (one for one in facts if one.kind not in ("write", "input", "argument"))
    if fact := next(facts, None) or _last_test(inquiry, statement):
        # The slice knows what a test led to, which its sentence then says.
        is_bare = fact.kind == "test" and not (telling.text and telling.fact)
        at_step = (one for one in inquiry.facts if is_bare and one.step == fact.step)
        same = (one for one in at_step if one.kind != "argument")
        place = place_of_fact(inquiry.failed, next(same, fact))
    else:
        text = _summed_up(inquiry, statement)
        place = inquiry.failed.subject.place(statement.site.source, statement.line, text)
    text = telling.text if telling.is_enough else f"{place.text} {telling.text}".strip()
    return replace(place, text=text, kind=SUSPECT)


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
    own = [one for one in trace.prints if one.site == statement.number]
    if len(own) == 1:
        printed = b"".join(inquiry.failed.played.outputs)[own[0].start : own[0].end]
        if line := decode(printed).strip().partition("\n")[0]:
            return f'This line prints "{shorten(line, _QUOTED)}".'
    values = last_values(subject, trace, statement.number)
    what = "This loop" if statement.site.is_round else "This line"
    text = f"{what} runs {'once' if times == 1 else count(times, 'time')} in this test"
    if values and times == 1 and not statement.site.is_round:
        return f"{text}, when {values}."
    return f"{text}. The last time, {values}." if values else f"{text}."
