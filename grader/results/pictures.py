"""What a program drew. It comes from the student's process, so each field admits only its own kind
of value, here and when results are read again.
"""

import struct
from typing import Annotated, Literal

from msgspec import Meta, Struct

_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_MAX_SIDE = 4000

Colour = Annotated[str, Meta(pattern=r"\A(#[0-9a-f]{6})?\Z")]
Length = Annotated[float, Meta(ge=0, le=1e6)]
Coordinate = Annotated[int, Meta(ge=-(10**6), le=10**6)]


class Shape(Struct, frozen=True, omit_defaults=True):
    """A line, a polygon or a text."""

    points: Annotated[str, Meta(pattern=r"\A[-0-9. ]*\Z")]
    """Each x and y in turn, with y downwards."""
    stroke: Colour = ""
    fill: Colour = ""
    width: Length = 1
    is_closed: bool = False
    text: Annotated[str, Meta(max_length=1000)] = ""
    size: Length = 0
    anchor: Literal["start", "middle", "end"] = "middle"
    font: Literal["sans-serif", "serif", "monospace"] = "sans-serif"
    is_bold: bool = False
    is_italic: bool = False


class Picture(Struct, frozen=True, omit_defaults=True):
    """A chart as a PNG file, or else a turtle's drawing as shapes."""

    png: bytes = b""
    words: Annotated[str, Meta(max_length=300)] = ""
    """A chart's titles and labels."""
    shapes: tuple[Shape, ...] = ()
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] = (0, 0, 1, 1)
    """The left, top, width and height of what is shown."""
    background: Colour = ""
    left_out: Annotated[int, Meta(ge=0, le=10**9)] = 0
    """Shapes for which there was no room."""

    def __post_init__(self) -> None:
        if self.png and not (self.png.startswith(_PNG_START) and len(self.png) > 24):
            raise ValueError("not a PNG file")
        if min(self.size) < 1 or (self.png and max(self.size) > _MAX_SIDE):
            raise ValueError("no picture has this size")

    @property
    def size(self) -> tuple[int, ...]:
        return struct.unpack_from(">II", self.png, len(_PNG_START)) if self.png else self.box[2:]


class Exhibit(Struct, frozen=True, omit_defaults=True):
    """What one test drew, for a person to look at."""

    title: str
    pictures: tuple[Picture, ...] = ()
    reference: tuple[Picture, ...] = ()
    remark: str = ""
    """How the run ended and what was left out, if that is worth saying."""
    printed: str = ""
    hidden: bool = False
    is_withheld: bool = False
    """It is of a hidden test that has not been released, so only the marking page shows it."""
