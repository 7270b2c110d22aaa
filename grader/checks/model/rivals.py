"""Which of a model's messages could be taken for each other, once they are put in other words."""

import re
from collections.abc import Mapping

from grader.checks.model.analysis import ModelAnalysis
from grader.checks.model.grid import GridMessage
from grader.checks.model.message import Message
from grader.output.wording.policy import CLAUSE_ENDS


def find_rivals(messages: Mapping[str, Message], analysis: ModelAnalysis) -> dict[str, list[str]]:
    """Returns, for each message, those that are due in its stead and whose values do not part them."""
    spoken = [
        one
        for name, one in messages.items()
        if name in analysis.replies and name not in analysis.prompts
        if one.words and not isinstance(one, GridMessage)
    ]
    rivals: dict[str, list[str]] = {name: [] for name in messages}
    for one in spoken:
        for other in spoken:
            if other.name in analysis.due_with[one.name]:
                continue
            has_label = _is_label(one) or _is_label(other)
            if not has_label or one.formats.keys() == other.formats.keys():
                rivals[one.name].append(other.name)
    return rivals


def _is_label(message: Message) -> bool:
    """Says whether all its words lead up to values, as in "Total: {total}"."""
    template = "".join(text + ("\0" if blank else "") for text, blank in message.parts)
    clauses = re.split(f"[{CLAUSE_ENDS}]", template)
    return not any(re.search(r"[^\W\d_]", clause.rpartition("\0")[2]) for clause in clauses)
