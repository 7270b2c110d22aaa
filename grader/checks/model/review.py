"""Follows a whole game through the rules, turn by turn.

Most replies are just what the model writes, and cost one comparison. Any other is read by the
`TurnReader`. Both turns and whole games are cached, since most of a class prints the same.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.layouts import BoardLayouts
from grader.checks.model.records import (
    WORDING,
    Mismatch,
    Moves,
    Observation,
    Outcome,
    Position,
    Step,
)
from grader.checks.model.rules import keep
from grader.checks.model.turn_readers import read_turn
from grader.checks.model.turns import TurnReader
from grader.errors import SpecError
from grader.run.deferred import Deferred
from grader.run.transcript import Ending, Game, Transcript

_MAX_TURNS_KEPT = 200_000
_MOST_SWALLOWED_MOVES = 3
_DIGITS = b"0123456789"
_UNWRITTEN = Step()

BeforeTurn = Callable[[bytes], object]
"""Shows a reply to a wrong variant. Returns whatever else the variant's turn then depends on."""


class ReviewedTurn(NamedTuple):
    position: Position
    move: str | None
    step: Step


class Review(NamedTuple):
    game: Transcript
    secret: str | None
    turns: Sequence[ReviewedTurn]
    """As far as the game could be judged."""
    mismatches: Sequence[tuple[int, Mismatch]]
    """Each with the index of its turn."""
    seen: frozenset[Observation]
    follows_printed: bool
    """The rules went on from the values printed, and not from those that were due."""
    variants: dict[object, bool]
    """Whether each wrong variant that was tried explains the game."""


class ReviewCache:
    """Turns and games that have been read."""

    def __init__(self) -> None:
        self.steps: dict[object, Step] = {}
        self.games: dict[object, Review] = {}
        self._turns = 0

    def keep(self, key: object, review: Review) -> None:
        self._turns += len(review.game.outputs) + 10
        if self._turns > _MAX_TURNS_KEPT:
            self.games, self._turns = {}, 0
        self.games[key] = review


