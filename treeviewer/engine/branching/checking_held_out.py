"""How well a fit predicts trees that it has not seen, beside independent Poisson counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, xlogy

from treeviewer.engine.branching.choosing import choose_law
from treeviewer.engine.branching.choosing_reserve import ReservedLaw
from treeviewer.engine.branching.laws import Broods
from treeviewer.engine.branching.process_counts import Census
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress, part_of, unwatched

MOST_FOLDS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each array is (trees,). Both laws keep the same small reserve for broods that their fit did not see."""

    folds: Ints
    """Trees with the same number were held out together."""
    parents: Ints
    """Those that were scored. A state that the other trees lack cannot be."""
    fitted: Floats
    """The log-likelihood of the broods."""
    poisson: Floats

    @property
    def gains(self) -> Floats:
        """In log-likelihood for each parent; NaN for a tree with none."""
        return (self.fitted - self.poisson) / np.where(self.parents > 0, self.parents, np.nan)


@dataclass(frozen=True, eq=False)
class _Poissons:
    mean: Floats
    title: str = "independent Poisson counts"

    @classmethod
    def of(cls, broods: Broods) -> Self:
        return cls(broods.weights @ broods.counts / broods.weights.sum())

    @property
    def parameter_count(self) -> int:
        return len(self.mean)

    def log_probabilities(self, counts: Ints) -> Floats:
        return np.asarray((xlogy(counts, self.mean) - self.mean - gammaln(counts + 1)).sum(axis=1))

    def sample(self, size: int, random: np.random.Generator) -> Ints:
        return random.poisson(self.mean, (size, len(self.mean)))


def held_out(census: Census, persons: Ints, *, model: str = "auto", progress: Progress = unwatched) -> HeldOut:
    """Leave out each person (numbered from 0) in turn, or of many a tenth, and choose the laws anew each time."""
    folds = persons % MOST_FOLDS
    count, size = int(folds.max()) + 1, len(census.broods)
    parents, scores = np.zeros(len(folds)), np.zeros((len(folds), 2))
    for step, (fold, state) in enumerate(np.ndindex(count, size)):
        progress(step, count * size)
        out, by_tree, counts = folds == fold, census.by_tree[state], census.broods[state].counts
        weights = by_tree[~out].sum(axis=0)
        if weights.any() and by_tree[out].any():
            seen = Broods(counts[weights > 0], weights[weights > 0])
            best = choose_law(seen, model=model, progress=part_of(progress, step, count * size)).best
            laws = best.law, ReservedLaw.of(_Poissons.of(seen), seen)
            scores[out] += by_tree[out] @ np.column_stack([law.log_probabilities(counts) for law in laws])
            parents[out] += by_tree[out].sum(axis=1)
    return HeldOut(folds, parents.astype(np.int64), scores[:, 0], scores[:, 1])
