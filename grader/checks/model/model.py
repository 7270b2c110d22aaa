"""What an instructor writes: the rules of one game. The public side is `grader.model`."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from grader.checks.model.grid import Grid
from grader.checks.model.screen import Screen
from grader.results.findings import Cause, Figure


class Printed(Protocol):
    """The values that the program printed, by blank."""

    @property
    def now(self) -> Mapping[str, Any]:
        """Those of this turn."""

    @property
    def before(self) -> Mapping[str, Any]:
        """The last of each before this turn."""


class Mistake(NamedTuple):
    """A wrong variant of one of a model's methods. It is given a `Printed` in place of `self`."""

    cause: Cause
    method: str
    variant: Callable[..., Any]


class Wrong(NamedTuple):
    """The last turn of the shortest game that shows a fault."""

    item: str
    kind: str
    message: str
    moves: tuple[str, ...]
    state: Any
    due: Mapping[str, Any]
    printed: Mapping[str, Any]


class Advice(NamedTuple):
    """What a model adds to the engine's account of a fault."""

    summary: str = ""
    cause: Cause | None = None
    figures: Sequence[Figure] = ()


class Model:
    """What a right program does on one turn. A state is any value that can be hashed."""

    probes: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    excused: Collection[str] = ()
    hang_item = ""
    long_game = 1000
    grids: Mapping[str, Grid] = {}
    allows_extra_text = False
    optional_blanks: Collection[str] = ()
    switches: Mapping[str, bool] = {}

    def start(self, screen: Screen) -> None:
        """Says what comes before the first move."""
        raise NotImplementedError("a model needs start(screen)")

    def moves(self, state: Any) -> Iterable[str]:
        """Returns the lines that are worth typing."""
        raise NotImplementedError("a model needs moves(state)")

    def turn(self, state: Any, move: str, screen: Screen) -> None:
        """Says the reply to a move."""
        raise NotImplementedError("a model needs turn(state, move, screen)")

    def allows(self, state: Any, move: str) -> bool:
        """Says whether a line may be typed at all."""
        return move in self.moves(state)

    def case(self, state: Any, move: str) -> Hashable:
        """Returns what makes a turn differ from others. Turns with equal cases are played once."""
        return state, move

    def explain(self, wrong: Wrong) -> Advice:
        """Returns words and pictures for a fault."""
        return Advice()
