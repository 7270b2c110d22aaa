"""Judges printBoard(), and the extra credit for its grid."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.referee import Cause, Functions, Game, Storage, Transcript, listing, screen_text

from .game import EMPTY, GRID, MARKS, PRINT, after, differences, free_spots, reachable

CHECK = "print-board"
_AS_CHARACTERS = "Free spots hold 1 to 9, which %c prints as invisible characters. Use %d."
_AS_NUMBERS = "Marks are printed with %d, which gives their codes, 88 and 79. Use %c."
_BY_DIGITS_OF_THE_EMPTY_BOARD = [
    (".*495051.*", "spots-as-codes", "Free spots hold '1' to '9', and %d prints codes. Use %c."),
    ("123456|456789|1245|124578", "spots-missing", "A row or a column is left out by a loop."),
    ("147258369", "print-transposed", "Rows are printed as columns: the two indexes are swapped."),
    ("", "spots-unnumbered", "A free spot must show its number, 1 to 9."),
    (EMPTY, "rows-not-broken", "The spots are all there, but not three to a line."),
]


class Printing(NamedTuple):
    text: str
    board: str
    changes_marks: bool = False


def judge_print_board(functions: Functions, storages: Sequence[Storage]) -> None:
    every, games = list(reachable()), functions.games
    boards = [*every[:10], *every[10:82:7], *every[82::150]]
    can_call = functions.can_call(PRINT, 0)
    alone = {one: functions.on_boards(PRINT, boards, one) for one in storages if can_call}
    never_ends = functions.fails_to_finish(CHECK, PRINT, [*games, *list(alone.values())[:1]])
    readings = (_printings([game], [storage]) for storage, game in alone.items())
    printings = min(readings, key=lambda one: len(_wrong(one, storages)), default=[])
    # One that is right in play prints from something besides the array, and is judged in play.
    suspect = [one.board for one in _wrong(printings, storages)[:1]]
    played = functions.program.play_all([Game(tuple(reachable()[board])) for board in suspect])
    live = _printings(played, storages)
    if not alone or (any(one.board in suspect for one in live) and not _wrong(live, storages)):
        printings = _printings(games, storages)
    if (wrong := _wrong(printings, storages)) and not never_ends:
        _charge(functions, wrong[0])
    elif printings:
        functions.verdict.passed(CHECK, f"{len({one.board for one in printings})} boards printed")
    # A full board cannot be mistaken for a numbered key printed beside it.
    drawn = (one for one in printings if one.text.strip())
    for best in sorted(drawn, key=lambda one: len(free_spots(one.board)))[:1]:
        functions.verdict.passed("grid")
        if missing := listing(GRID.missing_lines(best.text, best.board), "or its"):
            functions.fail("grid", f"The board has no lines between its {missing}.", ())


def _printings(games: Sequence[Transcript], storages: Sequence[Storage]) -> list[Printing]:
    if storages and (calls := [call for game in games for call in game.calls_of(PRINT)]):
        read = storages[-1].read
        return [Printing(screen_text(c.printed), read(c), read(c) != read(c, True)) for c in calls]
    # With the screen alone, a readable board with marks in the wrong places is markBoard()'s doing.
    return [
        Printing(text, (turn and GRID.read(text, board)) or board)
        for game in games
        for turn, text in enumerate(map(screen_text, game.outputs))
        if GRID.read(text, board := after(game.moves[:turn])) or GRID.is_drawn(text)
    ]


def _wrong(printings: Sequence[Printing], storages: Sequence[Storage]) -> list[Printing]:
    """Returns the wrong ones, emptiest first. Showing what a wrong markBoard() stores is right."""
    own = [str.maketrans(MARKS, "".join(chr(v & 0xFF) for v in one.values)) for one in storages]
    usual = [GRID.extra_cells(one.text, EMPTY) for one in printings if one.board == EMPTY]

    def is_wrong(text: str, board: str) -> bool:
        is_shown = any(GRID.read(text, one) == one for one in (board, *map(board.translate, own)))
        has_more = bool(usual) and GRID.extra_cells(text, board) > usual[0]
        return not is_shown or has_more or GRID.has_extra_row(text, board)

    wrong = [one for one in printings if one.changes_marks or is_wrong(one.text, one.board)]
    return sorted(wrong, key=lambda one: -len(free_spots(one.board)))


def _charge(functions: Functions, first: Printing) -> None:
    text, board, changes_marks = first
    did = "does not show this board as nine spots in order, three to a row"
    figures = [GRID.figure("The board", board)]
    if changes_marks:
        did = "changes the board that it prints. Look for = in place of =="
    elif GRID.has_extra_row(text, board):
        did = "prints a fourth row. Check where its loop stops"
    elif (shown := GRID.read(text, board)) and shown != board:
        did = f"shows the wrong thing on spot {listing(list(differences(board, shown)))}"
        figures = GRID.compare(board, shown)
    functions.fail(CHECK, f"printBoard() {did}.", reachable().get(board), _cause(first), figures)


def _cause(first: Printing) -> Cause | None:
    if re.search("[\x01-\x07]", first.text):
        return Cause("spots-as-characters", _AS_CHARACTERS)
    if first.board != EMPTY:
        return Cause("marks-as-numbers", _AS_NUMBERS) if re.search("88|79", first.text) else None
    digits = re.sub(r"\D", "", first.text)
    fits = (told for shape, *told in _BY_DIGITS_OF_THE_EMPTY_BOARD if re.fullmatch(shape, digits))
    return next((Cause(*told) for told in fits if first.text.strip()), None)
