"""Dividing a tree into a few large subtrees, to colour them."""

import numpy as np

from treeviewer.engine.spaces.qed.morph import Morph
from treeviewer.model.arrays import Ints
from treeviewer.model.topology import nearest_marked, sum_below
from treeviewer.model.tree import Tree

_MOST = 7


def main_subtrees(tree: Tree) -> Ints:
    """Each branch's subtree, from 0; -1 for the trunk that carries them and for its small side branches."""
    below = sum_below(tree.parents, tree.lengths)
    total = tree.lengths.sum()
    # A branch belongs to the trunk while it carries too large a share, and the share rises until few remain.
    for share in (0.27, 0.35, 0.5, 0.75, 0.999):
        trunk = np.append((below > share * total) & ~tree.is_tip, True)
        heads = np.flatnonzero(~trunk[:-1] & trunk[tree.parents] & (below > 0.02 * total))
        if 1 < len(heads) <= _MOST:
            break
    heads = heads[np.argsort(-below[heads], kind="stable")[:_MOST]]
    groups = np.full(len(tree) + 1, -1)
    groups[heads] = np.arange(len(heads))
    return groups[nearest_marked(tree.parents, groups[:-1] >= 0)]


def carried_subtrees(groups_of_a: Ints, morph: Morph) -> Ints:
    """The subtrees of B that the matching makes of those of A."""
    b = morph.b.clusters
    carried = groups_of_a[b.partners]
    least = sum_below(b.parents, np.where(b.matched, carried, _MOST), np.minimum)
    greatest = sum_below(b.parents, np.where(b.matched, carried, -1), np.maximum)
    groups = np.append(np.where(least == greatest, least, -1), -1)
    return groups[nearest_marked(b.parents, b.sizes > 0)]
