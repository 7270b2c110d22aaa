"""Plays games in bulk, for judging and for tracing alike, and looks after the servers.

A server is started when it is first needed. If a program breaks it, it is stopped, and the next
batch starts another; after a few such failures the client gives up.
"""

import contextlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from grader.run.bulk import BulkServer
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.transcript import Game
from grader.run.watchdog import Budget, TurnLimits
from grader.run.wire import GameRecord, Order, Unsuited, encode_game

T = TypeVar("T")


class BulkClient:
    """`for_shown_games` plays the games that are not hidden, where `executable` holds hidden tests."""

    def __init__(
        self,
        executable: Executable,
        options: PlayOptions,
        max_failures: int,
        for_shown_games: Executable | None = None,
    ) -> None:
        self._executable, self._for_shown_games = executable, for_shown_games or executable
        self._options, self._max_failures = options, max_failures
        self.failures = max_failures if executable.server == "none" else 0
        self._servers: dict[bool, BulkServer] = {}
        """By whether its games are hidden, since a server's memory and folder outlast a game."""
        self._serving = contextlib.ExitStack()

    @property
    def is_usable(self) -> bool:
        return self.failures < self._max_failures

    def executable_for(self, is_hidden: bool) -> Executable:
        return self._executable if is_hidden else self._for_shown_games

    def server(self, turn_limits: TurnLimits, is_hidden: bool = False) -> BulkServer | None:
        """Returns the running server, or starts one under these limits. None if there can be none."""
        if is_hidden not in self._servers and self.is_usable:
            try:
                starting = self.executable_for(is_hidden).serve(self._options, turn_limits)
                self._servers[is_hidden] = self._serving.enter_context(starting)
            except Unsuited:
                self.failures += 1
        return self._servers.get(is_hidden)

    def play(
        self,
        server: BulkServer,
        jobs: Sequence[tuple[Game, Order]],
        turn_limits: TurnLimits,
        budget: Budget,
        read: Callable[[Game, Order, GameRecord], T],
    ) -> list[T]:
        """Returns what `read` makes of each of the first jobs, which may be none.

        A server stops early after a runaway or a sanitizer's report, or when the budget is spent.
        `read` raises `Unsuited` for a record that is garbled.
        """
        done = []
        encoded = (encode_game(game, server.names, order) for game, order in jobs)
        try:
            records = server.records(encoded, turn_limits, budget)
            for record, (game, order) in zip(records, jobs, strict=False):
                done.append(read(game, order, record))
        except Unsuited:
            self.failures += 1
            self.stop()
        return done

    def stop(self) -> None:
        """Ends the servers. The next batch starts them afresh."""
        self._serving.close()
        self._servers.clear()

    def give_up(self) -> None:
        self.failures = self._max_failures
        self.stop()
