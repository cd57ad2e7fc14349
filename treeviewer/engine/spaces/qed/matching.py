"""Finding the shortest path between two trees: which search to run, and on what."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from treeviewer.engine.spaces.inlet import inlet
from treeviewer.engine.spaces.qed.coarse import coarse_to_fine
from treeviewer.engine.spaces.qed.crossings import squared_length
from treeviewer.engine.spaces.qed.exhaustive import best_matching
from treeviewer.engine.spaces.qed.frontiers import frontiers_of
from treeviewer.engine.spaces.qed.route import Route
from treeviewer.engine.spaces.qed.search import good_matching
from treeviewer.engine.spaces.qed.shape import Shape, matched_branches, shape_of
from treeviewer.engine.spaces.qed.sizes import check_sizes, is_coarse
from treeviewer.engine.spaces.qed.tables import Side
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree

MAX_CHILDREN = 1_000


@dataclass(frozen=True)
class Effort:
    quotas: tuple[int, ...]
    """How many frontiers of one member, of two, and so on, are tried at each fork."""
    exhaustive_pairs: int
    """Branch and bound runs when the product of the two branch counts is at most this."""
    exhaustive_steps: int


DEFAULT = Effort(quotas=(3, 4, 4, 5, 1), exhaustive_pairs=20**2, exhaustive_steps=1_000_000)
THOROUGH = Effort(quotas=(4, 6, 8, 10, 14, 12, 6), exhaustive_pairs=32**2, exhaustive_steps=3_000_000)

_sides: WeakKeyDictionary[Tree, dict[tuple[bool, bool, bool], Side]] = WeakKeyDictionary()


def shortest_path(
    a: Tree,
    b: Tree,
    *,
    thorough: bool = False,
    ordered: bool = False,
    radius: bool = False,
    progress: Progress = unwatched,
) -> Route:
    check_sizes(a, b)
    quick = _path_at(a, b, False, ordered, radius, progress)
    if quick.exact or not thorough:
        return quick
    # The search only estimates the crossing loss, so looking further can, rarely, find a longer path.
    return min(_path_at(a, b, True, ordered, radius, progress), quick, key=lambda path: (not path.exact, path.length))


def _path_at(a: Tree, b: Tree, thorough: bool, ordered: bool, radius: bool, progress: Progress) -> Route:
    effort = THOROUGH if thorough else DEFAULT
    side_a, side_b = side_of(a, thorough, ordered, radius), side_of(b, thorough, ordered, radius)
    # The search is not symmetric in its rounding, so the pair always enters it in the same order.
    key_a, key_b = sort_key(side_a.shape), sort_key(side_b.shape)
    if key_a == key_b:
        return route_of(side_a.shape, side_b.shape, np.arange(len(a) + 1), exact=True)
    inlets = bool(inlet(a).any() and inlet(b).any())
    if key_a > key_b:
        return _search(side_b, side_a, effort, ordered, inlets, progress).reversed()
    return _search(side_a, side_b, effort, ordered, inlets, progress)


def side_of(tree: Tree, thorough: bool = False, ordered: bool = False, radius: bool = False) -> Side:
    """What the search needs to know of one tree, kept for as long as the tree lives."""
    known = _sides.setdefault(tree, {})
    if (thorough, ordered, radius) not in known:
        shape = shape_of(tree, ordered, radius)
        known[thorough, ordered, radius] = checked_side(tree.name, shape, THOROUGH if thorough else DEFAULT)
    return known[thorough, ordered, radius]


def checked_side(name: str, shape: Shape, effort: Effort) -> Side:
    frontiers = frontiers_of(shape, effort.quotas)
    if frontiers.most_children > MAX_CHILDREN:
        raise TreeviewerError(
            f"{name} has a fork with {frontiers.most_children:,} children, "
            f"and QED takes up to {MAX_CHILDREN:,}; prune it first."
        )
    return Side(shape, frontiers)


def sort_key(shape: Shape) -> tuple[int, bytes, bytes]:
    return len(shape.parents), shape.parents.tobytes(), shape.attributes.tobytes()


def _search(a: Side, b: Side, effort: Effort, ordered: bool, inlets: bool, progress: Progress) -> Route:
    # Two inlets always match each other. Else one could turn into a branch whose whole length counts.
    free_a, free_b = (_below_inlet(a), _below_inlet(b)) if inlets else (a, b)
    (partners, coarse), exact = searched(free_a, free_b, effort, ordered, progress), False
    if (len(a.shape.parents) - 1) * (len(b.shape.parents) - 1) <= effort.exhaustive_pairs:
        partners, exact = best_matching(
            free_a.shape, free_b.shape, ordered, partners, effort.exhaustive_steps, progress
        )
    if inlets:
        partners[1] = 1
    return route_of(a.shape, b.shape, partners, exact, coarse)


def searched(a: Side, b: Side, effort: Effort, ordered: bool, progress: Progress) -> tuple[Ints, bool]:
    """Each node of A's partner in B, or -1; and whether the pair is so large that it was matched coarse to fine."""
    if not is_coarse(len(a.shape.parents) - 1, len(b.shape.parents) - 1):
        return good_matching(a, b, ordered, progress), False

    def search(*crowns: Shape) -> Ints:
        of_a, of_b = (Side(crown, frontiers_of(crown, effort.quotas)) for crown in crowns)
        return good_matching(of_a, of_b, ordered, unwatched)

    return coarse_to_fine(a.shape, b.shape, search, progress), True


def _below_inlet(side: Side) -> Side:
    """The side with nothing to gain from its inlet, node 1, which a search therefore leaves unmatched."""
    attributes = side.shape.attributes.copy()
    attributes[1] = 0
    return Side(side.shape._replace(attributes=attributes), side.frontiers)


def route_of(a: Shape, b: Shape, partners: Ints, exact: bool, coarse: bool = False) -> Route:
    square, deaths, births = squared_length(a, b, partners)
    matches = matched_branches(a, b, partners)
    return Route(float(np.sqrt(square)), exact, matches, _by_branch(a, deaths), _by_branch(b, births), coarse=coarse)


def _by_branch(shape: Shape, node_values: Floats) -> Floats:
    values = np.empty(len(node_values) - 1)
    values[shape.branches[1:]] = node_values[1:]
    return values
