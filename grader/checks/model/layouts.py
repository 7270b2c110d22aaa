"""How one program draws its boards. Once a turn has been read as right, others that differ from it
only in their cells need no reading."""

from grader.checks.model.message_matcher import MessageMatcher
from grader.checks.model.rules import Step
from grader.checks.model.screen import Outcome


class Layouts:
    def __init__(self) -> None:
        self._known: dict[object, str] = {}

    def learn(self, due: Step, output: bytes, outcome: Outcome, matcher: MessageMatcher) -> None:
        key, cells = _parts(due, outcome)
        if not cells or key in self._known:
            return
        reply = matcher.read(output)
        # With a key beside the board, which of the two is the board depends on the cells.
        boards = [one for one in reply.matches if one.places]
        if (
            len(boards) == 1
            and boards[0].values == {"cells": cells}
            and reply.text.encode() == output
        ):
            places = boards[0].places
            self._known[key] = "".join(
                "%s" if at in places else one.replace("%", "%%")
                for at, one in enumerate(reply.text)
            )

    def fit(self, due: Step, output: bytes, outcome: Outcome) -> bool:
        if not self._known:
            return False
        key, cells = _parts(due, outcome)
        return key in self._known and (self._known[key] % tuple(cells)).encode() == output


def _parts(due: Step, outcome: Outcome) -> tuple[object, str]:
    """All of a right turn but its one board's cells, and those."""
    boards = [line.due["cells"] for line in due.lines if "cells" in line.due]
    if due.output is None or due.mismatches or len(boards) != 1 or not isinstance(boards[0], str):
        return None, ""
    others = tuple(line.name if "cells" in line.due else line.text for line in due.lines)
    return (others, outcome, due.next is None), boards[0]
