"""The games that every program gets, if the model leaves it no choice, with their right output.

Working them out takes longer than playing them, so those for the usual secrets are kept on disk.
"""

import functools

import msgspec

from grader.checks.model.deep_search import DeepSearch
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.planner import LONGEST_WALK, Planner, Walker, Waypoint
from grader.checks.model.records import Moves, Observation, Position
from grader.checks.model.review import ReviewedTurn
from grader.checks.model.stored import load_or_make

_SHORTEST_WALK = 12
_TURNS_WORTH_PLAYING = 4000

Starts = tuple[tuple[str | None, Moves], ...]
"""Each a secret, and the moves that lead to its draw."""


class RightGame(msgspec.Struct, frozen=True):
    """A game, with what a right program does in it."""

    start: int
    moves: Moves
    outputs: tuple[bytes, ...]
    ends: bool
    seen: frozenset[Observation]


class Plan(msgspec.Struct, frozen=True):
    games: tuple[RightGame, ...]
    """The long one is last."""
    cases: int
    is_complete: bool


def first_round(loaded: LoadedModel, starts: Starts, seed: int, longest: int | None) -> Plan:
    """Returns the plan, and tells the model's reviewers that a game which goes just so is right."""
    plan, reviewer = _cached_plan(loaded, starts, seed, longest), loaded.reviewer()
    for game in plan.games:
        reviewer.expect(starts[game.start][0], game.moves, game.outputs, game.ends, game.seen)
    return plan


@functools.lru_cache(maxsize=32)
def _cached_plan(loaded: LoadedModel, starts: Starts, seed: int, longest: int | None) -> Plan:
    usual = {
        None,
        *(secret for deal in loaded.analysis.deals for secret in deal.domain.targets(seed)),
    }
    if not usual.issuperset(secret for secret, _ in starts):
        return _make_plan(loaded, starts, seed, longest)

    make = functools.partial(_make_plan, loaded, starts, seed, longest)
    return load_or_make("plan", loaded.model, (loaded.identity, starts, seed, longest), make, Plan)


def _make_plan(loaded: LoadedModel, starts: Starts, seed: int, longest: int | None) -> Plan:
    planner, firsts = Planner(loaded.rules, loaded.analysis, seed, longest), list[Waypoint]()
    for at, (secret, opening) in enumerate(starts):
        if waypoint := planner.note(at, len(opening), opening, _turns(loaded, secret, opening)):
            firsts.append(waypoint)
    games = planner.cover()
    search = DeepSearch(loaded.rules, planner.claimed, seed)
    if not planner.is_full:
        games += search.games(firsts, planner.longest)
    spare = _TURNS_WORTH_PLAYING - sum(len(moves) for _, moves in games)
    length = min(max(spare // len(starts), _SHORTEST_WALK), LONGEST_WALK)
    walks = [
        (one.start, planner.wander(one, Walker(f"{seed} {one.start}"), length)) for one in firsts
    ]
    if firsts:
        last = ([waypoint for waypoint in firsts if waypoint.position.secret] or firsts)[-1]
        planned = [*walks, *games, (last.start, planner.long_game(last))]
    else:  # A game may be over as soon as its secret is drawn.
        planned = [(at, opening) for at, (_, opening) in enumerate(starts)]
    return Plan(
        tuple(
            _right_game(at, moves, _turns(loaded, starts[at][0], moves)) for at, moves in planned
        ),
        planner.cases + len(search.found),
        search.is_complete or not firsts,
    )


def _turns(loaded: LoadedModel, secret: str | None, moves: Moves) -> list[ReviewedTurn]:
    turns, position = [], Position(secret)
    for move in (None, *moves):
        turns.append(ReviewedTurn(position, move, loaded.rules.write(position, move)))
        position = turns[-1].step.next or position
    return turns


def _right_game(start: int, moves: Moves, turns: list[ReviewedTurn]) -> RightGame:
    seen = frozenset[Observation]().union(*{turn.step.seen for turn in turns})
    outputs = tuple(turn.step.output or b"" for turn in turns)
    return RightGame(start, moves, outputs, turns[-1].step.next is None, seen)
