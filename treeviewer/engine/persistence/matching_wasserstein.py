"""The matching of least total cost, by the network simplex method, in memory that grows with the points alone.

In each round every row looks at all the columns that could serve it and shortlists the best. Then many quick sweeps
choose among the shortlists. A round that changes nothing has proved the matching optimal.
"""

import numpy as np

from treeviewer.engine.persistence.matching_basis import PARENT, PRICE, pivot, star
from treeviewer.engine.persistence.matching_points import BIRTH, DEATH, HALF, apart, near
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import kernel, subroutine

_SHORTLIST = 8
_SWEEPS = 20
_ROWS_A_PIVOT = 8
_ROWS_A_CALL = 2048
_GOLDEN = (5**0.5 - 1) / 2

Pair = tuple[Ints, Floats]


def least_sum(a: Floats, b: Floats, order: float, progress: Progress) -> Ints:
    """The partner of each of a's points, or -1."""
    rows, alone_a, alone_b = a.shape[1], a[HALF] ** order, b[HALF] ** order
    basis = star(alone_a, alone_b)
    shortlists = np.empty((rows, _SHORTLIST), np.int64), np.empty((rows, _SHORTLIST))
    scattered = (np.arange(rows) * _GOLDEN % 1).argsort()  # neighbours in turn would want the same columns
    pivots = 1
    while pivots:
        pivots = 0
        for done in range(0, rows, _ROWS_A_CALL):
            progress(0, 0)
            pivots += shortlist(a, b, order == 2, scattered[done : done + _ROWS_A_CALL], basis, shortlists)
        pivots += sweep(alone_b, scattered, basis, shortlists)
    partners = np.full(len(basis[0]), -1)
    partners[basis[0][rows:-1, PARENT]] = np.arange(len(alone_b))
    return partners[:rows]


@kernel
def shortlist(a: Floats, b: Floats, squared: bool, some: Ints, basis: Pair, shortlists: Pair) -> int:
    """List these rows' arcs of least cost plus price, filled up with that to the diagonal, and pivot on the best."""
    (links, prices), (targets, costs), rows = basis, shortlists, a.shape[1]
    offers, best, pivots = np.zeros(b.shape[1]), np.zeros(_SHORTLIST), 0
    for row in some:
        # Beyond this run, a pair costs more than both ways to the diagonal.
        low, high = near(a, row, b, 2 * a[HALF, row])
        births, deaths, asked = b[BIRTH, low:high], b[DEATH, low:high], prices[PRICE, rows + low : rows + high]
        birth, death, floor = a[BIRTH, row], a[DEATH, row], _cost(a[HALF, row], squared)
        for step in range(high - low):
            offers[step] = _cost(max(abs(birth - births[step]), abs(death - deaths[step])), squared) + asked[step]
        for place in range(_SHORTLIST):
            best[place], targets[row, place] = floor, len(links) - 1
        for step in range(high - low):
            if offers[step] < floor:
                place = _SHORTLIST - 1
                while place and best[place - 1] > offers[step]:
                    best[place], targets[row, place], place = best[place - 1], targets[row, place - 1], place - 1
                best[place], targets[row, place] = offers[step], rows + low + step
                floor = best[_SHORTLIST - 1]
        for place in range(_SHORTLIST):
            column = targets[row, place] - rows
            costs[row, place] = _cost(apart(a, row, b, column) if column < len(offers) else a[HALF, row], squared)
        pivots += pivot(links, prices, rows, row, targets[row, 0], costs[row, 0])
    return pivots


@kernel
def sweep(alone_b: Floats, scattered: Ints, basis: Pair, shortlists: Pair) -> int:
    """Pivot on the arcs from the diagonal, and on the best listed arc of every few rows."""
    (links, prices), (targets, costs), rows = basis, shortlists, len(scattered)
    pivots, root = 0, len(links) - 1
    for _ in range(_SWEEPS):
        before = pivots
        for column, cost in enumerate(alone_b):
            if cost + prices[PRICE, rows + column] < 0:
                pivots += pivot(links, prices, rows, root, rows + column, cost)
        for start in range(0, rows, _ROWS_A_PIVOT):
            most, source, chosen = 0.0, -1, -1
            for turn in range(start, min(start + _ROWS_A_PIVOT, rows)):
                row = scattered[turn]
                for place in range(_SHORTLIST):
                    saving = prices[PRICE, row] - prices[PRICE, targets[row, place]] - costs[row, place]
                    if saving > most:
                        most, source, chosen = saving, row, place
            if source >= 0:
                pivots += pivot(links, prices, rows, source, targets[source, chosen], costs[source, chosen])
        if pivots == before:
            break
    return pivots


@subroutine
def _cost(move: float, squared: bool) -> float:
    return move * move if squared else move
