"""The kinds of random draw that a model can name. `domains.py` works with their values."""

import functools
import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

MAX_VALUES = 1000
MAX_LAYOUTS = 20_000
"""A `OneOf` may have so many values if it is a hidden layout."""
MAX_CODES = 50_000
_MAX_LISTED = 100_000
OUTSIDER = "?"
"""In a code, it stands for a symbol that is not in the alphabet."""


@dataclass(frozen=True, init=False)
class OneOf:
    """One of some words or whole numbers. `item` is for drawing them by their odds, and no other.

    A mapping gives each value a weight. In any other collection, a repeat adds to its weight.
    """

    values: tuple[int | str, ...]
    """Each once, and none whose weight is 0."""
    weights: tuple[float, ...]
    item: str
    length = 1

    def __init__(self, values: Iterable[int | str], item: str = "") -> None:
        listed, weights = _weighed("OneOf", values)
        vars(self).update(values=listed, weights=weights, item=item)  # The class is frozen.

    @property
    def is_even(self) -> bool:
        """Whether all its values are equally likely."""
        return len(set(self.weights)) == 1

    @functools.cached_property
    def by_text(self) -> dict[str, int | str]:
        """Each value, by the text that holds it as a secret."""
        return {str(value): value for value in self.values}

    def chances(self) -> dict[int | str, float]:
        """Returns the probability of each value."""
        total = sum(self.weights)
        return {one: weight / total for one, weight in zip(self.values, self.weights, strict=True)}

    def pick(self, source: random.Random) -> int | str:
        """Returns one of the values, by their odds."""
        if self.is_even:
            return source.choice(self.values)
        return source.choices(self.values, self.weights)[0]


@dataclass(frozen=True, init=False)
class SomeOf:
    """`count` of some words or whole numbers, dealt without replacement.

    A value that is repeated, or that a mapping gives a number, can be dealt that many times.
    """

    values: tuple[int | str, ...]
    weights: tuple[int, ...]
    """How many there are of each value."""
    count: int
    item: str
    length = 1

    def __init__(self, values: Iterable[int | str], count: int, item: str = "") -> None:
        listed, weights = _weighed("SomeOf", values)
        if not all(isinstance(weight, int) for weight in weights):
            raise ValueError("SomeOf takes a whole number of each value")
        if not (isinstance(count, int) and 0 <= count <= sum(weights)):
            raise ValueError(f"SomeOf can deal 0 to {sum(weights)} of these values, not {count!r}")
        vars(self).update(values=listed, weights=weights, count=count, item=item)

    @functools.cached_property
    def by_text(self) -> dict[str, int | str]:
        """Each value, by the word that stands for it in a secret."""
        return {"".join(str(value).split()): value for value in self.values}

    def after(self, dealt: Iterable[int | str]) -> OneOf:
        """Returns the draw of the next value, once fewer than `count` have been dealt."""
        left = Counter(dict(zip(self.values, self.weights, strict=True))) - Counter(dealt)
        return OneOf(left, self.item)


def _weighed(kind: str, values: Iterable[int | str]) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Returns the distinct values that can come, and the weight of each."""
    weights: Mapping[Any, Any]
    most = MAX_LAYOUTS if kind == "OneOf" else MAX_VALUES
    limits = f"{kind} takes 1 to {MAX_VALUES:,} values"
    beyond = f"; as hidden layouts, up to {most:,}" if most > MAX_VALUES else ""
    if isinstance(values, Mapping):
        for value, weight in values.items():
            if not (isinstance(weight, int | float) and 0 <= weight < math.inf):
                raise ValueError(f"a weight is a number from 0 up, but {value!r} has {weight!r}")
        weights = {value: weight for value, weight in values.items() if weight}
    else:
        listed = tuple(itertools.islice(values, _MAX_LISTED + 1))
        if len(listed) > _MAX_LISTED:
            raise ValueError(limits + beyond)
        weights = dict.fromkeys(listed, 1)
        if len(weights) < len(listed):
            weights = Counter(listed)
    if not 1 <= len(weights) <= most:
        raise ValueError(f"{limits}, not {len(weights):,}{beyond}")
    return tuple(weights), tuple(weights.values())


@dataclass(frozen=True)
class Code:
    """`length` characters, each drawn by itself from `alphabet`."""

    alphabet: str
    length: int
    item: str = ""

    def __post_init__(self) -> None:
        if len(self.alphabet) < 2 or self.length < 2 or OUTSIDER in self.alphabet:
            raise ValueError(f'a Code has 2 or more places and characters, and no "{OUTSIDER}"')
        if len(self.alphabet) ** min(self.length, 99) > MAX_CODES:
            raise ValueError(f"a Code can have {MAX_CODES:,} values at most")


Draw = OneOf | Code | SomeOf


def pattern(code: str) -> tuple[int, ...]:
    """Returns where each symbol first stands: 7275 and 3835 both give (0, 1, 0, 3).

    Renaming the symbols leaves it alone.
    """
    return tuple(map(code.index, code))
