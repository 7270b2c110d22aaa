"""Works out whose turn main() took each move to be."""

import re

from grader.referee import Transcript

from .game import MARKS
from .scenery import Scenery
from .screen import find_board, player_named, spoken_lines
from .storage import MARK


def _prompted(text: str) -> int | None:
    lines = spoken_lines(text)
    return player_named(lines[-1]) if lines and re.search(r"(?i)player", lines[-1]) else None


def mark_arguments(game: Transcript) -> list[int]:
    return [call.argument for call in game.calls if call.function == MARK]


def skips_turns(game: Transcript) -> bool:
    """main() alternates, but some calls of markBoard() come back without having read a move."""
    arguments = mark_arguments(game)
    return len(arguments) > len(game.outputs) and arguments == [
        n % 2 + 1 for n in range(len(arguments))
    ]


def players_in(game: Transcript, scenery: Scenery) -> list[int]:
    """Whose move main() took each one to be, including one that it is still waiting for."""
    turns = len(game.outputs)
    usual = [turn % 2 + 1 for turn in range(turns)]
    calls = [call for call in game.calls if call.function == MARK]
    if calls and all(call.argument in (1, 2) for call in calls):
        reading = [
            call for call in calls if call.moves_after > call.moves_before or not call.returned
        ]
        for call in reading:
            usual[call.moves_before] = call.argument
        if reading:
            return usual
    # Otherwise a wrong player is believed only when the prompt and the mark agree on it.
    for turn, spot in enumerate(game.moves):
        shown, prompted = (
            find_board(scenery.read(game.outputs[turn + 1])),
            _prompted(scenery.read(game.outputs[turn])),
        )
        if shown and prompted in (1, 2) and shown.board[int(spot) - 1] == MARKS[prompted == 2]:
            usual[turn] = prompted
    return usual
