"""One reading of a turn: how readings are ranked, and how their mismatches are merged."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.checks.model.records import Mismatch
from grader.checks.model.reply_checker import Interpretation
from grader.checks.model.turn_recorder import TurnRecorder

VALUE_KINDS = ("value", "rule")
_BRANCH_KINDS = ("left out", "out of turn")
ENDING_KINDS = ("goes on", "ends early")
_SHAPE_KINDS = (*_BRANCH_KINDS, *ENDING_KINDS, "missing", "undue")
"""Of several in one turn, the first in this order is shown."""


class Reading(NamedTuple):
    """What came of one interpretation."""

    interpretation: Interpretation
    turn: TurnRecorder
    mismatches: Sequence[Mismatch]
    is_certain: bool = True
    """False if the program chose a value that it did not print, and that the rest does not show."""
    right_lines: int | None = None
    """Set if only so many of the turn's lines can be judged."""
    missed_ending: tuple[str, ...] = ()
    """The suspects of an ending that the program plays past, whichever way any one `says` goes."""


def rank(reading: Reading) -> tuple[int, int]:
    """Ranks a reading, best first, by its mismatches and then by the messages left unexplained."""
    return sum(one.kind != "rule" for one in reading.mismatches), len(reading.turn.unread)


def with_suspects_of(reading: Reading, other: Reading) -> Reading:
    """Adds, to what is wrong with a turn's shape, the items that another reading blames."""
    more = [item for one in other.mismatches for item in one.suspects]
    mismatches = [
        one if one.kind in VALUE_KINDS else one._replace(suspects=(*one.suspects, *more))
        for one in reading.mismatches
    ]
    return reading._replace(mismatches=mismatches)


def with_branch_left_out(reading: Reading) -> Reading:
    """Counts a missing `says` as a wrong branch, if the program said other things in its place.

    Such a program has gone where no rule may follow.
    """
    if not reading.turn.unread or reading.interpretation.wrong_branch is not None:
        return reading
    due = {branch.name for branch in reading.turn.branches if branch.is_due}
    for at, one in enumerate(reading.mismatches):
        if one.kind == "missing" and one.message in due:
            left_out = Mismatch(one.suspects[:1], "left out", one.message)
            return reading._replace(mismatches=[*reading.mismatches[:at], left_out])
    return reading


def with_missed_ending(reading: Reading) -> Reading:
    """Lets a missed ending answer for a `says` that comes only once the game is over."""
    if not (ending := reading.missed_ending):
        return reading
    mismatches = [
        one._replace(suspects=(*one.suspects, *ending)) if one.kind == "left out" else one
        for one in reading.mismatches
    ]
    return reading._replace(mismatches=mismatches)


def last_reliable_mismatch(reading: Reading) -> int | None:
    """Returns the index of the first wrong branch or unknown choice, beyond which no mismatch counts."""
    unknown = set[str]()
    if not reading.is_certain:
        unknown = {line.name for line in reading.turn.lines if not line.match and line.text is None}
    for at, one in enumerate(reading.mismatches):
        if one.kind in _BRANCH_KINDS or one.message in unknown:
            return at
    return None


def as_one_mistake(of_shape: Iterable[Mismatch]) -> Mismatch:
    """Merges all that is wrong with a turn's shape, which is taken to be one mistake."""
    ordered = sorted(of_shape, key=lambda one: _SHAPE_KINDS.index(one.kind))
    suspects = dict.fromkeys(item for one in ordered for item in one.suspects)
    return ordered[0]._replace(suspects=tuple(suspects))
