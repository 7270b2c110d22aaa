"""Loads a spec's `referee.py`, and says what it defines."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.spec_code.python_file import import_file
from grader.spec.assignment import Assignment


class Referee(NamedTuple):
    """What a referee's file defines. What it leaves out is None, or empty."""

    judge: Callable[..., None] | None
    expected_outputs: Callable[..., Sequence[str]] | None
    chance_for: Callable[..., Any] | None
    checks: Sequence[str]
    wording: Mapping[str, Sequence[str]]
    switches: Sequence[str]


def referee_of(assignment: Assignment) -> Referee | None:
    if assignment.spec.referee is None:
        return None
    module = import_file(assignment.path.parent / assignment.spec.referee, assignment.code_digest)
    return Referee(
        getattr(module, "judge", None),
        getattr(module, "expected_outputs", None),
        getattr(module, "chance_for", None),
        getattr(module, "CHECKS", ()),
        getattr(module, "WORDING", {}),
        getattr(module, "SWITCHES", ()),
    )
