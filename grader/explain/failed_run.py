"""The run in which a failure was seen, with all that is known of it."""

import dataclasses
import functools

from msgspec.structs import replace

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.outline import outline_of
from grader.explain.probed import ProbedProgram, Subject, WrongTurn
from grader.explain.tracing import Traced
from grader.languages.recording import Recording
from grader.run.transcript import Ending, Game, Transcript


@dataclasses.dataclass(frozen=True, eq=False)
class FailedRun:
    subject: Subject
    program: ProbedProgram
    game: Transcript
    """As it was graded."""
    wrong: WrongTurn
    traced: Traced
    is_wording: bool
    """The failure is about wording, or is a question of what some words mean."""
    summary: str = ""
    due: str = ""
    """A call's right result, or a sample of the right output where `wrong` has no whole text."""

    @functools.cached_property
    def recording(self) -> Recording | None:
        """Records the run on first use. None if the probed copy does not go wrong in the same way."""
        if self.traced.trace is None or not self.is_repeated:
            return None
        return self.program.record([without_harness(self.game.game)])[0]

    @functools.cached_property
    def dependencies(self) -> Dependencies | None:
        return self.recording and Dependencies(outline_of(self.subject), self.recording)

    @property
    def is_repeated(self) -> bool:
        """Whether the probed copy goes wrong in the same way."""
        turns, again = self.wrong.turn + 1, self.traced.game
        if self.game.ending.is_abnormal and turns >= len(self.game.outputs):
            # What was printed last before a crash or a stop may be lost.
            turns = len(self.game.outputs) - 1
            is_stopped = again.ending.is_abnormal or again.ending is Ending.CUT_SHORT
            return is_stopped and self.game.outputs[:turns] == again.outputs[:turns]
        return self.game.outputs[:turns] == again.outputs[:turns]


def without_harness(game: Game) -> Game:
    """Returns the game as the probed copy can play it."""
    return replace(game, steps=(), stubs=(), skip_main=False)
