"""The functions and variables of a program that a referee may watch."""

from dataclasses import dataclass, field

from msgspec import Struct


class Signature(Struct, frozen=True):
    parameters: int
    """Not counting one that takes a watched array, which is passed to it."""
    returns_value: bool
    can_be_called: bool
    """It takes nothing, or one integer."""


@dataclass
class Exposed:
    """What the harness found. Positions in these two are the indexes that the runtime uses."""

    functions: dict[str, Signature] = field(default_factory=dict)
    variables: list[str] = field(default_factory=list)
