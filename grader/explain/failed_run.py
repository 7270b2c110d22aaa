"""The run in which a failure was seen, with all that is known of it."""

import dataclasses
import functools

from msgspec.structs import replace

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.outline import outline_of
from grader.explain.probed import ProbedProgram, Subject, WrongTurn
from grader.explain.tracing import Traced
from grader.explain.turn_text import TurnText, turn_text
from grader.languages.recording import Recording
from grader.output.differences import Difference, main_difference
from grader.run.call_marks import call_event
from grader.run.transcript import Ending, Game, Transcript


@dataclasses.dataclass(frozen=True, eq=False)
class FailedRun:
    subject: Subject
    program: ProbedProgram
    played: Transcript
    """As it was graded."""
    wrong: WrongTurn
    traced: Traced
    is_wording: bool
    """The failure is about wording, or is a question of what some words mean."""
    summary: str = ""
    due: str = ""
    """A call's right result, or a sample of the right output where `wrong` has no whole text."""

    @property
    def game(self) -> Game:
        return self.played.game

    @property
    def is_last_turn(self) -> bool:
        """Whether it goes wrong in its last turn."""
        return self.wrong.turn >= len(self.played.outputs) - 1

    @property
    def is_endless(self) -> bool:
        """Whether the failure is that it ran into a limit."""
        return self.played.ending.is_runaway and self.is_last_turn

    @property
    def is_crash(self) -> bool:
        """Whether the failure is that it crashed, or that its call raised an error."""
        has_crashed = self.played.ending is Ending.CRASHED and self.is_last_turn
        return has_crashed or call_event(self.played) == "raises"

    @property
    def turn_start(self) -> int:
        """How many bytes were printed before the wrong turn."""
        return sum(map(len, self.played.outputs[: self.wrong.turn]))

    @functools.cached_property
    def text(self) -> TurnText | None:
        """The wrong turn's text. None if it is not known what was due."""
        return turn_text(self.played, self.wrong)

    @functools.cached_property
    def difference(self) -> Difference | None:
        """Where that text differs most from what was due."""
        return self.text and main_difference(self.text.due, self.text.printed)

    @property
    def differing(self) -> tuple[str, str]:
        """What was due there, and what was printed in its place. Both are empty if not known."""
        return self.text.differing(self.difference) if self.text and self.difference else ("", "")

    @functools.cached_property
    def recording(self) -> Recording | None:
        """Records the run on first use. None if the probed copy does not go wrong in the same way."""
        if self.traced.trace is None or not self.is_repeated:
            return None
        return self.program.record([without_harness(self.game)])[0]

    @functools.cached_property
    def dependencies(self) -> Dependencies | None:
        return self.recording and Dependencies(outline_of(self.subject), self.recording)

    @property
    def is_repeated(self) -> bool:
        """Whether the probed copy goes wrong in the same way."""
        turns, again = self.wrong.turn + 1, self.traced.played
        if self.played.ending.is_abnormal and self.is_last_turn:
            # What was printed last before a crash or a stop may be lost.
            turns = len(self.played.outputs) - 1
            is_stopped = again.ending.is_stopped or again.ending is Ending.CRASHED
            return is_stopped and self.played.outputs[:turns] == again.outputs[:turns]
        return self.played.outputs[:turns] == again.outputs[:turns]


def without_harness(game: Game) -> Game:
    """Returns the game as the probed copy can play it."""
    return replace(game, steps=(), stubs=(), skip_main=False)
