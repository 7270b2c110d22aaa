"""Notices randomness that does not follow from the seed, such as that from `rdtsc`.

A secret is learnt in one run and relied on in the next. If the same seed gives another secret, a
right program looks wrong, and what its games showed is no evidence.
"""

import dataclasses
from collections.abc import Sequence

from grader.judge.check import RunContext
from grader.judge.harness import is_ordinary
from grader.run.runner import Runner
from grader.run.transcript import Ending, Game, Transcript

UNREPEATABLE = (
    "The program printed different things in two runs with the same input and the same seed, so its"
    " games cannot be judged automatically. It may take its luck from a source that the grader does"
    " not control, such as rdtsc or /dev/urandom."
)
_GAMES_REPLAYED = 24
_MAX_MOVES = 20
_GAMES_CONFIRMED = 4
_RUNS_TO_CONFIRM = 6


def has_uncontrolled_randomness(play: RunContext) -> bool:
    """Returns whether the spec relies on seeds, and a game differs in two fresh processes."""
    spec = play.build.spec
    if not (spec.secret or spec.code):
        return False
    earlier = _spread([one for one in play.program.played if _is_worth_replaying(one)])
    again = play.program.play_all([one.game for one in earlier], check_memory=False)
    changed = dict.fromkeys(
        first.game
        for first, second in zip(earlier, again, strict=True)
        if _is_whole(second) and first.outputs != second.outputs
    )
    # Games that share a process may differ for that reason alone, as in the addresses they print.
    return any(_varies_at_a_terminal(play, game) for game in list(changed)[:_GAMES_CONFIRMED])


def _is_whole(played: Transcript) -> bool:
    return played.ending in (Ending.EXITED, Ending.WAITING)


def _is_worth_replaying(played: Transcript) -> bool:
    game = played.game
    return _is_whole(played) and len(game.moves) <= _MAX_MOVES and is_ordinary(game)


def _spread(games: Sequence[Transcript]) -> list[Transcript]:
    """Returns a fixed number of the games, evenly spaced, and repeated if they are too few."""
    if not games:
        return []
    return [games[at * len(games) // _GAMES_REPLAYED] for at in range(_GAMES_REPLAYED)]


def _varies_at_a_terminal(play: RunContext, game: Game) -> bool:
    options = dataclasses.replace(play.options, in_bulk=False)
    with Runner(play.build.executable, options) as program:
        runs = program.play_each([game] * _RUNS_TO_CONFIRM)
    return len({run.outputs for run in runs if _is_whole(run)}) > 1
