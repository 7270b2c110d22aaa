"""What a program's runtime tells the grader through the terminal.

A notice travels with the output, so all that was printed before it has arrived when it does.
"""

import re

STARTED, WAITS, REPEATS = b"s", b"w", b"r"
_NOTICE = re.compile(rb"\0\x1b_g([swr])\0")
_LENGTH = 6


def take_notices(output: bytearray, new_from: int) -> list[tuple[bytes, int]]:
    """Removes the notices from the output. Returns each, with the length of the output before it."""
    taken, at = [], max(new_from - _LENGTH, 0)
    while found := _NOTICE.search(output, at):
        taken.append((bytes(found[1]), at := found.start()))
        del output[at : at + _LENGTH]
    return taken
