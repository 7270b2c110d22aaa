"""What the other tests say: which of them run a statement, which way it goes, and what edits there do."""

import math
from collections.abc import Callable, Iterator, Sequence

from grader.explain.failed_run import without_harness
from grader.explain.history.outline import Guard, Statement
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.tracing import Trace


def coverage_signs(inquiry: Inquiry) -> Iterator[Sign]:
    passing = inquiry.passing
    failing = [trace for test, trace in inquiry.tests.items() if test.wrong] or [inquiry.trace]
    every = [inquiry.trace, *failing, *passing]
    firsts: dict[Guard, Statement] = {}
    for one in reversed(inquiry.outline.statements.values()):
        if one.guard:
            firsts[one.guard] = one
    for statement in inquiry.statements:
        entry = statement.number - statement.site.is_round
        ways = [_runs(entry)]
        if (body := firsts.get(Guard(statement.number, True))) is not None:
            ways += [_runs(body.number), _runs_more(entry, body.number)]
        taken = [_suspicion(way, failing, passing) for way in ways if way(inquiry.trace)]
        yield Sign("failing-run-it", statement, taken[0])
        yield Sign("failing-go-so", statement, max(taken))
        for outcome in (True, False):
            body = firsts.get(Guard(statement.number, outcome))
            if body and not any(map(_runs(body.number), every)):
                yield Sign("never", statement)


def edit_signs(inquiry: Inquiry) -> Iterator[Sign]:
    game = without_harness(inquiry.run.game.game)
    for statement in inquiry.statements:
        entry = statement.number - statement.site.is_round
        yield Sign("edit-helps", statement, inquiry.record.support(entry, game) ** 2)


def _runs(site: int) -> Callable[[Trace], bool]:
    return lambda trace: trace.sites[site].times > 0


def _runs_more(site: int, other: int) -> Callable[[Trace], bool]:
    return lambda trace: trace.sites[site].times > trace.sites[other].times


def _suspicion(
    way: Callable[[Trace], bool], failing: Sequence[Trace], passing: Sequence[Trace]
) -> float:
    """Returns Ochiai's measure: 1 if all the failing tests go this way, and no others."""
    bad, good = sum(map(way, failing)), sum(map(way, passing))
    return bad / math.sqrt(len(failing) * (bad + good)) if bad else 0
