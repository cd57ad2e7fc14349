"""A tree as mass spread along its centreline. Mass adds up, so it does not matter where a curve is divided."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints, in_space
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

NORM = 0.1
"""The root of a tree's whole mass, as a share of its size."""
_CALIBRE_WEIGHT = 0.25
_POWER = 0.7  # of the radius. At 1 the few widest branches drown the pattern of the rest.
INLET_LENGTH = 1 / 3
"""That at which an inlet counts, as a share of the size."""
_NEGLIGIBLE_TWIG, _NEGLIGIBLE_ON_INLET = 1e-3, 0.05  # shares of the longest way from the root to a tip
_NOMINAL_RADIUS = 5e-4  # of the total length
# Gauss's two points integrate a cone's wall and its moments exactly.
_ALONG = 0.5 + np.array([[-1], [1]]) / np.sqrt(12)


class Masses:
    """Mass goes by length and a power of the radius. Each fork goes on in its *heir*, the child that bears the most.

    The steps between points are laid end to end, each branch followed by its heir, and a *place* on the tree is the
    mass that comes before it. So a run of branches from heir to heir is an interval.
    """

    def __init__(self, tree: Tree) -> None:
        self.radii = counted_radii(tree)
        of_steps = tree.steps * _densities(np.roll(self.radii, 1), self.radii)
        own = np.add.reduceat(of_steps, tree.offsets[:-1])
        borne = sum_below(tree.parents, own)
        self.is_heir = np.zeros(len(tree), bool)
        self.is_heir[first_of_each(tree.parents, -borne)] = True
        self.idle, self.inlet = _idle_and_inlet(tree, self.is_heir)
        """Twigs too short to divide their parent, which count but are never matched; and the inlet's pieces."""

        radii = _between_points(self.radii)
        shares = (tree.steps * radii * ~self.inlet[tree.point_branches]).ravel()
        shares, points = shares / (shares.sum() or 1), _between_points(in_space(tree.points).T).reshape(3, -1)
        self.centre: Floats = points @ shares
        self.size = float(np.sqrt(((points - self.centre[:, None]) ** 2).sum(axis=0) @ shares))
        self.calibre = float(radii.ravel() @ shares)
        """Of the wall, less the inlet's: the centre, the root mean square distance from it, and the mean radius."""

        order, counts = preorder(tree.parents, ~self.is_heir, borne), np.diff(tree.offsets) - 1
        self._points = concatenated_ranges(tree.offsets[order], counts[order])
        self._first_steps = offsets_of(counts[order])[np.argsort(order)]
        self._last_steps = self._first_steps + counts - 1
        edges = np.append(0, np.cumsum(of_steps[self._points + 1]))
        counted_from, counted = self._end_of_inlet(tree, edges)
        self.norm = NORM * self.size
        scale = self.norm**2 / (own[~self.inlet].sum() + counted or 1)
        self.own, self._edges = scale * own, scale * edges
        self.inlet_start, self.inlet_mass = scale * counted_from, scale * counted
        """The place from which the inlet counts, and the mass at which it does."""
        self.starts, self.ends = self._edges[self._first_steps], self._edges[self._last_steps + 1]
        """The places where each branch starts and ends."""

    def locate(self, first: Ints, last: Ints, places: Floats) -> Stations:
        """Where (k, c) places lie on k runs, each from a `first` branch to a `last`."""
        steps = np.searchsorted(self._edges, places, side="right") - 1
        steps = steps.clip(self._first_steps[first, None], self._last_steps[last, None]).ravel()
        mass = self._edges[steps + 1] - self._edges[steps]
        share = np.divide(places.ravel() - self._edges[steps], mass, out=np.ones(len(steps)), where=mass > 0).clip(0, 1)
        # Along a step the radius is linear in length, so radius ** (1 + _POWER) is linear in mass.
        flare = _flares(self.radii[self._points[steps]], self.radii[self._points[steps] + 1])
        beyond = np.expm1(np.log1p(share * np.expm1((1 + _POWER) * flare)) / (1 + _POWER)) / np.expm1(flare)
        return Stations(self._points[steps], beyond.clip(0, 1))

    def evenly_spread(self, count: int) -> Stations:
        """Places that stand for equal shares of the mass, less the inlet."""
        start = self.ends[self.inlet].max(initial=0)
        places = start + (self._edges[-1] - start) * (np.arange(count) + 0.5) / count
        first, last = np.array([[self._first_steps.argmin()], [self._last_steps.argmax()]])
        return self.locate(first, last, places[None])

    def _end_of_inlet(self, tree: Tree, edges: Floats) -> tuple[float, float]:
        """The mass before the standard length of inlet, and that within it. A shorter inlet is stretched."""
        count, standard = self._last_steps[self.inlet].max(initial=-1) + 1, INLET_LENGTH * self.size
        lengths = tree.steps[self._points[:count] + 1]
        if (whole := lengths.sum()) <= standard:
            return 0.0, edges[count] * standard / (whole or 1)
        reached = np.cumsum(lengths)
        step = min(np.searchsorted(reached, whole - standard), count - 1)
        left, (start, end) = reached[step] - whole + standard, self.radii[self._points[step] + np.arange(2)]
        counted = edges[count] - edges[step + 1] + left * _densities(end + (start - end) * left / lengths[step], end)
        return edges[count] - counted, counted


