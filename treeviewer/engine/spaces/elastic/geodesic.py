"""The elastic path between two trees."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from treeviewer.engine.spaces.elastic.masses import masses_of, with_masses
from treeviewer.engine.spaces.elastic.matching import Matching
from treeviewer.engine.spaces.elastic.morph import ElasticMorph, PieceMorph
from treeviewer.engine.spaces.elastic.pieces import OnRuns, Party, Pieces, pieces_of
from treeviewer.engine.spaces.qed.between import strands_between
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.engine.spaces.qed.morph import Morph, scales_at
from treeviewer.engine.spaces.qed.route import Route
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.radii import has_radii
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ElasticGeodesic(Geodesic):
    """Runs of branches turn into each other. `matches` holds the first branch of each."""

    matching: Matching
    on_runs: tuple[OnRuns, OnRuns]
    """Of A and of B."""

    @classmethod
    def of(cls, a: Tree, b: Tree, matching: Matching, ordered: bool) -> Self:
        matches = np.column_stack([matching.a.firsts, matching.b.firsts])
        lying = matching.a.on_runs(a, masses_of(a)), matching.b.on_runs(b, masses_of(b))
        riders = _riders(lying[0], matching.a), _riders(lying[1], matching.b)
        times = matching.a.times, matching.b.times
        path = Route(matching.length, not matching.length, matches, *times, riders=riders, coarse=matching.coarse)
        return cls(a, b, path, ordered, matching=matching, on_runs=lying)

    @property
    def partners(self) -> Ints:
        own, partners = self.on_runs[0], np.full(len(self.a), -1)
        middles = self.matching.b.locate(masses_of(self.b), own.runs, own.shares.mean(axis=1, keepdims=True))
        partners[own.branches] = self.b.point_branches[middles.before]
        return partners

    @cached_property
    def morph(self) -> Morph:
        return ElasticMorph(self.a, self.b, self.path, self._pieces, self._fine)

    def at(self, t: float) -> Tree:
        if not 0 < t < 1:
            return super().at(t)
        of_a, of_b = masses_of(self.a), masses_of(self.b)
        tree, strands = strands_between(self._fine, t)
        measured = [masses.calibre for own, masses in ((self.a, of_a), (self.b, of_b)) if has_radii(own)]
        calibres = measured if len(measured) == 1 else [of_a.calibre, of_b.calibre]
        return with_masses(tree, self._strand_masses(t)[strands], calibres[0] ** (1 - t) * calibres[-1] ** t)

    @cached_property
    def _pieces(self) -> Pieces:
        return pieces_of((self.a, self.b), (self.matching.a, self.matching.b), self.on_runs)

    @cached_property
    def _fine(self) -> PieceMorph:
        return PieceMorph(self._pieces, self.path, self.ordered)

    def _strand_masses(self, t: float) -> Floats:
        """As in plain QED, each vector moves in a straight line."""
        pieces, vectors = self._pieces, (1 - t) * self.matching.a.vectors + t * self.matching.b.vectors
        of_a = (masses_of(self.a).own * scales_at(t, self.path.deaths) ** 2)[pieces.a.origins]
        of_b = (masses_of(self.b).own * scales_at(1 - t, 1 - self.path.births) ** 2)[pieces.b.origins]
        of_a[pieces.a.matched] = pieces.shares * np.square(vectors).sum(axis=1)[pieces.runs]
        return self._fine.of_strands(of_a, of_b)


def _riders(lying: OnRuns, party: Party) -> tuple[int, ...]:
    return tuple(np.setdiff1d(lying.branches, party.firsts).tolist())
