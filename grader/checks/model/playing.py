"""Has a model judge a program."""

from collections.abc import Callable, Sequence

from grader.checks.model.loaded_model import prepare_model
from grader.checks.model.model import Model
from grader.checks.model.model_run import ModelRun
from grader.checks.model.model_verdict import give_verdict
from grader.checks.model.players import RefereedProgram
from grader.judge.verdict import Verdict
from grader.run.program import Program
from grader.run.transcript import Game, Transcript
from grader.spec.model import Spec


def play_model(
    model: Model,
    program: Program,
    spec: Spec,
    seed: int,
    verdict: Verdict,
    play_all: Callable[[Sequence[Game]], list[Transcript]] | None = None,
) -> set[str]:
    """Plays and judges, and returns the names of the messages that were seen.

    `play_all`, if given, plays every game in the program's place.
    """
    if play_all:
        program = RefereedProgram(program, play_all)
    run = ModelRun(program, prepare_model(model, spec), seed)
    run.play()
    give_verdict(run, verdict, seed)
    return {name for name, _ in run.seen() if name}
