"""Leads a program to draw a chosen secret, by scripting what its generator returns.

Two shapes of draw are tried, and every result is checked against the program itself: each place
from a number of its own, and the whole secret from one number. What cannot be steered is sought
among ordinary runs.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence

from grader.referee import Chance

from .game import DIGITS, PLACES, is_code, pattern
from .prober import Prober

_RANGE = 2**31
_INDEX_BITS = 6
_SCRIPT = 2**_INDEX_BITS
# Remainders see the first values; scaling sees the rest.
_SMALL_VALUES = tuple(range(10))
_SPREAD_VALUES = tuple((2 * step + 1) * _RANGE // 40 + step for step in range(20))
_SEARCH_BATCH = 512
# Four equal digits come once in 512 runs, so this many miss them once in nine million.
_SEARCH_RUNS = 8192
_FIRST_SEARCH_RUN = 1 << 16

_NUMBERINGS: tuple[Callable[[str], int], ...] = (
    int,
    lambda code: int(code[::-1]),
    lambda code: int("".join(str(int(digit) - 1) for digit in code), 8),
    lambda code: int("".join(str(int(digit) - 1) for digit in code[::-1]), 8),
)


def steer(prober: Prober, targets: Iterable[str]) -> dict[str, Chance]:
    """A way to draw each target that can be drawn."""
    wanted = list(dict.fromkeys(targets))
    for strategy in (_place_by_place, _all_at_once):
        drawn = prober.drawn
        if missing := [target for target in wanted if target not in drawn]:
            prober.secrets([_scripted(prober, draws) for draws in strategy(prober, missing)])
    drawn = prober.drawn
    return {target: drawn[target] for target in wanted if target in drawn}


def search(prober: Prober, patterns: Sequence[str]) -> None:
    """Plays ordinary runs until each pattern has been seen, or plainly never will be."""
    for start in range(_FIRST_SEARCH_RUN, _FIRST_SEARCH_RUN + _SEARCH_RUNS, _SEARCH_BATCH):
        if set(patterns) <= {pattern(secret) for secret in prober.drawn if is_code(secret)}:
            return
        if not prober.secrets([prober.chance(start + run) for run in range(_SEARCH_BATCH)])[-1]:
            return


def _scripted(prober: Prober, draws: Sequence[int], run: int = 0) -> Chance:
    return Chance(prober.chance(run).seed, tuple(draws))


def _steady_outcomes(prober: Prober, values: Sequence[int]) -> dict[int, str]:
    """The secret when every draw is one value. A value that is thrown away gives none."""
    chances = [_scripted(prober, [value] * _SCRIPT, run) for value in values for run in (0, 1)]
    secrets = prober.secrets(chances)
    pairs = zip(values, secrets[::2], secrets[1::2], strict=True)
    return {value: one for value, one, other in pairs if one and one == other and is_code(one)}


def _place_by_place(prober: Prober, targets: Sequence[str]) -> Iterator[list[int]]:
    outcomes = _steady_outcomes(prober, _SMALL_VALUES)
    if any(
        len({code[place] for code in outcomes.values()}) < len(DIGITS) for place in range(PLACES)
    ):
        outcomes |= _steady_outcomes(prober, _SPREAD_VALUES)
    pairs = (
        (a, b) for a in outcomes for b in outcomes if all(map(str.__ne__, outcomes[a], outcomes[b]))
    )
    low, high = next(pairs, (None, None))
    if low is None or high is None:
        return
    # Each run answers one bit of "which draw decides this place?".
    scripts = [
        [high if i >> bit & 1 else low for i in range(_SCRIPT)] for bit in range(_INDEX_BITS)
    ]
    runs = prober.secrets([_scripted(prober, script) for script in scripts])
    indexes = [
        sum(
            1 << bit
            for bit, code in enumerate(runs)
            if code and code[place] == outcomes[high][place]
        )
        for place in range(PLACES)
    ]
    for target in targets:
        draws = [low] * (max(indexes) + 1)
        for place, index in enumerate(indexes):
            fitting = (value for value, code in outcomes.items() if code[place] == target[place])
            draws[index] = next(fitting, low)
        yield draws


def _all_at_once(prober: Prober, targets: Sequence[str]) -> Iterator[list[int]]:
    chooser = random.Random(prober.seed)
    values = [chooser.randrange(_RANGE // 4, _RANGE // 2) for _ in range(16)]
    known = list(_steady_outcomes(prober, values).items())[:1]
    for target in targets:
        for number in _NUMBERINGS:
            # A remainder moves in step with the draw; a scaled draw is a fraction of the range.
            yield from ([value + number(target) - number(code)] * _SCRIPT for value, code in known)
        for number in _NUMBERINGS[2:] if known else ():
            yield [(2 * number(target) + 1) * _RANGE // (2 * len(DIGITS) ** PLACES)] * _SCRIPT
