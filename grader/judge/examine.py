"""Everything that is done to one submission: build, play, and judge."""

import contextlib
import re
from pathlib import Path

from msgspec.structs import replace

from grader.errors import Error, SpecError
from grader.files import check_room
from grader.intake.submission import Submission
from grader.judge.compiler_messages import read_diagnostics
from grader.judge.findings import Examination, Finding
from grader.judge.games import GamePlan
from grader.judge.late_replies import allow_for_late_replies
from grader.judge.ledger import Ledger
from grader.judge.oracle import Oracle
from grader.judge.playing import Panel
from grader.judge.reference_checks import check_reference
from grader.judge.source import fail_to_compile, judge_source
from grader.run.prepare import build_reference, prepare_build
from grader.run.self_test import check_machine
from grader.run.workshop import Workshop
from grader.spec.load import Assignment
from grader.spec.model import Spec
from grader.text import decode

_MAX_LOG_CHARACTERS = 6000


class Examiner(contextlib.ExitStack):
    """Holds what all submissions share. Workers inherit it, with the reference already built."""

    def __init__(
        self, assignment: Assignment, workshop: Workshop, seed: int, scratch: Path
    ) -> None:
        super().__init__()
        self._assignment, self._spec = assignment, assignment.spec
        self._workshop, self._scratch = workshop, scratch
        try:
            self._panel = Panel(self._plan(seed), seed)
        except BaseException:
            self.close()
            raise

    def _plan(self, seed: int) -> GamePlan:
        assignment, spec = self._assignment, self._spec
        if not assignment.has_reference or not (spec.generate or (spec.games and not spec.referee)):
            return GamePlan(assignment, None)
        try:
            reference = self.enter_context(
                build_reference(assignment, self._workshop, self._scratch)
            )
        except SpecError:
            if spec.generate:
                raise
            return GamePlan(assignment, None)  # Scripted games stand without it.
        plan = GamePlan(assignment, Oracle(reference, assignment, seed) if spec.generate else None)
        check_reference(assignment, reference, [*plan.scripted, *(c.trial for c in plan.generated)])
        return plan

    def examine(self, submission: Submission) -> Examination:
        """Never raises for one submission's sake: our own failures come back as `error` findings."""
        try:
            return allow_for_late_replies(submission, self._spec, self._examine)
        except Exception as error:
            return failed_examination(self._spec, _describe(error))

    def _examine(self, submission: Submission) -> Examination:
        spec, verdict = self._spec, Ledger(self._spec)
        compiles = spec.item_checking("compiles")
        # With no item for it, a program that cannot be run fails every item.
        blamed = [item.id for item in ([compiles] if compiles else spec.rubric)]
        if not submission.programs:
            for item in [] if submission.is_ambiguous else blamed:
                verdict.fail(item, submission.problem)
            return verdict.close("" if submission.is_ambiguous else blamed[0])
        with prepare_build(self._assignment, self._workshop, submission, self._scratch) as build:
            compiled = build.compile()
            diagnostics = read_diagnostics(compiled.log, build.shown_names)
            if compiled.succeeded:
                verdict, longest = self._panel.judge(submission, build)
                check_room(self._scratch)
                if (
                    longest
                    and not longest.moves
                    and verdict.checks_lost
                    and (longest.code or longest.ending.is_abnormal)
                ):
                    said = longest.outputs[0] + longest.sanitizer_report
                    check_machine(self._assignment, build, said, self._scratch)
                if compiles:
                    verdict.passed(compiles.id)
                return replace(verdict.close(), diagnostics=diagnostics)
            check_room(self._scratch)
            check_machine(self._assignment, build, compiled.log, self._scratch)
            judge_source(spec, submission, build, False, verdict)
        for item in blamed:
            fail_to_compile(item, compiled, diagnostics, spec, verdict)
        log = _stable_log(compiled.log, self._workshop)
        return replace(verdict.close(blamed[0]), diagnostics=diagnostics, compiler_log=log)


def failed_examination(spec: Spec, reason: str) -> Examination:
    checks = (check for item in spec.rubric for check in item.checks)
    return Examination(dict.fromkeys(checks, Finding("error", detail=reason)))


def _stable_log(log: bytes, workshop: Workshop) -> str:
    """Without this machine's paths and temporary names, which differ from run to run."""
    text = decode(log).replace(workshop.toolchain.folder, "grader")
    text = re.sub(r"(?:\./)?(?:cc\w{6}|\S+-[0-9a-f]{6})\.o\b", "program.o", text)
    return text[:_MAX_LOG_CHARACTERS]


def _describe(error: Exception) -> str:
    import traceback

    if isinstance(error, Error):
        return str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
