"""Pairs the items of two sequences in order, so that the pairs are worth most together.

It is the usual table for a weighted common subsequence: `best[row][column]` is the most that the
items from `row` and `column` onwards can earn. Few pairs are worth anything, so each row starts as
a copy of the one below it, and only those pairs are visited.
"""

import bisect
import operator
from collections.abc import Callable, Mapping

_MAX_CELLS = 250_000

Pairs = dict[int, int]
"""For each expected item that was printed, where."""


def align(rows: int, columns: int, worths_of: Callable[[int], Mapping[int, int]]) -> Pairs | None:
    """Returns the best pairs, or None if there are too many to try.

    `worths_of` gives the columns that a row could be paired with, and what each would be worth.
    """
    if rows * columns > _MAX_CELLS:
        return None
    worths = [worths_of(row) for row in range(rows)]
    best = [[0] * (columns + 1)]
    for row in reversed(range(rows)):
        best.append(_row_above(best[-1], worths[row]))
    best.reverse()
    pairs, row, column = Pairs(), 0, 0
    while row < rows and column < columns:
        worth = worths[row].get(column, 0)
        if worth and best[row][column] == best[row + 1][column + 1] + worth:
            pairs[row] = column
            row, column = row + 1, column + 1
        elif best[row][column] == best[row + 1][column]:
            row += 1
        else:
            column += 1
    return pairs


def _row_above(below: list[int], worths: Mapping[int, int]) -> list[int]:
    """Returns the next row of the table. No row rises from left to right, so it can be bisected."""
    row = below.copy()
    for column, worth in worths.items():
        total = below[column + 1] + worth
        if total > row[column]:
            start = bisect.bisect_right(row, -total, hi=column, key=operator.neg)
            row[start : column + 1] = [total] * (column + 1 - start)
    return row
