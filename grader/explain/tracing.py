"""Plays a copy of a program that has probes: to see what it runs, and to try edits to it."""

import contextlib
import struct
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from grader.languages.sites import VALUES
from grader.run.bulk_client import BulkClient
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.transcript import Ending, Game, Transcript, conclude
from grader.run.watchdog import Budget
from grader.run.wire import GameRecord, Order, Unsuited

_HEAD = struct.Struct("6I")
_SITE = struct.Struct(f"{2 + VALUES}I{VALUES}d")
_PRINT = struct.Struct("3I")
_MAX_RESTARTS = 4
# Steps end a loop. These are only for one step that takes very long.
_EDIT_SECONDS, _TRACE_SECONDS, _BATCH_SECONDS = 0.25, 3.0, 60.0


class Visits(NamedTuple):
    """The runs of one site. Each value is as it was at the last of them."""

    last_step: int
    times: int
    values: Sequence[float | str]
    changed_at: Sequence[int]


class Print(NamedTuple):
    """What one run of a site printed."""

    site: int
    start: int
    end: int
    """In the bytes of all the game's outputs together."""


class Trace(NamedTuple):
    """A run summed up. Sites are numbered from 1, and 0 means none."""

    steps: int
    stopped_at: int
    """The site that was running at the end, or that threw the last error."""
    returned_at: int
    input_ended: bool
    sites: Sequence[Visits]
    prints: Sequence[Print]

    def has_run(self, site: int) -> bool:
        return self.sites[site].times > 0

    def print_at(self, offset: int) -> Print | None:
        """Returns the print that made a byte of the output."""
        return next((one for one in self.prints if one.start <= offset < one.end), None)


class Traced(NamedTuple):
    played: Transcript
    """It is cut short if it ran out of steps, or could not be played."""
    trace: Trace | None = None
    log: bytes = b""
    """The events of a recorded game, as its runtime wrote them."""


class TracePlayer(contextlib.AbstractContextManager["TracePlayer"]):
    def __init__(self, executable: Executable, options: PlayOptions) -> None:
        self._executable = executable
        self._bulk = BulkClient(executable, options, _MAX_RESTARTS)

    def __exit__(self, *_: object) -> None:
        self._bulk.stop()

    def play(self, jobs: Sequence[tuple[Game, Order]]) -> list[Traced]:
        done: list[Traced] = []
        while left := jobs[len(done) :]:
            done += self._play_some(left) or [Traced(Transcript(left[0][0], (), Ending.CUT_SHORT))]
        return done

    def _play_some(self, jobs: Sequence[tuple[Game, Order]]) -> list[Traced]:
        """Plays as many of the first jobs as can be played in one go, which may be none."""
        executable, (first, order) = self._executable, jobs[0]
        seconds = (_TRACE_SECONDS if order.sites else _EDIT_SECONDS) + executable.start_seconds
        roomiest = max((game for game, _ in jobs), key=lambda game: game.output_room)
        limits = executable.turn_limits_for(roomiest, executable.turn_limits(seconds, 4 * seconds))
        if (server := self._bulk.server(limits)) is None:
            return []
        if executable.writes_files or any(game.files or game.wanted_files for game, _ in jobs):
            jobs = jobs[:1]
            executable.lay_out(server.folder, first)

        def read(game: Game, order: Order, record: GameRecord) -> Traced:
            played = conclude(game, record.outputs, record.ending, record.code)
            if order.records:
                return Traced(executable.completed(played, server.folder), log=record.calls)
            try:
                trace = _read_trace(record, order.sites) if order.sites else None
            except (struct.error, msgspec.DecodeError):
                raise Unsuited from None
            return Traced(executable.completed(played, server.folder), trace)

        done = self._bulk.play(server, jobs, limits, Budget(_BATCH_SECONDS), read)
        if executable.server == "trusted" and done and done[-1].played.ending is Ending.CPU_LIMIT:
            self._bulk.stop()  # It cannot stop a game but by ending.
        return done


def _read_trace(record: GameRecord, sites: int) -> Trace | None:
    data = record.calls
    steps, stopped_at, returned_at, input_ended, printed, _ = _HEAD.unpack_from(data)
    prints_at = _HEAD.size + sites * _SITE.size
    texts_at = prints_at + printed * _PRINT.size
    # A runtime that can describe values in words does so after the rest.
    texts = msgspec.json.decode(data[texts_at:] or b"{}", type=dict[int, str])
    visits = [
        Visits(
            one[0],
            one[1],
            [texts.get(slot, value) for slot, value in enumerate(one[2 + VALUES :], site * VALUES)],
            one[2 : 2 + VALUES],
        )
        for site, one in enumerate(_SITE.iter_unpack(data[_HEAD.size : prints_at]))
    ]
    prints: list[Print] = []
    last_step = -1
    for site, step, end in _PRINT.iter_unpack(data[prints_at:texts_at]):
        start = prints[-1].end if prints else 0
        if step == last_step and site == prints[-1].site:
            start = prints.pop().start
        prints.append(Print(site, start, end))
        last_step = step
    # A wild write may have reached it.
    if len(visits) != sites or max(stopped_at, returned_at, *(p.site for p in prints)) >= sites:
        return None
    return Trace(steps, stopped_at, returned_at, bool(input_ended), visits, prints)
