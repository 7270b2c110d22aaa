"""Holds the words of a reply against the spec's, once its values have been read."""

import re
from collections.abc import Mapping, Sequence

from grader.checks.model.grid import GridMessage
from grader.checks.model.message_matcher import EXACT, LISTED, Reply
from grader.checks.model.rules import ModelRules
from grader.checks.model.screen import DueMessage, Mismatch
from grader.output.compare import normalise, same_text
from grader.spec.tests import Compare

WORDING = "wording"
"""The kind of a slip in wording. It has no suspects: the spec says which item it costs."""


class WordingChecker:
    def __init__(
        self, rules: ModelRules, how: Compare, rivals: Mapping[str, Sequence[str]]
    ) -> None:
        self._rules, self._how, self._rivals = rules, how, rivals

    def expected(self, lines: Sequence[DueMessage], reply: Reply) -> str:
        """The reply as it should be, with these values."""
        if self._rules.model.allows_extra_text:
            return self._mended(lines, reply)
        return "".join(
            reply.text[one.match.start : one.match.end] + "\n" * (not one.is_prompt)
            if one.match and one.match.how == LISTED
            else self._rules.text([one])
            for one in lines
        )

    def find(
        self, lines: Sequence[DueMessage], reply: Reply, printed: str, is_whole: bool
    ) -> Mismatch | None:
        """Where the shape of a turn is wrong, only the messages that were found are judged."""
        is_exact = is_whole and not self._rules.model.allows_extra_text
        if is_exact and same_text(
            printed, self.expected(lines, reply), self._how, not lines or not lines[-1].is_prompt
        ):
            return None
        for line in lines:
            if not (self._is_worded_rightly(line, reply, is_exact) if line.match else not is_whole):
                return Mismatch((), WORDING, line.name)
        return Mismatch((), WORDING) if is_exact else None

    def _is_worded_rightly(self, line: DueMessage, reply: Reply, is_exact: bool) -> bool:
        assert line.match is not None
        if line.match.how == LISTED or isinstance(self._rules.messages[line.name], GridMessage):
            return True
        if line.match.is_embedded and self._rivals[line.name]:
            return False  # Such words are no extra text, since they may turn the message round.
        due, (start, end) = self._rules.text([line]), line.match[:2]
        if line.is_prompt:
            return normalise(reply.text, self._how).endswith(normalise(due, self._how))
        if is_exact and line.match.how == EXACT:
            return f"{reply.text}\n".startswith(due, start)
        return same_text(
            reply.text[start : _end_of_marks(reply.text, end)], due.removesuffix("\n"), self._how
        )

    def _mended(self, lines: Sequence[DueMessage], reply: Reply) -> str:
        """The program's own text and layout are kept, so that only the mistake stands out."""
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
                text[start:end] = [due.removesuffix("\n"), *[""] * (end - start - 1)]
        kept = "".join(text)
        return kept[: kept.rfind("\n") + 1] + missing if missing else kept


def _end_of_marks(text: str, end: int) -> int:
    """One more full stop is no extra text, but a slip in the message before it."""
    marks = re.compile(r"[.!?]*").match(text, end)
    return marks.end() if marks else end
