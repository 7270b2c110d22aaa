"""What a run printed and what was typed, dealt out to its steps."""

import codecs
import itertools
import re
from collections.abc import Iterator

from grader.explain.failed_run import FailedRun
from grader.results.walkthrough import PieceKind
from grader.run.call_marks import MARK
from grader.text import visible

_DRIVERS = re.compile(re.escape(MARK) + rb"(?:start\n|.*)", re.S)
_MAX_PIECE = 600
_MAX_PIECES = 24

Piece = tuple[PieceKind, str]


def wrong_bytes(failed: FailedRun) -> range | None:
    """Returns where the output first differs from what is due. It is empty for missing text."""
    text, found = failed.text, failed.difference
    if text is None or found is None:
        return None
    return range(text.start + found.printed.start, text.start + found.printed.stop)


class Screen:
    """Gives a run's output piece by piece, in order."""

    def __init__(self, failed: FailedRun) -> None:
        game = failed.traced.played
        self._output, self._wrong = b"".join(game.outputs), wrong_bytes(failed) or range(0)
        self._size = len(self._output)
        ends = itertools.accumulate(map(len, game.outputs))
        # A call's first move asks the driver for it, and the driver's answers are not the program's.
        typed = list(zip(ends, game.moves, strict=False))
        self._typed = typed[1:] if game.game.call else typed
        found = _DRIVERS.finditer(self._output) if game.game.call else ()
        self._unseen = [range(*one.span()) for one in found]
        self._at = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def advance(self, printed: int, reads: bool) -> list[Piece]:
        """Returns what is new once so many bytes are printed.

        No runtime records its reads. So a line counts as typed at the first statement that `reads`
        once its prompt is out, and at the latest when its reply begins.
        """
        pieces: list[Piece] = []
        while self._typed and self._typed[0][0] < (printed + 1 if reads else printed):
            offset, line = self._typed.pop(0)
            pieces += [*self._printed(offset), ("typed", f"{line}\n")]
            reads = reads and offset < printed
        return [*pieces, *self._printed(min(printed, self._size))]

    def _printed(self, end: int) -> Iterator[Piece]:
        if end <= self._at:
            return
        edges = (edge for one in (self._wrong, *self._unseen) for edge in (one.start, one.stop))
        for stop in sorted({end, *(edge for edge in edges if self._at < edge < end)}):
            start, self._at = self._at, stop
            if not any(start in one for one in self._unseen):
                text = self._decoder.decode(self._output[start:stop])
                yield "differs" if start in self._wrong else "plain", text


def shortened(pieces: list[Piece]) -> tuple[Piece, ...]:
    """Returns the pieces joined and fit to show, without the middle of a long stretch."""
    gap: Piece = ("gap", "\n… some output is left out …\n")
    kept: list[Piece] = []
    for kind, alike in itertools.groupby((one for one in pieces if one[1]), lambda one: one[0]):
        text = visible("".join(text for _, text in alike).replace("\r\n", "\n"), keep="\n\t")
        if len(text) > _MAX_PIECE:
            kept += [(kind, text[: _MAX_PIECE // 3]), gap, (kind, text[-_MAX_PIECE // 3 :])]
        else:
            kept.append((kind, text))
    if len(kept) > _MAX_PIECES:
        kept[_MAX_PIECES // 3 : -_MAX_PIECES // 3] = [gap]
    return tuple(kept)
