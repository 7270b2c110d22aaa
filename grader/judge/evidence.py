"""What grading leaves for explaining its failures: the games, and the ways to review them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec import Struct, field

from grader.judge.faults import Fault, Reviewed
from grader.languages.build import Build
from grader.results.findings import Failure
from grader.run.executable import Executable
from grader.run.transcript import Game, Transcript


class Sighting(NamedTuple):
    """The game of a failure, its wrong turn, and what was due in that."""

    game: Transcript
    turn: int
    expected: str | None


class Evidence(Struct):
    sightings: dict[Failure, Sighting] = field(default_factory=dict)
    due: dict[Game, str] = field(default_factory=dict)
    """The `Fault.due` of each failing game."""
    forgiven: dict[Game, tuple[str, ...]] = field(default_factory=dict)
    """Likewise, its `Fault.forgiven`."""
    reviews: list[tuple[Reviewed, Iterable[Fault]]] = field(default_factory=list)
    questions: dict[str, list[Failure]] = field(default_factory=dict)
    """By check, what fails it only if the instructor says so."""
    draw_checks: set[str] = field(default_factory=set)
    """Those that judge what is drawn at random, and not what is printed."""
    sanitized_games: list[Transcript] = field(default_factory=list)
    """How the games went under the sanitizers, which found no error."""
    driver_for: Callable[[Build], Executable] | None = None
    """Gives what makes the spec's calls, for a copy of the program."""
