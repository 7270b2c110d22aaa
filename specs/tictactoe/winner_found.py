"""Judges winnerFound() on every board that a game can reach."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.referee import Functions, Game, Storage, Transcript, screen_text

from .game import GRID, PARTS, WINNER, after, free_spots, kinds, reachable, winner, won_lines
from .winner_causes import SPOILT, Answers, cause_of

CHECK = "winner-found"


def judge_winner_found(functions: Functions, storages: Sequence[Storage]) -> None:
    signature, play_all = functions.program.functions.get(WINNER), functions.program.play_all
    if signature and not signature.returns_value:
        functions.fail(CHECK, "winnerFound() is void, so it cannot give 1, 2 or 0.")
    if not signature or functions.verdict.has_failed(CHECK):
        return

    def in_play(games: Sequence[Transcript]) -> Answers:
        """Returns its answers. After a wrong markBoard(), it may go by the players or the marks."""
        candidates: Sequence[Storage | None] = storages or [None]
        readings = (
            [a for game in games for a in _answers(functions, game, one)] for one in candidates
        )
        # Of two answers for one board, a wrong one counts.
        tables = (dict(sorted(one, key=lambda a: a[1] != winner(a[0]))) for one in readings)
        return min(tables, key=lambda one: len(_wrong(one)))

    alone = (_alone(functions, one) for one in storages if functions.can_call(WINNER, 0))
    wrong = _wrong(answers := min(alone, key=lambda one: len(_wrong(one)), default={}))
    # One that is right in play relies on something besides the array, and is judged in play.
    suspect = [*wrong[:3], *wrong[3 :: len(wrong) // 8 + 1]]
    live = in_play(play_all([Game(tuple(reachable()[board])) for board in suspect]))
    if not answers or any(live.get(board) == winner(board) for board in suspect):
        answers = in_play([*functions.games, *play_all(_covering_games(), False)])
    elif not wrong:
        answers |= in_play(functions.games)
    for part, seen in Counter(kinds(board)[0] for board in answers).items():
        functions.verdict.passed(f"{CHECK}/{part}", f"{seen:,} boards ({part})")
    wrong, charged = _wrong(answers), set[str]()
    for board in sorted(wrong, key=lambda board: len(kinds(board))):
        # A board with two kinds of line says nothing new once one of those kinds has failed.
        if not charged.isdisjoint(kinds(board)):
            continue
        for part in kinds(board):
            charged.add(part)
            did = answers[board] if isinstance(answers[board], str) else f"returns {answers[board]}"
            summary = f"On this board winnerFound() should return {winner(board)}, but it {did}."
            figure = GRID.figure(
                "The board", board, (int(s) - 1 for s in "".join(won_lines(board)))
            )
            cause = cause_of(answers, wrong, part)
            functions.fail(f"{CHECK}/{part}", summary, reachable().get(board), cause, [figure])


@functools.cache
def _boards_by_part() -> dict[str, list[str]]:
    firsts = {board: kinds(board)[0] for board in reachable()}
    return {part: [board for board, first in firsts.items() if first == part] for part in PARTS}


@functools.cache
def _covering_games() -> list[Game]:
    """Returns games that between them pass through every reachable board."""
    seen, games = set[str](), []
    for moves in (moves for board, moves in reversed(reachable().items()) if board not in seen):
        seen.update(after(moves[:turn]) for turn in range(len(moves) + 1))
        games.append(Game(tuple(moves)))
    return games


def _wrong(answers: Answers) -> list[str]:
    wrong = (board for board, answer in answers.items() if answer != winner(board))
    return sorted(wrong, key=lambda board: -len(free_spots(board)))


def _alone(functions: Functions, storage: Storage) -> Answers:
    """Calls it on every board. Each part has a run, so that a crash hides nothing of the others."""
    answers: Answers = {}
    for boards in _boards_by_part().values():
        game = functions.on_boards(WINNER, boards, storage)
        calls = game.calls_of(WINNER)
        for board, call in zip(boards, calls, strict=False):
            spoils = call.before != call.after and not winner(board)
            answers[board] = SPOILT if spoils else call.result
        if game.unfinished_call and len(calls) < len(boards):
            answers[boards[len(calls)]] = f"does not finish. {functions.verdict.ending(game)}"[:-1]
        elif len(calls) < len(boards):
            return {}
    return answers


def _answers(
    functions: Functions, game: Transcript, storage: Storage | None
) -> Iterator[tuple[str, int | str]]:
    unfinished = game.unfinished_call
    asked = (call for call in game.calls if call.function == WINNER)
    for turn, group in itertools.groupby(asked, lambda call: call.moves_before):
        calls = list(group)
        first, last = calls[0], calls[-1]
        board = storage.read(first) if storage else after(game.moves[:turn])
        if storage and "\0" in storage.characters(first):
            return  # main() has not set the board up.
        if not storage and GRID.read(screen_text(game.outputs[turn]), board) not in (None, board):
            return
        if last is unfinished:
            yield board, f"does not finish. {functions.verdict.ending(game)}"[:-1]
        elif (
            storage
            and storage.read(last, True) != board
            and not winner(board)
            and free_spots(board)
        ):
            yield board, SPOILT
        elif last.returned:
            # One that is asked about each player in turn may rightly say 0 first.
            yield board, next((call.result for call in calls if call.result), 0)
