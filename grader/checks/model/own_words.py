"""Gathers the evidence on each text that a program prints for one of a model's messages.

Only a message with rivals matters here, such as "Too low" beside "Too high": in other words, it
may mean its rival. `output/wording/policy.py` decides from the evidence.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.message_matcher import LEARNT, Reply
from grader.checks.model.records import DueMessage
from grader.checks.model.review import Review
from grader.checks.model.turns import TurnReader
from grader.output.wording.policy import Decision, OwnWords, decide, may_be_turned_round
from grader.results.findings import Question
from grader.spec.meanings import VALUE, fingerprint

_MISPLACED = ("missing", "left out", "out of turn", "undue")


class Reworded(NamedTuple):
    """A message in the program's own words."""

    turn: int
    line: DueMessage
    question: Question | None
    """None if it is a wrong answer."""


class OwnMessages:
    def __init__(self, reader: TurnReader, reviews: Sequence[Review]) -> None:
        self._reader, self._rivals = reader, reader.rivals
        if not any(self._rivals.values()):
            reviews = ()
        wrong = [one for one in reviews if one.mismatches]
        self._exact = {name for one in reviews if not one.mismatches for name, _ in one.seen}
        right_turns = (turn for one in wrong for turn in one.turns[1:] if not turn.step.mismatches)
        self._exact |= {name for turn in right_turns for name, _ in turn.step.seen}
        self._misplaced = {
            mismatch.message
            for one in wrong
            for _, mismatch in one.mismatches
            if mismatch.kind in _MISPLACED
        }
        self._due_beside: dict[str, set[str]] = {}
        """For each unknown piece of text, the messages that are due whenever it is printed."""
        turns = [turn for review in wrong for turn in self._turns_of(review)]
        for _, lines, reply in turns:
            names = {line.name for line in lines}
            for piece in map(fingerprint, reply.pieces):
                self._due_beside[piece] = self._due_beside.get(piece, names) & names
        self._texts: dict[str, Counter[str]] = defaultdict(Counter)
        """For each message, how often each of the program's own texts stands for it."""
        for _, lines, reply in turns:
            for line in lines:
                if self._is_own(line):
                    self._texts[line.name][fingerprint(self._text_of(line, reply))] += 1
                elif line.match:
                    self._exact.add(line.name)

    def in_game(self, review: Review) -> Iterator[Reworded]:
        """Yields each line of a game whose words are wrong, or are for the instructor to decide."""
        if not self._texts:
            return
        for at, lines, reply in self._turns_of(review):
            for line in filter(self._is_own, lines):
                text = self._text_of(line, reply)
                decision = decide(self._evidence(line.name, text))
                if decision is Decision.WRONG:
                    yield Reworded(at, line, None)
                    continue
                question = Question(
                    text,
                    self._reader.rules.messages[line.name].title,
                    replaces_message=True,
                    is_eliminated=decision is Decision.ELIMINATED,
                )
                yield Reworded(at, line, question)

    def _evidence(self, name: str, printed: str) -> OwnWords:
        """Returns what all the games show about one text for one message."""
        messages, text = self._reader.rules.messages, fingerprint(printed)
        rivals, ends = self._rivals[name], self._reader.analysis.endings
        times = self._texts.get(name, Counter())[text]
        # A program that says the same for two messages has the rarer one wrong.
        is_another = any(self._texts.get(one, Counter())[text] >= max(times, 1) for one in rivals)
        is_only_text = name not in self._exact and len(self._texts.get(name, ())) == 1
        # Whether the game goes on tells a message from some rivals, if those keep their words.
        nearest = [one for one in rivals if (one in ends) == (name in ends)]
        are_exact = not any(one in self._texts for one in rivals) and all(
            one in self._exact and one not in self._misplaced for one in nearest
        )
        titles = [messages[one].title for one in nearest]
        is_turned = bool(nearest) and may_be_turned_round(printed, messages[name].title, titles)
        return OwnWords(is_another, is_only_text or not nearest, are_exact, is_turned)

    def _turns_of(self, review: Review) -> Iterator[tuple[int, Sequence[DueMessage], Reply]]:
        """Yields the turns after the opening that are not just as they are due."""
        for at in dict.fromkeys(at for at, _ in review.mismatches if at):
            reply = self._reader.matcher.read(review.game.outputs[at])
            yield at, review.turns[at].step.lines, reply

    def _is_own(self, line: DueMessage) -> bool:
        """Says whether a message that has rivals was printed in the program's own words."""
        if line.match is None or not self._rivals[line.name]:
            return False
        return line.match.how == LEARNT or line.match.is_embedded

    def _text_of(self, line: DueMessage, reply: Reply) -> str:
        """Returns the printed lines that go with a message, with a mark in place of each value."""
        assert line.match is not None
        start = reply.text.rfind("\n", 0, line.match.start) + 1
        end = line.match.end + len(reply.text[line.match.end :].partition("\n")[0])
        own = reply.text[start:end].split("\n")
        # Any line that comes only with this message may be the one that carries its meaning.
        for piece in reply.pieces:
            names = self._due_beside.get(fingerprint(piece), set())
            is_unmatched = all(one.start != reply.text.find(piece) for one in reply.matches)
            if line.name in names and is_unmatched and re.search(r"[^\W\d_]", piece):
                own.append(piece)
        # A message that comes several times in a turn is still one question.
        rows = dict.fromkeys(row.strip() for row in reply.text.split("\n"))
        text = " / ".join(row for row in rows if any(one.strip() in row for one in own if one))
        for value in line.match.values.values():
            members = value if type(value) is tuple else (value,)
            if pattern := r"\W*(?:and )?".join(re.escape(str(one)) for one in members):
                text = re.sub(rf"(?<!\w){pattern}(?!\w)", VALUE, text)
        return re.sub(r"\d+", VALUE, text)
