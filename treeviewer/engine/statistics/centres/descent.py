"""The mean in a space that matches branches: match every tree to it, average, and let it grow.

A branch has to take a *price* off the variance to stay or to join. On large trees the price starts high, which
strips a starting tree to what many share, and falls, so that the rest is grown from all the trees alike. The best
parts of the results of a few starts are then joined.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Self

import numpy as np

from treeviewer.engine.statistics.centre_kinds import SMALL
from treeviewer.engine.statistics.centres.averaging import averaged
from treeviewer.engine.statistics.centres.grafting import grafted
from treeviewer.engine.statistics.centres.growth import grown
from treeviewer.engine.statistics.centres.keeping import keep, kept
from treeviewer.engine.statistics.centres.pool import Draft, Pool
from treeviewer.engine.statistics.centres.pruning import loosened, pruned
from treeviewer.engine.statistics.centres.sample import Paths, Sample, lengths_of, stage
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree

# Prices are shares of the variance for each branch of an average tree.
_FIRST_PRICE, _JOINING_PRICE, _LAST_PRICE = 0.3, 0.01, 0.002
_LOOSE = 0.3  # an inner branch that gains less may be regrouped
_WORK = 50e6  # pairs of branches in a round, times the effort


@dataclass(frozen=True)
class Plan:
    small: bool
    starts: int
    first_prices: Sequence[float]
    """For each start."""
    prices: Sequence[float]
    """Once their results are joined."""
    settling: int
    """Rounds without growth at the end, at most."""
    reweighings: int
    tolerance: float
    """The share of the variance by which a round must change it to be worth making."""
    slow: bool = False
    """The result is worth keeping on disk."""

    @classmethod
    def of(cls, sample: Sample) -> Self:
        sizes = np.array([len(tree) for tree in sample.trees])
        if sizes.max() <= SMALL:
            return cls(True, min(6, 1 + 100 // len(sizes)), [1e-12] * 8, [1e-12] * 4, 30, 60, tolerance=1e-10)
        effort = int(np.clip(_WORK / (sizes**2).sum(), 1, 3))
        first = np.geomspace(_FIRST_PRICE, _JOINING_PRICE, 3 * effort).tolist()
        late = np.geomspace(_JOINING_PRICE, _LAST_PRICE, effort + 1)[1:].tolist()
        return cls(False, effort, first, late, settling=3, reweighings=4 * effort, tolerance=1e-4, slow=effort < 3)

    @property
    def widest(self) -> int:
        """The search matches wide forks of large trees poorly. Let loose, they also draw all branches into a bush."""
        return SMALL if self.small else 2


def descend(pool: Pool, start: Tree | None, progress: Progress) -> Generator[Paths, None, bool]:
    """Each state on the way to the mean, not always a better one. Returns whether it settled."""
    search = _Search(pool, progress)
    plan, drafts = search.plan, []
    keeping = plan.slow and not start
    if keeping and (known := kept(pool.sample)):
        yield search.move_to(pool.tree(known[0]))
        return known[1]
    for tree in [start] if start else search.central_trees():
        yield search.move_to(tree)
        if start:
            yield search.polished()
        yield from search.grow(plan.first_prices[-2:] if start else plan.first_prices)
        drafts.append(search.averaged())
    drafts.sort(key=_gain, reverse=True)
    yield from search.take(drafts[0] if plan.small else reduce(partial(grafted, pool), drafts))
    yield from search.grow(plan.prices, checked=not plan.small)
    for _ in range(plan.settling):
        yield from search.take(search.averaged())
    converged = search.change <= 10 * plan.tolerance
    # The branches that were kept only to narrow the forks go now, unless the search then does worse.
    yield from search.take(search.averaged(widest=pool.sample.most_branches))
    if keeping and search.best:
        keep(pool.sample, search.best, converged)
    return converged


def improved(pool: Pool, paths: Paths, plan: Plan, price: float, grow: bool, widest: int = 0) -> Draft:
    sample, widest = pool.sample, widest or plan.widest
    unit = sample.variance(paths) / float(np.mean([len(tree) for tree in sample.trees]))
    draft = pruned(averaged(pool, paths), price * unit, widest, sample.most_branches)
    if not grow:
        return draft
    loose = draft if plan.small else loosened(draft, _LOOSE * unit)
    return pruned(grown(pool, loose, price * unit, widest), price * unit, widest, sample.most_branches)


class _Search:
    def __init__(self, pool: Pool, progress: Progress) -> None:
        self.plan = plan = Plan.of(pool.sample)
        self.change = np.inf
        """What the last draft gained on the one before, as a share of the variance."""
        self.best: Draft | None = None
        """That of the best tree so far, unless that is one of the starts."""
        self._least = np.inf
        self._pool, self._sample, self._progress = pool, pool.sample, progress
        self._paths: Paths = ()
        self._price, self._gain, self._done = plan.first_prices[-1], np.inf, 0
        self._rounds = 4 + plan.starts * (2 + 2 * len(plan.first_prices)) + 3 * len(plan.prices) + plan.settling

    def central_trees(self) -> list[Tree]:
        """Those nearest to a rough mean, which costs far fewer distances than the medoid."""
        trees = self._sample.trees
        self.move_to(trees[np.searchsorted(np.cumsum(self._sample.weights), 0.5)])
        distances = lengths_of(self.move_to(self._pool.tree(self.averaged())))
        self._least = np.inf  # those two are no states of the search
        return [trees[place] for place in np.argsort(distances, kind="stable")[: self.plan.starts]]

    def move_to(self, tree: Tree, draft: Draft | None = None) -> Paths:
        self._paths = self._sample.paths(tree, stage(self._progress, self._done, self._rounds))
        self._gain, self._done = np.inf, self._done + 1
        if (variance := self._sample.variance(self._paths)) <= self._least:
            self._least, self.best = variance, draft
        return self._paths

    def take(self, draft: Draft) -> Iterator[Paths]:
        """Move to it, unless it is as good as the present tree."""
        variance = self._sample.variance(self._paths)
        self.change = abs(_gain(draft) - self._gain) / variance if variance else 0.0
        if self.change > self.plan.tolerance or not np.array_equal(draft.parents, self._paths[0].a.parents):
            yield self.move_to(self._pool.tree(draft), draft)
            self._gain = _gain(draft)
        else:
            self._done += 1

    def polished(self) -> Paths:
        """A round of averaging that loses no branch that pays, for a start that is nearly the mean."""
        draft = improved(self._pool, self._paths, self.plan, self.plan.prices[-1], False)
        return self.move_to(self._pool.tree(draft), draft)

    def averaged(self, widest: int = 0) -> Draft:
        return improved(self._pool, self._paths, self.plan, self._price, False, widest)

    def grow(self, prices: Sequence[float], checked: bool = False) -> Iterator[Paths]:
        """If `checked`, a subtree that the growth made worse goes back to what it was."""
        self._price = prices[0]
        yield from self.take(self.averaged())
        for price in prices:
            self._price = price
            before = self.averaged() if checked else None
            yield from self.take(improved(self._pool, self._paths, self.plan, self._price, grow=True))
            yield from self.take(self.averaged())
            if before:
                yield from self.take(grafted(self._pool, self.averaged(), before))


def _gain(draft: Draft) -> float:
    return float(draft.norms @ draft.norms)
