"""Cuts a failing test down to the simplest one that fails in the same way.

`simplest_with` is the way in. A test whose moves are free loses moves, by `shrink`. A generated
test must stay within the spec's description of input, so `shrink_drawn` simplifies the decisions
that it was made from, and makes it again.

The two search differently on purpose. Decisions mean something else once an earlier one changes,
so `shrink_drawn` starts again after each success. Moves do not, and starting again would spend the
tries on runs that are already known to be needed.
"""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from grader.judge.faults import Fault, Reviewed, ReviewedCase
from grader.run.program import Program
from grader.run.transcript import Ending, Transcript
from grader.spec.inputs import Decisions, simpler

T = TypeVar("T")
_MAX_TRIES = 120
_MAX_TRIES_AT_DECISIONS = 300
# A try at a long game counts as several, so a fault at move 999 is not replayed 120 times.
_MOVES_IN_A_TRY = 100


def simplest_with(fault: Fault, reviewed: Reviewed, program: Program) -> Reviewed:
    """Returns the simplest test that has a fault of the same check and kind."""
    if isinstance(reviewed, ReviewedCase):
        return _simplest_case(fault, reviewed, program)
    if not reviewed.can_shrink:
        return reviewed

    def still_fails(game: Transcript) -> bool:
        return replace(reviewed, game=game).fault_like(fault) is not None

    whole = reviewed.game
    cut = program.play_all([replace(whole.game, moves=whole.moves[: fault.turn])], False)[0]
    start = cut if cut.outputs and still_fails(cut) else whole
    return replace(reviewed, game=shrink(program, start, still_fails))


def _simplest_case(fault: Fault, reviewed: ReviewedCase[T], program: Program) -> Reviewed:
    best: Reviewed = reviewed

    def still_fails(case: T) -> bool:
        nonlocal best
        candidate = reviewed.play_case(program, case)
        if candidate.game.ending is Ending.CUT_SHORT or candidate.fault_like(fault) is None:
            return False
        best = candidate
        return True

    reviewed.shrink_case(reviewed.case, still_fails)
    return best


def shrink(
    program: Program, failing: Transcript, still_fails: Callable[[Transcript], bool]
) -> Transcript:
    """Removes runs of moves, long ones first, until no single move can go."""
    if failing.game.call:
        return failing
    best, tries = failing, 0

    def try_moves(moves: tuple[str, ...]) -> bool:
        nonlocal best, tries
        tries += 1 + len(moves) // _MOVES_IN_A_TRY
        shorter = program.play_all([replace(best.game, moves=moves)], check_memory=False)[0]
        if not (shorter.outputs and still_fails(shorter)):
            return False
        best = shorter
        return True

    # Most mistakes need only the move at which they showed.
    if len(best.moves) > 1:
        try_moves(best.moves[-1:])
    size = len(best.moves) // 2 or len(best.moves)
    while size and tries < _MAX_TRIES:
        start, before = 0, best
        while start < len(best.moves) and tries < _MAX_TRIES:
            if not try_moves(best.moves[:start] + best.moves[start + size :]):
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

    untried, tried = simpler(size(case)[1]), set[object]()
    for _ in range(_MAX_TRIES_AT_DECISIONS):
        if (decisions := next(untried, None)) is None:
            break
        candidate = remake(Decisions(decisions))
        if rank(candidate) < rank(case) and rank(candidate) not in tried:
            tried.add(rank(candidate))
            if still_fails(candidate):
                case, untried = candidate, simpler(size(candidate)[1])
    return case
