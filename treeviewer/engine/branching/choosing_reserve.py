"""Keeping a little probability for the broods that were not seen."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.laws import Broods, Law
from treeviewer.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class ReservedLaw:
    """A fitted law that scores broods as if one more parent had been seen, whose counts could have been any.

    The mean and the samples are the fitted law's, so a simulated tree has no brood that the fit rules out.
    """

    fitted: Law
    reserve: float
    """The probability that is spread over all broods, as independent geometric counts."""
    reserve_means: Floats

    @classmethod
    def of(cls, law: Law, broods: Broods) -> "ReservedLaw":
        parents = float(broods.weights.sum()) + 1
        return cls(law, 1 / parents, (broods.weights @ broods.counts + 1) / parents)

    @property
    def title(self) -> str:
        return self.fitted.title

    @property
    def parameter_count(self) -> int:
        return self.fitted.parameter_count

    @property
    def mean(self) -> Floats:
        return self.fitted.mean

    def log_probabilities(self, counts: Ints) -> Floats:
        means = self.reserve_means
        geometric = counts @ np.log(means / (1 + means)) - np.log1p(means).sum()
        fitted = self.fitted.log_probabilities(counts)
        return np.asarray(np.logaddexp(np.log1p(-self.reserve) + fitted, np.log(self.reserve) + geometric))

    def sample(self, size: int, random: np.random.Generator) -> Ints:
        return self.fitted.sample(size, random)
