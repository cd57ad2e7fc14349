"""The mean in elastic QED: each of its branches is averaged over the stretches of the trees that it faces."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from treeviewer.engine.spaces.elastic.geodesic import ElasticGeodesic
from treeviewer.engine.spaces.elastic.masses import masses_of, with_masses
from treeviewer.engine.statistics.centres.averaging import best_norms
from treeviewer.engine.statistics.centres.curves import POINTS_A_CURVE, joined
from treeviewer.engine.statistics.centres.pool import Draft
from treeviewer.engine.statistics.centres.pruning import pruned
from treeviewer.engine.statistics.centres.sample import Paths, Sample, lengths_of, stage
from treeviewer.model import editing
from treeviewer.model.arrays import Floats, in_space, unit_vectors
from treeviewer.model.progress import Progress
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree

_DONORS, _SETTLING = 4, 4
_OFFERED_AT = 0.3  # a share of the way to a donor, at which its branches are wide enough to find partners
_PRICE = 0.01  # the share of the mass of the trees' median branch under which a branch is dropped
_TOLERANCE = 0.01


def states(sample: Sample, start: Tree | None, progress: Progress) -> Generator[Paths, None, bool]:
    """Each state on the way to the mean, not always a better one. Returns whether it settled."""
    rounds = iter(range(total := 4 + 2 * _DONORS + _SETTLING))

    def paths_from(tree: Tree) -> Paths:
        return sample.paths(tree, stage(progress, next(rounds), total))

    if not start:
        rough = averaged(sample, paths_from(sample.trees[np.searchsorted(np.cumsum(sample.weights), 0.5)]))
        start = sample.trees[lengths_of(paths_from(rough)).argmin()]
    yield (paths := paths_from(start))
    yield (paths := paths_from(averaged(sample, paths)))
    # A tree that is near, but is not the start, has the most to offer that others share.
    for donor in np.roll(np.argsort(lengths_of(paths), kind="stable"), -1)[:_DONORS]:
        yield (paths := paths_from(averaged(sample, paths_from(paths[donor].at(_OFFERED_AT)))))
    for _ in range(_SETTLING):
        before = sample.variance(paths)
        yield (paths := paths_from(averaged(sample, paths)))
        if abs(sample.variance(paths) - before) <= _TOLERANCE * before:
            return True
    return False


def averaged(sample: Sample, paths: Paths, typical: bool = False) -> Tree:
    """The best tree for these matchings. A `typical` one has what most trees have, as it is in those that have it."""
    tree, weights = paths[0].a, sample.weights
    sums = _Sums(tree)
    for path, weight in zip(paths, weights, strict=True):
        assert isinstance(path, ElasticGeodesic)
        sums.add(path, weight)
    branches, known = np.arange(len(tree))[None], [masses_of(own) for own in sample.trees]
    if typical:
        draft = Draft(tree.parents, branches, sums.pulls).only(sums.present > 0.5 + 1e-9)
    else:
        deaths = np.array([path.path.deaths for path in paths])
        norms = best_norms(sums.pulls, np.sqrt(masses_of(tree).own), deaths, weights)
        price = _PRICE * float(np.mean([np.median(own.own) for own in known]))
        draft = pruned(Draft(tree.parents, branches, norms), price, sample.most_branches, sample.most_branches)
    kept, present = draft.members[0], sums.present.clip(1e-300)
    curves = sums.curves / (present + sums.closed * (not typical))[:, None, None]
    roots = np.array([in_space(own.root) for own in sample.trees])[:, : max(own.dimension for own in sample.trees)]
    shaped = joined(draft.parents, weights @ roots, curves[kept], (sums.radii / present[:, None])[kept], sample.frame)
    if not typical:
        calibre = float(np.exp(weights @ np.log([own.calibre or 1 for own in known])))
        shaped = with_masses(shaped, draft.norms**2, calibre)
    return replace(editing.joined(shaped, np.ones(len(kept), bool)), derived=True)


class _Sums:
    """For each branch of the mean, over the trees and by their weights."""

    def __init__(self, tree: Tree) -> None:
        self.present, self.closed, self.pulls = np.zeros((3, len(tree)))
        """The weight of those that have it; of those in which it closes up between two forks; and Σ of their norms
        along its own vector."""
        self.curves: Floats = np.zeros((len(tree), POINTS_A_CURVE, 3))
        self.radii: Floats = np.zeros((len(tree), POINTS_A_CURVE))

    def add(self, path: ElasticGeodesic, weight: float) -> None:
        (branches, runs, shares), theirs, masses = path.on_runs[0], path.matching.b, masses_of(path.b)
        places = theirs.locate(masses, runs, np.linspace(shares[:, 0], shares[:, 1], POINTS_A_CURVE, axis=1))
        points = in_space(places.sample(path.b.points)).reshape(-1, POINTS_A_CURVE, 3)
        self.curves[branches] += weight * (points - points[:, :1])
        self.radii[branches] += weight * places.sample(masses.radii).reshape(-1, POINTS_A_CURVE)
        along = np.einsum("ij,ij->i", unit_vectors(path.matching.a.vectors), theirs.vectors).clip(0)
        self.pulls[branches] += weight * along[runs] * np.sqrt(np.diff(shares).ravel().clip(0))
        present = np.bincount(branches, minlength=len(self.present))
        self.present += weight * present
        self.closed += weight * ((sum_below(path.a.parents, present) > 0) - present)
