"""Judges winnerFound() on every board that a game can reach."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence

from grader.referee import Call, Cause, Game, Transcript, listing

from .feedback import Feedback, board_figure
from .game import (
    ALL_LINES,
    EMPTY,
    LINES,
    MARKS,
    NO_WINNER,
    after,
    covering_games,
    free_spots,
    is_over,
    kinds,
    reachable,
    winner,
    won_lines,
)
from .screen import find_board
from .speech import Announcer
from .storage import BOARD, WINNER, Caller, Storage, changes, unfinished_call

CHECK = "winner-found"
PARTS = (*LINES, NO_WINNER)

_SPOILT = "changes the board"

Answers = dict[str, int | str]
"""For each board: what the function returned, or a phrase for what it did instead."""


def judge_winner_found(
    caller: Caller, games: Sequence[Transcript], announcer: Announcer, feedback: Feedback
) -> None:
    signature, verdict = caller.program.functions.get(WINNER), feedback.verdict
    if signature and not signature.returns_value:
        feedback.charge(CHECK, "winnerFound() is void, so it cannot give 1, 2 or 0.", None)
    if verdict.has_failed(CHECK):
        return
    answers: Answers = {}
    for storage in caller.storages() if caller.can_call(WINNER, 0) else ():
        if not answers or _wrong(answers):
            other = _alone(caller, storage, feedback)
            answers = other if not answers or len(_wrong(other)) < len(_wrong(answers)) else answers
    if answers and not _is_right_in_play(_wrong(answers), caller, announcer, feedback):
        if not _wrong(answers):
            answers |= _in_play(games, caller, announcer, feedback)
    else:
        games = [
            *games,
            *caller.program.play_all([Game(tuple(g)) for g in covering_games()], False),
        ]
        answers = _in_play(games, caller, announcer, feedback)
    _give_verdict(answers, feedback)


@functools.cache
def _boards_by_part() -> dict[str, list[str]]:
    boards: dict[str, list[str]] = {part: [] for part in PARTS}
    for board in reachable():
        boards[kinds(board)[0]].append(board)
    return boards


@functools.cache
def _winners() -> dict[str, int]:
    return {board: winner(board) for board in reachable()}


def _wrong(answers: Answers) -> list[str]:
    right = _winners()
    wrong = (board for board, answer in answers.items() if answer != right[board])
    return sorted(wrong, key=lambda board: -len(free_spots(board)))


def _alone(caller: Caller, storage: Storage, feedback: Feedback) -> Answers:
    """A run for each part, so that a crash on one kind of board hides nothing about the others."""
    answers: Answers = {}
    for part, boards in _boards_by_part().items():
        game = caller.on_boards(WINNER, boards, storage)
        calls = [call for call in game.calls if call.function == WINNER]
        for board, call in zip(boards, calls, strict=False):
            if call.returned:
                spoils = part == NO_WINNER and call.before != call.after
                answers[board] = _SPOILT if spoils else call.result
            elif unfinished_call(game):
                answers[board] = f"does not finish. {feedback.verdict.ending(game)}"[:-1]
            else:
                return {}
    return answers


def _in_play(
    games: Sequence[Transcript], caller: Caller, announcer: Announcer, feedback: Feedback
) -> Answers:
    """After a wrong markBoard(), it is right to go by the players, or else by the marks as they lie."""
    storage, right = caller.as_marked(), _winners()
    given = [pair for game in games for pair in _answers_in(game, storage, announcer, feedback)]
    readings = [given]
    if storage and caller.storage and storage != caller.storage:
        lying = {b: winner(caller.storage.read(storage.write(b))) for b, _ in given if b in right}
        readings.append([(b, _by_marks(b, answer, lying[b])) for b, answer in given if b in right])
    tables: list[Answers] = [{} for _ in readings]
    for answers, pairs in zip(tables, readings, strict=True):
        for board, answer in pairs:
            if board in right and answers.get(board, right[board]) == right[board]:
                answers[board] = answer
    return min(tables, key=lambda answers: len(_wrong(answers)))


def _by_marks(board: str, answer: int | str, wanted: int) -> int | str:
    if answer == wanted:
        return winner(board)
    return "does not go by the marks in the array" if answer == winner(board) else answer


def _answers_in(
    game: Transcript, storage: Storage | None, announcer: Announcer, feedback: Feedback
) -> Iterator[tuple[str, int | str]]:
    calls = [call for call in game.calls if call.function == WINNER]
    stopped_in = unfinished_call(game)
    for turn in range(1, len(game.outputs)):
        made = [call for call in calls if call.moves_before == turn]
        board, text = after(game.moves[:turn]), feedback.scenery.read(game.outputs[turn])
        if made and storage:
            board = storage.read(made[-1].before[BOARD])
        elif (shown := find_board(text)) and shown.board != board:
            return
        if made and made[-1] is stopped_in:
            yield board, f"does not finish. {feedback.verdict.ending(game)}"[:-1]
        elif storage and not is_over(board) and any(_spoils(call, storage) for call in made):
            yield board, _SPOILT
        elif made and made[-1].returned:
            # One that is asked about each player in turn may rightly say 0 first.
            yield board, next((call.result for call in made if call.result), 0)
        elif made or WINNER not in feedback.program.functions:
            named = announcer.winners(text)
            yield board, (named[0] or winner(board)) if named else 0


def _spoils(call: Call, storage: Storage) -> bool:
    return not changes(call).keys().isdisjoint(storage.cells)


def _is_right_in_play(
    wrong: Sequence[str], caller: Caller, announcer: Announcer, feedback: Feedback
) -> bool:
    """If so, it relies on something besides the array, and cannot be tested alone."""
    sample = [*wrong[:3], *wrong[3 :: len(wrong) // 8 + 1]]
    games = caller.program.play_all([Game(tuple(reachable()[board])) for board in sample])
    live = _in_play(games, caller, announcer, feedback)
    return any(live.get(board) == winner(board) for board in sample)


def _give_verdict(answers: Answers, feedback: Feedback) -> None:
    wrong = _wrong(answers)
    for part, boards in _boards_by_part().items():
        if seen := len(answers.keys() & boards):
            feedback.verdict.passed(f"{CHECK}/{part}", f"{seen:,} boards ({part})")
    charged = set[str]()
    # A board with two kinds of line says nothing new once one of those kinds has failed.
    for board in sorted(wrong, key=lambda board: len(kinds(board))):
        if charged.isdisjoint(kinds(board)):
            charged.update(kinds(board))
            answer = answers[board]
            did = f"returns {answer}" if isinstance(answer, int) else answer
            summary = f"On this board winnerFound() should return {winner(board)}, but it {did}."
            figures = [board_figure("The board", board, "".join(won_lines(board)))]
            for part in kinds(board):
                cause = _cause(answers, wrong, part)
                feedback.charge(f"{CHECK}/{part}", summary, reachable()[board], cause, figures)


def _cause(answers: Mapping[str, int | str], wrong: Sequence[str], part: str) -> Cause | None:
    if part == NO_WINNER:
        return _false_win(answers, [board for board in wrong if not winner(board)])
    given = {(winner(board), answers[board]) for board in wrong if winner(board)}
    wins = [board for board in answers if len(won_lines(board)) == 1]
    if given == {(2, 0)} and all(answers[board] == 0 for board in wins if winner(board) == 2):
        return Cause(
            "o-never-wins", "Player 2 never wins. Is the test for '0' (zero) in place of 'O'?"
        )
    if given == {(2, 1)} and all(answers[board] == 1 for board in wins):
        return Cause("winner-always-1", "It returns 1 whoever has won; three O's must give 2.")
    if given == {(1, 2), (2, 1)}:
        return Cause("winners-swapped", "The players are swapped: X is player 1 and O is player 2.")
    if given == {(1, ord("X")), (2, ord("O"))}:
        return Cause("winner-is-mark", "It returns the winner's mark, not the player's number.")
    missed = {
        (line, mark)
        for line in LINES[part]
        for mark in MARKS
        if {answers[b] for b in wins if won_lines(b) == (line,) and b[int(line[0]) - 1] == mark}
        == {0}
    }
    if not missed:
        return None
    lines, marks = sorted({line for line, _ in missed}), {mark for _, mark in missed}
    names = f"{part if len(lines) > 1 else part[:-1]} {listing(['-'.join(line) for line in lines])}"
    whose = f" for {marks.pop()}" if len(marks) == 1 else ""
    text = f"The {names} {'are' if len(lines) > 1 else 'is'} never a win{whose}."
    return Cause("line-missed-" + "-".join(lines), text)


def _false_win(answers: Mapping[str, int | str], wrong: Sequence[str]) -> Cause | None:
    given = {answers[board] for board in wrong}
    if _SPOILT in given:
        return Cause("winner-assigns", "A test assigns to the board. Look for = in place of ==.")
    if any(isinstance(answer, str) for answer in given):
        return None
    if not any(map(free_spots, wrong)):
        return Cause("draw-not-zero", "A full board with no line has no winner either: return 0.")
    if given.isdisjoint((1, 2)):
        return Cause("no-return-zero", "With no winner it must end with return 0.")
    for size in (3, 2):
        for spots in itertools.combinations(range(len(EMPTY)), size):
            name = "".join(EMPTY[spot] for spot in spots)
            if name not in ALL_LINES and all(len({b[s] for s in spots}) == 1 for b in wrong):
                return Cause(
                    "false-line", f"Spots {'-'.join(name)} count as a line. Check the indexes."
                )
    return None
