"""Takes a built submission through every judge that needs it played."""

import contextlib
import functools
import signal
import threading
from collections.abc import Iterator

from grader.errors import GraderError
from grader.intake.submission import Submission
from grader.judge.differences import Comparer
from grader.judge.games import judge_games
from grader.judge.generated import Contest
from grader.judge.ledger import Ledger
from grader.judge.memory import judge_memory
from grader.judge.oracle import Oracle
from grader.judge.readings import other_readings
from grader.judge.secrets import Secrets
from grader.judge.source import judge_source
from grader.judge.uninitialised import blame_uninitialised
from grader.judge.verdict import Verdict
from grader.judge.wording_slips import phrases_in
from grader.run.build import Build
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Game, Transcript
from grader.spec.load import Assignment
from grader.spec.model import Spec
from grader.spec.script import parse_script

_REFEREE_SECONDS = 60.0


class Panel:
    def __init__(self, assignment: Assignment, seed: int, oracle: Oracle | None) -> None:
        self._assignment, self._spec, self._seed, self._oracle = (
            assignment,
            assignment.spec,
            seed,
            oracle,
        )

    def judge(self, submission: Submission, build: Build) -> Ledger:
        """Under the reading of its habits that loses it least."""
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
            is_explained = memory is not None and verdict.has_failed(memory.id)
            if use_bulk and program.has_disagreed and not is_explained:
                return self._play(submission, build, use_bulk=False)
            if not secrets.seen:
                _explain_silence(program, spec, verdict)
            blame_uninitialised(build, program, verdict)
        return verdict, max(program.at_terminal.values(), key=lambda t: len(t.moves), default=None)

    @functools.cached_property
    def _comparer(self) -> Comparer:
        games = [*self._spec.games, *self._assignment.recorded]
        if self._oracle is not None:
            games += self._oracle.games()
        outputs = (text for game in games for text in parse_script(game.transcript).outputs)
        return Comparer(self._spec, phrases_in(outputs))


def _explain_silence(program: Program, spec: Spec, verdict: Verdict) -> None:
    """If no secret could be learnt, no game was played, and nothing has failed to take the blame."""
    if spec.secret and not any(verdict.has_failed(item.id) for item in spec.rubric):
        game = program.play(Game(spec.secret.reveal.type if spec.secret.reveal else ()))
        summary = f"The program neither shows its secret nor ends on the right guess. {verdict.ending(game)}"
        verdict.fail(next(item.id for item in spec.rubric if item.check == "play"), summary, game)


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
