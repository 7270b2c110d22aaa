"""Cuts a transcript down to what a report shows of it."""

import shlex
from collections.abc import Mapping

from grader.results.findings import Example, Turn
from grader.run.transcript import Game, Transcript
from grader.text import decode, shorten

_TURNS_SHOWN_AT_EACH_END = 6
_MAX_TURN_CHARACTERS = 4000


def make_example(
    game: Transcript, expected: Mapping[int, str], ending: str, caption: str
) -> Example:
    turns, skipped, last = [], 0, len(game.outputs) - 1
    for index, output in enumerate(game.outputs):
        if min(index, last - index) > _TURNS_SHOWN_AT_EACH_END and index not in expected:
            skipped += 1
            continue
        printed, wanted = _trim(decode(output), expected.get(index))
        typed = shorten(game.moves[index], _MAX_TURN_CHARACTERS) if index < last else None
        turns.append(Turn(printed, None if wanted == printed else wanted, typed, skipped))
        skipped = 0
    return Example(
        tuple(turns), game.game.moves, game.game.chance, ending, caption, describe_setup(game.game)
    )


def describe_setup(game: Game) -> str:
    given = [(f"The file {name}", data) for name, data in game.files]
    given += [("Input", game.piped)] if game.piped is not None else []
    parts = [f"Arguments: {shlex.join(game.arguments)}"] if game.arguments else []
    parts += [f"{name}:\n{shorten(decode(data[:4000]), 1000).rstrip()}" for name, data in given]
    return "\n".join(parts)


def _trim(printed: str, wanted: str | None) -> tuple[str, str | None]:
    """Long output is cut around its first difference, which must stay in view."""
    start = 0
    if wanted is not None and max(len(printed), len(wanted)) > _MAX_TURN_CHARACTERS:
        pairs = enumerate(zip(printed, wanted, strict=False))
        differs_at = next((at for at, (a, b) in pairs if a != b), min(len(printed), len(wanted)))
        start = max(differs_at - _MAX_TURN_CHARACTERS // 8, 0)

    def cut(text: str) -> str:
        return ("…" if start else "") + shorten(text[start:], _MAX_TURN_CHARACTERS)

    return cut(printed), None if wanted is None else cut(wanted)
