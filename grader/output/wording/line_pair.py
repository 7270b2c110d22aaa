"""One due line held against one printed line that may say it in other words."""

import functools
import unicodedata
from collections.abc import Sequence

from grader.output.wording.alignment import Pairs
from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.labels import Labels
from grader.output.wording.matching import Matcher
from grader.output.wording.policy import CLAUSE_ENDS
from grader.output.wording.tokens import Token, ends_prompt, is_sign, words
from grader.output.wording.turns import ExpectedTurn
from grader.spec.meanings import VALUE

_OTHER_NUMBER = "#"
"""Tells a number of the program's own from a due one: "# is less than …"."""


class LinePair:
    def __init__(
        self,
        key: AnswerKey,
        fixed: FixedText,
        turn: ExpectedTurn,
        line: Line,
        printed: Sequence[Token],
    ) -> None:
        self._key, self._fixed, self._turn = key, fixed, turn
        self.line, self._printed = line, printed
        tokens = (one.as_answer(self._is_value(one)) for one in line.tokens)
        values_only = Line(tuple(tokens), line.is_prompt, line.is_marked)
        matched = Matcher(key, fixed, turn, printed, [values_only]).match()
        self._has_values, self._pairs = matched is not None, matched or Pairs()
        self._due_from, self._printed_from = self._end_of_prompts()
        self.missing = tuple(
            one
            for at, one in enumerate(line.tokens)
            if at >= self._due_from and at not in self._pairs
        )
        self._own = sorted(set(range(self._printed_from, len(printed))) - {*self._pairs.values()})
        self._own_tokens = [printed[at] for at in self._own]

    @property
    def shared(self) -> int:
        """How many tokens the two lines have in common."""
        return len(self._pairs)

    @functools.cached_property
    def fits(self) -> bool:
        """Whether the printed line has the values that are due, and none that contradict them."""
        if (self.line.tokens[0].kind == "drawing") != (self._printed[0].kind == "drawing"):
            return False
        if not (self._has_values and all(map(self._may_be_its_own, self._own))):
            return False
        answers = [at for at, one in enumerate(self.line.tokens) if one.is_answer]
        if answers and not (self.has_own_words or self._pairs.keys() & answers):
            return False  # Nothing stands in the answer's place.
        # One letter for another is a wrong mark or grade, and no rewording.
        letters = {one.text.casefold() for one in self.missing if _is_letter(one) and one.is_answer}
        own = {one.text.casefold() for one in self._own_tokens}
        is_dropped = not own and bool(self.telling_words)
        return letters <= own or self.has_own_words or is_dropped

    @property
    def has_own_words(self) -> bool:
        return any(one.kind == "word" for one in self._own_tokens)

    @property
    def telling_words(self) -> frozenset[str]:
        """Its own words, and those of the answer that it kept."""
        kept = (self.line.tokens[at] for at in self._pairs if self.line.tokens[at].is_answer)
        return words((*self._own_tokens, *kept))

    @property
    def is_reworded(self) -> bool:
        changed = (*self.missing, *self._own_tokens)
        return any(one.kind == "word" or _is_letter(one) or _is_currency(one) for one in changed)

    @property
    def is_respaced(self) -> bool:
        """Whether it has the same letters in fixed text, as "over weight" has."""
        own, lost = ("".join(one.key for one in some) for some in (self._own_tokens, self.missing))
        return own == lost and len(self._own) != len(self.missing) and self.is_fixed_text

    @property
    def is_label(self) -> bool:
        """Whether all its other words are in a prompt, a label or extra text."""
        labels = Labels(self._key, self._fixed, self._turn, [self.line], self._printed, self._pairs)
        return labels.are_all_that_changed()

    @property
    def is_fixed_text(self) -> bool:
        """Whether its own words all stand in quotes in the source, and so tell nothing of the input."""
        words = (one for one in self._own_tokens if one.kind != "number")
        return all(self._fixed.holds(one) or self._is_given(one) for one in words)

    def printed_text(self) -> str:
        """Returns the printed line, with a mark in place of each value."""
        values = set(self._values.values())
        has_due_number = any(self._printed[at].kind == "number" for at in values)
        texts = []
        for at, token in enumerate(self._printed):
            if at in values:
                text = VALUE
            elif token.kind == "number":
                text = _OTHER_NUMBER if has_due_number else VALUE
            else:
                text = VALUE if self._is_echo(token) else token.text
            texts.append(text + token.after)
        return "".join(texts[self._printed_from :]).strip()

    def due_text(self) -> str:
        """Returns the due line, with a mark in place of each value."""
        texts = (
            (VALUE if at in self._values or one.kind == "number" else one.text) + one.after
            for at, one in enumerate(self.line.tokens)
            if at >= self._due_from
        )
        return "".join(texts).strip()

    def _end_of_prompts(self) -> tuple[int, int]:
        """Returns where each line goes on after the prompts that piped input leaves in it."""
        starts = 0, 0
        for at, token in enumerate(self.line.tokens[:-1]):
            if self._turn.moves or (token.is_answer and token.kind != "number"):
                break
            if ends_prompt(token) and at in self._pairs:
                starts = at + 1, self._pairs[at] + 1
        return starts

    @functools.cached_property
    def _values(self) -> Pairs:
        """The answers that were printed, and that differ from test to test."""
        return {
            at: column
            for at, column in self._pairs.items()
            if self.line.tokens[at].is_answer
            for token in [self._printed[column]]
            if token.kind == "number"
            or _is_letter(token)
            or self._is_echo(token)
            or not self._fixed.holds(token)
        }

    def _is_value(self, token: Token) -> bool:
        """Says whether a due token must be printed just so, whatever the words around it."""
        line = self.line
        if not token.is_answer or token.is_marked:
            return token.is_answer
        if token.kind == "number":
            return not (line.words and self._key.is_echo(self._turn, line, token))
        if token.kind == "word" or _is_letter(token):
            return self._is_given(token) and not self._key.is_unprompted(token)
        if _is_currency(token):
            return False
        has_numbers = any(one.kind == "number" for one in line.tokens)
        return bool(line.label) or has_numbers or not line.words

    def _may_be_its_own(self, at: int) -> bool:
        """Says whether a token that is not due could be part of a message, and no wrong value."""
        token, line = self._printed[at], self.line
        lost = [one for one in self.missing if one.is_answer]
        if line.is_prompt and not lost:
            return True
        if token.kind == "number":
            if any(one.kind == "number" for one in lost) or _is_in_a_list(self._printed, at):
                return False
            is_explained = self._turn.was_typed(token) or self._fixed.holds_number(token)
            has_numbers = any(one.kind == "number" for one in line.answers)
            return self.has_own_words and (is_explained or not has_numbers or self._is_apart(at))
        if token.kind == "word":
            # "True" stands in no quotes, but a word that is due for several inputs is a message.
            is_message = self._key.recurs(line) and bool(line.words)
            return self._fixed.holds(token) or self._is_given(token) or is_message
        return self._fixed.holds(token) and not is_sign(self._printed, at)

    def _is_apart(self, at: int) -> bool:
        """Says whether a printed token follows the end of the sentence that has the due ones."""
        last = max(self._pairs.values(), default=at)
        return any(set(one.after) & set(CLAUSE_ENDS) for one in self._printed[last:at])

    def _is_given(self, token: Token) -> bool:
        return token.text.casefold() in self._turn.given_words

    def _is_echo(self, token: Token) -> bool:
        """Says whether a printed word repeats the input, and is none of the program's own."""
        return self._is_given(token) and not self._fixed.holds(token)


def _is_letter(token: Token) -> bool:
    return token.kind == "symbol" and token.text.isalpha()


def _is_currency(token: Token) -> bool:
    """Says whether a token is a sign such as $, which stands for a word."""
    return token.kind == "symbol" and unicodedata.category(token.text) == "Sc"


def _is_in_a_list(tokens: Sequence[Token], at: int) -> bool:
    near = (*tokens[max(at - 1, 0) : at], *tokens[at + 1 : at + 2])
    return any(one.kind == "number" for one in near)
