"""The share of people who have something: how sure it is, and whether it differs between groups."""

from statistics import NormalDist

import numpy as np

from treeviewer.engine.statistics.inference.contingency import contingency_test
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.progress import Progress, unwatched

FEWEST_TESTED = 3
"""Of those who have it, and of those who do not. A rarer thing would only weaken the other tests' correction."""
_Z = NormalDist().inv_cdf(0.975)


def share_interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's, at 95%."""
    # By its formula, since importing scipy.stats would hold up the window's first plot for half a second.
    middle, reach = count + _Z**2 / 2, _Z * (count * (total - count) / total + _Z**2 / 4) ** 0.5
    low, high = (middle - reach) / (total + _Z**2), (middle + reach) / (total + _Z**2)
    return float(low) if count else 0.0, float(high) if count < total else 1.0


def share_test(has: Flags, groups: Ints, progress: Progress = unwatched) -> float | None:
    """The p of Fisher's exact test for two groups, and of shuffling for more. None if there is nothing to test."""
    levels = np.unique(groups)
    if len(levels) < 2 or min(has.sum(), (~has).sum()) < FEWEST_TESTED:
        return None
    if len(levels) == 2:
        from scipy.stats import fisher_exact  # every map and mean imports this module, and needs no scipy.stats

        return float(fisher_exact([np.bincount(has[groups == level], minlength=2) for level in levels]).pvalue)
    found = contingency_test(np.column_stack([has, ~has]).astype(float), groups, progress=progress)
    return found.p if found else None


def holm(p_values: Floats) -> Floats:
    """Corrected for their number, in the order given."""
    order, corrected = np.argsort(p_values, kind="stable"), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)
