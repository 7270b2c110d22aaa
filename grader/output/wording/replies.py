"""Weighs what a program printed besides the answers of a turn: its own words, or a second answer.

`Matcher` pairs the expected tokens with printed ones. Each printed token that is left over must be
fixed text, an echo of the input or a prompt, and must not read as another of the spec's messages.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from grader.output.wording.alignment import Pairs
from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.labels import Labels
from grader.output.wording.matching import Matcher
from grader.output.wording.tokens import Kind, Token, is_sign, keys, texts, words
from grader.output.wording.turns import ExpectedTurn


@dataclass
class ReplyDifferences:
    """How a reply differs that holds all the right answers, and no other."""

    dropped: list[tuple[Line, str]]
    added: list[str]
    """Tokens that are harmless only if the program is seen to drop, or add, them for any input."""


class _SecondAnswer(Exception):
    pass


class ReplyReader:
    def __init__(self, key: AnswerKey, fixed: FixedText, turn: ExpectedTurn, printed: str) -> None:
        self._key, self._fixed, self._turn = key, fixed, turn
        self._lines, self._printed_lines = key.lines(turn), turn.read(printed)
        self.printed = [token for line in self._printed_lines for token in line]
        self._matcher = Matcher(key, fixed, turn, self.printed, self._lines)
        self._expected = self._matcher.expected
        ours, theirs = (Counter(map(_value, one)) for one in (self.printed, self._expected))
        self._surplus, self._missing = ours - theirs, theirs - ours

    def adds(self, value: str) -> bool:
        """Says whether a token is printed more often than it is due."""
        return value in self._surplus

    def drops(self, value: str) -> bool:
        """Says whether a token is printed less often than it is due."""
        return value in self._missing

    def read(self) -> ReplyDifferences | None:
        """Returns how it differs, or None if an answer is wrong, missing or contradicted."""
        if (pairs := self._pairs) is None:
            return None
        if not (self._turn.moves or any(line.answers for line in self._lines)):
            # Nothing before the first prompt can be a wrong answer.
            return ReplyDifferences([], [])
        dropped = [
            (line, token)
            for at, (token, line) in enumerate(
                zip(self._expected, self._matcher.line_of, strict=True)
            )
            if at not in pairs
            and not (line.is_prompt or line.is_marked)
            and self.drops(_value(token))
        ]
        try:
            added = self._added(pairs, [token for _, token in dropped])
        except _SecondAnswer:
            return None
        if self._is_another_prompt():
            return None
        return ReplyDifferences(
            [(line, _value(token)) for line, token in dropped],
            [_value(token) for token in added if self.adds(_value(token))],
        )

    def changes_only_labels(self) -> bool:
        """Says whether all its other words are in prompts, labels or extra text."""
        pairs = self._pairs or {}
        labels = Labels(self._key, self._fixed, self._turn, self._lines, self.printed, pairs)
        return labels.are_all_that_changed()

    @functools.cached_property
    def _pairs(self) -> Pairs | None:
        return self._matcher.match()

    @functools.cached_property
    def _has_bare_answer(self) -> bool:
        """Whether a line is due that has neither a label nor a number."""
        replies = (line for line in self._lines if not (line.is_prompt or line.is_marked))
        return any(
            not line.label and all(token.kind != "number" for token in line.answers)
            for line in replies
        )

    @property
    def _messages(self) -> list[Line]:
        return self._key.messages(self._turn.place)

    def _added(self, pairs: Pairs, dropped: Sequence[Token]) -> list[Token]:
        """Returns the program's own tokens that need evidence. Raises `_SecondAnswer`."""
        source = {column: row for row, column in pairs.items()}
        line_of = self._matcher.line_of
        has_prompt = any(line.is_prompt for line in self._lines)
        lost = {token.kind for token in dropped if not token.text.isalpha()}
        beside, apart = list[Token](), list[list[Token]]()
        for number, group in itertools.groupby(
            range(len(self.printed)), lambda at: self.printed[at].line
        ):
            row = list(group)
            due = [at for at in row if at in source and not line_of[source[at]].is_prompt]
            own = [at for at in row if at not in source]
            if has_prompt and number == len(self._printed_lines) - 1:
                # What follows the last answer on an unfinished line is the program's own prompt.
                prompt = [at for at in own if at > max(due, default=-1)]
                self._refuse_rival([self.printed[at] for at in prompt], frozenset())
                own = own[: len(own) - len(prompt)]
            if due:
                beside += self._beside(own, [source[at] for at in due], lost)
            elif own:
                apart.append([self.printed[at] for at in own])
        own_label = words(beside)
        for tokens in apart:
            self._refuse_rival(tokens, own_label)
            if texts(tokens) in self._key.announcements:
                raise _SecondAnswer
        return beside + [token for tokens in apart for token in self._possible_answers(tokens)]

    def _beside(self, own: Sequence[int], due: Sequence[int], lost: set[Kind]) -> list[Token]:
        """Returns its own tokens on a line with expected ones, which must be fixed text and no message.

        `lost` has the kinds of the numbers and signs that it left out.
        """
        if not own:
            return []
        tokens, lines = [self.printed[at] for at in own], {self._matcher.line_of[at] for at in due}
        has_numbers = any(
            self._expected[at].kind == "number" and self._expected[at].is_answer for at in due
        )
        echoes = self._echoes(own, due)
        for at, token in zip(own, tokens, strict=True):
            if at in echoes:
                continue
            if token.kind == "number":
                # "Correct! That took 3 guesses" has a number, but where none could be the answer.
                is_harmless = self._is_in_a_phrase(at) or (
                    words(tokens) and not (has_numbers or "number" in lost)
                )
            else:
                is_symbol = token.kind == "symbol" and not token.text.isalpha()
                is_harmless = self._fixed.holds(token) and not (
                    is_symbol and ("symbol" in lost or is_sign(self.printed, at))
                )
            if not is_harmless:
                raise _SecondAnswer
        own_keys, expected = set(keys(tokens)), {key for line in lines for key in keys(line.tokens)}
        for message in self._messages:
            answers = set(keys(token for token in message.answers if token.kind != "number"))
            has_its_label = message.label - expected and message.label <= own_keys | expected
            # "is not" holds "is", so a rival may be made of due words and its own together.
            is_new = answers <= own_keys or not answers <= expected
            has_its_answer = answers and is_new and answers <= own_keys | expected
            if has_its_answer or (message.answers and has_its_label):
                raise _SecondAnswer
        is_marked = all(line.is_marked for line in lines)
        return [] if is_marked else [token for token in tokens if token.kind != "number"]

    def _echoes(self, own: Sequence[int], due: Sequence[int]) -> set[int]:
        """Returns its own numbers, if they only repeat the input, as in "The sum of 2 and 3 is 5"."""
        numbers = {at for at in own if self.printed[at].kind == "number"}
        if not numbers:
            return set()
        given = self._turn.given_numbers
        echoed = Counter(_value(self.printed[at]) for at in numbers)
        answers = {_value(self._expected[at]) for at in due if self._expected[at].is_answer}
        # In "3 is larger than 5", either could be meant as the answer.
        is_ambiguous = (answers & given.keys()) - echoed.keys()
        is_in_a_list = any(
            {one.kind for one in pair} == {"number"} and pair[0].line == pair[1].line
            for at in numbers
            for pair in itertools.pairwise(self.printed[max(at - 1, 0) : at + 2])
        )
        return set() if is_ambiguous or is_in_a_list or echoed - given else numbers

    def _is_in_a_phrase(self, at: int) -> bool:
        """Says whether the number stands in quotes in the source, with the text beside it."""
        near = itertools.pairwise(self.printed[max(at - 1, 0) : at + 2])
        return any(a.kind != b.kind and self._fixed.holds_together(a, b) for a, b in near)

    def _refuse_rival(self, tokens: Sequence[Token], own_label: frozenset[str]) -> None:
        """Raises if a line of its own reads as a message that is not due, or as one printed twice."""
        if tokens and any(_reads_as(tokens, own_label, message) for message in self._messages):
            raise _SecondAnswer

    def _possible_answers(self, tokens: Sequence[Token]) -> list[Token]:
        """Returns the tokens of a line of its own that could be an answer that the games never show."""
        candidates = [token for token in tokens if token.kind != "number"]
        has_label = any(token.kind == "word" and self._fixed.holds(token) for token in tokens)
        echoes = self._turn.given_words if has_label else ()
        # Beside a bare word such as "Tuesday", any other word could be a second answer.
        if self._has_bare_answer:
            return [token for token in candidates if token.text.casefold() not in echoes]
        return [
            token
            for token in candidates
            if token.kind == "drawing"
            or not (self._fixed.holds(token) or token.text.casefold() in echoes)
        ]

    def _is_another_prompt(self) -> bool:
        due = [texts(line.tokens) for line in self._lines if line.is_prompt]
        last = texts(next(filter(None, reversed(self._printed_lines)), []))
        return bool(due) and last not in due and last in self._key.prompts(self._turn.place)


def _reads_as(tokens: Sequence[Token], own_label: frozenset[str], message: Line) -> bool:
    if tokens[0].kind == "drawing":
        drawn = "".join(token.text for token in message.answers if token.kind == "drawing")
        return bool(set(drawn) & set(tokens[0].text) - {" "})
    if (own_keys := words(tokens) - own_label) <= message.words:
        is_bare = message.words and not words(tokens)
        return not is_bare and bool(set(keys(tokens)) & set(keys(message.answers)))
    has_its_label = message.label and message.label <= own_keys
    return bool(has_its_label and words(message.answers)) and len(tokens) <= len(message.tokens)


def _value(token: Token) -> str:
    """Returns what a token is counted under. 20.5 and 20.50 are one."""
    return token.value if token.kind == "number" else token.key