class Reviewer:
    """Reviews the games of one program."""

    def __init__(self, reader: TurnReader, cache: ReviewCache) -> None:
        self.reader, self._cache, self._layouts = reader, cache, BoardLayouts()
        self.goes_on: Callable[[Transcript, int], bool] = lambda game, turn: False
        """Whether the request in a turn, which looks like a closing pause, offers another game."""
        self.most_moves: int | None = None
        """Set where later moves cannot be judged, as when the secret does not stay the same."""

    def with_reader(self, reader: TurnReader) -> "Reviewer":
        other = Reviewer(reader, ReviewCache())
        other.goes_on, other.most_moves = self.goes_on, self.most_moves
        return other

    def review(
        self, game: Transcript, secret: str | None, follows_printed: bool | None = None
    ) -> Review:
        """Returns the review of a game that was played with this secret.

        A program may go on from a wrong value that it printed, or from the right one. Either is one
        mistake, so unless `follows_printed` says which, the review that blames less is taken.
        """
        key: object = secret, game.game.moves, game.outputs, self._last_turn(game), follows_printed
        if game.ending.is_runaway:
            key = key, "ran away"
        if (known := self._cache.games.get(key)) is not None:
            return known._replace(game=game)
        review = self._review_afresh(game, secret, follows_printed is not False)
        if follows_printed is None and _blames_several_for_a_value(review):
            review = min(review, self.review(game, secret, False), key=_count_blamed)
        self._cache.keep(key, review)
        return review

    def expect(
        self,
        secret: str | None,
        moves: Moves,
        outputs: tuple[bytes, ...],
        ends: bool,
        seen: frozenset[Observation],
    ) -> None:
        """Caches the review of a game as the model writes it, so that it need not be followed."""
        game = Transcript(Game(moves), outputs, Ending.EXITED if ends else Ending.WAITING)
        key = secret, moves, outputs, (len(moves), "ends" if ends else "asks"), None
        if key not in self._cache.games:
            turns = Deferred(lambda: [*self.follow(game, secret, True)], len(outputs))
            self._cache.keep(key, Review(game, secret, turns, (), seen, True, {}))

    def follow(
        self,
        game: Transcript,
        secret: str | None,
        follows_printed: bool,
        before_turn: BeforeTurn | None = None,
    ) -> Iterator[ReviewedTurn]:
        """Yields each turn of a game, for as long as the rules can follow it."""
        rules, position, has_gone_wrong = self.reader.rules, Position(secret), False
        last, last_outcome = self._last_turn(game)
        replies = zip((None, *game.game.moves), game.outputs[: last + 1], strict=False)
        own_prompt = _own_prompt(game) if game.outputs else b""
        steps: list[Step] = []
        for at, (move, output) in enumerate(replies):
            outcome = last_outcome if at == last else "asks"
            try:
                if move is not None and not rules.allows(position, move):
                    return
                # A variant's turn depends on what was printed, so it cannot be written beforehand.
                step = _UNWRITTEN if before_turn else rules.write(position, move)
                if not (
                    _is_as_written(step, output, outcome)
                    or self._layouts.fit(step, output, outcome)
                ):
                    due = ReviewedTurn(position, move, step)
                    history = before_turn(output) if before_turn else None
                    read = functools.partial(
                        self._read_turn, due, output, outcome, own_prompt, follows_printed, history
                    )
                    step = read(())
                    if self._has_lists and any(one.kind != WORDING for one in step.mismatches):
                        step = self._without_repeats([*steps, step], game, read)
            except SpecError:
                # A wrong value may lead where the rules were never meant to go.
                if has_gone_wrong:
                    return
                raise
            if step.draw:
                return
            yield ReviewedTurn(position, move, step)
            if step.next is None:
                return
            position = step.next
            steps.append(step)
            if step.mismatches:
                has_gone_wrong = True

    def _review_afresh(self, game: Transcript, secret: str | None, follows_printed: bool) -> Review:
        turns = list(self.follow(game, secret, follows_printed))
        mismatches = [(at, one) for at, turn in enumerate(turns) for one in turn.step.mismatches]
        mismatches += self._prompts_missing_with_a_board(turns, mismatches)
        mismatches += self._wrong_values_before_a_runaway(game, turns, follows_printed)
        seen = frozenset[Observation]().union(*{turn.step.seen for turn in turns})
        return Review(game, secret, turns, mismatches, seen, follows_printed, {})

    def _read_turn(
        self,
        due: ReviewedTurn,
        output: bytes,
        outcome: Outcome,
        own_prompt: bytes,
        follows_printed: bool,
        history: object,
        extra: tuple[int, ...],
    ) -> Step:
        """Reads a reply that is not as the model writes it. `TurnReader.read` describes `extra`."""
        position, move, written = due
        key = position, move, output, outcome, own_prompt, follows_printed, history, extra
        if (step := self._cache.steps.get(key)) is None:
            if written is _UNWRITTEN:
                written = self.reader.rules.write_afresh(position, move)
            if _is_as_written(written, output, outcome):
                step = written
            else:
                prompts = outcome == "asks" and self._is_prompting(output, own_prompt)
                exact_outcome = "prompts" if prompts else outcome
                step = read_turn(
                    self.reader, position, move, output, exact_outcome, follows_printed, extra
                )
            keep(self._cache.steps, key, step)
        if not step.mismatches and step.next == written.next:
            self._layouts.learn(written, output, outcome, self.reader.matcher)
        return step

    @functools.cached_property
    def _has_lists(self) -> bool:
        return any(blank.is_list for blank in self.reader.matcher.blanks.values())

    def _without_repeats(
        self, steps: Sequence[Step], game: Transcript, read: Callable[[tuple[int, ...]], Step]
    ) -> Step:
        """Returns the last of a game's steps so far, with any list that it shows again set aside."""
        from grader.checks.model.repeats import without_repeats

        replies = map(self.reader.matcher.read, game.outputs)
        *earlier, (step, reply) = zip(steps, replies, strict=False)
        return without_repeats(step, reply, earlier, read)

    def _prompts_missing_with_a_board(
        self, turns: Sequence[ReviewedTurn], mismatches: Sequence[tuple[int, Mismatch]]
    ) -> list[tuple[int, Mismatch]]:
        """Returns a mismatch in wording for each. A missing board explains no missing prompt."""
        grids, found = self.reader.rules.model.grids, []
        for at, mismatch in mismatches:
            step = turns[at].step
            if mismatch.kind == "missing" and mismatch.message in grids and step.next:
                missing = [one for one in step.lines if not one.match and one.name not in grids]
                if missing and missing[0].is_prompt:
                    found.append((at, Mismatch((), WORDING, missing[0].name)))
        return found

    def _wrong_values_before_a_runaway(
        self, game: Transcript, turns: Sequence[ReviewedTurn], follows_printed: bool
    ) -> list[tuple[int, Mismatch]]:
        """Returns those of a reply that was whole before the program ran into a limit."""
        at = len(turns) - 1
        if not (game.ending.is_runaway and turns and at == len(game.moves)):
            return []
        position, move, stopped = turns[at]
        if any(not (line.match or line.is_prompt) for line in stopped.lines):
            return []
        whole = read_turn(self.reader, position, move, game.outputs[at], "either", follows_printed)
        return [(at, one) for one in whole.mismatches if one.kind in ("value", "rule")]

    def _last_turn(self, game: Transcript) -> tuple[int, Outcome]:
        """Returns the last output that is part of the game, and what the program did after it."""
        outputs, last = game.outputs, len(game.outputs) - 1
        if self.most_moves is not None and last > self.most_moves:
            return self.most_moves, "asks"
        if game.ending is Ending.CUT_SHORT:
            return last - 1, "asks"
        if game.ending is not Ending.EXITED:
            return last, "asks" if game.ending is Ending.WAITING else "stops"
        # A closing pause swallows moves that the game never asked for.
        recent = range(max(last - _MOST_SWALLOWED_MOVES, 0), last + 1)
        last_spoken = max((at for at in recent if outputs[at].strip()), default=last)
        if last_spoken == last and not game.paused:
            return last, "ends"
        if self._is_prompting(outputs[last_spoken], _own_prompt(game)):
            return last, "asks" if game.paused else "ends"
        if self.goes_on(game, last_spoken):
            return last_spoken, "asks"
        if _own_prompt(game):
            return last_spoken, "ends"
        return last, "either" if game.paused else "ends"

    def _is_prompting(self, output: bytes, own_prompt: bytes) -> bool:
        """Says whether a reply has one of the spec's prompts, or ends in the program's own."""
        if own_prompt and output.translate(None, _DIGITS).rstrip().endswith(own_prompt):
            return True
        matches = self.reader.matcher.read(output).matches
        return any(one.name in self.reader.analysis.prompts for one in matches)


def _is_as_written(step: Step, output: bytes, outcome: Outcome) -> bool:
    if step.output != output:
        return False
    return outcome in ("asks", "prompts") if step.next else outcome == "ends"


def _own_prompt(game: Transcript) -> bytes:
    """Returns the unfinished line that a game's opening ends in, without its numbers."""
    return game.outputs[0].rpartition(b"\n")[2].translate(None, _DIGITS).strip()


def _blames_several_for_a_value(review: Review) -> bool:
    """Says whether a value is wrong, and more than one item is blamed."""
    has_wrong_value = any(one.kind == "value" for _, one in review.mismatches)
    return has_wrong_value and _count_blamed(review)[1] > 1


def _count_blamed(review: Review) -> tuple[int, int]:
    """Counts the items that have more wrong than a value, and those that have anything wrong."""
    mismatches = {one for _, one in review.mismatches if one.suspects}
    for_shape = {one.suspects[0] for one in mismatches if one.kind != "value"}
    for_value = {one.suspects[-1] for one in mismatches if one.kind == "value"}
    return len(for_shape), len(for_shape | for_value)
