"""The runs of branches that the search may match as one curve."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from treeviewer.engine.spaces.elastic.courses import Courses, courses_of
from treeviewer.engine.spaces.elastic.masses import Masses, masses_of
from treeviewer.engine.spaces.qed.matching import DEFAULT, THOROUGH, checked_side
from treeviewer.engine.spaces.qed.shape import shape_from
from treeviewer.engine.spaces.qed.tables import Side
from treeviewer.model.arrays import Flags, Floats, Ints, unit_vectors
from treeviewer.model.radii import has_radii
from treeviewer.model.topology import child_counts, nearest_marked, offsets_of
from treeviewer.model.tree import Tree

REACH = 0.9
"""The search gains nothing from two like runs whose centres are √2 times this share of the trees' size apart."""
_LONGEST_RUN, _LONGEST_THOROUGH_RUN = 6, 12


class Runs(NamedTuple):
    """Sorted by their first node, and then by length. The root's is empty."""

    offsets: Ints
    """Node u starts `range(offsets[u], offsets[u + 1])`."""
    firsts: Ints
    lasts: Ints
    forks: Ints
    """The fork at which each ends; for a tip, one past the last fork."""
    vectors: Floats
    """(12, runs) As shares of the whole tree's norm. These last three are float32."""
    norms: Floats
    centres: Floats
    """(3, runs) In units of `REACH`."""


@dataclass(frozen=True, eq=False)
class Outline:
    """A tree as the search sees it. A node is a *stretch*: all the branches from one real fork to the next."""

    masses: Masses
    side: Side
    node_of: Ints
    """Of each branch; 0 for an idle one."""
    tops: Ints
    bottoms: Ints
    """The first and the last branch of each node."""
    runs: Runs
    courses: Courses
    """Of the runs."""
    has_radii: bool

    @cached_property
    def has_inlet(self) -> bool:
        """If so, it is node 1, and its one run is run 1."""
        return bool(self.masses.inlet.any())


_known: WeakKeyDictionary[Tree, dict[tuple[bool, bool], Outline]] = WeakKeyDictionary()


def outline_of(tree: Tree, thorough: bool = False, ordered: bool = False) -> Outline:
    """Kept for as long as the tree lives."""
    known = _known.setdefault(tree, {})
    if (thorough, ordered) not in known:
        known[thorough, ordered] = _outline(tree, thorough, ordered)
    return known[thorough, ordered]


def _outline(tree: Tree, thorough: bool, ordered: bool) -> Outline:
    masses = masses_of(tree)
    degrees = np.append(child_counts(np.where(masses.idle, -1, tree.parents)), 0)
    opens = ~masses.idle & (degrees[tree.parents] != 1)
    tops = np.flatnonzero(opens)
    stretch_of = np.where(masses.idle, -1, np.searchsorted(tops, nearest_marked(tree.parents, opens)))
    closing = np.flatnonzero(~masses.idle & (degrees[:-1] != 1))
    bottoms = closing[np.argsort(stretch_of[closing])]
    own = _counted(tree, masses, tops, bottoms)
    shape = shape_from(np.append(stretch_of, -1)[tree.parents[tops]], own.vectors, ordered)
    side = checked_side(tree.name, shape, THOROUGH if thorough else DEFAULT)

    tops, bottoms = tops[shape.branches], bottoms[shape.branches]
    goes_on = masses.is_heir[tops] & (shape.parents > 0) & ~masses.inlet[tops[shape.parents]]
    firsts, lasts = _run_ends(shape.parents, goes_on, _LONGEST_THOROUGH_RUN if thorough else _LONGEST_RUN)
    courses = _counted(tree, masses, tops[firsts], bottoms[lasts])
    courses.vectors[0] = 0
    runs = Runs(
        offsets_of(np.bincount(firsts)),
        firsts,
        lasts,
        side.frontiers.fork_of[lasts] % (len(side.frontiers.forks) + 1),
        np.ascontiguousarray(courses.vectors.T / (masses.norm or 1), np.float32),
        (np.linalg.norm(courses.vectors, axis=1) / (masses.norm or 1)).astype(np.float32),
        np.ascontiguousarray(courses.centres.T / REACH, np.float32),
    )
    node_of = np.argsort(shape.branches)[stretch_of + 1]
    return Outline(masses, side, node_of, tops, bottoms, runs, courses, has_radii(tree))


def _counted(tree: Tree, masses: Masses, first: Ints, last: Ints) -> Courses:
    inlet = masses.inlet[first]
    start = np.where(inlet, masses.inlet_start, masses.starts[first])
    courses = courses_of(tree, masses, first, last, start, masses.ends[last])
    courses.vectors[inlet] = np.sqrt(masses.inlet_mass) * unit_vectors(courses.vectors[inlet])
    return courses


def _run_ends(parents: Ints, goes_on: Flags, longest: int) -> tuple[Ints, Ints]:
    """From each node down its heirs: the runs of up to `longest` nodes, and the one that reaches the tip."""
    nodes = np.arange(len(parents))
    heirs = nodes.copy()
    heirs[parents[goes_on]] = nodes[goes_on]
    lasts: list[Ints] = [nodes]
    while len(lasts) < longest:
        lasts.append(heirs[lasts[-1]])
    lasts.append(nearest_marked(heirs, heirs == nodes))
    firsts, ends = np.divmod(np.unique(nodes * len(nodes) + lasts), len(nodes))
    return firsts, ends
