"""All that judging needs to know of `harness`.

A referee can run a C program's functions alone, or replace them with stubs. Such a game runs only
in bulk: no terminal can confirm it, and no student could type it. So it is neither shrunk, nor
replayed for leaks or for repeatability.
"""

from grader.run.program import Program
from grader.run.transcript import Game, Transcript


def is_ordinary(game: Game) -> bool:
    """Returns whether the game runs the program as it was written, without the harness."""
    return not game.needs_harness


def play_to_show(program: Program, game: Game) -> Transcript:
    """Plays a game for a report: at a terminal, unless it needs the harness."""
    if is_ordinary(game):
        return program.play(game)
    return program.play_all([game], check_memory=False)[0]


def watched_calls(played: Transcript) -> tuple[object, ...]:
    """Returns the calls that are a harness game's result. An ordinary game's is its output alone."""
    return () if is_ordinary(played.game) else tuple(played.calls)
