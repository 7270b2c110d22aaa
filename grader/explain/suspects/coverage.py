"""What the other tests say: which of them run a statement, which way it goes, and what edits there do."""

from collections.abc import Iterator

from grader.explain.failed_run import without_harness
from grader.explain.ochiai import Way, ochiai, through
from grader.explain.suspects.inquiry import Inquiry, Sign


def coverage_signs(inquiry: Inquiry) -> Iterator[Sign]:
    passing = inquiry.passing
    failing = [trace for test, trace in inquiry.tests.items() if test.wrong] or [inquiry.trace]
    every = [inquiry.trace, *failing, *passing]
    for statement in inquiry.statements:
        ways = [through(statement.start)]
        if body := inquiry.branch(statement, True):
            ways += [through(body[0].number), _runs_more(statement.start, body[0].number)]
        taken = [ochiai(way, failing, passing) for way in ways if way(inquiry.trace)]
        yield Sign("failing-run-it", statement, taken[0])
        yield Sign("failing-go-so", statement, max(taken))
        for outcome in (True, False):
            body = inquiry.branch(statement, outcome)
            if body and not any(map(through(body[0].number), every)):
                yield Sign("never", statement)


def edit_signs(inquiry: Inquiry) -> Iterator[Sign]:
    game = without_harness(inquiry.failed.game)
    for statement in inquiry.statements:
        yield Sign("edit-helps", statement, inquiry.record.support(statement.start, game) ** 2)
        # At a test, such an edit reverses the decision. It counts though it may spoil other games.
        if any(game in one.mended for one in inquiry.record.effects.get(statement.start, ())):
            yield Sign("edit-mends", statement)


def _runs_more(site: int, other: int) -> Way:
    return lambda trace: trace.sites[site].times > trace.sites[other].times
