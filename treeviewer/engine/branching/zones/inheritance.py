"""Whether like states lie together because of zones, or because a branch takes after its parent."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.branching.zones.penalties import Penalised


def is_inherited(by_mix: Sequence[Penalised], by_parent: Sequence[Penalised]) -> bool:
    """It is if that scores better, unless the zones are nearly pure and leave the parent's state nothing to tell.

    Pure zones always score worse than a rule of copying the parent with rare slips, though they are the same thing.
    """
    if sum(map(_score, by_parent)) <= sum(map(_score, by_mix)):
        return False
    left, whole = sum(own.cutting.fit for own in by_mix), sum(own.cutter.whole.fit for own in by_mix)
    excess, variance = np.sum([_excess_of_likeness(own) for own in by_mix], axis=0)
    return bool(left < whole / 2 or excess**2 > variance + 1e-9)


def _score(own: Penalised) -> float:
    """The first zone's parameters are priced as by BIC. Those of the others are in the penalty."""
    return own.cutting.score(own.penalty) - own.cutter.table.freedom * float(np.log(len(own.cutter.parents))) / 2


def _excess_of_likeness(own: Penalised) -> tuple[float, float]:
    """How many more branches share their parent's state than their zone's mix leads one to expect, and its variance."""
    cells, cutting = own.cutter.cells, own.cutting
    above = cells[own.cutter.parents]
    paired = (cells >= 0) & (above >= 0) & ~cutting.starts
    expected = own.cutter.table.shares(cutting.counts)[cutting.zones[paired], above[paired]]
    return float(((cells == above)[paired] - expected).sum()), float(expected @ (1 - expected))
