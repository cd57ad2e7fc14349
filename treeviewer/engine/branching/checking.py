"""Whether simulated trees are like the real ones in size, depth and the shares of their states."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.statistics.inference.designing import design
from treeviewer.engine.statistics.inference.features import feature_tests
from treeviewer.model.arrays import Floats, Ints

SIZE, DEPTH, SHARES = 0, 1, slice(2, None)
"""The columns of `measures`."""
PERMUTATIONS = 999
LEAST_FOR_SPREAD = 8


@dataclass(frozen=True, eq=False)
class Discrepancies:
    """Each is (measures,). The p are corrected for all of them together, and are 1 where nothing varies."""

    level_p: Floats
    """That simulated trees lie higher or lower."""
    spread_p: Floats
    """That they vary more or less."""


def measures(counts: Ints, depths: Ints) -> Floats:
    """(trees, 2 + K), from the (trees, K) branches in each state."""
    sizes = counts.sum(axis=1)
    return np.column_stack([sizes, depths, counts / sizes.clip(1)[:, None]]).astype(float)


def discrepancies(real: Floats, simulated: Floats, *, seed: int = 0) -> Discrepancies:
    """Permutation tests of the ranks of the measures, and of the ranks of their distances from the own kind's median.

    The real trees must be independent. The tests are lenient, since the model was fitted to those very trees.
    """
    distances = [np.abs(own - np.median(own, axis=0)) for own in (real, simulated)]
    # A few real trees are near their own median whatever the model, so among few the spread is not judged.
    kinds = [np.vstack([real, simulated]), np.vstack(distances) * (len(real) >= LEAST_FOR_SPREAD)]
    made = design(np.repeat(["real", "simulated"], [len(real), len(simulated)]))
    ranks = np.stack([_ranks(own) for own in kinds], axis=1)
    level_p, spread_p = np.nan_to_num(feature_tests(ranks, made, permutations=PERMUTATIONS, seed=seed).p, nan=1)
    return Discrepancies(level_p, spread_p)


def _ranks(values: Floats) -> Floats:
    """Within each column. Ties share the mean of their ranks."""
    ordered = np.sort(values.round(12), axis=0).T
    pairs = zip(ordered, values.round(12).T, strict=True)
    return np.column_stack([np.searchsorted(a, b) + np.searchsorted(a, b, "right") for a, b in pairs]) / 2
