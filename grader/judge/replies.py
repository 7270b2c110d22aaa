"""Finds the answers of one turn in what a program printed, and sets its own words apart."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.judge.answer_key import AnswerKey, Line
from grader.judge.compare import is_near
from grader.judge.tokens import Token, align, keys, words
from grader.judge.turns import Turn

_STRING = re.compile(
    r""" "{3}.*?"{3} | '{3}.*?'{3} | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' """, re.X | re.S
)
_CODES = re.compile(r"\\(?:033|x1[bB]|e)\[[\d;]*\w|\\[a-z]|%[-+ #\d.*]*[hlLz]*[a-zA-Z]")
_ANSWER_WORTH = 10_000


class FixedText:
    """The text that stands in quotes in a program's source, and so is not computed."""

    def __init__(self, sources: Iterable[str]) -> None:
        quoted = "\n".join(found for source in sources for found in _STRING.findall(source))
        self.text = f"{quoted}\n{_CODES.sub(' ', quoted)}"
        self._words = set(re.findall(r"[^\W\d_]+", self.text))

    def holds(self, token: Token) -> bool:
        parts = re.findall(r"[^\W\d_]+", token.text)
        return self._words.issuperset(parts) if parts else set(token.text) <= {*self.text, " "}


@dataclass
class Reply:
    """One that holds all the right answers, and no other."""

    dropped: list[tuple[Line, str]]
    added: list[str]
    """Tokens that are harmless only if the program is seen to drop, or add, them for any input."""


