"""The shortest elastic path found between two trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treeviewer.engine.spaces.elastic.courses import angles, squared_distances
from treeviewer.engine.spaces.elastic.runs import Outline, outline_of
from treeviewer.engine.spaces.elastic.search import matched_runs
from treeviewer.engine.spaces.qed.crossings import squared_length
from treeviewer.engine.spaces.qed.matching import DEFAULT, THOROUGH, searched, sort_key
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.engine.spaces.qed.sizes import check_sizes, is_coarse
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Party:
    """One tree's part in a matching of runs."""

    firsts: Ints
    lasts: Ints
    """The first and the last branch of each matched run."""
    norms: Floats
    """Those at which the runs count."""
    times: Floats
    """For each branch, when it has collapsed if it is A's, or when it starts to grow if it is B's."""


@dataclass(frozen=True, eq=False)
class Matching:
    length: float
    a: Party
    b: Party
    angles: Floats
    coarse: bool

    def reversed(self) -> Self:
        a, b = (Party(own.firsts, own.lasts, own.norms, 1 - own.times) for own in (self.b, self.a))
        return type(self)(self.length, a, b, self.angles, self.coarse)


def best_matching(a: Tree, b: Tree, *, thorough: bool, ordered: bool, progress: Progress) -> Matching:
    check_sizes(a, b)
    found = [_matching(a, b, effort, ordered, progress) for effort in {False, thorough}]
    return min(found, key=lambda own: own.length)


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
    of_a, of_b = a.courses.taken(pairs[:, 0]), b.courses.taken(pairs[:, 1])
    between = angles(of_a, of_b)
    gains = (between < np.pi / 2) | (a.has_inlet & b.has_inlet & (pairs[:, 0] == 1))
    kept = np.flatnonzero(gains & (of_a.norms * of_b.norms > 0))
    (runs_a, runs_b), of_a, of_b = pairs[kept].T, of_a.taken(kept), of_b.taken(kept)
    partners = np.full(len(a.tops), -1)
    partners[0], partners[a.runs.lasts[runs_a]] = 0, b.runs.lasts[runs_b]
    square, deaths, births = squared_length(_unmatched(a, runs_a), _unmatched(b, runs_b), partners)
    square += squared_distances(of_a, of_b).sum() + sum(own.masses.own[own.masses.idle].sum() for own in (a, b))
    parties = _party(a, runs_a, of_a.norms, deaths), _party(b, runs_b, of_b.norms, births)
    return Matching(float(np.sqrt(square)), *parties, between[kept], coarse)


def _unmatched(outline: Outline, runs: Ints) -> Shape:
    """The shape, with nothing left of these runs."""
    shape, ends = outline.side.shape, np.zeros(len(outline.tops), np.int64)
    ends[outline.runs.lasts[runs]] = 1
    np.subtract.at(ends, shape.parents[outline.runs.firsts[runs]], 1)
    squares = np.where(sum_below(shape.parents, ends) > 0, 0.0, shape.squares)
    return shape._replace(attributes=np.zeros((len(squares), 1)), squares=squares)


def _party(outline: Outline, runs: Ints, norms: Floats, times: Floats) -> Party:
    firsts, lasts = outline.tops[outline.runs.firsts[runs]], outline.bottoms[outline.runs.lasts[runs]]
    return Party(firsts, lasts, norms, times[outline.node_of])
