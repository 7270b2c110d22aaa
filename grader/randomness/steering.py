"""Scripts for a program's generator that may make it draw a chosen secret.

No formula is assumed: each is only a try, and the secret that comes of it is learnt like any other.
"""

import random
from collections.abc import Callable, Iterator, Sequence

from grader.randomness.domains import CodeDomain, ListDomain
from grader.randomness.kinds import Code, Draw, OneOf

_RANGE = 2**31
_INDEX_BITS = 6
_SCRIPT = 2**_INDEX_BITS

Script = Sequence[int]
Outcomes = Callable[[Sequence[Script], int], list[str | None]]
"""The secret that each script gives, in the run with this number."""
Strategy = Callable[[Sequence[str]], Iterator[Script]]


def strategies(draw: Draw, outcomes: Outcomes) -> list[Strategy]:
    """Returns the strategies to try in turn, each on the secrets that are still not reached."""
    if isinstance(draw, Code):
        codes = _CodeSteering(draw, outcomes)
        return [codes.place_by_place, codes.all_at_once]
    assert isinstance(draw, OneOf)  # A hidden layout is not steered.
    # The shortest script that works, or a secret that is drawn anew each turn would seem steady.
    return [_repeating(draw, length) for length in (1, 2, 16)]


def _repeating(draw: OneOf, length: int) -> Strategy:
    """Returns the strategy of giving the generator one value, `length` times over."""
    domain = ListDomain(draw)

    def scripts(targets: Sequence[str]) -> Iterator[Script]:
        for target in targets:
            # As a remainder counted from the first value or from 0, or as a share of the range.
            index = domain.alphabet.index(target)
            values = {index, index + 1, _share(index, len(draw.values))}
            if domain.is_numeric:
                values.add(int(target) % _RANGE)
            yield from ([value] * length for value in sorted(values))

    return scripts


def _share(index: int, count: int) -> int:
    """Returns the middle of one of `count` equal parts of the generator's range."""
    return (2 * index + 1) * _RANGE // (2 * count)


class _CodeSteering:
    def __init__(self, code: Code, outcomes: Outcomes) -> None:
        self._code, self._outcomes, self._size = code, outcomes, len(code.alphabet)

    def place_by_place(self, targets: Sequence[str]) -> Iterator[Script]:
        """Yields scripts for a program that draws each place from a number of its own."""
        places = range(self._code.length)
        # Remainders see the first values; scaling sees the rest.
        steady = self._steady(range(self._size + 2))
        if any(len({code[place] for code in steady.values()}) < self._size for place in places):
            steps = self._size * 5 // 2
            steady |= self._steady([_share(step, steps) + step for step in range(steps)])
        unlike = (
            (a, b) for a in steady for b in steady if all(map(str.__ne__, steady[a], steady[b]))
        )
        low, high = next(unlike, (None, None))
        if low is None or high is None:
            return
        # Each run answers one bit of "which draw decides this place?".
        bits = range(_INDEX_BITS)
        runs = self._outcomes(
            [[high if i >> b & 1 else low for i in range(_SCRIPT)] for b in bits], 0
        )
        indexes = [
            sum(1 << b for b, code in enumerate(runs) if code and code[at] == steady[high][at])
            for at in places
        ]
        for target in targets:
            script = [low] * (max(indexes) + 1)
            for at, index in enumerate(indexes):
                script[index] = next(
                    (v for v, code in steady.items() if code[at] == target[at]), low
                )
            yield script

    def all_at_once(self, targets: Sequence[str]) -> Iterator[Script]:
        """Yields scripts for a program that cuts one number into places."""
        values = random.Random(0).sample(range(_RANGE // 4, _RANGE // 2), 16)
        numberings: list[Callable[[str], int]] = [self._index, lambda code: self._index(code[::-1])]
        if self._code.alphabet.isdigit():
            numberings += [int, lambda code: int(code[::-1])]
        for value, known in list(self._steady(values).items())[:1]:
            for target in targets:
                # A remainder moves in step with the draw; a scaled draw is a share of the range.
                tries = [value + number(target) - number(known) for number in numberings]
                tries += [_share(n(target), self._size ** len(target)) for n in numberings[:2]]
                yield from ([one] * _SCRIPT for one in tries)

    def _index(self, code: str) -> int:
        """Returns a code's number, counting in the base of its alphabet."""
        digits = map(self._code.alphabet.index, reversed(code))
        return sum(digit * self._size**power for power, digit in enumerate(digits))

    def _steady(self, values: Sequence[int]) -> dict[int, str]:
        """Returns the secret when every draw is one value. A value that is thrown away gives none."""
        first, second = (self._outcomes([[v] * _SCRIPT for v in values], run) for run in (0, 1))
        return {
            value: one
            for value, one, other in zip(values, first, second, strict=True)
            if one and one == other and CodeDomain(self._code).allows(one)
        }
