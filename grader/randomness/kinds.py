"""The two kinds of random draw that a model can name. `domains.py` works with their values."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

MAX_VALUES = 1000
MAX_CODES = 50_000
OUTSIDER = "?"
"""In a code, it stands for a symbol that is not in the alphabet."""


@dataclass(frozen=True, init=False)
class OneOf:
    """One of some words or whole numbers. `item` is for drawing each of them, and no other."""

    values: tuple[int | str, ...]
    item: str
    length = 1

    def __init__(self, values: Iterable[int | str], item: str = "") -> None:
        listed = tuple(dict.fromkeys(itertools.islice(values, MAX_VALUES + 1)))
        if not 1 <= len(listed) <= MAX_VALUES:
            raise ValueError(f"OneOf takes 1 to {MAX_VALUES:,} values")
        vars(self).update(values=listed, item=item)  # The class is frozen.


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


Draw = OneOf | Code


def pattern(code: str) -> tuple[int, ...]:
    """Returns where each symbol first stands: 7275 and 3835 both give (0, 1, 0, 3).

    Renaming the symbols leaves it alone.
    """
    return tuple(map(code.index, code))
