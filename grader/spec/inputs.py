"""Turns a spec's description of inputs into typed lines, or into values for a call.

Every decision is a number taken from `Decisions`, where 0 is the simplest. Any list of numbers
gives valid input, so a game is shrunk by shrinking its list, and never leaves what the spec allows.
"""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from grader.spec.tests import Input

MAX_LINES = 2000
MAX_VALUES = 20_000
USUAL_LENGTH = (1, 8)
NUMBER = re.compile(r"-?\d{1,18}(\.\d{1,9})?")
NAMED = re.compile(r"([^\W\d]\w*) *([-+] *\d+)?")
BLANK = re.compile(rf"\{{{NAMED.pattern}\}}")
_TRIES_FOR_A_NEW_VALUE = 200


class Decisions:
    """Replays `given`, and goes on with zeros; or, with a `source`, decides at random."""

    def __init__(self, given: Sequence[int] = (), source: random.Random | None = None) -> None:
        self.made: list[int] = []
        self._given, self._source = given, source

    def below(self, bound: int, favour_ends: bool = False, favourites: Sequence[int] = ()) -> int:
        if self._source is None:
            at = len(self.made)
            value = min(self._given[at], bound - 1) if at < len(self._given) else 0
        elif favour_ends and self._source.random() < 0.4:
            value = self._source.choice((0, bound - 1, *favourites))
        else:
            value = self._source.randrange(bound)
        self.made.append(value)
        return value


class Drawing:
    """One game's input, or one call's values. `bounds` are the secret's."""

    def __init__(
        self, decisions: Decisions, secret: str | None = None, bounds: Sequence[int] = ()
    ) -> None:
        self._decisions, self._secret, self._bounds = decisions, secret, bounds
        self._named: dict[str, str] = {}
        self._numbers: list[Decimal] = []
        self._room, self._as_values = MAX_VALUES, False

    def lines(self, inputs: Iterable[Input | str]) -> list[str]:
        return [line for one in inputs for line in self._lines(one)][:MAX_LINES]

    def values(self, given: Mapping[str, Input | str]) -> dict[str, Any]:
        """Draws a value for each name: a whole number, a float, a truth, a string or a list."""
        self._as_values, drawn = True, {}
        for name, one in given.items():
            drawn[name] = self._value(one)
            self._named[name] = str(drawn[name])
        return drawn

    def _lines(self, one: Input | str) -> list[str]:
        if isinstance(one, str):
            return [BLANK.sub(self._filled, one)]
        rounds = self._several(one, one.repeat or (1, 1), lambda: self._once(one), one.list is None)
        lines = [line for lines in rounds for line in lines]
        if one.name:
            self._named[one.name] = " ".join(lines)
        return lines

    def _once(self, one: Input) -> list[str]:
        if one.choice:
            return self._lines(one.choice[self._decisions.below(len(one.choice))])
        if one.range or one.letters:
            return [self._number(one) if one.range else self._letters(one)]
        if (element := one.list) is not None:
            values = self._several(one, one.length, lambda: " ".join(self._lines(element)))
            return [one.separator.join(values)]
        lines = self.lines(one.sequence or one.line)
        return [" ".join(lines)] if one.line else lines

    def _value(self, one: Input | str) -> Any:
        if isinstance(one, str):
            return plain_value(BLANK.sub(self._filled, one))
        if one.choice:
            return self._value(one.choice[self._decisions.below(len(one.choice))])
        if (element := one.list) is not None:
            return self._several(one, one.length, lambda: self._value(element))
        if one.sequence:
            return [self._value(part) for part in one.sequence]
        text = self._once(one)[0]
        return plain_value(text) if one.range else text

    def _several(
        self, one: Input, times: Sequence[int] | str, draw: Callable[[], Any], arranges: bool = True
    ) -> list[Any]:
        """Draws a list of values. `arranges` applies the input's `sorted` and `distinct` to it."""
        least, most = (
            [int(self._end(times))] * 2 if isinstance(times, str) else times or USUAL_LENGTH
        )
        drawn: list[Any] = []
        for done in range(most):
            # A decision for each further round, so that deleting a round's numbers deletes the round.
            if self._room <= 0 or (done >= least and not self._decisions.below(most - done + 1)):
                break
            self._room -= 1
            value = self._unlike(drawn, draw) if arranges and one.distinct else draw()
            if value is not None:
                drawn.append(value)
        return sorted(drawn, key=_order) if arranges and one.sorted else drawn

    def _unlike(self, drawn: Sequence[Any], draw: Callable[[], Any]) -> Any:
        """Draws a value that is not in `drawn`, if it can.

        Only the decisions that gave it are kept.
        """
        decisions, start = self._decisions, len(self._decisions.made)
        value, others = draw(), random.Random(len(drawn))
        for tries in range(_TRIES_FOR_A_NEW_VALUE + len(drawn)):
            if value not in drawn:
                return value
            # The simplest others first, as a shrunk game should have them.
            self._decisions = Decisions([tries], others if tries > len(drawn) + 1 else None)
            value = draw()
            decisions.made[start:], self._decisions = self._decisions.made, decisions
        return None

    def _number(self, one: Input) -> str:
        low, high = map(self._end, one.range)
        step = Decimal(1).scaleb(-max(len(end.partition(".")[2]) for end in one.range))
        size = max(int((high - low) / step), 0) + 1
        if not self._as_values:
            return f"{low + step * self._decisions.below(size, favour_ends=True):f}"
        # A call's values shrink towards 0, and are often 0, 1 or equal to an earlier one.
        zero = min(max(int(-low / step), 0), size - 1)
        near = [int((one - low) / step) for one in (Decimal(0), Decimal(1), *self._numbers[-2:])]
        ranks = [_rank(at, zero, size) for at in (0, size - 1, *near) if 0 <= at < size]
        rank = self._decisions.below(size, True, ranks)
        self._numbers.append(low + step * _place(rank, zero, size))
        return f"{self._numbers[-1]:f}"

    def _letters(self, one: Input) -> str:
        letters = alphabet(one.letters)
        is_alone = not one.repeat
        return "".join(
            self._several(
                one,
                one.length,
                lambda: letters[self._decisions.below(len(letters), True)],
                is_alone,
            )
        )

    def _end(self, text: str) -> Decimal:
        if named := NAMED.fullmatch(text):
            return Decimal(self._named.get(named[1]) or 0) + int((named[2] or "0").replace(" ", ""))
        return Decimal(text)

    def _filled(self, blank: re.Match[str]) -> str:
        if blank[1] in self._named:
            return str(self._end(blank[0][1:-1])) if blank[2] else self._named[blank[1]]
        return (
            _near(self._secret or "", blank[2], self._bounds) if blank[1] == "secret" else blank[0]
        )


