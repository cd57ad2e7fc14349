"""Diameter, taper and volume of each branch."""

from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Flags, Floats, ratios
from treeviewer.model.curves import arc_shares, stations_on_each
from treeviewer.model.topology import below_forks
from treeviewer.model.tree import Tree

_SHARES = np.linspace(0.2, 0.8, 20)
"""Where along a branch it is measured. Nearer its ends, a tube flares into a fork or closes."""
_TRIMMED = len(_SHARES) // 5
_ROUNDING = 1e-10


class Calibres(NamedTuple):
    diameters: Floats
    tapers: Floats
    volumes: Floats


def calibres(tree: Tree) -> Calibres:
    """Samples lie at equal steps of arc length, so that it does not matter how densely a file has its points."""
    if tree.radii is None:
        return Calibres(*np.full((3, len(tree)), np.nan))
    radii = _gaps_filled(tree, tree.radii)
    borrowed = _starts_with_parents_radius(tree, radii)
    radii = _with_own_starts(tree, radii, borrowed)
    places = stations_on_each(tree, _SHARES)
    samples = 2 * places.sample(radii).reshape(len(tree), -1)
    diameters = np.sort(samples, axis=1)[:, _TRIMMED:-_TRIMMED].mean(axis=1)
    has_slope = (tree.lengths > 0) & ~(borrowed & (np.diff(tree.offsets) == 2))
    return Calibres(diameters, np.where(has_slope, _tapers(samples, tree.lengths), np.nan), _volumes(tree, radii))


def _gaps_filled(tree: Tree, radii: Floats) -> Floats:
    """A radius of 0 was not measured, unless a tip comes to a point. A branch with no other gets NaN."""
    known = radii > 0
    if known.all():
        return radii
    last = tree.offsets[1:] - 1
    counts = np.add.reduceat(known, tree.offsets[:-1], dtype=np.int64)
    counts -= known[tree.offsets[:-1]] & _starts_with_parents_radius(tree, radii)
    known[last[tree.is_tip & known[last - 1]]] = True
    here, branches, shares = np.arange(len(radii)), tree.point_branches, arc_shares(tree)
    before = np.maximum.accumulate(np.where(known, here, -1))
    after = np.minimum.accumulate(np.where(known, here, len(here))[::-1])[::-1]
    before = np.where(before < tree.offsets[branches], np.minimum(after, last[branches]), before)
    after = np.where(after > last[branches], before, after)
    span = shares[after] - shares[before]
    onward = np.divide(shares - shares[before], span, out=np.zeros(len(here)), where=span > 0)
    return np.where(counts[branches] > 0, radii[before] + onward * (radii[after] - radii[before]), np.nan)


def _starts_with_parents_radius(tree: Tree, radii: Floats) -> Flags:
    """Formats with a radius for each node have only one for all the tubes of a fork."""
    first = tree.offsets[:-1]
    at_fork = below_forks(tree.parents)
    return np.asarray(at_fork & (radii[first] == radii[tree.offsets[tree.parents + 1] - 1]))


def _with_own_starts(tree: Tree, radii: Floats, borrowed: Flags) -> Floats:
    """A borrowed radius gives way to the line through the next two, which is right for a cylinder and for a cone."""
    first, last = tree.offsets[:-1][borrowed], tree.offsets[1:][borrowed] - 1
    second, third = first + 1, np.minimum(first + 2, last)
    slopes = np.divide(
        radii[third] - radii[second], tree.steps[third], out=np.zeros(len(first)), where=tree.steps[third] > 0
    )
    own = radii.copy()
    own[first] = np.median([radii[first], radii[second], radii[second] - slopes * tree.steps[second]], axis=0)
    return own


def _tapers(samples: Floats, lengths: Floats) -> Floats:
    """Theil's incomplete method: the median slope of the pairs of samples that lie half their number apart."""
    half = len(_SHARES) // 2
    slopes = np.median(samples[:, half:] - samples[:, :half], axis=1) / (_SHARES[half] - _SHARES[0])
    starts = np.median(samples - slopes[:, None] * _SHARES, axis=1)
    falls = np.where(np.abs(slopes) < _ROUNDING * starts, 0, -slopes)
    return ratios(100 * falls, starts * lengths)


def _volumes(tree: Tree, radii: Floats) -> Floats:
    """Each step is a frustum. A flat drawing has no volume."""
    if tree.dimension < 3:
        return np.full(len(tree), np.nan)
    before = np.roll(radii, 1)
    before[tree.offsets[:-1]] = 0
    return np.add.reduceat(np.pi / 3 * tree.steps * (before**2 + before * radii + radii**2), tree.offsets[:-1])
