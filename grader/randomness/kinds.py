"""The shapes of a random draw. Each is some places over an alphabet, and a secret is its text."""

import functools
import itertools
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.text import listing, shorten

MAX_VALUES = 1000
MAX_CODES = 50_000
OUTSIDER = "?"
"""In a code, it stands for a symbol that is not in the alphabet."""
_MOST_TARGETS = 24
_MOST_PATTERNS = 52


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
        vars(self).update(values=listed, item=item)

    @functools.cached_property
    def _alphabet(self) -> tuple[str, ...]:
        return tuple(map(str, self.values))

    @property
    def _is_numeric(self) -> bool:
        return isinstance(self.values[0], int)

    def _describe(self) -> str:
        if self._is_numeric and len(self.values) > 4:
            return f"a number from {min(self.values)} to {max(self.values)}"
        return f"one of {shorten(listing(self._alphabet), 200)}"

    def _secrets(self) -> Iterable[str]:
        return self._alphabet

    def _strays(self) -> Iterable[str]:
        """What a draw gives when its range is off by one."""
        numbers = list(map(int, self.values)) if self._is_numeric else []
        return [str(min(numbers) - 1), str(max(numbers) + 1)] if numbers else []

    def _places(self, secret: str) -> Sequence[str]:
        return (secret,)

    def _allows(self, secret: str) -> bool:
        return secret in self._alphabet

    def _value(self, secret: str) -> int | str:
        return int(secret) if self._is_numeric else secret

    def _read(self, printed: object) -> str | None:
        """The secret, allowed or not, that a printed value could be."""
        is_like = re.fullmatch(r"-?\d+" if self._is_numeric else r"[^\W_]+", str(printed))
        return str(printed) if is_like or self._allows(str(printed)) else None

    def _targets(self, seed: int) -> list[str]:
        """The secrets to play with: both ends, and a spread of the rest."""
        every, step = self._alphabet, -(-len(self._alphabet) // _MOST_TARGETS)
        return list(dict.fromkeys([*every[:2], *every[-2:], *every[seed % step :: step]]))

    def _kind(self, secret: str) -> Hashable:
        """Secrets of one kind can stand in for each other."""
        return secret

    def _features(self, secret: str) -> set[Hashable]:
        return {secret}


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

    @property
    def _alphabet(self) -> tuple[str, ...]:
        return tuple(self.alphabet)

    def _describe(self) -> str:
        return f"{self.length} characters out of {self.alphabet}"

    def _secrets(self) -> Iterable[str]:
        return map("".join, itertools.product(self.alphabet, repeat=self.length))

    def _strays(self) -> Iterable[str]:
        codes = map("".join, itertools.product(self.alphabet + OUTSIDER, repeat=self.length))
        return (code for code in codes if 0 < code.count(OUTSIDER) <= 2)

    def _places(self, secret: str) -> Sequence[str]:
        return secret

    def _allows(self, secret: str) -> bool:
        return len(secret) == self.length and not secret.strip(self.alphabet)

    def _value(self, secret: str) -> int | str:
        return secret

    def _read(self, printed: object) -> str | None:
        # Printed as a number, it loses its leading zeros.
        text = str(printed).zfill(self.length) if str(printed).isdigit() else str(printed)
        is_like = self._allows(text) or (len(text) == self.length and text.isalnum())
        return text if is_like else None

    def _targets(self, seed: int) -> list[str]:
        """One of each pattern of repeats; then every symbol in every place, with and without."""
        size = len(self.alphabet)
        step = 3 if size % 3 else 1
        shapes = list(itertools.islice(_shapes(self.length, size), _MOST_PATTERNS))
        spread = [shapes[-1], (0, *[1] * (self.length - 2), 0) if self.length > 2 else (0, 0)]
        placed = [*enumerate(shapes, seed), *itertools.product(range(size), spread)]
        return [
            "".join(self.alphabet[(step * name + first) % size] for name in shape)
            for first, shape in placed
        ]

    def _kind(self, secret: str) -> Hashable:
        return pattern(secret)

    def _features(self, secret: str) -> set[Hashable]:
        repeats = len(set(secret)) < self.length
        return {pattern(secret), *((*placed, repeats) for placed in enumerate(secret))}


Draw = OneOf | Code


def pattern(code: str) -> tuple[int, ...]:
    """Where each symbol first stands, which renaming leaves alone: 7275 and 3835 give (0, 1, 0, 3)."""
    return tuple(map(code.index, code))


def _shapes(length: int, symbols: int, start: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """Every way to repeat symbols in `length` more places after `start`, with at most so many symbols."""
    if not length:
        yield start
        return
    for name in range(min(len(set(start)) + 1, symbols)):
        yield from _shapes(length - 1, symbols, (*start, name))
