"""The notation for scripted games: the terminal's text, with each typed line as `<<text>>`."""

import re
from collections.abc import Sequence

from msgspec import Struct

PATTERN = re.compile(r"\{\{(.+?)\}\}(?!\})")
# Letters, so that they outlast whatever a comparison forgives.
OPEN, CLOSE = "\N{LINEAR B SYLLABLE B038 E}", "\N{LINEAR B SYLLABLE B028 I}"
_TYPED = re.compile(r"<<((?:(?!<<).)*)>>[ \t]*(?:\n|\Z)")


class Script(Struct, frozen=True):
    """A game's moves and outputs.

    `outputs[0]` is printed before the first move, and `outputs[n]` after move n.
    """

    moves: tuple[str, ...]
    outputs: tuple[str, ...]


def parse_script(transcript: str) -> Script:
    # Handouts indent with no-break spaces, and mean ordinary ones.
    pieces = _TYPED.split(transcript.replace("\xa0", " "))
    return Script(tuple(pieces[1::2]), tuple(pieces[::2]))


def write_script(script: Script) -> str:
    turns = zip(script.outputs, script.moves, strict=False)
    return "".join(f"{printed}<<{typed}>>\n" for printed, typed in turns) + script.outputs[-1]


def mark_answers(text: str, marks: Sequence[str]) -> str:
    """Replaces the spec's own marks by `OPEN` and `CLOSE`.

    Raises ValueError if they do not pair.
    """
    if not marks:
        return text
    opening, closing = map(re.escape, marks)
    # In `[[[1, 2]]]`, the answer is `[1, 2]`.
    pair = (
        f"{opening}(.*?){closing}(?!{re.escape(marks[1][-1]) if marks[0] != marks[1] else '(?!)'})"
    )
    marked = re.sub(pair, rf"{OPEN}\1{CLOSE}", text, flags=re.S)
    outside = re.sub(f"{OPEN}.*?{CLOSE}", "", marked, flags=re.S)
    if marks[0] in outside or marks[1] in outside:
        raise ValueError(f'each "{marks[0]}" needs its "{marks[1]}"')
    return marked


def unmarked(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")
