"""The trees as seen from their mean: the velocity with which the geodesic to each one leaves it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from treeviewer.engine.spaces.inlet import inlet, standard_inlet
from treeviewer.engine.spaces.metrics import metric_named
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.statistics.centres import Centre, mean
from treeviewer.engine.statistics.centres.sample import Sample
from treeviewer.engine.statistics.variation.regroupings import Regrouping, regroupings_of
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.curves import arc_shares, stations
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree

ROUNDING = 1e-6
"""Differences under this share of a tree's size are no variation."""


@dataclass(frozen=True, eq=False)
class Tangents:
    sample: Sample
    centre: Centre
    paths: list[Geodesic]
    """From the mean to each tree."""

    @classmethod
    def of(cls, sample: Sample, centre: Centre | None, seed: int, progress: Progress) -> Self:
        if not metric_named(sample.metric).matches_curves:
            raise TreeviewerError(f"The metric {sample.metric} does not see branches as vectors; choose QED.")
        if np.count_nonzero(sample.weights) < 2:
            raise TreeviewerError("One tree does not vary; it takes two or more.")
        centre = centre or mean(
            sample.trees,
            weights=sample.weights,
            metric=sample.metric,
            thorough=sample.thorough,
            ordered=sample.ordered,
            seed=seed,
            progress=progress,
        )
        paths = sample.paths(centre.tree, progress)
        centre = replace(sample.centre(paths, centre.converged), sought_among=centre.sought_among)
        if centre.variance <= ROUNDING**2 * np.square(centre.tree.lengths).sum():
            raise TreeviewerError("These trees all have the same shape, so nothing varies.")
        return cls(sample, centre, paths)

    @property
    def partners(self) -> Ints:
        assert self.centre.partners is not None
        return self.centre.partners

    @cached_property
    def regroupings(self) -> list[Regrouping]:
        return regroupings_of(self.paths)

    @cached_property
    def haste(self) -> Floats:
        """(trees, branches) How fast the mean's own curve fades: faster where it must make way for another."""
        deaths = np.array([path.path.deaths for path in self.paths])
        return 1 / np.where(deaths > 0, deaths, 1)

    def coordinates(self) -> tuple[Floats, Floats, Flags]:
        """The velocities as the metric sees them.

        These are (trees, columns) for the mean's branches; then (trees, regroupings, columns) for the regroupings
        that can grow at once, and (trees, regroupings) who has those.
        """
        own = self.sample.vectors(self.centre.tree)
        moves = -self.haste[:, :, None] * own
        unrivalled = [regrouping for regrouping in self.regroupings if not regrouping.rivals]
        unrivalled = sorted(unrivalled, key=lambda regrouping: -len(regrouping.owners))[: 2 * len(own)]
        growths = np.zeros((len(moves), len(unrivalled), own.shape[1]))
        for place, (tree, partners) in enumerate(zip(self.sample.trees, self.partners, strict=True)):
            theirs = np.append(self.sample.vectors(tree), np.zeros_like(own[:1]), axis=0)
            moves[place] += theirs[partners]
            growths[place] = theirs[[regrouping.owners.get(place, -1) for regrouping in unrivalled]]
        return moves.reshape(len(moves), -1), growths, np.asarray(growths.any(axis=2))

    def velocity(self, contrast: Floats) -> Floats:
        """(points, d) The trees' velocities at the mean's points, in full resolution, summed with these factors."""
        tree = self.centre.tree
        total = -(contrast @ self.haste)[tree.point_branches, None] * relative_points(tree)
        shares = arc_shares(tree)
        for factor, other, partners in zip(contrast, self.sample.trees, self.partners, strict=True):
            branches = partners[tree.point_branches]
            curves = stations(other, branches[branches >= 0], shares[branches >= 0]).sample(relative_points(other))
            total[branches >= 0, : other.dimension] += factor * curves[:, : tree.dimension]
        if inlet(tree).any():
            # Only what the metric sees of an inlet is anatomy, so it turns and grows as that does.
            own = standard_inlet(tree, 2)[0]
            theirs = np.array(
                [standard_inlet(other, 2)[0] if inlet(other).any() else own for other in self.sample.trees]
            )
            rate = (contrast @ (theirs - own))[: tree.dimension] / (np.linalg.norm(own) or 1)
            total[: tree.offsets[1]] = np.outer(shares[: tree.offsets[1]], tree.lengths[0] * rate)
        return total

    @cached_property
    def calibres(self) -> Floats:
        """(trees, branches) The mean radius of each partner; 0 where there is none, or it is not known."""
        rows = zip(self.sample.trees, self.partners, strict=True)
        return np.array([np.append(branch_calibres(tree), 0)[partners] for tree, partners in rows])


def relative_points(tree: Tree) -> Floats:
    """Each point, from the start of its branch."""
    return tree.points - tree.starts[tree.point_branches]


def branch_calibres(tree: Tree) -> Floats:
    return np.zeros(len(tree)) if tree.radii is None else tree.branch_means(tree.radii)
