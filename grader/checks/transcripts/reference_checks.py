"""Refuses a spec whose own reference shows that no verdict on it could be fair."""

import math
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.checks.transcripts.cases import TestCase
from grader.checks.transcripts.secrets import Secrets
from grader.errors import SpecError
from grader.languages.build import Build
from grader.run.runner import Runner
from grader.run.transcript import Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.text import decode

_GAMES_FOR_AN_ITEM = 8
# A coin comes up the same in so many runs once in eight million.
_RUNS_FOR_AN_ITEM = 24
_MOST_RUNS_AT_A_TERMINAL = 48


def check_reference(assignment: Assignment, build: Build, tests: Sequence[TestCase]) -> None:
    """Raises `SpecError` if the reference's output depends on the seed, or waits for the end of input."""
    by_item = defaultdict(list)
    for test in tests:
        by_item[test.item].append(test)
    ever_ends = any(test.scripted.ends for test in tests)
    with Runner(build.executable) as reference:
        secrets = [Secrets(reference, assignment, seed) for seed in range(_RUNS_FOR_AN_ITEM)]
        for item, own in by_item.items():
            own = own[:: math.ceil(len(own) / _GAMES_FOR_AN_ITEM)]
            is_quick = build.executable.server != "none" and not own[0].game.needs_terminal
            runs = (
                _RUNS_FOR_AN_ITEM
                if is_quick
                else max(_MOST_RUNS_AT_A_TERMINAL // len(by_item) // 4, 2)
            )
            played = _under_other_seeds(reference, secrets, own, runs)
            if any(_depends_on_seed(test, games) for test, games in played):
                advice = (
                    "make that the same for one secret"
                    if assignment.spec.secret
                    else 'declare it as the "secret"'
                )
                raise SpecError(
                    f'{assignment.path}: in the games of "{item}", what the reference prints depends on '
                    f"a random draw or the clock, so right programs would fail; {advice}, or match it "
                    'with "patterns"'
                )
            if _needs_an_end(reference, [(test, games[0]) for test, games in played], ever_ends):
                raise SpecError(
                    f'{assignment.path}: in the games of "{item}", the reference waits for the end of its '
                    'input, which they never send; type Ctrl-D last, or use "piped", or "input_file" and "output_file"'
                )


def _under_other_seeds(
    reference: Runner, secrets: Sequence[Secrets], tests: Sequence[TestCase], runs: int
) -> list[tuple[TestCase, list[Transcript]]]:
    played = []
    for test in tests[: runs // 2]:
        # Learning to steer costs many games, so a secret is tried under only two seeds.
        enough = 2 if test.scripted.secret else max(runs // len(tests), 2)
        chances = (one.chance_for(test.scripted.secret) for one in secrets[:enough])
        games = [test.under(chance).game for chance in chances if chance]
        if games:
            played.append((test, [reference.play_in_full(game, in_bulk=True) for game in games]))
    return played


def _depends_on_seed(test: TestCase, games: Sequence[Transcript]) -> bool:
    is_steady = len({(game.outputs, game.files) for game in games}) == 1
    is_abnormal = any(game.ending.is_abnormal for game in games)
    return not (is_steady or is_abnormal or all(_is_right(test, game) for game in games))


def _is_right(test: TestCase, game: Transcript) -> bool:
    if test.scripted.expect:
        return test.meets_expect(game)
    files = game.files[: len(game.files) - len(test.binary_files)]
    texts = [decode(data or b"") for data in (*game.outputs, *files)]
    return (
        len(texts) == len(test.turns)
        and all(test.is_same(test.in_order(text, at), at) for at, text in enumerate(texts))
        and [*game.files[len(files) :]] == [data for _, data in test.binary_files]
    )


def _needs_an_end(
    reference: Runner, played: Sequence[tuple[TestCase, Transcript]], ever_ends: bool
) -> bool:
    """Returns whether the reference keeps its answer until its input ends. A goodbye is no answer."""
    if not played or any(game.ending is not Ending.WAITING or not game.moves for _, game in played):
        return False
    is_silent = all(set(game.outputs[1:]) <= {b"", game.outputs[0]} for _, game in played)
    should_end = any(test.scripted.ends for test, _ in played)
    if ever_ends and not (is_silent or should_end):
        return False
    last_words = {_after_the_end(reference, game) for _, game in played}
    has_no_reply = not any(any(game.outputs[1:]) for _, game in played)
    return len(last_words - {b""}) > 1 or ((should_end or has_no_reply) and last_words != {b""})


def _after_the_end(reference: Runner, game: Transcript) -> bytes:
    """Returns what the reference prints once its input ends, if it then exits cleanly."""
    typed = "".join(f"{move}\n" for move in game.moves).encode()
    piped: Game = replace(game.game, moves=(), piped=typed)
    ended = reference.play_in_full(piped)
    is_clean = ended.ending is Ending.EXITED and not ended.code
    return ended.outputs[0].removeprefix(b"".join(game.outputs)).strip() if is_clean else b""
