"""Measures how well the tests that take some way through a program agree with those that fail."""

import math
from collections.abc import Callable, Sequence

from grader.explain.tracing import Trace

Way = Callable[[Trace], bool]
"""Says whether a test went some way."""


def through(site: int) -> Way:
    return lambda trace: trace.has_run(site)


def ochiai(way: Way, failing: Sequence[Trace], passing: Sequence[Trace]) -> float:
    """Returns Ochiai's measure: 1 if all the failing tests go this way and no others, 0 if none does."""
    bad, good = sum(map(way, failing)), sum(map(way, passing))
    return bad / math.sqrt(len(failing) * (bad + good)) if bad else 0
