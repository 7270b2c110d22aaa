"""Gives a failed run's history, as facts and as places."""

import weakref
from typing import NamedTuple

from grader.explain.failed_run import FailedRun
from grader.explain.history.choice import chosen
from grader.explain.history.slicing import Fact, Start, sliced
from grader.explain.history.starts import start_of
from grader.explain.history.words import sentence_of
from grader.results.findings import Place


class _Slice(NamedTuple):
    facts: list[Fact]
    start: Start | None = None


_slices = weakref.WeakKeyDictionary[FailedRun, _Slice]()


def history_of(failed: FailedRun) -> tuple[Place, ...]:
    """Returns the few steps that led to a failure, in the order of time."""
    facts, start = _slice(failed)
    if start is None or failed.dependencies is None:
        return ()
    rows = chosen(failed.dependencies, facts, start.turn)
    # A single step is a place, and no history.
    return tuple(place_of_fact(failed, one) for one in rows) if len(rows) > 1 else ()


def slice_of(failed: FailedRun) -> list[Fact]:
    """Returns all the facts that a failure rests on, the nearest first; none for mere wording."""
    return _slice(failed).facts


def start_of_slice(failed: FailedRun) -> Start | None:
    """Returns where a failure shows, with the wrong part of its value and where that came from."""
    return _slice(failed).start


def place_of_fact(failed: FailedRun, fact: Fact) -> Place:
    assert failed.dependencies is not None
    site = failed.dependencies.statement(fact.step).site
    text = sentence_of(failed.dependencies, fact)
    return failed.subject.place(site.source, site.line, text, fact.kind, fact.step)


def _slice(failed: FailedRun) -> _Slice:
    """Returns a failure's slice, which is worked out once for as long as its run is kept."""
    if failed not in _slices:
        _slices[failed] = _Slice([])
        if (
            not failed.is_wording
            and failed.dependencies
            and (start := start_of(failed, failed.dependencies))
        ):
            _slices[failed] = _Slice(sliced(failed.dependencies, start), start)
    return _slices[failed]
