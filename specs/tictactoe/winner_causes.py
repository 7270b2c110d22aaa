"""Names the mistake behind the wrong answers of winnerFound()."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

from grader.referee import Cause, listing

from .game import EMPTY, KINDS, MARKS, NO_WINNER, free_spots, winner, won_lines

Answers = dict[str, int | str]
"""For each board: what the function returned, or a phrase for what it did instead."""

SPOILT = "changes the board"
_BY_WHAT_ALL_WINS_GIVE = [
    ([{1}, {0}], "o-never-wins", "Player 2 never wins. Is the test for '0' in place of 'O'?"),
    ([{1}, {1}], "winner-always-1", "It returns 1 whoever has won; three O's must give 2."),
    ([{2}, {1}], "winners-swapped", "The players are swapped: X is player 1 and O is player 2."),
    ([{88}, {79}], "winner-is-mark", "It returns the winner's mark, not the player's number."),
]


def cause_of(answers: Answers, wrong: Sequence[str], part: str) -> Cause | None:
    if part == NO_WINNER:
        return _false_win(answers, [board for board in wrong if not winner(board)])
    given = defaultdict(set)
    for board in (board for board in answers if len(won_lines(board)) == 1):
        given[won_lines(board)[0], winner(board)].add(answers[board])
    each = [{a for (_, who), some in given.items() if who == p for a in some} for p in (1, 2)]
    for answered, name, text in _BY_WHAT_ALL_WINS_GIVE:
        if each == answered:
            return Cause(name, text)
    missed = [key for key, some in given.items() if KINDS[key[0]] == part and some == {0}]
    lines, players = sorted({line for line, _ in missed}), {player for _, player in missed}
    names = f"{part if lines[1:] else part[:-1]} {listing(['-'.join(line) for line in lines])}"
    whose = f" for {MARKS[players.pop() - 1]}" if len(players) == 1 else ""
    text = f"The {names} {'are' if lines[1:] else 'is'} never a win{whose}."
    return Cause("line-missed-" + "-".join(lines), text) if lines else None


def _false_win(answers: Answers, wrong: Sequence[str]) -> Cause | None:
    given = {answers[board] for board in wrong}
    if SPOILT in given:
        return Cause("winner-assigns", "A test assigns to the board. Look for = in place of ==.")
    if any(isinstance(answer, str) for answer in given):
        return None
    if not any(map(free_spots, wrong)):
        return Cause("draw-not-zero", "A full board with no line has no winner either: return 0.")
    if given.isdisjoint((1, 2)):
        return Cause("no-return-zero", "With no winner it must end with return 0.")
    for spots in ("".join(one) for size in (3, 2) for one in itertools.combinations(EMPTY, size)):
        if spots not in KINDS and all(len({b[int(s) - 1] for s in spots}) == 1 for b in wrong):
            return Cause("false-line", f"Spots {'-'.join(spots)} count as a line. Check them.")
    return None
