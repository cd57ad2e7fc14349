"""The median and the circumcentre, each as a mean under weights that follow the distances."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.engine.statistics.centres.centre import Centre, Watch
from treeviewer.engine.statistics.centres.descent import Plan, improved
from treeviewer.engine.statistics.centres.frechet import States, best_of, states_of_mean
from treeviewer.engine.statistics.centres.pool import Pool
from treeviewer.engine.statistics.centres.sample import Paths, Sample, lengths_of, stage
from treeviewer.engine.statistics.centres.sturm import cycled
from treeviewer.model.arrays import Floats
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree

_Step = Callable[[Paths, Floats, int], Paths]
"""From a state to a better one for these weights, given the number of the round."""
_NEAREST = 2


def median(
    trees: Iterable[Tree],
    *,
    weights: ArrayLike | None = None,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    start: Tree | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
    watch: Watch | None = None,
) -> Centre:
    """The tree with the least weighted mean distance, by Weiszfeld's iteration from `start` or else the mean."""
    sample = Sample.of(trees, weights, metric, thorough, ordered)
    distinct = sample.distinct()

    def cost(paths: Paths) -> float:
        return float(distinct.weights @ lengths_of(paths))

    def states() -> States:
        paths, step, plan = _begun(distinct, start, seed, progress)
        yield paths
        for done in range(plan.reweighings):
            before, lengths = cost(paths), lengths_of(paths)
            yield (paths := step(paths, distinct.weights / np.maximum(lengths, 1e-12 * before or 1), done))
            if converged := abs(before - cost(paths)) <= plan.tolerance * before:
                break
        # The median is often one of the trees, which the iteration only creeps up to.
        for place in np.argsort(lengths_of(paths), kind="stable")[:_NEAREST]:
            yield (own := distinct.paths(distinct.trees[place], stage(progress, 99, 100)))
            converged |= cost(own) < cost(paths)
        return converged

    return best_of(states(), cost, sample, "Median", progress, watch)


def circumcentre(
    trees: Iterable[Tree],
    *,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    start: Tree | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
    watch: Watch | None = None,
) -> Centre:
    """The centre of the smallest ball that holds the trees, sought from `start` or else the mean.

    It is the mean under the weights that make the variance greatest, and that variance is its squared `radius`.
    """
    sample = Sample.of(trees, None, metric, thorough, ordered)
    distinct = sample.distinct()
    equal = np.full(len(distinct.trees), 1 / len(distinct.trees))

    def states() -> States:
        paths, step, plan = _begun(replace(distinct, weights=equal), start, seed, progress)
        yield paths
        weights, pace, before = equal, 1.0, 0.0
        for done in range(2 * plan.reweighings):
            squares = lengths_of(paths) ** 2
            variance = weights @ squares
            if squares.max() <= variance * (1 + np.sqrt(plan.tolerance)):
                return True
            pace, before = np.clip(pace * (1.5 if variance >= before else 0.5), 0.5, 64), variance
            weights = weights * np.maximum((squares / squares.max()) ** pace, 0.2)
            weights /= weights.sum()
            yield (paths := step(paths, weights, done // 2))
        return False

    return best_of(states(), lambda paths: float(lengths_of(paths).max()), sample, "Circumcentre", progress, watch)


def _begun(distinct: Sample, start: Tree | None, seed: int, progress: Progress) -> tuple[Paths, _Step, Plan]:
    plan = Plan.of(distinct)
    pool = Pool(distinct) if distinct.matches_branches else None
    orthants = None
    if distinct.matches_leaves:
        from treeviewer.engine.statistics.centres.orthants import Orthants  # loads numba

        orthants, plan = Orthants(distinct), replace(plan, reweighings=60, tolerance=1e-8)

    def step(paths: Paths, weights: Floats, done: int) -> Paths:
        shares, told = weights / weights.sum(), stage(progress, plan.reweighings + done, 2 * plan.reweighings)
        weighted = replace(distinct, weights=shares)
        if len(distinct.trees) <= 2:
            return next(states_of_mean(weighted, None, seed, told))
        if orthants:
            return distinct.paths(orthants.weighted(shares).improved(paths[0].a, told), told)
        if distinct.matches_runs:
            from treeviewer.engine.statistics.centres.elastic import averaged  # loads numba

            return distinct.paths(averaged(weighted, paths), told)
        if not pool:
            return distinct.paths(cycled(weighted, paths[0].a, done // 8, seed, told), told)
        own = pool.weighted(shares)
        return distinct.paths(own.tree(improved(own, paths, plan, plan.prices[-1], grow=plan.small)), told)

    first = stage(progress, 0, 2)
    if start:
        return distinct.paths(start, first), step, plan
    return min(states_of_mean(distinct, None, seed, first), key=distinct.variance), step, plan
