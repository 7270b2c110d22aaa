"""Finds the answers of one turn, in order and as they must be laid out, in what was printed.

The expected tokens are aligned with the printed ones, where an answer is worth more than all the
wording. Output that is too long for one alignment is aligned line by line.
"""

import functools
import itertools
import math
import operator
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from grader.output.compare import exact_arithmetic, is_near
from grader.output.wording.alignment import Pairs, align
from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.tokens import Token, keys
from grader.output.wording.turns import ExpectedTurn
from grader.spec.tests import Compare

_ANSWER_WORTH = 100_000
_WORDING_WORTH = 5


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
        self._expected_breaks, self._printed_breaks = _breaks(self.expected), _breaks(printed)

    def match(self) -> Pairs | None:
        """Returns where each expected token was printed, or None if an answer was not."""
        answers = [at for at, token in enumerate(self.expected) if token.is_answer]
        if not self._are_printed_in_order(answers):
            return None
        pairs = self._align(range(len(self.expected)), range(len(self._printed)))
        if pairs is None:
            pairs = self._align_line_by_line()
        if pairs.keys() >= set(answers) and all(self._is_laid_out_alike(a, pairs) for a in answers):
            return pairs
        return None

    def is_fixed(self, printed: Token) -> bool:
        return self._fixed.holds(printed) and printed.text.casefold() not in self._turn.given_words

    def _are_printed_in_order(self, answers: Sequence[int]) -> bool:
        rest = iter(range(len(self._printed)))
        return all(any(self._is_same(at, other) for other in rest) for at in answers)

    def _align_line_by_line(self) -> Pairs:
        """Aligns long output. Both ends are tried, since a title or a farewell shifts every line."""
        due_lines, printed_lines = _line_ranges(self.expected), _line_ranges(self._printed)
        best = Pairs()
        for skipped in {0, max(len(printed_lines) - len(due_lines), 0)}:
            pairs = Pairs()
            for rows, columns in zip(due_lines, printed_lines[skipped:], strict=False):
                pairs |= self._align(rows, columns) or {}
            best = max(best, pairs, key=len)
        return best

    def _align(self, rows: range, columns: range) -> Pairs | None:
        """Aligns some expected tokens with some printed ones, unless they are too many."""
        candidates = defaultdict[object, list[int]](list)
        for column in columns:
            candidates[self._group_of(self._printed[column])].append(column)

        def worths_of(offset: int) -> dict[int, int]:
            row = rows[offset]
            return {
                column - columns.start: self._worth(row, column)
                for column in candidates[self._group_of(self.expected[row])]
                if self._is_same(row, column)
            }

        pairs = align(len(rows), len(columns), worths_of)
        if pairs is None:
            return None
        return {rows[row]: columns[column] for row, column in pairs.items()}

    def _group_of(self, token: Token) -> object:
        """Returns what any two tokens that could be the same have in common."""
        how = self._turn.how
        if token.kind != "number" or how.tolerance or how.relative_tolerance:
            return token.key
        return _exact_value(token.text)

    def _is_same(self, at: int, printed_at: int) -> bool:
        if self._expected_keys[at] != self._printed_keys[printed_at]:
            return False
        printed = self._printed[printed_at]
        return self.expected[at].text == printed.text or self._is_as_good(at, printed)

    def _worth(self, at: int, printed_at: int) -> int:
        """Returns what a pair is worth. Of two equal values, the one among the right words is meant."""
        worth = _ANSWER_WORTH if self.expected[at].is_answer else _WORDING_WORTH
        if (at in self._expected_breaks) == (printed_at in self._printed_breaks):
            worth += 1
        if at + 1 in self._expected_breaks and printed_at + 1 in self._printed_breaks:
            worth += 1
        following = self._expected_keys[at + 1 : at + 4]
        printed_following = self._printed_keys[printed_at + 1 : printed_at + 4]
        return worth + sum(map(operator.eq, following, printed_following))

    def _is_as_good(self, at: int, printed: Token) -> bool:
        """Says whether another way to write a number, or other letter case, is still the same answer."""
        token, how = self.expected[at], self._turn.how
        if token.kind == "number":
            # 20.5 and 20.50 are one value, worded in two ways. 0101 and 101 may not be.
            if token.is_marked and not (how.tolerance or how.relative_tolerance):
                return False
            if _are_far_apart(printed.text, token.text, how):
                return False
            if _leading_zeros(token.text) != _leading_zeros(printed.text):
                return False
            return is_near(printed.text, token.text, how)
        if not token.is_answer:
            return True
        if token.is_marked or token.key in self._turn.given_words:
            return False
        return self._fixed.holds(printed) or self._key.recurs(self.line_of[at])

    def _is_laid_out_alike(self, at: int, pairs: Pairs) -> bool:
        """Says whether an answer has the gaps that it must.

        Gaps are wording, except within computed text and where values alone make a pattern.
        """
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


def _breaks(tokens: Sequence[Token]) -> set[int]:
    """Returns where each line starts, and where the last one ends."""
    starts = (at for at in range(1, len(tokens)) if tokens[at - 1].line != tokens[at].line)
    return {0, *starts, len(tokens)}


def _line_ranges(tokens: Sequence[Token]) -> list[range]:
    return [range(start, end) for start, end in itertools.pairwise(sorted(_breaks(tokens)))]


def _are_far_apart(printed: str, expected: str, how: Compare) -> bool:
    """Says whether two numbers are so unlike that exact arithmetic, which is slow, is not needed."""
    actual, wanted = float(printed), float(expected)
    rounding = 1e-9 * (1 + abs(wanted))
    allowed = how.tolerance + how.relative_tolerance * abs(wanted) + rounding
    return 2 * allowed < abs(actual - wanted) < math.inf


@functools.lru_cache(maxsize=1 << 12)
def _exact_value(number: str) -> Decimal:
    with exact_arithmetic(number) as context:
        return context.create_decimal(number)


@functools.lru_cache(maxsize=1 << 12)
def _leading_zeros(number: str) -> int:
    return len(re.sub(r"^-?(0*)\d.*|.*", r"\1", number))


@functools.lru_cache(maxsize=16)
def _is_aligned(line: Line) -> bool:
    """Says whether a line has no words, and is indented or padded."""
    gaps = [line.tokens[0].before * 2, *(token.after for token in line.tokens[:-1])]
    return not line.words and any("  " in gap for gap in gaps)
