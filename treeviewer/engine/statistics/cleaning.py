"""Removing what is an accident of tracing or storage from a single tree."""

import numpy as np

from treeviewer.model.arrays import Flags
from treeviewer.model.curves import evenly_spaced
from treeviewer.model.editing import pruned, selected, with_repair
from treeviewer.model.topology import preorder
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured

SPUR_RADII = 1.5
SPUR_SHARE_OF_MEDIAN = 0.05


def without_spurs(tree: Tree) -> Tree:
    """Drop tips that hardly leave their parent's wall, or that are tiny beside the tree's other branches.

    A spur cuts its parent in two, which moves a tree in QED far more than the spur's own length.
    """
    shortest = SPUR_SHARE_OF_MEDIAN * float(np.median(tree.lengths))
    count, length = 0, 0.0
    while (spurs := _spurs(tree, shortest)).any():
        count, length = count + int(spurs.sum()), length + float(tree.lengths[spurs].sum())
        tree = pruned(tree, ~spurs)
    if not count:
        return tree
    return with_repair(tree, f"Dropped {counted(count, 'spur')}, {measured(round(length, 2), tree.frame.unit)} in all.")


def _spurs(tree: Tree, shortest: float) -> Flags:
    limits = np.full(len(tree), shortest)
    if tree.radii is not None:
        fork_radii = np.where(tree.parents < 0, 0, tree.radii[tree.offsets[tree.parents + 1] - 1])
        limits = np.maximum(limits, SPUR_RADII * fork_radii)
    spurs = tree.is_tip & (tree.lengths < limits)
    # Each fork keeps one child, so that no vessel is shortened.
    by_worth = np.lexsort((-tree.lengths, spurs, tree.parents))
    spurs[by_worth[np.unique(tree.parents[by_worth], return_index=True)[1]]] = False
    return spurs


def sorted_by_angle(tree: Tree) -> Tree:
    """Put the children of each fork of a 2D tree in anticlockwise order, starting from their parent."""
    landmarks = evenly_spaced(tree, 6) @ np.array([1, 1j])
    leaving, backwards = landmarks[:, 1] - landmarks[:, 0], landmarks[:, -2] - landmarks[:, -1]
    # The root has no parent to start from, so its widest gap stands in for one.
    at_root = np.sort(np.angle(leaving[tree.parents < 0]))
    gaps = np.diff(at_root, append=at_root[0] + 2 * np.pi)
    origins = np.append(np.angle(backwards), (at_root + gaps / 2)[gaps.argmax()])
    order = preorder(tree.parents, (np.angle(leaving) - origins[tree.parents]) % (2 * np.pi))
    if np.array_equal(order, preorder(tree.parents)):
        return tree
    return with_repair(selected(tree, order), "Sorted the children of each fork by angle.")
