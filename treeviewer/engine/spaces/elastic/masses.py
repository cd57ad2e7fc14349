"""A tree as mass spread along its centreline. Mass adds up, so it does not matter where a curve is divided."""

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.curves import Stations
from treeviewer.model.radii import has_radii
from treeviewer.model.topology import (
    concatenated_ranges,
    first_of_each,
    nearest_marked,
    offsets_of,
    preorder,
    sum_above,
    sum_below,
)
from treeviewer.model.tree import Tree

POWER = 4
"""A length of tube weighs as this power of its radius, as its conductance does."""
_NEGLIGIBLE_TWIG, _NEGLIGIBLE_ON_INLET = 1e-3, 0.05  # shares of the longest way from the root to a tip


class Masses:
    """Each fork goes on in its *heir*, the child that bears the most.

    The steps between points are laid end to end, each branch followed by its heir, and a place on the tree is the
    mass that comes before it. So a run of branches from heir to heir is an interval.
    """

    def __init__(self, tree: Tree) -> None:
        self.radii = counted_radii(tree)
        before = np.roll(self.radii, 1)
        weights = tree.steps * mean_power(before, self.radii, POWER)
        own = np.add.reduceat(weights, tree.offsets[:-1])
        self.is_heir = np.zeros(len(tree), bool)
        self.is_heir[first_of_each(tree.parents, -sum_below(tree.parents, own))] = True
        self.idle, self.inlet = _idle_and_inlet(tree, self.is_heir)
        """Twigs too short to divide their parent, which count but are never matched; and the inlet's pieces."""

        below_inlet = ~self.inlet[tree.point_branches]
        moment = (tree.steps * mean_power(before, self.radii, POWER + 1))[below_inlet].sum()
        self.calibre = float(moment / weights[below_inlet].sum()) if moment else 1.0
        """The mean radius by mass. Radii count relative to it, so that mass is an area, and its root a length."""
        self.own = own / self.calibre ** (POWER - 1)

        order, counts = preorder(tree.parents, ~self.is_heir), np.diff(tree.offsets) - 1
        self._points = concatenated_ranges(tree.offsets[order], counts[order])
        self._edges = np.append(0, np.cumsum(weights[self._points + 1] / self.calibre ** (POWER - 1)))
        self._travelled = np.append(0, np.cumsum(tree.steps[self._points + 1]))
        self._first_steps = offsets_of(counts[order])[np.argsort(order)]
        self._last_steps = self._first_steps + counts - 1
        self.starts, self.ends = self._edges[self._first_steps], self._edges[self._last_steps + 1]
        """The places where each branch starts and ends."""

    def locate(self, first: Ints, last: Ints, places: Floats) -> tuple[Stations, Floats]:
        """Where (k, c) places lie on k runs from one branch to another, and how far along the steps that is."""
        steps = np.searchsorted(self._edges, places, side="right") - 1
        steps = steps.clip(self._first_steps[first, None], self._last_steps[last, None]).ravel()
        mass = self._edges[steps + 1] - self._edges[steps]
        share = np.divide(places.ravel() - self._edges[steps], mass, out=np.ones(len(steps)), where=mass > 0).clip(0, 1)
        # Along a step the radius is linear in length, so its next power is linear in mass.
        growth = self.radii[self._points[steps] + 1] / self.radii[self._points[steps]] - 1
        reached = (1 + share * ((1 + growth) ** (POWER + 1) - 1)) ** (1 / (POWER + 1)) - 1
        beyond = np.divide(reached, growth, out=share, where=np.abs(growth) > 1e-8).clip(0, 1)
        travelled = (1 - beyond) * self._travelled[steps] + beyond * self._travelled[steps + 1]
        return Stations(self._points[steps], beyond), travelled.reshape(places.shape)

    def even_radii(self, masses: Floats, lengths: Floats) -> Floats:
        """Those of cylinders with these masses and lengths."""
        powers = np.divide(masses, lengths, out=np.full(len(masses), self.calibre), where=(masses > 0) & (lengths > 0))
        return (powers * self.calibre ** (POWER - 1)) ** (1 / POWER)


def counted_radii(tree: Tree) -> Floats:
    """(p,) All positive. A tree without radii is one unit wide, and a radius of zero stands for the tree's mean."""
    if tree.radii is None or not has_radii(tree):
        return np.ones(len(tree.points))
    if tree.radii.all():
        return tree.radii
    known = tree.steps * (tree.radii > 0)
    return np.where(tree.radii > 0, tree.radii, known @ tree.radii / known.sum() if known.any() else tree.radii.max())


def mean_power(start: Floats, end: Floats, power: int) -> Floats:
    """Of a radius that goes linearly from `start` to `end`."""
    total, term = np.ones_like(start), np.ones_like(start)
    for _ in range(power):
        term = term * end
        total = total * start + term
    return total / (power + 1)


def _idle_and_inlet(tree: Tree, is_heir: Flags) -> tuple[Flags, Flags]:
    parents = tree.parents
    below, height = sum_below(parents, tree.lengths), sum_above(parents, tree.lengths).max()
    idle = ~is_heir & (below < _NEGLIGIBLE_TWIG * height)
    inlet = np.zeros(len(tree), bool)
    if tree.frame.standard_inlet:
        sides = ~is_heir & (below >= _NEGLIGIBLE_ON_INLET * height)
        divides = np.bincount(parents[sides] + 1, minlength=len(tree) + 1) > 0
        trunk = nearest_marked(parents, ~is_heir | divides[parents + 1]) < 0
        # A tree that never divides is no inlet's.
        inlet = trunk & sides.any()
        idle |= ~is_heir & ~sides & inlet.any() & np.append(inlet, True)[parents] & ~divides[parents + 1]
    return nearest_marked(parents, idle) >= 0, inlet
