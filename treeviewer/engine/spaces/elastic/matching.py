"""The shortest elastic path found between two trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treeviewer.engine.spaces.elastic.pieces import Party
from treeviewer.engine.spaces.elastic.runs import Outline, outline_of
from treeviewer.engine.spaces.elastic.search import matched_runs
from treeviewer.engine.spaces.elastic.travel import Unmatched, mean_square_travel, unmatched
from treeviewer.engine.spaces.qed.crossings import squared_length
from treeviewer.engine.spaces.qed.matching import DEFAULT, THOROUGH, searched, sort_key
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.engine.spaces.qed.sizes import check_sizes, is_coarse
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.radii import has_radii
from treeviewer.model.tree import Tree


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
    bare, other = sorted((a, b), key=has_radii)
    if has_radii(other) and not (has_radii(bare) or other.derived or other.interpolated):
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
    x, y = a.courses.vectors[pairs[:, 0]], b.courses.vectors[pairs[:, 1]]
    kept = (np.einsum("ij,ij->i", x, y) > 0) | (a.has_inlet & b.has_inlet & (pairs[:, 0] == 1))
    (runs_a, runs_b), x, y = pairs[kept].T, x[kept], y[kept]
    moves = b.courses.landmarks[runs_b] - a.courses.landmarks[runs_a]
    of_a = unmatched(a.nodes, a.runs.firsts[runs_a], a.runs.lasts[runs_a], moves, b.root - a.root)
    of_b = unmatched(b.nodes, b.runs.firsts[runs_b], b.runs.lasts[runs_b], -moves, a.root - b.root)
    partners = np.full(len(a.tops), -1)
    partners[0], partners[a.runs.lasts[runs_a]] = 0, b.runs.lasts[runs_b]

    square, deaths, births = squared_length(_left(a, of_a), _left(b, of_b), partners)
    square += np.square(x - y).sum() + sum(own.masses.own[own.masses.idle].sum() for own in (a, b))
    square += mean_square_travel((x * x + x * y + y * y).sum(axis=1) / 3, moves, of_a, of_b)
    if a.has_radii and b.has_radii and (norms := a.masses.norm * b.masses.norm):
        square += norms * np.log(a.masses.calibre / b.masses.calibre) ** 2
    return Matching(float(np.sqrt(square)), _party(a, runs_a, x, deaths), _party(b, runs_b, y, births), coarse)


def _left(outline: Outline, rest: Unmatched) -> Shape:
    return outline.side.shape._replace(attributes=np.zeros((len(rest.masses), 1)), squares=rest.masses)


def _party(outline: Outline, runs: Ints, vectors: Floats, times: Floats) -> Party:
    firsts, lasts = outline.tops[outline.runs.firsts[runs]], outline.bottoms[outline.runs.lasts[runs]]
    return Party(firsts, lasts, vectors, times[outline.node_of])
