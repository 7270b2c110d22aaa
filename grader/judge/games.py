"""Judges games whose right output is known: scripted ones, and those played on the reference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.compare import fits_pattern, normalise, same_text
from grader.judge.endings import describe_ending
from grader.judge.examples import describe_setup
from grader.judge.findings import Cause, Example
from grader.judge.near_miss import is_wording_slip, name_slip
from grader.judge.secrets import Secrets
from grader.judge.verdict import Verdict
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.load import Assignment
from grader.spec.model import ScriptedGame, Spec
from grader.spec.script import parse_script
from grader.text import count, decode, shorten, to_utf8

_ROOM_WITHIN_ANY_LIMIT = 512


class Difference(NamedTuple):
    check: str
    summary: str
    expected: dict[int, str]
    cause: Cause | None = None


def judge_games(
    program: Runner, assignment: Assignment, secrets: Secrets, verdict: Verdict
) -> None:
    spec, played = assignment.spec, Counter[str]()
    for scripted in sorted((*spec.games, *assignment.recorded), key=lambda game: game.hidden):
        if scripted.item is None or program.has_run_away_too_often:
            continue
        if (chance := secrets.chance_for(scripted.secret)) is not None:
            game, expected = _prepare(scripted, chance, assignment)
            charge_game(program, game, expected, scripted, spec, verdict)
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
    spec: Spec,
    verdict: Verdict,
) -> None:
    """Each check is charged once, with the game cut off where it went wrong."""
    played, charged = program.play(game), set()
    for check, summary, wanted, cause in differences(played, expected, scripted, spec):
        if not summary:
            verdict.blocked(str(scripted.item), by=check)
        elif check not in charged:
            charged.add(check)
            turn = max(wanted, default=len(played.moves))
            shown = played
            if turn < len(played.moves):
                shown = program.play(replace(game, moves=game.moves[:turn]))
            caption = _caption(scripted)
            verdict.fail(check, summary, shown, expected=wanted, caption=caption, cause=cause)
    if (wording := spec.item_checking("wording")) and any(played.outputs):
        verdict.passed(wording.id)


def differences(
    played: Transcript, expected: Sequence[str], scripted: ScriptedGame, spec: Spec
) -> Iterator[Difference]:
    """Up to the first that costs the game's own item. One with no summary says what blocked it."""
    item, wording = str(scripted.item), spec.item_checking("wording")
    how, is_same = (
        scripted.compare or spec.compare,
        fits_pattern if scripted.patterns else same_text,
    )
    stopped, last = played.ending.is_abnormal, len(played.outputs) - 1
    is_complete = False
    for index, (output, wanted) in enumerate(zip(played.outputs, expected, strict=False)):
        actual, final = decode(output), index == len(expected) - 1 and scripted.ends
        if is_same(actual, wanted, how, final):
            is_complete = index == len(expected) - 1
            continue
        if stopped and index == last:
            break
        cause = name_slip(*(normalise(text, how, final) for text in (actual, wanted)))
        after = " at the start" if len(expected) > 1 else ""
        if index:
            after = f' after "{shorten(played.moves[index - 1], 30)}" is typed'
        found = Difference(
            item, f"The output{after} is not what was expected.", {index: wanted}, cause
        )
        if wording and is_wording_slip(actual, wanted, final):
            yield found._replace(check=wording.id)
            if not how.strict_wording:
                continue
        yield found
        return
    memory = spec.item_checking("memory")
    if played.ending is Ending.CRASHED and memory and memory.worth:
        if not is_complete:
            yield Difference(memory.id, "", {})
    elif stopped or len(played.moves) < len(played.game.moves):
        yield Difference(item, describe_ending(played, spec.limits), {last: expected[last]})
    elif summary := _wrong_ending(played, scripted):
        yield Difference(item, summary, {})
    else:
        for (name, wanted), data in zip(scripted.expect_files.items(), played.files, strict=True):
            if data is None or not is_same(decode(data), wanted, how, True):
                held = (
                    "was not written" if data is None else f'holds "{shorten(decode(data), 200)}"'
                )
                summary = f'The file {name} should hold "{shorten(wanted, 200)}", but it {held}.'
                yield Difference(
                    item, summary, {}, None if data is None else name_slip(decode(data), wanted)
                )


def _wrong_ending(played: Transcript, scripted: ScriptedGame) -> str:
    has_ended = played.ending is Ending.EXITED
    if has_ended != scripted.ends and not played.paused:
        return (
            "The program ended, but it should ask for more input."
            if has_ended
            else "The program should end here, but it waits for more input."
        )
    if scripted.exit_status not in (None, played.code):
        return f"The exit status should be {scripted.exit_status}, not {played.code}."
    return ""
