"""Wrappers of a program: to play no game twice, to type nothing forbidden, to let a referee play."""

from collections.abc import Callable, Mapping, Sequence

from grader.run.program import Program
from grader.run.session import Session
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.run.watched import Signature
from grader.run.wire import Layout


class _Wrapper:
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


class Remembering(_Wrapper):
    """Learning a program's words means reading the same games again."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._played: dict[Game, Transcript] = {}

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        new = [game for game in dict.fromkeys(games) if game not in self._played]
        played = dict(
            zip(new, self._program.play_all(new, check_memory) if new else (), strict=True)
        )
        self._played |= {g: one for g, one in played.items() if one.ending is not Ending.CUT_SHORT}
        return [played.get(game) or self._played[game] for game in games]


class Screened(_Wrapper):
    """A game that `is_allowed` refuses comes back unplayed."""

    def __init__(self, program: Program, is_allowed: Callable[[Game], bool]) -> None:
        super().__init__(program)
        self._is_allowed = is_allowed

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        allowed = [*filter(self._is_allowed, games)]
        played = dict(zip(allowed, self._program.play_all(allowed, check_memory), strict=True))
        return [played.get(game) or Transcript(game, (), Ending.CUT_SHORT) for game in games]


class Adapted(_Wrapper):
    def __init__(
        self, program: Program, play_all: Callable[[Sequence[Game]], list[Transcript]]
    ) -> None:
        super().__init__(program)
        self._play_all = play_all

    def play(self, game: Game) -> Transcript:
        return self._play_all([game])[0]

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        return self._play_all(games) if games else []
