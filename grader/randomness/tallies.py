"""Tests how often one event came, against the chances that it had. It may be asked at any time.

Say that the event's chance at draw i, whatever came before, is at most h[i], and that it came k
times in n draws. For any t > 0, exp(t k) / product(1 + h[i] (e^t - 1)) is then a supermartingale that
starts at 1. By Ville's inequality, the chance that it ever reaches 1 / r is at most r, however the
moves are chosen and whenever the drawing stops. Putting the mean of h in place of each h[i] only
makes it smaller, so sums are all that need be kept. With t < 0, the same holds for a least chance.
"""

import math
from typing import NamedTuple

_TILTS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 12.8)
"""The values of t. Each is tried with both signs, and gets an equal part of a tally's risk."""
_RULED_OUT = 6
"""A rate is ruled out once the count is e^6, or 400, times less likely under it than at best."""


class Tally(NamedTuple):
    """One event in some draws. Each chance is summed over those draws."""

    draws: int
    times: float
    unread: int
    """The draws whose value was not shown. Each counts as whatever is best for the program."""
    stated: float
    least: float
    most: float
    risk: float
    """The chance that a fair draw ever fails this tally."""

    @property
    def is_rare(self) -> bool:
        return self.times + self.unread < self.least

    @property
    def is_common(self) -> bool:
        return self.times > self.most

    def proof(self) -> float:
        """Returns the evidence that the event's chance is out of bounds. At 1, it is proved."""
        if self.is_rare:
            sign, times, bound = -1, self.times + self.unread, self.least
        elif self.is_common:
            sign, times, bound = 1, self.times, self.most
        else:
            return 0
        return max(
            sign * tilt * times
            - self.draws * math.log1p(bound / self.draws * math.expm1(sign * tilt))
            for tilt in _TILTS
        ) / math.log(2 * len(_TILTS) / self.risk)

    def may_hide(self, wrong: float, growth: float) -> bool:
        """Says whether a program whose chances sum to `wrong` is still to be told from this one.

        It is not if even `growth` times as many draws would prove nothing against that program.
        """
        is_beyond = (self.times - wrong) * (self.stated - wrong) > 0
        if is_beyond and self._surprise(wrong) >= _RULED_OUT:
            return False
        return self._replace(times=wrong).proof() * growth >= 1

    def is_suspect(self, among: int, growth: float) -> bool:
        """Says whether it stands out among so many tallies, and `growth` may yet prove it unfair."""
        return self.proof() * growth >= 1 and self._surprise(self.stated) >= math.log(among) + 1

    def _surprise(self, expected: float) -> float:
        """Returns the logarithm of how much likelier the count is at its own rate than at this."""
        sides = (self.times, expected), (self.draws - self.times, self.draws - expected)
        return sum(
            seen * math.log(seen / due) if due > 0 else math.inf for seen, due in sides if seen
        )
