"""The engine's `Program`: chooses, for each game, between bulk play and the terminal.

The terminal is the authority, and bulk play is the quick way. The first game is played both ways,
and if they differ, every game goes to the terminal. A game that costs a mark is confirmed there
too. A trusted server needs neither. `bulk_client.py` runs the servers, and `time_shares.py` says how
much time each game gets.
"""

import contextlib
import itertools
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.run.bulk import BulkServer
from grader.run.bulk_client import BulkClient
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.session import Session
from grader.run.time_shares import TIME_LIMITS, WHOLE_LIMIT, TimeShares
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.run.watchdog import Budget
from grader.run.watched import Signature
from grader.run.wire import GameRecord, Layout, Order

# A server reports back this often, so that one whose timer is disarmed is soon found out.
_SLICE_SECONDS = 3.0
_AMPLE_SECONDS = 3600.0
_CALIBRATION_MOVES = 10
_MAX_BULK_FAILURES = 3
_SANITIZER_ERROR = re.compile(rb"ERROR: \w+Sanitizer|runtime error: ")


class Runner(contextlib.AbstractContextManager["Runner"]):
    """Plays a program's games. `runaways` are those that the same program has had under another runner.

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
        self._bulk = BulkClient(executable, self._options, _MAX_BULK_FAILURES, for_shown_games)
        if not self._options.in_bulk:
            self._bulk.give_up()
        self._time = TimeShares(executable, self._options.saves_time, runaways)
        self._time_left, self._ran_out_of_time = Budget(executable.limits.play_seconds), False
        self._is_trusted = executable.server == "trusted"
        self._is_calibrated = executable.is_sanitized or self._is_trusted
        self._disagrees = self._was_hurried = False
        self._played: list[Transcript] = []
        self._alone: dict[Game, Transcript] = {}
        """The games that `play` has given: from a terminal, or from a trusted server."""

    def __exit__(self, *_: object) -> None:
        self._bulk.stop()

    @property
    def functions(self) -> Mapping[str, Signature]:
        return self._executable.exposed.functions if self._server() else {}

    @property
    def variables(self) -> Mapping[str, Layout]:
        server = self._server()
        return server.names.layouts if server else {}

    @property
    def plays_in_bulk(self) -> bool:
        return self._bulk.is_usable

    @property
    def is_sanitized(self) -> bool:
        return self._executable.is_sanitized

    @property
    def runaways(self) -> int:
        return self._time.runaways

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
            self._executable.open(
                Game((), chance), self._options, self._time.turn_limits(self._time.share)
            ),
            self._keep,
        )

    def _keep(self, transcript: Transcript) -> None:
        self._time.count_runaways([transcript], self._time.share)
        self._alone.setdefault(transcript.game, transcript)
        self._played.append(transcript)

    def play(self, game: Game) -> Transcript:
        if game not in self._alone:
            self._play_alone(game, self._time.share)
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
            if known := self._time.timed_out.get(games[len(done)]):
                done.append(known)
                continue
            for one in self._play_some(games[len(done) :], WHOLE_LIMIT, Budget(_AMPLE_SECONDS)):
                is_whole = one.ending is not Ending.CUT_SHORT
                done.append(one if is_whole else self._play_alone(one.game, WHOLE_LIMIT))
        self._played += done
        return done

    def play_in_full(self, game: Game, in_bulk: bool = False) -> Transcript:
        """Plays one game with the whole time limit, whatever earlier games took."""
        if in_bulk:
            self._calibrate([game])
        if known := self._time.known_timeout(game):
            return known
        if game in self._alone and self._alone[game].ending not in TIME_LIMITS:
            return self._alone[game]
        if game.needs_harness or (in_bulk and not self._is_trusted):
            (quick,) = self._play_some([game], WHOLE_LIMIT, Budget(_AMPLE_SECONDS))
            if game.needs_harness or quick.ending is not Ending.CUT_SHORT:
                self._played.append(quick)
                return quick
        return self._play_alone(game, WHOLE_LIMIT)

    def confirm(self, transcript: Transcript) -> None:
        if transcript.ending in TIME_LIMITS:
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
        if known := self._time.known_runaway(games[0]):
            return [known]
        before = self._time_left.seconds
        granted = max(min(_SLICE_SECONDS, before), 0)
        served = self._serve(games, self._time.share, part := Budget(granted))
        self._time_left.seconds -= granted - part.seconds
        done = [self._whole(one) for one in served]
        if not done:
            done = self._play_some(games[:1], self._time.share, self._time_left)
        self._time.record_batch(done, before - self._time_left.seconds)
        is_unfinished = len(done) < len(games) or any(t.ending is Ending.CUT_SHORT for t in done)
        self._ran_out_of_time = is_unfinished and self._time_left.seconds <= 0
        return done

    def _whole(self, served: Transcript) -> Transcript:
        """Returns the game, played again if a server stopped it for want of time or of room."""
        game, left = served.game, self._time_left
        if served.ending is Ending.CUT_SHORT and left.seconds > 0:
            (served,) = self._play_some([game], self._time.share, left)
        if served.ending is Ending.CUT_SHORT and left.seconds > 0 and not game.needs_harness:
            served = self._play_at_terminal(game, self._time.share, left)
        return served

    def _play_alone(self, game: Game, share: float) -> Transcript:
        served = self._serve([game], share, Budget(_AMPLE_SECONDS)) if self._is_trusted else []
        if not served or served[0].ending is Ending.CUT_SHORT:
            served = [self._play_at_terminal(game, share, Budget(float("inf")))]
        self._alone[game] = served[0]
        self._played += served
        return served[0]

    def _play_some(self, games: Sequence[Game], share: float, budget: Budget) -> list[Transcript]:
        """Plays at least the first of the games: in bulk if it can, or else at a terminal."""
        if served := self._serve(games, share, budget):
            return served
        if games[0].needs_harness:
            return [Transcript(games[0], (), Ending.CUT_SHORT)]
        return [self._play_at_terminal(games[0], share, budget)]

    def _serve(self, games: Sequence[Game], share: float, budget: Budget) -> list[Transcript]:
        """Plays as many of the first games as can be played in bulk in one go, which may be none."""
        first = games[0]
        executable = self._bulk.executable_for(first.hidden)
        if first.file_room > executable.limits.file_kb * 1024 // 2:
            return []  # A server's limit on files is set when it starts.
        batch = list(
            itertools.takewhile(
                lambda game: game.hidden == first.hidden and not game.needs_terminal, games
            )
        )
        needs_folder = self._is_trusted and (executable.writes_files or not batch)
        if not (batch or needs_folder) or (server := self._server(first.hidden)) is None:
            return []
        turn_limits = self._time.turn_limits(share)
        if needs_folder:
            batch, turn_limits = [first], executable.turn_limits_for(first, turn_limits)
            executable.lay_out(server.folder, first)

        def read(game: Game, _: Order, record: GameRecord) -> Transcript:
            return executable.completed(server.transcript(game, record, turn_limits), server.folder)

        jobs = list(zip(batch, itertools.repeat(Order())))
        done = self._bulk.play(server, jobs, turn_limits, budget, read)
        self._time.count_runaways(done, share)
        if self._is_trusted and done and done[-1].ending.is_runaway:
            self._bulk.stop()  # It cannot stop a game but by ending.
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
            if self._bulk.failures or not _alike(real, quick):
                self._bulk.give_up()
                self._played = list(self._alone.values())

    def _server(self, is_hidden: bool = False) -> BulkServer | None:
        """Returns the server. One that cannot start under the whole limit is not tried again."""
        server = self._bulk.server(self._time.turn_limits(WHOLE_LIMIT), is_hidden)
        if server is None:
            self._bulk.give_up()
        return server

    def _play_at_terminal(self, game: Game, share: float, budget: Budget) -> Transcript:
        executable = self._bulk.executable_for(game.hidden)
        transcript = executable.play(game, self._options, self._time.turn_limits(share), budget)
        self._time.count_runaways([transcript], share)
        return transcript


def _alike(one: Transcript, other: Transcript) -> bool:
    """Whether two plays of a game agree, as far as both went."""
    if Ending.CUT_SHORT in (one.ending, other.ending) or one.ending.is_runaway:
        shared = max(min(len(one.outputs), len(other.outputs)) - 1, 0)
        return one.outputs[:shared] == other.outputs[:shared]
    return _outcome(one) == _outcome(other)


def _outcome(played: Transcript) -> tuple[tuple[bytes, ...], Ending, bool]:
    return played.outputs, played.ending, bool(_SANITIZER_ERROR.search(played.sanitizer_report))
