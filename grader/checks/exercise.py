"""Tells whether the tests made a program do any work. A stub neither leaks nor overruns, and that
proves nothing.
"""

from collections import defaultdict
from collections.abc import Sequence

from grader.judge.check import Replay, RunContext
from grader.run.transcript import Transcript

_PLACEHOLDERS = ("", "0", "0.0", "-1", "-1.0", "\0")


def withhold_unless_exercised(play: RunContext, others: Sequence[Replay], item: str) -> None:
    """Keeps a program from earning `item` if it fails tests and answers them all alike."""
    spec, verdict = play.build.spec, play.verdict
    failed = [one.id for one in spec.rubric if one.check == "play" and verdict.has_failed(one.id)]
    has_passed_a_test = any(map(verdict.has_passed, spec.played_checks - {item}))
    if not failed:
        return
    groups = _games_by_subject(play, others)
    if any(len({_reply(one) for one in games}) > 1 for games in groups):
        return
    if has_passed_a_test:
        # `return 0;` passes the test of an empty stack's size.
        if groups and all(_returns_a_placeholder(games[0]) for games in groups):
            why = "Each function gives one plain value, such as 0, so it may do no work."
            verdict.cannot_tell(item, why)
        return
    # With one test of a thing, there is nothing to hold its reply against.
    lone = [games[0] for games in groups if len(games) == 1]
    if any(_answers_a_move(one) for one in lone):
        return
    if len(lone) == len(groups) and any(map(_may_be_an_answer, lone)):
        verdict.cannot_tell(
            item, "No test passes, and the tests are too few to show if the program does any work."
        )
    else:
        verdict.blocked(item, by=failed[0])


def _games_by_subject(play: RunContext, others: Sequence[Replay]) -> list[Sequence[Transcript]]:
    """Returns the distinct games of the whole program, and those of each function that is called."""
    played = [*play.program.played]
    for replay in others:
        played += replay.played
    groups = defaultdict[str, list[Transcript]](list)
    for one in {one.game: one for one in played}.values():
        called = one.game.call.rpartition("\n")[2].partition("(")[0]
        groups[called].append(one)
    return list(groups.values())


def _reply(game: Transcript) -> object:
    calls = tuple((call.result, call.printed, *call.after.values()) for call in game.calls)
    return b"".join(game.outputs), tuple(filter(None, game.files)), calls


def _returns_a_placeholder(game: Transcript) -> bool:
    """Says whether a call gives only what a stub does: nothing, 0, -1, a truth value or emptiness."""
    if not game.game.call:
        return False
    from grader.checks.calls.answers import (
        read_answer,
    )  # A spec without calls need not wait for it.

    answer = read_answer(game)
    if answer.value is None or "".join(answer.printed).strip():
        return False
    atoms = (one for one in answer.value.walk() if not one.items)
    return all(one.kind in ("truth", "object") or one.text in _PLACEHOLDERS for one in atoms)


def _answers_a_move(game: Transcript) -> bool:
    return not game.game.call and bool(b"".join(game.outputs[1:]).strip())


def _may_be_an_answer(game: Transcript) -> bool:
    has_read_its_moves = game.moves == game.game.moves
    return has_read_its_moves and bool(b"".join(game.outputs).strip() or any(game.files))
