"""A built program, as a referee sees it: something that plays games."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from grader.run.session import Session
from grader.run.transcript import Chance, Game, Transcript
from grader.run.watched import Signature
from grader.run.wire import Layout


class Program(Protocol):
    @property
    def functions(self) -> Mapping[str, Signature]:
        """The spec's harness functions that can be watched in this program."""

    @property
    def variables(self) -> Mapping[str, Layout]:
        """The spec's harness variables that can be read and set in this program."""

    def start(self, chance: Chance = Chance()) -> Session:
        """Starts one game at a real terminal, to be played a line at a time."""

    def play(self, game: Game) -> Transcript:
        """Plays one game at a real terminal."""

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        """Plays many games quickly, and records calls of watched functions where it can.

        Every game is played, unless `limits.play_seconds` is used up: the rest then end as
        `CUT_SHORT`, and no item passes. With `check_memory`, the games are played again later
        under the sanitizers.
        """

    def confirm(self, transcript: Transcript) -> None:
        """Replays a game at a terminal. If it goes otherwise there, all play is redone there."""
