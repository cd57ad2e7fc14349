"""A centreline as a cloud of points that depends on its course and its root alone."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from treeviewer.engine.persistence.functions import LOOPS, refusal
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.curves import stations
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.topology import concatenated_ranges, sum_above
from treeviewer.model.tree import Tree

POINTS, MOST_POINTS = 1500, 4000
_MOST_FINE_POINTS = 1_000_000
_FINE_STEPS = 5
_WORTH_THINNING = 1.5
_REFINING = 1.06
_COARSENING = 1.03
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Sample:
    """No part of the centreline is further than half the spacing from a point."""

    points: Floats
    branches: Ints
    """The branch that each point lies on."""
    thinned: bool = False
    """The tree is so bushy that the points were spread through space, not along every branch."""


def least_spacing(tree: Tree) -> float:
    """About the least that gives no more than `POINTS` points."""
    if reason := refusal(tree, LOOPS):
        raise TreeviewerError(reason)
    spacing = float(tree.lengths.sum() / (POINTS - 1))
    while _Steps(tree, spacing).count > POINTS:
        spacing *= _COARSENING
    finer = spacing / _WORTH_THINNING
    while (thinned := _thinned(tree, finer, POINTS)) is not None:
        if len(thinned.points) * _WORTH_THINNING <= _Steps(tree, finer).count:
            spacing = finer
        finer /= max(_REFINING, (POINTS / len(thinned.points)) ** (1 / 4))
    return spacing


def sample(tree: Tree, spacing: float) -> Sample:
    count = _Steps(tree, spacing).count
    if count > POINTS and (thinned := _thinned(tree, spacing, min(count / _WORTH_THINNING, MOST_POINTS))):
        return thinned
    if count > MOST_POINTS:
        raise TreeviewerError(f"A spacing of {spacing:g} puts over {MOST_POINTS:,} points on {tree.name}; widen it.")
    return _along(tree, spacing)


def _thinned(tree: Tree, spacing: float, most: float) -> Sample | None:
    """Of a finer sample, outwards from the root, each point that no earlier one covers. None if they are too many."""
    step = spacing / _FINE_STEPS
    if _Steps(tree, step).count > _MOST_FINE_POINTS:
        return None
    fine = _along(tree, step)
    search, covered, kept = KDTree(fine.points), np.zeros(len(fine.points), bool), []
    for point in np.argsort(np.linalg.norm(fine.points - tree.root, axis=1)).tolist():
        if not covered[point]:
            kept.append(point)
            if len(kept) > most:
                return None
            covered[search.query_ball_point(fine.points[point], (spacing - step) / 2)] = True
    return Sample(fine.points[kept], fine.branches[kept], thinned=True)


def _along(tree: Tree, spacing: float) -> Sample:
    """The root, each place a whole number of steps along the path from it, and each tip over half a step beyond."""
    steps = _Steps(tree, spacing)
    counts, tips = (steps.last - steps.before).astype(np.int64), np.flatnonzero(steps.far_tips)
    branches = np.repeat(np.arange(len(tree)), counts)
    reached = spacing * concatenated_ranges(steps.before.astype(np.int64) + 1, counts)
    shares = 1 - (steps.ends[branches] - reached) / tree.lengths[branches]
    along = stations(tree, branches, shares.clip(0, 1)).sample(tree.points)
    return Sample(np.vstack([tree.root, along, tree.ends[tips]]), np.concatenate([[0], branches, tips]))


class _Steps:
    """How many whole steps from the root lie above the start and the end of each branch."""

    def __init__(self, tree: Tree, spacing: float) -> None:
        self.ends = sum_above(tree.parents, tree.lengths)
        self.last = np.floor(self.ends / spacing + _ROUNDING)
        self.before = np.append(self.last, 0)[tree.parents]
        self.far_tips: Flags = tree.is_tip & (self.ends / spacing - self.last > 0.5 + _ROUNDING)
        self.count = 1 + (self.last - self.before).sum() + self.far_tips.sum()


def spread_out(points: Floats, count: int) -> Floats:
    """Up to so many: the first, and then each time the furthest from those before. Their order breaks no ties."""
    offsets = (points - points[0]).astype(np.float32)
    order = np.lexsort(np.round(offsets / (np.abs(offsets).max() or 1), 4).T)
    offsets, chosen, distances = offsets[order], [0], np.linalg.norm(offsets[order], axis=1)
    while len(chosen) < count and distances.any():
        furthest = np.argmax(distances >= 0.999 * distances.max())
        chosen.append(order[furthest])
        distances = np.minimum(distances, np.linalg.norm(offsets - offsets[furthest], axis=1))
    return points[chosen]
