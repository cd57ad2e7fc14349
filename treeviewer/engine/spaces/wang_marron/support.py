"""Where each tree lies in the maximal binary tree, and the part of that which a set of trees fills."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.radii import has_radii
from treeviewer.model.topology import offsets_of, owners_of, preorder, renumbered, sum_above, sum_below
from treeviewer.model.tree import Tree

Order = Literal["descendants", "thickness", "stored"]
ORDERS: dict[Order, str] = {
    "descendants": "by their number of descendants",
    "thickness": "by their mean radius",
    "stored": "as they were stored",
}


class Placed(NamedTuple):
    """One tree's nodes."""

    parents: Ints
    is_right: Column
    branches: Ints
    """-1 for a joint: a node of no length that resolves a fork of three or more, or joins branches at the root."""


class Support(NamedTuple):
    """The nodes that any of the trees has, depth first and from left to right."""

    parents: Ints
    levels: Ints
    offsets: Ints
    """Tree i has the nodes `nodes[offsets[i]:offsets[i + 1]]`."""
    nodes: Ints
    branches: Ints
    """Beside `nodes`, the branch of that tree, or -1 for a joint."""

    @property
    def owners(self) -> Ints:
        """Beside `nodes`, the tree."""
        return owners_of(self.offsets)

    def of_tree(self, place: int) -> tuple[Ints, Ints]:
        """The node of each of its branches that is no joint, and that branch."""
        own = slice(*self.offsets[place : place + 2])
        real = self.branches[own] >= 0
        return self.nodes[own][real], self.branches[own][real]

    def prevalence(self, weights: Floats) -> Floats:
        """The share of the trees that have each node, for weights that sum to 1."""
        return np.bincount(self.nodes, weights[self.owners]).astype(float).round(12)


def support_of(trees: Sequence[Tree], order: Order, progress: Progress = unwatched) -> Support:
    if order not in ORDERS:
        raise TreeviewerError(f"Children cannot be ordered by {order!r}; choose from {', '.join(ORDERS)}.")
    placed, paths, levels = [], [], []
    for done, tree in enumerate(trees):
        progress(done, len(trees))
        placed.append(own := _placed(tree, order))
        levels.append(sum_above(own.parents, np.ones_like(own.parents)) - 1)
        # A path is known by the sum of a hash of each of its turns, since it may be longer than any integer.
        paths.append(sum_above(own.parents, _hashed(2 * levels[-1] + own.is_right)))
    offsets = offsets_of(np.array([len(own) for own in levels]))
    _, firsts, nodes = np.unique(np.concatenate(paths), return_index=True, return_inverse=True)
    above = np.concatenate(
        [np.where(own.parents < 0, -1, own.parents + at) for own, at in zip(placed, offsets, strict=False)]
    )
    parents = np.append(nodes, -1)[above[firsts]]
    in_order = preorder(parents, np.concatenate([own.is_right for own in placed])[firsts])
    branches = np.concatenate([own.branches for own in placed])
    depths = np.concatenate(levels)[firsts][in_order]
    return Support(renumbered(parents, in_order), depths, offsets, np.argsort(in_order)[nodes], branches)


def _placed(tree: Tree, order: Order) -> Placed:
    """The first child goes left. The others go right, below a joint if there are several."""
    family = np.lexsort((*reversed(_precedence(tree, order)), tree.parents))
    above = tree.parents[family]
    is_first, is_last = np.diff(above, prepend=-2) != 0, np.diff(above, append=-2) != 0
    needs_joint = ~is_last & (~is_first | (above < 0))
    joints = len(tree) + np.cumsum(needs_joint) - 1
    # Where the child, or its joint, hangs: from the joint of the sibling before it, or else from its parent.
    hooks = np.where(~is_first & np.roll(needs_joint, 1), np.roll(joints, 1), above)
    parents, is_right = np.empty(len(tree), np.int64), np.empty(len(tree), bool)
    parents[family], is_right[family] = np.where(needs_joint, joints, hooks), is_last & ~is_first
    branches = np.append(np.arange(len(tree)), np.full(needs_joint.sum(), -1))
    return Placed(np.append(parents, hooks[needs_joint]), np.append(is_right, ~is_first[needs_joint]), branches)


def _precedence(tree: Tree, order: Order) -> list[Column]:
    """Ties are broken by the subtrees' shapes, so that the order in a file has no say."""
    if order == "stored":
        return []
    sizes = sum_below(tree.parents, np.ones_like(tree.parents))
    shapes = sum_below(tree.parents, _hashed(sum_below(tree.parents, _hashed(sizes))))
    keys = [-sizes, -sum_below(tree.parents, sizes), shapes, -sum_below(tree.parents, tree.lengths)]
    if order == "descendants":
        return keys
    if tree.radii is None or not has_radii(tree):
        raise TreeviewerError(f"{tree.name} has no radii to order its branches by; order them by descendants instead.")
    return [-tree.branch_means(tree.radii).astype(np.float32), *keys]


def _hashed(values: Column) -> NDArray[np.uint64]:
    """SplitMix64."""
    mixed = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed ^ mixed >> np.uint64(31)
