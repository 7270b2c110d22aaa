"""The verdict on how a program draws its secret, for YAML specs and models alike."""

from grader.judge.engine_verdict import evidence_of
from grader.judge.verdict import Verdict
from grader.randomness.dealer import Dealer


def record_sample(verdict: Verdict, item: str, dealer: Dealer) -> None:
    """Records that the item was observed, and if the dealer's sample leaves it undecided.

    The caller then fails it for an unfair draw, since only the caller can play a game that shows one.
    """
    evidence_of(verdict).draw_checks.add(item)
    verdict.passed(item, f"{len(dealer.sample):,} secrets drawn")
    if dealer.why_undecided:
        verdict.cannot_tell(item, dealer.why_undecided)
