"""Everything that is done to one submission: build, play, and judge."""

import contextlib
import functools
import re
import signal
import threading
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.errors import Error, GraderError
from grader.intake.submission import Submission
from grader.judge.compiler_messages import read_diagnostics
from grader.judge.differences import Comparer
from grader.judge.findings import Examination, Finding
from grader.judge.games import judge_games
from grader.judge.generated import Contest
from grader.judge.late_replies import allow_for_late_replies
from grader.judge.ledger import Ledger
from grader.judge.memory import judge_memory
from grader.judge.oracle import Oracle
from grader.judge.readings import other_readings
from grader.judge.secrets import Secrets
from grader.judge.source import fail_to_compile, judge_source
from grader.judge.uninitialised import blame_uninitialised
from grader.judge.verdict import Verdict
from grader.judge.wording_slips import phrases_in
from grader.run.build import Build
from grader.run.prepare import build_reference, prepare_build
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Game, Transcript
from grader.run.workshop import Workshop
from grader.spec.load import Assignment
from grader.spec.model import Spec
from grader.spec.script import parse_script
from grader.text import decode

_MAX_LOG_CHARACTERS = 6000
_REFEREE_SECONDS = 60.0


class Examiner(contextlib.ExitStack):
    """Holds what all submissions share. Workers inherit it, with the reference already built."""

    def __init__(
        self, assignment: Assignment, workshop: Workshop, seed: int, scratch: Path
    ) -> None:
        super().__init__()
        self._assignment, self._spec = assignment, assignment.spec
        self._workshop, self._seed, self._scratch = workshop, seed, scratch
        self._oracle: Oracle | None = None
        if self._spec.generate and assignment.has_reference:
            reference = self.enter_context(build_reference(assignment, workshop, scratch))
            self._oracle = Oracle(reference, assignment, seed)

    def examine(self, submission: Submission) -> Examination:
        """Never raises for one submission's sake: our own failures come back as `error` findings."""
        try:
            return allow_for_late_replies(submission, self._spec, self._examine)
        except Exception as error:
            return failed_examination(self._spec, _describe(error))

    @functools.cached_property
    def _comparer(self) -> Comparer:
        games = [*self._spec.games, *self._assignment.recorded]
        if self._oracle is not None:
            games += self._oracle.games()
        outputs = (text for game in games for text in parse_script(game.transcript).outputs)
        return Comparer(self._spec, phrases_in(outputs))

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
            compiled = build.compile(sanitize=spec.item_checking("memory") is not None)
            diagnostics = read_diagnostics(compiled.log, build.shown_names)
            if compiled.succeeded:
                verdict = self._play_either_way(submission, build)
                if compiles:
                    verdict.passed(compiles.id)
                return replace(verdict.close(), diagnostics=diagnostics)
            judge_source(spec, submission, build, False, verdict)
        for item in blamed:
            fail_to_compile(item, compiled, diagnostics, spec, verdict)
        log = _stable_log(compiled.log, self._workshop)
        return replace(verdict.close(blamed[0]), diagnostics=diagnostics, compiler_log=log)

    def _play_either_way(self, submission: Submission, build: Build) -> Ledger:
        verdict, sample = self._play(submission, build)
        for reading in other_readings(build, sample) if verdict.checks_lost and sample else ():
            usual, build.reading = build.reading, reading
            other = self._play(submission, build)[0]
            if other.checks_lost < verdict.checks_lost:
                verdict = other
            else:
                build.reading = usual
        return verdict

    def _play(
        self, submission: Submission, build: Build, use_bulk: bool = True
    ) -> tuple[Ledger, Transcript | None]:
        """Also gives the longest game that was played at the terminal."""
        assignment, spec, seed = self._assignment, self._spec, self._seed
        memory = spec.item_checking("memory")
        with Runner(build, use_bulk=use_bulk) as program:
            verdict = Ledger(spec, program.confirm, getattr(assignment.referee, "CHECKS", ()))
            secrets = Secrets(program, assignment, seed)
            judge_source(spec, submission, build, True, verdict)
            verdict.begin_play()
            judge_games(program, assignment, secrets, self._comparer, verdict)
            if self._oracle is not None:
                Contest(self._oracle, program, secrets, self._comparer, verdict).judge()
            secrets.judge_draw(verdict)
            if assignment.referee is not None:
                with _stopping_endless_loops():
                    assignment.referee.judge(program, spec, seed, verdict)
            if memory:
                judge_memory(build, program, memory.id, verdict)
            # A memory error explains a difference between two runs. Otherwise the terminal decides.
            if (
                use_bulk
                and program.has_disagreed
                and not (memory and verdict.has_failed(memory.id))
            ):
                return self._play(submission, build, use_bulk=False)
            if not secrets.seen:
                _explain_silence(program, spec, verdict)
            blame_uninitialised(build, program, verdict)
        return verdict, max(program.at_terminal.values(), key=lambda t: len(t.moves), default=None)


def _explain_silence(program: Program, spec: Spec, verdict: Verdict) -> None:
    """If no secret could be learnt, no game was played, and nothing has failed to take the blame."""
    if spec.secret and not any(verdict.has_failed(item.id) for item in spec.rubric):
        game = program.play(Game(spec.secret.reveal.type if spec.secret.reveal else ()))
        summary = f"The program neither shows its secret nor ends on the right guess. {verdict.ending(game)}"
        verdict.fail(next(item.id for item in spec.rubric if item.check == "play"), summary, game)


def failed_examination(spec: Spec, reason: str) -> Examination:
    checks = (check for item in spec.rubric for check in item.checks)
    return Examination(dict.fromkeys(checks, Finding("error", detail=reason)))


def _stable_log(log: bytes, workshop: Workshop) -> str:
    """Without this machine's paths and temporary names, which differ from run to run."""
    text = decode(log).replace(workshop.toolchain.folder, "grader")
    return re.sub(r"(?:\./)?(?:cc\w{6}|\S+-[0-9a-f]{6})\.o\b", "program.o", text)[
        :_MAX_LOG_CHARACTERS
    ]


@contextlib.contextmanager
def _stopping_endless_loops() -> Iterator[None]:
    """Counts this process's own CPU time. Signals reach only the main thread."""

    def stop(*_: object) -> None:
        raise GraderError(f"the referee was stopped after {_REFEREE_SECONDS:g} s; does it loop?")

    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, stop))
            undo.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, _REFEREE_SECONDS)
        yield


def _describe(error: Exception) -> str:
    import traceback

    if isinstance(error, Error):
        return str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
