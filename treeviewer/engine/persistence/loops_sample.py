"""A centreline as a cloud of points that depends on its course and its root alone."""

from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.curves import stations
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.topology import concatenated_ranges, sum_above
from treeviewer.model.tree import Tree

_COARSENING = 1.03
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Sample:
    """The root, each place that is a whole number of steps along the path from it, and each tip over half a step
    beyond such a place. So no part of the centreline is further than half a step from a point."""

    points: Floats
    branches: Ints
    """The branch that each point lies on."""


def spacing_for(tree: Tree, count: int) -> float:
    """About the least step that gives no more than so many points."""
    if not tree.lengths.any():
        raise TreeviewerError(f"{tree.name} has no length, so it has no loops to find.")
    spacing = float(tree.lengths.sum() / (count - 1))
    while _Steps(tree, spacing).count > count:
        spacing *= _COARSENING
    return spacing


def sample(tree: Tree, spacing: float) -> Sample:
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
