"""Judges scripted games that name their own item, with no referee."""

import difflib
import re
from collections import Counter

from grader.judge.compare import normalise, same_text
from grader.judge.near_miss import name_slip
from grader.judge.verdict import Verdict
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.load import Assignment
from grader.spec.model import Compare, ScriptedGame, Spec
from grader.spec.script import parse_script
from grader.text import count, decode

_LOOSEST = Compare(forgive=("colours", "case", "punctuation", "spacing", "blank-lines"))
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TYPO_SIMILARITY = 0.8


def judge_games(program: Program, assignment: Assignment, seed: int, verdict: Verdict) -> None:
    spec, played = assignment.spec, Counter[str]()
    # Hidden ones last, so that they take the place of no failure that can be shown.
    for scripted in sorted(spec.games, key=lambda game: game.hidden):
        if scripted.item is None:
            continue
        chance: Chance | None = Chance(seed << 8)
        if scripted.secret is not None:
            chance = chance_for_secret(program, assignment, seed, scripted.secret)
        if chance is not None:
            script = parse_script(scripted.transcript)
            game = program.play(Game(script.moves, chance, hidden=scripted.hidden))
            judge_game(game, script.outputs, scripted, spec, verdict)
        played[scripted.item] += chance is not None
    for item, games in played.items():
        verdict.passed(item, f"{count(games, 'game')} played" * (assignment.referee is None))


def chance_for_secret(
    program: Program, assignment: Assignment, seed: int, secret: str
) -> Chance | None:
    """Raises ValueError for a secret that the assignment cannot have."""
    steer = getattr(assignment.referee, "chance_for", None)
    if steer is None:
        raise ValueError(f"{assignment.spec.name} has no secret")
    chance: Chance | None = steer(program, assignment.spec, seed, secret)
    return chance


def judge_game(
    played: Transcript,
    expected: tuple[str, ...],
    scripted: ScriptedGame,
    spec: Spec,
    verdict: Verdict,
) -> None:
    item, wording = str(scripted.item), spec.item_checking("wording")
    caption = f"Game: {scripted.name}."
    stopped = played.ending is Ending.CRASHED or played.ending.is_runaway
    for index, output in enumerate(played.outputs):
        actual, wanted = decode(output), expected[index]
        final = index == len(expected) - 1 and scripted.ends
        if same_text(actual, wanted, spec.compare, final):
            continue
        if stopped and index == len(played.outputs) - 1:
            break
        cause = name_slip(*(normalise(text, spec.compare, final) for text in (actual, wanted)))
        after = f'after "{played.moves[index - 1]}" is typed' if index else "at the start"
        checks = [item]
        if wording and _is_wording_slip(actual, wanted, final):
            checks = [wording.id, *(checks if spec.compare.strict_wording else [])]
        for check in checks:
            summary = f"The output {after} is not what was expected."
            verdict.fail(
                check, summary, played, expected={index: wanted}, caption=caption, cause=cause
            )
        if item in checks:
            break
    if wording and any(played.outputs):
        verdict.passed(wording.id)
    ended_early = len(played.moves) < len(played.game.moves)
    ends_rightly = played.paused or (played.ending is Ending.EXITED) == scripted.ends
    if stopped or ended_early or not ends_rightly:
        _judge_ending(played, expected, scripted, spec, verdict)


def _judge_ending(
    played: Transcript,
    expected: tuple[str, ...],
    scripted: ScriptedGame,
    spec: Spec,
    verdict: Verdict,
) -> None:
    item, memory, last = str(scripted.item), spec.item_checking("memory"), len(played.outputs) - 1
    summary = verdict.ending(played)
    if played.ending is Ending.CRASHED and memory and memory.worth:
        complete = last == len(expected) - 1
        if not (
            complete and same_text(decode(played.outputs[-1]), expected[-1], spec.compare, True)
        ):
            verdict.blocked(item, by=memory.id)
        return
    if played.ending is Ending.WAITING:
        summary = "The program should end here, but it waits for more input."
    elif played.ending is Ending.EXITED and len(played.moves) == len(played.game.moves):
        summary = "The program ended, but it should ask for more input."
    if not verdict.has_failed(item):
        wanted = {last: expected[last]}
        verdict.fail(item, summary, played, expected=wanted, caption=f"Game: {scripted.name}.")


def _is_wording_slip(actual: str, expected: str, final: bool) -> bool:
    """The same numbers and, but for typing mistakes, the same words. A prompt may say anything."""
    if _same_but_for_typos(actual, expected):
        return True
    if final:
        return False
    answer, lines = expected.rpartition("\n")[0], actual.rstrip("\n").split("\n")
    return any(_same_but_for_typos("\n".join(kept), answer) for kept in (lines, lines[:-1]))


def _same_but_for_typos(actual: str, expected: str) -> bool:
    if _NUMBER.findall(actual) != _NUMBER.findall(expected):
        return False
    ours, theirs = (normalise(text, _LOOSEST).split() for text in (actual, expected))
    if not theirs:
        # Drawings are made of punctuation and spaces, so there those are the logic.
        return actual.strip("\n") == expected.strip("\n")
    return "".join(ours) == "".join(theirs) or (
        len(ours) == len(theirs)
        and all(
            a == b
            or (a[0] == b[0] and difflib.SequenceMatcher(None, a, b).ratio() >= _TYPO_SIMILARITY)
            for a, b in zip(ours, theirs, strict=True)
        )
    )
