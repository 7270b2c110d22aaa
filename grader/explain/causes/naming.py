"""Finds the common mistake behind a failure, if there is one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.explain.causes.evidence import Evidence
from grader.explain.causes.table import MISTAKES, Mistake
from grader.explain.failed_run import FailedRun
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.outline import outline_of
from grader.explain.history.slicing import Fact
from grader.explain.history.telling import slice_of
from grader.explain.probed import Test
from grader.languages.traits import Trait
from grader.results.findings import Cause, Place
from grader.source.tree import line_of


class Named(NamedTuple):
    """A common mistake that was found."""

    cause: Cause
    place: Place
    """Its line, with what it did in this run."""


def cause_of(failed: FailedRun, has_unset: bool, tests: Sequence[Test]) -> Named | None:
    """Returns the first mistake that is found.

    If a variable with no value spoils the run, only a mistake that left it so is named: any other
    may follow from its leftover value.
    """
    traits = failed.subject.syntax.traits
    mistakes = [
        one for one in MISTAKES if one.needs in traits and (one.leaves_unset or not has_unset)
    ]
    if failed.is_wording:
        return None
    if failed.dependencies is None:
        return _undefined_cause(failed, [one for one in mistakes if one.is_undefined], tests)
    relevant = _steps_of(failed.dependencies, slice_of(failed))
    # With no way back from the output, only what is wrong in itself can be named.
    mistakes = [one for one in mistakes if relevant or not one.needs_history]
    return _first(Evidence(failed, failed.dependencies, relevant, tests), mistakes)


def _undefined_cause(
    failed: FailedRun, mistakes: Sequence[Mistake], tests: Sequence[Test]
) -> Named | None:
    """Returns why a program goes another way once it has probes: it uses what it has not set."""
    is_native = Trait.UNCHECKED in failed.subject.syntax.traits
    if not is_native or failed.traced.trace is None or failed.game.needs_harness:
        return None
    recording = failed.program.record_any_way(failed.game)
    if recording is None:
        return None
    dependencies = Dependencies(outline_of(failed.subject), recording)
    named = _first(Evidence(failed, dependencies, set(dependencies.starts), tests), mistakes)
    # Nobody is shown the steps of this other run.
    return named and Named(named.cause, replace(named.place, step=None))


def _steps_of(dependencies: Dependencies, facts: Iterable[Fact]) -> set[int]:
    """Returns the steps of some facts, and the tests that chose them."""
    steps = {
        dependencies.starts[step]
        for fact in facts
        for step in (fact.step, *fact.repeats, *(write.step for write in fact.writes))
    }
    return steps | {test for step in steps if (test := dependencies.chosen_by(step)) is not None}


def _first(evidence: Evidence, mistakes: Iterable[Mistake]) -> Named | None:
    for mistake in mistakes:
        if found := next(mistake.find(evidence), None):
            line = line_of(found.node) if found.node else found.at.statement.line
            place = evidence.failed.subject.place(
                found.at.source, line, found.text, "cause", found.at.step
            )
            return Named(Cause(mistake.id, mistake.lesson), place)
    return None
