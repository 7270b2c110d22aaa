"""Judges whether a program's secrets and streams were drawn fairly."""

from grader.checks.model.model import Wrong
from grader.checks.model.model_run import LearntSecret, ModelRun
from grader.judge.draws import record_sample
from grader.judge.verdict import Verdict
from grader.results.findings import Cause

_REDRAWN = Cause("secret-redrawn", "The secret is drawn inside the game's loop, not before it.")


def judge_draws(run: ModelRun, verdict: Verdict, seed: int) -> None:
    for secret in run.secrets:
        _judge_secret(run, secret, verdict)
    if run.loaded.analysis.streams:
        # Imported here, so that a game with no stream does not wait for it.
        from grader.checks.model.stream_verdict import judge_streams

        judge_streams(run, verdict, seed)


def _judge_secret(run: ModelRun, secret: LearntSecret, verdict: Verdict) -> None:
    item, dealer, program = secret.deal.draw.item, secret.dealer, run.program
    if not (item and dealer.sample):
        return
    record_sample(verdict, item, dealer)
    if secret.redraw:
        game, first, later = secret.redraw
        summary = f"The secret changes during a game: it is {first} at first, and then {later}."
        verdict.fail(item, summary, program.play(game), cause=_REDRAWN)
    if secret.unfair:
        shown = min(dealer.sample, key=secret.deal.domain.allows)  # A stray, if there is one.
        game = secret.probes.game(0, dealer.drawn[shown])
        wrong = Wrong(item, "draw", "", (), None, {}, {"secret": shown})
        figures = run.loaded.rules.model.explain(wrong).figures
        summary, cause, _ = secret.unfair
        verdict.fail(item, summary, program.play(game), cause=cause, figures=figures)
