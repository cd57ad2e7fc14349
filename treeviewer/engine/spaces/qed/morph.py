"""The full-resolution curves of the trees along a path."""

from enum import IntEnum

import numpy as np

from treeviewer.engine.spaces.qed.nesting import Clusters, anchors
from treeviewer.engine.spaces.qed.route import Route
from treeviewer.model.arrays import Column, Floats, Ints, in_space
from treeviewer.model.curves import arc_shares, stations
from treeviewer.model.topology import nearest_marked, offsets_of, sum_above
from treeviewer.model.tree import Tree

_SAME_SHARE = 1e-9


class Fate(IntEnum):
    MATCHED = 0
    SHRINKING = 1
    GROWING = 2


def scales_at(away: float, lifetimes: Floats) -> Floats:
    """The size of each branch, from 1 to 0, when the morph is this share of the path away from its tree."""
    return np.maximum(1 - away / np.maximum(lifetimes, 1e-300), 0)


class End:
    """One of the two trees, as the morph uses it."""

    def __init__(self, tree: Tree, clusters: Clusters, strands: Ints, lifetimes: Floats) -> None:
        self.tree = tree
        self.clusters = clusters
        self.strands = strands
        """The strand of each branch."""
        self._lifetimes = lifetimes
        self._spans = in_space(tree.ends - tree.starts)

    def scales(self, away: float) -> Floats:
        return scales_at(away, self._lifetimes)

    def reaches(self, scales: Floats) -> Floats:
        """From the root to the end of each scaled branch; and a last row of zeros, for the root."""
        return np.concatenate([sum_above(self.tree.parents, scales[:, None] * self._spans), np.zeros((1, 3))])

    def live_above(self, scales: Floats, branches: Ints) -> Ints:
        """The strand of the nearest branch that has any length, at or above each of these; or -1."""
        live = (scales > 0) & (self.clusters.matched | (self.tree.lengths > 0))
        return np.append(self.strands, -1)[np.append(nearest_marked(self.tree.parents, live), -1)[branches]]


class Morph:
    """A fixed set of polylines, the *strands*, that move as A turns into B.

    There is a strand for each branch of A, in order, and then one for each unmatched branch of B. A matched
    strand has a sample wherever either curve has a point, so it is exactly A's curve at 0 and B's at 1.
    """

    end = End

    def __init__(self, a: Tree, b: Tree, path: Route, ordered: bool) -> None:
        matched_a, matched_b = path.matches.T
        clusters_a, clusters_b = (Clusters(a.parents, matched_a, matched_b), Clusters(b.parents, matched_b, matched_a))
        growing = np.flatnonzero(~clusters_b.matched)
        strands_b = clusters_b.partners.copy()
        strands_b[growing] = len(a) + np.arange(len(growing))
        anchors_a = anchors(clusters_a, clusters_b, above_equals=True, ordered=ordered)
        anchors_b = anchors(clusters_b, clusters_a, above_equals=False, ordered=ordered)
        self.a = self.end(a, clusters_a, np.arange(len(a)), path.deaths)
        self.b = self.end(b, clusters_b, strands_b, 1 - path.births)
        self.alone = [
            ~(own.matched | np.isin(np.arange(len(own.matched)), riders))
            for own, riders in zip((clusters_a, clusters_b), path.riders, strict=True)
        ]
        """For A and for B, the branches that the other tree has nothing of."""

        self.branches_a = np.append(np.arange(len(a)), np.full(len(growing), -1))
        self.branches_b = np.append(clusters_a.partners, growing)
        """Each strand's branch in A and in B, or -1."""
        self.fates = np.select([self.branches_b < 0, self.branches_a < 0], [Fate.SHRINKING, Fate.GROWING], Fate.MATCHED)
        self.cluster_sizes = self.of_strands(clusters_a.sizes, clusters_b.sizes)
        self.above_in_a = self.of_strands(a.parents, anchors_b)
        self.above_in_b = self.of_strands(anchors_a, b.parents)
        """The lowest branch of A, and of B, that lies above each strand."""

        self.sample_strands, shares = self._samples()
        self.offsets = offsets_of(np.bincount(self.sample_strands))
        self._sample_fates = self.fates[self.sample_strands]
        self._stations_a = stations(a, self.branches_a.clip(0)[self.sample_strands], shares)
        self._stations_b = stations(b, self.branches_b.clip(0)[self.sample_strands], shares)
        self._curves = [
            in_space(points - points[self.offsets[:-1]][self.sample_strands])
            for points in (self._stations_a.sample(a.points), self._stations_b.sample(b.points))
        ]

    def of_strands(self, of_a: Column, of_b: Column) -> Column:
        """A value for each strand, from one for each branch: A's where there is one, else B's."""
        return np.concatenate([of_a, of_b[self.branches_b[len(of_a) :]]])

    def carried(self, of_a: Column, of_b: Column) -> tuple[Floats, Floats]:
        """Values given at the points of A and of B, at each sample when the morph starts and when it ends."""
        start, end = self._stations_a.sample(of_a), self._stations_b.sample(of_b)
        growing, shrinking = self._sample_fates == Fate.GROWING, self._sample_fates == Fate.SHRINKING
        start[growing], end[shrinking] = end[growing], start[shrinking]
        return start, end

    def points(self, t: float) -> Floats:
        """(samples, 3)"""
        scales_a, scales_b = self.a.scales(t), self.b.scales(1 - t)
        root = (1 - t) * in_space(self.a.tree.root) + t * in_space(self.b.tree.root)
        starts = root + self.a.reaches(scales_a)[self.above_in_a] + self.b.reaches(scales_b)[self.above_in_b]
        points = starts.take(self.sample_strands, axis=0)
        for scales, curves in zip(self.strand_scales(t), self._curves, strict=True):
            points += scales.take(self.sample_strands)[:, None] * curves
        return points

    def radii(self, carried: tuple[Floats, Floats], t: float) -> Floats:
        """The radius at each sample, from the result of `carried`. What vanishes also thins to nothing."""
        size = np.add(*self.strand_scales(t))
        # A branch that carries others keeps its calibre until it is short, or it would look like a stenosis.
        calibre = np.sqrt(np.minimum(np.where(self.cluster_sizes > 0, 4 * size, size), 1))
        come = self.come(t)
        return calibre.take(self.sample_strands) * ((1 - come) * carried[0] + come * carried[1])

    def come(self, t: float) -> float | Floats:
        """How far each sample has come, from 0 to 1."""
        return t

    def strand_scales(self, t: float) -> tuple[Floats, Floats]:
        """How much of its curve in A, and of its curve in B, each strand has."""
        return np.append(self.a.scales(t), 0)[self.branches_a], np.append(self.b.scales(1 - t), 0)[self.branches_b]

    def _samples(self) -> tuple[Ints, Floats]:
        strands = np.concatenate([end.strands[end.tree.point_branches] for end in (self.a, self.b)])
        shares = np.concatenate([arc_shares(end.tree) for end in (self.a, self.b)])
        order = np.lexsort((shares, strands))
        strands, shares = strands[order], shares[order]
        distinct = np.abs(np.diff(shares, prepend=1)) > _SAME_SHARE  # a new strand falls from 1 to 0
        shares[shares > 1 - _SAME_SHARE] = 1
        return strands[distinct], shares[distinct]
