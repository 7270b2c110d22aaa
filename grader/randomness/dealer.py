"""Knows which `Chance` gives which secret in one program: it samples, steers, and judges the draw.

An *unsteered* run has only a seed, as a real one does, so only those are evidence of fairness. A
*steered* run also scripts what the generator returns, to reach a chosen secret quickly. Either way,
the secret is then learnt from what the program prints, by a function that the caller gives.
"""

import math
from collections.abc import Callable, Iterable, Sequence

from grader.randomness.domains import domain_of
from grader.randomness.fairness import KNOWN_SHARE, NOT_SEEDED, SLOW_SEED, Bounds, Sample, Unfair
from grader.randomness.kinds import Draw
from grader.randomness.steering import Script, strategies
from grader.results.findings import Cause
from grader.run.transcript import Chance

Learner = Callable[[Sequence[Chance]], list[str | None]]
"""Plays a run with each chance, and returns its secret if that can be told."""

_FIRST_RUNS = 12
_BATCH = 128
_MAX_RUNS_FOR_A_SECRET = 4
_SEARCH_BATCH = 512
# Four equal digits of eight come once in 512 runs, so this many miss them once in nine million.
_SEARCH_RUNS = 8192
_NEARLY_THE_GREATEST_DRAW = 2**31 - 2**18
_CONSTANT = Cause(
    NOT_SEEDED.id,
    "Nothing that differs between runs decides the secret. It is a constant; or its generator always "
    "starts the same way; or a fraction below 1 is cut to 0 before it is multiplied.",
)


def ordinary(seed: int, run: int, seconds_later: int = 0) -> Chance:
    """Returns the chance of an unsteered run."""
    return Chance((seed << 32) + (run << 8) + seconds_later)


class Dealer:
    def __init__(self, draw: Draw, learn: Learner, seed: int) -> None:
        self.draw, self._learn, self._seed = draw, learn, seed
        self._domain = domain_of(draw)
        self._known: dict[Chance, str | None] = {}
        self._bounds, self._runs = Bounds(draw), 0
        self.drawn: dict[str, Chance] = {}
        """Each secret seen so far, and how to get it again."""
        self.sample: list[str] = []
        """The secrets of unsteered runs, where they are known."""
        self.why_undecided = ""
        """Set by `judge` if the sample shows the draw to be neither fair nor unfair."""

    def secrets(self, chances: Sequence[Chance]) -> list[str | None]:
        """Returns the secret that each chance gives, or None if it cannot be learnt."""
        if new := [chance for chance in dict.fromkeys(chances) if chance not in self._known]:
            for chance, secret in zip(new, self._learn(new), strict=True):
                self._known[chance] = secret
                if secret is not None:
                    self.drawn.setdefault(secret, chance)
        return [self._known[chance] for chance in chances]

    def steer(self, targets: Iterable[str]) -> None:
        """Tries to add these to `drawn`, by scripting the generator."""
        wanted = list(dict.fromkeys(targets))
        for strategy in strategies(self.draw, self._outcomes):
            if missing := [target for target in wanted if target not in self.drawn]:
                self._outcomes(list(strategy(missing)), 0)

    def search(self, targets: Iterable[str]) -> None:
        """Plays unsteered runs until one like each target is drawn, or plainly never will be."""
        kind = self._domain.kind
        wanted = set(map(kind, targets))
        while not wanted <= {kind(secret) for secret in self.drawn if self._domain.allows(secret)}:
            if self._bounds.is_code:
                has_grown = self._sample_more(_SEARCH_BATCH, _SEARCH_RUNS)
            else:
                has_grown = self._sample_more()
            if not has_grown:
                return

    def judge(self) -> Unfair | None:
        """Returns what is wrong with the draw, going by unsteered runs alone."""
        self._sample_more(_FIRST_RUNS)
        while True:
            sample = Sample(self.draw, self.sample)
            if fault := sample.fault():
                return self._confirmed(fault)
            if sample.is_plainly_fair() and not self._can_stray():
                break
            # The second batch fills up the first.
            size = _BATCH - _FIRST_RUNS if self._runs <= _FIRST_RUNS else _BATCH
            if not self._sample_more(size):
                break
        if len(self.sample) < self._bounds.runs and not sample.is_plainly_fair():
            self._leave_undecided()
        return self._slow_seed()

    def _confirmed(self, fault: Unfair) -> Unfair | None:
        """Returns the fault with its likeliest cause, or None if unknown secrets could undo it."""
        unknown = self._runs - len(self.sample)
        if fault.is_absence and self._bounds.could_hide_a_value(unknown, self._runs):
            self._leave_undecided()
            return None
        if fault.cause == NOT_SEEDED:
            steered = self._outcomes([[n << 28 | n] * 16 for n in range(4)], 0)
            if len(set(steered) - {None}) <= 1:  # Even the generator does not decide it.
                return fault._replace(cause=_CONSTANT)
        return fault

    def _can_stray(self) -> bool:
        """Says whether steering to the ends of the range gives a secret that the rules do not allow.

        That is no proof that a real run can, but a reason not to stop at a small sample.
        """
        if self._bounds.is_code:
            return False  # Each run of a code tries the range several times.
        ends = (0, self._bounds.size, _NEARLY_THE_GREATEST_DRAW)
        secrets = self._outcomes([[value] * 16 for value in ends], 0)
        return any(one is not None and not self._domain.allows(one) for one in secrets)

    def _leave_undecided(self) -> None:
        self.why_undecided = (
            f"The secret could be learnt in only {len(self.sample):,} of {self._runs:,} runs, "
            "which does not show whether it is drawn fairly."
        )

    def _slow_seed(self) -> Unfair | None:
        """Returns a fault if runs that start some seconds apart all draw the same."""
        if not self.sample or self._bounds.size < 2:
            return None
        runs = min(self._bounds.runs_alike(self.draw.length), 255)
        for number in (3, runs):
            secrets = set(self.secrets([ordinary(self._seed, 0, run) for run in range(number)]))
            if None in secrets or len(secrets) > 1:
                break
            if number == runs:
                return SLOW_SEED
        return None

    def _sample_more(self, size: int = _BATCH, most: int = 0) -> bool:
        """Plays more unsteered runs, if there is reason to. Returns whether the sample grew."""
        enough = self._bounds.runs_alike(self.draw.length)
        is_fixed = len(self.sample) >= enough and len(set(self.sample)) == 1
        is_blind = self._runs and not self.sample
        if not most:
            is_short = len(self.sample) < self._bounds.runs
            runs_each = _MAX_RUNS_FOR_A_SECRET if is_short else 1 / KNOWN_SHARE
            most = math.ceil(self._bounds.runs * runs_each)
        if is_fixed or is_blind or self._runs >= most:
            return False
        runs = range(self._runs, self._runs + size)
        secrets = self.secrets([ordinary(self._seed, run) for run in runs])
        found = [secret for secret in secrets if secret is not None]
        self.sample += found
        self._runs += size
        return bool(found)

    def _outcomes(self, scripts: Sequence[Script], run: int) -> list[str | None]:
        seed = ordinary(self._seed, run).seed
        return self.secrets([Chance(seed, tuple(script)) for script in scripts])
