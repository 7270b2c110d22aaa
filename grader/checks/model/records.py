"""The plain records that describe a turn."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from grader.checks.model.message_matcher import MessageMatch
from grader.randomness.kinds import Draw, OneOf

Outcome = Literal["prompts", "asks", "ends", "either", "stops"]
"""What a program did after a reply.

It `prompts` for a move, `asks` for anything, or `ends`; `either` if those cannot be told apart.
It `stops` by a crash or a limit.
"""

Moves = tuple[str, ...]

Observation = tuple[str, str]
"""A message that was seen, and an item that it tests. For a rule, the message is ""."""

Blames = tuple[tuple[str, str], ...]
"""Blanks whose next value an earlier turn answers for, each with that turn's item."""

WORDING = "wording"
"""The kind of a mismatch in wording alone. It has no suspects: the spec says which item it costs."""

SKIPPED = "skipped"
"""The summary of a missing list whose members a later one shows. It explains nothing else."""

SHOWN_AGAIN = "shown again"
"""The summary of a mismatch in wording, for a list that is only printed again."""


class Position(NamedTuple):
    secret: str | None = None
    state: Hashable = None
    """None before the game has started."""
    blames: Blames = ()
    is_astray: bool = False
    """The state may hold a value that the rules do not allow, so the model may fail on it."""


class Mismatch(NamedTuple):
    """One difference between a reply and the rules."""

    suspects: tuple[str, ...]
    """It costs the first of these items, unless another of them has failed by itself."""
    kind: str
    """`WORDING`, or one of the kinds that docs/api.md lists for `Wrong`."""
    message: str = ""
    blank: str = ""
    summary: str = ""


class Choice(NamedTuple):
    """One value that is the program's to choose. It is a random draw if its odds have an item."""

    message: str
    blank: str
    place: int | None
    """Its index in the blank's list. None if it is the whole value."""
    odds: OneOf
    """What it could be. For a member of a `SomeOf`, that is what the earlier members left."""
    value: Any
    """As it was printed, which may be none of those allowed; or else as it was written or assumed."""
    is_printed: bool = False


class DueMessage(NamedTuple):
    """A message that is due in a turn, and what the program made of it."""

    name: str
    items: tuple[str, ...]
    """The message's own item, and then those of its blanks."""
    due: dict[str, Any]
    """The right value of each blank. One that the program may choose is a `OneOf`.

    A list is a tuple of values, `OneOf`s and `SomeOf`s. A function has given way to its result.
    """
    shown: dict[str, Any]
    """The values that were printed, or that a right program could print."""
    match: MessageMatch | None = None
    """Where it is in the reply. None if it is missing, or if there is no reply."""
    is_prompt: bool = False
    text: str | None = None
    """As it is due, if nothing in it is the program's to choose."""
    seen: frozenset[Observation] = frozenset()
    """What it tests, if it is printed as it is due."""
    choices: tuple[Choice, ...] = ()
    """The values in it that the program chooses, in the order in which they are picked."""
    given: Mapping[str, Any] = {}
    """What the model gave for each blank, functions included."""


class Step(Struct, frozen=True):
    """One turn, as it should go or as it went."""

    lines: Sequence[DueMessage] = ()
    next: Position | None = None
    """None once the game is over, or can be followed no further."""
    seen: frozenset[Observation] = frozenset()
    mismatches: Sequence[Mismatch] = ()
    output: bytes | None = None
    """The one right reply, if it was written and nothing in it is the program's to choose."""
    draw: Draw | None = None
    """Set if the turn draws a secret that is not known. Nothing else is then."""

    @property
    def kind(self) -> tuple[str, ...]:
        """The names of its messages."""
        return tuple([line.name for line in self.lines])

    @property
    def has_choice(self) -> bool:
        """Whether some value in it is the program's to choose."""
        return any(line.choices for line in self.lines)

    @property
    def choices(self) -> list[Choice]:
        """Every value in it that the program chooses or draws, in order."""
        return [choice for line in self.lines for choice in line.choices]


def allowed_values(due: Any) -> tuple[Any, ...]:
    """Returns the values that a blank may rightly hold."""
    return due.values if type(due) is OneOf else (due,)
