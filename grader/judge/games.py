"""Judges games whose right output is known: scripted ones, and those played on the reference."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.judge.compare import fits_pattern, normalise, same_text
from grader.judge.findings import Cause
from grader.judge.near_miss import is_wording_slip, name_slip
from grader.judge.secrets import Secrets
from grader.judge.verdict import Verdict
from grader.run.program import Program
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
    program: Program, assignment: Assignment, secrets: Secrets, seed: int, verdict: Verdict
) -> None:
    spec, played = assignment.spec, Counter[str]()
    # Hidden ones last, so that they take the place of no failure that can be shown.
    for scripted in sorted((*spec.games, *assignment.recorded), key=lambda game: game.hidden):
        if scripted.item is None or program._has_run_away_too_often:
            continue
        chance = (
            Chance(seed << 8) if scripted.secret is None else secrets.chance_for(scripted.secret)
        )
        if chance is not None:
            game, expected = _prepare(scripted, chance, assignment)
            charge_game(program.play(game), expected, scripted, spec, verdict)
        # A secret that the program cannot draw is its draw's fault, if it can draw any at all.
        if chance is not None or secrets.seen or assignment.referee:
            played[scripted.item] += chance is not None
    for item, games in played.items():
        verdict.passed(item, f"{count(games, 'scripted game')}" * (assignment.referee is None))


def _prepare(
    scripted: ScriptedGame, chance: Chance, assignment: Assignment
) -> tuple[Game, Sequence[str]]:
    script, piped = parse_script(scripted.transcript), None
    expected = script.outputs
    if scripted.input_file and scripted.output_file:
        piped = to_utf8(assignment.files[scripted.input_file])
        expected = (decode(to_utf8(assignment.files[scripted.output_file])),)
    game = Game(
        script.moves,
        chance,
        hidden=scripted.hidden,
        arguments=scripted.arguments,
        files=tuple((name, text.encode()) for name, text in scripted.files.items()),
        wanted_files=tuple(scripted.expect_files),
        piped=piped,
        output_room=2
        * max(max(len(text.encode()) for text in expected) - _ROOM_WITHIN_ANY_LIMIT, 0),
    )
    return game, expected


def charge_game(
    played: Transcript,
    expected: Sequence[str],
    scripted: ScriptedGame,
    spec: Spec,
    verdict: Verdict,
) -> None:
    caption = f"Game: {scripted.name}." + (
        f" The secret is {scripted.secret}." if scripted.secret else ""
    )
    for check, summary, wanted, cause in differences(played, expected, scripted, spec, verdict):
        if summary:
            verdict.fail(check, summary, played, expected=wanted, caption=caption, cause=cause)
        else:
            verdict.blocked(str(scripted.item), by=check)
    if (wording := spec.item_checking("wording")) and any(played.outputs):
        verdict.passed(wording.id)


def differences(
    played: Transcript,
    expected: Sequence[str],
    scripted: ScriptedGame,
    spec: Spec,
    verdict: Verdict,
) -> Iterator[Difference]:
    """Up to the first that costs the game's own item. One with no summary says what blocked it."""
    item, wording, how = (
        str(scripted.item),
        spec.item_checking("wording"),
        scripted.compare or spec.compare,
    )
    is_same = fits_pattern if scripted.patterns else same_text
    stopped, last = (
        played.ending.is_abnormal,
        len(played.outputs) - 1,
    )
    is_complete = False
    for index, (output, wanted) in enumerate(zip(played.outputs, expected, strict=False)):
        actual, final = decode(output), index == len(expected) - 1 and scripted.ends
        if is_same(actual, wanted, how, final):
            is_complete = index == len(expected) - 1
            continue
        if stopped and index == last:
            break
        cause = name_slip(*(normalise(text, how, final) for text in (actual, wanted)))
        after = (
            f' after "{shorten(played.moves[index - 1], 30)}" is typed'
            if index
            else " at the start" * (len(expected) > 1)
        )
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
        yield from [] if is_complete else [Difference(memory.id, "", {})]
    elif stopped or len(played.moves) < len(played.game.moves):
        yield Difference(item, verdict.ending(played), {last: expected[last]})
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
