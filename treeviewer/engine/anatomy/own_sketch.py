"""A tree as a user's atlas sees it: cleaned, centred, of unit size, and without its attributes."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from treeviewer.engine.spaces.inlet import marked, moments, rms_radius
from treeviewer.engine.statistics.cleaning import with_whole_inlet, without_spurs
from treeviewer.engine.statistics.poses import outline
from treeviewer.model.arrays import Flags, Floats, Ints, in_space
from treeviewer.model.topology import first_of_each, sum_above, sum_below, sum_with_siblings
from treeviewer.model.tree import Tree

_COARSE_BRANCHES = 60
_ORIGIN = "branch"
_sketches: WeakKeyDictionary[Tree, "Sketch"] = WeakKeyDictionary()


class Sketch:
    def __init__(self, tree: Tree) -> None:
        bare = marked(Tree(tree.parents, tree.offsets, tree.points, tree.radii), not tree.is_flat)
        size = rms_radius(bare) or 1.0
        self.tree = replace(
            bare,
            points=(in_space(tree.points) - moments(bare)[0]) / size,
            radii=None if tree.radii is None else tree.radii / size,
            point_attributes={_ORIGIN: tree.point_branches},
            frame=replace(bare.frame, patient=tree.frame.patient),
        )
        self.loads = sum_below(tree.parents, self.tree.lengths)
        """(n,) The length of each branch and all below it."""

    @cached_property
    def coarse(self) -> Tree:
        return self.outline(_COARSE_BRANCHES)

    def outline(self, branch_count: int) -> Tree:
        """At most so many branches, which carry the most length."""
        return with_whole_inlet(without_spurs(outline(self.tree, branch_count)), drop_twigs=True)

    def places_in(self, outlined: Tree) -> Ints:
        """(n,) The branch of an outline that each branch is, or is a piece of; -1 for none."""
        places = np.full(len(self.tree), -1)
        places[outlined.point_attributes[_ORIGIN]] = outlined.point_branches
        return places

    def longest_pieces(self, outlined: Tree) -> Ints:
        """For each branch of an outline, the longest of the branches that it is made of."""
        places = self.places_in(outlined)
        longest = first_of_each(places, -self.tree.lengths)
        return longest[places[longest] >= 0]

    @cached_property
    def is_main(self) -> Flags:
        """(n,) The branch reaches further than its siblings."""
        parents = self.tree.parents
        reaches = sum_below(parents, sum_above(parents, self.tree.lengths), np.maximum)
        return np.isin(np.arange(len(parents)), first_of_each(parents, -reaches))


def sketch_of(tree: Tree) -> Sketch:
    """Kept for as long as the tree lives, since an atlas serves many trees."""
    if tree not in _sketches:
        _sketches[tree] = Sketch(tree)
    return _sketches[tree]


class Labelled(NamedTuple):
    sketch: Sketch
    codes: Ints
    """(n,) Each branch's name, by number. 0 is none."""
    rotation: Floats
    """(3, 3) Into the atlas's pose, for row vectors."""

    @property
    def depth(self) -> int:
        """How many branches an outline needs to show each fork at which a name begins or ends."""
        tree, loads = self.sketch.tree, self.sketch.loads
        changes = (self.codes != np.append(self.codes, 0)[tree.parents]) & ((self.codes > 0) | self.sketch.is_main)
        # A fork shows only with two of its children.
        beside = sum_with_siblings(tree.parents, loads) - loads
        return int((loads >= np.where(beside > 0, np.minimum(beside, loads), loads)[changes].min()).sum())
