"""The table of checks. A check is imported only for a spec that has a use for it."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from grader.spec.assignment import Assignment
from grader.spec.model import Spec

if TYPE_CHECKING:
    from grader.judge.check import Check


class CheckRow(NamedTuple):
    name: str
    """`module:Class`, where the module is under `grader.checks`."""
    applies_to: Callable[[Spec], bool] = lambda spec: True

    def load(self) -> type[Check]:
        module, _, name = self.name.partition(":")
        kind: type[Check] = getattr(importlib.import_module(f"grader.checks.{module}"), name)
        return kind


# In the order in which they judge. Memory and Leaks replay the games of those above them.
CHECKS = (
    CheckRow("compiles:Compiles"),
    CheckRow("file_name:FileName"),
    CheckRow("rules.check:SourceRules"),
    CheckRow("manual:Manual"),
    CheckRow("transcripts.listed_games:ListedGames"),
    CheckRow("transcripts.scripted:Scripted", lambda spec: spec.has_transcripts),
    CheckRow("transcripts.generated:Generated", lambda spec: bool(spec.generate or spec.recorded)),
    CheckRow("transcripts.wording:Wording"),
    CheckRow("transcripts.secret:SecretDraw", lambda spec: spec.secret is not None),
    CheckRow("referee.check:Refereed"),
    CheckRow("model.check:Modelled", lambda spec: spec.model is not None),
    CheckRow("calls.check:Calls", lambda spec: bool(spec.calls)),
    CheckRow("suites.check:Suites", lambda spec: bool(spec.suites or spec.workspace)),
    CheckRow(
        "suites.own_tests:OwnTests", lambda spec: any(s.own_tests or s.wrong for s in spec.suites)
    ),
    CheckRow("memory:Memory"),
    CheckRow("leaks:Leaks"),
    CheckRow("transcripts.secret:Undrawn", lambda spec: spec.secret is not None),
    CheckRow("unanswered:Unanswered"),
    CheckRow("out_of_time:OutOfTime"),
    CheckRow("pictures.check:Pictures"),
)


def checks_for(assignment: Assignment) -> list[Check]:
    """Returns the checks that apply to the spec. Each can see the others."""
    checks: list[Check] = []
    for row in CHECKS:
        if row.applies_to(assignment.spec):
            checks.append(row.load()(assignment, checks))
    return checks
