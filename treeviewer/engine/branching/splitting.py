"""A free distribution of the number of children, each of which then takes its state at random."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, xlogy

from treeviewer.engine.branching.laws import Broods
from treeviewer.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class SplitLaw:
    totals: Floats
    """The probability of 0, 1, 2... children."""
    shares: Floats
    """(K,) The probability that a child has each state."""

    @property
    def title(self) -> str:
        return "Total and split"

    @property
    def parameter_count(self) -> int:
        return len(self.totals) - 1 + int(np.count_nonzero(self.shares)) - 1

    @property
    def mean(self) -> Floats:
        return float(self.totals @ np.arange(len(self.totals))) * self.shares

    def log_probabilities(self, counts: Ints) -> Floats:
        totals = counts.sum(axis=1)
        with np.errstate(divide="ignore"):
            of_totals = np.log(np.append(self.totals, 0))[np.minimum(totals, len(self.totals))]
        of_splits = gammaln(totals + 1) + (xlogy(counts, self.shares) - gammaln(counts + 1)).sum(axis=1)
        return np.asarray(of_totals + of_splits)

    def sample(self, size: int, random: np.random.Generator) -> Ints:
        return random.multinomial(random.choice(len(self.totals), size, p=self.totals), self.shares)


def fit_split(broods: Broods) -> SplitLaw:
    totals = np.bincount(broods.counts.sum(axis=1), broods.weights)
    children = broods.weights @ broods.counts
    if not children.any():
        children[0] = 1  # There is nothing to split, and any shares will do.
    return SplitLaw(totals / totals.sum(), children / children.sum())
