"""Has a model judge a program."""

from collections.abc import Callable, Sequence

from grader.games.models.match import Match
from grader.games.models.model import Model
from grader.games.models.players import Adapted
from grader.games.models.rulebook import rulebook_for
from grader.games.models.ruling import Ruling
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
    match = Match(
        Adapted(program, play_all) if play_all else program, rulebook_for(model, spec), seed
    )
    match.play()
    Ruling(match, verdict, seed).give()
    return {name for review in match.reviews for name, _ in review.seen if name}
