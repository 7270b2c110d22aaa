"""Judges games whose right output is known: scripted ones, and those played on the reference."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from grader.judge.differences import Comparer
from grader.judge.examples import describe_setup
from grader.judge.findings import Example
from grader.judge.secrets import Secrets
from grader.judge.verdict import Verdict
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Chance, Game
from grader.spec.load import Assignment
from grader.spec.model import ScriptedGame
from grader.spec.script import parse_script
from grader.text import count, decode, to_utf8

_ROOM_WITHIN_ANY_LIMIT = 512


def judge_games(
    program: Runner, assignment: Assignment, secrets: Secrets, comparer: Comparer, verdict: Verdict
) -> None:
    spec, played = assignment.spec, Counter[str]()
    for scripted in sorted((*spec.games, *assignment.recorded), key=lambda game: game.hidden):
        if scripted.item is None or program.has_run_away_too_often:
            continue
        if (chance := secrets.chance_for(scripted.secret)) is not None:
            game, expected = _prepare(scripted, chance, assignment)
            charge_game(program, game, expected, scripted, comparer, verdict)
        # A secret that the program cannot draw is its draw's fault, if it can draw any at all.
        if chance is not None or secrets.seen or assignment.referee:
            played[scripted.item] += chance is not None
    for item, games in played.items():
        verdict.passed(item, "" if assignment.referee else count(games, "scripted game"))


def game_of(example: Example, assignment: Assignment) -> Game | None:
    """An example holds its arguments, files and input only in words; the spec holds them whole."""
    if not example.setup:
        return Game(example.moves, example.chance)
    for scripted in assignment.spec.games:
        game = _prepare(scripted, example.chance, assignment)[0]
        if (_caption(scripted), describe_setup(game)) == (example.caption, example.setup):
            return replace(game, moves=example.moves)
    return None


def _caption(scripted: ScriptedGame) -> str:
    secret = f" The secret is {scripted.secret}." if scripted.secret else ""
    return f"Game: {scripted.name}.{secret}"


def _prepare(
    scripted: ScriptedGame, chance: Chance, assignment: Assignment
) -> tuple[Game, Sequence[str]]:
    script, piped = parse_script(scripted.transcript), None
    expected = script.outputs
    if scripted.input_file and scripted.output_file:
        piped = to_utf8(assignment.files[scripted.input_file])
        expected = (decode(to_utf8(assignment.files[scripted.output_file])),)
    longest = max(len(text.encode()) for text in expected)
    game = Game(
        script.moves,
        chance,
        hidden=scripted.hidden,
        arguments=scripted.arguments,
        files=tuple((name, text.encode()) for name, text in scripted.files.items()),
        wanted_files=tuple(scripted.expect_files),
        piped=piped,
        output_room=2 * max(longest - _ROOM_WITHIN_ANY_LIMIT, 0),
    )
    return game, expected


def charge_game(
    program: Program,
    game: Game,
    expected: Sequence[str],
    scripted: ScriptedGame,
    comparer: Comparer,
    verdict: Verdict,
) -> None:
    """Each check is charged once, with the game cut off where it went wrong."""
    played, charged = program.play(game), set()
    for check, summary, wanted, cause in comparer.differences(played, expected, scripted):
        if not summary:
            verdict.blocked(str(scripted.item), by=check)
        elif check not in charged:
            charged.add(check)
            shown = program.play(replace(game, moves=game.moves[: max(wanted, default=None)]))
            caption = _caption(scripted)
            verdict.fail(check, summary, shown, expected=wanted, caption=caption, cause=cause)
    if (wording := comparer.spec.item_checking("wording")) and any(played.outputs):
        verdict.passed(wording.id)
