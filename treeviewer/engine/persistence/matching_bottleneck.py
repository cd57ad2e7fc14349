"""The matching whose longest move is least, by bisection on that length.

A limit can be met if the points of A that are farther than it from the diagonal can all be given partners within it,
and likewise those of B. Giving B's theirs takes none from A's (Mendelsohn and Dulmage).
"""

import numpy as np

from treeviewer.engine.persistence.matching_points import HALF, apart, near
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import kernel, subroutine

_POINTS_A_CALL = 20_000


def least_longest(a: Floats, b: Floats, progress: Progress) -> Ints:
    """The partner of each of a's points, or -1."""
    best, trial_a, trial_b = np.full(a.shape[1], -1), np.full(a.shape[1], -1), np.full(b.shape[1], -1)
    low, high = 0.0, float(max(a[HALF].max(initial=0), b[HALF].max(initial=0)))
    while low < high:
        progress(0, 0)
        low, high = narrow(a, b, best, trial_a, trial_b, low, high, 1 + _POINTS_A_CALL // (len(best) + len(trial_b)))
    return best


@kernel
def narrow(
    a: Floats, b: Floats, best: Ints, of_a: Ints, of_b: Ints, low: float, high: float, steps: int
) -> tuple[float, float]:
    """Bring together the bounds of the distance. `best` has the upper one, and each trial starts from the last."""
    for _ in range(steps):
        if low >= high:
            break
        limit = (low + high) / 2 if (low + high) / 2 < high else low
        for i, j in enumerate(of_a):
            if j >= 0 and (apart(a, i, b, j) > limit or max(a[HALF, i], b[HALF, j]) <= limit):
                of_a[i] = of_b[j] = -1
        needed = _cover(a, b, of_a, of_b, limit, high)
        if needed == limit:
            needed = _cover(b, a, of_b, of_a, limit, high)
        if needed > limit:
            low = needed
            continue
        high = 0.0
        for i, j in enumerate(of_a):
            best[i], high = j, max(high, a[HALF, i] if j < 0 else apart(a, i, b, j))
        for j, i in enumerate(of_b):
            high = max(high, b[HALF, j] if i < 0 else 0.0)
    return low, high


@subroutine
def _cover(a: Floats, b: Floats, column_of: Ints, row_of: Ints, limit: float, high: float) -> float:
    """Find a partner within the limit for each row that needs one. Gives the limit, or more that would be needed.

    In each round those rows search in turn, depth first, and no column is passed twice (Pothen and Fan).
    """
    height, width = len(column_of), len(row_of)
    passed, came_from = np.full(height, -1), np.full(width, -1)
    spare = np.arange(width + 1)
    for column, holder in enumerate(row_of):
        spare[column] += holder >= 0 and a[HALF, holder] > limit
    has_looked = np.full(height, 0)  # for a spare column, and none becomes spare again
    count = 1
    while count:
        onward, count, gained = np.arange(width + 1), 0, False
        for start in range(height):
            if column_of[start] >= 0 or a[HALF, start] <= limit:
                continue
            row, resume, passed[count], count = start, 0, start, count + 1
            while row >= 0:
                column = -1 if has_looked[row] else _next_within(a, row, b, limit, spare, resume)
                if column >= 0:
                    if row_of[column] >= 0:
                        column_of[row_of[column]] = -1
                    came_from[column], gained = row, True
                    onward[column] = spare[column] = column + 1
                    _shift_along(column, came_from, column_of, row_of)
                    break
                has_looked[row], column = 1, _next_within(a, row, b, limit, onward, resume)
                if column >= 0:
                    came_from[column], onward[column] = row, column + 1
                    row, resume, passed[count], count = row_of[column], 0, row_of[column], count + 1
                else:
                    resume = column_of[row]
                    row = came_from[resume] if resume >= 0 else -1
            if not gained:  # no other search stood in its way
                return _way_out(a, b, passed[:count], onward, high)
    return limit


@subroutine
def _next_within(a: Floats, row: int, b: Floats, limit: float, onward: Ints, least: int) -> int:
    """The first unreached column, from this one on, that is within the limit of the row; or -1."""
    low, stop = near(a, row, b, limit)
    column = _unreached(onward, max(low, least))
    while column < stop and apart(a, row, b, column) > limit:
        column = _unreached(onward, column + 1)
    return column if column < stop else -1


@subroutine
def _way_out(a: Floats, b: Floats, rows: Ints, onward: Ints, least: float) -> float:
    """These rows outnumber the columns that they reach, until one can reach another or the diagonal."""
    for row in rows:
        least = min(least, a[HALF, row])
        low, stop = near(a, row, b, least)
        column = _unreached(onward, low)
        while column < stop:
            least, column = min(least, apart(a, row, b, column)), _unreached(onward, column + 1)
    return least


@subroutine
def _unreached(onward: Ints, column: int) -> int:
    """The first from this one on. The way there is halved for the next time."""
    while onward[column] != column:
        onward[column] = onward[onward[column]]
        column = onward[column]
    return column


@subroutine
def _shift_along(last: int, came_from: Ints, column_of: Ints, row_of: Ints) -> None:
    """Give each row of an alternating path the column that it reached, back from the last to a row that had none."""
    while last >= 0:
        row = row_of[last] = came_from[last]
        column_of[row], last = last, column_of[row]
