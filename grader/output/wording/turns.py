"""A game's expected output, turn by turn, with what the program had been given by each."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.output.compare import normalise
from grader.output.wording.tokens import Token, shape, tokenise
from grader.run.transcript import Game
from grader.spec.model import Spec
from grader.spec.script import OPEN, mark_answers, unmarked
from grader.spec.tests import Compare, ScriptedGame
from grader.text import decode

_MAX_GIVEN = 1 << 16


@dataclass(frozen=True)
class ExpectedTurn:
    marked_text: str
    how: Compare
    index: int
    asks: bool
    """The program waits for input after it."""
    place: str
    """The same for all replies to one prompt."""
    setup: tuple[str, ...]
    """The secret, arguments, files and piped input."""
    moves: tuple[str, ...]
    has_marks: bool
    """The author has marked the answers of its game."""
    has_secret: bool = False

    @property
    def text(self) -> str:
        return unmarked(self.marked_text)

    @property
    def input(self) -> tuple[str, ...]:
        return *self.setup, *self.moves

    @functools.cached_property
    def given(self) -> str:
        """All of its input as one text, in lower case."""
        return "\n".join(self.input)[:_MAX_GIVEN].casefold()

    @functools.cached_property
    def typed_tokens(self) -> tuple[str, ...]:
        """The words and numbers of its input, as they were written. The secret is none of them."""
        typed = self.input[1:] if self.has_secret else self.input
        lines = "\n".join(typed)[:_MAX_GIVEN].split("\n")
        return tuple(itertools.chain.from_iterable(map(_values_in, lines)))

    def was_typed(self, token: Token) -> bool:
        return token.value in self._typed_set

    @functools.cached_property
    def _typed_set(self) -> frozenset[str]:
        return frozenset(self.typed_tokens)

    @functools.cached_property
    def given_words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\W\d_]+", self.given))

    @functools.cached_property
    def given_numbers(self) -> Counter[str]:
        return Counter(itertools.chain.from_iterable(map(_numbers_in, self.given.split("\n"))))

    @functools.cached_property
    def given_marks(self) -> frozenset[str]:
        """The punctuation in its input, but for that within numbers."""
        return frozenset(re.findall(r"[^\w\s]", re.sub(r"\d[.,]\d", "", self.given)))

    @functools.cached_property
    def lines(self) -> list[list[Token]]:
        return self.read(self.marked_text)

    @functools.cached_property
    def shapes(self) -> frozenset[tuple[str, ...]]:
        """Those of its lines that are not blank."""
        return frozenset(shape(line) for line in self.lines if line)

    def read(self, text: str) -> list[list[Token]]:
        return tokenise(normalise(text, self.how, final=not self.asks))


class PrintedTurn(NamedTuple):
    """A turn, and what a program printed for it."""

    turn: ExpectedTurn
    printed: str


def turns_of(
    scripted: ScriptedGame, game: Game, outputs: Sequence[str], spec: Spec
) -> list[ExpectedTurn]:
    """Returns a turn for each of `outputs`, and then one for each text file that must be written."""
    marks = () if scripted.expect else spec.answer_marks
    texts = [mark_answers(text, marks) for text in (*outputs, *scripted.expected_texts.values())]
    data = (game.piped, *(content for _, content in game.files))
    given = (
        scripted.secret,
        *game.arguments,
        *(decode(one[:_MAX_GIVEN]) for one in data if one is not None),
    )
    setup, has_marks = tuple(one for one in given if one is not None), OPEN in "".join(texts)
    prompts = (unmarked(text).rpartition("\n")[2] for text in texts[: len(outputs) - 1])
    places = ["start", *(f"after {_without_values(prompt)}" for prompt in prompts)]
    places += [f"file {name}" for name in scripted.expected_texts]
    how = scripted.compare or spec.compare
    asking = len(outputs) - 1 if scripted.ends else len(outputs)
    secret = scripted.secret is not None
    return [
        ExpectedTurn(
            text, how, index, index < asking, place, setup, game.moves[:index], has_marks, secret
        )
        for index, (text, place) in enumerate(zip(texts, places, strict=True))
    ]


@functools.lru_cache(maxsize=1 << 12)
def _values_in(line: str) -> tuple[str, ...]:
    return tuple(token.value for token in tokenise(line)[0])


@functools.lru_cache(maxsize=1 << 12)
def _numbers_in(line: str) -> tuple[str, ...]:
    return tuple(token.value for token in tokenise(line)[0] if token.kind == "number")


def _without_values(prompt: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]{2,}", prompt))
