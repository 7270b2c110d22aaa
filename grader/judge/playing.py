"""Takes a built submission through every judge that needs it played."""

import contextlib
import signal
import threading
from collections.abc import Iterator

from grader.errors import GraderError
from grader.intake.submission import Submission
from grader.judge.games import GameJudge, GamePlan
from grader.judge.ledger import Ledger
from grader.judge.memory import judge_memory
from grader.judge.readings import other_readings
from grader.judge.secrets import Secrets
from grader.judge.source import judge_source
from grader.judge.uninitialised import blame_uninitialised
from grader.judge.verdict import Verdict
from grader.run.build import Build
from grader.run.program import Program
from grader.run.runner import Patience, Runner
from grader.run.transcript import Game, Transcript
from grader.spec.model import Spec
from grader.text import decode, to_utf8

_REFEREE_SECONDS = 60.0


class Panel:
    def __init__(self, plan: GamePlan, seed: int) -> None:
        self._plan, self._seed = plan, seed
        self._assignment, self._spec = plan.assignment, plan.assignment.spec

    def judge(self, submission: Submission, build: Build) -> tuple[Ledger, Transcript | None]:
        """Under the reading of its habits that loses it least, and with its longest game."""
        verdict, sample = self._play(submission, build)
        for reading in other_readings(build, sample) if verdict.checks_lost and sample else ():
            usual, build.reading = build.reading, reading
            other = self._play(submission, build)[0]
            if other.checks_lost < verdict.checks_lost:
                verdict = other
            else:
                build.reading = usual
        return verdict, sample

    def _play(
        self, submission: Submission, build: Build, use_bulk: bool = True, is_rationed: bool = True
    ) -> tuple[Ledger, Transcript | None]:
        """Also gives the longest game that was played at the terminal."""
        assignment, spec, seed = self._assignment, self._spec, self._seed
        memory = spec.item_checking("memory")
        with Runner(
            build, patience=Patience(is_rationed=is_rationed), use_bulk=use_bulk
        ) as program:
            verdict = Ledger(spec, program.confirm, getattr(assignment.referee, "CHECKS", ()))
            secrets = Secrets(program, assignment, seed)
            judge_source(spec, submission, build, True, verdict)
            verdict.begin_play()
            sources = [decode(to_utf8(data)) for data in build.sources.files.values()]
            GameJudge(self._plan, program, secrets, verdict).judge(sources)
            secrets.judge_draw(verdict)
            if assignment.referee is not None:
                with _stopping_endless_loops():
                    assignment.referee.judge(program, spec, seed, verdict)
            if memory:
                judge_memory(build, program, memory.id, verdict)
            # A memory error explains a difference between two runs. Otherwise the terminal decides.
            is_explained = memory is not None and verdict.has_failed(memory.id)
            if use_bulk and program.has_disagreed and not is_explained:
                return self._play(submission, build, False, is_rationed)
            if is_rationed and program.was_hurried:
                return self._play(submission, build, use_bulk, is_rationed=False)
            _explain_unplayed(program, spec, secrets, verdict)
            blame_uninitialised(build, program, verdict)
        return verdict, max(program.at_terminal.values(), key=lambda t: len(t.moves), default=None)


def _explain_unplayed(program: Program, spec: Spec, secrets: Secrets, verdict: Verdict) -> None:
    """Games go unplayed if their secrets cannot be drawn, and something must take the blame."""
    checks = (check for item in spec.rubric for check in item.checks if check in spec.played_checks)
    unplayed = [check for check in checks if not verdict.was_observed(check)]
    if not (spec.secret and unplayed):
        return
    if spec.secret.item and verdict.has_failed(spec.secret.item):
        for check in unplayed:
            verdict.blocked(check, by=spec.secret.item.partition("/")[0])
    elif not any(verdict.has_failed(item.id) for item in spec.rubric if item.check != "wording"):
        game = program.play(Game(spec.secret.reveal.type if spec.secret.reveal else ()))
        summary = f"The program neither shows its secret nor ends on the right guess. {verdict.ending(game)}"
        if secrets.seen:
            summary = (
                f"The program draws {min(secrets.seen)}, and never a secret that the games need."
            )
        verdict.fail(unplayed[0], summary, game)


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
