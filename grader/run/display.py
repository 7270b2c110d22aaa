"""Output as a terminal would show it, for programs that place their text with cursor codes."""

import functools
import re

from grader.text import COLOUR_CODES, decode

_MOVES_CURSOR = re.compile(r"\x1b\[[0-9;]*[A-HdfG`]")
# A reader saw each page before it was cleared, so they are all kept.
_CLEARS = re.compile(r"\x1b\[[23]J|\x1b\[H\x1b\[J|\x1bc")
_COLUMNS, _LINES = 200, 120


@functools.lru_cache(maxsize=1 << 13)
def screen_text(output: bytes) -> str:
    """The text on the screen, with no codes left in it."""
    pages = _CLEARS.split(decode(output))
    shown = [_emulated(one) if _MOVES_CURSOR.search(one) else one for one in pages]
    ended = (one if one[-1:] in ("", "\n") else f"{one}\n" for one in shown[:-1])
    return COLOUR_CODES.sub("", "".join([*ended, shown[-1]])).replace("\r", "")


def _emulated(page: str) -> str:
    import pyte

    screen = pyte.Screen(_COLUMNS, _LINES)
    screen.set_mode(pyte.modes.LNM)
    pyte.Stream(screen).feed(page)
    rows = {
        y: "".join(row[x].data for x in range(max(row) + 1))
        for y, row in screen.buffer.items()
        if row
    }
    lines = (
        rows.get(y, "") for y in range(min(rows, default=0), max([*rows, screen.cursor.y]) + 1)
    )
    return "\n".join(lines)
