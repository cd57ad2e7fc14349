"""Positions along a tree's branches, by share of arc length."""

from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.tree import Tree


@dataclass(frozen=True)
class Stations:
    """Places on a tree, each `beyond` of the way from point `before` to the next point."""

    before: Ints
    beyond: Floats

    def sample(self, point_values: Column) -> Floats:
        """Interpolate anything that is given at each point."""
        beyond = self.beyond.reshape(-1, *[1] * (point_values.ndim - 1))
        here, onward = point_values.take(self.before, axis=0), point_values.take(self.before + 1, axis=0)
        return (1 - beyond) * here + beyond * onward


def arc_shares(tree: Tree) -> Floats:
    """(p,) How far along its branch each point is, from 0 to 1. A branch of no length counts points."""
    branches = tree.point_branches
    steps = np.where(tree.lengths[branches] > 0, tree.steps, 1.0)
    steps[tree.offsets[:-1]] = 0
    # Shares are summed, not lengths, so that rounding does not depend on the other branches' size.
    travelled = np.cumsum(steps / np.add.reduceat(steps, tree.offsets[:-1])[branches])
    travelled -= travelled[tree.offsets[:-1]][branches]
    return travelled / travelled[tree.offsets[1:] - 1][branches]


def stations(tree: Tree, branches: Ints, shares: Floats) -> Stations:
    """The places that lie these shares of the way along these branches."""
    known = arc_shares(tree)
    before = np.searchsorted(2 * tree.point_branches + known, 2 * branches + shares, side="right") - 1
    before = np.minimum(before, tree.offsets[branches + 1] - 2)
    span = known[before + 1] - known[before]
    beyond = np.divide(shares - known[before], span, out=np.ones(len(span)), where=span > 0)
    return Stations(before, beyond.clip(0, 1))


def stations_on_each(tree: Tree, shares: Floats) -> Stations:
    """The places that lie these shares of the way along every branch, branch by branch."""
    return stations(tree, np.repeat(np.arange(len(tree)), len(shares)), np.tile(shares, len(tree)))


def evenly_spaced(tree: Tree, count: int) -> Floats:
    """(n, count, d) Points at equal steps of arc length from the start of each branch to its end."""
    return (
        stations_on_each(tree, np.linspace(0, 1, count)).sample(tree.points).reshape(len(tree), count, tree.dimension)
    )
