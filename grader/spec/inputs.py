"""Turns a spec's description of inputs into typed lines.

Every decision is a number taken from `Decisions`, where 0 is the simplest. Any list of numbers
gives valid input, so a game is shrunk by shrinking its list, and never leaves what the spec allows.
"""

import random
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from grader.spec.document import Place
from grader.spec.model import Input, Secret

MAX_LINES = 2000
_SECRET = re.compile(r"\{secret *([-+] *\d+)?\}")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,9})?")


class Decisions:
    """Replays `given`, and goes on with zeros; or, with a `source`, decides at random."""

    def __init__(self, given: Sequence[int] = (), source: random.Random | None = None) -> None:
        self.made: list[int] = []
        self._given, self._source = given, source

    def below(self, bound: int, favour_ends: bool = False) -> int:
        if self._source is None:
            value = (
                min(self._given[len(self.made)], bound - 1)
                if len(self.made) < len(self._given)
                else 0
            )
        elif favour_ends and self._source.random() < 0.4:
            value = self._source.choice((0, bound - 1))
        else:
            value = self._source.randrange(bound)
        self.made.append(value)
        return value


def draw_lines(
    inputs: Sequence[Input | str], decisions: Decisions, secret: str | None, bounds: Sequence[int]
) -> list[str]:
    lines: list[str] = []
    for one in inputs:
        if isinstance(one, str):
            lines.append(_SECRET.sub(lambda found: _near(secret or "", found[1], bounds), one))
            continue
        least, most = one.repeat or (1, 1)
        for times in range(most):
            # A decision for each further round, so that deleting a round's numbers deletes the round.
            if len(lines) >= MAX_LINES or (
                times >= least and not decisions.below(most - times + 1)
            ):
                break
            lines += _draw_once(one, decisions, secret, bounds)
    return lines[:MAX_LINES]


def _draw_once(
    one: Input, decisions: Decisions, secret: str | None, bounds: Sequence[int]
) -> list[str]:
    if one.range:
        low, high = map(Decimal, one.range)
        step = Decimal(1).scaleb(-max(len(end.partition(".")[2]) for end in one.range))
        return [f"{low + step * decisions.below(int((high - low) / step) + 1, favour_ends=True):f}"]
    if one.choice:
        return draw_lines([one.choice[decisions.below(len(one.choice))]], decisions, secret, bounds)
    lines = draw_lines(one.sequence or one.line, decisions, secret, bounds)
    return [" ".join(lines)] if one.line else lines


def _near(secret: str, offset: str | None, bounds: Sequence[int]) -> str:
    """An offset that would leave the secret's range goes the other way: no one promised to handle that."""
    if not offset:
        return secret
    values = (int(secret) + sign * int(offset.replace(" ", "")) for sign in (1, -1))
    return str(next((value for value in values if bounds[0] <= value <= bounds[-1]), bounds[0]))


def input_problems(
    one: Input | str, place: Place, secret: Secret | None
) -> Iterator[tuple[Place, str]]:
    if isinstance(one, str):
        for found in _SECRET.finditer(one):
            if secret is None or (found[1] and not secret.range):
                kind = " with a range" if found[1] else ""
                yield place, f'{found[0]} needs a "secret"{kind}'
        if re.search("[\n\r\x04]", one):
            yield place, "this must be one line of text"
        return
    kinds = {"choice": one.choice, "sequence": one.sequence, "line": one.line}
    if sum(map(bool, (one.range, *kinds.values()))) != 1:
        yield place, 'give just one of "range", "choice", "sequence" and "line"'
    for key, pair in ("range", one.range), ("repeat", tuple(map(str, one.repeat))):
        is_pair = len(pair) == 2 and all(map(_NUMBER.fullmatch, pair))
        if pair and not (is_pair and Decimal(pair[0]) <= Decimal(pair[1])):
            yield (*place, key), f'"{key}" should be two numbers, the lesser first, such as [1, 10]'
    for key, children in kinds.items():
        for index, child in enumerate(children):
            yield from input_problems(child, (*place, key, index), secret)
