"""A failing run, cut down to what a student can step through.

It is stored compressed, since a class's results hold many and only a student's own page opens one.
"""

import zlib
from typing import Literal

import msgspec
from msgspec import Struct

from grader.errors import InputError

MAX_JSON_BYTES = 80_000
"""Of one walkthrough, in a page."""
MAX_PACKED_BYTES = 6_000
"""Of one walkthrough, in memory. In `results.json` it is a third larger."""

PieceKind = Literal["plain", "typed", "differs", "gap"]


class Shown(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A variable, an item or field of one, or a frame, whose parts are its variables."""

    name: str
    text: str = ""
    parts: tuple[int, ...] = ()
    """Indexes into `Steps.shown`."""
    identity: int = 0
    """A frame's number, or what two names of one list or object have in common."""
    state: Literal["", "unset", "gap"] = ""
    """A `gap` stands for others that are left out."""


class Moment(Struct, frozen=True, array_like=True):
    """One step, and what it did."""

    step: int
    """Its index in the recording, as `Place.step` gives it."""
    file: int
    line: int
    before: tuple[int, ...]
    """The frames, with the globals first, as indexes into `Steps.shown`."""
    after: tuple[int, ...]
    words: str
    output: tuple[tuple[PieceKind, str], ...]
    """What has been printed and typed since the moment before."""


class Steps(Struct, frozen=True):
    moments: tuple[Moment, ...]
    shown: tuple[Shown, ...]
    total: int
    """How many steps were recorded."""
    is_whole: bool
    """False if the run went on after those."""
    wrong: int | None
    """The step at which the failure shows."""

    def as_json(self) -> bytes:
        """Returns JSON that can stand inside a script element."""
        return msgspec.json.encode(self).replace(b"<", rb"\u003c")


class Walkthrough(Struct, frozen=True):
    files: tuple[str, ...]
    """The names that `Moment.file` counts."""
    packed: bytes

    def unpack(self) -> Steps:
        try:
            text = zlib.decompressobj().decompress(self.packed, MAX_JSON_BYTES)
            return msgspec.json.decode(text, type=Steps)
        except (zlib.error, msgspec.DecodeError) as error:
            raise InputError(f"results.json: a walkthrough is damaged: {error}") from None


def pack(files: tuple[str, ...], steps: Steps) -> Walkthrough | None:
    """Returns the steps as they are stored, or None if they are too large."""
    text = steps.as_json()
    if len(text) > MAX_JSON_BYTES or len(packed := zlib.compress(text)) > MAX_PACKED_BYTES:
        return None
    return Walkthrough(files, packed)
