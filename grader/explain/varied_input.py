"""Makes further input by varying that of the tests, within what they show of the allowed input.

A text keeps its shape. Each number stays within the range that the tests have in its position, and
in an order with its neighbours that some test has. A number that may count others is left alone.
"""

import itertools
import random
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from grader.languages.literals import LITERAL

_NUMBER = r"(?<![\w.])-?(?:0|[1-9]\d{0,17})(?:\.\d{1,9})?(?![\w.])"
_TOKEN = re.compile(rf"{LITERAL}|(?P<number>{_NUMBER})|(?P<mark>[][(){{}},\n])")
_EDGES = (-1, 0, 1, 2, 3, 9, 10, 99, 100)
_MAX_CHARACTERS, _MAX_RELATED = 400, 12
_TRIES_FOR_EACH = 20

Position = tuple[int, int]
"""Of a number: the index of its part, and its index in that."""
Numbers = list[list[Decimal]]
"""Those of one text, part by part."""


def varied(texts: Sequence[str], are_calls: bool, most: int) -> list[str]:
    """Returns up to `most` new texts. The same texts always give the same."""
    short = sorted({one for one in texts if len(one) <= _MAX_CHARACTERS})
    if len(short) < 2:
        return []
    source = random.Random(repr(short))
    parts = [_arguments(one) for one in short] if are_calls else _lines(short)
    if len(set(map(len, parts))) > 1:
        return []
    if any(_numbers_in(part) for one in parts for part in one):
        made = _with_other_numbers(parts, source)
    else:
        made = _crossed(parts, source, splices=not are_calls)
    tried = itertools.islice(made, most * _TRIES_FOR_EACH)
    return [one for one in dict.fromkeys(tried) if one and one not in short][:most]


def _lines(texts: Sequence[str]) -> list[list[str]]:
    """Splits each text into lines; or if they differ in number, into the first and the rest."""
    lines = [one.splitlines(keepends=True) for one in texts]
    if len(set(map(len, lines))) == 1:
        return lines
    return [["".join(one[:1]), "".join(one[1:])] for one in lines]


def _arguments(call: str) -> list[str]:
    """Splits code after each argument of its outermost calls."""
    cuts, depth = [0], 0
    for token in _TOKEN.finditer(call):
        if token[0] in ("(", "[", "{"):
            depth += 1
        elif token[0] in (")", "]", "}"):
            depth -= 1
        elif (token[0], depth) in ((",", 1), ("\n", 0)):
            cuts.append(token.end())
    return [call[start:end] for start, end in itertools.pairwise([*cuts, len(call)])]


def _numbers_in(part: str) -> list[re.Match[str]]:
    return [one for one in _TOKEN.finditer(part) if one["number"]]


def _crossed(parts: Sequence[list[str]], source: random.Random, splices: bool) -> Iterator[str]:
    """Yields texts with each part from any test; or with the start of one line and another's end."""
    longest = max(len("".join(one)) for one in parts)
    while True:
        if splices and len(parts[0]) == 1:
            (first,), (second,) = source.sample(parts, 2)
            text = first[: source.randrange(len(first))] + second[len(second) // 2 :]
            yield text if len(text) <= longest and text.strip() else ""
        else:
            yield "".join(source.choice(alike) for alike in zip(*parts, strict=True))


def _with_other_numbers(parts: Sequence[list[str]], source: random.Random) -> Iterator[str]:
    numbers = [[[Decimal(n[0]) for n in _numbers_in(part)] for part in one] for one in parts]
    allowed = _Allowed(numbers)
    for at in itertools.cycle(range(len(parts))):
        own = [list(part) for part in numbers[at]]
        free = allowed.free_in(own, parts[at])
        for part, index in source.sample(free, min(len(free), source.choice((1, 1, 2, 4)))):
            pool, old = allowed.seen_at((part, index)), own[part][index]
            low, high = min(pool), max(pool)
            choices = (
                [old - 1, old + 1, old + 2],
                [one for some in own for one in some],
                [*map(Decimal, _EDGES)],
                [Decimal(source.randint(int(low), int(high))), source.choice(pool)],
            )
            within = [one for one in source.choice(choices) if low <= one <= high]
            if within and allowed.has_places(new := source.choice(within), pool):
                own[part][index] = new
        yield "".join(map(_filled, parts[at], own)) if allowed.keeps_order(own) else ""


def _filled(part: str, numbers: Sequence[Decimal]) -> str:
    left = iter(numbers)
    return _TOKEN.sub(lambda one: f"{next(left):f}" if one["number"] else one[0], part)


class _Allowed:
    """What all the tests have in common. A part whose length varies is a list."""

    def __init__(self, tests: Sequence[Numbers]) -> None:
        self._tests, first = tests, tests[0]
        self._lists = {
            at for at, part in enumerate(first) if any(len(one[at]) != len(part) for one in tests)
        }
        self._single = [
            (at, index)
            for at, part in enumerate(first)
            for index in range(len(part))
            if at not in self._lists
        ]
        ends = [(at, index) for at in self._lists for index in (0, 1, -1)]
        self._fixed = {one for one in (*self._single, *ends) if self._gives_the_shape(one)}
        self._orders = set[object]().union(*map(self._orders_in, tests))

    def _gives_the_shape(self, position: Position) -> bool:
        """Says whether it may be a length, an index or the mark that ends a list."""
        at, index = position
        if not self._lists or any(len(one[at]) <= max(index, 0) for one in self._tests):
            return False
        is_small = all(0 <= one[at][index] <= sum(map(len, one)) for one in self._tests)
        return is_small or len({one[at][index] for one in self._tests}) == 1

    def _items(self, numbers: Numbers, at: int) -> list[int]:
        """Returns the indexes in a part of the numbers that give no shape."""
        size = len(numbers[at])
        return [n for n in range(size) if self._fixed.isdisjoint({(at, n), (at, n - size)})]

    def free_in(self, numbers: Numbers, parts: Sequence[str]) -> list[Position]:
        """Returns the positions that may change. A line may also give the length of the next."""
        lines = [len(_numbers_in(line)) for line in "".join(parts).split("\n")]
        lengths = {after for size, after in itertools.pairwise(lines) if size == 1 and after > 1}
        return [
            (at, index)
            for at, part in enumerate(numbers)
            for index in self._items(numbers, at)
            if not (at in self._lists and part[index] in lengths)
        ]

    def seen_at(self, position: Position) -> list[Decimal]:
        at, index = position
        if at not in self._lists:
            return [one[at][index] for one in self._tests]
        return [one[at][n] for one in self._tests for n in self._items(one, at)]

    def has_places(self, number: Decimal, pool: Sequence[Decimal]) -> bool:
        """Says whether a number is whole, or the tests have fractions in its position."""
        return "." not in str(number) or any("." in str(one) for one in pool)

    def keeps_order(self, numbers: Numbers) -> bool:
        return self._orders_in(numbers) <= self._orders

    def _orders_in(self, numbers: Numbers) -> set[object]:
        """Returns how each two single numbers compare, and how the neighbours in each list do."""
        pairs = itertools.combinations(self._single[:_MAX_RELATED], 2)
        found: set[object] = {
            (a, b, numbers[a[0]][a[1]].compare(numbers[b[0]][b[1]])) for a, b in pairs
        }
        for at in self._lists:
            items = [numbers[at][index] for index in self._items(numbers, at)]
            found |= {(at, a.compare(b)) for a, b in itertools.pairwise(items)}
            if len(set(items)) < len(items):
                found.add((at, "repeats"))
        return found
