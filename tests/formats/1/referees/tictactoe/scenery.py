"""Tells what a program prints on every turn, such as a frame or a key, from its board."""

import functools
import operator
import re
from collections import Counter
from collections.abc import Sequence

from grader.referee import Transcript, decode, plain_text

from .screen import WORD, find_board

_GLUED_ROW = re.compile(r"(?m)^(?:[^\w\n]{0,20}[1-9XO]){3}(?=[^\W\dXO_]{2})")
_CURSOR_MOVE = re.compile(r"\x1b\[(\d+);\d+[Hf]")
_LIKE_A_MARK = re.compile(rf"({WORD.pattern})|[XOxo]")


class Scenery:
    def __init__(self, games: Sequence[Transcript]) -> None:
        # First moves fall in every row, so no row of a working board is in all of these.
        firsts = [Counter(_laid_out(g.outputs[1]).split("\n")) for g in games if g.moves]
        self._fixed = functools.reduce(operator.and_, firsts) if firsts else Counter[str]()
        plain = {
            line: _LIKE_A_MARK.sub(lambda found: found[1] or "+", line) for line in self._fixed
        }
        self._frames = {
            old: new for old, new in plain.items() if new.count("+") - old.count("+") > 1
        }
        self.read = functools.cache(self._read)

    def _read(self, output: bytes) -> str:
        """The text on the screen, with each x and o of a frame turned into a +."""
        text = _laid_out(output)
        lines = text.split("\n")
        plain = "\n".join(self._frames.get(line, line) for line in lines)
        # A row can look just like a frame, such as the heading "X O X".
        hides_a_row = any(lines.count(frame) > self._fixed[frame] for frame in self._frames)
        return text if hides_a_row and not find_board(plain) else plain

    def without_key(self, text: str) -> str:
        lines = text.split("\n")
        return "\n".join(s for s in lines if not (s in self._fixed and re.search("[1-9]", s)))


@functools.lru_cache(maxsize=4096)
def _laid_out(output: bytes) -> str:
    """A line break for each move of the cursor to another row, and after a board that lacks one."""
    pieces = _CURSOR_MOVE.split(decode(output))
    text, rows = pieces[0], ["", *pieces[1::2]]
    for above, row, piece in zip(rows, rows[1:], pieces[2::2], strict=False):
        text += (" " if row == above else "\n") + piece
    return _GLUED_ROW.sub("\\g<0>\n", plain_text(text.encode()))
