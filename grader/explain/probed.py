"""A copy of a program with probes, ready to play, and the tests that it is held to."""

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from grader.explain.tracing import Trace, Traced, TracePlayer
from grader.languages.build import Build
from grader.languages.recording import MAX_STEPS, Recording, assemble
from grader.languages.sites import Site, sites_of
from grader.languages.source import Edit, Source
from grader.languages.syntax import Syntax
from grader.results.findings import Place
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.transcript import Ending, Game, Transcript
from grader.run.wire import Order

_MAX_SOURCE_BYTES = 60_000
_LOOP_STEPS, _LOOP_ROUNDS = 2000, 50


class WrongTurn(NamedTuple):
    """The turn at which a game first fails a check, and what was due in it, if that is known."""

    turn: int
    expected: str | None = None


@dataclasses.dataclass(frozen=True, eq=False)
class Test:
    """A game as it was graded, and the checks that it failed."""

    played: Transcript
    review: Callable[[Transcript], Mapping[str, WrongTurn]]
    """Gives the checks that a playing of the same game fails."""
    wrong: Mapping[str, WrongTurn]


class Subject:
    """The program to explain. `driver_for` gives what makes the calls of a build."""

    def __init__(
        self,
        build: Build,
        syntax: Syntax,
        options: PlayOptions,
        driver_for: Callable[[Build], Executable] | None,
        checks_bounds: bool,
    ) -> None:
        self.build, self.syntax, self.options = build, syntax, options
        self.driver_for, self.checks_bounds = driver_for, checks_bounds
        files = {
            name: data
            for name, data in build.stored_sources.files.items()
            if name.lower().endswith(build.language.suffixes)
            and self.shown_name(name) not in build.sources.provided
            and not build.spec.is_own_test(name)
        }
        is_small = sum(map(len, files.values())) <= _MAX_SOURCE_BYTES
        self.sources = [
            Source(name, syntax.readable(data), syntax) for name, data in files.items() if is_small
        ]
        self.sites = sites_of(self.sources)

    def shown_name(self, stored: str) -> str:
        return self.build.shown_names.get(stored, stored)

    def place(
        self, source: Source, line: int, text: str, kind: str = "", step: int | None = None
    ) -> Place:
        """Returns a line as a place, in the file that the student knows it by."""
        return Place(self.shown_name(source.name), line, text, kind, step)

    def site(self, number: int) -> Site | None:
        return self.sites[number - 1] if number else None


class ProbedProgram(contextlib.ExitStack):
    """A built copy of the program that can be traced, recorded, or played with edits switched on."""

    def __init__(self, subject: Subject, edits: Sequence[Edit], records: bool = True) -> None:
        super().__init__()
        self._subject, self._tracers = subject, dict[bool, TracePlayer]()
        make = subject.syntax.recordable if records else subject.syntax.probed
        copy = make(subject.build, subject.sites, edits, subject.checks_bounds)
        self._probed = self.enter_context(copy) if subject.sites else None
        self.edits = {at + 1: edits[at] for at in self._probed.edits} if self._probed else {}
        """Those that it has, by number."""
        self.build = self._probed.build if self._probed else None
        self._traced, self._recordings = dict[Game, Traced](), dict[Game, Recording | None]()

    def trace(self, games: Sequence[Game]) -> list[Traced]:
        order = Order(self._subject.syntax.max_steps, (), len(self._subject.sites) + 1)
        traces = self._play([(game, order) for game in games])
        self._traced |= dict(zip(games, traces, strict=True))
        return traces

    def record(self, games: Sequence[Game]) -> list[Recording | None]:
        """Records each game once. It gives None for one that goes otherwise than when traced."""
        if self._probed is None or self._probed.read_events is None:
            return [None for _ in games]
        new = [game for game in dict.fromkeys(games) if game not in self._recordings]
        self.trace([game for game in new if game not in self._traced])
        for game, one in zip(new, self._play_recorded(new), strict=True):
            is_alike = _go_alike(one.played, self._traced[game].played)
            self._recordings[game] = self._recording_of(one) if is_alike else None
        return [self._recordings[game] for game in games]

    def record_any_way(self, game: Game) -> Recording | None:
        """Records a game that may go another way each time."""
        if self._probed is None or self._probed.read_events is None:
            return None
        return self._recording_of(self._play_recorded([game])[0])

    def _play_recorded(self, games: Sequence[Game]) -> list[Traced]:
        def play(game: Game, steps: int) -> Traced:
            return self._play([(game, Order(steps, (), len(self._subject.sites) + 1, True))])[0]

        def briefly(game: Game) -> Traced | None:
            """Records an endless game only until it has gone round its last loop for a while."""
            traced = self._traced.get(game)
            if not (traced and traced.trace and traced.played.ending.is_stopped):
                return None
            if (steps := _steps_into_the_loop(traced.trace)) >= MAX_STEPS:
                return None
            short = play(game, steps)
            # Where it goes wrong may lie anywhere in what it prints.
            return short if short.played.outputs == traced.played.outputs else None

        return [briefly(game) or play(game, MAX_STEPS) for game in games]

    def _recording_of(self, traced: Traced) -> Recording | None:
        if not (traced.log and self._probed and self._probed.read_events):
            return None
        try:
            made = assemble(self._probed.read_events(traced.log))
        except ValueError:  # The program can write over its log.
            return None
        if not made.steps or not all(
            0 < one.site <= len(self._subject.sites) for one in made.steps
        ):
            return None
        return made._replace(is_whole=made.is_whole and not traced.played.ending.is_stopped)

    def play(self, jobs: Sequence[tuple[Game, tuple[int, ...]]], steps: int) -> list[Transcript]:
        """Plays each game with its edits switched on."""
        return [one.played for one in self._play([(g, Order(steps, edits)) for g, edits in jobs])]

    def trace_edited(
        self, games: Sequence[Game], edits: tuple[int, ...], steps: int
    ) -> list[Trace | None]:
        order = Order(steps, edits, len(self._subject.sites) + 1)
        return [one.trace for one in self._play([(game, order) for game in games])]

    def _play(self, jobs: Sequence[tuple[Game, Order]]) -> list[Traced]:
        if self._probed is None:
            return [Traced(Transcript(game, (), Ending.CUT_SHORT)) for game, _ in jobs]
        done = []
        for is_call, alike in itertools.groupby(jobs, lambda job: bool(job[0].call)):
            if is_call not in self._tracers:
                build, driver_for = self._probed.build, self._subject.driver_for
                executable = driver_for(build) if is_call and driver_for else build.executable
                self._tracers[is_call] = self.enter_context(
                    TracePlayer(executable, self._subject.options)
                )
            done += self._tracers[is_call].play(list(alike))
        return done


def _steps_into_the_loop(trace: Trace) -> int:
    """Returns the steps that take an endless run past what it does only at first, and round often."""
    run = [one for one in trace.sites if one.times]
    start = max((one.last_step for one in run if 2 * one.last_step < trace.steps), default=0)
    rounds = min((one.times for one in run if one.last_step > start), default=1)
    return start + max(_LOOP_STEPS, _LOOP_ROUNDS * trace.steps // rounds)


def _go_alike(one: Transcript, other: Transcript) -> bool:
    """Says whether two runs print the same and end alike, as far as both were let go."""
    if one.ending.is_stopped or other.ending.is_stopped:
        shorter, longer = sorted((b"".join(one.outputs), b"".join(other.outputs)), key=len)
        return longer.startswith(shorter)
    return (one.outputs, one.ending) == (other.outputs, other.ending)
