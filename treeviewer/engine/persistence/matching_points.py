"""A diagram as the matching kernels see it: (4, n) births, deaths, middles and half persistences, by middle.

Two points lie |Δ middle| + |Δ signed half persistence| apart, so those near a point are a run of this order.
"""

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.diagram import Diagram
from treeviewer.model.errors import TreeviewerError
from treeviewer.runtime.jit import kernel, subroutine

BIRTH, DEATH, MIDDLE, HALF = range(4)
_ROUNDING = 1e-14
_GREATEST = 1e150  # its square is finite


def points_of(diagram: Diagram) -> tuple[Ints, Floats]:
    """Each point's place in the diagram, and the points."""
    ends = np.array([diagram.births, diagram.deaths], float)
    if not np.abs(ends).max(initial=0) < _GREATEST:
        raise TreeviewerError("The births and deaths of a diagram must be finite numbers.")
    places = (ends[0] + ends[1]).argsort(kind="stable")
    return places, arranged(ends, places)


@kernel
def arranged(ends: Floats, places: Ints) -> Floats:
    points = np.empty((4, len(places)))
    for i, place in enumerate(places):
        birth, death = ends[0, place], ends[1, place]
        points[BIRTH, i], points[DEATH, i] = birth, death
        points[MIDDLE, i], points[HALF, i] = (birth + death) / 2, abs(birth - death) / 2
    return points


@kernel
def moves(a: Floats, b: Floats, partners: Ints, places_a: Ints, places_b: Ints) -> tuple[Ints, Floats]:
    """The pairs in the diagrams' own numbering, and their lengths."""
    count = len(places_a)
    pairs, costs = np.full((count + len(places_b), 2), -1), np.empty(count + len(places_b))
    alone = np.full(len(places_b), -1)
    for j, place in enumerate(places_b):
        alone[place] = j
    for i, j in enumerate(partners):
        place = places_a[i]
        pairs[place, 0], costs[place] = place, a[HALF, i]
        if j >= 0:
            pairs[place, 1], costs[place], alone[places_b[j]] = places_b[j], apart(a, i, b, j), -1
    for place, j in enumerate(alone):
        if j >= 0:
            pairs[count, 1], costs[count] = place, b[HALF, j]
            count += 1
    return pairs[:count], costs[:count]


@subroutine
def apart(a: Floats, i: int, b: Floats, j: int) -> float:
    return max(abs(a[BIRTH, i] - b[BIRTH, j]), abs(a[DEATH, i] - b[DEATH, j]))


@subroutine
def near(a: Floats, i: int, b: Floats, reach: float) -> tuple[int, int]:
    """The run of b's points whose middles lie within reach of that of point i."""
    middle = a[MIDDLE, i]
    reach += _ROUNDING * (abs(middle) + a[HALF, i] + reach)
    return _count_to(b, middle - reach, False), _count_to(b, middle + reach, True)


@subroutine
def _count_to(points: Floats, middle: float, inclusive: bool) -> int:
    low, high = 0, points.shape[1]
    while low < high:
        probe = (low + high) // 2
        if points[MIDDLE, probe] < middle or (inclusive and points[MIDDLE, probe] == middle):
            low = probe + 1
        else:
            high = probe
    return low
