"""The engine's `Program`: chooses between bulk play and the terminal, and shares out their time."""

import contextlib
import itertools
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.run.bulk import BulkPlayer
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.session import Session
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.run.watchdog import Budget, TurnLimits
from grader.run.watched import Signature
from grader.run.wire import Layout, Unsuited

# A server reports back this often, so that one whose timer is disarmed is soon found out.
_SLICE_SECONDS = 3.0
_LEAST_SECONDS = 0.04
_TIMES_A_USUAL_GAME = 3
_AMPLE_SECONDS = 3600.0
_TIME_LIMITS = (Ending.CPU_LIMIT, Ending.WALL_LIMIT)
_CALIBRATION_MOVES = 10
_MAX_BULK_SURPRISES = 3
_SANITIZER_ERROR = re.compile(rb"ERROR: \w+Sanitizer|runtime error: ")


class Runner(contextlib.AbstractContextManager["Runner"]):
    """`runaways` are those that the same program has had under another runner.

    `for_shown_games` plays the games that are not hidden, where `executable` holds hidden tests.
    """

    def __init__(
        self,
        executable: Executable,
        options: PlayOptions | None = None,
        runaways: int = 0,
        for_shown_games: Executable | None = None,
    ) -> None:
        self._executable, self._options = executable, options or PlayOptions()
        self._for_shown_games = for_shown_games or executable
        self._runaways = runaways
        self._time_left, self._ran_out_of_time = Budget(executable.limits.play_seconds), False
        self._games_timed, self._seconds_timed = 0, 0.0
        can_serve = self._options.in_bulk and executable.server != "none"
        self._surprises = 0 if can_serve else _MAX_BULK_SURPRISES
        self._is_trusted = executable.server == "trusted"
        self._is_calibrated = executable.is_sanitized or self._is_trusted
        self._bulk: dict[bool, BulkPlayer] = {}
        """By whether its games are hidden, since a server's memory and folder outlast a game."""
        self._serving = contextlib.ExitStack()
        self._disagrees = self._was_hurried = False
        self._played: list[Transcript] = []
        self._alone: dict[Game, Transcript] = {}
        """The games that `play` has given: from a terminal, or from a trusted server."""
        self._timed_out: dict[Game, Transcript] = {}
        """Games, up to their last move made, that ran out of the whole limit."""
        self._ran_away: dict[int, dict[Game, Transcript]] = {}
        """The same for `play_all` and any limit, or share of one, by their number of moves."""

    def __exit__(self, *_: object) -> None:
        self._close_bulk()

    @property
    def functions(self) -> Mapping[str, Signature]:
        return self._executable.exposed.functions if self._player() else {}

    @property
    def variables(self) -> Mapping[str, Layout]:
        player = self._player()
        return player.names.layouts if player else {}

    @property
    def plays_in_bulk(self) -> bool:
        return self._surprises < _MAX_BULK_SURPRISES

    @property
    def is_sanitized(self) -> bool:
        return self._executable.is_sanitized

    @property
    def runaways(self) -> int:
        return self._runaways

    @property
    def disagrees(self) -> bool:
        """Whether some game went otherwise at the terminal than in bulk."""
        return self._disagrees

    @property
    def was_hurried(self) -> bool:
        """Whether some game ran out of its share of the time limit, but ends within the whole."""
        return self._was_hurried

    @property
    def ran_out_of_time(self) -> bool:
        """Whether `play_all` has left games out, because `limits.play_seconds` was used up."""
        return self._ran_out_of_time

    @property
    def played(self) -> Sequence[Transcript]:
        """The games to play again under the sanitizers."""
        return self._played

    @property
    def samples(self) -> list[Transcript]:
        """Games that a terminal would show just so, the longest first."""
        return sorted(self._alone.values(), key=lambda one: -len(one.moves))

    def start(self, chance: Chance = Chance()) -> Session:
        return Session(
            self._executable.open(Game((), chance), self._options, self._allowance(self._share())),
            self._keep,
        )

    def _keep(self, transcript: Transcript) -> None:
        self._count_runaways([transcript], self._share())
        self._alone.setdefault(transcript.game, transcript)
        self._played.append(transcript)

    def play(self, game: Game) -> Transcript:
        if game not in self._alone:
            self._play_alone(game, self._share())
        return self._alone[game]

    def play_all(self, games: Sequence[Game], check_memory: bool = True) -> list[Transcript]:
        self._calibrate(games)
        done: list[Transcript] = []
        while len(done) < len(games) and not self._ran_out_of_time:
            done += self._play_next(games[len(done) :])
            if self.is_sanitized and _SANITIZER_ERROR.search(done[-1].sanitizer_report):
                break
        self._played += [t for t in done if check_memory or t.ending is Ending.CRASHED]
        return done + [Transcript(game, (), Ending.CUT_SHORT) for game in games[len(done) :]]

    def play_each(self, games: Sequence[Game]) -> list[Transcript]:
        """Plays games with the whole limits, in bulk if it can, up to the first that runs away."""
        self._calibrate(games)
        done: list[Transcript] = []
        while len(done) < len(games) and not (done and done[-1].ending.is_runaway):
            known = self._timed_out.get(games[len(done)])
            some = (
                [known] if known else self._play_some(games[len(done) :], 1, Budget(_AMPLE_SECONDS))
            )
            done += [
                self._play_alone(t.game, 1) if t.ending is Ending.CUT_SHORT else t for t in some
            ]
        self._played += done
        return done

    def play_in_full(self, game: Game, in_bulk: bool = False) -> Transcript:
        """Plays one game with the whole time limit, whatever earlier games took."""
        if in_bulk:
            self._calibrate([game])
        for length in range(len(game.moves) + 1) if self._timed_out else ():
            if known := self._timed_out.get(replace(game, moves=game.moves[:length])):
                return replace(known, game=game)
        if game in self._alone and self._alone[game].ending not in _TIME_LIMITS:
            return self._alone[game]
        if game.needs_harness or (in_bulk and not self._is_trusted):
            (quick,) = self._play_some([game], 1, Budget(_AMPLE_SECONDS))
            if game.needs_harness or quick.ending is not Ending.CUT_SHORT:
                self._played.append(quick)
                return quick
        return self._play_alone(game, 1)

    def confirm(self, transcript: Transcript) -> None:
        if transcript.ending in _TIME_LIMITS:
            made = replace(transcript.game, moves=transcript.moves)
            ending = self.play_in_full(transcript.game if made.steps else made).ending
            self._was_hurried |= not (ending.is_runaway or ending is Ending.CUT_SHORT)
        if not (
            self._is_trusted
            or transcript.game.needs_harness
            or transcript.ending is Ending.CUT_SHORT
        ):
            self._disagrees |= not _alike(self.play(transcript.game), transcript)

    def _play_next(self, games: Sequence[Game]) -> list[Transcript]:
        """Plays at least the first of the games, each to its end if there is time left."""
        for length, known in self._ran_away.items():
            if earlier := known.get(replace(games[0], moves=games[0].moves[:length])):
                return [replace(earlier, game=games[0])]
        before = self._time_left.seconds
        granted = max(min(_SLICE_SECONDS, before), 0)
        served = self._serve(games, self._share(), part := Budget(granted))
        self._time_left.seconds -= granted - part.seconds
        done = [self._whole(one) for one in served]
        if not done:
            done = self._play_some(games[:1], self._share(), self._time_left)
        runaways = [one for one in done if one.ending.is_runaway]
        for one in runaways:
            made = replace(one.game, moves=one.moves)
            self._ran_away.setdefault(len(one.moves), {})[made] = one
        if not runaways:
            self._games_timed += len(done)
            self._seconds_timed += before - self._time_left.seconds
        is_unfinished = len(done) < len(games) or any(t.ending is Ending.CUT_SHORT for t in done)
        self._ran_out_of_time = is_unfinished and self._time_left.seconds <= 0
        return done

    def _whole(self, served: Transcript) -> Transcript:
        """The game played again, if a server stopped it for want of time or of room."""
        game, left = served.game, self._time_left
        if served.ending is Ending.CUT_SHORT and left.seconds > 0:
            (served,) = self._play_some([game], self._share(), left)
        if served.ending is Ending.CUT_SHORT and left.seconds > 0 and not game.needs_harness:
            served = self._play_at_terminal(game, self._share(), left)
        return served

    def _play_alone(self, game: Game, share: float) -> Transcript:
        served = self._serve([game], share, Budget(_AMPLE_SECONDS)) if self._is_trusted else []
        if not served or served[0].ending is Ending.CUT_SHORT:
            served = [self._play_at_terminal(game, share, Budget(float("inf")))]
        self._alone[game] = served[0]
        self._played += served
        return served[0]

    def _play_some(self, games: Sequence[Game], share: float, budget: Budget) -> list[Transcript]:
        """At least the first of the games."""
        if served := self._serve(games, share, budget):
            return served
        if games[0].needs_harness:
            return [Transcript(games[0], (), Ending.CUT_SHORT)]
        return [self._play_at_terminal(games[0], share, budget)]

    def _serve(self, games: Sequence[Game], share: float, budget: Budget) -> list[Transcript]:
        """As many of the first games as can be played in bulk in one go, which may be none."""
        executable, allowance = self._executable_for(games[0].hidden), self._allowance(share)
        if games[0].file_room > executable.limits.file_kb << 9:
            return []  # A server's limit on files is set when it starts.
        is_hidden = games[0].hidden
        alike = itertools.takewhile(lambda game: game.hidden == is_hidden, games)
        quick = list(itertools.takewhile(lambda game: not game.needs_terminal, alike))
        needs_folder = self._is_trusted and (executable.writes_files or not quick)
        if not ((quick or needs_folder) and (player := self._player(is_hidden))):
            return []
        if needs_folder:
            quick, allowance = [games[0]], executable.allowance_for(games[0], allowance)
            executable.lay_out(player.folder, games[0])
        done: list[Transcript] = []
        try:
            player.play(quick, allowance, budget, done)
        except Unsuited:
            self._surprises += 1
            self._close_bulk()
        done = [executable.completed(one, player.folder) for one in done]
        self._count_runaways(done, share)
        if self._is_trusted and done and done[-1].ending.is_runaway:
            self._close_bulk()  # It cannot stop a game but by ending.
        return done

    def _calibrate(self, games: Sequence[Game]) -> None:
        """Gives up bulk play unless it gives the terminal's transcript for the first game."""
        plain = (game for game in games if not (game.needs_harness or game.needs_terminal))
        if self._is_calibrated or (whole := next(plain, None)) is None:
            return
        self._is_calibrated = True
        real = self.play(replace(whole, moves=whole.moves[:_CALIBRATION_MOVES]))
        if self.plays_in_bulk:
            quick = self.play_all([real.game], check_memory=False)[0]
            if self._surprises or not _alike(real, quick):
                self._surprises = _MAX_BULK_SURPRISES
                self._close_bulk()
                self._played = list(self._alone.values())

    def _player(self, is_hidden: bool = False) -> BulkPlayer | None:
        if is_hidden not in self._bulk and self.plays_in_bulk:
            try:
                server = self._executable_for(is_hidden).serve(self._options, self._allowance(1))
                self._bulk[is_hidden] = self._serving.enter_context(server)
            except Unsuited:
                self._surprises = _MAX_BULK_SURPRISES
        return self._bulk.get(is_hidden)

    def _executable_for(self, is_hidden: bool) -> Executable:
        return self._executable if is_hidden else self._for_shown_games

    def _close_bulk(self) -> None:
        self._serving.close()
        self._bulk.clear()

    def _play_at_terminal(self, game: Game, share: float, budget: Budget) -> Transcript:
        executable = self._executable_for(game.hidden)
        transcript = executable.play(game, self._options, self._allowance(share), budget)
        self._count_runaways([transcript], share)
        return transcript

    def _count_runaways(self, played: Sequence[Transcript], share: float) -> None:
        for one in (one for one in played if one.ending.is_runaway):
            if one.ending in _TIME_LIMITS and share == 1:
                self._timed_out[replace(one.game, moves=one.moves)] = one
            self._runaways += 1

    def _share(self) -> float:
        """Of the time limit. The shares after the first runaway add up to less than the whole."""
        is_cut = self._runaways and self._options.saves_time
        return 0.25 * 0.6 ** (self._runaways - 1) if is_cut else 1

    def _allowance(self, share: float) -> TurnLimits:
        limits = self._executable.limits
        seconds = (limits.cpu_seconds, limits.wall_seconds)
        usual_game = self._seconds_timed / max(self._games_timed, 1)
        least = _LEAST_SECONDS + self._executable.start_seconds + _TIMES_A_USUAL_GAME * usual_game
        return self._executable.allowance(*(min(s, max(s * share, least)) for s in seconds))


def _alike(one: Transcript, other: Transcript) -> bool:
    if Ending.CUT_SHORT in (one.ending, other.ending) or one.ending.is_runaway:
        shared = max(min(len(one.outputs), len(other.outputs)) - 1, 0)
        return one.outputs[:shared] == other.outputs[:shared]
    marks = (
        (t.outputs, t.ending, bool(_SANITIZER_ERROR.search(t.sanitizer_report)))
        for t in (one, other)
    )
    return len(set(marks)) == 1
