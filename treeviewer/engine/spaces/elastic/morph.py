"""The curves along an elastic path. Forks slide, and a subtree with no match thins away where it hangs."""

import numpy as np

from treeviewer.engine.spaces.elastic.pieces import Cut, Pieces
from treeviewer.engine.spaces.qed.morph import End, Fate, Morph
from treeviewer.engine.spaces.qed.nesting import Clusters
from treeviewer.engine.spaces.qed.route import Route
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.topology import first_of_each, offsets_of
from treeviewer.model.tree import Tree

_LAST_STRETCH = 1 / 8  # of the path, in which a subtree that has all but faded also draws in


class _Lingering(End):
    def scales(self, away: float) -> Floats:
        return np.where(self.clusters.sizes > 0, super().scales(away), min((1 - away) / _LAST_STRETCH, 1))


class PieceMorph(Morph):
    """Between the two cut trees."""

    end = _Lingering

    def __init__(self, pieces: Pieces, path: Route, ordered: bool) -> None:
        a, b = pieces.a, pieces.b
        matches = np.column_stack([a.matched, b.matched])
        deaths, births = path.deaths[a.origins], path.births[b.origins]
        super().__init__(a.tree, b.tree, Route(path.length, path.exact, matches, deaths, births), ordered)

    def radii(self, carried: tuple[Floats, Floats], t: float) -> Floats:
        left = np.where(self.fates == Fate.SHRINKING, 1 - t, t)
        return np.where(self.cluster_sizes > 0, 1, left)[self.sample_strands] * super().radii(carried, t)


class ElasticMorph(Morph):
    """The same samples, with the pieces of each branch of A as one strand.

    A matched strand may face several branches of B, and stands for the one that faces its longest piece.
    """

    def __init__(self, a: Tree, b: Tree, path: Route, pieces: Pieces, fine: PieceMorph) -> None:
        self._fine, self._stations = fine, (pieces.a.stations, pieces.b.stations)
        growing = np.arange(len(pieces.a.tree), len(fine.fates))
        strand_of = np.append(pieces.a.origins, len(a) + np.arange(len(growing)))
        self._chiefs = np.append(_longest_pieces(pieces.a), growing)
        self.sample_strands = strand_of[fine.sample_strands]
        self.offsets = offsets_of(np.bincount(self.sample_strands))
        self.fates, self.cluster_sizes = fine.fates[self._chiefs], fine.cluster_sizes[self._chiefs]
        self.branches_a = np.append(pieces.a.origins, -1)[fine.branches_a[self._chiefs]]
        self.branches_b = np.append(pieces.b.origins, -1)[fine.branches_b[self._chiefs]]
        strands_b = strand_of[fine.b.strands[_longest_pieces(pieces.b)]]
        self.a = _end(a, np.arange(len(a)), self.branches_b, path.deaths)
        self.b = _end(b, strands_b, self.branches_a, 1 - path.births)
        self.alone = [~self.a.clusters.matched, ~self.b.clusters.matched]

    def carried(self, of_a: Column, of_b: Column) -> tuple[Floats, Floats]:
        return self._fine.carried(self._stations[0].sample(of_a), self._stations[1].sample(of_b))

    def points(self, t: float) -> Floats:
        return self._fine.points(t)

    def radii(self, carried: tuple[Floats, Floats], t: float) -> Floats:
        return self._fine.radii(carried, t)

    def strand_scales(self, t: float) -> tuple[Floats, Floats]:
        of_a, of_b = self._fine.strand_scales(t)
        return of_a[self._chiefs], of_b[self._chiefs]


def _longest_pieces(cut: Cut) -> Ints:
    return first_of_each(cut.origins, -cut.tree.lengths)


def _end(tree: Tree, strands: Ints, facing: Ints, lifetimes: Floats) -> End:
    matched = np.flatnonzero(facing[strands] >= 0)
    return End(tree, Clusters(tree.parents, matched, facing[strands][matched]), strands, lifetimes)
