"""What a model may do in a turn. `TurnRecorder` is the one class behind it."""

from collections.abc import Hashable, Mapping
from typing import Any, Protocol

from grader.randomness.kinds import Draw


class Screen(Protocol):
    """Takes a model's account of one turn, which must finish with `ask` or `end`.

    A wrong message costs `item`, unless `items` names another for the blank that is wrong. A blank
    takes a value, a `OneOf`, a list of those and of `SomeOf`s, or a function of the other blanks.
    """

    def draw(self, draw: Draw, /) -> Any:
        """Returns the game's secret. A game has one at most."""

    def say(
        self, name: str, /, item: str, items: Mapping[str, str] | None = None, **values: Any
    ) -> dict[str, Any]:
        """States that a message is due. Returns its values as the program printed them."""

    def says(
        self,
        name: str,
        /,
        when: bool,
        item: str,
        items: Mapping[str, str] | None = None,
        **values: Any,
    ) -> bool:
        """States that a message is due `when`, and only then. Returns whether the program said it."""

    def require(self, holds: bool, /, item: str, summary: str) -> None:
        """States a rule on what the program chose."""

    def blame(self, *blanks: str, on: str) -> None:
        """States that if the next value printed in one of these blanks is wrong, that costs `on`."""

    def ask(
        self,
        name: str,
        state: Hashable,
        /,
        item: str,
        items: Mapping[str, str] | None = None,
        **values: Any,
    ) -> None:
        """States that the program prompts, and waits. Ending here costs `item`.

        `state` may be a function of the prompt's blanks, which gets them as they were printed.
        """

    def end(self, item: str) -> None:
        """States that the program ends. Going on costs `item`."""
