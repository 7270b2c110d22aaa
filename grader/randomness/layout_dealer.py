"""Knows which `Chance` gives which hidden layout in one program: it samples, and judges the draw.

There are too many layouts to steer to each, so all its runs are unsteered.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.randomness.dealer import ordinary
from grader.randomness.fairness import SLOW_SEED, Unfair
from grader.randomness.layout_fairness import LayoutOdds, LayoutSample, name_cells
from grader.results.findings import Cause
from grader.run.transcript import Chance
from grader.text import count

_RUNS_FOR_EACH_UNKNOWN = 100
_CELL_LOST = Cause(
    "secret-cell-lost",
    "Two fall on one cell, or one falls off the board. Check the range, and draw again whenever a "
    "cell is already taken.",
)
_MISCOUNTED = Cause("secret-count", "Check how many are placed.")
_MISPLACED = Cause("secret-range", "Check the shape of each piece, and where it may lie.")


class Layout(NamedTuple):
    """What one run drew."""

    mask: int
    secret: str | None
    """None if the model cannot be given it, or if several secrets fit."""
    is_allowed: bool
    others: tuple[int, ...] = ()
    """The masks of the other allowed layouts that the replies fit as well."""


UNSEEN = Layout(0, None, True)
"""What is learnt of a run whose game was over as soon as the layout was drawn."""


class LayoutDealer:
    def __init__(
        self,
        odds: LayoutOdds,
        names: Sequence[str],
        sizes: range,
        learn: Callable[[Sequence[Chance]], list[Layout | None]],
        seed: int,
    ) -> None:
        """`names` are those of the cells, and `sizes` the numbers of them that a layout may cover."""
        self._odds, self._names, self._sizes = odds, names, sizes
        self._learn, self._seed = learn, seed
        self.sample: dict[Chance, Layout] = {}
        """The runs that were judged, where their layout is known."""
        self.why_undecided = ""

    def secrets(self, chances: Sequence[Chance]) -> list[str | None]:
        """Returns the secret that each chance gives, or None if it cannot be learnt."""
        return [layout.secret if layout else None for layout in self._learn(chances)]

    def judge(self, is_brief: bool = False) -> Unfair | None:
        """Returns what is wrong with the draw. Unless `is_brief`, it draws until that is plain."""
        for runs in self._odds.looks:
            chances = [ordinary(self._seed, run) for run in range(runs)]
            learnt = self._learn(chances)
            pairs = zip(chances, learnt, strict=True)
            self.sample = {chance: one for chance, one in pairs if one and one != UNSEEN}
            if stray := next((one for one in self.sample.values() if not one.is_allowed), None):
                return self._stray(stray, runs)
            masks = [(layout.mask, *layout.others) for layout in self.sample.values()]
            sample = LayoutSample(self._odds, self._names, masks, runs)
            if fault := sample.fault():
                return fault
            is_plain = sample.is_plainly_fair()
            unknown, is_last = learnt.count(None), runs == self._odds.looks[-1]
            is_blind = unknown * _RUNS_FOR_EACH_UNKNOWN > runs or len(masks) * 2 < runs
            if is_blind or (len(masks) < runs and is_last and not is_plain):
                self.why_undecided = (
                    f"The layout could be learnt in only {len(masks):,} of {runs:,} runs, "
                    "which does not show whether it is drawn fairly."
                )
                return None
            if is_plain or is_brief:
                break
        return self._slow_seed()

    def _stray(self, layout: Layout, runs: int) -> Unfair:
        size, sizes = layout.mask.bit_count(), self._sizes
        times = sum(not one.is_allowed for one in self.sample.values())
        summary = f"In {times:,} of {runs:,} runs, the layout is none that the handout allows. "
        summary += f"One covers {count(size, 'cell')}"
        if size not in sizes:
            summary += f", not {sizes[0]}" + (f" to {sizes[-1]}" if len(sizes) > 1 else "")
        if size:
            summary += f": {name_cells(layout.mask, self._names)}"
        if size in sizes:
            return Unfair(f"{summary}.", _MISPLACED)
        is_steady = all(one.mask.bit_count() == size for one in self.sample.values())
        return Unfair(f"{summary}.", _MISCOUNTED if is_steady or size > sizes[-1] else _CELL_LOST)

    def _slow_seed(self) -> Unfair | None:
        """Returns a fault if runs that start some seconds apart all draw the same."""
        for number in (3, self._odds.runs_alike):
            layouts = set(self._learn([ordinary(self._seed, 0, later) for later in range(number)]))
            if layouts & {None, UNSEEN} or len(layouts) > 1:
                return None
        return SLOW_SEED
