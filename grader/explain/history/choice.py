"""Picks the few facts of a slice that a beginner needs."""

import dataclasses
from collections.abc import Sequence

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.slicing import Fact
from grader.explain.history.words import reason_of

_MAX_ROWS, _ENOUGH_ROWS, _MAX_UNFOLDED = 6, 4, 2
_NEAR, _FAR, _EARLIER_TURN = 3.3, 6, 0.7


def chosen(run: Dependencies, facts: Sequence[Fact], turn: int) -> list[Fact]:
    """Returns the nearest facts that each tell something new, in the order of time."""

    def distance(fact: Fact) -> float:
        return fact.distance + (_EARLIER_TURN if fact.step < turn else 0)

    rows: list[Fact] = []
    told: set[int] = set()
    for fact in sorted((one for one in facts if not one.is_passing), key=distance):
        site = run.steps[fact.step].site
        if distance(fact) > (_NEAR if len(rows) >= _ENOUGH_ROWS else _FAR):
            break
        if fact.kind in ("write", "input") and (same := _beside(fact, rows)):
            if fact.writes[-1].label in (one.label for one in same.writes):
                continue
            rows[rows.index(same)] = dataclasses.replace(same, writes=[*same.writes, *fact.writes])
        elif site not in told and len(rows) < _MAX_ROWS:
            told.add(site)
            if (test := reason_of(run, fact)) is not None:
                told.add(run.steps[test].site)
            rows += _unfolded(fact) if test is not None and len(rows) + 1 < _MAX_ROWS else [fact]
    return sorted(rows, key=lambda one: (_time_of(run, one), -one.distance))


def _beside(fact: Fact, rows: Sequence[Fact]) -> Fact | None:
    """Returns the row for another variable that the same step set."""
    alike = (one for one in rows if (one.kind, one.step) == (fact.kind, fact.step))
    same = next(alike, None)
    writes = [*same.writes, *fact.writes] if same else []
    is_apart = not any(one.label.startswith(f"{w.label}[") for one in writes for w in writes)
    return same if is_apart and {one.step for one in writes} == {fact.step} else None


def _unfolded(fact: Fact) -> list[Fact]:
    if not 1 < len(fact.writes) <= _MAX_UNFOLDED:
        return [fact]
    return [
        dataclasses.replace(fact, step=one.step, repeats=[one.step], writes=[one])
        for one in fact.writes
    ]


def _time_of(run: Dependencies, fact: Fact) -> int:
    """Returns when it happened: a statement does its own work after its calls."""
    if fact.kind == "loop" and not fact.target:
        return run.rounds(fact.step)[0]
    return fact.step if fact.kind == "argument" else run.end(fact.step)
