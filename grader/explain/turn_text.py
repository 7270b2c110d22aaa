"""The text of a wrong turn, as printed and as due."""

import re
from typing import NamedTuple

from grader.explain.probed import WrongTurn
from grader.output.differences import Difference
from grader.run.call_marks import MARK
from grader.run.transcript import Transcript

# Python takes these for spaces, but a program prints them as wrong letters.
_CONTROLS = dict.fromkeys([0x0B, 0x0C, 0x1C, 0x1D, 0x1E, 0x1F], "?")

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
"""A number as a program prints it."""


class TurnText(NamedTuple):
    """One turn's text, with a character for each byte, and where it starts in all the output."""

    printed: str
    due: str
    start: int

    def differing(self, found: Difference) -> tuple[str, str]:
        """Returns the text of a difference: what was due, and what was printed in its place."""
        due, printed = found
        own = self.printed[printed.start : printed.stop].translate(_CONTROLS)
        return self.due[due.start : due.stop], own


def turn_text(played: Transcript, wrong: WrongTurn) -> TurnText | None:
    if wrong.expected is None or wrong.turn >= len(played.outputs):
        return None
    start, output = sum(map(len, played.outputs[: wrong.turn])), played.outputs[wrong.turn]
    if played.game.call:
        before, mark, _ = output.partition(MARK + b"start\n")
        skipped = len(before + mark) if mark else 0
        start, output = start + skipped, output[skipped:].partition(MARK)[0]
    return TurnText(output.decode("latin-1"), wrong.expected.encode().decode("latin-1"), start)