class ReplyReader:
    def __init__(self, key: AnswerKey, fixed: FixedText, turn: Turn, printed: str) -> None:
        self._key, self._fixed, self._turn = key, fixed, turn
        self._lines = key.lines(turn)
        self._expected = [
            (token, is_answer, line)
            for line in self._lines
            for token, is_answer in zip(line.tokens, line.is_answer, strict=True)
        ]
        self._printed_lines = turn.read(printed)
        self.printed = [token for line in self._printed_lines for token in line]
        ours, theirs = (
            Counter(map(_value, self.printed)),
            Counter(_value(e[0]) for e in self._expected),
        )
        self.surplus, self.missing = ours - theirs, theirs - ours

    def read(self) -> Reply | None:
        """None if an answer is wrong, missing or contradicted."""
        pairs = self._pairs()
        if pairs is None or not self._is_laid_out_alike(pairs):
            return None
        if not (self._turn.moves or any(is_answer for _, is_answer, _ in self._expected)):
            return Reply([], [])  # Nothing before the first prompt can be a wrong answer.
        dropped = [
            (line, token)
            for at, (token, _, line) in enumerate(self._expected)
            if at not in pairs
            and not (line.is_prompt or line.is_marked)
            and _value(token) in self.missing
        ]
        added = self._added(
            pairs, any(t.kind == "symbol" and not t.text.isalpha() for _, t in dropped)
        )
        if added is None or self._is_another_prompt():
            return None
        return Reply(
            [(line, _value(token)) for line, token in dropped],
            [_value(token) for token in added if _value(token) in self.surplus],
        )

    def may_be_reworded(self) -> bool:
        """Fixed words that are no other message stand in place of fixed words, and that is all."""
        known = frozenset[str]().union(*(words(m.answers) | m.label for m in self._messages))
        surplus = [token for token in self.printed if _value(token) in self.surplus]
        missing = [token for token, _, _ in self._expected if _value(token) in self.missing]
        return (
            bool(words(surplus) - known)
            and all(token.kind == "word" for token in missing)
            and all(token.kind != "number" and self._is_fixed(token) for token in surplus)
            and not words(missing) & self._turn.given_words
        )

    @property
    def _messages(self) -> list[Line]:
        return [line for line in self._key.messages(self._turn.place) if not line.is_prompt]

    def _pairs(self) -> dict[int, int] | None:
        """For each expected token that was printed, where. None unless every answer was."""
        answers = [at for at, (_, is_answer, _) in enumerate(self._expected) if is_answer]
        rest = iter(range(len(self.printed)))
        if not all(any(self._worth(at, other) for other in rest) for at in answers):
            return None
        pairs = align(len(self._expected), len(self.printed), self._worth)
        if pairs is None:
            pairs = self._pairs_line_by_line()
        return pairs if pairs.keys() >= set(answers) else None

    def _pairs_line_by_line(self) -> dict[int, int]:
        """For long output. Both ends are tried, since a title or a farewell shifts every line."""
        ours = [len(line.tokens) for line in self._lines]
        theirs = [len(line) for line in self._printed_lines if line]
        best: dict[int, int] = {}
        for skipped in {0, max(len(theirs) - len(ours), 0)}:
            pairs, row, column = dict[int, int](), 0, sum(theirs[:skipped])
            for rows, columns in zip(ours, theirs[skipped:], strict=False):
                found = align(rows, columns, lambda a, b: self._worth(row + a, column + b))  # noqa: B023
                pairs |= {row + a: column + b for a, b in (found or {}).items()}
                row, column = row + rows, column + columns
            best = max(best, pairs, key=len)
        return best

    def _worth(self, at: int, printed_at: int) -> int:
        (token, is_answer, line), printed = self._expected[at], self.printed[printed_at]
        if token.text != printed.text:
            if token.key != printed.key or token.kind != printed.kind:
                return 0
            if token.kind == "number" and not self._is_same_number(token, printed):
                return 0
            if (
                token.kind == "word"
                and is_answer
                and not self._may_differ_in_case(token, printed, line)
            ):
                return 0
        return _ANSWER_WORTH if is_answer else 1

    def _is_same_number(self, token: Token, printed: Token) -> bool:
        """20.5 and 20.50 are one value, worded in two ways. 0101 and 101 may not be."""
        how = self._turn.how
        if token.is_marked and not (how.tolerance or how.relative_tolerance):
            return False
        zeros = {len(re.sub(r"^-?(0*)\d.*|.*", r"\1", one.text)) for one in (token, printed)}
        return len(zeros) == 1 and is_near(printed.text, token.text, how)

    def _may_differ_in_case(self, token: Token, printed: Token, line: Line) -> bool:
        if token.is_marked or token.key in self._turn.given_words:
            return False
        return self._fixed.holds(printed) or self._key.inputs_showing(line.tokens) > 1

    def _is_fixed(self, token: Token) -> bool:
        return self._fixed.holds(token) and token.text.casefold() not in self._turn.given_words

    def _is_laid_out_alike(self, pairs: dict[int, int]) -> bool:
        """Gaps are wording, except within computed text and where values alone make a pattern."""
        typed_marks = set(re.findall(r"[^\w\s]", re.sub(r"\d[.,]\d", "", self._turn.given)))
        for at, (token, is_answer, line) in enumerate(self._expected):
            if not is_answer:
                continue
            printed = self.printed[pairs[at]]
            is_text = token.kind != "number" and not self._is_fixed(printed)
            is_exact = is_text or token.is_marked or _is_aligned(line)
            if not printed.after.startswith(token.marked_after):
                return False
            if is_text and typed_marks & (set(token.after) ^ set(printed.after)):
                return False
            if _is_aligned(line) and token is line.tokens[0] and token.before != printed.before:
                return False
            if at + 1 == len(self._expected) or not self._expected[at + 1][1]:
                continue
            following, _, its_line = self._expected[at + 1]
            on_one_line = self.printed[pairs[at + 1]].line == printed.line
            if (
                line is its_line
                and is_exact
                and not (token.is_marked and token.marked_after != token.after.rstrip())
            ):
                is_next = on_one_line and pairs[at + 1] == pairs[at] + 1
                if (following.kind != "number" or token.kind != "word") and not (
                    is_next and token.after == printed.after
                ):
                    return False
            if not (_has_text(line) or _has_text(its_line)) and on_one_line != (line is its_line):
                return False
        return True

    def _added(self, pairs: dict[int, int], lost_a_symbol: bool) -> list[Token] | None:
        """The program's own tokens that need evidence; None if some are a second answer."""
        line_of = {column: self._expected[row][2] for row, column in pairs.items()}
        due = {column: line for column, line in line_of.items() if not line.is_prompt}
        has_prompt = any(line.is_prompt for line in self._lines)
        beside: list[Token] = []
        apart: list[list[Token]] = []
        for number, group in itertools.groupby(
            range(len(self.printed)), lambda at: self.printed[at].line
        ):
            row = list(group)
            lines = [due[at] for at in row if at in due]
            is_unfinished = has_prompt and number == len(self._printed_lines) - 1
            end = (
                max((at + 1 for at in row if at in due), default=0)
                if is_unfinished
                else row[-1] + 1
            )
            own = [at for at in row if at not in line_of and at < end]
            prompt = [self.printed[at] for at in row if at not in line_of and at >= end]
            if prompt and self._is_rival(prompt, frozenset()):
                return None
            if not lines:
                apart += [[self.printed[at] for at in own]] if own else []
            elif not all(
                self._may_stand_beside(at, own, lines, lost_a_symbol) for at in own
            ) or self._holds_a_rival([self.printed[at] for at in own], lines):
                return None
            elif not all(line.is_marked for line in lines):
                beside += [self.printed[at] for at in own if self.printed[at].kind != "number"]
        own_label = words(beside)
        if any(self._is_rival(tokens, own_label) for tokens in apart):
            return None
        return beside + [token for tokens in apart for token in self._doubtful(tokens)]

    def _may_stand_beside(
        self, at: int, own: Sequence[int], lines: Sequence[Line], lost_a_symbol: bool
    ) -> bool:
        """Whether a token of the program's own is harmless on the line of an answer."""
        token = self.printed[at]
        if token.kind == "number":
            neighbours = [
                one for one in self.printed[max(at - 1, 0) : at + 2] if one.kind == "word"
            ]
            phrases = (
                f"{one.text}{one.after}{token.text}"
                if one.after == token.before and self.printed[at - 1] is one
                else f"{token.text}{token.after}{one.text}"
                for one in neighbours
            )
            takes_numbers = any(one.kind == "number" for line in lines for one in line.answers)
            has_label = bool(words(self.printed[other] for other in own))
            return any(phrase in self._fixed.text for phrase in phrases) or (
                has_label and not takes_numbers
            )
        if token.kind == "symbol" and not token.text.isalpha():
            is_sign = token.text in "+-" and not token.after and at + 1 < len(self.printed)
            if lost_a_symbol or (
                is_sign
                and self.printed[at + 1].line == token.line
                and self.printed[at + 1].text not in ">-"
            ):
                return False
        return self._fixed.holds(token)

    def _holds_a_rival(self, own: Sequence[Token], lines: Sequence[Line]) -> bool:
        """Whether the program's own words hold another message's label, or its answer."""
        said = {token.key for token in own}
        due = {token.key for line in lines for token in line.tokens}
        for message in self._messages:
            answers = {token.key for token in message.answers if token.kind != "number"}
            is_label = (
                any(message.is_answer) and message.label - due and message.label <= said | due
            )
            if (answers and answers <= said) or is_label:
                return True
        return False

    def _is_rival(self, tokens: Sequence[Token], own_label: frozenset[str]) -> bool:
        """Whether a line of its own reads as a message that is not due, or as one said twice."""
        said = words(tokens) - own_label
        for message in self._messages:
            answers = message.answers
            if tokens[0].kind == "drawing":
                if any(
                    t.kind == "drawing" and set(t.text) & set(tokens[0].text) - {" "}
                    for t in answers
                ):
                    return True
            elif said <= words(message.tokens):
                is_bare = not words(tokens) and words(message.tokens)
                if not is_bare and set(keys(tokens)) & set(keys(answers)):
                    return True
            elif (
                message.label
                and message.label <= said
                and words(answers)
                and len(tokens) <= len(message.tokens)
            ):
                return True
        return False

    def _doubtful(self, tokens: Sequence[Token]) -> list[Token]:
        """Those of a line of its own that could be an answer that the games never show."""
        if any(
            not line.label and keys(line.answers).count("0") == 0
            for line in self._lines
            if not (line.is_prompt or line.is_marked)
        ):
            return [token for token in tokens if token.kind != "number"]
        echoed = self._turn.given_words
        has_label = any(token.kind == "word" and self._fixed.holds(token) for token in tokens)
        return [
            token
            for token in tokens
            if token.kind == "drawing"
            or (
                token.kind != "number"
                and not self._fixed.holds(token)
                and not (has_label and token.text.casefold() in echoed)
            )
        ]

    def _is_another_prompt(self) -> bool:
        last = [
            token.text.casefold() for token in next(filter(None, reversed(self._printed_lines)), [])
        ]
        known = (line for line in self._key.messages(self._turn.place) if line.is_prompt)
        ours, theirs = (
            [[token.text.casefold() for token in line.tokens] for line in lines if line.is_prompt]
            for lines in (self._lines, known)
        )
        return bool(ours) and last not in ours and last in theirs


def _value(token: Token) -> str:
    """What a token is counted under. 20.5 and 20.50 are one."""
    if token.kind != "number":
        return token.key
    return token.text.rstrip("0").rstrip(".") if "." in token.text else token.text


def _has_text(line: Line) -> bool:
    return bool(words(line.tokens))


def _is_aligned(line: Line) -> bool:
    """It has no words, and is indented or padded."""
    gaps = [line.tokens[0].before * 2, *(token.after for token in line.tokens[:-1])]
    return not _has_text(line) and any("  " in gap for gap in gaps)
