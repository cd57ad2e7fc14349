"""The Fréchet mean."""

from collections.abc import Callable, Generator, Iterable

from numpy.typing import ArrayLike

from treeviewer.engine.spaces.compare import check_comparable
from treeviewer.engine.spaces.metrics import space
from treeviewer.engine.statistics.centres.centre import Centre, Watch
from treeviewer.engine.statistics.centres.descent import descend
from treeviewer.engine.statistics.centres.description import described
from treeviewer.engine.statistics.centres.large import drawn, refined
from treeviewer.engine.statistics.centres.pool import Pool
from treeviewer.engine.statistics.centres.sample import Paths, Sample, stage
from treeviewer.engine.statistics.centres.sturm import cycles
from treeviewer.engine.statistics.landmarks import is_large
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree

States = Generator[Paths, None, bool]
"""The trees that a search tries, each as its paths to the distinct trees. It returns whether it converged."""


def mean(
    trees: Iterable[Tree],
    *,
    weights: ArrayLike | None = None,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    start: Tree | None = None,
    seed: int = 0,
    in_full: bool = False,
    progress: Progress = unwatched,
    watch: Watch | None = None,
) -> Centre:
    """The tree with the least weighted mean squared distance to these, as they are given (see `prepare`).

    For three trees or more it does not depend on their order, and in QED it is a local minimum. `start` is a tree to
    search from, such as the mean of nearly the same trees. `seed` matters only where a space matches no branches.

    Over 500 trees, unless `in_full`, it is sought in a sample and then averaged over all; see `Centre.sought_among`.
    """
    sample = Sample.of(trees, weights, metric, thorough, ordered)
    distinct = sample.distinct()
    if is_large(len(distinct.trees), sample.metric) and not in_full:
        few, first = drawn(distinct).distinct(), stage(progress, 0, 2)
        found = best_of(states_of_mean(few, start, seed, first), few.variance, few, "Mean", first, None)
        centre = refined(found, sample, states_of_mean, seed, stage(progress, 1, 2))
        return described(centre, sample, "Mean")
    states = states_of_mean(distinct, start, seed, progress)
    return best_of(states, distinct.variance, sample, "Mean", progress, watch)


def states_of_mean(distinct: Sample, start: Tree | None, seed: int, progress: Progress) -> States:
    progress(0, 0)
    trees = distinct.trees
    if start:
        check_comparable([trees[0], start], metric=distinct.metric)
    if len(trees) > 2:
        if distinct.matches_branches:
            return (yield from descend(Pool(distinct), start, progress))
        if distinct.matches_runs:
            from treeviewer.engine.statistics.centres.elastic import states  # loads numba

            return (yield from states(distinct, start, progress))
        if distinct.matches_leaves:
            from treeviewer.engine.statistics.centres.orthants import Orthants  # loads numba

            return (yield from Orthants(distinct).states(start, progress))
        return (yield from cycles(distinct, start, seed, progress))
    tree = trees[0] if len(trees) == 1 else distinct.path(trees[0], trees[1], progress).at(distinct.weights[1])
    yield distinct.paths(space(distinct.metric).bare(tree) if distinct.matches_leaves else tree, progress)
    return True


def best_of(
    states: States, cost: Callable[[Paths], float], sample: Sample, title: str, progress: Progress, watch: Watch | None
) -> Centre:
    """The state of least cost, as a centre of the whole sample."""

    def centre(paths: Paths, converged: bool) -> Centre:
        return described(sample.centre(sample.paths(paths[0].a, unwatched, paths), converged), sample, title)

    best = paths = next(states)
    try:
        while True:
            if cost(paths) <= cost(best):
                if watch and (paths is best or cost(paths) < cost(best)):
                    watch(centre(paths, False))
                best = paths
            paths = next(states)
    except StopIteration as end:
        progress(1, 1)
        return centre(best, end.value)
