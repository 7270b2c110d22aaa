"""A model with its spec's texts: what it writes for a turn, and where a turn leads."""

import functools
import itertools
import random
import traceback
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from grader.checks.model.message import Message
from grader.checks.model.model import Model
from grader.checks.model.screen import (
    DueMessage,
    Interpretation,
    Mismatch,
    ModelError,
    Position,
    Screen,
    UnknownSecret,
)
from grader.errors import GraderError, SpecError
from grader.randomness.kinds import Draw, OneOf
from grader.text import shorten

MAX_MOVES = 10_000
_MAX_KEPT = 200_000

T = TypeVar("T")


class Step(NamedTuple):
    """One turn, as it should go or as it went."""

    lines: Sequence[DueMessage] = ()
    next: Position | None = None
    """None once the game is over, or can be followed no further."""
    seen: frozenset[tuple[str, str]] = frozenset()
    """The messages that were observed, each with an item that it tells of."""
    mismatches: Sequence[Mismatch] = ()
    output: bytes | None = None
    """The one right reply, if it was written and nothing in it is the program's to choose."""
    draw: Draw | None = None
    """Set if the turn draws a secret that is not known. Nothing else is then."""

    @property
    def kind(self) -> tuple[str, ...]:
        return tuple([line.name for line in self.lines])

    @property
    def is_free(self) -> bool:
        return any(type(value) is OneOf for line in self.lines for value in line.due.values())


class ModelRules:
    """The move None stands for the start. A mistake in the model raises `SpecError`."""

    def __init__(self, model: Model, messages: Mapping[str, Message], path: Path) -> None:
        self.model, self.messages, self._path = model, messages, path
        self._written: dict[tuple[Position, str | None], Step] = {}
        self._lines: dict[object, DueMessage] = {}
        self._moves: dict[Hashable, dict[str, None]] = {}
        self._options: dict[Position, dict[str, Hashable]] = {}

    def with_model(self, model: Model) -> "ModelRules":
        """For a variant, which allows the same moves."""
        other = ModelRules(model, self.messages, self._path)
        other._moves = self._moves
        return other

    def write(self, position: Position, move: str | None) -> Step:
        if (step := self._written.get((position, move))) is None:
            step = keep(self._written, (position, move), self.write_afresh(position, move))
        return step

    def write_afresh(self, position: Position, move: str | None) -> Step:
        try:
            screen = self.run(position, move)
        except UnknownSecret as unknown:
            return Step(draw=unknown.draw)
        lines, seen, text = screen._lines, frozenset(screen._seen), ""
        for line in lines:
            if line.text is None:
                return Step(lines, screen._next)
            seen, text = seen | line.seen, text + line.text
        return Step(lines, screen._next, seen, (), text.encode())

    def run(
        self,
        position: Position,
        move: str | None,
        interpretation: Interpretation | None = None,
        pick: Callable[[Sequence[Any]], Any] | None = None,
    ) -> Screen:
        """The screen after the model has spoken to it. Raises `UnknownSecret`."""
        screen = Screen(self.messages, self._lines, position, interpretation, pick)
        try:
            self.model.start(screen) if move is None else self.model.turn(
                position.state, move, screen
            )
            if screen._ending_item is None:
                raise ModelError("each turn must finish with screen.ask() or screen.end()")
            hash(screen._next)
        except (UnknownSecret, GraderError):
            raise
        except Exception as error:
            at = "at the start" if move is None else f'on "{move}" in the state {_shown(position)}'
            raise self._error(error, at) from None
        return screen

    def text(self, lines: Sequence[DueMessage]) -> str:
        return "".join([self.messages[one.name].text(one.shown, one.is_prompt) for one in lines])

    def moves(self, position: Position) -> Collection[str]:
        """In an order that owes nothing to the model's, or to hashing."""
        if (moves := self._moves.get(position.state)) is None:
            moves = keep(self._moves, position.state, self.ask(self._list_moves, position))
        return moves

    def options(self, position: Position) -> Mapping[str, Hashable]:
        """Each move with its case."""
        if (options := self._options.get(position)) is None:
            self.moves(position)
            options = keep(self._options, position, self.ask(self._list_options, position))
        return options

    def allows(self, position: Position, move: str) -> bool:
        return move in self._moves.get(position.state, ()) or self.ask(
            lambda at: self.model.allows(at.state, move), position
        )

    def ask(self, question: Callable[[Position], T], position: Position) -> T:
        """What a call of the model gives."""
        try:
            return question(position)
        except Exception as error:
            raise self._error(error, f"in the state {_shown(position)}") from None

    def _list_moves(self, position: Position) -> dict[str, None]:
        moves = list(itertools.islice(self.model.moves(position.state), MAX_MOVES + 1))
        if not (0 < len(moves) <= MAX_MOVES and set(map(type, moves)) == {str}):
            raise ModelError(f"moves() must give 1 to {MAX_MOVES:,} strings")
        moves.sort()
        return dict.fromkeys(map(moves.__getitem__, _shuffled(len(moves))))

    def _list_options(self, position: Position) -> dict[str, Hashable]:
        case, (_, state, blames) = self.model.case, position
        options: dict[str, Hashable] = {m: (case(state, m), blames) for m in self.moves(position)}
        hash(next(iter(options.values())))
        return options

    def _error(self, error: Exception, at: str) -> SpecError:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f"{f.filename}:{f.lineno}"
            for f in frames
            if Path(f.filename).parent == self._path.parent
        ]
        what = str(error) if isinstance(error, ModelError) else f"{type(error).__name__}: {error}"
        if "unhashable" in what:
            what += "; states and cases are made of tuples, strings, numbers and frozensets"
        return SpecError(f"{own[-1] if own else self._path}: {what} ({at})")


def keep(cache: dict[Any, T], key: object, value: T) -> T:
    """Stores a value in a cache that a whole class shares, and that must not grow with it."""
    if len(cache) > _MAX_KEPT:
        cache.clear()
    cache[key] = value
    return value


@functools.cache
def _shuffled(count: int) -> list[int]:
    return random.Random(count).sample(range(count), count)


def _shown(position: Position) -> str:
    return shorten(repr(position.state), 120)
