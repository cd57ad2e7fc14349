"""What a cut must gain."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from treeviewer.engine.branching.zones.cutting import Cutter, Cutting
from treeviewer.engine.branching.zones.options import FALSE_CUT_RATE
from treeviewer.engine.branching.zones.tallies import tally

_LEAST_DISPERSION = 1.1
"""Less is not worth a second search."""


class Penalised(NamedTuple):
    cutter: Cutter
    cutting: Cutting
    penalty: float
    dispersion: float


def plain_penalty(cutter: Cutter) -> float:
    """Twice a needless cut's gain is about chi-squared, and there are about as many places to cut as known states."""
    places = max(int(cutter.whole.counts.sum()), 1)
    return float(chdtri(max(cutter.table.freedom, 1), FALSE_CUT_RATE / places)) / 2


def sibling_dispersion(cutter: Cutter, cutting: Cutting) -> float:
    """How many times more a zone's counts vary than if siblings were independent: 2 if they are always twins.

    It is the sum of the broods' squared Pearson residuals over that of the single branches'.
    """
    table, known = cutter.table, np.flatnonzero(cutter.cells >= 0)
    if not len(known):
        return 1.0
    # A branch that starts a zone has another law than its siblings, and is a brood by itself.
    families = np.where(cutting.starts[known], len(cutter.parents) + known, cutter.parents[known])
    _, eldest, broods = np.unique(families, return_index=True, return_inverse=True)
    counts = tally(broods, cutter.cells[known], len(table.rows))
    shares = table.shares(cutting.counts)[cutting.zones[known[eldest]]]
    by_share = np.divide(counts, shares, out=np.zeros(counts.shape), where=counts > 0)
    sizes = counts.sum(axis=1)
    together, alone = (counts * by_share).sum() - (sizes**2).sum(), by_share.sum() - sizes.sum()
    return float(together / alone) if alone > 0.5 and together > _LEAST_DISPERSION * alone else 1.0


def penalised(cutter: Cutter, strictness: float) -> Penalised:
    """Zones make siblings alike too, so their likeness is measured within the zones found, until it grows no more."""
    plain, dispersion = strictness * plain_penalty(cutter), 1.0
    cutting = cutter.best(plain)
    while (measured := sibling_dispersion(cutter, cutting)) > 1.03 * dispersion:
        dispersion = measured
        if len(cutting.counts) > 1:
            cutting = cutter.best(plain * dispersion)
    return Penalised(cutter, cutting, plain * dispersion, dispersion)
