"""Decides whether a turn that is not as expected has other wording, a wrong answer, or a question.

The program is held to the same rule as the spec. Its own label is wording only if it prints it
whatever the input. Any other words of its own are weighed by `policy`, on the evidence of all its games.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.output.wording.answer_key import AnswerKey, Line
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.own_words import OwnWordsEvidence
from grader.output.wording.policy import Decision, decide
from grader.output.wording.replies import ReplyDifferences, ReplyReader
from grader.output.wording.rewording import Rewording, Rewordings
from grader.output.wording.tokens import Token, ends_prompt, keys, words
from grader.output.wording.turns import ExpectedTurn, PrintedTurn
from grader.results.findings import Question

_MAX_WITNESSES = 40


class Judgement(NamedTuple):
    decision: Decision
    questions: tuple[Question, ...] = ()


class _Statement(NamedTuple):
    """What the due lines that one statement of a program could print have in common."""

    label: object
    text: tuple[str, ...]


class WordingJudge:
    def __init__(self, key: AnswerKey, fixed: FixedText, outputs: Iterable[PrintedTurn]) -> None:
        """Prepares to judge one program. `outputs` is all that the program printed, in every game."""
        self._key, self._fixed, self._outputs = key, fixed, list(dict.fromkeys(outputs))
        self._reader = functools.cache(lambda output: ReplyReader(key, fixed, *output))
        self._reply: Callable[[PrintedTurn], ReplyDifferences | None] = functools.cache(
            lambda s: self._reader(s).read()
        )
        self._rewordings = functools.cache(self._find_rewordings)
        self._evidence = OwnWordsEvidence(key, fixed, self._outputs, self._rewordings)
        self._by_shape = functools.cache(self._index_by_shape)
        self._meanings = functools.cache(self._count_meanings)
        self._known = set(self._outputs)
        self.judge = functools.cache(self._judge)

    def _judge(self, output: PrintedTurn) -> Judgement:
        rewordings = self._rewordings(output)
        if rewordings is None or self._stands_for_another(output):
            return Judgement(Decision.WRONG)
        questions = []
        for one in rewordings:
            evidence = self._evidence.on(output, one)
            if (decision := decide(evidence)) is Decision.WRONG:
                return Judgement(decision)
            questions.append(
                Question(
                    one.printed,
                    one.due,
                    replaces_message=evidence.replaces_message,
                    may_show_input=not one.is_fixed_text,
                    is_eliminated=decision is Decision.ELIMINATED,
                )
            )
        if all(one.is_eliminated for one in questions):
            return Judgement(Decision.WORDING, tuple(questions))
        return Judgement(Decision.CANNOT_TELL, tuple(questions))

    def _find_rewordings(self, output: PrintedTurn) -> Sequence[Rewording] | None:
        """Returns the lines whose meaning must be decided; or None if something else is wrong."""
        if self._is_consistent(output) and self._reader(output).changes_only_labels():
            return ()
        finder = Rewordings(self._key, self._fixed, *output)
        if not (changed := finder.find()):
            return None
        messages = [one for one in changed if not one.is_label]
        rest = output._replace(printed=finder.restated(messages))
        if messages and self._is_consistent(rest):
            return [one for one in messages if not one.is_respaced]
        # A label or an extra line that comes only for some inputs may be the answer too.
        changed = [one for one in changed if not _is_before_input(one)]
        in_place = [one for one in changed if one.lines]
        if not changed or self._reply(output._replace(printed=finder.restated(in_place))) is None:
            return None
        rest = output._replace(printed=finder.restated(in_place))
        return in_place if in_place and self._is_consistent(rest) else changed

    def _is_consistent(self, output: PrintedTurn) -> bool:
        """Says whether it has every answer, and drops or adds the same words for any input."""
        if (reply := self._reply(output)) is None:
            return False
        lines = self._key.lines(output.turn)
        dropped = {(_statement(output.turn, line), token) for line, token in reply.dropped}
        statements = dict.fromkeys(_statement(output.turn, line) for line in lines)
        return all(
            self._does_so_for_any_input(output, [statement], ReplyReader.drops, token)
            for statement, token in dropped
        ) and all(
            self._does_so_for_any_input(output, statements, ReplyReader.adds, token)
            for token in set(reply.added)
        )

    def shows_wording(self, output: PrintedTurn) -> bool:
        """Says whether the words around the answers, right or wrong, were seen to be printed."""
        labels = frozenset[str]().union(*(line.label for line in self._key.lines(output.turn)))
        return bool(output.printed.strip()) and labels <= words(self._reader(output).printed)

    def _does_so_for_any_input(
        self,
        output: PrintedTurn,
        statements: Iterable[_Statement],
        does_so: Callable[[ReplyReader, str], bool],
        token: str,
    ) -> bool:
        """Says whether it drops or adds the token each time that one of these lines is due."""
        for group in (group for one in statements for group in self._groups(output, one)):
            does = {one: does_so(self._reader(one), token) for one in (output, *group)}
            inputs = {one.turn.input for one, it_does in does.items() if it_does}
            if len(inputs) > 1 and all(does[one] or self._reply(one) is None for one in does):
                return True
        return False

    def _groups(self, output: PrintedTurn, statement: _Statement) -> Iterator[list[PrintedTurn]]:
        """Yields each group of turns that one statement of the program could have printed."""
        for same in (
            self._by_label.get(statement.label, []),
            self._by_text.get(statement.text, []),
        ):
            yield same[:_MAX_WITNESSES]
            # Two choices of a menu may each print the line for themselves.
            if choice := output.turn.moves[-2:-1]:
                yield [one for one in same if one.turn.moves[-2:-1] == choice][:_MAX_WITNESSES]

    def _stands_for_another(self, output: PrintedTurn) -> bool:
        """Says whether it prints the same for a message that is due at least as often."""
        shape = _shape(self._reader(output).printed)
        if not shape:
            return False
        meanings = self._meanings(output.turn.place, shape).copy()
        ours = meanings.pop(_due_words(output.turn), 0)
        if output not in self._known:
            ours += 1
        return any(times >= ours for times in meanings.values())

    def _count_meanings(self, place: str, shape: tuple[str, ...]) -> Counter[frozenset[str]]:
        """Counts the words that were due wherever it printed this, and nothing else was wrong."""
        alike = self._by_shape(place).get(shape, [])
        return Counter(_due_words(one.turn) for one in alike if self._rewordings(one) is not None)

    @functools.cached_property
    def _by_label(self) -> dict[object, list[PrintedTurn]]:
        return self._index(_label)

    @functools.cached_property
    def _by_text(self) -> dict[object, list[PrintedTurn]]:
        return self._index(lambda _, line: keys(line.tokens))

    def _index_by_shape(self, place: str) -> dict[tuple[str, ...], list[PrintedTurn]]:
        index: dict[tuple[str, ...], list[PrintedTurn]] = {}
        for one in self._outputs:
            if one.turn.place == place:
                printed = (token for line in one.turn.read(one.printed) for token in line)
                index.setdefault(_shape(printed), []).append(one)
        return index

    def _index(
        self, key_of: Callable[[ExpectedTurn, Line], object]
    ) -> dict[object, list[PrintedTurn]]:
        index: dict[object, list[PrintedTurn]] = {}
        for one in self._outputs:
            for key in {key_of(one.turn, line) for line in self._key.lines(one.turn)}:
                index.setdefault(key, []).append(one)
        return index


def _is_before_input(one: Rewording) -> bool:
    return one.is_label and any(
        line.is_prompt or line.is_standing or ends_prompt(line.tokens[-1]) for line in one.lines
    )


def _statement(turn: ExpectedTurn, line: Line) -> _Statement:
    return _Statement(_label(turn, line), keys(line.tokens))


def _label(turn: ExpectedTurn, line: Line) -> object:
    """Returns what a line has in common with others that have its label."""
    if not line.label:
        return turn.place
    return line.label, turn.place if line.is_prompt else None


def _shape(tokens: Iterable[Token]) -> tuple[str, ...]:
    return keys(token for token in tokens if token.kind != "drawing")


def _due_words(turn: ExpectedTurn) -> frozenset[str]:
    return words(token for line in turn.lines for token in line)
