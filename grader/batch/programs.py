"""Examines a hand-in with several programs: each by its own spec, and then the findings together."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from grader.batch.examine import Compiled, Examiner
from grader.checks.table import checks_for
from grader.judge.check import Remark
from grader.results.findings import Diagnostic, Examination, Failure, Finding, Place
from grader.run.machine import Machine
from grader.spec.assignment import Assignment
from grader.spec.model import Item, Spec
from grader.spec.programs import parts_of
from grader.submission import Submission

_WORST_FIRST = ("error", "fail", "skip", "pass")
_Located = TypeVar("_Located", Diagnostic, Failure, Place)


class ProgramsExaminer(contextlib.ExitStack):
    """An `Examiner` for each program."""

    def __init__(
        self, assignment: Assignment, machine: Machine, seed: int, scratch: Path, gives_hints: bool
    ) -> None:
        super().__init__()
        self._spec, self._examiners = assignment.spec, dict[str, Examiner]()
        with contextlib.ExitStack() as closing:
            for name in parts_of(assignment.spec):
                own = assignment.for_program(name)
                examiner = Examiner(own, checks_for(own), machine, seed, scratch, gives_hints)
                self._examiners[name] = closing.enter_context(examiner)
            self.enter_context(closing.pop_all())

    def remarks(self) -> list[Remark]:
        return [one for examiner in self._examiners.values() for one in examiner.remarks()]

    def examine(
        self,
        submission: Submission,
        judged: Callable[[Examination], None] = lambda marks: None,
        compiled: Compiled = lambda: None,
    ) -> Examination:
        """Does what `Examiner.examine` does. No marks are given early, and no build is begun early."""
        # A student who handed in nothing has no parts.
        parts = {name: submission.parts.get(name, submission) for name in self._examiners}
        if submission.is_ambiguous:
            parts = dict.fromkeys(
                parts, Submission("", problem=submission.problem, is_ambiguous=True)
            )
        each = {
            name: _labelled(self._examiners[name].examine(part), name, part, submission)
            for name, part in parts.items()
        }
        return _merged(each, parts, self._spec)


def examiner_for(
    assignment: Assignment, machine: Machine, seed: int, scratch: Path, gives_hints: bool = True
) -> Examiner | ProgramsExaminer:
    if assignment.spec.programs:
        return ProgramsExaminer(assignment, machine, seed, scratch, gives_hints)
    return Examiner(assignment, checks_for(assignment), machine, seed, scratch, gives_hints)


def _labelled(found: Examination, name: str, part: Submission, whole: Submission) -> Examination:
    """Names the program in its examples, and gives its files the names that the report lists."""
    prefix = whole.prefix_of(name)

    def listed_name(file: str) -> str:
        return prefix + file if any(one.name == file for one in part.files) else file

    def moved(one: _Located) -> _Located:
        return replace(one, file=listed_name(one.file))

    def labelled(failure: Failure) -> Failure:
        example = failure.example and replace(failure.example, program=name)
        places, history = (tuple(map(moved, some)) for some in (failure.places, failure.history))
        if steps := failure.walkthrough:
            steps = replace(steps, files=tuple(map(listed_name, steps.files)))
        return replace(
            moved(failure), example=example, places=places, history=history, walkthrough=steps
        )

    findings = {
        check: replace(one, failures=tuple(map(labelled, one.failures)))
        for check, one in found.findings.items()
    }
    if part.is_ambiguous:
        findings = dict.fromkeys(findings, Finding("skip", detail=part.problem, is_undecided=True))
    exhibits = tuple(
        replace(one, title=f"{name}: {one.title}") if name else one for one in found.exhibits
    )
    diagnostics = tuple(map(moved, found.diagnostics))
    return replace(found, findings=findings, diagnostics=diagnostics, exhibits=exhibits)


def _merged(
    each: Mapping[str, Examination], parts: Mapping[str, Submission], spec: Spec
) -> Examination:
    unbuilt = {
        name
        for name, part in parts.items()
        if not part.is_ambiguous and (not part.programs or each[name].compiler_log)
    }
    findings = {}
    for item in (one for one in spec.rubric if one.check != "manual"):
        for check in item.checks:
            own = {name: one.findings[check] for name, one in each.items() if check in one.findings}
            counted = [
                one
                for name, one in own.items()
                if name not in unbuilt or _needs_all(item, check, spec)
            ]
            findings[check] = _worst(counted or list(own.values()), check, spec)
    examinations = each.values()
    return Examination(
        findings,
        tuple({note.id: note for one in examinations for note in one.notes}.values()),
        tuple(dict.fromkeys(found for one in examinations for found in one.diagnostics)),
        "\n".join(dict.fromkeys(one.compiler_log for one in examinations if one.compiler_log)),
        tuple(dict.fromkeys(flag for one in examinations for flag in one.review_flags)),
        tuple(dict.fromkeys(text for one in examinations for text in one.spec_warnings)),
        tuple(exhibit for one in examinations for exhibit in one.exhibits),
    )


def _needs_all(item: Item, check: str, spec: Spec) -> bool:
    """Says whether a program that cannot be run costs this check. Wording, memory and the like
    are judged on the programs that can.
    """
    return item.check in ("compiles", "file-name") or check in spec.played_checks


def _worst(findings: Sequence[Finding], check: str, spec: Spec) -> Finding:
    if not findings:
        if check in spec.withheld_checks or spec.withheld:
            return Finding("skip", detail="Decided by hidden tests, after you hand in.")
        return Finding("error", detail="Nothing in the spec judged this item.")
    # What is blocked earns nothing whatever the instructor says of another program.
    worst = min(findings, key=lambda one: (_WORST_FIRST.index(one.status), one.is_undecided))
    alike = [
        one
        for one in findings
        if (one.status, one.is_undecided) == (worst.status, worst.is_undecided)
    ]
    failures = tuple(failure for one in alike for failure in one.failures)
    return replace(worst, failures=failures, share=min(one.share for one in alike))
