"""Tests whether a sample of secrets could come from a fair draw.

A draw is fair when its places are independent, and each symbol's chance in each place is within
`Bounds`. Every threshold follows from the draw's shape, so that a fair draw fails one test with a
chance of at most `RISK`; the comments name the inequality. All of them together stay under one in
ten million.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from grader.randomness.domains import domain_of
from grader.randomness.kinds import OUTSIDER, Draw
from grader.results.findings import Cause
from grader.text import listing

RISK = 1e-8
KNOWN_SHARE = 0.9
"""Of the runs, the share whose secret is taken to be known when a sample is planned."""
_FEW_SECRETS_SHARE = 0.55
_PLACE_NAMES = ("first", "second", "third")

NOT_SEEDED = Cause(
    "secret-not-seeded",
    "The generator starts the same way every time. Seed it once, with the time, before the first draw.",
)
_OFF_RANGE = "The range of the draw is off: check both of its ends."


class Unfair(NamedTuple):
    summary: str
    cause: Cause
    is_absence: bool = False
    """It rests on something that was never seen."""


SLOW_SEED = Unfair(
    "Runs a few seconds apart all draw the same.",
    Cause("secret-slow-seed", "The seed changes too slowly. Give it the time in seconds."),
)


class Bounds:
    """The thresholds for one shape of draw."""

    def __init__(self, draw: Draw) -> None:
        self.places, self.size = draw.length, len(domain_of(draw).alphabet)
        self.pairs = list(itertools.combinations(range(self.places), 2))
        self.is_code = self.places > 1
        self.least = 1 / (self.size * (5 if self.is_code else 2))
        """The least chance that a symbol may have in a fair draw."""
        self.greatest = min(4 / self.size, 1 - (self.size - 1) * self.least)
        self._tries = math.log(self.places * self.size / RISK)
        self.runs = math.ceil(self._tries / self.least)
        """So many miss some symbol in some place with a chance of `RISK`."""
        self.times_expected = math.log((len(self.pairs) + 2) / RISK)

    def runs_alike(self, places: int) -> int:
        """Returns how many runs agree with the first in this many places with a chance of `RISK`."""
        return 1 + math.ceil(math.log(RISK) / places / math.log(min(self.greatest, 0.99)))

    def could_hide_a_value(self, unknown: int, runs: int) -> bool:
        """Says whether the runs whose secret is unknown may be all those that drew some fair value."""
        # A quarter of the fewest times that a fair value is expected.
        return unknown >= runs * self.least / 4

    def lopsided_share(self, runs: int) -> float:
        """Returns the share of runs that a fair symbol does not pass."""
        # Hoeffding's inequality, for each symbol in each place.
        return self.greatest + math.sqrt(self._tries / (2 * runs))

    def dependent_g(self) -> float:
        """Returns the G statistic that two independent places do not pass."""
        # G is at most 2n times the divergence from the true chances of k + 1 pairs of symbols, so
        # it passes 2t with a chance of at most exp(-t) * (e * t / k)^k.
        k, allowed = self.size**2 - 1, math.log(RISK / len(self.pairs))
        return 2 * next(
            t for t in itertools.count(k + 1) if k * math.log(math.e * t / k) - t < allowed
        )

    def shortfall(self, runs: int) -> float:
        """Returns how far a fair draw can fall short of the different secrets expected."""
        # McDiarmid's inequality, for the number of different secrets.
        return math.sqrt(runs * math.log(1 / RISK) / 2)


class Sample:
    def __init__(self, draw: Draw, secrets: Sequence[str]) -> None:
        self._draw, self._bounds, self._secrets = draw, Bounds(draw), secrets
        domain = domain_of(draw)
        self._alphabet = domain.alphabet
        self._runs, self._codes = len(secrets), [domain.places(secret) for secret in secrets]
        self._by_place = [[code[at] for code in self._codes] for at in range(draw.length)]
        self._tallies = [Counter(symbols) for symbols in self._by_place]

    def fault(self) -> Unfair | None:
        """Returns what the first failing test finds. A small sample takes only the certain tests."""
        tests = [self._always_the_same, self._out_of_range, self._all_places_equal]
        if self._runs >= self._bounds.runs:
            tests += [self._missing_symbol, self._gross_bias]
            if self._bounds.is_code:
                tests += [self._missing_repeats, self._dependent_places, self._too_few_secrets]
        return next((fault for test in tests for fault in test()), None)

    def is_plainly_fair(self) -> bool:
        """Says whether sampling can stop early.

        It is far stricter than the tests, so that an unclear draw goes on to the full sample.
        """
        bounds = self._bounds
        usual = (1 / bounds.size + 3 * bounds.greatest) / 4
        # A range that is one too wide shows its stray value within this many runs, 399 times in 400.
        if self._runs < 6 * (bounds.size + 1) or any(
            len(one) < bounds.size or max(one.values()) > self._runs * max(usual, 20 / self._runs)
            for one in self._tallies
        ):
            return False
        return not bounds.is_code or (
            all(any(map(happens, self._codes)) for happens in self._repeats().values())
            and max(self._dependence(*pair) for pair in bounds.pairs) < bounds.dependent_g() * 0.38
            and len(set(self._secrets)) > 0.93 * _distinct(bounds.size**bounds.places, self._runs)
        )

    def _always_the_same(self) -> Iterator[Unfair]:
        is_enough = self._bounds.size > 1 and self._runs >= self._bounds.runs_alike(
            self._draw.length
        )
        if is_enough and len(set(self._secrets)) == 1:
            summary = f"The secret was {self._secrets[0]} on every one of {self._runs:,} runs."
            yield Unfair(summary, NOT_SEEDED, is_absence=True)

    def _out_of_range(self) -> Iterator[Unfair]:
        strays = sorted({one for tally in self._tallies for one in tally} - {*self._alphabet})
        if strays and not self._bounds.is_code:
            first = next(code[0] for code in self._codes if code[0] in strays)  # Its game is shown.
            advice = _OFF_RANGE if first.lstrip("-").isdigit() else "Check the list of values."
            if first.startswith("-") and not self._alphabet[0].startswith("-"):
                advice += " If the generator can give a negative number, % keeps its sign."
            summary = f"The program can draw {first}, which the handout does not allow."
            yield Unfair(summary, Cause("secret-range", advice))
        elif strays:
            names = [
                one if one != OUTSIDER else f"a {self._noun} outside {self._span}" for one in strays
            ]
            advice = f"{_OFF_RANGE} Each place holds {self._span}."
            yield Unfair(
                f"The secret can hold {listing(names, 'or')}.", Cause("secret-out-of-range", advice)
            )

    def _all_places_equal(self) -> Iterator[Unfair]:
        others = self._draw.length - 1
        is_enough = others and self._runs >= self._bounds.runs_alike(others)
        if is_enough and all(len(set(code)) == 1 for code in self._codes):
            advice = (
                "Either the generator is seeded again for each place, or one draw fills them all."
            )
            summary = f"All the {self._noun}s of the secret are always the same."
            yield Unfair(summary, Cause("secret-reseeded", advice))

    def _missing_symbol(self) -> Iterator[Unfair]:
        for symbol in reversed(self._alphabet):
            places = [self._name(at) for at, one in enumerate(self._tallies) if symbol not in one]
            if places and not self._bounds.is_code:
                summary = f"The secret is never {symbol}, in {self._runs:,} runs."
                advice = (
                    _OFF_RANGE
                    if symbol.isdigit()
                    else "Check the list, and the range of its index."
                )
                yield Unfair(summary, Cause("secret-range", advice), is_absence=True)
            elif places:
                is_everywhere = len(places) == self._draw.length
                where = "the secret" if is_everywhere else f"the {listing(places, 'or')} place"
                advice = f"The draw covers too few values. Each place needs all of {self._span}."
                summary = f"{symbol} never appears in {where}, in {self._runs:,} runs."
                yield Unfair(summary, Cause("secret-digit-missing", advice), is_absence=True)

    def _gross_bias(self) -> Iterator[Unfair]:
        if not self._bounds.is_code:
            return  # A spec with a list asks only that each value can be drawn.
        for at, tally in enumerate(self._tallies):
            symbol, times = tally.most_common(1)[0]
            if times > self._runs * self._bounds.lopsided_share(self._runs):
                advice = f"Most of the values drawn are turned into the same {self._noun}."
                summary = (
                    f"The {self._name(at)} place is {symbol} in {times / self._runs:.0%} of runs."
                )
                yield Unfair(summary, Cause("secret-lopsided", advice))

    def _missing_repeats(self) -> Iterator[Unfair]:
        # An event that is expected t times is never seen with a chance of at most exp(-t).
        chances = self._chances()
        for summary, happens in self._repeats().items():
            if not any(map(happens, self._codes)):
                expected = self._runs * sum(p for code, p in chances.items() if happens(code))
                if expected >= self._bounds.times_expected:
                    advice = (
                        f"Repeated {self._noun}s are allowed, so there is no need to draw again."
                    )
                    cause = Cause("secret-no-repeats", advice)
                    yield Unfair(f"{summary}, in {self._runs:,} runs.", cause, is_absence=True)

    def _dependent_places(self) -> Iterator[Unfair]:
        a, b = max(self._bounds.pairs, key=lambda pair: self._dependence(*pair))
        if self._dependence(a, b) > self._bounds.dependent_g():
            advice = "Each place needs a draw of its own, whatever the others hold."
            summary = f"The {self._name(b)} {self._noun} depends on the {self._name(a)}."
            yield Unfair(summary, Cause("secret-dependent", advice))

    def _too_few_secrets(self) -> Iterator[Unfair]:
        expected = sum(1 - (1 - p) ** self._runs for p in self._chances().values())
        least = min(expected * _FEW_SECRETS_SHARE, expected - self._bounds.shortfall(self._runs))
        if (seen := len(set(self._secrets))) < least:
            advice = f"The seed takes few values, or some {self._noun}s follow from others."
            summary = f"{self._runs:,} runs gave only {seen:,} different secrets."
            yield Unfair(summary, Cause("secret-few-values", advice))

    def _repeats(self) -> dict[str, Callable[[Sequence[str]], bool]]:
        """Returns a test for each kind of repeat, by the words for its absence."""

        def equal(a: int, b: int) -> Callable[[Sequence[str]], bool]:
            return lambda code: code[a] == code[b]

        noun, length = self._noun, self._draw.length
        events: dict[str, Callable[[Sequence[str]], bool]] = {
            f"The secret never repeats a {noun}": lambda code: len(set(code)) < length
        }
        for a, b in self._bounds.pairs:
            events[f"The {self._name(a)} and {self._name(b)} {noun}s are never equal"] = equal(a, b)
        if length > 2:
            events[f"No {noun} ever appears three times"] = lambda code: (
                max(map(code.count, code)) > 2
            )
        return events

    def _chances(self) -> dict[str, float]:
        """Returns each code's chance, if the places were independent with the frequencies seen."""
        chances = {"": 1.0}
        for tally in self._tallies:
            chances = {
                start + symbol: chance * times / self._runs
                for start, chance in chances.items()
                for symbol, times in tally.items()
            }
        return chances

    def _dependence(self, a: int, b: int) -> float:
        """Returns the G statistic for two places."""
        first, second = self._tallies[a], self._tallies[b]
        both = Counter(zip(self._by_place[a], self._by_place[b], strict=True))
        return 2 * sum(
            n * math.log(n * self._runs / first[x] / second[y]) for (x, y), n in both.items()
        )

    def _name(self, place: int) -> str:
        if place == self._draw.length - 1:
            return "last"
        return _PLACE_NAMES[place] if place < len(_PLACE_NAMES) else f"{place + 1}th"

    @property
    def _noun(self) -> str:
        return "digit" if self._alphabet[0].isdigit() else "symbol"

    @property
    def _span(self) -> str:
        symbols = self._alphabet
        is_run = all(ord(b) == ord(a) + 1 for a, b in itertools.pairwise(symbols))
        return f"{symbols[0]} to {symbols[-1]}" if is_run else listing(symbols)


def _distinct(values: int, runs: int) -> float:
    """Returns how many different values a uniform draw is expected to give in so many runs."""
    return values * (1 - (1 - 1 / values) ** runs)
