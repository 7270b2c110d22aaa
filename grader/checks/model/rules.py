"""Runs a model: what it writes for a turn, where the turn leads, and which moves it lists.

Every call of a model's code that can go wrong is made here, so that a mistake in it becomes a
`SpecError` with its file and line. Results are cached, since a whole class shares one `ModelRules`.
"""

import functools
import itertools
import random
import traceback
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from grader.checks.model.blank_values import ModelError, Picker
from grader.checks.model.message import Message
from grader.checks.model.model import Model
from grader.checks.model.records import DueMessage, Position, Step
from grader.checks.model.reply_checker import Interpretation, ReplyChecker
from grader.checks.model.turn_recorder import TurnRecorder, UnknownSecret
from grader.errors import GraderError, SpecError
from grader.text import shorten

MAX_MOVES = 10_000
MAX_REPLIES_KEPT = 2000
_MAX_KEPT = 200_000

T = TypeVar("T")
_MoveCache = dict[Hashable, dict[str, None]]


class ModelRules:
    """A model together with its spec's texts. The move None stands for the start of the game."""

    def __init__(
        self,
        model: Model,
        messages: Mapping[str, Message],
        path: Path,
        moves: _MoveCache | None = None,
    ) -> None:
        self.model, self.messages, self._path = model, messages, path
        self._steps: dict[tuple[Position, str | None], Step] = {}
        self._lines: dict[object, DueMessage] = {}
        self._checkers: dict[object, ReplyChecker] = {}
        self._moves: _MoveCache = {} if moves is None else moves
        self._cases: dict[Position, dict[str, Hashable]] = {}

    def with_model(self, model: Model) -> "ModelRules":
        """Returns the rules of a wrong variant, which allows the same moves."""
        return ModelRules(model, self.messages, self._path, self._moves)

    def write(self, position: Position, move: str | None) -> Step:
        """Returns the turn as a right program plays it."""
        if (step := self._steps.get((position, move))) is None:
            step = keep(self._steps, (position, move), self.write_afresh(position, move))
        return step

    def write_afresh(self, position: Position, move: str | None) -> Step:
        """Does what `write` does, without the cache."""
        try:
            turn = self.run(position, move)
        except UnknownSecret as unknown:
            return Step(draw=unknown.draw)
        seen, text = frozenset(turn.seen), ""
        for line in turn.lines:
            if line.text is None:
                return Step(turn.lines, turn.next)
            seen |= line.seen
            text += line.text
        return Step(turn.lines, turn.next, seen, (), text.encode())

    def run(
        self,
        position: Position,
        move: str | None,
        interpretation: Interpretation | None = None,
        pick: Picker | None = None,
    ) -> TurnRecorder:
        """Runs the model for one turn, against a reply if there is one. Raises `UnknownSecret`."""
        checker = None
        if interpretation:
            checker = self._checker_for(interpretation, is_opening=position.state is None)
        turn = TurnRecorder(self.messages, self._lines, position, checker, pick)
        try:
            if move is None:
                self.model.start(turn)
            else:
                self.model.turn(position.state, move, turn)
            if turn.ending_item is None:
                raise ModelError("each turn must finish with screen.ask() or screen.end()")
            hash(turn.next)  # A state that cannot be hashed is the model's mistake.
        except (UnknownSecret, GraderError):
            raise
        except Exception as error:
            if position.is_astray or turn.has_stray:
                turn.cut_short()
                return turn
            at = "at the start" if move is None else f'on "{move}" in the state {_shown(position)}'
            raise self._spec_error(error, at) from None
        return turn

    def text(self, lines: Sequence[DueMessage]) -> str:
        """Returns the messages in the spec's words, with the values that they show."""
        return "".join([self.messages[one.name].text(one.shown, one.is_prompt) for one in lines])

    def moves(self, position: Position) -> Collection[str]:
        """Returns the moves that the model lists, in an order that owes nothing to its own."""
        if (moves := self._moves.get(position.state)) is None:
            moves = self._unless_astray(self._list_moves, position)
            if moves:
                keep(self._moves, position.state, moves)
        return moves or ()

    def cases(self, position: Position) -> Mapping[str, Hashable]:
        """Returns the case of each move."""
        if (cases := self._cases.get(position)) is None:
            self.moves(position)  # Apart, so that a mistake in it is not reported twice over.
            cases = self._unless_astray(self._list_cases, position) or {}
            keep(self._cases, position, cases)
        return cases

    def allows(self, position: Position, move: str) -> bool:
        """Says whether a move may be typed."""
        if move in self._moves.get(position.state, ()):
            return True
        if self._unless_astray(lambda at: self.model.allows(at.state, move), position):
            return True
        return move in self.moves(position)  # Or the answer would depend on what is cached.

    def call_model(self, call: Callable[[Position], T], position: Position) -> T:
        """Returns what a call of the model's code gives, or raises `SpecError`."""
        try:
            return call(position)
        except Exception as error:
            raise self._spec_error(error, f"in the state {_shown(position)}") from None

    def _unless_astray(self, call: Callable[[Position], T], position: Position) -> T | None:
        """Does what `call_model` does, but returns None if a program's wrong value may be to blame."""
        try:
            return self.call_model(call, position)
        except SpecError:
            if position.is_astray:
                return None
            raise

    def _checker_for(self, interpretation: Interpretation, is_opening: bool) -> ReplyChecker:
        """Returns a checker at the start of a reply. Thousands of turns may share a few replies."""
        reply, _, _, *way = interpretation
        key = id(reply), is_opening, *way  # The checker holds the reply, so its id is not reused.
        if (checker := self._checkers.get(key)) is None:
            checker = ReplyChecker(interpretation, is_opening, reply.matches)
            keep(self._checkers, key, checker, MAX_REPLIES_KEPT)
        return checker

    def _list_moves(self, position: Position) -> dict[str, None]:
        moves = list(itertools.islice(self.model.moves(position.state), MAX_MOVES + 1))
        if not (0 < len(moves) <= MAX_MOVES and set(map(type, moves)) == {str}):
            raise ModelError(f"moves() must give 1 to {MAX_MOVES:,} strings")
        moves.sort()
        return dict.fromkeys([moves[at] for at in _shuffled(len(moves))])

    def _list_cases(self, position: Position) -> dict[str, Hashable]:
        case, state, blames = self.model.case, position.state, position.blames
        cases: dict[str, Hashable] = {
            move: (case(state, move), blames) for move in self.moves(position)
        }
        hash(next(iter(cases.values())))  # A case that cannot be hashed is the model's mistake.
        return cases

    def _spec_error(self, error: Exception, at: str) -> SpecError:
        """Returns an error that points at the last line of the spec's code that was running."""
        place = str(self._path)
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).parent == self._path.parent:
                place = f"{frame.filename}:{frame.lineno}"
        what = str(error) if isinstance(error, ModelError) else f"{type(error).__name__}: {error}"
        if "unhashable" in what:
            what += "; states and cases are made of tuples, strings, numbers and frozensets"
        return SpecError(f"{place}: {what} ({at})")


def keep(cache: dict[Any, T], key: object, value: T, most: int = _MAX_KEPT) -> T:
    """Stores a value in a cache that a whole class shares, and that must not grow with it."""
    if len(cache) > most:
        cache.clear()
    cache[key] = value
    return value


@functools.cache
def _shuffled(count: int) -> list[int]:
    return random.Random(count).sample(range(count), count)


def _shown(position: Position) -> str:
    return shorten(repr(position.state), 120)
