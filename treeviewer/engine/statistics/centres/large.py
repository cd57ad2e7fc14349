"""The centre of thousands of trees: sought in a sample, and then taken through them all a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from treeviewer.engine.spaces.metrics import metric_named
from treeviewer.engine.statistics.batches import in_batches
from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.engine.statistics.centres.sample import Paths, Sample, stage
from treeviewer.engine.statistics.distances import distances_to
from treeviewer.engine.statistics.landmarks import by_lot, sample_size
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree

Search = Callable[[Sample, Tree | None, int, Progress], Iterator[Paths]]
"""The states on the way to a mean. Given a tree to start from, one of the first two is a round of averaging."""


def drawn(sample: Sample) -> Sample:
    """Those among which a centre is sought."""
    return _part(sample, by_lot(sample.trees)[: sample_size()])


def refined(found: Centre, sample: Sample, search: Search, seed: int, progress: Progress) -> Centre:
    """The mean of those `drawn`, after a round of averaging over all, unless that makes it worse.

    Each batch moves it towards its own mean, and the results are averaged. In a flat space that is exact.
    """
    distinct = sample.distinct()
    mixed = _part(distinct, by_lot(distinct.trees))
    moved, shares, variance = [], [], 0.0
    for places, trees, told in in_batches(mixed.trees, stage(progress, 0, 2)):
        batch = _weighted(mixed, trees, mixed.weights[places])
        states = list(islice(search(batch, found.tree, seed, told), 2))
        moved.append(min(states, key=batch.variance)[0].a)
        shares.append(mixed.weights[places].sum())
        known = states[0] if states[0][0].a is found.tree else ()
        variance += shares[-1] * batch.variance(batch.paths(found.tree, unwatched, known))
    batches, last = _weighted(mixed, moved, np.array(shares)).distinct(), stage(progress, 1, 2)
    best = min(islice(search(batches, found.tree, seed, lambda *_: last(0, 1)), 2), key=batches.variance)[0].a
    centre = measured(replace(found, tree=best), sample, last)
    return centre if centre.variance <= variance else measured(found, sample, last)


def measured(found: Centre, sample: Sample, progress: Progress) -> Centre:
    """A centre of some of the trees, with its distances and matchings to all."""
    parts = []
    for places, trees, told in in_batches(sample.trees, progress):
        batch = replace(sample, trees=trees, weights=sample.weights[places])
        if metric_named(sample.metric).has_geodesic:
            parts.append(batch.centre(batch.paths(found.tree, told), found.converged))
        else:
            how = {"thorough": sample.thorough, "ordered": sample.ordered}
            row = distances_to([found.tree], trees, metric=sample.metric, progress=told, **how)[0]
            parts.append(replace(found, distances=row))
    partners = [part.partners for part in parts if part.partners is not None]
    return Centre(
        found.tree,
        np.concatenate([part.distances for part in parts]),
        sample.weights,
        np.vstack(partners) if partners else None,
        found.converged,
        all(part.exact for part in parts),
        sought_among=len(found.distances),
    )


def _part(sample: Sample, places: Ints) -> Sample:
    return _weighted(sample, [sample.trees[place] for place in places], sample.weights[places])


def _weighted(sample: Sample, trees: list[Tree], weights: Floats) -> Sample:
    return replace(sample, trees=trees, weights=weights / weights.sum())
