"""Cuts a transcript down to what a report shows of it."""

import re
import shlex
from collections.abc import Mapping

from grader.results.findings import Example, Turn
from grader.run.call_marks import as_seen
from grader.run.transcript import Game, Transcript
from grader.text import count, decode, shorten

_TURNS_SHOWN_AT_EACH_END = 6
_MAX_TURN_CHARACTERS = 4000
_ENDLESS_LINES, _ENDLESS_CHARACTERS = 10, 400
_MAX_INPUT_BYTES = 1 << 14
_NOT_TEXT = re.compile(rb"[\0-\x08\x0e-\x19\xf8-\xff]")


def make_example(
    game: Transcript, expected: Mapping[int, str], ending: str, caption: str
) -> Example:
    if game.game.call:
        game, expected = as_seen(game), {turn - 1: text for turn, text in expected.items()}
    turns, skipped, last = [], 0, len(game.outputs) - 1
    for index, output in enumerate(game.outputs):
        if min(index, last - index) > _TURNS_SHOWN_AT_EACH_END and index not in expected:
            skipped += 1
            continue
        printed, wanted = _trim(decode(output), expected.get(index))
        if index == last and game.ending.is_runaway:
            printed = _folded(printed)
        typed = shorten(game.moves[index], _MAX_TURN_CHARACTERS) if index < last else None
        turns.append(Turn(printed, None if wanted == printed else wanted, typed, skipped))
        skipped = 0
    given = game.game
    is_silent = bool(given.call) and turns == [Turn("")]
    is_short = given.piped is not None and len(given.piped) <= _MAX_INPUT_BYTES
    return Example(
        () if is_silent else tuple(turns),
        given.moves,
        given.chance,
        "" if given.call else ending,
        caption,
        describe_setup(given),
        given.arguments,
        decode(given.piped or b"") if is_short else None,
        bool(given.call),
    )


def describe_setup(game: Game) -> str:
    given = [(f"The file {name}", data) for name, data in game.files]
    if game.piped is not None:
        given.append(("Input", game.piped))
    parts = [f"Arguments: {shlex.join(game.arguments)}"] if game.arguments else []
    parts += [f"{name}:\n{_start_of(data)}" for name, data in given]
    return "\n".join([*parts, *filter(None, [shorten(game.call, _MAX_TURN_CHARACTERS)])])


def _start_of(data: bytes) -> str:
    if _NOT_TEXT.search(data[:4000]):
        more = " …" if len(data) > 16 else ""
        return f"{data[:16].hex(' ')}{more} ({count(len(data), 'byte')})"
    return shorten(decode(data[:4000]), 1000).rstrip()


def _folded(endless: str) -> str:
    start = "\n".join(endless.split("\n")[:_ENDLESS_LINES])[:_ENDLESS_CHARACTERS]
    return endless if start == endless else f"{start}\n… and so on …\n"


def _trim(printed: str, wanted: str | None) -> tuple[str, str | None]:
    """Cuts long output around its first difference, which must stay in view."""
    start = 0
    if wanted is not None and max(len(printed), len(wanted)) > _MAX_TURN_CHARACTERS:
        pairs = enumerate(zip(printed, wanted, strict=False))
        differs_at = next((at for at, (a, b) in pairs if a != b), min(len(printed), len(wanted)))
        start = max(differs_at - _MAX_TURN_CHARACTERS // 8, 0)

    def cut(text: str) -> str:
        return ("…" if start else "") + shorten(text[start:], _MAX_TURN_CHARACTERS)

    return cut(printed), None if wanted is None else cut(wanted)
