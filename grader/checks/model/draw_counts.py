"""Reads a turn in which the program made more draws than the rules do, or fewer.

That is one mistake. If one of the model's loops explains it, the rules go on from all that was
drawn. Otherwise the rest of the reply is not judged, since nothing says what it should be.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.loops import Loop, SteerableRules
from grader.checks.model.message_matcher import LEARNT, Reply
from grader.checks.model.records import DueMessage, Mismatch, Position
from grader.checks.model.reply_checker import Interpretation
from grader.checks.model.turn_recorder import TurnRecorder, UnknownSecret
from grader.errors import SpecError

_MAX_TURNS_TRIED = 40


class Miscount(NamedTuple):
    """A message with a draw, which is printed too often or too seldom."""

    name: str
    surplus: int
    """How many times too often; 0 if it is too seldom."""
    right_lines: int
    """How many of the turn's lines come before the program and the rules part."""

    @property
    def kind(self) -> str:
        return "undue" if self.surplus else "missing"


def find_miscount(turn: TurnRecorder, drawing: Collection[str]) -> Miscount | None:
    """Returns the first in a turn. `drawing` names the messages that show a draw."""
    for at, line in enumerate(turn.lines):
        if line.name in drawing and line.choices and not (line.match or line.is_prompt):
            return Miscount(line.name, 0, at)
    taken = {line.match.start for line in turn.lines if line.match}
    extra = [
        one
        for one in turn.unread
        if one.name in drawing and (one.start not in taken if one.how == LEARNT else one.is_alone)
    ]
    if not extra:
        return None
    name, start = extra[0].name, extra[0].start
    before = itertools.takewhile(lambda line: line.match and line.match.start < start, turn.lines)
    return Miscount(name, sum(one.name == name for one in extra), len(list(before)))


def choice_shown_elsewhere(turn: TurnRecorder, drawing: Collection[str]) -> int | None:
    """Returns the index of the value that a missing draw has in another message, printed in its stead.

    So the game can be followed when a whole hand is shown where only its first card is due.
    """
    missing = [one for line in turn.lines if not line.match for one in line.choices]
    undue = [one for one in turn.unread if one.name in drawing and one.values]
    if len(missing) != 1 or len(undue) != 1:
        return None
    first = next(iter(undue[0].values.values()))
    members = first if type(first) is tuple else (first,)
    allowed = [str(value) for value in missing[0].odds.values]
    return allowed.index(str(members[0])) if members and str(members[0]) in allowed else None


def turns_that_follow(
    rules: SteerableRules,
    position: Position,
    move: str | None,
    interpretation: Interpretation,
    miscount: Miscount,
) -> Iterator[TurnRecorder]:
    """Yields the turns in which a loop that says the message goes round another number of times."""
    if _may_be_in_own_words(miscount, interpretation.reply):
        return
    name = miscount.name
    turn, loops = rules.run(position, move, interpretation, {})
    printed = sum(one.name == name for one in interpretation.reply.matches)
    for at, rounds in itertools.islice(_rounds_to_try(loops, miscount, printed), _MAX_TURNS_TRIED):
        try:
            other, forced = rules.run(position, move, interpretation, {at: rounds})
        except (SpecError, UnknownSecret):
            continue  # The rules need not make sense of a round that they never play.
        if name in loops[at].said | forced[at].said and not other.is_cut_short:
            item = _item_of(name, [*turn.lines, *other.lines])
            # A program that has a total wrong stops by that total.
            wrong_values = [one.suspects[-1] for one in other.mismatches if one.kind == "value"]
            # The loop's own test may be a `says`, whose message the further rounds have too.
            unread = {one.name for one in other.unread}
            tests = [one.item for one in other.branches if one.name in unread]
            suspects = tuple(dict.fromkeys([*tests, item, *wrong_values]))
            other.mismatches.append(Mismatch(suspects, miscount.kind, name))
            if other.next:
                other.next = other.next._replace(is_astray=True)
            yield other


def _rounds_to_try(
    loops: Sequence[Loop], miscount: Miscount, printed: int
) -> Iterator[tuple[int, int]]:
    """Yields the index of a loop that may say the message, and another number of rounds for it."""
    for at, loop in enumerate(loops):
        if miscount.surplus and (miscount.name in loop.said or not loop.rounds):
            for rounds in range(loop.rounds + miscount.surplus, loop.rounds, -1):
                yield at, rounds
        elif miscount.name in loop.said:
            for rounds in reversed(range(min(loop.rounds, printed + 1))):
                yield at, rounds


def _may_be_in_own_words(miscount: Miscount, reply: Reply) -> bool:
    """Says whether a missing message may be there in words that are still to be learnt."""
    starts = {one.start for one in reply.matches}
    has_unknown_text = any(reply.text.find(piece) not in starts for piece in reply.pieces)
    return has_unknown_text and all(one.name != miscount.name for one in reply.matches)


def _item_of(name: str, lines: Sequence[DueMessage]) -> str:
    return next(line.items[0] for line in lines if line.name == name)
