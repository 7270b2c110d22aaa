"""Judges how the secret is drawn, and that it stays the same during a game."""

from collections.abc import Sequence

from grader.referee import (
    Cause,
    Chance,
    Game,
    Verdict,
)

from . import fairness
from .feedback import code_figure
from .game import (
    GIVE_UP,
    PROBES,
    UNKNOWN,
    is_code,
    show,
)
from .plan import Played
from .prober import Prober
from .review import Reviewer


def judge_draw(prober: Prober, verdict: Verdict) -> bool:
    """On unsteered runs only."""

    def sample(chances: Sequence[Chance]) -> list[str]:
        return [secret for secret in prober.secrets(chances) if secret]

    if not sample(prober.trials):
        return False
    secrets = sample([prober.chance(run) for run in range(fairness.FIRST_SAMPLE)])
    fault = fairness.find_fault(secrets)
    if fault is None and not fairness.looks_plainly_fair(secrets):
        secrets = sample([prober.chance(run) for run in range(fairness.FULL_SAMPLE)])
        fault = fairness.find_fault(secrets)
    soon_after = sample([prober.chance(0, run) for run in range(fairness.SAME_SECRET_RUNS)])
    if fault is None and len(soon_after) == fairness.SAME_SECRET_RUNS and len({*soon_after}) == 1:
        advice = "The seed changes too slowly. Give srand() the time in seconds."
        fault = (
            "Runs a few seconds apart all have the same secret.",
            Cause("secret-slow-seed", advice),
        )
    if fault is None:
        verdict.passed("secret", f"{len(secrets):,} secrets drawn")
        return len(secrets) >= fairness.FIRST_SAMPLE // 2
    shown = sorted(secrets, key=is_code)[:3]
    figures = [code_figure("A secret drawn", secret) for secret in shown]
    game = prober.program.play(Game((GIVE_UP,), prober.drawn[shown[0]]))
    verdict.fail("secret", fault[0], game, cause=fault[1], figures=figures)
    return fault[1].id in ("secret-out-of-range", "secret-digit-missing")


def judge_steadiness(
    prober: Prober, reviewer: Reviewer, played: Sequence[Played], verdict: Verdict
) -> None:
    """Wrong blacks may be right ones for a new secret. A new one owes nothing to the guesses."""
    late = [
        (slip.turn, game, secret)
        for game, secret in played
        if secret and game.outputs
        for slip in [next((s for s in reviewer.review(game, secret) if s.check == "blacks"), None)]
        if slip
    ]
    if not late or (earliest := min(turn for turn, _, _ in late)) == 1:
        return
    _, game, secret = min(late, key=lambda one: one[0])
    chance, before = game.game.chance, earliest - 1
    fillers = [probe for probe in (PROBES[0], "8765", "1111") if probe != secret][:2]
    later = {prober.secret_after(chance, [filler] * before) for filler in fillers}
    new = later.pop()
    if later or new is None or new == secret or new.count(UNKNOWN) > 1:
        return
    prober.guesses_a_game = reviewer.secret_changes_after = before
    verdict.fail(
        "secret",
        f"The secret changes during a game: it is {show(secret)} at first, and {new} for guess {earliest}.",
        prober.program.play(Game((*[fillers[0]] * earliest, GIVE_UP), chance)),
        cause=Cause(
            "secret-redrawn", "The secret is drawn inside the guessing loop, not before it."
        ),
        figures=[code_figure("At first", secret), code_figure("Later", new)],
    )
