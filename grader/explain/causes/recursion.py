"""Calls that go deeper and deeper."""

import itertools
from collections.abc import Iterator, Sequence

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import operands, quoted
from grader.explain.history.evaluation import Call
from grader.explain.history.outline import parameters_of
from grader.languages.recording import MAX_DEPTH
from grader.source.tree import COMPARISONS, condition_of, walk
from grader.text import shorten

_CALLS_SHOWN = 5
_LEAST_CALLS = 900
"""No language runs out of room for fewer."""


def never_ends(run: Evidence) -> Iterator[Found]:
    dependencies, trace = run.dependencies, run.failed.traced.trace
    stack = run.steps[-1].stack
    if len(stack) < MAX_DEPTH or trace is None or not run.failed.played.ending.is_abnormal:
        return
    frames = [one.number for one in stack if one.function == stack[-1].function]
    calls = [dependencies.call(one) for one in frames]
    if len(calls) < _CALLS_SHOWN or frames[-1] not in dependencies.callers:
        return
    call = run.at(dependencies.callers[frames[-1]])
    if trace.sites[call.statement.number].times < _LEAST_CALLS:
        return
    earlier, later = (_tests_of(run, one, after) for one, after in itertools.pairwise(calls[-3:]))
    if any(_is_nearer(*pair) for pair in zip(earlier, later, strict=False)):
        return
    text = f"The calls go deeper and deeper: {_chain(calls)}."
    if not later or _passes_the_same(call, calls[-1]):
        yield Found(call, text)
    else:
        test = later[0]
        condition = quoted(condition_of(test.statement.node) or test.statement.node)
        outcome = "true" if test.outcome else "false"
        runs = dependencies.runs_between(test.statement.number, calls[0].first, len(run.steps))
        own = (one for one in runs if dependencies.frame(one).number in frames)
        if all(run.steps[one].outcome in (test.outcome, None) for one in own):
            text += f" {condition} is {outcome} in each, so this test does not stop them."
        yield Found(test, text)


def _tests_of(run: Evidence, call: Call, following: Call) -> list[Moment]:
    """Returns the branches that a call went through on its way to the next."""
    frame = run.dependencies.frame(call.first).number
    found = (run.at(step) for step in range(call.first, following.first))
    return [
        at
        for at in found
        if at.outcome is not None and run.frame_of(at) == frame and not at.statement.site.is_round
    ]


def _is_nearer(earlier: Moment, later: Moment) -> bool:
    """Says whether two numbers that a test compares have come closer, so that it may yet be met."""
    condition = condition_of(later.statement.node)
    if condition is None or earlier.statement is not later.statement:
        return False
    for pair in filter(None, (operands(one, *COMPARISONS) for one in walk(condition))):
        gaps = []
        for at in (earlier, later):
            left, right = map(at.number, pair)
            if left is not None and right is not None:
                gaps.append(abs(left - right))
        if len(gaps) == 2 and gaps[1] < gaps[0]:
            return True
    return False


def _passes_the_same(at: Moment, call: Call) -> bool:
    """Says whether a statement calls its function with just its own parameters, as they are."""
    names = parameters_of(at.statement)
    return any(
        one.word == call.function and [part.code.rstrip("+-") for part in one.parts] == names
        for one in at.statement.work.walk()
    )


def _chain(calls: Sequence[Call]) -> str:
    said: list[str] = []
    for call in calls[:_CALLS_SHOWN]:
        given = ", ".join(shorten(one.text, 16) if one else "…" for one in call.given)
        said.append(f"`{call.function}({given})`")
        if said[-1] in said[:-1]:
            break
    return f"{', '.join(said)} and so on"
