"""Judges printBoard(), and the extra credit for its grid."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.referee import Call, Cause, Game, Transcript, listing

from .feedback import Feedback, board_figure, differences
from .game import EMPTY, MARKS, after, free_spots, reachable
from .screen import WORD, find_board, missing_grid_lines
from .storage import BOARD, PRINT, Caller, Storage, changes, unfinished_call

CHECK = "print-board"


class Printing(NamedTuple):
    board: str
    text: str
    changes_board: bool = False


def judge_print_board(caller: Caller, games: Sequence[Transcript], feedback: Feedback) -> None:
    trials = [_alone(caller, storage) for storage in caller.storages() if caller.can_call(PRINT, 0)]
    for game in sorted(games, key=lambda game: len(game.moves)) + [game for game, _ in trials[:1]]:
        if (call := unfinished_call(game)) and call.function == PRINT:
            summary = f"printBoard() does not finish. {feedback.verdict.ending(game)}"
            feedback.charge(CHECK, summary, None if game.game.steps else game.moves)
            break
    printings = min(
        (found for _, found in trials), key=lambda p: len(_wrong(p, caller)), default=[]
    )
    wrong = _wrong(printings, caller)
    if not printings or (wrong and _is_right_in_play(wrong[0].board, caller)):
        printings = _in_play(caller, games)
        wrong = _wrong(printings, caller)
    if wrong and not feedback.verdict.has_failed(CHECK):
        _charge(wrong, feedback)
    elif printings:
        feedback.verdict.passed(CHECK, f"{len({one.board for one in printings})} boards printed")
    _judge_grid(printings, wrong, feedback)


def _boards() -> list[str]:
    """Each mark alone on each spot, as far as games allow, and a spread of fuller boards."""
    boards = list(reachable())
    return [*boards[:10], *boards[10:82:7], *boards[82::150]]


def _alone(caller: Caller, storage: Storage) -> tuple[Transcript, list[Printing]]:
    game = caller.on_boards(PRINT, _boards(), storage)
    calls = [call for call in game.calls if call.function == PRINT and call.returned]
    return game, [
        _printing(board, call, caller) for board, call in zip(_boards(), calls, strict=False)
    ]


def _printing(board: str, call: Call, caller: Caller) -> Printing:
    return Printing(board, caller.scenery.read(call.printed), bool(changes(call)))


def _in_play(caller: Caller, games: Sequence[Transcript]) -> list[Printing]:
    calls = [
        call for game in games for call in game.calls if call.function == PRINT and call.returned
    ]
    if calls and caller.storage:
        storage = caller.storages()[-1]
        read = [_printing(storage.read(call.before[BOARD]), call, caller) for call in calls]
        return [printing for printing in read if "?" not in printing.board]
    # With the screen alone, a readable board with marks in the wrong places is markBoard()'s doing.
    printings = []
    for game in games:
        for turn, output in enumerate(game.outputs):
            shown = find_board(text := caller.scenery.read(output), after(game.moves[:turn]))
            drawing = [line for line in text.split("\n") if not WORD.search(line)]
            if shown or "".join(drawing).strip():
                board = shown.board if shown and turn else after(game.moves[:turn])
                printings.append(Printing(board, text))
    return printings


def _is_right_in_play(board: str, caller: Caller) -> bool:
    """If so, it prints from something besides the array, and cannot be tested alone."""
    game = caller.program.play_all([Game(tuple(reachable()[board]))])[0]
    printings = _in_play(caller, [game])
    same = [printing for printing in printings if printing.board == board]
    return bool(same) and not _wrong([*printings[:1], *same], caller)


def _wrong(printings: Sequence[Printing], caller: Caller) -> list[Printing]:
    own = str.maketrans(
        MARKS,
        "".join(chr(mark & 0xFF) for mark in caller.storages()[-1].marks)
        if caller.storage
        else MARKS,
    )
    empty = next((find_board(one.text) for one in printings if one.board == EMPTY), None)
    wrong = []
    for printing in printings:
        shown = find_board(printing.text, printing.board)
        is_right = shown is not None and shown.board in (
            printing.board,
            printing.board.translate(own),
        )
        has_extra = shown is not None and (
            shown.has_fourth_row or (empty is not None and shown.other_marks > empty.other_marks)
        )
        if not is_right or has_extra or printing.changes_board:
            wrong.append(printing)
    return sorted(wrong, key=lambda printing: -len(free_spots(printing.board)))


def _charge(wrong: Sequence[Printing], feedback: Feedback) -> None:
    first = wrong[0]
    shown = find_board(first.text)
    summary = "printBoard() does not show this board as nine spots in order, three to a row."
    figures = [board_figure("The board", first.board)]
    if first.changes_board:
        summary = "printBoard() changes the board that it prints. Look for = in place of ==."
    elif shown and shown.has_fourth_row:
        summary = "printBoard() prints a fourth row. Check where its loop stops."
    elif shown and (spots := differences(first.board, shown.board)):
        summary = f"printBoard() shows the wrong thing on spot {listing(list(spots))}."
        figures = [
            board_figure("The board", first.board, spots),
            board_figure("Shown", shown.board, spots),
        ]
    feedback.charge(CHECK, summary, reachable().get(first.board), _cause(first), figures)


def _cause(first: Printing) -> Cause | None:
    digits = re.sub(r"\D", "", first.text)
    if first.board != EMPTY and re.search("88|79", first.text):
        text = "Marks are printed with %d, which gives their codes, 88 and 79. Print them with %c."
        return Cause("marks-as-numbers", text)
    if re.search("[\x01-\x07]", first.text):
        text = (
            "Free spots hold 1 to 9, which %c prints as invisible characters. Print them with %d."
        )
        return Cause("spots-as-characters", text)
    if "495051" in digits:
        text = "Free spots hold '1' to '9', and %d prints their codes. Print them with %c."
        return Cause("spots-as-codes", text)
    if first.board == EMPTY and digits in ("123456", "456789", "1245", "124578"):
        return Cause(
            "spots-missing", "A row or a column is left out. Check the bounds of both loops."
        )
    if first.board == EMPTY and digits == "147258369":
        return Cause(
            "print-transposed", "Rows are printed as columns: the two indexes are swapped."
        )
    if first.board == EMPTY and not digits and first.text.strip():
        return Cause("spots-unnumbered", "A free spot must show its number, 1 to 9.")
    if first.board == EMPTY and digits == EMPTY:
        return Cause("rows-not-broken", "The spots are all there, but not three to a line.")
    return None


def _judge_grid(
    printings: Sequence[Printing], wrong: Sequence[Printing], feedback: Feedback
) -> None:
    drawn = [printing for printing in printings if printing.text.strip()]
    if not drawn:
        return
    # A full board cannot be mistaken for a numbered key printed beside it.
    best = min(drawn, key=lambda printing: (printing in wrong, len(free_spots(printing.board))))
    feedback.verdict.passed("grid")
    # A board that cannot be read may stand beside a key that can, and the key needs no lines.
    texts = [best.text, feedback.scenery.without_key(best.text)] if wrong else [best.text]
    if missing := min(map(missing_grid_lines, texts), key=len):
        summary = f"The board has no lines between its {listing(missing, 'or its')}."
        game = feedback.program.play(Game())
        feedback.verdict.fail("grid", summary, game, caption="This is extra credit.")
