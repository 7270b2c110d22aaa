"""What tells the outcomes of a turn apart.

A turn may have millions of outcomes, so it is looked at in several ways, each with few values. One
turn thus shows several `Outcome`s at once.
"""

import enum
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from grader.checks.model.records import Position, Step
from grader.checks.model.rules import ModelRules

_MOVES_LOOKED_AT = 16


class Aspect(enum.IntEnum):
    MESSAGES = enum.auto()
    """Which messages are said, and whether the draws are all alike."""
    MOVE = enum.auto()
    """The messages, after each move."""
    RESULT = enum.auto()
    """One value that is worked out, such as a prize, with each set of messages."""
    VALUE = enum.auto()
    """One drawn value or member of a list, with how often it is there, likewise."""
    DRAWS = enum.auto()
    """All that is drawn, in any order, after each move."""
    ORDER = enum.auto()
    """All that is drawn, in order."""
    CASE = enum.auto()
    """All that is drawn, in each of the model's cases."""
    NEXT_CASES = enum.auto()
    """The cases that the turn leads to."""


class Outcome(NamedTuple):
    aspect: Aspect
    group: str
    """Outcomes of one group differ only in their value."""
    value: str

    @property
    def blank(self) -> str:
        """The message and the blank that hold the value of a `RESULT`."""
        return self.group.partition(" {")[0]


def drawn_in(step: Step) -> list[str]:
    """Returns the values of a turn's random draws."""
    return [text_of(one.value) for one in step.choices if one.odds.item]


def shown_outcomes(move: str | None, step: Step) -> Iterator[Outcome]:
    """Yields the outcomes that lie in what a turn prints. One with no draw has none."""
    if not (drawn := drawn_in(step)):
        return
    said = text_of(frozenset((line.name, line.items[0]) for line in step.lines))
    yield Outcome(Aspect.MESSAGES, said, "")
    if len(drawn) > 1 and len(set(drawn)) == 1:
        yield Outcome(Aspect.MESSAGES, said, f"{len(drawn)} alike")
    yield Outcome(Aspect.MOVE, "", f"{move} {said}")
    yield Outcome(Aspect.DRAWS, "", f"{move} {sorted(drawn)} {said}")
    if len(drawn) > 1:
        yield Outcome(Aspect.ORDER, "", str(drawn))
    for line in step.lines:
        drawn_blanks = {choice.blank for choice in line.choices if choice.odds.item}
        chosen = {choice.blank for choice in line.choices}
        for blank, due in line.due.items():
            value = line.shown.get(blank) if blank in chosen else due
            group = f"{line.name} {blank} {said}"
            if type(value) is tuple:
                for member, times in Counter(map(text_of, value)).items():
                    yield Outcome(Aspect.VALUE, f"{group} {times}", member)
            else:
                aspect = Aspect.VALUE if blank in drawn_blanks else Aspect.RESULT
                yield Outcome(aspect, group, text_of(value))


def case_outcomes(
    rules: ModelRules, position: Position, move: str | None, step: Step
) -> Iterator[Outcome]:
    """Yields the outcomes that lie in the model's cases before a turn and after it."""
    if not (drawn := drawn_in(step)):
        return

    def case(at: Position, typed: str) -> str:
        return text_of(rules.call_model(lambda one: rules.model.case(one.state, typed), at))

    if move is not None:
        yield Outcome(Aspect.CASE, "", f"{case(position, move)} {sorted(drawn)}")
    if step.next:
        moves = itertools.islice(rules.moves(step.next), _MOVES_LOOKED_AT)
        yield Outcome(Aspect.NEXT_CASES, "", " ".join(case(step.next, one) for one in moves))


def text_of(value: Any) -> str:
    """Returns a text for a value that is the same in every process, whatever a set's order."""
    if isinstance(value, frozenset):
        return f"{{{','.join(sorted(map(text_of, value)))}}}"
    if isinstance(value, tuple):
        return f"({','.join(map(text_of, value))})"
    return str(value)
