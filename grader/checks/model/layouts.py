"""Remembers how one program draws its boards, to save reading them.

Once a turn has been read as right, its output becomes a template with `%s` for each cell. A later
turn that differs only in its cells is right if it fills that template.
"""

from grader.checks.model.message_matcher import MessageMatcher
from grader.checks.model.records import Outcome, Step


class BoardLayouts:
    def __init__(self) -> None:
        self._templates: dict[object, str] = {}

    def learn(self, due: Step, output: bytes, outcome: Outcome, matcher: MessageMatcher) -> None:
        """Makes a template of an output that was found to be right."""
        key, cells = _key_and_cells(due, outcome)
        if not cells or key in self._templates:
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
            self._templates[key] = "".join(
                "%s" if at in places else one.replace("%", "%%")
                for at, one in enumerate(reply.text)
            )

    def fit(self, due: Step, output: bytes, outcome: Outcome) -> bool:
        """Says whether an output is a known template, filled with the cells that are due."""
        if not self._templates:
            return False
        key, cells = _key_and_cells(due, outcome)
        return key in self._templates and (self._templates[key] % tuple(cells)).encode() == output


def _key_and_cells(due: Step, outcome: Outcome) -> tuple[object, str]:
    """Splits a right turn with one board into that board's cells, and a key for all the rest."""
    boards = [line.due["cells"] for line in due.lines if "cells" in line.due]
    if due.output is None or due.mismatches or len(boards) != 1 or not isinstance(boards[0], str):
        return None, ""
    others = tuple(line.name if "cells" in line.due else line.text for line in due.lines)
    return (others, outcome, due.next is None), boards[0]
