"""Cuts a failing game down to the fewest moves that still fail."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from grader.run.program import Program
from grader.run.transcript import Transcript
from grader.spec.inputs import Decisions, simpler

T = TypeVar("T")
_MAX_TRIES = 120
_MAX_TRIES_AT_DECISIONS = 300
# A try at a long game counts as several, so a fault at move 999 is not replayed 120 times.
_MOVES_IN_A_TRY = 100


def shrink(
    program: Program, failing: Transcript, still_fails: Callable[[Transcript], bool]
) -> Transcript:
    """Removes runs of moves, long ones first, until no single move can go."""
    if failing.game.call:
        return failing
    best, tries = failing, 0

    def attempt(moves: tuple[str, ...]) -> bool:
        nonlocal best, tries
        tries += 1 + len(moves) // _MOVES_IN_A_TRY
        shorter = program.play_all([replace(best.game, moves=moves)], check_memory=False)[0]
        if not (shorter.outputs and still_fails(shorter)):
            return False
        best = shorter
        return True

    # Most mistakes need only the move at which they showed.
    if len(best.moves) > 1:
        attempt(best.moves[-1:])
    size = len(best.moves) // 2 or len(best.moves)
    while size and tries < _MAX_TRIES:
        start, before = 0, best
        while start < len(best.moves) and tries < _MAX_TRIES:
            if not attempt(best.moves[:start] + best.moves[start + size :]):
                start += size
        if size > 1 or best is before:
            size //= 2
    return best


def shrink_drawn(
    case: T,
    remake: Callable[[Decisions], T],
    size: Callable[[T], tuple[int, tuple[int, ...]]],
    still_fails: Callable[[T], bool],
) -> T:
    """Shrinks a generated case by its decisions, which `size` gives after a length of its own."""

    def rank(one: T) -> tuple[int, int, tuple[int, ...]]:
        length, decisions = size(one)
        return length, len(decisions), decisions

    untried, passed = simpler(size(case)[1]), set[object]()
    for _ in range(_MAX_TRIES_AT_DECISIONS):
        if (decisions := next(untried, None)) is None:
            break
        candidate = remake(Decisions(decisions))
        if rank(candidate) < rank(case) and rank(candidate) not in passed:
            passed.add(rank(candidate))
            if still_fails(candidate):
                case, untried = candidate, simpler(size(candidate)[1])
    return case
