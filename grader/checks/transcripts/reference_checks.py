"""Refuses a spec whose own reference shows that no verdict on it could be fair."""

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


def check_reference(assignment: Assignment, build: Build, trials: Sequence[TestCase]) -> None:
    """Raises `SpecError`."""
    by_item = defaultdict(list)
    for trial in trials:
        by_item[trial.item].append(trial)
    ever_ends = any(trial.scripted.ends for trial in trials)
    with Runner(build.executable) as reference:
        secrets = [Secrets(reference, assignment, seed) for seed in range(_RUNS_FOR_AN_ITEM)]
        for item, own in by_item.items():
            own = own[:: -(-len(own) // _GAMES_FOR_AN_ITEM)]
            is_quick = build.executable.server != "none" and not own[0].game.needs_terminal
            runs = (
                _RUNS_FOR_AN_ITEM
                if is_quick
                else max(_MOST_RUNS_AT_A_TERMINAL // len(by_item) // 4, 2)
            )
            played = _under_other_luck(reference, secrets, own, runs)
            if any(_depends_on_luck(trial, games) for trial, games in played):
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
            if _needs_an_end(reference, [(trial, games[0]) for trial, games in played], ever_ends):
                raise SpecError(
                    f'{assignment.path}: in the games of "{item}", the reference waits for the end of its '
                    'input, which they never send; type Ctrl-D last, or use "piped", or "input_file" and "output_file"'
                )


def _under_other_luck(
    reference: Runner, secrets: Sequence[Secrets], trials: Sequence[TestCase], runs: int
) -> list[tuple[TestCase, list[Transcript]]]:
    played = []
    for trial in trials[: runs // 2]:
        # Learning to steer costs many games, so a secret is tried under two kinds of luck alone.
        enough = 2 if trial.scripted.secret else max(runs // len(trials), 2)
        chances = (one.chance_for(trial.scripted.secret) for one in secrets[:enough])
        games = [trial.under(chance).game for chance in chances if chance]
        if games:
            played.append((trial, [reference.play_in_full(game, in_bulk=True) for game in games]))
    return played


def _depends_on_luck(trial: TestCase, games: Sequence[Transcript]) -> bool:
    is_steady = len({(game.outputs, game.files) for game in games}) == 1
    is_abnormal = any(game.ending.is_abnormal for game in games)
    return not (is_steady or is_abnormal or all(_is_right(trial, game) for game in games))


def _is_right(trial: TestCase, game: Transcript) -> bool:
    files = game.files[: len(game.files) - len(trial.binary_files)]
    texts = [decode(data or b"") for data in (*game.outputs, *files)]
    return (
        len(texts) == len(trial.turns)
        and all(trial.is_same(trial.in_order(text, at), at) for at, text in enumerate(texts))
        and [*game.files[len(files) :]] == [data for _, data in trial.binary_files]
    )


def _needs_an_end(
    reference: Runner, played: Sequence[tuple[TestCase, Transcript]], ever_ends: bool
) -> bool:
    """Whether it keeps its answer until then. One that only says goodbye then does not."""
    if not played or any(game.ending is not Ending.WAITING or not game.moves for _, game in played):
        return False
    is_silent = all(set(game.outputs[1:]) <= {b"", game.outputs[0]} for _, game in played)
    should_end = any(trial.scripted.ends for trial, _ in played)
    if ever_ends and not (is_silent or should_end):
        return False
    last_words = {_after_the_end(reference, game) for _, game in played}
    has_no_reply = not any(any(game.outputs[1:]) for _, game in played)
    return len(last_words - {b""}) > 1 or ((should_end or has_no_reply) and last_words != {b""})


def _after_the_end(reference: Runner, game: Transcript) -> bytes:
    typed = "".join(f"{move}\n" for move in game.moves).encode()
    piped: Game = replace(game.game, moves=(), piped=typed)
    ended = reference.play_in_full(piped)
    is_clean = ended.ending is Ending.EXITED and not ended.code
    return ended.outputs[0].removeprefix(b"".join(game.outputs)).strip() if is_clean else b""
