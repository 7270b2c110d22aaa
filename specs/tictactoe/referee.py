"""Referees tic-tac-toe: each function apart from the others, and then main() and the wording."""

from collections.abc import Sequence

from grader.referee import Ending, Game, Program, Spec, Stub, Transcript, Verdict, parse_script

from .feedback import Feedback, right_words
from .flow import FlowJudge
from .game import after, check_moves, draw, standard_games, winner
from .mark_board import judge_mark_board
from .print_board import judge_print_board
from .scenery import Scenery
from .speech import Announcer
from .storage import PRINT, WINNER, Caller, unfinished_call
from .winner_found import PARTS, judge_winner_found

CHECKS = (
    "main",
    "mark-board",
    "print-board",
    *(f"winner-found/{p}" for p in PARTS),
    "format",
    "grid",
)
WORDING = {"prompt": ("player",), "win": ("player",)}
SWITCHES = ("tenth_move_costs_main",)


def expected_outputs(spec: Spec, secret: str | None, moves: Sequence[str]) -> list[str]:
    """What the model answer prints. Raises ValueError for a game that cannot be played."""
    check_moves(moves)
    turns = (moves[:turn] for turn in range(len(moves) + 1))
    return [draw(after(made)) + right_words(spec, made) for made in turns]


def judge(program: Program, spec: Spec, seed: int, verdict: Verdict) -> None:
    scripted = [parse_script(game.transcript).moves for game in spec.games if game.item is None]
    planned = [Game(tuple(moves)) for moves in (*scripted, *standard_games())]
    games = [game for game in program.play_all(planned) if game.outputs]
    scenery = Scenery(games)
    feedback, announcer = Feedback(program, spec, verdict, scenery), Announcer(spec, games, scenery)
    caller = Caller(program, games, scenery)
    judge_mark_board(caller, games, feedback)
    judge_print_board(caller, games, feedback)
    judge_winner_found(caller, games, announcer, feedback)
    flow = FlowJudge(spec, announcer, feedback)
    flow.judge(games)
    if not (flow.saw_win or verdict.has_failed("main")) and (
        stubbed := _with_stand_ins(program, games)
    ):
        flow = FlowJudge(spec, Announcer(spec, stubbed, scenery), feedback)
        flow.judge(stubbed)
    for moves in scripted:
        program.confirm(next((game for game in games if game.game.moves == moves), games[0]))
    if flow.saw_win:
        verdict.passed("main", f"{len(games)} games")
    if flow.saw_prompt and (flow.saw_win or verdict.has_failed("main")):
        verdict.passed("format")
    culprits = [
        c for c in ("main", "mark-board", "print-board", "winner-found") if verdict.has_failed(c)
    ]
    crashes = any(game.ending is Ending.CRASHED for game in games)
    if games and not (culprits or crashes or flow.saw_win):
        summary = "No game gets as far as a win. Does the program ask for anything besides spots?"
        verdict.fail("main", summary, games[0])
    for check in CHECKS:
        if not verdict.was_observed(check):
            verdict.blocked(check, by=next(iter(culprits), "memory" if crashes else "main"))


def _with_stand_ins(program: Program, games: Sequence[Transcript]) -> list[Transcript]:
    """When a broken function keeps every game from being won, main() gets to play without it."""
    stuck = {call.function for call in map(unfinished_call, games) if call}
    signature = program.functions.get(WINNER)
    if signature is None or not signature.returns_value:
        return []
    planned = []
    for moves in standard_games():
        results = tuple(winner(after(moves[:turn])) for turn in range(len(moves) + 1))
        stubs = (Stub(WINNER, results), *([Stub(PRINT)] if PRINT in stuck else []))
        planned.append(Game(tuple(moves), stubs=stubs))
    return program.play_all(planned, check_memory=False)
