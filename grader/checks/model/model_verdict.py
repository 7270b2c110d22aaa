"""Turns a finished `ModelRun` into a verdict."""

from grader.checks.model.draw_verdict import judge_draws
from grader.checks.model.model_run import ModelRun
from grader.checks.model.passes import record_passes
from grader.judge.verdict import Verdict
from grader.text import listing


def give_verdict(run: ModelRun, verdict: Verdict, seed: int) -> None:
    judge_draws(run, verdict, seed)
    for layout in run.layouts:
        layout.record(verdict)
    if any(review.mismatches for review in run.all_reviews):
        # Imported late, so that a right program does not wait for it.
        from grader.checks.model.failures import record_failures

        record_failures(run, verdict)
    record_passes(run, verdict)
    if run.explorer and run.explorer.outcomes:
        run.explorer.outcomes.record_unreached(verdict)
    if any(one.kind == "value" for review in run.guessed for _, one in review.mismatches):
        verdict.concern("The replies fit no one secret, so they were held against the likeliest.")
    is_unfair = any(one.unfair for one in run.secrets) or any(one.unfair for one in run.layouts)
    if run.stand_ins and not is_unfair:
        used = listing([f"{new} in place of {old}" for old, new in run.stand_ins.items()])
        text = "Your program could not be led to draw the handout's secrets, which costs nothing."
        verdict.note("stand-in-secrets", f"{text} Its games were played with {used}.")
