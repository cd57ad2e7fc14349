"""The shortest elastic path found between two trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treeviewer.engine.spaces.elastic.masses import calibre_square
from treeviewer.engine.spaces.elastic.pieces import Party, on_paths
from treeviewer.engine.spaces.elastic.runs import Outline, outline_of
from treeviewer.engine.spaces.elastic.search import matched_runs
from treeviewer.engine.spaces.elastic.travel import mean_square_travel
from treeviewer.engine.spaces.qed.crossings import squared_length
from treeviewer.engine.spaces.qed.matching import DEFAULT, THOROUGH, searched, sort_key
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.engine.spaces.qed.sizes import check_sizes, is_coarse
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.radii import has_radii
from treeviewer.model.tree import Tree

_STRETCHES_FOR_TRAVEL = 20, 60
"""In the smaller tree, travel starts to count and counts in full. What a cubic leaves of fewer curves is chance."""


@dataclass(frozen=True, eq=False)
class Matching:
    length: float
    a: Party
    b: Party
    coarse: bool

    def reversed(self) -> Self:
        a, b = (Party(own.firsts, own.lasts, own.vectors, 1 - own.times) for own in (self.b, self.a))
        return type(self)(self.length, a, b, self.coarse)


def best_matching(a: Tree, b: Tree, *, thorough: bool, ordered: bool, progress: Progress) -> Matching:
    check_sizes(a, b)
    _check_radii(a, b)
    found = [_matching(a, b, effort, ordered, progress) for effort in dict.fromkeys([False, thorough])]
    return min(found, key=lambda own: own.length)


def _check_radii(a: Tree, b: Tree) -> None:
    """Means and frames of trees without radii have some all the same, since a branch fades by thinning."""
    bare, other = (b, a) if has_radii(a) else (a, b)
    if not has_radii(bare) and has_radii(other) and not (other.derived or other.interpolated):
        raise TreeviewerError(
            f"{other.name} has radii and {bare.name} has none, so Elastic QED cannot weigh them alike; use qed instead."
        )


def _matching(a: Tree, b: Tree, thorough: bool, ordered: bool, progress: Progress) -> Matching:
    of_a, of_b = outline_of(a, thorough, ordered), outline_of(b, thorough, ordered)
    # The search is not symmetric in its rounding, so the pair always enters it in the same order.
    key_a, key_b = sort_key(of_a.side.shape), sort_key(of_b.side.shape)
    if key_a == key_b:
        return _evaluated(of_a, of_b, np.column_stack([of_a.runs.offsets[1:-1]] * 2), False)
    if key_a > key_b:
        return _searched(of_b, of_a, thorough, ordered, progress).reversed()
    return _searched(of_a, of_b, thorough, ordered, progress)


def _searched(a: Outline, b: Outline, thorough: bool, ordered: bool, progress: Progress) -> Matching:
    if not is_coarse(len(a.tops) - 1, len(b.tops) - 1):
        return _evaluated(a, b, matched_runs(a, b, ordered, progress), False)
    partners = searched(a.side, b.side, THOROUGH if thorough else DEFAULT, ordered, progress)[0]
    if a.has_inlet and b.has_inlet:
        partners[partners == 1], partners[1] = -1, 1
    nodes = 1 + np.flatnonzero(partners[1:] >= 0)
    return _evaluated(a, b, np.column_stack([a.runs.offsets[nodes], b.runs.offsets[partners[nodes]]]), True)


def _evaluated(a: Outline, b: Outline, pairs: Ints, coarse: bool) -> Matching:
    """The squared length is QED's on the vectors, plus the mean squared travel, plus a term for overall calibre."""
    of_a, of_b = a.courses.vectors[pairs[:, 0]], b.courses.vectors[pairs[:, 1]]
    inlets = a.has_inlet & b.has_inlet & (pairs[:, 0] == 1) & of_a.any(axis=1) & of_b.any(axis=1)
    runs_a, runs_b = pairs[inlets | (np.einsum("ij,ij->i", of_a, of_b) > 0)].T
    x, y = a.courses.taken(runs_a), b.courses.taken(runs_b)
    partners = np.full(len(a.tops), -1)
    partners[0], partners[a.runs.lasts[runs_a]] = 0, b.runs.lasts[runs_b]

    square, deaths, births = squared_length(_without(a, runs_a), _without(b, runs_b), partners)
    square += np.square(x.vectors - y.vectors).sum() + sum(own.masses.own[own.masses.idle].sum() for own in (a, b))
    if trust := np.interp(min(len(a.tops), len(b.tops)) - 1, _STRETCHES_FOR_TRAVEL, (0, 1)):
        shares = (own._replace(vectors=own.vectors / (of.masses.norm or 1)) for own, of in ((x, a), (y, b)))
        square += trust * a.masses.size * b.masses.size * mean_square_travel(*shares)
    if a.has_radii and b.has_radii and (norms := a.masses.norm * b.masses.norm):
        square += calibre_square(norms, a.masses.calibre / b.masses.calibre)
    parties = _party(a, runs_a, x.vectors, deaths), _party(b, runs_b, y.vectors, births)
    return Matching(float(np.sqrt(square)), *parties, coarse)


def _without(outline: Outline, runs: Ints) -> Shape:
    """The shape, with no mass left on these runs."""
    shape = outline.side.shape
    squares = np.where(on_paths(shape.parents, outline.runs.firsts[runs], outline.runs.lasts[runs]), 0.0, shape.squares)
    return shape._replace(attributes=np.zeros((len(squares), 1)), squares=squares)


def _party(outline: Outline, runs: Ints, vectors: Floats, times: Floats) -> Party:
    firsts, lasts = outline.tops[outline.runs.firsts[runs]], outline.bottoms[outline.runs.lasts[runs]]
    return Party(firsts, lasts, vectors, times[outline.node_of])
