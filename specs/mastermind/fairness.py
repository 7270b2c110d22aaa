"""Whether a sample of secrets could come from a fair draw.

A draw counts as fair when its places are independent and each digit's chance in each place is
between 1 in 40 and 1 in 2. The comments say what bounds the chance that a fair draw fails each
test. `tests/test_fairness.py` adds those up, from the constants here, to under 1 in 10 million.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from grader.referee import Cause, listing

from .game import DIGITS, PLACES, TEN, UNKNOWN, has_repeat, is_code

FIRST_SAMPLE = 256
FULL_SAMPLE = 1024
LEAST_SAMPLE = FULL_SAMPLE * 0.9
SAME_SECRET_RUNS = 10
LEAST_CHANCE, GREATEST_CHANCE = 1 / 40, 1 / 2
LOPSIDED_SHARE = 0.62
TIMES_EXPECTED = 22
DEPENDENT_G = 250
FEW_SECRETS_SHARE = 0.55

_PLACE_NAMES = ("first", "second", "third", "last")
_PAIRS = tuple(itertools.combinations(range(PLACES), 2))

Fault = tuple[str, Cause]


def find_fault(secrets: Sequence[str]) -> Fault | None:
    """The first test that fails. A sample too small to be sure fails only the certain ones."""
    tests = _CERTAIN + (_STATISTICAL if len(secrets) >= LEAST_SAMPLE else ())
    return next((fault for test in tests for fault in test(secrets)), None)


def looks_plainly_fair(secrets: Sequence[str]) -> bool:
    """Far stricter than the tests, so that a doubtful draw always goes on to the full sample."""
    tallies = _tallies(secrets)
    return (
        all(len(t) == len(DIGITS) and max(t.values()) < len(secrets) * 0.4 for t in tallies)
        and all(any(code[a] == code[b] for code in secrets) for a, b in _PAIRS)
        and any(map(_has_triple, secrets))
        and all(_dependence(secrets, a, b) < 95 for a, b in _PAIRS)
        and len(set(secrets)) > len(secrets) * 0.9
    )


def _tallies(secrets: Sequence[str]) -> list[Counter[str]]:
    return [Counter(code[place] for code in secrets) for place in range(PLACES)]


def _has_triple(code: str) -> bool:
    return any(code.count(digit) >= 3 for digit in code[:2])


def _chances(secrets: Sequence[str]) -> dict[str, float]:
    """Each code's chance, if the places were independent with the frequencies seen."""
    chances = {"": 1.0}
    for tally in _tallies(secrets):
        chances = {
            c + d: p * n / len(secrets) for c, p in chances.items() for d, n in tally.items()
        }
    return chances


def _dependence(secrets: Sequence[str], a: int, b: int) -> float:
    """The G statistic for two places."""
    first, second = (Counter(code[place] for code in secrets) for place in (a, b))
    both = Counter((code[a], code[b]) for code in secrets)
    size = len(secrets)
    return 2 * sum(n * math.log(n * size / first[x] / second[y]) for (x, y), n in both.items())


def _always_the_same(secrets: Sequence[str]) -> Iterator[Fault]:
    # Each later run must repeat the first in every place.
    if len(secrets) >= SAME_SECRET_RUNS and len(set(secrets)) == 1:
        yield (
            f"The secret was {secrets[0]} on every one of {len(secrets):,} runs.",
            Cause(
                "secret-not-seeded",
                "The generator starts the same way every time. Call srand() once, with the time, "
                "before the first rand().",
            ),
        )


def _out_of_range(secrets: Sequence[str]) -> Iterator[Fault]:
    strays = sorted({digit for code in secrets if not is_code(code) for digit in code} - {*DIGITS})
    if strays:
        names = [{UNKNOWN: "a digit outside 1 to 8", TEN: "10"}.get(d, d) for d in strays]
        yield (
            f"The secret can hold {listing(names, 'or')}.",
            Cause(
                "secret-out-of-range",
                "The range of the draw is off. rand() % N gives 0 to N - 1, and the digits are 1 to 8.",
            ),
        )