def alphabet(letters: str) -> str:
    def span(found: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(found[1]), ord(found[2]) + 1))) or found[0]

    return "".join(dict.fromkeys(re.sub(r"(\w)-(\w)", span, letters)))


def plain_value(text: str) -> Any:
    if number := NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _order(value: Any) -> Any:
    """Returns a key that sorts numbers by size, and all else as text."""
    if isinstance(value, list):
        return 2, [_order(one) for one in value]
    return (0, Decimal(str(value))) if NUMBER.fullmatch(str(value)) else (1, str(value))


def _place(rank: int, zero: int, size: int) -> int:
    """Returns the position of a rank. Ranks go up from `zero`, and then down from it."""
    return zero + rank if zero + rank < size else size - 1 - rank


def _rank(place: int, zero: int, size: int) -> int:
    return place - zero if place >= zero else size - 1 - place


def _near(secret: str, offset: str | None, bounds: Sequence[int]) -> str:
    """Returns the secret plus an offset, or minus it where the sum would be out of range.

    No one promised to handle a value out of range.
    """
    if not offset:
        return secret
    values = (int(secret) + sign * int(offset.replace(" ", "")) for sign in (1, -1))
    return str(next((value for value in values if bounds[0] <= value <= bounds[-1]), bounds[0]))


def simpler(made: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Yields simpler decisions: long deletions first, then short ones, then smaller numbers."""
    for size in filter(None, dict.fromkeys((len(made), len(made) // 2, 8, 6, 4, 3, 2, 1))):
        for start in range(0, len(made) - size + 1, 1 if size <= 4 else size):
            yield made[:start] + made[start + size :]
    for at, value in enumerate(made):
        for shift in range(value.bit_length()):
            yield (*made[:at], value - (value >> shift), *made[at + 1 :])
    # A count goes down together with one of the values that it counts.
    for at, value in enumerate(made[:3]):
        if not value:
            continue
        for gone in range(at + 1, len(made)):
            yield (*made[:at], value - 1, *made[at + 1 : gone], *made[gone + 1 :])
