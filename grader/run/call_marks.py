"""What a driver prints around a call, as every language's runtime writes it.

The first move asks for the call. The driver runs its setup, prints `start`, and makes the call.
It then prints `returns` or `raises` and a value as JSON, or `misses` and a name. Each of those
words follows `MARK`, and is followed by a line break.
"""

from typing import NamedTuple

from msgspec.structs import replace

from grader.run.transcript import Transcript
from grader.text import decode

MARK = b"\x1e\x1fgrader "
_START = MARK + b"start\n"


class CallRecord(NamedTuple):
    has_started: bool
    """Its setup was finished."""
    printed: tuple[bytes, ...]
    """By the call itself: before the first typed line, and after each."""
    event: str
    detail: str


def read_call(played: Transcript) -> CallRecord:
    outputs = list(played.outputs[1:]) or [b""]
    start = next((at for at, one in enumerate(outputs) if _START in one), None)
    if start is not None:
        outputs[: start + 1] = [*[b""] * start, outputs[start].partition(_START)[2]]
    outputs[-1], _, said = outputs[-1].partition(MARK)
    event, detail, *_ = *said.split(b"\n"), b""
    return CallRecord(
        start is not None, tuple(outputs), decode(event), detail.decode(errors="replace")
    )


def call_event(played: Transcript) -> str:
    """Returns how a call ended, such as `returns`; nothing for a run of the whole program."""
    return read_call(played).event if played.game.call else ""


def as_seen(played: Transcript) -> Transcript:
    """A call as the game that it looks like, without the request and the marks."""
    game = replace(played.game, moves=played.game.moves[1:])
    return replace(played, game=game, outputs=read_call(played).printed)
