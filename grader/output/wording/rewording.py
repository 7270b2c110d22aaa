"""Finds the lines of one turn that a program put in its own words, with every value right.

Each due line is paired with the printed line that is most like it and holds its values. A pair
whose words differ is a rewording. If the turn is right once each of those is put back in the spec's
words, then their meaning is all that is left to decide.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.output.wording.alignment import Pairs, align
from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.labels import Labels
from grader.output.wording.line_pair import LinePair
from grader.output.wording.tokens import Token, written
from grader.output.wording.turns import ExpectedTurn
from grader.spec.meanings import NOTHING, VALUE, left_out

_MAX_SHIFT = 3
_MAX_JOINED = 4
_SAME_WORDS_WORTH, _ANSWER_WORTH, _TOKEN_WORTH = 100_000, 1000, 10


class Rewording(NamedTuple):
    """Printed lines in place of due ones. Either side may have no line."""

    lines: tuple[Line, ...]
    rows: tuple[int, ...]
    """The numbers of the printed lines."""
    printed: str
    due: str
    """Both texts have a mark in place of each value."""
    missing: tuple[Token, ...] = ()
    """The due tokens that were not printed."""
    is_label: bool = False
    is_fixed_text: bool = True
    telling_words: frozenset[str] = frozenset()
    is_respaced: bool = False


class Rewordings:
    def __init__(self, key: AnswerKey, fixed: FixedText, turn: ExpectedTurn, printed: str) -> None:
        self._key, self._fixed, self._turn = key, fixed, turn
        self._due = key.lines(turn)
        self._all_rows = turn.read(printed)
        if not turn.asks:
            self._all_rows.append([])
        self._rows = [row for row in self._all_rows if row]
        self._pair = functools.cache(
            lambda at, row: LinePair(key, fixed, turn, self._due[at], self._rows[row])
        )

    def find(self) -> list[Rewording] | None:
        """Returns each change of words; or None if a value is wrong, or an answer is missing."""
        if any(line.answers and at not in self._paired for at, line in enumerate(self._due)):
            return self._joined()
        found, unused = [], set(range(len(self._rows))) - set(self._paired.values())
        for at, line in enumerate(self._due):
            if at not in self._paired:
                if line.words:
                    found.append(self._left_out(line))
            elif self._pair(at, self._paired[at]).is_reworded:
                found.append(self._reworded(at, unused))
        return [*found, *self._extra_lines(unused)]

    def restated(self, rewordings: Sequence[Rewording]) -> str:
        """Returns the printed text with these put back in the spec's words."""
        texts = [written(row) if row else "" for row in self._all_rows]
        for one in (one for one in rewordings if one.rows):
            for number in one.rows:
                texts[number] = ""
            texts[one.rows[0]] = "\n".join(written(line.tokens) for line in one.lines)
            if one.rows[0] == len(texts) - 1 and one.lines and not one.lines[-1].is_prompt:
                texts[-1] += "\n"
        for one in (one for one in reversed(rewordings) if not one.rows):
            number = self._place_for(one.lines[0])
            texts[number] = f"{written(one.lines[0].tokens)}\n{texts[number]}"
        return "\n".join(texts)

    @functools.cached_property
    def _paired(self) -> Pairs:
        """For each due line that was printed in some words, the index of that printed line."""
        surplus = len(self._rows) - len(self._due)
        lowest, highest = min(surplus, 0) - _MAX_SHIFT, max(surplus, 0) + _MAX_SHIFT

        def worths_of(at: int) -> dict[int, int]:
            near = range(max(at + lowest, 0), min(at + highest + 1, len(self._rows)))
            return {row: self._worth(at, row) for row in near}

        paired = align(len(self._due), len(self._rows), worths_of)
        if paired is None:  # Too long to align, so the lines are counted from the end.
            paired = {at: at + surplus for at in range(len(self._due)) if at + surplus >= 0}
            paired = {at: row for at, row in paired.items() if self._worth(at, row)}
        return paired

    def _worth(self, at: int, row: int) -> int:
        line, is_last = self._due[at], row == len(self._rows) - 1
        if (line.is_prompt and not is_last) or not (pair := self._pair(at, row)).fits:
            return 0
        if not pair.is_reworded:
            return _SAME_WORDS_WORTH
        # An answer may take the prompt's line: "Too small, so try again: ".
        is_prompt = self._turn.asks and is_last
        worth = _TOKEN_WORTH * pair.shared + (1 if is_prompt else 2)
        return worth + _ANSWER_WORTH if line.answers else worth

    def _reworded(self, at: int, unused: set[int]) -> Rewording:
        """Returns how a due line was reworded. The unused lines that it takes leave `unused`."""
        row = self._paired[at]
        pair, rows = self._pair(at, row), [row]
        # Any of the lines around it may be the one that carries the meaning.
        if any(one.is_answer for one in pair.missing) and not pair.line.is_prompt:
            while rows[0] - 1 in unused and self._is_own_text(rows[0] - 1):
                rows.insert(0, rows[0] - 1)
            while rows[-1] + 1 in unused and self._is_own_text(rows[-1] + 1):
                rows.append(rows[-1] + 1)
            unused.difference_update(rows)
        texts = (pair.printed_text() if one == row else self._own_text(one) for one in rows)
        return Rewording(
            (pair.line,),
            tuple(self._rows[one][0].line for one in rows),
            " / ".join(texts),
            pair.due_text(),
            pair.missing,
            pair.is_label,
            pair.is_fixed_text,
            pair.telling_words,
            pair.is_respaced,
        )

    def _joined(self) -> list[Rewording] | None:
        """Returns the few lines that differ as one rewording, if they hold all the values due."""
        same = {at: row for at, row in self._paired.items() if not self._pair(at, row).is_reworded}
        lines = [one for at, one in enumerate(self._due) if at not in same and not one.is_prompt]
        same_rows = set(same.values())
        rows = [one for row, one in enumerate(self._rows) if row not in same_rows]
        if self._turn.asks and rows[1:] and rows[-1] is self._rows[-1]:
            rows.pop()  # The program's own prompt.
        are_few = 0 < len(rows) <= _MAX_JOINED and 0 < len(lines) <= _MAX_JOINED
        if len(lines) == len(rows) or not are_few:
            return None
        due = Line(_in_one_line([line.tokens for line in lines]), is_prompt=False)
        pair = LinePair(self._key, self._fixed, self._turn, due, _in_one_line(rows))
        if not (pair.fits and pair.has_own_words):
            return None
        numbers = tuple(row[0].line for row in rows)
        printed, is_fixed = pair.printed_text(), pair.is_fixed_text
        return [
            Rewording(
                tuple(lines), numbers, printed, pair.due_text(), pair.missing, False, is_fixed
            )
        ]

    def _left_out(self, line: Line) -> Rewording:
        labels = Labels(self._key, self._fixed, self._turn, [line], [], {})
        due = _masked(line.tokens)
        return Rewording(
            (line,), (), left_out(due), due, line.tokens, labels.are_all_that_changed()
        )

    def _extra_lines(self, unused: set[int]) -> Iterator[Rewording]:
        for row in sorted(filter(self._is_own_text, unused)):
            tokens = self._rows[row]
            yield Rewording((), (tokens[0].line,), self._own_text(row), NOTHING, is_label=True)

    def _own_text(self, row: int) -> str:
        """Returns a printed line with a mark in place of all that the program worked out."""
        tokens = self._rows[row]
        return _masked([t if self._fixed.holds(t) else t._replace(text=VALUE) for t in tokens])

    def _is_own_text(self, row: int) -> bool:
        words = [one for one in self._rows[row] if one.kind == "word"]
        is_prompt = self._turn.asks and row == len(self._rows) - 1
        return any(map(self._fixed.holds, words)) and not is_prompt

    def _place_for(self, line: Line) -> int:
        """Returns the number of the printed line before which a missing one belongs."""
        missing_at = self._due.index(line)
        later = [row for at, row in self._paired.items() if at > missing_at]
        return self._rows[min(later)][0].line if later else len(self._all_rows) - 1


def _masked(tokens: Sequence[Token]) -> str:
    texts = ((VALUE if one.kind == "number" else one.text) + one.after for one in tokens)
    return "".join(texts).strip()


def _in_one_line(lines: Sequence[Sequence[Token]]) -> tuple[Token, ...]:
    tokens: list[Token] = []
    for *first, last in lines:
        tokens += [*first, last._replace(after=f"{last.after} ")]
    return tuple(token._replace(line=0) for token in tokens)
