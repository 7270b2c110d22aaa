"""Finds a short `select` that picks exactly some tests."""

import glob
from collections.abc import Callable, Iterable, Sequence

from grader.checks.suites.runner import ListedTest


def select_for(
    wanted: Sequence[ListedTest],
    tests: Sequence[ListedTest],
    names_of: Callable[[ListedTest], Iterable[str]],
) -> tuple[str, ...]:
    """Returns names for the `wanted` among `tests`. Of a test's names, the first that fits is taken."""
    ids = {test.id for test in wanted}
    chosen: list[str] = []
    others = [test for test in tests if test.id not in ids]
    for test in wanted:
        if not any(test.matches(name) for name in chosen):
            names = (one for one in names_of(test) if one and test.matches(one))
            exact = (one for one in names if not any(other.matches(one) for other in others))
            chosen.append(next(exact, glob.escape(test.id)))
    return tuple(chosen)
