"""What the search for edits has learnt of each statement, whether or not it found a repair."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.run.transcript import Game


class Effect(NamedTuple):
    """What one edit did. It is evidence of where a mistake is, and no proof."""

    weight: float
    """How common such a mistake is, from 0 to 1."""
    mended: frozenset[Game] = frozenset()
    """Failing games that pass with it. It may not have been tried on them all."""
    nearer: frozenset[Game] = frozenset()
    """Failing games that go wrong later with it, or by less."""
    breaks: bool = False
    """A game that was right fails with it."""


class SearchRecord:
    def __init__(self) -> None:
        self.effects = defaultdict[int, list[Effect]](list)
        """By the number of a site, the edits there that helped."""
        self.doubted: dict[Game, Mapping[int, float]] = {}
        """For a game that edits mend with too little proof, how well they speak for each site."""

    def support(self, site: int, game: Game) -> float:
        """Returns how well the best edit at a site speaks for it as the cause of a game's failure.

        It is 0 if none helped, and near 1 if a common slip there mends several games and breaks none.
        """
        return max((_support(one, game) for one in self.effects.get(site, ())), default=0)


def _support(effect: Effect, game: Game) -> float:
    if game in effect.mended:
        strength = 1 - 0.5 ** len(effect.mended)
    elif effect.mended or game in effect.nearer:
        strength = 0.15
    else:
        return 0
    return strength * min(0.4 + effect.weight, 1) * (0.25 if effect.breaks else 1)
