"""The law that gives every brood a probability of its own."""

from dataclasses import dataclass
from math import comb

import numpy as np

from treeviewer.engine.branching.laws import Broods
from treeviewer.model.arrays import Floats, Ints


def saturated_parameters(states: int, most_children: int) -> int:
    """Of one parent state: the broods of at most so many children, less one."""
    return comb(states + most_children, most_children) - 1


@dataclass(frozen=True, eq=False)
class SaturatedLaw:
    counts: Ints
    """(m, K) The broods that were seen."""
    shares: Floats
    most_children: int

    @property
    def title(self) -> str:
        return "Saturated"

    @property
    def parameter_count(self) -> int:
        return saturated_parameters(self.counts.shape[1], self.most_children)

    @property
    def mean(self) -> Floats:
        return self.shares @ self.counts

    def log_probabilities(self, counts: Ints) -> Floats:
        seen = len(self.counts)
        distinct, places = np.unique(np.vstack([self.counts, counts]), axis=0, return_inverse=True)
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(np.bincount(places[:seen], self.shares, len(distinct)))
        return logs[places[seen:]]

    def sample(self, size: int, random: np.random.Generator) -> Ints:
        return self.counts[random.choice(len(self.counts), size, p=self.shares)]


def fit_saturated(broods: Broods, most_children: int = 0) -> SaturatedLaw:
    """Its parameters are counted up to the largest brood, or up to `most_children` if that is more."""
    largest = int(broods.counts.sum(axis=1).max())
    return SaturatedLaw(broods.counts, broods.weights / broods.weights.sum(), max(largest, most_children))
