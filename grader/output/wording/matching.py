"""Finds the answers of one turn, in order and as they must be laid out, in what was printed."""

import functools
import itertools
import re
from collections.abc import Sequence

from grader.output.compare import is_near
from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.tokens import Token, align, keys
from grader.output.wording.turns import ExpectedTurn

_ANSWER_WORTH = 100_000
_WORDING_WORTH = 5

Pairs = dict[int, int]
"""For each expected token that was printed, where."""


class Matcher:
    def __init__(
        self,
        key: AnswerKey,
        fixed: FixedText,
        turn: ExpectedTurn,
        printed: Sequence[Token],
        lines: Sequence[Line],
    ) -> None:
        self._key, self._fixed, self._turn, self._printed = key, fixed, turn, printed
        self.expected = [token for line in lines for token in line.tokens]
        self.line_of = [line for line in lines for _ in line.tokens]
        self._expected_keys, self._printed_keys = keys(self.expected), keys(printed)

    def match(self) -> Pairs | None:
        """None unless every answer was printed."""
        answers = [at for at, token in enumerate(self.expected) if token.is_answer]
        rest = iter(range(len(self._printed)))
        if not all(any(self._worth(at, other) for other in rest) for at in answers):
            return None
        pairs = align(len(self.expected), len(self._printed), self._worth)
        pairs = self._line_by_line() if pairs is None else pairs
        is_whole = pairs.keys() >= set(answers)
        return (
            pairs
            if is_whole and all(self._is_laid_out_alike(at, pairs) for at in answers)
            else None
        )

    def is_fixed(self, printed: Token) -> bool:
        return self._fixed.holds(printed) and printed.text.casefold() not in self._turn.given_words

    def _line_by_line(self) -> Pairs:
        """For long output. Both ends are tried, since a title or a farewell shifts every line."""
        ours, theirs = (
            [len(list(line)) for _, line in itertools.groupby(tokens, lambda token: token.line)]
            for tokens in (self.expected, self._printed)
        )
        best: Pairs = {}
        for skipped in {0, max(len(theirs) - len(ours), 0)}:
            pairs, row, column = Pairs(), 0, sum(theirs[:skipped])
            for rows, columns in zip(ours, theirs[skipped:], strict=False):
                pairs |= self._within(row, rows, column, columns)
                row, column = row + rows, column + columns
            best = max(best, pairs, key=len)
        return best

    def _within(self, row: int, rows: int, column: int, columns: int) -> Pairs:
        found = align(rows, columns, lambda a, b: self._worth(row + a, column + b))
        return {row + a: column + b for a, b in (found or {}).items()}

    def _worth(self, at: int, printed_at: int) -> int:
        if self._expected_keys[at] != self._printed_keys[printed_at]:
            return 0
        token, printed = self.expected[at], self._printed[printed_at]
        if token.text != printed.text and not self._is_as_good(at, printed):
            return 0
        # Of two equal values, the one among the right words is meant.
        following = zip(
            self._expected_keys[at + 1 : at + 4],
            self._printed_keys[printed_at + 1 : printed_at + 4],
            strict=False,
        )
        is_placed_alike = _starts_line(self.expected, at) == _starts_line(self._printed, printed_at)
        ends_alike = _starts_line(self.expected, at + 1) and _starts_line(
            self._printed, printed_at + 1
        )
        return (
            is_placed_alike
            + ends_alike
            + (_ANSWER_WORTH if token.is_answer else _WORDING_WORTH)
            + sum(a == b for a, b in following)
        )

    def _is_as_good(self, at: int, printed: Token) -> bool:
        """Whether another way to write a number, or other letter case, is still the same answer."""
        token, how = self.expected[at], self._turn.how
        if token.kind == "number":
            # 20.5 and 20.50 are one value, worded in two ways. 0101 and 101 may not be.
            zeros = {len(re.sub(r"^-?(0*)\d.*|.*", r"\1", one.text)) for one in (token, printed)}
            may_differ = how.tolerance or how.relative_tolerance or not token.is_marked
            return bool(may_differ) and len(zeros) == 1 and is_near(printed.text, token.text, how)
        if not token.is_answer:
            return True
        if token.is_marked or token.key in self._turn.given_words:
            return False
        return self._fixed.holds(printed) or self._key.recurs(self.line_of[at])

    def _is_laid_out_alike(self, at: int, pairs: Pairs) -> bool:
        """Gaps are wording, except within computed text and where values alone make a pattern."""
        token, line, printed = self.expected[at], self.line_of[at], self._printed[pairs[at]]
        is_computed = token.kind != "number" and not self.is_fixed(printed)
        if (
            not printed.after.startswith(token.marked_after)
            or (is_computed and self._turn.given_marks & (set(token.after) ^ set(printed.after)))
            or (_is_aligned(line) and token is line.tokens[0] and token.before != printed.before)
        ):
            return False
        if at + 1 == len(self.expected) or not (following := self.expected[at + 1]).is_answer:
            return True
        next_line = self.line_of[at + 1]
        stays_on_line = self._printed[pairs[at + 1]].line == printed.line
        if not (line.words or next_line.words) and stays_on_line != (line is next_line):
            return False
        is_label_and_number = (token.kind, following.kind) == ("word", "number")
        is_exact = (
            token.marked_after == token.after.rstrip()
            if token.is_marked
            else (is_computed and not is_label_and_number) or _is_aligned(line)
        )
        is_joined_alike = (
            stays_on_line and pairs[at + 1] == pairs[at] + 1 and token.after == printed.after
        )
        return is_joined_alike or not (is_exact and line is next_line)


def _starts_line(tokens: Sequence[Token], at: int) -> bool:
    return at in (0, len(tokens)) or tokens[at - 1].line != tokens[at].line


@functools.lru_cache(maxsize=16)
def _is_aligned(line: Line) -> bool:
    """Whether it has no words, and is indented or padded."""
    gaps = [line.tokens[0].before * 2, *(token.after for token in line.tokens[:-1])]
    return not line.words and any("  " in gap for gap in gaps)
