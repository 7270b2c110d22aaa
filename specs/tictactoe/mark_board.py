"""Judges markBoard() by what it does to the array."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.referee import Call, Cause, Ending, Functions, Invoke, Storage, Transcript, screen_text

from .game import EMPTY, GRID, MARK, MARKS, after, differences

CHECK = "mark-board"
# Out of turn, but never more marks a player than a game would give.
_CALLS_ALONE = (("22112112", "59137248"), ("11221221", "59137246"), ("21122211", "68421793"))
_WRONG_MARKS = [
    ({"20"}, "mark-is-zero", "Player 2's mark is the digit zero; it must be the letter O."),
    ({"1x", "2o"}, "mark-small-letter", "The marks must be capital letters: 'X' and 'O'."),
    ({"2X"}, "mark-always-same", "Both players get the same mark. Look for = in place of ==."),
    ({"1O"}, "mark-always-same", "Both players get the same mark. Look for = in place of ==."),
    ({"1O", "2X"}, "marks-swapped", "The marks are swapped: player 1 is X and player 2 is O."),
]
_WRONG_SPOTS = [
    ("147258369", "mark-transposed", "The row and the column are the wrong way round."),
    ("23456789", "mark-off-by-one", "Spots count from 1 and arrays from 0: subtract 1 first."),
]
_IGNORES_PLAYER = "The mark comes from something other than playerNum, such as a count of moves."
_LEFTOVER = 'The Enter left over from the last move is read as a spot. Use " %c", or %d.'


class Marking(NamedTuple):
    player: int
    spot: str
    before: str
    after: str
    right: str
    moves: tuple[str, ...] | None
    """The game that shows it; None for a call made alone."""
    besides: str


def judge_mark_board(functions: Functions, storages: Sequence[Storage]) -> bool:
    """Judges it, and returns whether each call reads one spot."""
    games, signature = list(functions.games), functions.program.functions.get(MARK)
    if signature and signature.parameters == 0:
        functions.fail(CHECK, "markBoard() must take the player's number as an argument.")
    calls = [(game, call) for game in games for call in game.calls_of(MARK)]
    deaf = [game.moves[: c.moves_before] for game, c in calls if c.moves_after == c.moves_before]
    if 0 < len(deaf) < len(calls):
        summary = "markBoard() sometimes returns without waiting for a spot."
        functions.fail(CHECK, summary, deaf[0], Cause("reads-leftover-enter", _LEFTOVER))
        return False
    if functions.can_call(MARK, 1) and not deaf:
        for players, spots in _CALLS_ALONE:
            games.append(functions.run([Invoke(MARK, int(one)) for one in players], spots))
    is_told = takes_player_first(functions)
    markings = [one for game in games if storages for one in _markings(game, storages[0], is_told)]
    wrong = [one for one in markings if one.after != one.right or one.besides]
    if not functions.fails_to_finish(CHECK, MARK, games) and wrong:
        first = min(wrong, key=lambda one: len(one.moves or EMPTY * 2))
        moves = first.moves if first.right == after(first.moves or "") else None
        figures = GRID.compare(first.right, first.after)
        functions.fail(CHECK, _summary(first), moves, _cause(markings, wrong), figures)
    elif markings:
        functions.verdict.passed(CHECK, f"{len(markings)} marks placed")
    return True


def takes_player_first(functions: Functions) -> bool:
    """Says whether its first number is the player's. In `markBoard(spot, player)` it is not."""
    signature = functions.program.functions.get(MARK)
    firsts = {call.argument for game in functions.games for call in game.calls_of(MARK)}
    return not signature or signature.parameters < 2 or len(firsts) <= len(MARKS)


def player_shown(game: Transcript, call: Call, turn: int) -> int:
    """Returns the player of a move: the one due, unless the prompt and the mark both name the other."""
    named = re.findall(r"player\W*([12])", screen_text(game.outputs[turn - 1]), re.I)
    pairs = zip(call.before.get("board", ()), call.after.get("board", ()), strict=False)
    placed = {new for old, new in pairs if old != new}
    if named and placed == {ord(MARKS[int(named[-1]) - 1])}:
        return int(named[-1])
    return 2 - turn % 2


def _markings(game: Transcript, storage: Storage, is_told_player: bool) -> Iterator[Marking]:
    """Yields what each call did, up to the first that is wrong."""
    read_up_to = 0
    for call in (call for call in game.calls if call.function == MARK):
        # Asking again for a free spot uses up our moves, and may leave the call unfinished.
        is_waiting = not call.returned and game.ending is Ending.WAITING
        turn = min(call.moves_before + 1, len(game.moves) if is_waiting else call.moves_after)
        if not (call.returned or is_waiting) or turn <= read_up_to:
            continue
        read_up_to, spot = call.moves_after, game.moves[turn - 1]
        before, later = storage.characters(call), storage.characters(call, after=True)
        besides = "writes outside the nine spots" if storage.writes_outside(call) else ""
        if (is_waiting or call.moves_after > turn) and spot not in differences(before, later):
            later, besides = before, "asks for another spot"
        if is_told_player:
            player = call.argument if call.argument in (1, 2) else 2 - turn % 2
        else:
            player = player_shown(game, call, turn)
        right = before[: int(spot) - 1] + MARKS[player - 1] + before[int(spot) :]
        moves = None if game.game.steps else game.moves[:turn]
        if before[int(spot) - 1] == spot:
            yield Marking(player, spot, before, later, right, moves, besides)
        if later != right:
            return


def _summary(one: Marking) -> str:
    changed = differences(one.before, one.after)[:3] if one.after != one.right else ""
    values = (one.after[int(spot) - 1] for spot in changed)
    names = (value if value.isprintable() else f"the value {ord(value)}" for value in values)
    did = " and ".join(map("puts {} on spot {}".format, names, changed))
    return (
        f"Given spot {one.spot}, markBoard({one.player}) should put {MARKS[one.player - 1]} there, "
        f"but it {did or one.besides or 'marks nothing'}."
    ) + ("" if one.moves else " This shows when it is called on its own, out of turn.")


def _cause(markings: Sequence[Marking], wrong: Sequence[Marking]) -> Cause | None:
    landed = {(int(one.spot), differences(one.before, one.after)) for one in markings}
    used = {f"{one.player}{one.after[int(one.spot) - 1]}" for one in wrong}
    if all(one.moves is None for one in wrong):
        return Cause("mark-ignores-player", _IGNORES_PLAYER)
    if all(str(spot) == changed for spot, changed in landed):
        return next((Cause(*told) for marks, *told in _WRONG_MARKS if used <= marks), None)
    fits = (told for to, *told in _WRONG_SPOTS if all(to[a - 1 : a] in ("", b) for a, b in landed))
    return next((Cause(*told) for told in fits), None)
