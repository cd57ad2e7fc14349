"""The matching of least total cost, by shortest augmenting paths, in memory that grows with the points alone.

Each point has a price. No pair costs less than its two prices, and no point's price is above the cost of its way to the
diagonal; a matching that pays just the prices is optimal. A's points are settled first, as rows, then the rest of B's.

While one side is being settled the other's prices only fall. So a row keeps a shortlist of its best columns, with a
floor under all the rest, and looks at those again only when a search gets as far as that floor.
"""

from heapq import heappop, heappush

import numpy as np

from treeviewer.engine.persistence.matching_points import HALF, apart, near, shift_along
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import kernel, subroutine

_SHORTLIST = 16
_ROWS_A_CALL = 256

Side = tuple[Floats, Ints, Floats]
"""Points, their partners or -1, and their prices."""


def least_sum(a: Floats, b: Floats, order: float, progress: Progress) -> Ints:
    """The partner of each of a's points, or -1."""
    sides = [(points, np.full(points.shape[1], -1), np.zeros(points.shape[1])) for points in (a, b)]
    for turn, (rows, columns) in enumerate((sides, sides[::-1])):
        points, partners, _ = rows
        waiting = (-points[HALF]).argsort(kind="stable")
        waiting = waiting[partners[waiting] < 0]
        shortlists, floors = np.empty((len(partners), _SHORTLIST), np.int64), np.full(len(partners), -np.inf)
        for done in range(0, len(waiting), _ROWS_A_CALL):
            progress(turn * len(waiting) + done, 2 * len(waiting))
            settle(rows, columns, waiting[done : done + _ROWS_A_CALL], shortlists, floors, order == 2)
    return sides[0][1]


@kernel
def settle(rows: Side, columns: Side, starts: Ints, shortlists: Ints, floors: Floats, squared: bool) -> None:
    """Dijkstra's search from each start, to a free column or to a row that gives up its own for the diagonal."""
    (a, column_of, row_prices), (b, row_of, prices) = rows, columns
    width = len(row_of)
    lengths, came_from = np.full(width, np.inf), np.full(width, -1)
    touched, everyone, best = np.full(width, -1), np.arange(width), np.zeros(_SHORTLIST + 1)
    for start in starts:
        # An entry is a row to enter or, as ~row, one whose floor has been reached.
        heap, count = [(0.0, start)], 0
        shortest, last_row, last_column = np.inf, start, -1
        while heap and heap[0][0] < shortest:
            key, entry = heappop(heap)
            row = max(entry, ~entry)
            entered = 0.0 if row == start else lengths[column_of[row]]
            if entry >= 0 and key > entered:
                continue
            base = entered - row_prices[row]
            if base + _cost(a[HALF, row], squared) < shortest:
                shortest, last_row, last_column = base + _cost(a[HALF, row], squared), row, -1
            if entry < 0 or base + floors[row] < key:
                # Beyond this run, a pair costs more than both ways to the diagonal.
                low, high = near(a, row, b, 2 * a[HALF, row])
                floors[row] = _shortlist(a, row, b, low, high, prices, squared, shortlists[row], best)
                entry = row if base + floors[row] > key else ~row
            candidates = shortlists[row] if entry >= 0 else everyone[low:high]
            for column in candidates:
                if column < 0:
                    break
                length = max(key, base + _cost(apart(a, row, b, column), squared) - prices[column])
                if length < shortest and length < lengths[column]:
                    if lengths[column] == np.inf:
                        touched[count], count = column, count + 1
                    lengths[column], came_from[column] = length, row
                    if row_of[column] < 0:
                        shortest, last_column = length, column
                    else:
                        heappush(heap, (length, row_of[column]))
            if entry >= 0 and base + floors[row] < shortest:
                heappush(heap, (base + floors[row], ~row))
        row_prices[start] += shortest
        for column in touched[:count]:
            if lengths[column] < shortest:
                prices[column] -= shortest - lengths[column]
                row_prices[row_of[column]] += shortest - lengths[column]
            lengths[column] = np.inf
        if last_column < 0:
            last_column, column_of[last_row] = column_of[last_row], -1
        shift_along(last_column, came_from, column_of, row_of)


@subroutine
def _cost(move: float, squared: bool) -> float:
    return move * move if squared else move


@subroutine
def _shortlist(
    a: Floats, row: int, b: Floats, low: int, high: int, prices: Floats, squared: bool, columns: Ints, values: Floats
) -> float:
    """List the columns of a run whose cost less price is lowest, ending with -1 if they are few. Gives the floor."""
    floor = _cost(a[HALF, row], squared)
    columns.fill(-1)
    values.fill(floor)
    for column in range(low, high):
        value = _cost(apart(a, row, b, column), squared) - prices[column]
        if value < floor:
            place = _SHORTLIST
            while place and values[place - 1] > value:
                values[place] = values[place - 1]
                if place < _SHORTLIST:
                    columns[place] = columns[place - 1]
                place -= 1
            values[place] = value
            if place < _SHORTLIST:
                columns[place] = column
            floor = values[_SHORTLIST]
    return floor
