"""Judges markBoard(): by what it does to the array, or failing that by the screen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.referee import Call, Cause, Ending, Invoke, Transcript

from .feedback import Feedback, board_figure, differences
from .game import EMPTY, MARKS, after, put
from .scenery import Scenery
from .screen import find_board
from .storage import BOARD, MARK, Caller, Storage, changes, unfinished_call
from .turns import players_in

CHECK = "mark-board"
# Out of turn, but never more marks a player than a game would give.
_CALLS_ALONE = (("22112112", "59137248"), ("11221221", "59137246"), ("21122211", "68421793"))
_TRANSPOSED = str.maketrans(EMPTY, "147258369")


class Marking(NamedTuple):
    player: int
    spot: str
    before: str
    after: str
    moves: tuple[str, ...] | None
    """The game that shows it; None for a call made alone."""
    strays: int = 0
    """Elements changed outside the nine spots."""
    asks_again: bool = False

    @property
    def right(self) -> str:
        return put(self.before, self.spot, MARKS[self.player - 1])

    @property
    def is_wrong(self) -> bool:
        return self.after != self.right or self.strays > 0


def judge_mark_board(caller: Caller, games: Sequence[Transcript], feedback: Feedback) -> None:
    signature, verdict = caller.program.functions.get(MARK), feedback.verdict
    if signature and signature.parameters == 0:
        feedback.charge(CHECK, "markBoard() must take the player's number as an argument.", None)
    alone = []
    calls = [
        (game, call)
        for game in games
        for call in game.calls
        if call.function == MARK and call.returned
    ]
    deaf = [(game, call) for game, call in calls if call.moves_after == call.moves_before]
    if 0 < len(deaf) < len(calls):
        advice = 'The Enter left over from the last move is read as a spot. Use " %c", or %d.'
        summary = "markBoard() sometimes returns without waiting for a spot."
        feedback.charge(
            CHECK,
            summary,
            deaf[0][0].moves[: deaf[0][1].moves_before],
            Cause("reads-leftover-enter", advice),
        )
        return
    if caller.can_call(MARK, 1) and not deaf:
        scripts = (
            ([Invoke(MARK, int(p)) for p in players], spots) for players, spots in _CALLS_ALONE
        )
        alone = caller.run(*scripts)
    if signature and caller.storage:
        markings = [
            m
            for game in (*games, *alone)
            for m in _from_memory(game, caller.storage, caller.scenery)
        ]
    else:
        markings = [m for game in games for m in _from_screen(game, caller.scenery)]
    for game in sorted((*games, *alone), key=lambda game: (bool(game.game.steps), len(game.moves))):
        if (call := unfinished_call(game)) and call.function == MARK:
            moves = None if game.game.steps else game.moves
            feedback.charge(CHECK, f"markBoard() does not finish. {verdict.ending(game)}", moves)
            return
    if wrong := [marking for marking in markings if marking.is_wrong]:
        _charge(min(wrong, key=lambda m: len(m.moves) if m.moves else 10), markings, feedback)
    elif markings:
        verdict.passed(CHECK, f"{len(markings)} marks placed")


def _stored(storage: Storage, call: Call, after_it: bool) -> str:
    memory = (call.after if after_it else call.before)[BOARD]
    return "".join(
        spot if memory[cell] == storage.initial[cell] else chr(memory[cell] & 0xFF)
        for spot, cell in zip(EMPTY, storage.cells, strict=True)
    )


def _from_memory(game: Transcript, storage: Storage, scenery: Scenery) -> Iterator[Marking]:
    players = () if game.game.steps else players_in(game, scenery)
    calls = [call for call in game.calls if call.function == MARK]
    for index, call in enumerate(calls):
        is_inner = index > 0 and calls[index - 1].moves_after > call.moves_before
        turn = min(call.moves_before + 1, call.moves_after)
        # Asking again for a free spot uses up our moves, and leaves the call unfinished.
        refused = not call.returned and game.ending is Ending.WAITING
        if refused and len(game.moves) > call.moves_before:
            turn = call.moves_before + 1
        elif not call.returned or is_inner or not turn:
            continue
        player = call.argument if game.game.steps else players[turn - 1]
        strays = len(changes(call).keys() - {*storage.cells})
        moves = None if game.game.steps else game.moves[:turn]
        before, spot = _stored(storage, call, False), game.moves[turn - 1]
        if before[int(spot) - 1] != spot:
            return
        asks_again = refused or call.moves_after > turn
        marking = Marking(
            player, spot, before, _stored(storage, call, True), moves, strays, asks_again
        )
        yield marking
        if marking.is_wrong:
            return


def _from_screen(game: Transcript, scenery: Scenery) -> Iterator[Marking]:
    board, players = EMPTY, players_in(game, scenery)
    for turn, spot in enumerate(game.moves, 1):
        shown = find_board(scenery.read(game.outputs[turn]))
        if shown is None:
            return
        marking = Marking(players[turn - 1], spot, board, shown.board, game.moves[:turn])
        yield marking
        if marking.is_wrong:
            return
        board = shown.board


def _charge(first: Marking, markings: Sequence[Marking], feedback: Feedback) -> None:
    if first.asks_again and first.spot not in differences(first.before, first.after):
        first = first._replace(after=first.before)  # What it marked came from a later move.
    changed = differences(first.before, first.after)
    mark = MARKS[first.player - 1]
    values = [first.after[int(spot) - 1] for spot in changed[:3]]
    names = [value if value.isprintable() else f"the value {ord(value)}" for value in values]
    did = " and ".join(
        f"puts {name} on spot {spot}" for name, spot in zip(names, changed, strict=False)
    )
    nothing = "asks for another spot" if first.asks_again else "marks nothing"
    did = did or ("writes outside the nine spots" if first.strays else nothing)
    summary = (
        f"Given spot {first.spot}, markBoard({first.player}) should put {mark} there, but it {did}."
    )
    if first.moves is None:
        summary += " This shows when it is called on its own, out of turn."
    shown = differences(first.right, first.after)
    figures = [board_figure("Right", first.right, shown), board_figure("Yours", first.after, shown)]
    is_playable = first.moves is not None and first.right == after(first.moves)
    feedback.charge(CHECK, summary, first.moves if is_playable else None, _cause(markings), figures)


def _cause(markings: Sequence[Marking]) -> Cause | None:
    wrong = [marking for marking in markings if marking.is_wrong]
    if all(marking.moves is None for marking in wrong):
        text = "The mark comes from something other than playerNum, such as a count of the moves."
        return Cause("mark-ignores-player", text)
    if all(differences(m.before, m.after) == m.spot for m in wrong):
        used = {(marking.player, marking.after[int(marking.spot) - 1]) for marking in wrong}
        if used == {(2, "0")}:
            return Cause(
                "mark-is-zero", "Player 2's mark is the digit zero; it must be the letter O."
            )
        if used <= {(1, "x"), (2, "o")}:
            return Cause("mark-small-letter", "The marks must be capital letters: 'X' and 'O'.")
        if used == {(1, "O"), (2, "X")}:
            return Cause("marks-swapped", "The marks are swapped: player 1 is X and player 2 is O.")
        if used in ({(2, "X")}, {(1, "O")}):
            return Cause(
                "mark-always-same", "Both players get the same mark. Look for = in place of ==."
            )
    landed = [(marking.spot, differences(marking.before, marking.after)) for marking in markings]
    if all(to == spot.translate(_TRANSPOSED) for spot, to in landed) and any(
        a != b for a, b in landed
    ):
        return Cause("mark-transposed", "The row and the column are the wrong way round.")
    if all(to == str(int(spot) + 1) or spot == "9" for spot, to in landed):
        return Cause("mark-off-by-one", "Spots count from 1 and arrays from 0: subtract 1 first.")
    return None
