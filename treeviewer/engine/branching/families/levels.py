"""How a count is bounded for a log-linear law: levels 0 to a top, which either ends it or stands for all beyond."""

import math
from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Floats, Ints

_USUAL_RATIO = 0.25


@dataclass(frozen=True)
class Levels:
    top: int
    ratio: float
    """Of the geometric tail from the top on; 0 if the count ends there."""
    parameter_count: int
    """1 if the bound or the ratio was estimated."""

    def log_tail(self, counts: Ints) -> Floats:
        """The log-probability of each count given its level."""
        beyond = counts - self.top
        if not self.ratio:
            return np.where(beyond > 0, -np.inf, 0.0)
        return np.where(beyond >= 0, math.log1p(-self.ratio) + beyond * math.log(self.ratio), 0.0)


def levels_of(counts: Ints, weights: Floats, top: int, price: float) -> Levels:
    """With at most `top` as the top. A bound or a ratio is estimated only where that is worth a parameter's price."""
    histogram = np.bincount(counts, weights)
    most = len(histogram) - 1
    if 0 < most <= top:
        # How many a Poisson law through the last two levels would put on the next.
        missing = histogram[most] ** 2 / max(histogram[most - 1], 1.0) * most / (most + 1)
        if missing > price:
            return Levels(most, 0.0, 1)
    usual = Levels(min(top, most + 1), _USUAL_RATIO, 0)
    if most < top:
        return usual
    values, tail = np.arange(top, most + 1), histogram[top:]
    excess = float(tail @ (values - top))
    fitted = Levels(top, excess / (excess + float(tail.sum())), 1)
    return fitted if tail @ (fitted.log_tail(values) - usual.log_tail(values)) > price else usual


def tops_within(tops: list[int], most_cells: int) -> list[int]:
    """Lower the highest tops, though not below 1, until the table of all levels is small enough."""
    ceiling = min(max(tops), 63)
    while ceiling > 1 and math.prod(min(top, ceiling) + 1 for top in tops) > most_cells:
        ceiling -= 1
    return [min(top, ceiling) for top in tops]