_known: WeakKeyDictionary[Tree, Masses] = WeakKeyDictionary()


def masses_of(tree: Tree) -> Masses:
    """Kept for as long as the tree lives."""
    if tree not in _known:
        _known[tree] = Masses(tree)
    return _known[tree]


def calibre_square(norms: Floats | float, ratios: Floats | float) -> Floats:
    """What calibre adds to a squared distance, from the product of the trees' norms and the ratio of their calibres."""
    return np.asarray(_CALIBRE_WEIGHT * norms * np.log(ratios) ** 2)


def with_masses(tree: Tree, wanted: Floats, calibre: float) -> Tree:
    """The tree, with the radii of each branch scaled to give it this share of the mass, and all to this calibre."""
    for _ in range(2):  # how much of an inlet counts depends on the size, which the first pass changes
        masses = Masses(tree)
        goals = np.where(masses.inlet, wanted[masses.inlet].sum(), wanted)
        own = np.where(masses.inlet, masses.inlet_mass, masses.own)
        factors = np.divide(goals, own, out=np.ones(len(tree)), where=(own > 0) & (goals > 0))
        tree = replace(tree, radii=masses.radii * (factors ** (1 / _POWER))[tree.point_branches])
    masses = Masses(tree)
    return replace(tree, radii=masses.radii * calibre / masses.calibre) if calibre * masses.calibre else tree


def counted_radii(tree: Tree) -> Floats:
    """(p,) All positive. A tree without radii is equally wide throughout, and a radius of zero stands for the mean."""
    if tree.radii is None or not has_radii(tree):
        return np.full(len(tree.points), _NOMINAL_RADIUS * (tree.lengths.sum() or 1))
    if tree.radii.all():
        return tree.radii
    known = tree.steps * (tree.radii > 0)
    return np.where(tree.radii > 0, tree.radii, known @ tree.radii / known.sum() if known.any() else tree.radii.max())


def _densities(starts: Floats, ends: Floats) -> Floats:
    """The mean of the radius to its power, along cones."""
    taper = -np.abs(_flares(starts, ends))
    return np.maximum(starts, ends) ** _POWER * np.expm1((1 + _POWER) * taper) / ((1 + _POWER) * np.expm1(taper))


def _flares(starts: Floats, ends: Floats) -> Floats:
    """The logarithms of the ratios of radii; never 0, so that the formulae for a cone hold for a cylinder."""
    return np.where(starts == ends, 1e-100, np.log(ends / starts).clip(-20, 20))


def _between_points(values: Floats) -> Floats:
    """(..., 2, p) From (..., p) values at the points, those at Gauss's points on the step that leads to each."""
    return (1 - _ALONG) * np.roll(values, 1, axis=-1)[..., None, :] + _ALONG * values[..., None, :]


def _idle_and_inlet(tree: Tree, is_heir: Flags) -> tuple[Flags, Flags]:
    parents = tree.parents
    below, height = sum_below(parents, tree.lengths), sum_above(parents, tree.lengths).max()
    idle, inlet = ~is_heir & (below < _NEGLIGIBLE_TWIG * height), np.zeros(len(tree), bool)
    sides = ~is_heir & (below >= _NEGLIGIBLE_ON_INLET * height)
    if tree.frame.standard_inlet and sides.any():
        at_real_fork = np.isin(parents, parents[sides])
        inlet = nearest_marked(parents, ~is_heir | at_real_fork) < 0
        idle |= ~is_heir & ~at_real_fork & np.append(inlet, inlet.any())[parents]
    return nearest_marked(parents, idle) >= 0, inlet
