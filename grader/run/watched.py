"""The functions and variables of a program that a referee may watch."""

from msgspec import Struct, field


class Signature(Struct, frozen=True):
    parameters: int
    """Not counting one that takes a watched array, which is passed to it."""
    returns_value: bool
    can_be_called: bool
    """It takes nothing, or one integer."""


class Exposed(Struct):
    """What the harness found. Positions in these two are the indexes that the runtime uses."""

    functions: dict[str, Signature] = field(default_factory=dict)
    variables: list[str] = field(default_factory=list)
