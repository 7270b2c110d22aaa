"""Referees tic-tac-toe: each function apart from the others, and then the game, by its model."""

from collections.abc import Sequence

from grader.referee import (
    Cause,
    Ending,
    Functions,
    Game,
    Program,
    Spec,
    Stub,
    Transcript,
    Verdict,
    play_model,
    screen_text,
)

from .game import EMPTY, GRID, MARK, MARKS, PARTS, PRINT, WINNER, after, free_spots, winner
from .mark_board import judge_mark_board, player_shown, takes_player_first
from .model import TicTacToe
from .print_board import judge_print_board
from .winner_found import judge_winner_found

FUNCTIONS = ("mark-board", "print-board", "winner-found")
CHECKS = ("main", *FUNCTIONS[:2], *(f"winner-found/{part}" for part in PARTS), "format", "grid")
WORDING = {"prompt": ("player",), "win": ("player",)}
SWITCHES = ("tenth_move_costs_main",)

_DRAW = "123546879"
_WINS = "14253 41526 71829 12437 21538 31629 12539 31527 415273 142596 174859 213457 123578 132649"
_TENTH_MOVE = (
    "After a draw the program asks for a tenth move. The handout's main() does the same, because "
    "it never adds 1 to numturns; do that after each move. This costs nothing."
)


def expected_outputs(spec: Spec, secret: str | None, moves: Sequence[str]) -> list[str]:
    """Returns what the model answer prints. Raises ValueError for a game that cannot be played."""
    outputs = []
    for turn, move in enumerate([*moves, ""]):
        board = after(moves[:turn])
        if move and (winner(board) or move not in list(free_spots(board))):
            raise ValueError(f"move {turn + 1} is {move}, but the game is over or it is not free")
        win = spec.wording["win"].format(player=winner(board)) + "\n"
        prompt = spec.wording["prompt"].format(player=turn % 2 + 1) if free_spots(board) else ""
        outputs.append(GRID.draw(board) + (win if winner(board) else prompt))
    return outputs


def judge(program: Program, spec: Spec, seed: int, verdict: Verdict) -> None:
    games = program.play_all([Game(tuple(moves)) for moves in (_DRAW, *_WINS.split())])
    functions = Functions(program, spec, [game for game in games if game.outputs], verdict)
    calls = ((game, c, c.moves_after - 1) for game in games for c in game.calls_of(MARK))
    placed = [(MARKS[n % 2], int(game.moves[n]) - 1, call) for game, call, n in calls if n >= 0]
    storages = functions.storages("board", GRID, EMPTY, MARKS, placed, printer=PRINT)
    keeps_step = judge_mark_board(functions, storages)
    judge_print_board(functions, storages)
    judge_winner_found(functions, storages)
    failed = list(filter(verdict.has_failed, FUNCTIONS))
    main = "main" if _alternates(functions) else ""
    board = "" if {"mark-board", "print-board"} & {*failed} else main
    if main and keeps_step and not board:
        _judge_showing(functions)
    marks = "mark-board" if board and not verdict.was_observed("mark-board") else board
    can_stub = WINNER in program.functions and program.functions[WINNER].returns_value
    if can_stub:
        result = main
    elif "winner-found" in failed:
        result = ""
    else:
        result = "winner-found/{kind}"
    stuck = {game.unfinished_call.function for game in games if game.unfinished_call}

    def play_without_faults(planned: Sequence[Game]) -> list[Transcript]:
        """Plays with a winnerFound() that is right, so that no fault is charged twice."""
        stubbed = []
        for moves in (game.moves for game in planned):
            results = tuple(winner(after(moves[:turn])) for turn in range(len(moves) + 1))
            stubs = [Stub(WINNER, results)] if can_stub else []
            if PRINT in stuck:
                stubs.append(Stub(PRINT))
            stubbed.append(Game(moves, stubs=tuple(stubs)))
        return [_up_to_a_fault(game) for game in program.play_all(stubbed, False)]

    playing = play_without_faults if failed or stuck else None
    if "{kind}" in result:  # Only games can show a winnerFound() that cannot be watched.
        depths = [9]
    elif "mark-board" in failed:  # It may refuse most moves.
        depths = [2, 5]
    else:
        depths = [2]
    saw_win = False
    for depth in depths:
        model = TicTacToe(board, marks, result, main if keeps_step else "", depth)
        saw_win = saw_win or "win" in play_model(model, program, spec, seed, verdict, playing)
    draw = games[0]
    asks_on = draw.ending is Ending.WAITING and [c.function for c in draw.calls[-1:]] == [MARK]
    if asks_on and len(draw.calls_of(MARK)) == len(EMPTY) and not verdict.has_failed("main"):
        verdict.note("tenth-move", _TENTH_MOVE, for_instructor=True)
    culprit = next(filter(verdict.has_failed, ("main", *FUNCTIONS)), "memory")
    for check in CHECKS:
        needs_a_win = check in ("main", "format") and culprit != "main"
        if not verdict.was_observed(check) or (needs_a_win and not saw_win):
            verdict.blocked(check, by=culprit)


def _alternates(functions: Functions) -> bool:
    """Says whether the players take turns, and fails main() if they do not."""
    game = functions.games[0]
    calls = game.calls_of(MARK)
    if takes_player_first(functions):
        players = [call.argument for call in calls]
    else:
        # One move may take several calls, as when the first only asks if the spot is free.
        last_calls = {call.moves_after: call for call in calls if call.moves_after}
        players = [player_shown(game, call, turn) for turn, call in last_calls.items()]
    # Numbers other than 1 and 2 are a matter for markBoard(), so long as they take turns.
    right = [1, 2] if {*players} <= {1, 2} else players[:2]
    if (turn := next((at for at, one in enumerate(players) if one != right[at % 2]), None)) is None:
        return True
    if turn == 0:
        summary = "Player 2 moves first."
        cause = Cause("main-player-2-starts", "playerNum must start at 1.")
    else:
        summary = "The same player moves twice in a row."
        cause = Cause("main-no-alternation", "playerNum is not switched after every move.")
    functions.fail("main", summary, game.moves[: turn + 1], cause)
    return False


def _judge_showing(functions: Functions) -> None:
    """Fails main() if it leaves the board out of a turn. A wrong board is no excuse for that."""
    if PRINT not in functions.program.functions:
        return
    for game in map(_up_to_a_fault, functions.games):
        shown = {call.moves_before for call in game.calls if call.function == PRINT}
        # A wrong markBoard() can end the game at any turn, so the last one is not judged.
        for turn, output in enumerate(game.outputs[:-1]):
            if turn not in shown and not GRID.is_drawn(screen_text(output)):
                when = f"after move {turn}" if turn else "at the start"
                functions.fail("main", f"The board is not shown {when}.", game.moves[:turn])
                return


def _up_to_a_fault(game: Transcript) -> Transcript:
    """Cuts a game where a function never returns, or asks again for a spot.

    After that, our moves are not main()'s turns.
    """
    unfinished = game.unfinished_call
    for call in game.calls:
        read = (call.moves_after if call.returned else len(game.moves)) - call.moves_before
        is_refusal = read > (1 if call.returned else 0)
        if is_refusal or call is unfinished:
            outputs = game.outputs[: call.moves_before + (2 if is_refusal else 1)]
            return Transcript(game.game, outputs, Ending.CUT_SHORT, calls=game.calls)
    return game
