"""Removing what is an accident of tracing or storage from a single tree."""

import numpy as np

from treeviewer.engine.spaces.inlet import rms_radius
from treeviewer.engine.spaces.qed.shape import LANDMARKS
from treeviewer.model.arrays import Column, Flags
from treeviewer.model.curves import evenly_spaced
from treeviewer.model.editing import joined, pruned, selected, subtrees, with_repair
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import child_counts, first_of_each, nearest_marked, preorder, sum_above, sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured

SPUR_RADII = 1.5
SPUR_SHARE_OF_MEDIAN = 0.05
_STUMP_SHARE_OF_MEAN = 0.15
_MAJOR_SHARE_OF_TREE = 0.04
_MOST_LENGTH_IN_SPURS = 0.2
_TWIG_SHARE_OF_SIZE = 0.5
_TWIG_SHARE_OF_LENGTH = 0.1


def without_spurs(tree: Tree) -> Tree:
    """Drop tips that hardly leave their parent's wall, or that are tiny beside the tree's other branches.

    A spur cuts its parent in two, which moves a tree in QED far more than the spur's own length.
    """
    lengths = tree.lengths[~_inlet_pieces(tree)]
    shortest = SPUR_SHARE_OF_MEDIAN * float(np.median(lengths))
    by_radius = has_measured_radii(tree)
    clean, count, length = _dropped(tree, shortest, by_radius)
    # Radii that would eat much of the tree are in another unit.
    if by_radius and length > _MOST_LENGTH_IN_SPURS * lengths.sum():
        doubted = with_repair(tree, "Its radii are implausibly large beside its lengths, so they did not decide spurs.")
        clean, count, length = _dropped(doubted, shortest, by_radius=False)
    if not count:
        return clean
    return with_repair(clean, f"Dropped {counted(count, 'spur')}, {measured(length, tree.frame.unit)} in all.")


def _dropped(tree: Tree, shortest: float, by_radius: bool) -> tuple[Tree, int, float]:
    count, length = 0, 0.0
    while (spurs := _spurs(tree, shortest, by_radius)).any():
        count, length = count + int(spurs.sum()), length + float(tree.lengths[spurs].sum())
        tree = pruned(tree, ~spurs)
    return tree, count, length


def _spurs(tree: Tree, shortest: float, by_radius: bool) -> Flags:
    limits = np.full(len(tree), shortest)
    if by_radius and tree.radii is not None:
        fork_radii = np.where(tree.parents < 0, 0, tree.radii[tree.offsets[tree.parents + 1] - 1])
        # A spur thins out towards the wall. A stump that is still wide beyond it is a branch cut short.
        is_wide = tree.radii[tree.offsets[1:] - 1] >= fork_radii / 2
        anatomy = tree.lengths[~_inlet_pieces(tree)]
        is_stump = is_wide & (tree.lengths > _STUMP_SHARE_OF_MEAN * anatomy.mean())
        # A tree of central airways ends in lobar bronchi that are hardly longer than wide, side by side.
        below_fork = np.bincount(tree.parents + 1, sum_below(tree.parents, tree.lengths))[tree.parents + 1]
        is_major = (tree.lengths > _MAJOR_SHARE_OF_TREE * anatomy.sum()) & (3 * tree.lengths > below_fork)
        limits = np.maximum(limits, np.select([is_major, is_stump], [0.5, 1], SPUR_RADII) * fork_radii)
    spurs = tree.is_tip & (tree.lengths < limits)
    # Each fork keeps one child, so that no vessel is shortened.
    spurs[first_of_each(tree.parents, spurs, -tree.lengths)] = False
    return spurs


def with_whole_inlet(tree: Tree, *, drop_twigs: bool) -> Tree:
    """Make one branch of an inlet that is divided by vertices with one child, or by twigs far from its end.

    A shorter scan would not have shown those twigs.
    """
    pieces = _inlet_pieces(tree)
    if not pieces.any():
        return tree
    depths = np.append(sum_above(tree.parents, tree.lengths), 0)
    far = depths[tree.parents] < depths[:-1][pieces].max() - _TWIG_SHARE_OF_SIZE * rms_radius(tree)
    twigs = subtrees(tree, drop_twigs & far & ~pieces & np.append(pieces, True)[tree.parents])
    whole = joined(selected(tree, np.flatnonzero(~twigs)), pieces[~twigs])
    if twigs.any():
        amount = f"{counted(int(twigs.sum()), 'twig')}, {measured(tree.lengths[twigs].sum(), tree.frame.unit)} in all"
        return with_repair(whole, f"Dropped {amount}, from far up its inlet.")
    return tree if len(whole) == len(tree) else with_repair(whole, "Joined the pieces of its inlet.")


def _inlet_pieces(tree: Tree) -> Flags:
    """In a marked tree, the path from the root to the first fork at which more than a few twigs have left it."""
    if not tree.frame.standard_inlet:
        return np.zeros(len(tree), bool)
    below = sum_below(tree.parents, tree.lengths) - tree.lengths
    aside = tree.lengths.sum() - below - sum_above(tree.parents, tree.lengths)
    slight = aside < np.minimum(_TWIG_SHARE_OF_SIZE * rms_radius(tree), _TWIG_SHARE_OF_LENGTH * below)
    return sum_below(tree.parents, slight & (child_counts(tree.parents) > 1))


def widest_gap_at_root(tree: Tree) -> float:
    """The direction, in radians, that is farthest from the branches at the root of a flat tree.

    A root has no parent from which to count its children, so this direction in one tree serves for all.
    """
    angles = np.sort(np.angle(_headings(tree)[0][tree.parents < 0]))
    gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
    return float((angles + gaps / 2)[gaps.argmax()])


def _headings(tree: Tree) -> tuple[Column, Column]:
    """As complex numbers, where each branch heads as it starts, and where it came from as it ends."""
    landmarks = evenly_spaced(tree, LANDMARKS)[..., :2] @ np.array([1, 1j])
    leaving, backwards = landmarks[:, 1] - landmarks[:, 0], landmarks[:, -2] - landmarks[:, -1]
    # A branch of no length heads where its subtree does.
    return np.where(tree.lengths > 0, leaving, sum_below(tree.parents, leaving)), backwards


def sorted_by_angle(tree: Tree, start: float) -> Tree:
    """Put the children of each fork of a flat tree anticlockwise from their parent; at the root, from `start`."""
    leaving, backwards = _headings(tree)
    with_length = np.append(nearest_marked(tree.parents, tree.lengths > 0), -1)
    origins = np.append(np.angle(backwards), start)[with_length[tree.parents]]
    order = preorder(tree.parents, (np.angle(leaving) - origins) % (2 * np.pi))
    if np.array_equal(order, preorder(tree.parents)):
        return tree
    return with_repair(selected(tree, order), "Sorted the children of each fork by angle.")
