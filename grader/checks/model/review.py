"""Follows a whole game through the rules, and settles which items its mismatches cost."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.layouts import Layouts
from grader.checks.model.rules import Step, keep
from grader.checks.model.screen import Mismatch, Outcome, Position
from grader.checks.model.turns import TurnReader
from grader.checks.model.wording import WORDING
from grader.errors import SpecError
from grader.run.deferred import Deferred
from grader.run.transcript import Ending, Game, Transcript

_MAX_TURNS_KEPT = 200_000


class ReviewedTurn(NamedTuple):
    position: Position
    move: str | None
    step: Step


class Review(NamedTuple):
    """`turns` go as far as the game could be judged."""

    game: Transcript
    secret: str | None
    turns: Sequence[ReviewedTurn]
    mismatches: Sequence[tuple[int, Mismatch]]
    seen: frozenset[tuple[str, str]]
    follows: bool
    variants: dict[object, bool]
    """Whether each wrong variant that was tried explains the game."""


class ReviewCache:
    """Turns and games that have been read. Most of a class prints the same, so it shares one."""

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
    def __init__(self, reader: TurnReader, memory: ReviewCache) -> None:
        self.reader, self._memory, self._layouts = reader, memory, Layouts()
        self.goes_on: Callable[[Transcript, int], bool] = lambda game, turn: False
        """Whether the request in a turn, which looks like a closing pause, offers another game."""
        self.most_moves: int | None = None
        """Set where later moves cannot be judged, as when the secret does not stay the same."""

    def with_reader(self, reader: TurnReader) -> "Reviewer":
        other = Reviewer(reader, ReviewCache())
        other.goes_on, other.most_moves = self.goes_on, self.most_moves
        return other

    def review(self, game: Transcript, secret: str | None, follows: bool | None = None) -> Review:
        """A program may go on from a wrong value that it printed, or from the right one.

        Either is one mistake, so unless `follows` says which, the reading that blames less is taken.
        """
        key: object = secret, game.game.moves, game.outputs, self._last_turn(game), follows
        key = (key, "ran away") if game.ending.is_runaway else key
        if (known := self._memory.games.get(key)) is not None:
            return known._replace(game=game)
        turns = list(self.follow(game, secret, follows is not False))
        mismatches = [
            (at, mismatch) for at, turn in enumerate(turns) for mismatch in turn.step.mismatches
        ]
        mismatches += self._hidden_by_a_grid(turns, mismatches)
        mismatches += self._hidden_by_a_runaway(game, turns, follows is not False)
        seen = frozenset[tuple[str, str]]().union(*{turn.step.seen for turn in turns})
        review = Review(game, secret, turns, mismatches, seen, follows is not False, {})
        if (
            follows is None
            and _blamed(review)[1] > 1
            and any(f.kind == "value" for _, f in mismatches)
        ):
            review = min(review, self.review(game, secret, False), key=_blamed)
        self._memory.keep(key, review)
        return review

    def _hidden_by_a_grid(
        self, turns: Sequence[ReviewedTurn], mismatches: Sequence[tuple[int, Mismatch]]
    ) -> list[tuple[int, Mismatch]]:
        """Slips for the prompts that are absent where only a board is, which explains no such thing."""
        grids, slips = self.reader.rules.model.grids, []
        for at, mismatch in mismatches:
            step = turns[at].step
            if mismatch.kind == "missing" and mismatch.message in grids and step.next:
                unsaid = [one for one in step.lines if not one.match and one.name not in grids]
                if unsaid and unsaid[0].is_prompt:
                    slips.append((at, Mismatch((), WORDING, unsaid[0].name)))
        return slips

    def _hidden_by_a_runaway(
        self, game: Transcript, turns: Sequence[ReviewedTurn], follows: bool
    ) -> list[tuple[int, Mismatch]]:
        """The wrong values of a reply that was whole before the program ran away."""
        at = len(turns) - 1
        if not (game.ending.is_runaway and turns and at == len(game.moves)):
            return []
        position, move, stopped = turns[at]
        if any(not (line.match or line.is_prompt) for line in stopped.lines):
            return []
        whole = self.reader.read(position, move, game.outputs[at], "either", follows)
        return [
            (at, mismatch) for mismatch in whole.mismatches if mismatch.kind in ("value", "rule")
        ]

    def expect(
        self,
        secret: str | None,
        moves: tuple[str, ...],
        outputs: tuple[bytes, ...],
        ends: bool,
        seen: frozenset[tuple[str, str]],
    ) -> None:
        """Takes in a game as the model writes it, so that its turns need not be followed."""
        game = Transcript(Game(moves), outputs, Ending.EXITED if ends else Ending.WAITING)
        key = secret, moves, outputs, (len(moves), "ends" if ends else "asks"), None
        if key not in self._memory.games:
            turns = Deferred(lambda: [*self.follow(game, secret, True)], len(outputs))
            self._memory.keep(key, Review(game, secret, turns, (), seen, True, {}))

    def follow(
        self,
        game: Transcript,
        secret: str | None,
        follows: bool,
        before_turn: Callable[[bytes], object] | None = None,
    ) -> Iterator[ReviewedTurn]:
        """`before_turn` gives whatever else the model's next reply depends on."""
        rules, position, has_gone_wrong = self.reader.rules, Position(secret), False
        last, final = self._last_turn(game)
        for at, (move, output) in enumerate(
            zip((None, *game.game.moves), game.outputs[: last + 1], strict=False)
        ):
            outcome = final if at == last else "asks"
            try:
                if move is not None and not rules.allows(position, move):
                    return
                key: tuple[Position, str | None, bytes, Outcome, bool]
                key = (position, move, output, outcome, follows)
                step = Step() if before_turn else rules.write(position, move)
                if not (
                    _is_as_written(step, output, outcome)
                    or self._layouts.fit(step, output, outcome)
                ):
                    if outcome == "asks" and self._is_prompting(game, at):
                        key = (position, move, output, "prompts", follows)
                    more = before_turn(output) if before_turn else None
                    if (known := self._memory.steps.get((key, more))) is None:
                        step = rules.write_afresh(position, move) if before_turn else step
                        known = (
                            step
                            if _is_as_written(step, output, outcome)
                            else self.reader.read(*key)
                        )
                        keep(self._memory.steps, (key, more), known)
                    if not known.mismatches and known.next == step.next:
                        self._layouts.learn(step, output, outcome, self.reader.matcher)
                    step = known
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
            position, has_gone_wrong = step.next, has_gone_wrong or bool(step.mismatches)

    def _last_turn(self, game: Transcript) -> tuple[int, Outcome]:
        """The last output that is part of the game, and what the program did after it."""
        outputs, last = game.outputs, len(game.outputs) - 1
        if self.most_moves is not None and last > self.most_moves:
            return self.most_moves, "asks"
        if game.ending is Ending.CUT_SHORT:
            return last - 1, "asks"
        if game.ending is not Ending.EXITED:
            return last, "asks" if game.ending is Ending.WAITING else "stops"
        # A closing pause swallows moves that the game never asked for.
        spoken = max(
            (at for at in range(max(last - 3, 0), last + 1) if outputs[at].strip()), default=last
        )
        if spoken == last and not game.paused:
            return last, "ends"
        if self._is_prompting(game, spoken):
            return last, "asks" if game.paused else "ends"
        if self.goes_on(game, spoken):
            return spoken, "asks"
        return (
            (spoken, "ends") if _prompt(outputs[0]) else (last, "either" if game.paused else "ends")
        )

    def _is_prompting(self, game: Transcript, turn: int) -> bool:
        said = self.reader.matcher.read(game.outputs[turn]).matches
        own = _prompt(game.outputs[0])
        is_own = bool(own) and re.sub(rb"\d+", b"", game.outputs[turn]).rstrip().endswith(own)
        return is_own or any(one.name in self.reader.analysis.prompts for one in said)


