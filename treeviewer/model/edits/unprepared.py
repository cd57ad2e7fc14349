"""From the branches of a prepared tree back to those of the tree that it was prepared from."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from treeviewer.model.arrays import Flags, Floats, Ints, in_space
from treeviewer.model.editing import subtrees
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.topology import sum_above, sum_below
from treeviewer.model.tree import Tree

_ROUNDING = 1e-7
_MOST_TURNS = 200


def stored_branches(stored: Tree, prepared: Tree, gone: Flags) -> Flags:
    """What goes from the stored tree with these whole subtrees of the prepared one, the spurs on them included.

    Preparation drops twigs, joins and reorders branches, and mirrors, turns and resizes the whole. It keeps no record
    of that, but each branch still ends where one of the stored tree does.
    """
    if prepared is stored:
        return gone
    ends = _same_ends(stored, prepared)
    shown, kept = (
        sum_below(stored.parents, np.isin(np.arange(len(stored)), own), np.logical_or) for own in (ends, ends[~gone])
    )
    return subtrees(stored, shown & ~kept)


def _same_ends(stored: Tree, prepared: Tree) -> Ints:
    size = float(stored.lengths.sum() / np.sqrt(len(stored))) or 1.0
    own, moved = _marks(stored, size), _marks(prepared, size * prepared.frame.scale / stored.frame.scale)
    if stored.frame.mirrored != prepared.frame.mirrored:
        own[:, 0] *= -1
    search = KDTree(own)
    # Where a symmetric tree fits in several ways, the least turn is taken: none, if it has not been moved.
    for turn in sorted(islice(_turns(own, moved), _MOST_TURNS), key=Rotation.magnitude):
        gaps, ends = search.query(
            np.column_stack([turn.apply(moved[:, :3]), moved[:, 3:]]), distance_upper_bound=_ROUNDING
        )
        if np.isfinite(gaps).all():
            return np.asarray(ends)
    raise TreeviewerError(
        f"The tree in view cannot be laid on {stored.name} as it is stored. Show it alone, without B."
    )


def _marks(tree: Tree, size: float) -> Floats:
    """(branches, 5) Where each ends as seen from the root, how far along the branches that is, and whether at a tip."""
    return np.column_stack(
        [in_space(tree.ends - tree.root) / size, sum_above(tree.parents, tree.lengths) / size, tree.is_tip]
    )


def _turns(own: Floats, moved: Floats) -> Iterator[Rotation]:
    """Those about the root that take two ends of the moved tree, which are far from one line, to ends like them."""
    first = int(np.linalg.norm(moved[:, :3], axis=1).argmax())
    aside = np.linalg.norm(np.cross(moved[:, :3], moved[first, :3]), axis=1)
    second, reaches = int(aside.argmax()), np.linalg.norm(own[:, :3], axis=1)

    def like(end: Floats) -> Floats:
        alike = np.abs(reaches - np.linalg.norm(end[:3])) + np.abs(own[:, 3:] - end[3:]).sum(axis=1) < _ROUNDING
        return own[alike, :3]

    yield Rotation.identity()
    seconds, anchors = like(moved[second]), moved[[first, second], :3]
    for one in like(moved[first]) if anchors[0].any() else ():
        if aside[second] < _ROUNDING:
            yield Rotation.align_vectors(one, anchors[0])[0]
            continue
        for other in seconds[np.abs(seconds @ one - anchors[0] @ anchors[1]) < _ROUNDING]:
            yield Rotation.align_vectors([one, other], anchors, weights=[np.inf, 1])[0]
