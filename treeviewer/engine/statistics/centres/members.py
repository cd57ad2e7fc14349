"""Centres that are made of the trees as they are: the medoid and the typical tree."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.engine.spaces.metrics import metric_named
from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.engine.statistics.centres.description import described
from treeviewer.engine.statistics.centres.frechet import mean
from treeviewer.engine.statistics.centres.pool import Draft, Pool
from treeviewer.engine.statistics.centres.sample import Sample, stage
from treeviewer.engine.statistics.distances import distances
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree


def medoid(
    trees: Iterable[Tree],
    *,
    weights: ArrayLike | None = None,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    progress: Progress = unwatched,
) -> Centre:
    """Of these trees themselves, the one with the least weighted mean squared distance to all."""
    sample = Sample.of(trees, weights, metric, thorough, ordered)
    matrix = distances(sample.trees, metric=metric, thorough=thorough, ordered=ordered, progress=progress)
    best = int(np.argmin(np.where(sample.weights > 0, matrix**2 @ sample.weights, np.inf)))
    if sample.has_partners:
        return sample.centre(sample.paths(sample.trees[best], progress), converged=True)
    return Centre(
        sample.trees[best],
        matrix[best],
        sample.weights,
        None,
        converged=True,
        exact=metric_named(sample.metric).sign == "=",
    )


def typical_tree(
    trees: Iterable[Tree],
    *,
    weights: ArrayLike | None = None,
    metric: str | None = None,
    thorough: bool = False,
    ordered: bool = False,
    centre: Centre | None = None,
    progress: Progress = unwatched,
) -> Centre:
    """The branches of the mean that over half of the trees have, each at its mean shape among those that have it.

    `centre` is the mean of these trees, if it is at hand. The partners are those of its matchings.
    """
    sample = Sample.of(trees, weights, metric, thorough, ordered)
    if not sample.has_partners:
        raise TreeviewerError(f"The metric {sample.metric} matches no branches, so there is no typical tree.")
    centre = centre or mean(
        sample.trees, weights=weights, metric=metric, thorough=thorough, ordered=ordered, progress=stage(progress, 0, 2)
    )
    if centre.partners is None or len(centre.partners) != len(sample.trees):
        raise TreeviewerError("The centre is not one of these trees.")
    if not centre.radius:  # equal trees, whose curves need not be sampled anew
        return described(centre, sample, "Typical tree")
    if sample.matches_leaves:
        from treeviewer.engine.statistics.centres.orthants import Orthants  # loads numba

        paths = sample.paths(Orthants(sample).typical(centre.tree), stage(progress, 1, 2))
        return described(sample.centre(paths, centre.converged), sample, "Typical tree")
    prevalence = sample.weights @ (centre.partners >= 0)
    kept = prevalence > 0.5 + 1e-9
    if not kept.any():
        raise TreeviewerError("No branch is shared by most of the trees, so there is no typical tree.")
    if sample.matches_runs:
        from treeviewer.engine.statistics.centres.elastic import averaged  # loads numba

        tree = averaged(sample, sample.paths(centre.tree, stage(progress, 2, 4)), typical=True)
        return described(
            sample.centre(sample.paths(tree, stage(progress, 3, 4)), centre.converged), sample, "Typical tree"
        )
    pool = Pool(sample)
    members = pool.members(centre.partners)
    tree = pool.tree(Draft(centre.tree.parents, members, pool.pulls(members) / np.maximum(prevalence, 0.5)).only(kept))
    typical = sample.centre(sample.paths(tree, stage(progress, 1, 2)), centre.converged)
    return described(replace(typical, partners=centre.partners[:, kept]), sample, "Typical tree")
