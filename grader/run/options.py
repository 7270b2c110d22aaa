"""How a program is played, where there is a choice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlayOptions:
    """The way in which all of a program's games are played."""

    extra_prompts: tuple[tuple[str, str], ...] = ()
    """Requests for input that are no part of the game: how each ends, and the line that answers it."""
    settings: tuple[tuple[str, str], ...] = ()
    """Variables that the language's runtime reads."""
    in_bulk: bool = True
    saves_time: bool = True
    """After a runaway, games get less than the time limit. One that costs a mark gets it all."""
