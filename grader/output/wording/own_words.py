"""Gathers what all of a program's transcripts show about a text that it prints for a message."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.policy import CLAUSE_ENDS, OwnWords, may_be_turned_round
from grader.output.wording.rewording import Rewording
from grader.output.wording.tokens import Token, keys, words
from grader.output.wording.turns import PrintedTurn
from grader.spec.meanings import fingerprint

_MAX_CLAUSES = 12
_NUMBER = "0"
"""The key of every number."""

Keys = tuple[str, ...]


class OwnWordsEvidence:
    def __init__(
        self,
        key: AnswerKey,
        fixed: FixedText,
        outputs: Sequence[PrintedTurn],
        rewordings: Callable[[PrintedTurn], Sequence[Rewording] | None],
    ) -> None:
        """Takes all that a program printed. `rewordings` gives None for a turn that is wrong."""
        self._key, self._fixed, self._outputs, self._rewordings = key, fixed, outputs, rewordings
        self._known: dict[tuple[str, str, str], OwnWords] = {}

    def on(self, output: PrintedTurn, one: Rewording) -> OwnWords:
        """Returns the evidence on one rewording of a turn."""
        key = output.turn.place, fingerprint(one.printed), fingerprint(one.due)
        if key not in self._known:
            self._known[key] = self._gather(output, one)
        return self._known[key]

    def _gather(self, output: PrintedTurn, one: Rewording) -> OwnWords:
        printed = output.turn.read(output.printed)
        rows = [printed[number] for number in one.rows]
        if self._holds_another_message(output, one, rows):
            return OwnWords(True, replaces_message=False, rivals_are_exact=False)
        if not (one.lines and rows):
            return OwnWords(False, replaces_message=False, rivals_are_exact=False)
        text, due, own_rows = fingerprint(one.printed), fingerprint(one.due), {*map(keys, rows)}
        replaces, are_exact, rivals = not self._has_due_words(one), True, set[Keys]()
        beside = {keys(line.tokens) for line in self._key.lines(output.turn)}
        has_like = False
        inputs = set[tuple[str, ...]]()
        for other in (other for other in self._outputs if other.turn.place == output.turn.place):
            lines = self._key.lines(other.turn)
            found = () if other.printed == other.turn.text else self._rewordings(other)
            if ours := [own for own in found or () if fingerprint(own.printed) == text]:
                inputs.add(other.turn.input)
                replaces = replaces and all(fingerprint(own.due) == due for own in ours)
            elif keys(one.lines[0].tokens) in (keys(line.tokens) for line in lines):
                replaces = False
            elif found is not None and own_rows <= {*map(keys, other.turn.read(other.printed))}:
                # It is the program's prompt or menu, and the message is simply missing.
                return OwnWords(True, replaces_message=False, rivals_are_exact=False)
            else:
                # Words that it prints here as well cannot be what stands for the message.
                words_here = words(token for row in other.turn.read(other.printed) for token in row)
                replaces = replaces and not one.telling_words <= words_here
                instead = {keys(line.tokens) for line in lines if _is_message(line)} - beside
                rivals |= instead
                # A message after which the program goes on is no rival of one that ends it.
                if other.turn.asks == output.turn.asks:
                    numbers = keys(one.lines[0].tokens).count(_NUMBER)
                    has_like = has_like or any(line.count(_NUMBER) == numbers for line in instead)
                are_exact = are_exact and found is not None and not found
        return OwnWords(
            False,
            replaces,
            are_exact and has_like and self._are_all_known(one, rivals, len(inputs)),
            may_be_turned_round(one.printed, one.due, map(" ".join, rivals)),
        )

    def _has_due_words(self, one: Rewording) -> bool:
        """Says whether the source has the missing answer, so that the program chose not to print it."""
        answers = [token for token in one.missing if token.is_answer and token.kind == "word"]
        return bool(answers) and all(self._fixed.holds_in_any_case(one.text) for one in answers)

    def _are_all_known(self, one: Rewording, rivals: set[Keys], times: int) -> bool:
        """Says whether the tests can be taken to show the messages that might stand in its stead.

        One of many that is due just once, as a weekday may be, could be wrong for one that they lack.
        So could a letter, as a grade is, or text that the program worked out.
        """
        is_letter = any(
            token.is_answer and len(token.text) == 1 and token.text.isalpha()
            for token in one.missing
        )
        if not (rivals and one.is_fixed_text) or len(one.lines) > 1 or is_letter:
            return False
        return len(rivals) == 1 or times > 1

    def _holds_another_message(
        self, output: PrintedTurn, one: Rewording, rows: Sequence[Sequence[Token]]
    ) -> bool:
        """Says whether some whole clauses of the text are another of the spec's messages."""
        messages = {
            keys(line.tokens) for line in self._key.messages(output.turn.place) if line.answers
        }
        messages -= {keys(line.tokens) for line in one.lines}
        return any(run in messages for row in rows for run in _runs_of_clauses(row))


def _is_message(line: Line) -> bool:
    return bool(line.answers) and not line.is_prompt


def _runs_of_clauses(tokens: Sequence[Token]) -> Iterator[Keys]:
    ends = [at for at, one in enumerate(tokens, 1) if set(one.after) & set(CLAUSE_ENDS)]
    for start, end in itertools.combinations(sorted({0, *ends[:_MAX_CLAUSES], len(tokens)}), 2):
        yield keys(tokens[start:end])
