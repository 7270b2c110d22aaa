"""The secrets that a draw can give.

A secret is always held as text. It has one or more places, each of which holds a symbol of an
alphabet: a `Code` has several places, and a `OneOf` has one place whose symbols are whole values.
A `SomeOf` is a hidden layout, whose text is that of its values with spaces between them.
A stray is a secret just outside the domain, such as a program with a wrong range draws.
"""

import functools
import itertools
import math
import random
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, Protocol

from grader.randomness.kinds import OUTSIDER, Code, Draw, OneOf, SomeOf, pattern
from grader.text import listing, shorten

_MOST_TARGETS = 24
_MOST_PATTERNS = 52


class Domain(Protocol):
    @property
    def alphabet(self) -> tuple[str, ...]:
        """The symbols that a place can hold."""

    def describe(self) -> str:
        """Returns words for it, such as "a number from 1 to 10"."""

    def secrets(self) -> Iterable[str]:
        """Returns every secret that the rules allow."""

    def strays(self) -> Iterable[str]:
        """Returns what a draw gives when its range is off by one."""

    def places(self, secret: str) -> Sequence[str]:
        """Returns the symbol in each place."""

    def allows(self, secret: str) -> bool:
        """Says whether a right program can draw the secret."""

    def value(self, secret: str) -> Any:
        """Returns the secret as a model is given it."""

    def read(self, printed: object) -> str | None:
        """Returns the secret, allowed or not, that a printed value could be."""

    def targets(self, seed: int) -> list[str]:
        """Returns the secrets that are worth playing with."""

    def kind(self, secret: str) -> Hashable:
        """Returns what a secret shares with those that can stand in for it."""

    def features(self, secret: str) -> set[Hashable]:
        """Returns what a game with this secret tests. Play should cover every feature."""


def domain_of(draw: Draw) -> Domain:
    if isinstance(draw, SomeOf):
        return LayoutDomain(draw)
    return CodeDomain(draw) if isinstance(draw, Code) else ListDomain(draw)


class ListDomain:
    def __init__(self, draw: OneOf) -> None:
        self._draw, self._values = draw, draw.values
        self.is_numeric = isinstance(draw.values[0], int)

    @functools.cached_property
    def alphabet(self) -> tuple[str, ...]:
        return tuple(map(str, self._values))

    def describe(self) -> str:
        if self.is_numeric and len(self._values) > 4:
            return f"a number from {min(self._values)} to {max(self._values)}"
        return f"one of {shorten(listing(self.alphabet), 200)}"

    def secrets(self) -> Iterable[str]:
        return self.alphabet

    def strays(self) -> Iterable[str]:
        if not self.is_numeric:
            return []
        numbers = list(map(int, self._values))
        return [str(min(numbers) - 1), str(max(numbers) + 1)]

    def places(self, secret: str) -> Sequence[str]:
        return (secret,)

    def allows(self, secret: str) -> bool:
        return secret in self._draw.by_text

    def value(self, secret: str) -> int | str:
        return int(secret) if self.is_numeric else self._draw.by_text.get(secret, secret)

    def read(self, printed: object) -> str | None:
        text = str(printed)
        is_like = re.fullmatch(r"-?\d+" if self.is_numeric else r"[^\W_]+", text)
        return text if is_like or self.allows(text) else None

    def targets(self, seed: int) -> list[str]:
        """Returns both ends of the list, and a spread of the rest."""
        every = self.alphabet
        step = math.ceil(len(every) / _MOST_TARGETS)
        return list(dict.fromkeys([*every[:2], *every[-2:], *every[seed % step :: step]]))

    def kind(self, secret: str) -> Hashable:
        return secret

    def features(self, secret: str) -> set[Hashable]:
        return {secret}


