"""Tests whether a sample of hidden layouts could come from a fair draw.

A layout is held as a *mask*: an integer whose bit n says that it covers cell n. A draw is fair when
each layout has at least `LEAST_SHARE` of its even chance. Any *event*, such as "cell 3 is covered",
then has at least that share of its own even chance, so every test asks whether something came too
seldom. A run whose layout is unknown, or is one of several, counts in the program's favour.

A sample is tested at the sizes in `LayoutOdds.looks`. At each, every event is tested once, and so is
the number of different layouts. `RISK` is divided evenly among all those tests. The
tests of runs that all agree, and of runs seconds apart, each take `RISK` again. A model may deal in
six places, which keeps the sum under one in ten million.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.randomness.fairness import NOT_SEEDED, Unfair
from grader.results.findings import Cause
from grader.text import listing

RISK = 2e-9
LEAST_SHARE = 1 / 3
_FIRST_LOOK, _USUAL_LAST_LOOK, _MOST_RUNS = 64, 2048, 8192
# In a list of a board's cells, this reaches the neighbours in the next row, up to a width of 11.
_FARTHEST = 12
# A mistake that is expected this many times is missed once in 400 samples.
_TIMES_TO_SHOW = 6

_OFF_RANGE = Cause("secret-range", "Check both ends of the range of each row, column or index.")
_LOPSIDED = Cause("secret-lopsided", "Every cell should be as likely as any other.")
_DEPENDENT = Cause("secret-dependent", "Each needs a draw of its own, wherever the others lie.")
_FEW_VALUES = Cause(
    "secret-few-values", "The seed takes few values, or some cells follow from others."
)


class Covered(NamedTuple):
    """The event that a layout covers a cell."""

    cell: int

    def happens(self, mask: int) -> bool:
        return bool(mask >> self.cell & 1)


class Spaced(NamedTuple):
    """The event that a layout has `pairs` pairs of cells `distance` apart or more; or that it has not."""

    distance: int
    pairs: int
    is_reached: bool

    def happens(self, mask: int) -> bool:
        return (_pairs_in(mask, self.distance) >= self.pairs) == self.is_reached


class LayoutOdds:
    """What an even draw of layouts gives, and so how far a sample must go."""

    def __init__(
        self,
        layouts: int,
        covering: Sequence[float],
        spacings: Mapping[int, Mapping[int, int]],
        collision: float,
    ) -> None:
        """`layouts` is how many equally likely masks there are, or a number that is safe in its place.

        `covering` has each cell's chance. `spacings` counts the layouts with each number of pairs,
        for each distance. `collision` is the chance that a careless draw takes one cell twice.
        """
        self.layouts = layouts
        events: dict[Covered | Spaced, float] = {
            Covered(cell): chance for cell, chance in enumerate(covering) if chance
        }
        rarest = min(events.values())
        for distance, counts in spacings.items():
            total = sum(counts.values())
            for pairs in sorted(counts)[1:]:
                chance = sum(times for number, times in counts.items() if number >= pairs) / total
                events[Spaced(distance, pairs, True)] = chance
                events[Spaced(distance, pairs, False)] = 1 - chance
        most_looks = (_MOST_RUNS // _FIRST_LOOK).bit_length()
        self.surprise = math.log(most_looks * (len(events) + 2) / RISK)
        """A test fails if a fair draw does as badly with a chance of exp(-surprise) at most."""
        needed = self.surprise / (rarest * LEAST_SHARE)
        self.looks = [_FIRST_LOOK]
        while self.looks[-1] < min(max(needed, _USUAL_LAST_LOOK), _MOST_RUNS):
            self.looks.append(2 * self.looks[-1])
        self.events = {
            event: chance
            for event, chance in events.items()
            if isinstance(event, Covered) or chance * LEAST_SHARE * self.looks[-1] >= self.surprise
        }
        """Each with its even chance. A spacing that is too rare for any look to tell is left out."""
        self.least_runs = _TIMES_TO_SHOW / collision if collision else 0
        likeliest = 1 - LEAST_SHARE * (1 - 1 / layouts)
        self.runs_alike = 1 + math.ceil(math.log(RISK) / math.log(likeliest))
        """So many runs all agree with a chance of `RISK`."""


def odds_of_any(cells: int, count: int) -> LayoutOdds:
    """Returns the odds of `count` different cells, chosen freely."""
    distances = range(1, min(cells, _FARTHEST + 1))
    spacings = {distance: _count_spacings(cells, count, distance) for distance in distances}
    collision = 1 - math.perm(cells, count) / cells**count
    return LayoutOdds(math.comb(cells, count), [count / cells] * cells, spacings, collision)


def odds_of_listed(cells: int, masks: Sequence[int]) -> LayoutOdds:
    """Returns the odds of one of these layouts, of which several may cover the same cells."""
    covering = [sum(mask >> cell & 1 for mask in masks) / len(masks) for cell in range(cells)]
    spacings = {
        distance: Counter(_pairs_in(mask, distance) for mask in masks)
        for distance in range(1, min(cells, _FARTHEST + 1))
    }
    # Counting masks as equally likely would overstate how many different ones come.
    layouts = max(len(masks) // max(Counter(masks).values()), 2)
    return LayoutOdds(layouts, covering, spacings, 1 / cells)


class LayoutSample:
    def __init__(
        self, odds: LayoutOdds, names: Sequence[str], fitting: Sequence[Sequence[int]], runs: int
    ) -> None:
        """`fitting` has the masks that a run may have drawn, for those of the `runs` that tell."""
        self._odds, self._names, self._runs = odds, names, runs
        self._masks = [mask for masks in fitting for mask in masks]
        self._unknown = runs - len(fitting)
        self._different = sum(min(len(masks), times) for masks, times in Counter(fitting).items())
        self._times = [
            (event, chance, sum(any(map(event.happens, masks)) for masks in fitting))
            for event, chance in odds.events.items()
        ]

    def fault(self) -> Unfair | None:
        """Returns what the first failing test finds."""
        tests = self._always_the_same, self._rare_cells, self._rare_spacing, self._too_few_layouts
        return next((fault for test in tests for fault in test()), None)

    def is_plainly_fair(self) -> bool:
        """Says whether sampling can stop early, since nothing points to a fault."""
        known = self._runs - self._unknown
        expected_repeats = known - _distinct(self._odds.layouts, known, 1)
        # A game that is won at once hides just the layouts that are spaced in some way.
        has_each_event = all(
            times + self._unknown * isinstance(event, Spaced) > chance * LEAST_SHARE * known
            for event, chance, times in self._times
        )
        return (
            known >= self._odds.least_runs
            and has_each_event
            and known - self._different <= 2 * expected_repeats + 4
            and self._different > _distinct(self._odds.layouts, known, LEAST_SHARE)
        )

    def _always_the_same(self) -> Iterator[Unfair]:
        if self._different == 1 and not self._unknown and self._runs >= self._odds.runs_alike:
            cells = name_cells(self._masks[0], self._names)
            yield Unfair(f"The layout was {cells} on every one of {self._runs:,} runs.", NOT_SEEDED)

    def _rare_cells(self) -> Iterator[Unfair]:
        cells = [one for one in self._times if isinstance(one[0], Covered)]
        if not (rare := [one for one in cells if self._is_too_rare(*one[1:])]):
            return
        event, chance, times = min(rare, key=lambda one: one[2])
        if times:
            assert isinstance(event, Covered)
            summary = f"The layout covers {self._names[event.cell]} {self._seldom(times, chance)}."
            yield Unfair(summary, _LOPSIDED)
            return
        ever = 0
        for mask in self._masks:
            ever |= mask
        never = sum(1 << one.cell for one in self._odds.events if isinstance(one, Covered)) & ~ever
        missing = name_cells(never, self._names, "or")
        yield Unfair(f"The layout never covers {missing}, in {self._runs:,} runs.", _OFF_RANGE)

    def _rare_spacing(self) -> Iterator[Unfair]:
        for event, chance, times in sorted(self._times, key=lambda one: -one[1]):
            if isinstance(event, Spaced) and self._is_too_rare(chance, times):
                if event.pairs == 1:
                    number = "a pair" if event.is_reached else "no pair"
                else:
                    number = f"{'at least' if event.is_reached else 'under'} {event.pairs} pairs"
                like = name_cells(1 | 1 << event.distance, self._names)
                summary = (
                    f"The cells depend on each other. A layout with {number} placed like {like} "
                    f"came {self._seldom(times, chance)}."
                )
                yield Unfair(summary, _DEPENDENT)

    def _too_few_layouts(self) -> Iterator[Unfair]:
        # The layouts' being seen are negatively associated, so Chernoff's bound holds for their sum.
        least = _distinct(self._odds.layouts, self._runs, LEAST_SHARE)
        if _shortfall(self._different + self._unknown, least) >= self._odds.surprise:
            summary = f"{self._runs:,} runs gave only {self._different:,} different layouts."
            summary += f" One covers {name_cells(self._masks[0], self._names)}."
            yield Unfair(summary, _FEW_VALUES)

    def _is_too_rare(self, chance: float, times: int) -> bool:
        least = chance * LEAST_SHARE * self._runs
        return _shortfall(times + self._unknown, least) >= self._odds.surprise

    def _seldom(self, times: int, chance: float) -> str:
        due = round(chance * self._runs)
        return f"in {times:,} of {self._runs:,} runs, where a fair draw gives about {due:,}"


def name_cells(mask: int, names: Sequence[str], joiner: str = "and") -> str:
    """Returns the names of a mask's cells, or of the first few."""
    listed = [name for cell, name in enumerate(names) if mask >> cell & 1]
    if len(listed) > 10:
        listed[8:] = [f"{len(listed) - 8} more"]
    return listing(listed, joiner)


