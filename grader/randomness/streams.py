"""Counts the draws of a stream, such as a die or a deck, and says when they are decided.

A stream is all the draws that name one item. Each draw is counted in several *contexts*: among all,
in its own blank, after the draw or the move before it. A context has a `Tally` for each value.

A stream is fair if, whatever came before, each value is from half to twice as likely as is stated.
A deck's card may be `_LEFT_IN_PLACE` likelier still. Stated weights and a deck's losses must also
show: see `_RivalCounts`.

A context is numbered j, and a value i, before any draw of it is seen. Their tally's risk is
1 / (j (j + 1) i (i + 1)) of the stream's, and those parts sum to less than 1, however many there are.
"""

import enum
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from grader.randomness.kinds import OneOf
from grader.randomness.tallies import Tally

MAX_TURNS = 130_000
"""So many may be played to prove that some value is never drawn at all."""
TURNS_FOR_A_CONTEXT = 30_000
"""So many may be played to prove anything else. A fair program needs a tenth of that at most."""
OVERDUE = 16
"""A value that was due so many times, and never seen, is being kept out of sight."""
_TOLERANCE = 2
# As many swaps of two cards as there are cards leave a card untouched with a chance of e^-2.
_LEFT_IN_PLACE = 0.15
_MOST_PAIRS = 64
_MOST_MOVES = 12
_FAVOURED_BY, _LEAST_LEEWAY = 1.2, 1.1


class Slot(NamedTuple):
    """Where a draw is shown."""

    message: str
    blank: str
    place: int | None = None
    """Its index in the blank's list."""
    repeat: int = 0
    """How many times the turn has shown it already."""


class Drawn(NamedTuple):
    slot: Slot
    odds: OneOf
    value: Any
    """None if it was not shown."""
    move: str | None = None
    earlier_move: str | None = None


class Given(enum.IntEnum):
    """What a context knows of its draws. The simplest comes first."""

    NOTHING = enum.auto()
    RIVAL = enum.auto()
    SLOT = enum.auto()
    FIRST = enum.auto()
    MOVE = enum.auto()
    EARLIER_MOVE = enum.auto()
    STEP_FROM_MOVE = enum.auto()
    STEP_IN_SLOT = enum.auto()
    STEP = enum.auto()
    VALUE_IN_SLOT = enum.auto()
    VALUE = enum.auto()


STEPS = (Given.STEP_FROM_MOVE, Given.STEP_IN_SLOT, Given.STEP)
"""These count how far on a value is from another, in the list of values. The others count values."""


class Context(NamedTuple):
    given: Given
    slot: Slot | None = None
    known: Any = None
    """The move or the value that came before."""


class Event(NamedTuple):
    context: Context
    outcome: Any
    """A value, or a number of steps."""
    tally: Tally


class _Counts:
    """The draws of one context. Values are known by their numbers."""

    def __init__(self, number: int) -> None:
        self.share = 1 / (number * (number + 1))
        self.times = Counter[int | None]()
        self.stated = defaultdict[int, float](float)
        self.pending = Counter[tuple[int, int, int]]()
        """Draws that `stated` lacks: the number of their odds, where steps start, and wrap round."""


class _RivalCounts:
    """Counts the values that some likely mistake in the odds would favour by a fifth or more.

    The mistake is to deal from the full deck each time; or if there is no deck, to ignore weights.
    A fair draw goes at most a third of the way to it, or a tenth over what is stated.
    """

    def __init__(self, full_deck: OneOf | None) -> None:
        self._full_deck = full_deck.chances() if full_deck else None
        self._draws = self._times = 0
        self._stated = self._most = self.rival = 0.0

    def add(self, chances: dict[Any, float], value: Any) -> None:
        rivals = self._full_deck or dict.fromkeys(chances, 1 / len(chances))
        favoured = [one for one, p in chances.items() if rivals.get(one, 0) >= p * _FAVOURED_BY]
        if favoured:
            stated, rival = (
                sum(chances[one] for one in favoured),
                sum(rivals[one] for one in favoured),
            )
            self._draws += 1
            self._times += value in favoured
            self._stated += stated
            self._most += max(stated + (rival - stated) / 3, stated * _LEAST_LEEWAY)
            self.rival += rival

    def tally(self, risk: float) -> Tally:
        return Tally(self._draws, self._times, 0, self._stated, 0, self._most, risk)


