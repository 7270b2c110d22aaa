"""Gives a failed run's history, as facts and as places."""

import weakref
from typing import NamedTuple

from grader.explain.failed_run import FailedRun
from grader.explain.history.choice import chosen
from grader.explain.history.slicing import Fact, sliced
from grader.explain.history.starts import start_of
from grader.explain.history.words import sentence_of
from grader.results.findings import Place


class _Slice(NamedTuple):
    facts: list[Fact]
    turn: int = 0


_slices = weakref.WeakKeyDictionary[FailedRun, _Slice]()


def history_of(run: FailedRun) -> tuple[Place, ...]:
    """Returns the few steps that led to a failure, in the order of time."""
    facts, turn = _slice(run)
    if not facts or run.dependencies is None:
        return ()
    rows = chosen(run.dependencies, facts, turn)
    # A single step is a place, and no history.
    return tuple(place_of_fact(run, one) for one in rows) if len(rows) > 1 else ()


def slice_of(run: FailedRun) -> list[Fact]:
    """Returns all the facts that a failure rests on, the nearest first; none for mere wording."""
    return _slice(run).facts


def place_of_fact(run: FailedRun, fact: Fact) -> Place:
    assert run.dependencies is not None
    site = run.dependencies.statement(fact.step).site
    file, text = run.subject.shown_name(site.source.name), sentence_of(run.dependencies, fact)
    return Place(file, site.line, text, fact.kind, fact.step)


def _slice(run: FailedRun) -> _Slice:
    if run not in _slices:
        _slices[run] = _Slice([])
        if not run.is_wording and run.dependencies and (start := start_of(run, run.dependencies)):
            _slices[run] = _Slice(sliced(run.dependencies, start), start.turn)
    return _slices[run]
