"""Has a model judge a program."""

from collections.abc import Callable, Sequence

from grader.checks.model.loaded_model import prepare_model
from grader.checks.model.model import Model
from grader.checks.model.model_run import ModelRun
from grader.checks.model.model_verdict import ModelVerdict
from grader.checks.model.players import Adapted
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
    """Gives the names of the messages that were seen. `play_all`, if given, plays every game."""
    match = ModelRun(
        Adapted(program, play_all) if play_all else program, prepare_model(model, spec), seed
    )
    match.play()
    ModelVerdict(match, verdict, seed).give()
    return {name for review in match.reviews for name, _ in review.seen if name}