class Stream:
    def __init__(self, item: str, known_odds: Collection[OneOf], risk: float) -> None:
        """`known_odds` are some that its draws have. A fair one fails with a chance of `risk`."""
        self.item, self._risk = item, risk
        totals = {sum(one.weights): one for one in known_odds}
        self.is_deck = any(total - 1 in totals for total in totals)
        fullest = totals[max(totals)]
        self._numbers = {value: number for number, value in enumerate(fullest.values)}
        self._odds: dict[OneOf, int] = {}
        self._chances: list[dict[Any, float]] = []
        self._by_text = {str(value): value for value in fullest.values}
        self._moves = set[str]()
        self._rival = _RivalCounts(fullest if self.is_deck else None)
        self._contexts: dict[tuple[Given, Slot | None, Any], _Counts] = {}
        self._events: list[Event] | None = None
        self.shown = 0
        """How many of its draws have been seen."""

    @property
    def values(self) -> list[Any]:
        return list(self._numbers)

    def add_run(self, draws: Iterable[Drawn]) -> None:
        """Counts its own among the draws of one unsteered run, whose seed no other has had."""
        before: Drawn | None = None
        in_slot: dict[Slot, Drawn] = {}
        is_lost = False
        for draw in draws:
            if draw.odds.item == self.item:
                if is_lost:
                    draw = draw._replace(value=None)
                self.shown += draw.value is not None
                if len(draw.odds.values) > 1:
                    self._add(draw, before, in_slot.get(draw.slot), is_first=not in_slot)
                is_lost = draw.value is None and self.is_deck  # What is left is not known.
                in_slot[draw.slot] = draw
            before = draw
        self._events = None

    def events(self) -> list[Event]:
        if self._events is None:
            self._events = list(self._tally_all())
        return self._events

    def is_unfair(self) -> bool:
        return any(event.tally.proof() >= 1 for event in self.events())

    def is_in_doubt(self, turns: int) -> bool:
        """Says whether more play could yet prove it unfair, now that so many turns are played.

        It could if a count stands out, or if a gross fault is not ruled out: that some value never
        comes, or has a quarter of its chance, or that the odds are the rival's.
        """
        events, growth = self.events(), TURNS_FOR_A_CONTEXT / turns
        for (given, _, _), outcome, tally in events:
            if given is Given.RIVAL:
                gross = [self._rival.rival]
            elif given in STEPS and outcome:
                gross = []
            else:
                gross = [0, tally.stated / 4]
            if given is Given.NOTHING:
                # Unread draws bar a proof, but not the wait to see each value once.
                awaited = tally if tally.stated > OVERDUE else tally._replace(unread=0)
                if awaited.may_hide(0, MAX_TURNS / turns):
                    return True
            if any(tally.may_hide(wrong, growth) for wrong in gross):
                return True
            if tally.is_suspect(len(events), growth):
                return True
        return False

    def unseen(self) -> list[Tally]:
        """Returns the tallies of the values that never came."""
        pooled = [one.tally for one in self.events() if one.context.given is Given.NOTHING]
        return [one for one in pooled if not one.times]

    def most_likely(self, chance: float) -> float:
        """Returns the greatest chance that a fair draw gives to a value with this stated one."""
        return min(self._most(chance, 1), 1 - (1 - chance) / _TOLERANCE)

    def _most(self, stated: float, draws: int) -> float:
        return stated * _TOLERANCE + (draws * _LEFT_IN_PLACE if self.is_deck else 0)

    def _add(
        self, draw: Drawn, before: Drawn | None, in_slot: Drawn | None, is_first: bool
    ) -> None:
        odds = self._number_odds(draw.odds)
        slot, size, value = draw.slot, len(draw.odds.values), self._numbers.get(draw.value)
        contexts: list[tuple[Given, Slot | None, Any]] = [
            (Given.NOTHING, None, None),
            (Given.SLOT, slot, None),
        ]
        starts: list[tuple[Given, Any]] = []
        if is_first:
            contexts.append((Given.FIRST, None, None))
        if self._is_followed(draw.move):
            contexts.append((Given.MOVE, slot, draw.move))
        if size * size <= _MOST_PAIRS and self._is_followed(draw.earlier_move):
            contexts.append((Given.EARLIER_MOVE, slot, draw.earlier_move))
        if draw.move in self._by_text:
            starts.append((Given.STEP_FROM_MOVE, self._by_text[draw.move]))
        earlier = [(in_slot, Given.VALUE_IN_SLOT, Given.STEP_IN_SLOT)]
        if before is not in_slot:
            earlier.append((before, Given.VALUE, Given.STEP))
        for other, by_value, by_step in earlier:
            if other and other.value is not None:
                if size * len(other.odds.values) <= _MOST_PAIRS:
                    contexts.append((by_value, slot, other.value))
                if other.odds.item == self.item and other.value in self._numbers:
                    starts.append((by_step, other.value))

        for context in contexts:
            counts = self._counts(context)
            counts.pending[odds, 0, 0] += 1
            counts.times[value] += 1
        for given, known in starts:
            counts = self._counts((given, slot, None))
            start, wrap = self._numbers[known], len(self._numbers)
            counts.pending[odds, start, wrap] += 1
            counts.times[None if value is None else (value - start) % wrap] += 1
        if self.is_deck or not draw.odds.is_even:
            self._rival.add(self._chances[odds], draw.value)

    def _is_followed(self, move: str | None) -> bool:
        """Says whether a move has contexts of its own, as the first few that are met do."""
        if move is not None and len(self._moves) < _MOST_MOVES:
            self._moves.add(move)
        return move in self._moves

    def _number_odds(self, odds: OneOf) -> int:
        if (number := self._odds.get(odds)) is None:
            number = self._odds[odds] = len(self._odds)
            self._chances.append(odds.chances())
            for value in odds.values:
                self._numbers.setdefault(value, len(self._numbers))
        return number

    def _counts(self, context: tuple[Given, Slot | None, Any]) -> _Counts:
        if (counts := self._contexts.get(context)) is None:
            counts = self._contexts[context] = _Counts(len(self._contexts) + 2)
        return counts

    def _tally_all(self) -> Iterator[Event]:
        yield Event(Context(Given.RIVAL), None, self._rival.tally(self._risk / 2))  # Context 1.
        values = self.values
        for key, counts in self._contexts.items():
            self._sum_pending(counts)
            context, draws, unread = Context(*key), counts.times.total(), counts.times[None]
            is_of_steps, unplaced = context.given in STEPS, 0
            if context.given >= Given.STEP_IN_SLOT:
                # Where a whole line is missing, a draw of this context may have gone with it.
                unread = unplaced = self._contexts[Given.SLOT, context.slot, None].times[None]
            for number, stated in counts.stated.items():
                # One step that is too rare makes no sense to a reader, unless it is the repeat.
                least = 0 if is_of_steps and number else stated / _TOLERANCE
                risk = self._risk * counts.share / ((number + 1) * (number + 2))
                most = self._most(stated, draws) + unplaced
                tally = Tally(draws, counts.times[number], unread, stated, least, most, risk)
                yield Event(context, number if is_of_steps else values[number], tally)

    def _sum_pending(self, counts: _Counts) -> None:
        numbers, stated = self._numbers, counts.stated
        for (odds, start, wrap), draws in counts.pending.items():
            for value, chance in self._chances[odds].items():
                stated[(numbers[value] - start) % wrap if wrap else numbers[value]] += (
                    chance * draws
                )
        counts.pending.clear()
