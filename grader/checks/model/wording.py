"""Holds the words of a reply against the spec's, once its values have been read."""

import re
from collections.abc import Mapping, Sequence

from grader.checks.model.blank_values import places_of
from grader.checks.model.grid import GridMessage
from grader.checks.model.message_matcher import EXACT, LISTED, Reply
from grader.checks.model.records import WORDING, DueMessage, Mismatch
from grader.checks.model.rules import ModelRules
from grader.output.compare import normalise, same_text
from grader.spec.tests import Compare


class WordingChecker:
    def __init__(
        self, rules: ModelRules, how: Compare, rivals: Mapping[str, Sequence[str]]
    ) -> None:
        self._rules, self._how, self._rivals = rules, how, rivals

    def expected(self, lines: Sequence[DueMessage], reply: Reply) -> str:
        """Returns the reply as it should be, with the values that these lines show."""
        if self._rules.model.allows_extra_text:
            return self._patched(lines, reply)
        text = ""
        for line in lines:
            if line.match and line.match.how == LISTED:
                text += reply.text[line.match.start : line.match.end]
                text += "" if line.is_prompt else "\n"
            else:
                text += self._rules.text([line])
        return text

    def find(
        self, lines: Sequence[DueMessage], reply: Reply, printed: str, is_whole: bool
    ) -> Mismatch | None:
        """Returns the first mismatch in wording, if there is one.

        Unless the turn `is_whole`, only the messages that were found in it are judged.
        """
        is_exact = is_whole and not self._rules.model.allows_extra_text
        is_final = not (lines and lines[-1].is_prompt)
        if is_exact and same_text(printed, self.expected(lines, reply), self._how, is_final):
            return None
        for line in lines:
            if line.match is None:
                if is_whole:
                    return Mismatch((), WORDING, line.name)
            elif not self._is_worded_rightly(line, reply, is_exact):
                return Mismatch((), WORDING, line.name)
        return Mismatch((), WORDING) if is_exact else None

    def _is_worded_rightly(self, line: DueMessage, reply: Reply, is_exact: bool) -> bool:
        assert line.match is not None
        if line.match.how == LISTED or isinstance(self._rules.messages[line.name], GridMessage):
            return True
        if line.match.is_embedded and self._rivals[line.name]:
            return False  # Such words are no extra text, since they may turn the message round.
        due, start, end = self._rules.text([line]), line.match.start, line.match.end
        if line.is_prompt:
            return normalise(reply.text, self._how).endswith(normalise(due, self._how))
        if self._shows_a_member_for_its_mark(line, reply):
            return True
        if is_exact and line.match.how == EXACT:
            return f"{reply.text}\n".startswith(due, start)
        return same_text(
            reply.text[start : _end_of_marks(reply.text, end)], due.removesuffix("\n"), self._how
        )

    def _shows_a_member_for_its_mark(self, line: DueMessage, reply: Reply) -> bool:
        """Says whether a list runs on over the mark after it, as "4 A" does for "4 ?".

        That is a wrong list, and no second mistake in wording.
        """
        parts = self._rules.messages[line.name].parts
        if not line.match or len(parts) < 2 or parts[-1][1]:
            return False
        blank, mark = str(parts[-2][1]), parts[-1][0]
        due = line.due.get(blank)
        if type(due) is not tuple or not re.fullmatch(r" +[^\w\s]+", mark):
            return False
        printed = reply.text[line.match.start :].partition("\n")[0]
        unmarked = self._rules.text([line]).removesuffix("\n").removesuffix(mark)
        is_too_long = len(line.shown[blank]) > len(places_of(due))
        return is_too_long and same_text(printed, unmarked, self._how)

    def _patched(self, lines: Sequence[DueMessage], reply: Reply) -> str:
        """Returns the program's own text with its messages put right, so that only those stand out."""
        text, missing = list(reply.text), ""
        for line in lines:
            due = self._rules.text([line])
            if line.match is None:
                missing += due
            elif line.match.places:
                for at, cell in zip(line.match.places, line.shown["cells"], strict=True):
                    text[at] = cell
            elif line.match.how != LISTED:
                start = line.match.start
                end = len(text) if line.is_prompt else _end_of_marks(reply.text, line.match.end)
                # The list keeps its length, so that the other matches keep their places.
                text[start:end] = [due.removesuffix("\n"), *[""] * (end - start - 1)]
        kept = "".join(text)
        return kept[: kept.rfind("\n") + 1] + missing if missing else kept


def _end_of_marks(text: str, end: int) -> int:
    """Returns where the sentence marks at `end` stop. They belong to the message before them."""
    marks = re.compile(r"[.!?]*").match(text, end)
    return marks.end() if marks else end
