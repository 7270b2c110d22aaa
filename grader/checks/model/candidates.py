"""Finds the secrets that fit some clues. `probes.py` explains clues, columns and masks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.checks.model.probes import ALL, Clue, Column, Probes


class Candidates:
    def __init__(self, probes: Probes) -> None:
        self._probes = probes

    def likeliest(self, clues: Iterable[Clue]) -> str:
        """Returns a secret for clues that fit no one, going by the earliest."""
        mask = mask_of_first(len(self._probes.secrets))
        for clue in clues:
            if narrower := mask & self._probes.fitting(None, clue):
                mask = narrower
        return self._probes.secrets[_lowest_index(mask)]

    def shown(self, clues: Iterable[Clue], columns: Sequence[Column] | None = None) -> str | None:
        """Returns the secret that the program printed, in one of `columns` if those are given."""
        for clue in clues:
            if self._probes.is_revealing(clue.column) and (
                columns is None or clue.column in columns
            ):
                return self._probes.deal.domain.read(clue.value)
        return None

    def masks_by_column(self, secret: str | None, clues: Iterable[Clue]) -> Mapping[Column, int]:
        """Returns, for each column, the mask of the secrets that fit all of its clues.

        Given a `secret`, only that one is tried, and it has the lowest bit.
        """
        masks = defaultdict[Column, int](lambda: ALL)
        for clue in clues:
            masks[clue.column] &= self._probes.fitting(secret, clue)
        return masks

    def only_one(
        self, clues: Sequence[Clue], columns: Sequence[Column], strictly: bool = False
    ) -> str | None:
        """Returns the one secret that the clues leave. One that the rules forbid counts only if no other fits."""
        if (shown := self.shown(clues, columns)) and not strictly:
            return shown
        mask = self.mask(clues, columns, strictly)
        if legal := mask & mask_of_first(len(self._probes.secrets)):
            mask = legal
        return self._probes.everything[_lowest_index(mask)] if mask.bit_count() == 1 else None

    def mask(self, clues: Sequence[Clue], columns: Sequence[Column], strictly: bool = False) -> int:
        """Returns the mask of the secrets that fit the clues in these columns.

        Unless `strictly`, a column after the first is passed over if it fits none that is left.
        """
        clues = [clue for clue in clues if clue.column in columns]
        if not any(clue.value for clue in clues):
            return 0
        masks = self.masks_by_column(None, clues)
        left = mask_of_first(len(self._probes.everything))
        for number, column in enumerate(columns):
            narrower = left & masks[column]
            if narrower or strictly or number == 0:
                left = narrower
        return left


def mask_of_first(count: int) -> int:
    return (1 << count) - 1


def _lowest_index(mask: int) -> int:
    return (mask & -mask).bit_length() - 1
