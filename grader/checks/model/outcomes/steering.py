"""Learns which value of a program's generator gives which value of a draw.

No formula is assumed. The generator is given values at random, and each is noted with the draw that
showed in its place. A script is only a try: the game that comes of it is reviewed like any other,
and since a real generator could have given the same values, a right program plays it rightly.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

from grader.checks.model.outcomes.simulation import Drawn

_SCRIPT_LENGTH = 64
# Scaling by RAND_MAX goes wrong for the very last values, which no real run is likely to meet.
_RANGE = 2**31 - 2**18


class Spacing(NamedTuple):
    """Where the shown draws lie among the values that a program takes from its generator."""

    skipped: int
    for_each_draw: int


SPACINGS = Spacing(0, 1), Spacing(1, 1), Spacing(0, 2)


def random_script(source: random.Random) -> tuple[int, ...]:
    return tuple(source.randrange(_RANGE) for _ in range(_SCRIPT_LENGTH))


class Steering:
    def __init__(self, spacing: Spacing) -> None:
        self._spacing = spacing
        self._values: dict[Drawn, int] = {}

    def learn(self, script: Sequence[int], drawn: Sequence[Drawn]) -> None:
        skipped, step = self._spacing
        for value, one in zip(script[skipped::step], drawn, strict=False):
            self._values.setdefault(one, value)
            self._values.setdefault(_from_any_source(one), value)

    def script(self, drawn: Sequence[Drawn]) -> tuple[int, ...] | None:
        """Returns the values that should give these draws, or None if one has never been seen."""
        script = [0] * self._spacing.skipped
        for one in drawn:
            value = self._values.get(one, self._values.get(_from_any_source(one)))
            if value is None:
                return None
            script += [value] * self._spacing.for_each_draw
        return tuple(script)


def _from_any_source(drawn: Drawn) -> Drawn:
    """Returns a key for a deck's card, whose source changes with every card that is dealt."""
    return drawn._replace(source="")
