"""Tells changes to a prompt or a label, which are wording, from changes that could be the answer."""

from collections.abc import Sequence

from grader.output.wording.alignment import Pairs
from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.policy import CLAUSE_ENDS
from grader.output.wording.tokens import Token, ends_prompt
from grader.output.wording.turns import ExpectedTurn

_CLAUSE_ENDS = frozenset(CLAUSE_ENDS)


class Labels:
    """Holds some due lines against the tokens that were printed for them."""

    def __init__(
        self,
        key: AnswerKey,
        fixed: FixedText,
        turn: ExpectedTurn,
        lines: Sequence[Line],
        printed: Sequence[Token],
        pairs: Pairs,
    ) -> None:
        self._key, self._fixed, self._turn = key, fixed, turn
        self._printed, self._pairs = printed, pairs
        self._due = [token for line in lines for token in line.tokens]
        self._line_of = [line for line in lines for _ in line.tokens]
        self._source = {column: row for row, column in pairs.items()}

    def are_all_that_changed(self) -> bool:
        """Says whether each word that was dropped or added is in a prompt, a label or extra text."""
        dropped = [at for at in _words_in(self._due) if at not in self._pairs]
        added = [at for at in _words_in(self._printed) if at not in self._source]
        changed_lines = {self._line_of[at] for at in dropped}
        return all(map(self._may_drop, dropped)) and all(
            self._may_add(at, changed_lines) for at in added
        )

    def _may_drop(self, at: int) -> bool:
        line = self._line_of[at]
        if self._due[at].is_answer:
            return False
        if line.is_marked or self._is_before_input(at):
            return True
        if self._key.has_rival_label(self._turn.place, line):
            return False
        rest = _rest_of_clause(self._due, at)
        if any(map(self._is_computed, rest)):
            return True
        is_heading = _ends_label(self._due[rest[-1]]) and _ends_line(self._due, rest[-1])
        return is_heading or self._is_named_value(self._due, rest, {one: one for one in rest})

    def _may_add(self, at: int, changed_lines: set[Line]) -> bool:
        before, rest = _start_of_clause(self._printed, at), _rest_of_clause(self._printed, at)
        due_before = [self._source[one] for one in before if one in self._source]
        due_after = [self._source[one] for one in rest if one in self._source]
        if all(map(self._is_before_input, (*due_before, *due_after))):
            return True  # Extra text in a clause of its own, or part of a prompt.
        if any(map(self._is_computed, due_after)):
            return True
        if self._is_named_value(self._printed, rest, self._source):
            return True
        if due_after:
            return self._is_before_input(due_after[0])
        # A unit after a line that is whole, and ends in its value.
        last = due_before[-1]
        line = self._line_of[last]
        is_whole = line not in changed_lines and _ends_line(self._due, last)
        if self._due[last].kind != "number" and self._printed[at].kind != "word":
            return False  # One more letter may be a second grade.
        return self._is_computed(last) and (is_whole or line.is_marked)

    def _is_named_value(self, tokens: Sequence[Token], rest: range, due_at: Pairs) -> bool:
        """Says whether the clause goes on with a colon and then a word of the answer: `Day: Monday`."""
        for at in rest[:-1]:
            if _ends_label(tokens[at]) and at + 1 in due_at:
                value = due_at[at + 1]
                token = self._due[value]
                return token.is_answer and not self._key.is_echo(
                    self._turn, self._line_of[value], token
                )
        return False

    def _is_computed(self, at: int) -> bool:
        token, line = self._due[at], self._line_of[at]
        if not token.is_answer or at not in self._pairs:
            return False
        printed = self._printed[self._pairs[at]]
        is_given = printed.text.casefold() in self._turn.given_words
        if token.kind == "word" and self._fixed.holds(printed) and not is_given:
            return False  # It is one of the program's messages, which "not" would turn round.
        return token.is_marked or not self._key.is_echo(self._turn, line, token)

    def _is_before_input(self, at: int) -> bool:
        """Says whether a due token is in a prompt, a menu, or what comes before the first of them."""
        line, turn = self._line_of[at], self._turn
        if line.is_prompt or line.is_standing or (turn.asks and not turn.moves):
            return True
        if turn.moves:
            return False
        # Piped input leaves the prompts in the output, ahead of the first answer.
        token = self._due[at]
        if token.is_answer:
            return False
        for other in self._due[at : at + len(line.tokens)]:
            if other.line != token.line:
                break
            if ends_prompt(other):
                return True
            if other.is_answer and other.kind != "number":
                return False
        return token.line in self._key.lines_before_prompts(turn)


def _words_in(tokens: Sequence[Token]) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.kind == "word" or token.text.isalpha()]


def _ends_line(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 == len(tokens) or tokens[at + 1].line != tokens[at].line


def _ends_clause(tokens: Sequence[Token], at: int) -> bool:
    return _ends_line(tokens, at) or not _CLAUSE_ENDS.isdisjoint(tokens[at].after)


def _ends_label(token: Token) -> bool:
    return ":" in token.after or token.text in ("=", ">")


def _rest_of_clause(tokens: Sequence[Token], at: int) -> range:
    end = at
    while not _ends_clause(tokens, end):
        end += 1
    return range(at, end + 1)


def _start_of_clause(tokens: Sequence[Token], at: int) -> range:
    start = at
    while start and not _ends_clause(tokens, start - 1):
        start -= 1
    return range(start, at)
