"""What an instructor writes: the rules of one game. The public side is `grader.model`."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.checks.model.grid import Grid
from grader.results.findings import Cause, Figure

if TYPE_CHECKING:
    from grader.checks.model.screen import Screen


class Printed:
    """The values that the program printed, by blank."""

    def __init__(self) -> None:
        self._now: dict[str, Any] = {}
        self._before: dict[str, Any] = {}
        self._looks_back = False

    @property
    def now(self) -> Mapping[str, Any]:
        return self._now

    @property
    def before(self) -> Mapping[str, Any]:
        """The last of each before this turn."""
        self._looks_back = True
        return self._before

    def _next_turn(self, values: Mapping[str, Any]) -> Hashable:
        """Gives what, besides the turn itself, a variant's reply may depend on."""
        self._before, self._now = self._before | self._now, dict(values)
        return tuple(self._before.items()) if self._looks_back else None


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

    def start(self, screen: "Screen") -> None:
        """Says what comes before the first move."""
        raise NotImplementedError("a model needs start(screen)")

    def moves(self, state: Any) -> Iterable[str]:
        """The lines that are worth typing."""
        raise NotImplementedError("a model needs moves(state)")

    def turn(self, state: Any, move: str, screen: "Screen") -> None:
        """Says the reply to a move."""
        raise NotImplementedError("a model needs turn(state, move, screen)")

    def allows(self, state: Any, move: str) -> bool:
        """Whether a line may be typed at all."""
        return move in self.moves(state)

    def case(self, state: Any, move: str) -> Hashable:
        """Turns with equal cases need be played only once."""
        return state, move

    def explain(self, wrong: Wrong) -> Advice:
        """Words and pictures for a fault."""
        return Advice()