def _shortfall(count: int, mean: float) -> float:
    """Returns t, where a sum of 0s and 1s with this mean or more is so low with a chance of exp(-t)."""
    if count >= mean:
        return 0
    # Chernoff's bound.
    return mean - count - (count * math.log(mean / count) if count else 0)


def _distinct(layouts: int, runs: int, share: float) -> float:
    """Returns how many different layouts are expected, if each has this share of its even chance."""
    return -layouts * math.expm1(runs * math.log1p(-share / layouts))


def _pairs_in(mask: int, distance: int) -> int:
    return (mask & mask >> distance).bit_count()


def _count_spacings(cells: int, count: int, distance: int) -> dict[int, int]:
    """Counts the ways to choose `count` cells, by their number of pairs that are `distance` apart."""
    # Such pairs are neighbours in one of `distance` chains of cells, which are taken in turn.
    ways = Counter({(0, 0, False): 1})
    for first in range(distance):
        for cell in range(first, cells, distance):
            following = Counter[tuple[int, int, bool]]()
            for (chosen, pairs, has_last), number in ways.items():
                following[chosen, pairs, False] += number
                if chosen < count:
                    following[chosen + 1, pairs + (has_last and cell != first), True] += number
            ways = following
    by_pairs = Counter[int]()
    for (chosen, pairs, _), number in ways.items():
        if chosen == count:
            by_pairs[pairs] += number
    return by_pairs
