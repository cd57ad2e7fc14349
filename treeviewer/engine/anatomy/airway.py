"""Naming a human airway down to its segments, lobe by lobe."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.anatomy.airway_lobe import Lobe, Poll, polled, segments_in
from treeviewer.engine.anatomy.atlas_supply import supply_of
from treeviewer.engine.anatomy.central import central_names
from treeviewer.engine.anatomy.naming import Naming
from treeviewer.engine.anatomy.overriding import unnamed
from treeviewer.engine.anatomy.pose import Pose, airway_pose
from treeviewer.engine.anatomy.pose_fit import headings
from treeviewer.engine.anatomy.trunks import from_segments
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.bronchi import CENTRAL, LOBES, TRACHEA, trunk_name
from treeviewer.model.editing import subtrees
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import child_counts, renumbered, sum_above, sum_below, sum_with_siblings
from treeviewer.model.tree import Tree

# All in a typical adult's mm.
_SIGHT = 30.0  # the mean distance over which a heading is taken
_SHORTEST_BRONCHUS = 4.0
_WIDEST_RADIUS = 12.0


@dataclass(frozen=True, eq=False)
class AirwayNaming(Naming):
    polls: tuple[tuple[Ints, Poll], ...]
    """Each lobe's branches with the vote on them, from which other namings can be drawn."""


def name_airway(tree: Tree, *, pose: Pose | None = None, progress: Progress = unwatched) -> Naming:
    """The names of a tree as it is given, in any pose and unit, from its shape alone; none if it is no human airway.

    A segment that the tree lacks, or does not reach, is given to no branch.
    """
    if (pose := pose or airway_pose(tree)) is None:
        return unnamed(tree)
    central = central_names(tree, pose)
    lengths = tree.lengths / pose.size
    beyond, depths = sum_below(tree.parents, lengths), sum_above(tree.parents, lengths) - lengths
    spurs = _spurs(tree, beyond, pose.size)
    ways = headings(tree, _SIGHT * pose.size)[0] @ pose.axes.T
    tracheal = _tracheal_bronchi(tree, central, spurs)
    segments = np.where(tracheal, "Tracheal bronchus", "")
    confidence = np.where(tracheal, central.confidence[0], np.nan)
    polls = []
    for place, name in enumerate(LOBES):
        progress(place, len(LOBES))
        own = np.flatnonzero((central.lobes == name) & ~tracheal)
        if not spurs[own].all():
            parents = renumbered(tree.parents, own)
            levels = depths[own] - depths[own[beyond[own].argmax()]]
            supply = supply_of(parents, ways[own], _shares(parents, beyond[own]), levels)
            polls.append((own, poll := polled(Lobe(name, parents, supply, spurs[own]))))
            segments[own], confidence[own] = segments_in(poll)
    # A spur is hidden from the labels, so that it does not end the segmental bronchus that bears it.
    naming = from_segments(tree, np.where(spurs, "", segments), confidence, central)
    labels = _beside_cut_trunks(tree, naming, central, spurs)
    confidence = np.select([segments != "", labels == ""], [confidence, np.nan], naming.confidence)
    return AirwayNaming(labels, segments, naming.lobes, confidence, tuple(polls))


def _beside_cut_trunks(tree: Tree, naming: Naming, central: Naming, spurs: Flags) -> Column:
    """The labels, mended where a trunk is cut short: what leads to it leads to more than the segments that were
    reached, and its sibling is no continuation of the lobar bronchus."""
    cut_short = (naming.segments == "") & ~spurs & (child_counts(np.where(spurs, -1, tree.parents)) == 0)
    leads_there, derived = sum_below(tree.parents, cut_short), central.labels == ""
    is_central = np.isin(naming.labels, list(CENTRAL))
    labels = np.where(derived & leads_there & ~is_central, "", naming.labels)
    for branch in np.flatnonzero(derived & is_central & ~leads_there & leads_there[tree.parents] & ~spurs):
        labels[branch] = trunk_name(set(naming.segments[subtrees(tree, np.arange(len(tree)) == branch)].tolist()))
    return labels


def _spurs(tree: Tree, beyond: Floats, size: float) -> Flags:
    """The subtrees that hardly leave the wall of what bears them."""
    limits = np.full(len(tree), _SHORTEST_BRONCHUS)
    if tree.radii is not None and has_measured_radii(tree) and tree.radii.max() < 2 * _WIDEST_RADIUS * size:
        ends = tree.radii[tree.offsets[1:] - 1] / size
        thins_out = ends < ends[tree.parents] / 2  # else it is a bronchus cut short
        limits = np.maximum(limits, thins_out * (ends[tree.parents] + 1))
    return subtrees(tree, (beyond < limits) & (tree.parents >= 0))


def _tracheal_bronchi(tree: Tree, central: Naming, spurs: Flags) -> Flags:
    """What leaves the trachea for the right upper lobe, unless that is the whole lobe."""
    in_lobe = central.lobes == "RUL"
    tracheal = subtrees(tree, in_lobe & ~spurs & (central.labels[tree.parents] == TRACHEA))
    return tracheal & (in_lobe & ~tracheal & ~spurs).any()


def _shares(parents: Ints, beyond: Floats) -> Floats:
    """A trunk's share is parted among its children by their lengths, so that its own length does not count."""
    beyond = beyond.clip(1e-9)
    return np.exp(sum_above(parents, np.log(beyond / sum_with_siblings(parents, beyond))))
