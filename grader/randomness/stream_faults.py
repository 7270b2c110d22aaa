"""Puts into words what is wrong with a stream that is proved unfair."""

from collections.abc import Callable

from grader.randomness.fairness import Unfair
from grader.randomness.streams import STEPS, Event, Given, Slot, Stream
from grader.randomness.tallies import Tally
from grader.results.findings import Cause

_NEARLY_PROVED = 0.5
_NOT_FRESH = Cause("draw-not-fresh", "Each value needs a draw of its own.")
_NOT_SHUFFLED = Cause(
    "draw-not-shuffled",
    "The values keep their order. Any that is left must be as likely to come next.",
)
_FOLLOWS_MOVE = Cause("draw-follows-move", "The draw must not depend on what the player types.")
_MISSING = Cause(
    "secret-range", "Check both ends of the draw's range, and any list that it picks from."
)
_LOPSIDED = Cause(
    "draw-odds", "The odds are off. Count how many random numbers lead to each value."
)
_UNWEIGHTED = Cause("draw-odds", "The values are not equally likely: each needs its own odds.")
_REPLACED = Cause(
    "draw-replaced", "What has been dealt must leave the deck, and the rest be well mixed."
)
_NEVER_FIRST = Cause("draw-odds", "Every value must be able to come at every point of a game.")

SlotNamer = Callable[[Slot], str]


def describe(stream: Stream, name: SlotNamer) -> Unfair:
    """Returns the simplest fact that shows the stream to be unfair, and its cause."""
    event = _telling_event(stream)
    (given, slot, known), outcome, tally = event
    how_often = _how_often(tally)
    if given is Given.RIVAL:
        if stream.is_deck:
            return Unfair(f"A value that was dealt before comes again {how_often}.", _REPLACED)
        return Unfair(f"The less likely values come {how_often}.", _UNWEIGHTED)
    if given is Given.NOTHING and not tally.times:
        return Unfair(f"{outcome} is never drawn, in {tally.draws:,} draws.", _MISSING)
    if given is Given.NOTHING:
        return Unfair(f"{outcome} comes {how_often}.", _LOPSIDED)

    subject = name(slot) if slot else "the first value drawn"
    cause = _NOT_FRESH
    if given in (Given.MOVE, Given.EARLIER_MOVE, Given.STEP_FROM_MOVE):
        cause = _FOLLOWS_MOVE
    elif given in (Given.SLOT, Given.FIRST):
        is_missing = not tally.times and given is Given.SLOT and not stream.is_deck
        cause = _MISSING if is_missing else _LOPSIDED if tally.times else _NEVER_FIRST
    elif stream.is_deck and given in STEPS and outcome:
        cause = _NOT_SHUFFLED
    what = _step_in_words(stream, given, outcome) if given in STEPS else outcome
    fact = f"{subject} is {what} {how_often}"
    if not tally.times:
        fact = f"{subject} is never {what}, in {tally.draws:,} draws"
    summary = {
        Given.MOVE: f'when the player types "{known}", ',
        Given.EARLIER_MOVE: f'one turn after the player types "{known}", ',
        Given.VALUE: f"when the draw before it is {known}, ",
        Given.VALUE_IN_SLOT: f"when it was {known} the time before, ",
    }.get(given, "") + fact
    return Unfair(f"{summary[0].upper()}{summary[1:]}.", cause)


def _telling_event(stream: Stream) -> Event:
    """Returns the event that explains the others.

    A fault shows in every context that knows more, so the simplest is taken, even if its own proof
    is not yet whole. But values that follow each other come in clumps, which look like bad odds.
    """
    events = [one for one in stream.events() if one.tally.proof() >= _NEARLY_PROVED]
    follows = [one for one in events if _is_beyond_chance_steps(stream, one)]

    def simplicity(event: Event) -> tuple[Given, bool, float]:
        return event.context.given, bool(event.tally.times), -event.tally.proof()

    if follows:
        return max(follows, key=lambda one: (round(_share(one.tally), 1), -one.context.given))
    # The rival's odds lie within the other bounds or beyond them, so only a missing value says more.
    return min(events, key=lambda one: (not _is_missing_or_rival(one), simplicity(one)))


def _is_missing_or_rival(event: Event) -> bool:
    given = event.context.given
    return given is Given.RIVAL or (given is Given.NOTHING and not event.tally.times)


def _is_beyond_chance_steps(stream: Stream, event: Event) -> bool:
    """Says whether a step is far commoner than any one value, as no mere bias can make it."""
    given, slot, _ = event.context
    if given not in (Given.STEP, Given.STEP_IN_SLOT) or not event.tally.is_common:
        return False
    values = [one.tally for one in stream.events() if one.context == (Given.SLOT, slot, None)]
    return _share(event.tally) > 1.5 * max(map(_share, values))


def _step_in_words(stream: Stream, given: Given, step: int) -> str:
    other = {
        Given.STEP: "the draw before it",
        Given.STEP_IN_SLOT: "it was the time before",
        Given.STEP_FROM_MOVE: "the player's move",
    }[given]
    if not step:
        return f"the same as {other}"
    values = stream.values
    start = 0 if step <= len(values) / 2 else len(values) - step
    first, then = values[start], values[(start + step) % len(values)]
    other = "its last value" if given is Given.STEP_IN_SLOT else other
    return f"a fixed step from {other}, as {then} is from {first},"


def _how_often(tally: Tally) -> str:
    due = _percent(tally.stated / tally.draws)
    return f"in {_percent(_share(tally))} of {tally.draws:,} draws, where {due} is due"


def _share(tally: Tally) -> float:
    return tally.times / tally.draws


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{share * 100:.2g}%"