def _is_as_written(step: Step, output: bytes, outcome: Outcome) -> bool:
    return step.output == output and outcome in (("asks", "prompts") if step.next else ("ends",))


def _prompt(opening: bytes) -> bytes:
    """The unfinished line that an opening ends in, without its numbers."""
    return re.sub(rb"\d+", b"", opening.rpartition(b"\n")[2]).strip()


def _blamed(review: Review) -> tuple[int, int]:
    """How many items have more wrong than a value, and how many have anything wrong."""
    mismatches = {mismatch for _, mismatch in review.mismatches if mismatch.suspects}
    shapes = {mismatch.suspects[0] for mismatch in mismatches if mismatch.kind != "value"}
    return len(shapes), len(
        shapes | {mismatch.suspects[-1] for mismatch in mismatches if mismatch.kind == "value"}
    )


class Blame:
    """As few items as explain every mismatch, and each whose message was due and never came."""

    def __init__(
        self,
        reviews: Iterable[Review],
        seen: set[tuple[str, str]],
        for_stop: Callable[[Transcript, Mismatch], tuple[str, ...]],
    ) -> None:
        """`for_stop` gives the suspects of a crash or a limit."""
        self._for_stop = for_stop
        self._guilty, self._unseen = set[str](), set[tuple[str, str]]()
        suspects = dict[tuple[str, ...], None]()
        for review in reviews:
            for at, mismatch in review.mismatches:
                suspects[self._suspects(review.game, mismatch)] = None
                if mismatch.kind == "missing":
                    self._unseen.update(_missing(review.turns[at].step, mismatch))
        self._unseen -= seen
        for one in sorted(filter(None, suspects), key=len):
            if self._guilty.isdisjoint(one):
                self._guilty.add(one[0])

    def charges(
        self, game: Transcript, step: Step, mismatch: Mismatch
    ) -> Iterator[tuple[str, Mismatch]]:
        """The items that a mismatch is shown for. One that follows from another's failure has none."""
        for item in self._guilty.intersection(self._suspects(game, mismatch)[:1]):
            yield from [(item, mismatch)] if item else ()
        for name, item in _missing(step, mismatch) if mismatch.kind == "missing" else ():
            if item and (name, item) in self._unseen and item not in self._guilty:
                yield item, mismatch._replace(message=name)

    def _suspects(self, game: Transcript, mismatch: Mismatch) -> tuple[str, ...]:
        return self._for_stop(game, mismatch) if mismatch.kind == "stops" else mismatch.suspects


def _missing(step: Step, mismatch: Mismatch) -> Iterator[tuple[str, str]]:
    for line in step.lines:
        if line.match is None and not line.is_prompt:
            yield from ((line.name, item) for item in line.items if item in mismatch.suspects)
