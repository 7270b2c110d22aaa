"""The notation for scripted games: the terminal's text, with each typed line as `<<text>>`."""

import re
from dataclasses import dataclass

PATTERN = re.compile(r"\{\{(.+?)\}\}(?!\})")
_TYPED = re.compile(r"<<((?:(?!<<).)*)>>[ \t]*(?:\n|\Z)")


@dataclass(frozen=True)
class Script:
    """`outputs[0]` is printed before the first move, and `outputs[n]` after move n."""

    moves: tuple[str, ...]
    outputs: tuple[str, ...]


def parse_script(transcript: str) -> Script:
    # Handouts indent with no-break spaces, and mean ordinary ones.
    pieces = _TYPED.split(transcript.replace("\xa0", " "))
    return Script(tuple(pieces[1::2]), tuple(pieces[::2]))


def write_script(script: Script) -> str:
    turns = zip(script.outputs, script.moves, strict=False)
    return "".join(f"{printed}<<{typed}>>\n" for printed, typed in turns) + script.outputs[-1]
