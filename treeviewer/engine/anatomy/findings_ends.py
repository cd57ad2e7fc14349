"""Why each tip of a named airway ends where it does."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.anatomy.naming import Naming
from treeviewer.engine.anatomy.pose import Pose
from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.bronchi import LOBES
from treeviewer.model.curves import stations_on_each
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import sum_above
from treeviewer.model.tree import Tree

# Lengths are in a typical adult's mm.
_AT_EDGE = 2.0  # beyond a tip's radius
_WIDE = 1.45  # the least radius of a stump
_WIDER = 1.7  # times the radius at which the tree's tips usually end
_FURTHER = 30.0  # how far the other lobes go on beyond a stump, at least


class Edge(NamedTuple):
    """A plane at which the scan stops."""

    outward: Floats
    offset: float


class Ends(NamedTuple):
    at_edge: Flags
    """(n,) The tip lies at the edge of the field of view."""
    abruptness: Floats
    """(n,) From 0 to 1: the tip is wide, and comes early, for this tree. 0 for other branches."""
    diameters: Floats
    """(n,) Near each branch's end, in the tree's unit; NaN without radii."""
    edges: list[Edge]

    def out_of_view(self, point: Floats, margin: float) -> bool:
        return any(edge.outward @ point > edge.offset - margin for edge in self.edges)


def ends_of(tree: Tree, naming: Naming, pose: Pose) -> Ends:
    radii, size = _end_radii(tree), pose.size
    wide = radii > max(_WIDE * size, _WIDER * float(np.median(radii[tree.is_tip])))
    edges, at_edge = [], np.zeros(len(tree), bool)
    axes = np.eye(3) if tree.source is None else (tree.source.placement[:3, :3] / tree.source.spacing).T
    upright = axes[np.abs(axes @ pose.axes[2]).argmax()]  # scans stop short above and below
    for outward in (upright, -upright):
        offset = float((tree.points @ outward).max())
        inside = (offset - tree.ends @ outward) / (_AT_EDGE * size + 1.5 * np.nan_to_num(radii))
        there = tree.is_tip & (inside < 1)
        # A few of many twigs end near any tree's bounding box. A wide one counts twice, unless it may be chance.
        evidence = there.sum() + (there & wide).sum() * (tree.source is not None or there.sum() > 2)
        # A wide bronchus that is sliced through is traced as a fork that lies in the plane.
        sliced = (wide & ~tree.is_tip & (inside < 0.5)).any() and there.sum() > 2
        if sliced or evidence >= 3 + np.sqrt(tree.is_tip.sum()) / 3:
            edges.append(Edge(outward, offset))
            at_edge |= tree.is_tip & (inside < 2)
    free = tree.is_tip & ~at_edge
    shortfall = _shortfall(tree, naming, free) / size
    early = ramp(shortfall, _FURTHER / 2, 1.5 * _FURTHER)
    if np.isnan(radii).any():
        return Ends(at_edge, 0.7 * early * free * (naming.segments == ""), radii, edges)
    usual = np.median(radii[free]) if free.any() else 0.0
    width = ramp(radii / max(_WIDE * size, _WIDER * usual), 0.75, 1.25)
    # A lobe that stops short of its segments is remarkable even if it tapers.
    width = np.maximum(width, 0.7 * (naming.segments == ""))
    # Further out than a segment's first branches, a wide tip is more often a leak of the segmentation.
    central = (naming.segments == "") | (naming.labels != "") | (naming.labels[tree.parents] != "")
    return Ends(at_edge, np.minimum(early, width) * free * central, 2 * radii, edges)


def _end_radii(tree: Tree) -> Floats:
    """The median over a branch's last two thirds, since a traced tip thins within its own cap."""
    if tree.radii is None or not has_measured_radii(tree):
        return np.full(len(tree), np.nan)
    shares = np.linspace(0.4, 0.9, 5)
    places = stations_on_each(tree, shares)
    return np.median(places.sample(tree.radii).reshape(len(tree), -1), axis=1)


def _shortfall(tree: Tree, naming: Naming, free: Flags) -> Floats:
    """(n,) How much further the tree usually goes into a lobe than this branch does into its own."""
    depths = sum_above(tree.parents, tree.lengths * (naming.lobes != ""))
    reaches = [depths[own].max() for lobe in LOBES if (own := free & (naming.lobes == lobe)).any()]
    return (np.quantile(reaches, 0.6) if reaches else 0.0) - depths


def ramp(values: Floats | float, low: float, high: float) -> Floats:
    return np.clip((values - low) / (high - low), 0, 1)
