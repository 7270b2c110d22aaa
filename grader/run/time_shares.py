"""Shares out the time limit among a program's games, so that one that loops does not take for ever.

Each game has the whole limit until one runs away. Later games get a share, which shrinks with each
runaway, though never below a few times what a usual game of this program takes. A game that starts
as a runaway did would run away too, so it is answered from the record.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.run.executable import Executable
from grader.run.transcript import Ending, Game, Transcript
from grader.run.watchdog import TurnLimits

TIME_LIMITS = (Ending.CPU_LIMIT, Ending.WALL_LIMIT)
WHOLE_LIMIT = 1.0
# The shares after the first runaway add up to less than the whole.
_FIRST_SHARE, _SHRINKING = 0.25, 0.6
_LEAST_SECONDS = 0.04
_TIMES_A_USUAL_GAME = 3


class TimeShares:
    def __init__(self, executable: Executable, saves_time: bool, runaways: int) -> None:
        self._executable, self._saves_time = executable, saves_time
        self.runaways = runaways
        self.timed_out: dict[Game, Transcript] = {}
        """Games, up to their last move made, that ran out of the whole limit."""
        self._ran_away: dict[int, dict[Game, Transcript]] = {}
        """The same for batches and any limit, or share of one, by their number of moves."""
        self._games_timed, self._seconds_timed = 0, 0.0

    @property
    def share(self) -> float:
        """The part of the time limit that the next game gets."""
        if self.runaways and self._saves_time:
            return _FIRST_SHARE * _SHRINKING ** (self.runaways - 1)
        return WHOLE_LIMIT

    def turn_limits(self, share: float) -> TurnLimits:
        usual_game = self._seconds_timed / max(self._games_timed, 1)
        least = _LEAST_SECONDS + self._executable.start_seconds + _TIMES_A_USUAL_GAME * usual_game

        def part_of(seconds: float) -> float:
            return min(seconds, max(seconds * share, least))

        limits = self._executable.limits
        return self._executable.turn_limits(
            part_of(limits.cpu_seconds), part_of(limits.wall_seconds)
        )

    def count_runaways(self, played: Sequence[Transcript], share: float) -> None:
        for one in played:
            if one.ending.is_runaway:
                self.runaways += 1
            if one.ending in TIME_LIMITS and share == WHOLE_LIMIT:
                self.timed_out[replace(one.game, moves=one.moves)] = one

    def record_batch(self, played: Sequence[Transcript], seconds: float) -> None:
        """Keeps a batch's runaways; or if it has none, learns how long a usual game takes."""
        runaways = [one for one in played if one.ending.is_runaway]
        for one in runaways:
            made = replace(one.game, moves=one.moves)
            self._ran_away.setdefault(len(one.moves), {})[made] = one
        if not runaways:
            self._games_timed += len(played)
            self._seconds_timed += seconds

    def known_runaway(self, game: Game) -> Transcript | None:
        """Returns the game's transcript if it starts as one that ran away in a batch."""
        for length, known in self._ran_away.items():
            if earlier := known.get(replace(game, moves=game.moves[:length])):
                return replace(earlier, game=game)
        return None

    def known_timeout(self, game: Game) -> Transcript | None:
        """Returns the game's transcript if it starts as one that ran out of the whole limit."""
        if self.timed_out:
            for length in range(len(game.moves) + 1):
                if earlier := self.timed_out.get(replace(game, moves=game.moves[:length])):
                    return replace(earlier, game=game)
        return None
