"""Whether like states lie together because of zones, or because a branch takes after its parent."""

from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from treeviewer.engine.branching.zones.cutting import Cutter
from treeviewer.engine.branching.zones.penalties import Penalised
from treeviewer.model.topology import sum_below

_PARAMETER_PRICE = 1.5
"""In log-likelihood. Less splits more small trees that only copy; more loses small zones that are nearly pure."""


def is_inherited(by_mix: Sequence[Penalised], by_parent: Sequence[Penalised]) -> bool:
    """It is if that scores better, unless the zones are pure, or nearly so and unlike the slips of copying.

    Pure zones always score worse than a rule of copying the parent with rare slips, so the score cannot decide.
    """
    if sum(map(_score, by_parent)) <= sum(map(_score, by_mix)):
        return False
    left, whole = sum(own.cutting.fit for own in by_mix), sum(own.cutter.whole.fit for own in by_mix)
    if left < whole / 2:
        return True
    return left < 0 and sum(_as_copied(own.cutter) - _as_placed(own) for own in by_mix) > 0


def _score(own: Penalised) -> float:
    """The first zone's parameters are priced as by BIC. Those of the others are in the penalty."""
    return own.cutting.score(own.penalty) - own.cutter.table.freedom * float(np.log(len(own.cutter.parents))) / 2


def _as_copied(cutter: Cutter) -> float:
    """The log-likelihood if each branch has its parent's state, but for slips that are as likely anywhere."""
    cells, above = cutter.cells, cutter.cells[cutter.parents]
    paired, first = (cells >= 0) & (above >= 0), (cells >= 0) & (above < 0)
    counts = np.bincount((cells != above)[paired], minlength=2)
    fit = xlogy(counts, counts / max(counts.sum(), 1)).sum() - counts[1] * np.log(max(cutter.table.freedom, 1))
    return float(fit + cutter.table.laws(cutter.whole.counts[0])[cells[first]].sum())


def _as_placed(own: Penalised) -> float:
    """The same for zones, where a cut is one among those that part the tree as evenly. Slips mostly fall on twigs."""
    parents, cutting = own.cutter.parents, own.cutting
    below = sum_below(parents, np.ones(len(parents), np.int64))
    smaller = np.minimum(below, len(parents) - below)
    places = len(parents) - np.searchsorted(np.sort(smaller), smaller[cutting.starts][1:])
    choices = np.log(places * max(own.cutter.table.freedom, 1)).sum()
    return float(cutting.fit - choices - _PARAMETER_PRICE * (np.count_nonzero(cutting.counts) - 1))