def _all_places_equal(secrets: Sequence[str]) -> Iterator[Fault]:
    # In each run, three places must repeat the first.
    if len(secrets) >= SAME_SECRET_RUNS and all(len(set(code)) == 1 for code in secrets):
        yield (
            "All four digits of the secret are always the same.",
            Cause(
                "secret-reseeded",
                "Either srand() is called again before each digit, or one draw fills all four places.",
            ),
        )


def _missing_digit(secrets: Sequence[str]) -> Iterator[Fault]:
    # Some digit must be missed in some place on every run.
    tallies = _tallies(secrets)
    for digit in reversed(DIGITS):
        places = [_PLACE_NAMES[place] for place, tally in enumerate(tallies) if digit not in tally]
        if places:
            where = "the secret" if len(places) == PLACES else f"the {listing(places, 'or')} place"
            yield (
                f"{digit} never appears in {where}, in {len(secrets):,} runs.",
                Cause(
                    "secret-digit-missing",
                    "The draw covers too few values. Each place needs all eight, from 1 to 8.",
                ),
            )


def _gross_bias(secrets: Sequence[str]) -> Iterator[Fault]:
    # Hoeffding's inequality, for each digit in each place.
    for name, tally in zip(_PLACE_NAMES, _tallies(secrets), strict=True):
        digit, times = tally.most_common(1)[0]
        if times > len(secrets) * LOPSIDED_SHARE:
            yield (
                f"The {name} place is {digit} in {times / len(secrets):.0%} of runs.",
                Cause(
                    "secret-lopsided", "Most of the values drawn are turned into the same digit."
                ),
            )


def _missing_repeats(secrets: Sequence[str]) -> Iterator[Fault]:
    # An event that is expected t times is never seen with chance at most exp(-t).
    def equal(a: int, b: int) -> Callable[[str], bool]:
        return lambda code: code[a] == code[b]

    events: dict[str, Callable[[str], bool]] = {"The secret never repeats a digit": has_repeat}
    for a, b in _PAIRS:
        events[f"The {_PLACE_NAMES[a]} and {_PLACE_NAMES[b]} digits are never equal"] = equal(a, b)
    events["No digit ever appears three times"] = _has_triple
    chances = _chances(secrets)
    for summary, happens in events.items():
        if any(map(happens, secrets)):
            continue
        if len(secrets) * sum(p for code, p in chances.items() if happens(code)) >= TIMES_EXPECTED:
            yield (
                f"{summary}, in {len(secrets):,} runs.",
                Cause(
                    "secret-no-repeats",
                    "Repeated digits are allowed, so there is no need to draw again.",
                ),
            )


def _dependent_places(secrets: Sequence[str]) -> Iterator[Fault]:
    # G is at most 2n times the divergence from the true 64 chances, so it passes 2t with chance at
    # most exp(-t) * (e * t / 63)^63.
    a, b = max(_PAIRS, key=lambda pair: _dependence(secrets, *pair))
    if _dependence(secrets, a, b) > DEPENDENT_G:
        yield (
            f"The {_PLACE_NAMES[b]} digit depends on the {_PLACE_NAMES[a]}.",
            Cause(
                "secret-dependent", "Each place needs a draw of its own, whatever the others hold."
            ),
        )


def _too_few_secrets(secrets: Sequence[str]) -> Iterator[Fault]:
    # McDiarmid: the number of different secrets falls d short of its mean with chance at most
    # exp(-2 * d^2 / n).
    expected = sum(1 - (1 - p) ** len(secrets) for p in _chances(secrets).values())
    if len(set(secrets)) < expected * FEW_SECRETS_SHARE:
        summary = f"{len(secrets):,} runs gave only {len(set(secrets)):,} different secrets."
        yield (
            summary,
            Cause(
                "secret-few-values", "The seed takes few values, or some digits follow from others."
            ),
        )


_Test = Callable[[Sequence[str]], Iterator[Fault]]
_CERTAIN: tuple[_Test, ...] = (_always_the_same, _out_of_range, _all_places_equal)
_STATISTICAL: tuple[_Test, ...] = (
    _missing_digit,
    _gross_bias,
    _missing_repeats,
    _dependent_places,
    _too_few_secrets,
)
