"""Everything that is done to one submission: build it, and take it through the checks."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.crashes import place_of_crash, report_hint_crash, show_traceback
from grader.errors import WITHHELD, Error, GraderError
from grader.explain.cells import with_cells_named
from grader.files import check_room
from grader.judge.check import BuiltSubmission, Check, ClassContext, Remark, RunContext
from grader.judge.engine_verdict import EngineVerdict
from grader.judge.evidence import Evidence
from grader.judge.repeatability import UNREPEATABLE, has_uncontrolled_randomness
from grader.judge.retries import GradingPass, RunVariant, best_pass
from grader.judge.self_test import check_machine
from grader.languages.build import Build
from grader.languages.prepare import prepare_build
from grader.results.findings import Examination, Finding
from grader.run.machine import Machine
from grader.run.options import PlayOptions
from grader.run.tools import ToolResult
from grader.spec.assignment import Assignment
from grader.spec.model import Spec
from grader.submission import Submission

Compiled = Callable[[], tuple[Build, ToolResult] | None]
"""Gives a submission's build, if that was begun earlier."""


class Examiner(contextlib.ExitStack):
    """Holds what all submissions share. Raises `SpecError` if the spec cannot work."""

    def __init__(
        self,
        assignment: Assignment,
        checks: Sequence[Check],
        machine: Machine,
        seed: int,
        scratch: Path,
        gives_hints: bool = True,
    ) -> None:
        super().__init__()
        self._gives_hints = gives_hints and assignment.spec.hints != "none"
        self._checks, self._spec = checks, assignment.spec
        self._declared = {name for check in checks for name in check.decides()}
        with contextlib.ExitStack() as closing:
            self._shared = ClassContext(assignment, machine, seed, scratch, closing)
            for check in checks:
                check.prepare(self._shared)
            self._shared.closing = self.enter_context(closing.pop_all())

    def remarks(self) -> list[Remark]:
        """Returns what the checks have found out about the spec, with no program at hand."""
        return [one for check in self._checks for one in check.remarks(self._shared)]

    def examine(
        self,
        submission: Submission,
        judged: Callable[[Examination], None] = lambda marks: None,
        compiled: Compiled = lambda: None,
    ) -> Examination:
        """Builds and judges one submission.

        It never raises for one submission's sake: our own failures come back as `error` findings.
        `judged` is given the findings of a program that has failures, before they are explained.
        """
        try:
            with contextlib.ExitStack() as builds:
                examination, best = self._examine(submission, builds, compiled())
                if not (best and best.lost):
                    return examination
                judged(examination)
                explained = replace(examination, findings=self._diagnosed(best).findings)
                return with_cells_named(explained, submission)
        except Exception as error:
            show_traceback(error)
            return failed_examination(self._spec, _describe(error, self._spec))

    def _diagnosed(self, best: GradingPass) -> Examination:
        from grader.explain.diagnosis import diagnosed
        from grader.explain.further_tests import shared_reference
        from grader.explain.proof import Prover

        shared = self._shared

        @contextlib.contextmanager
        def regrade(edited: Submission) -> Iterator[GradingPass | None]:
            with contextlib.ExitStack() as builds:
                work = compiled_work(
                    shared.assignment, shared.machine, shared.scratch, builds, edited
                )
                variant = RunVariant(work, best.variant.options)
                yield self._attempt(builds, variant) if work.is_built else None

        try:
            prover = Prover(regrade, shared.once(shared_reference))
            return diagnosed(best, prover if self._gives_hints else None)
        except Exception as error:
            report_hint_crash(error)
            return best.examination  # The marks stand without an explanation.

    def _examine(
        self,
        submission: Submission,
        builds: contextlib.ExitStack,
        ready: tuple[Build, ToolResult] | None,
    ) -> tuple[Examination, GradingPass | None]:
        shared, best = self._shared, None
        compile_copy = functools.partial(
            compiled_work, shared.assignment, shared.machine, shared.scratch, builds
        )
        if ready:
            work = BuiltSubmission(submission, *ready)
        elif submission.programs:
            work = compile_copy(submission)
        else:
            work = BuiltSubmission(submission)
        if work.build is None:
            return self._unplayed(work), None
        if work.compiled is None:
            return self._with_exhibits(self._unplayed(work), work, PlayOptions()), None
        build, log = work.build, work.compiled.log
        if work.is_built:
            best = best_pass(work, functools.partial(self._attempt, builds), compile_copy)
            examination, game = best.examination, next(iter(best.samples), None)
            played = replace(work, build=best.variant.build)
            examination = self._with_exhibits(examination, played, best.variant.options)
            never_starts = (
                best.lost and game and not game.moves and (game.code or game.ending.is_abnormal)
            )
            said = game.outputs[0] + game.sanitizer_report if game and never_starts else None
        else:
            examination = replace(self._unplayed(work), compiler_log=build.shown_log(log))
            said = log
        check_room(shared.scratch)
        if said is not None:
            check_machine(shared.assignment, shared.machine, build.language, said, shared.scratch)
        return replace(examination, diagnostics=build.diagnostics(log)), best

    def _with_exhibits(
        self, examination: Examination, work: BuiltSubmission, options: PlayOptions
    ) -> Examination:
        each = (check.exhibits(self._shared, work, options) for check in self._checks)
        return replace(examination, exhibits=tuple(one for some in each for one in some))

    def _unplayed(self, work: BuiltSubmission) -> Examination:
        verdict = EngineVerdict(self._spec)
        for check in self._checks:
            check.judge_project(self._shared, work, verdict)
        self._inspect(work, verdict)
        return verdict.close()

    def _undecided(self, work: BuiltSubmission, played: EngineVerdict) -> Examination:
        """Gives what needs no running program, and leaves all else to the instructor."""
        verdict = EngineVerdict(self._spec)
        self._inspect(work, verdict)
        for check, finding in played.close().findings.items():
            needs_play = finding.status != "pass" or played.was_observed(check)
            if needs_play and check not in self._spec.withheld_checks:
                verdict.cannot_tell(check, UNREPEATABLE)
        return verdict.close()

    def _attempt(self, closing: contextlib.ExitStack, variant: RunVariant) -> GradingPass:
        # Source rules read what the student wrote, whichever copy is played.
        played_work = replace(variant.work, build=variant.build)
        with RunContext(self._shared, played_work, variant.options, self._declared) as play:
            verdict, program = play.verdict, play.program
            self._inspect(variant.work, verdict)
            verdict.begin_play()
            for check in self._checks:
                check.play(play)
            for check in self._checks:
                check.judge(play)
                check.judge_project(self._shared, variant.work, verdict)
            # A memory error explains a difference between two runs. Otherwise the terminal decides.
            memory = self._spec.item_checking("memory")
            is_explained = memory is not None and verdict.has_failed(memory.id)
            disagrees = any(runner.disagrees for runner in play.runners) and not is_explained
            has_failed = any(verdict.has_failed(item.id) for item in self._spec.rubric)
            if has_failed and not is_explained and has_uncontrolled_randomness(play):
                return GradingPass(
                    self._undecided(variant.work, verdict), (), False, False, variant, Evidence()
                )
        for runner in play.runners:  # A review that is kept as evidence may play again.
            closing.push(runner)
        was_hurried = any(one.was_hurried for one in play.runners if not one.is_sanitized)
        return GradingPass(
            verdict.close(),
            program.samples,
            disagrees,
            was_hurried,
            variant,
            verdict.evidence,
            play.games,
        )

    def _inspect(self, work: BuiltSubmission, verdict: EngineVerdict) -> None:
        if work.build:
            notes = work.build.language.repairs.notes_on(work.submission.files[0].data)
            if work.is_built:
                notes = [*notes, *work.build.notes()]
            for note in notes:
                verdict.note(note.id, note.text)
        for check in self._checks:
            check.inspect(work, verdict)


def compiled_work(
    assignment: Assignment,
    machine: Machine,
    scratch: Path,
    closing: contextlib.ExitStack,
    submission: Submission,
) -> BuiltSubmission:
    build = closing.enter_context(prepare_build(assignment, machine, submission, scratch))
    compiled = build.compile() if assignment.spec.needs_own_build else None
    return BuiltSubmission(submission, build, compiled)


def failed_examination(spec: Spec, reason: str) -> Examination:
    checks = (check for item in spec.rubric for check in item.checks)
    return Examination(dict.fromkeys(checks, Finding("error", detail=reason)))


def _describe(error: Exception, spec: Spec) -> str:
    """Returns words for an error that give no hidden test away.

    Only a `GraderError` is written with that care.
    """
    if any(one.hidden for one in spec.tests) and not isinstance(error, GraderError | OSError):
        return f"{type(error).__name__} at {place_of_crash(error)} ({WITHHELD})"
    if isinstance(error, Error):
        return str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return f"{type(error).__name__}: {error} ({place_of_crash(error)})"
