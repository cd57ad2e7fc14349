"""Taking branches away."""

import numpy as np

from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.editing import pruned, segments, selected, subtrees, with_repair
from treeviewer.model.edits.checks import check_coordinates, check_no_phylogram, check_positive, marked
from treeviewer.model.edits.phylograms import without_leaves
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.repairs import Repair
from treeviewer.model.topology import first_of_each, sum_above, sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured, position


def delete_branch(tree: Tree, *branches: int) -> Tree:
    """Delete these branches, each with its subtree."""
    return without(tree, subtrees(tree, marked(tree, *branches)), "Deleted {}.")


def keep_subtree(tree: Tree, branch: int) -> Tree:
    """Keep only a branch and what lies below it. Its start becomes the root."""
    gone = ~subtrees(tree, marked(tree, branch))
    return without(tree, gone, f"Kept the subtree at {position(tree.starts[branch])}, and deleted {{}}.")


def prune(
    tree: Tree,
    *,
    shorter_than: float | None = None,
    thinner_than: float | None = None,
    beyond_generation: int | None = None,
) -> Tree:
    """Prune by generation, then by mean radius, then by length, as far as each is given.

    A thin branch stays if a wider one lies below it, so that a narrowing does not cost a lobe. Short terminal
    branches go shortest first, and the last child of a fork joins its parent, so no main path is shortened.
    """
    check_no_phylogram(tree, "pruned by size or generation")
    if tree.frame.laid_out and (shorter_than, thinner_than) != (None, None):
        raise TreeviewerError(f"{tree.name} came without coordinates, so it has no sizes; prune it by generation.")
    if beyond_generation is not None:
        tree = without(
            tree, tree.generations > beyond_generation, f"Pruned {{}} beyond generation {beyond_generation}."
        )
    if thinner_than is not None:
        sentence = f"Pruned {{}} of radius under {thinner_than:g} {tree.frame.unit}."
        tree = without(tree, _thin(tree, thinner_than), sentence)
    if shorter_than is not None:
        sentence = f"Pruned {{}} in twigs shorter than {shorter_than:g} {tree.frame.unit}."
        tree = without(tree, _short(tree, shorter_than), sentence)
    return tree


def _thin(tree: Tree, radius: float) -> Flags:
    check_positive(radius, "The radius")
    if tree.radii is None:
        raise TreeviewerError(f"{tree.name} has no radii to prune by.")
    return sum_below(tree.parents, tree.branch_means(tree.radii), np.maximum) < radius


def _short(tree: Tree, length: float) -> Flags:
    check_positive(length, "The length")
    check_coordinates(tree)
    reach = reaches(tree)
    twigs = reach < length
    twigs[first_of_each(tree.parents, -reach)] = False
    return subtrees(tree, twigs)


def reaches(tree: Tree) -> Floats:
    """(n,) The longest path from each branch's start to a tip."""
    depths = sum_above(tree.parents, tree.lengths)
    return sum_below(tree.parents, depths, np.maximum) - np.append(depths, 0)[tree.parents]


def without(tree: Tree, gone: Flags, sentence: str, *, join: bool = True) -> Tree:
    """The rest of the tree. The sentence has a {} for how much went. A fork left with one child may `join` it."""
    if not gone.any():
        return tree
    if gone.all():
        raise TreeviewerError(f"That would leave nothing of {tree.name}.")
    if tree.frame.phylogram:
        return without_leaves(tree, gone)
    amount = counted(gone.sum(), "branch", "branches")
    if not tree.frame.laid_out:
        amount += f" ({measured(tree.lengths[gone].sum(), tree.frame.unit)})"
    cuts = np.unique(tree.starts[gone != np.append(gone, False)[tree.parents]], axis=0)
    rest = pruned(tree, ~gone) if join else selected(tree, np.flatnonzero(~gone))
    return with_repair(rest, Repair(sentence.replace("{}", amount, 1), cuts, segments(tree, gone)))
