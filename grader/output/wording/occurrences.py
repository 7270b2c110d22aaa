"""Where each line is due in a spec's games, and what is due there when it is not."""

import difflib
import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.output.wording.tokens import Token, shape, texts
from grader.output.wording.turns import ExpectedTurn

MAX_COMPARED = 200

Tokens = Sequence[Token]


class Occurrence(NamedTuple):
    turn: ExpectedTurn
    tokens: Tokens


class Summary(NamedTuple):
    """What all the occurrences of one line have in common."""

    texts: set[tuple[str, ...]]
    places: set[str]
    inputs: int
    steady: set[int]
    """Where its tokens never change."""


class Occurrences:
    """An index of the due lines. Those that differ only in their numbers count as one."""

    def __init__(self, turns: Iterable[ExpectedTurn]) -> None:
        self._by_shape: dict[tuple[str, ...], list[Occurrence]] = defaultdict(list)
        self._by_place: dict[str, dict[ExpectedTurn, Counter[tuple[str, ...]]]] = defaultdict(dict)
        for turn in dict.fromkeys(turns):
            lines = list(filter(None, turn.lines))
            self._by_place[turn.place][turn] = Counter(map(shape, lines))
            for tokens in lines:
                self._by_shape[shape(tokens)].append(Occurrence(turn, tokens))
        self._without = functools.cache(self._find_without)
        self._rivals = functools.cache(self._find_rivals)
        self._always = functools.cache(self._find_always)
        self._summary = functools.cache(self._summarise)

    def of(self, tokens: Tokens) -> list[Occurrence]:
        return self.with_shape(shape(tokens))

    def with_shape(self, line: tuple[str, ...]) -> list[Occurrence]:
        return self._by_shape.get(line, [])

    def summary(self, tokens: Tokens) -> Summary:
        return self._summary(shape(tokens))

    def at(self, place: str) -> list[Occurrence]:
        """Returns one of each line that is due there."""
        shapes = {one: None for due in self._by_place[place].values() for one in due}
        return [
            next(seen for seen in self._by_shape[one] if seen.turn.place == place)
            for one in list(shapes)[:MAX_COMPARED]
        ]

    def alternatives(self, place: str, tokens: Tokens) -> list[Tokens]:
        """Returns the lines that are due at this place when this one is not."""
        return self._without(place, shape(tokens))

    def rivals(self, place: str, tokens: Tokens) -> list[Tokens]:
        """Returns the lines that are due at this place, but never together with this one."""
        return self._rivals(place, shape(tokens))

    def is_always_due(self, place: str, tokens: Tokens) -> bool:
        """Says whether a line is due equally often in each reply at this place, for several inputs."""
        return shape(tokens) in self._always(place)

    def has_other_numbers(self, tokens: Tokens) -> bool:
        """Says whether the same words are due around other numbers, for other input."""
        seen = self.summary(tokens)
        if texts(tokens) in seen.texts:
            return len(seen.texts) > 1 and seen.inputs > 1
        return bool(seen.texts)

    def _summarise(self, line: tuple[str, ...]) -> Summary:
        seen = self.with_shape(line)
        known = {texts(one.tokens) for one in seen}
        steady = {at for at in range(len(line)) if len({text[at] for text in known}) == 1}
        return Summary(known, {one.turn.place for one in seen}, inputs(seen), steady)

    def _find_without(self, place: str, line: tuple[str, ...]) -> list[Tokens]:
        replies = (due for due in self._by_place[place].values() if line not in due)
        shapes = {other: None for due in replies for other in due}
        return [self._by_shape[other][0].tokens for other in list(shapes)[:MAX_COMPARED]]

    def _find_rivals(self, place: str, line: tuple[str, ...]) -> list[Tokens]:
        replies = self._by_place[place].values()
        together = {other for due in replies if line in due for other in due}
        return [one for one in self._without(place, line) if shape(one) not in together]

    def _find_always(self, place: str) -> set[tuple[str, ...]]:
        replies = self._by_place[place]
        if len({turn.input for turn in replies}) < 2:
            return set()
        first, *others = replies.values()
        return {line for line in first if all(due[line] == first[line] for due in others)}


def inputs(seen: Iterable[Occurrence]) -> int:
    """Returns for how many different inputs these were due."""
    return len({one.turn.input for one in seen})


def shared(tokens: Tokens, other: Tokens) -> int:
    """Returns how many tokens two lines share; none, unless a word is among them."""
    both = Counter(shape(tokens)) & Counter(shape(other))
    return both.total() if any(t.kind == "word" and t.text in both for t in tokens) else 0


def alike(tokens: Tokens, others: Iterable[Tokens]) -> list[Tokens]:
    """Returns those that share most of this line, and so are the same message with other values."""
    return [other for other in others if shared(tokens, other) * 2 > len(tokens)]


def nearest(tokens: Tokens, others: Sequence[Tokens]) -> list[Tokens]:
    """Returns the lines that share most with this one, if any shares a word."""
    ranks = [(shared(tokens, other), other[0].text == tokens[0].text) for other in others]
    best = max([(1, False), *ranks])
    return [other for other, rank in zip(others, ranks, strict=True) if rank == best]


@functools.lru_cache(maxsize=1 << 12)
def _lacking(line: tuple[str, ...], other: tuple[str, ...]) -> frozenset[int]:
    """Returns the places in one line that the other lacks."""
    changes = difflib.SequenceMatcher(None, line, other, autojunk=False).get_opcodes()
    return frozenset(
        at for tag, start, end, _, _ in changes if tag != "equal" for at in range(start, end)
    )


def differing(tokens: Tokens, others: Iterable[Tokens]) -> set[int]:
    """Returns the places in a line that one of the others lacks."""
    places = set[int]()
    for other in others:
        places |= _lacking(shape(tokens), shape(other))
    return places
