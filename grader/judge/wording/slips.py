"""Decides whether a turn that is not as expected has a slip in wording, or a wrong answer.

The program is held to the same rule as the spec. Its own words are wording only if it prints them
whatever the input: one that says "prime" for 7 and "composite" for 11 has not reworded anything.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.judge.wording.answer_key import AnswerKey, Line
from grader.judge.wording.fixed_text import FixedText
from grader.judge.wording.replies import Reply, ReplyReader
from grader.judge.wording.tokens import Token, keys, words
from grader.judge.wording.turns import Turn

_MAX_WITNESSES = 40


class Said(NamedTuple):
    turn: Turn
    printed: str


class WordingJudge:
    def __init__(self, key: AnswerKey, fixed: FixedText, said: Iterable[Said]) -> None:
        """`said` is all that the program printed, in every game."""
        self._key, self._said = key, list(dict.fromkeys(said))
        self._reader = functools.cache(lambda said: ReplyReader(key, fixed, *said))
        self._reply: Callable[[Said], Reply | None] = functools.cache(
            lambda s: self._reader(s).read()
        )

    def is_slip(self, said: Said) -> bool:
        if (reply := self._reply(said)) is None:
            return False
        lines = self._key.lines(said.turn)
        return (
            all(
                self._does_so_for_any_input(said, [line], "missing", token)
                for line, token in set(reply.dropped)
            )
            and all(
                self._does_so_for_any_input(said, lines, "surplus", token)
                for token in set(reply.added)
            )
            and not self._stands_for_another(said)
        )

    def may_be_reworded(self, said: Said) -> bool:
        """The games cannot show whether its own words mean the same as those that are due."""
        reader = self._reader(said)
        return (
            self._reply(said) is not None
            or reader.has_only_other_words()
            or reader.has_only_numbers_it_was_given()
        )

    def shows_wording(self, said: Said) -> bool:
        """Whether the words around the answers, right or wrong, were seen to be printed."""
        labels = frozenset[str]().union(*(line.label for line in self._key.lines(said.turn)))
        return bool(said.printed.strip()) and labels <= words(self._reader(said).printed)

    def _does_so_for_any_input(
        self, said: Said, lines: Sequence[Line], side: str, token: str
    ) -> bool:
        """Whether it drops or adds the token each time that one of these lines is due."""
        for group in (group for line in lines for group in self._groups(said, line)):
            does = {one: token in getattr(self._reader(one), side) for one in (said, *group)}
            inputs = {one.turn.input for one, it_does in does.items() if it_does}
            if len(inputs) > 1 and all(does[one] or self._reply(one) is None for one in does):
                return True
        return False

    def _groups(self, said: Said, line: Line) -> Iterator[list[Said]]:
        """The turns that one statement of the program could have printed."""
        for same in (
            self._by_label.get(_label(said.turn, line), []),
            self._by_text.get(keys(line.tokens), []),
        ):
            yield same[:_MAX_WITNESSES]
            # Two choices of a menu may each print the line for themselves.
            if choice := said.turn.moves[-2:-1]:
                yield [one for one in same if one.turn.moves[-2:-1] == choice][:_MAX_WITNESSES]

    def _stands_for_another(self, said: Said) -> bool:
        """A program that says the same for two messages has the rarer one wrong."""
        shape = _shape(self._reader(said).printed)
        rivals = (one for one in self._said if one.turn.place == said.turn.place and one != said)
        meanings = Counter(
            _due(one.turn)
            for one in (said, *rivals)
            if shape and _shape(self._reader(one).printed) == shape and self._reply(one) is not None
        )
        ours = meanings.pop(_due(said.turn), 0)
        return any(times >= ours for times in meanings.values())

    @functools.cached_property
    def _by_label(self) -> dict[object, list[Said]]:
        return self._index(_label)

    @functools.cached_property
    def _by_text(self) -> dict[object, list[Said]]:
        return self._index(lambda _, line: keys(line.tokens))

    def _index(self, key_of: Callable[[Turn, Line], object]) -> dict[object, list[Said]]:
        index: dict[object, list[Said]] = {}
        for one in self._said:
            for key in {key_of(one.turn, line) for line in self._key.lines(one.turn)}:
                index.setdefault(key, []).append(one)
        return index


def _label(turn: Turn, line: Line) -> object:
    return (line.label, line.is_prompt and turn.place) if line.label else turn.place


def _shape(tokens: Iterable[Token]) -> tuple[str, ...]:
    return keys(token for token in tokens if token.kind in ("word", "number"))


def _due(turn: Turn) -> frozenset[str]:
    return words(token for line in turn.lines for token in line)
