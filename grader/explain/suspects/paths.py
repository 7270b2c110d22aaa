"""How a statement lies on the way to the wrong output."""

from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.slicing import Fact
from grader.explain.suspects.inquiry import Inquiry, Sign

_FAR = 9
_SAYS_NO_TEST = ("input", "round", "loop", "argument", "test", "kept")


def path_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None:
        return
    last_right = _last_right_print(inquiry, run)
    for fact in inquiry.facts:
        statement = inquiry.statement_of(fact)
        yield from _on_the_way(inquiry, fact, fact.distance)
        if last_right is not None and _is_new(run, fact.step, last_right):
            yield Sign("first-time", statement)
        if fact.kind == "result" and not statement.jump:
            is_empty = statement.site.is_round and len(run.rounds(fact.step)) == 1
            is_empty = is_empty and statement.node.type != "do_statement"
            text = "The loop does not go round at all." if is_empty else ""
            yield Sign("no-return", statement, fact=fact, text=text)
        if run.frame(fact.step).number != run.frame(inquiry.facts[0].step).number:
            yield Sign("in-helper", statement)
        if fact.kind == "loop" and len(run.rounds(fact.step)) == 1:
            yield Sign("no-rounds", statement, fact=fact)
        # The slice says the test that chose a step together with the step.
        test = None if fact.kind in _SAYS_NO_TEST else run.branch_of(fact.step)
        if test is not None:
            yield from _on_the_way(inquiry, Fact("test", test), fact.distance + 0.5)
            if last_right is not None and _is_new(run, test, last_right):
                yield Sign("first-time", run.statement(test))


def _on_the_way(inquiry: Inquiry, fact: Fact, distance: float) -> Iterator[Sign]:
    statement = inquiry.statement_of(fact)
    # A loop that is still going has decided little.
    yield Sign("on-the-way", statement, 0.5 if fact.kind == "round" else 1, fact)
    yield Sign("near", statement, max(1 - distance / _FAR, 0))


def _last_right_print(inquiry: Inquiry, run: Dependencies) -> int | None:
    """Returns the last step before the wrong line of output at which its printer ran."""
    shown, found, printer = inquiry.failed.text, inquiry.failed.difference, inquiry.printer
    if not (shown and found and printer):
        return None
    line = shown.start + shown.printed.rfind("\n", 0, found.printed.start) + 1
    earlier = [one for one in run.runs[printer.number] if run.steps[one].printed < line]
    return earlier[-1] if earlier else None


def _is_new(run: Dependencies, step: int, since: int) -> bool:
    """Says whether a step does what none did up to another: it runs a statement, or a test goes a way."""
    site, outcome = run.steps[step].site, run.steps[step].outcome
    return all(run.steps[one].outcome != outcome for one in run.runs_between(site, 0, since + 1))
