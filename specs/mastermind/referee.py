"""Referees Mastermind: has the planned games played, and gives the verdict on them."""

from collections.abc import Iterator, Sequence
from functools import partial

from grader.referee import (
    Chance,
    Ending,
    Fault,
    Program,
    Reviewed,
    Spec,
    Transcript,
    Verdict,
    record_faults,
)

from .draw import judge_draw, judge_steadiness
from .feedback import Feedback
from .game import (
    GIVE_UP,
    PATTERNS,
    is_code,
    pattern,
)
from .plan import Played, choose_secrets, endings, scripted_games, sweeps
from .prober import Prober
from .review import Reviewer, right_reply
from .steering import steer

CHECKS = ("format", "blacks", "whites/no-repeats", "whites/repeats", "win", "give-up", "secret")
WORDING = {"prompt": (), "score": ("blacks", "whites"), "win": (), "answer": ("secret",)}


def expected_outputs(spec: Spec, secret: str | None, moves: Sequence[str]) -> list[str]:
    """What a correct program prints. Raises ValueError for a game that none could play."""
    if secret is None or not is_code(secret):
        raise ValueError(f"a secret is four digits from 1 to 8, not {secret or 'nothing'}")
    for turn, move in enumerate(moves, 1):
        if move != GIVE_UP and not is_code(move):
            raise ValueError(f"a guess is four digits from 1 to 8, not {move}")
        if move in (GIVE_UP, secret) and turn < len(moves):
            raise ValueError(f"the game is over once {move} is typed")
    return [spec.wording["prompt"].format(), *(right_reply(spec, secret, move) for move in moves)]


def chance_for(program: Program, spec: Spec, seed: int, secret: str) -> Chance | None:
    """The luck under which this program draws `secret`, if it can be found."""
    expected_outputs(spec, secret, ())
    return steer(Prober(program, spec, seed), [secret]).get(secret)


def judge(program: Program, spec: Spec, seed: int, verdict: Verdict) -> None:
    prober = Prober(program, spec, seed)
    reviewer = Reviewer(spec, prober.replies, prober.can_read_counts)
    said = [
        *prober.given_up[0].outputs[1:],
        *(g.outputs[1] for g in prober.probed if len(g.moves) > 1),
    ]
    reviewer.farewell = "\n".join(map(prober.replies.text, said))
    secret_of = dict(zip(prober.trials, prober.secrets(prober.trials), strict=True))
    played = [(game, secret_of[game.game.chance]) for game in (*prober.given_up, *prober.probed)]
    is_fair = judge_draw(prober, verdict)
    judge_steadiness(prober, reviewer, played, verdict)
    secrets = choose_secrets(prober, spec, is_fair)
    played = scripted_games(prober, spec, verdict) + played + endings(prober, secrets)
    played += sweeps(prober, secrets)
    if prober.guesses_a_game is None:
        judge_steadiness(prober, reviewer, played, verdict)
    _give_verdict(prober, reviewer, played, Feedback(spec, verdict, prober.replies), verdict)


def _give_verdict(
    prober: Prober,
    reviewer: Reviewer,
    played: Sequence[Played],
    feedback: Feedback,
    verdict: Verdict,
) -> None:
    known = [(game, secret) for game, secret in played if secret]
    _record(prober.program, reviewer, played, feedback, verdict)
    if prober.can_read_counts and not known:
        summary = "The black counts fit no secret at all, and giving up does not show one."
        verdict.fail("blacks", summary, prober.probed[0])
    guesses = sum(len(game.moves) for game, _ in played)
    patterns = len({pattern(secret) for _, secret in known})
    coverage = f"{guesses:,} guesses, over {patterns} of the {len(PATTERNS)} repeat patterns"
    crashes = any(game.ending is Ending.CRASHED for game, _ in played)
    observed = reviewer.observed
    # A secret that always repeats a digit is the draw's fault, and it poses the harder case.
    if (
        verdict.has_failed("secret")
        and "whites/repeats" in observed
        and not verdict.has_failed("whites")
    ):
        observed = observed | {"whites/no-repeats"}
    for check in CHECKS:
        if check in observed:
            verdict.passed(check, coverage if check.startswith(("blacks", "whites")) else "")
        elif check != "secret" or not known:
            culprits = (
                c for c in ("win", "blacks", "give-up", "secret", "format") if verdict.has_failed(c)
            )
            verdict.blocked(check, by="memory" if crashes else next(culprits, "win"))


def _record(
    program: Program,
    reviewer: Reviewer,
    played: Sequence[Played],
    feedback: Feedback,
    verdict: Verdict,
) -> None:
    kinds = {(fault.check, fault.kind) for one in played for fault in reviewer.review(*one)}
    miscounts = any(kind == "count" for _, kind in kinds)
    answers = [
        a for game, secret in played if secret and miscounts for a in reviewer.answers(game, secret)
    ]

    def review(secret: str | None, game: Transcript) -> Iterator[Fault]:
        for fault in reviewer.review(game, secret):
            is_refusal = fault.check == "format" and game.outputs[fault.turn] in reviewer.refusals
            # A wrong prompt shows in every reply; it is one mistake.
            is_echo = fault[:2] == ("format", "score") and ("format", "prompt") in kinds
            if not (is_refusal or is_echo):
                yield fault

    games = (
        Reviewed(
            game,
            partial(review, secret),
            partial(feedback.explain, secret, answers),
            can_shrink=True,
        )
        for game, secret in played
    )
    record_faults(program, verdict, games)