class CodeDomain:
    def __init__(self, draw: Code) -> None:
        self._symbols, self._length = draw.alphabet, draw.length

    @property
    def alphabet(self) -> tuple[str, ...]:
        return tuple(self._symbols)

    def describe(self) -> str:
        return f"{self._length} characters out of {self._symbols}"

    def secrets(self) -> Iterable[str]:
        return map("".join, itertools.product(self._symbols, repeat=self._length))

    def strays(self) -> Iterable[str]:
        codes = map("".join, itertools.product(self._symbols + OUTSIDER, repeat=self._length))
        return (code for code in codes if 0 < code.count(OUTSIDER) <= 2)

    def places(self, secret: str) -> Sequence[str]:
        return secret

    def allows(self, secret: str) -> bool:
        return len(secret) == self._length and not secret.strip(self._symbols)

    def value(self, secret: str) -> int | str:
        return secret

    def read(self, printed: object) -> str | None:
        text = str(printed)
        if text.isdigit():  # Printed as a number, it loses its leading zeros.
            text = text.zfill(self._length)
        is_like = self.allows(text) or (len(text) == self._length and text.isalnum())
        return text if is_like else None

    def targets(self, seed: int) -> list[str]:
        """Returns one code of each pattern of repeats, and then every symbol in every place.

        A symbol comes in each place both in a code with repeats and in one without.
        """
        size = len(self._symbols)
        step = 3 if size % 3 else 1
        shapes = list(itertools.islice(_shapes(self._length, size), _MOST_PATTERNS))
        with_repeats = (0, *[1] * (self._length - 2), 0)
        spread = [shapes[-1], with_repeats]
        placed = [*enumerate(shapes, seed), *itertools.product(range(size), spread)]
        return [
            "".join(self._symbols[(step * name + first) % size] for name in shape)
            for first, shape in placed
        ]

    def kind(self, secret: str) -> Hashable:
        return pattern(secret)

    def features(self, secret: str) -> set[Hashable]:
        has_repeats = len(set(secret)) < self._length
        placed = ((place, symbol, has_repeats) for place, symbol in enumerate(secret))
        return {pattern(secret), *placed}


class LayoutDomain:
    """Some cells out of many. In a mask, bit n stands for the draw's value n."""

    def __init__(self, draw: SomeOf) -> None:
        self._by_text, self.count = draw.by_text, draw.count

    @functools.cached_property
    def alphabet(self) -> tuple[str, ...]:
        return tuple(self._by_text)

    def describe(self) -> str:
        return f"{self.count} of {shorten(' '.join(self.alphabet), 200)}, with spaces between them"

    def secrets(self) -> Iterable[str]:
        return map(" ".join, itertools.combinations(self.alphabet, self.count))

    def strays(self) -> Iterable[str]:
        return []

    def places(self, secret: str) -> Sequence[str]:
        return secret.split()

    def allows(self, secret: str) -> bool:
        cells = secret.split()
        return len(cells) == len(self._by_text.keys() & cells) == self.count

    def value(self, secret: str) -> tuple[Any, ...]:
        return tuple(sorted(self._by_text[one] for one in secret.split() if one in self._by_text))

    def read(self, printed: object) -> str | None:
        return str(printed) if self.allows(str(printed)) else None

    def targets(self, seed: int) -> list[str]:
        return self.covering(random.Random(seed))

    def kind(self, secret: str) -> Hashable:
        return None

    def features(self, secret: str) -> set[Hashable]:
        return {*secret.split()}

    def covering(self, source: random.Random) -> list[str]:
        """Returns layouts at random that between them cover every cell."""
        cells = source.sample(range(len(self.alphabet)), len(self.alphabet))
        parts = (cells[at : at + self.count] for at in range(0, len(cells), self.count or 1))
        return [
            self.secret_of(sum(1 << one for one in (part + cells)[: self.count])) for part in parts
        ]

    def secret_of(self, mask: int) -> str:
        """Returns the secret with a mask's cells. It is never empty, even with none."""
        return " ".join(one for at, one in enumerate(self.alphabet) if mask >> at & 1) or "(none)"

    def mask_of(self, secret: str) -> int:
        return sum(self._bits.get(cell, 0) for cell in {*secret.split()})

    @functools.cached_property
    def _bits(self) -> dict[str, int]:
        return {cell: 1 << at for at, cell in enumerate(self.alphabet)}


def _shapes(length: int, symbols: int, start: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """Yields every pattern of repeats for `length` more places after `start`, in so many symbols."""
    if not length:
        yield start
        return
    for name in range(min(len(set(start)) + 1, symbols)):
        yield from _shapes(length - 1, symbols, (*start, name))
