"""Wrappers of a program: to play no game twice, to type nothing forbidden, to let a referee play."""

from collections.abc import Callable, Mapping, Sequence

from grader.run.program import Program
from grader.run.session import Session
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.run.watched import Signature
from grader.run.wire import Layout


class _Wrapper:
    """Passes everything on to a program. A subclass supplies `play_all`."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @property
    def functions(self) -> Mapping[str, Signature]:
        return self._program.functions

    @property
    def variables(self) -> Mapping[str, Layout]:
        return self._program.variables

    def start(self, chance: Chance = Chance()) -> Session:
        return self._program.start(chance)

    def play(self, game: Game) -> Transcript:
        return self._program.play(game)

    def confirm(self, transcript: Transcript) -> None:
        self._program.confirm(transcript)


class CachedProgram(_Wrapper):
    """Plays no game twice, since learning a program's words means reading the same ones again."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._played: dict[Game, Transcript] = {}

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        new = [game for game in dict.fromkeys(games) if game not in self._played]
        played: dict[Game, Transcript] = {}
        if new:
            played = dict(zip(new, self._program.play_all(new, check_memory), strict=True))
        for game, transcript in played.items():
            if transcript.ending is not Ending.CUT_SHORT:
                self._played[game] = transcript
        return [played.get(game) or self._played[game] for game in games]


class FilteredProgram(_Wrapper):
    """Plays only the games that `is_allowed` accepts. Any other comes back cut short."""

    def __init__(self, program: Program, is_allowed: Callable[[Game], bool]) -> None:
        super().__init__(program)
        self._is_allowed = is_allowed

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        allowed = [*filter(self._is_allowed, games)]
        played = dict(zip(allowed, self._program.play_all(allowed, check_memory), strict=True))
        return [played.get(game) or Transcript(game, (), Ending.CUT_SHORT) for game in games]


class RefereedProgram(_Wrapper):
    """Has a referee's `play_all` play every game."""

    def __init__(
        self, program: Program, play_all: Callable[[Sequence[Game]], list[Transcript]]
    ) -> None:
        super().__init__(program)
        self._play_all = play_all

    def play(self, game: Game) -> Transcript:
        return self._play_all([game])[0]

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        return self._play_all(games) if games else []
